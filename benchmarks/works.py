"""The jobs that are timed."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

import geom
from benchmarks.peers import Open3D, Peer, Points, triangles_of
from benchmarks.race import Result, race
from geom.core.tolerances import CONTACT, LIFT
from geom.meshes.frames import rotation
from geom.scene.scene import packed_scene
from geom.sight.pattern import sobol

LINES = 1_000_000
HIGHEST_END = 3
SHARE_LINES = 2048  # The fewest that put a share right to 0.01.
SHARE_PAIRS = 500
FIGURE_LINES = 4096  # A figure fills a third of its cylinder or more, so as many meet it.
FIGURE_PAIRS = 200
SHARE_BATCH = 20  # Pairs whose lines fit in the processor's cache.


def random_lines(scene: geom.Scene) -> Points:
    """(2, LINES, 3)."""
    ends = np.random.default_rng(0).random((2, LINES, 3)) * [*scene.table, HIGHEST_END]
    return ends.astype(np.float32)


def lines(scene: geom.Scene, peer: Peer, threads: int) -> Result:
    """Lines between random points over the table. The peer's packing is not timed."""
    starts, stops = random_lines(scene)
    ours = partial(scene.blocked, starts, stops, threads=threads)
    theirs = peer.prepare(starts[: peer.most_lines], stops[: peer.most_lines], threads)
    return Result("lines", peer.name, threads, *race(ours, theirs), 0.999)


