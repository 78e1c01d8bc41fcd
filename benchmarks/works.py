"""The jobs that are timed."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

import geom
from benchmarks.peers import Peer, Points
from benchmarks.race import Result, race
from geom.tolerances import CONTACT

LINES = 1_000_000
HIGHEST_END = 3


def lines(scene: geom.Scene, peer: Peer, threads: int) -> Result:
    """Lines between random points over the table. The peer's packing is not timed."""
    ends = np.random.default_rng(0).random((2, LINES, 3)) * [*scene.table, HIGHEST_END]
    starts, stops = ends.astype(np.float32)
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