def five_point(scene: geom.Scene, peer: Peer, threads: int) -> Result:
    """Blocked lines for all pairs. The peer casts each pair's 25 lines once for both directions."""
    rules = geom.rules("warzone-eternal", models_block=False)
    rows, columns = np.triu_indices(len(scene.models), 1)
    models = scene.models.values()
    at = np.array([scene.position(name) for name in scene.models])
    sizes = np.array([(m.base.length / 2 - CONTACT, m.base_height, m.posed_height) for m in models])
    few = max(peer.most_lines // 25, 1)

    def ours() -> NDArray[np.int8]:
        counts = vars(rules.sight_matrix(scene, threads=threads))["blocked_lines"]
        return np.column_stack([counts[rows, columns], counts[columns, rows]])

    def theirs() -> NDArray[np.int64]:
        a, b = rows[:few], columns[:few]
        across = np.cross(at[b] - at[a], [0, 0, 1])
        across /= np.linalg.norm(across, axis=1, keepdims=True)
        starts, ends = _points(at[a], sizes[a], across), _points(at[b], sizes[b], across)
        blocked = peer.prepare(starts[:, :, None], ends[:, None], threads)()
        return np.column_stack([blocked.sum(axis=2).min(axis=1), blocked.sum(axis=1).min(axis=1)])

    # The peer knows nothing of base contact, of oval bases, or of points that a wall cuts off.
    return Result("five-point", peer.name, threads, *race(ours, theirs), 0.95)


def _points(at: Points, sizes: Points, across: Points) -> Points:
    radius, bottom, top = sizes.T
    points = np.repeat(at[:, None], 5, axis=1)
    points[..., 2] += np.column_stack([top, bottom, *[(top + bottom) / 2] * 3])
    points[:, 3] += across * radius[:, None]
    points[:, 4] -= across * radius[:, None]
    return points


def hidden_share(scene: geom.Scene, peer: Peer, threads: int) -> Result:
    """Hidden shares for all ordered pairs. The peer answers only a random few of them."""
    rules = geom.rules("warzone", models_block=False)
    pairs = np.argwhere(~np.eye(len(scene.models), dtype=bool))
    rows, columns = np.random.default_rng(0).permutation(pairs).T
    models = scene.models.values()
    at = np.array([scene.position(name) for name in scene.models])
    eyes = at + [(0, 0, min(m.eye, m.posed_height)) for m in models]
    sizes = np.array([(m.base.length / 2 - CONTACT, m.posed_height) for m in models])
    square = sobol(SHARE_LINES).T.astype(np.float32)
    square = square[:, np.lexsort(np.floor(square * 16))]  # Neighbouring lines are cast sooner.

    def ours() -> Points:
        return np.asarray(rules.sight_matrix(scene, threads=threads).hidden)[rows, columns]

    def shares(a: NDArray[np.intp], b: NDArray[np.intp]) -> Points:
        spans, is_on = _outline(at[b] - eyes[a], sizes[b], square)
        starts = eyes[a, None].astype(np.float32)
        blocked = peer.prepare(starts, starts + spans, threads)()
        return np.asarray((blocked & is_on).sum(axis=1) / is_on.sum(axis=1))

    def theirs() -> Points:
        firsts = range(0, min(SHARE_PAIRS, len(rows)), SHARE_BATCH)
        batches = (slice(first, first + SHARE_BATCH) for first in firsts)
        return np.concatenate([shares(rows[batch], columns[batch]) for batch in batches])

    # The peer takes every target for a cylinder, and knows nothing of parts that a wall cuts off.
    return Result("hidden share", peer.name, threads, *race(ours, theirs, 0.02), 0.95)


def figure_share(scene: geom.Scene) -> Result:
    """Hidden shares of sculpted figures, on one thread. The peer finds where lines first meet the
    target, and then whether terrain blocks those."""
    rules, terrain = geom.rules("warzone", models_block=False), Open3D(triangles_of(scene))
    pairs = np.argwhere(~np.eye(len(scene.models), dtype=bool))
    rows, columns = np.random.default_rng(0).permutation(pairs).T
    bodies = packed_scene(scene).bodies
    at, sizes = bodies["at"], np.column_stack([bodies["reach"], bodies["top"]])
    eyes = at + np.outer(bodies["eye"], (0, 0, 1))
    targets = [
        Open3D(model.mesh().triangles @ rotation(0, 0, model.facing).T + place)
        for model, place in zip(scene.models.values(), at, strict=True)
    ]
    square = sobol(FIGURE_LINES).T.astype(np.float32)
    square = square[:, np.lexsort(np.floor(square * 16))]

    def ours() -> Points:
        return np.asarray(rules.sight_matrix(scene, threads=1).hidden)[rows, columns]

    def share(a: int, b: int) -> float:
        ways, is_on = _outline(at[b : b + 1] - eyes[a], sizes[b : b + 1], square)
        lengths = targets[b].distances(eyes[a], ways := ways[is_on])
        spans = (ways * lengths[:, None])[lengths < np.inf]
        return float(terrain.prepare(eyes[a], eyes[a] + spans, 1)().mean()) if len(spans) else 0

    def theirs() -> Points:
        return np.array([*map(share, rows[:FIGURE_PAIRS], columns)])

    return Result("figures", terrain.name, 1, *race(ours, theirs, 0.02), 0.9)


def _outline(feet: Points, sizes: Points, square: Points) -> tuple[Points, NDArray[np.bool_]]:
    """Lines from the origin to (n,) cylinders, evenly by solid angle, and which meet them."""
    (x, y, floor), (radius, height) = (a.T[..., None].astype(np.float32) for a in (feet, sizes))
    apart, top = np.maximum(np.hypot(x, y), radius + CONTACT), floor + height
    near, far = apart - radius, apart + radius
    low = floor / np.hypot(floor, np.where(floor < 0, near, far))
    high = top / np.hypot(top, np.where(top > 0, near, far))
    bearing, rise = np.arcsin(radius / apart) * (2 * square[0] - 1), low + (high - low) * square[1]
    cos, sin, slope = np.cos(bearing), np.sin(bearing), rise / np.sqrt(1 - rise * rise)
    half = np.sqrt(np.maximum(radius**2 - (apart * sin) ** 2, 0))
    one, other = (floor + LIFT) / slope, top / slope
    enter = np.maximum(apart * cos - half, np.minimum(one, other))
    leave = np.minimum(apart * cos + half, np.maximum(one, other))
    ways = (x * cos - y * sin) / apart, (y * cos + x * sin) / apart, slope
    return np.stack([way * enter for way in ways], axis=-1), enter < leave
