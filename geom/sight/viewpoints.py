"""The points of a body from which it looks at another, when any part of it may look.

Its landmarks are fixed: a plain body's two rims, or a figure's tips. The rest depend on where the
other is: its left and right edges, and a lattice over the side that it shows. No two points of the
lattice share a row or a column, so few points serve a level slit and an upright one alike.
"""

import math

import numpy as np

from geom.core.tolerances import CONTACT, LIFT
from geom.ground.plane import bearing
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.measure.gaps import Indices
from geom.rays.bodies import NOBODY, Body, Plan, clip_to_outline, outermost
from geom.rays.shapes import Floats, next_crossing
from geom.rays.triangles import MISS
from geom.rays.vectors import Vec, between, norm
from geom.rays.world import RayCaster, World, first_hit
from geom.scene.models.model import Model
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XYZ
from geom.sight.five_point import head_height
from geom.sight.looks import Looks

_EDGE_STRIDE, _MOST_ON_EDGE = 0.25, 64
_LATTICE_STRIDE, _MOST_IN_LATTICE = 0.05, 256
_GOLDEN = (math.sqrt(5) - 1) / 2
_TIP_WAYS = 64
_FEW = 8


def viewpoints(
    packed: PackedScene, caster: RayCaster, bodies: Records, pairs: Indices, *, facing: bool = False
) -> tuple[Floats, Indices]:
    """(m, 3) points on the first bodies of (n, 2) pairs, and (m,) the pair of each, in order.

    With `facing`, only those on the side towards the second body.
    """
    landmarks, starts = packed.keep(_landmarks, lambda: _landmarks(packed))
    found, counts = np.empty((0, 3)), np.full(len(pairs), 128)
    while (count := counts.sum()) > len(found):
        found = np.empty((count, 3))
        _list_viewpoints(caster.world, bodies, pairs, landmarks, starts, facing, found, counts)
    return found[:count], np.repeat(np.arange(len(pairs)), counts)


def spread_over(packed: PackedScene, looks: Looks) -> list[XYZ]:
    """For one pair, a few of the first body's viewpoints: four corners, and some between."""
    points = viewpoints(packed, looks.caster, looks.batch, looks.pairs)[0]
    if not len(points):
        return []
    x, y, _ = np.diff(looks.batch["at"][looks.pairs[0]], axis=0)[0]
    left, up = points[:, :2] @ (-y, x) / max(math.hypot(x, y), LIFT), points[:, 2]
    corners = [np.argmax(side * left + end * up) for end in (1, -1) for side in (1, -1)]
    rows = dict.fromkeys([*corners, *np.linspace(0, len(points) - 1, _FEW).astype(int)])
    return [(x, y, z) for x, y, z in points[list(rows)].tolist()]


def _landmarks(packed: PackedScene) -> tuple[Floats, Indices]:
    """(m, 3) points, each in its model's own frame, and the row at which each seat's begin."""
    kept = {_shape_of(model): model for model in packed.models}
    points = {
        shape: _tips(model.posed_figure.triangles) if model.posed_figure else _rims(model)
        for shape, model in kept.items()
    }
    each = [np.empty((0, 3)), *(points[_shape_of(model)] for model in packed.models)]
    return np.concatenate(each), np.cumsum([len(rows) for rows in each])


def _shape_of(model: Model) -> object:
    return model.posed_figure or (model.base, model.posed_height)


def _rims(model: Model) -> Floats:
    """Round the top and the foot. A multiple of eight, so that a rectangle's corners are in."""
    half = np.maximum(np.array([model.base.length, model.base.width]) / 2 - CONTACT, 0)
    count = min(8 * math.ceil(2 * math.pi * half.max() / _EDGE_STRIDE / 8), _MOST_ON_EDGE)
    angles = np.linspace(0, 2 * math.pi, count, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    if model.base.shape == "rect":
        ring /= np.abs(ring).max(axis=1, keepdims=True)
    rims = [np.column_stack([ring * half, np.full(count, z)]) for z in (model.posed_height, 0)]
    return np.concatenate(rims)


def _tips(triangles: Floats) -> Floats:
    """The corners that reach farthest, in directions spread over a sphere by the golden angle."""
    corners, up = triangles.reshape(-1, 3), np.linspace(1, -1, _TIP_WAYS)
    angles, out = 2 * math.pi * _GOLDEN * np.arange(_TIP_WAYS), np.sqrt(1 - up * up)
    ways = np.column_stack([out * np.cos(angles), out * np.sin(angles), up])
    return np.asarray(corners[np.unique([np.argmax(corners @ way) for way in ways])])


@kernel
def _list_viewpoints(
    worlds: Records,
    bodies: Records,
    pairs: Indices,
    landmarks: Floats,
    starts: Indices,
    facing: bool,
    found: Floats,
    counts: Indices,
) -> None:
    """Fill as many points as there is room for, and how many each pair should have."""
    world: World = records(worlds)[0]
    count = 0
    for i in range(len(pairs)):
        body, other = records(bodies)[pairs[i, 0]], records(bodies)[pairs[i, 1]]
        ahead, first = bearing(body.at, other), count
        if body.seat == NOBODY:
            count = _note(world, body, body.at, found, count)
        else:
            for row in range(starts[body.seat], starts[body.seat + 1]):
                (x, y, z), (cos, sin) = landmarks[row], body.heading
                x, y = x * cos - y * sin, x * sin + y * cos
                if not facing or x * ahead[0] + y * ahead[1] >= 0:
                    point = body.at[0] + x, body.at[1] + y, body.at[2] + z
                    count = _note(world, body, point, found, count)
            count = _note_near_side(world, body, ahead, found, count)
        counts[i] = count - first


@step
def _note_near_side(world: World, body: Body, ahead: Plan, found: Floats, count: int) -> int:
    """Add the points up its two edges, and the lattice between them."""
    half, top = half_breadth(body, ahead) * (1 - 1e-6), body.top
    rungs = min(math.ceil(top / _EDGE_STRIDE), _MOST_ON_EDGE)
    for k in range(2 * rungs + 2):
        point = _on_near_side(body, ahead, half if k % 2 else -half, top * (k // 2) / rungs)
        count = _note(world, body, point, found, count)
    size = min(math.ceil(max(2 * half, top) / _LATTICE_STRIDE), _MOST_IN_LATTICE)
    skip = round(size * _GOLDEN)
    while math.gcd(skip, size) != 1:
        skip += 1
    for k in range(size):
        left, up = half * ((2 * (k * skip % size) + 1) / size - 1), top * (k + 0.5) / size
        count = _note(world, body, _on_near_side(body, ahead, left, up), found, count)
    return count


@inline
def half_breadth(body: Body, ahead: Plan) -> float:
    """How far the body reaches to either side of a direction, or for a figure, at most."""
    if body.has_figure:
        return body.reach
    x, y = outermost(body, (-ahead[1], ahead[0]), -CONTACT)
    return (y - body.at[1]) * ahead[0] - (x - body.at[0]) * ahead[1]


@step
def _on_near_side(body: Body, ahead: Plan, left: float, up: float) -> Vec:
    """Where a level line, coming from ahead, first meets the body. NaN if it misses."""
    x, y, z = body.at[0] - ahead[1] * left, body.at[1] + ahead[0] * left, body.at[2] + up
    east, north = ahead[0] * (body.reach + 1), ahead[1] * (body.reach + 1)
    start, end = (x + east, y + north, z), (x - east, y - north, z)
    if body.has_figure:
        t = next_crossing(body.figure, start, end, -1.0)
    else:
        t, leave = clip_to_outline(body, start, end, -CONTACT)
        t = t if t <= leave else MISS
    return between(start, end, math.nan if t == MISS else t)


@inline
def _note(world: World, body: Body, point: Vec, found: Floats, count: int) -> int:
    """Add a point, unless it is NaN or does not count."""
    if not math.isnan(point[0]):
        point = kept_clear(world, body, point)
    if math.isnan(point[0]):
        return count
    if count < len(found):
        found[count, 0], found[count, 1], found[count, 2] = point
    return count + 1


@step
def kept_clear(world: World, body: Body, point: Vec) -> Vec:
    """A point of a body, held off the floor and the ceiling. If terrain cuts it off from the body's
    axis, a plain body's is pulled back, and a figure's is NaN."""
    z, head = max(point[2], body.at[2] + LIFT), head_height(world, body)
    z = min(z, head) if head < body.at[2] + body.height else z
    axis, point = (body.at[0], body.at[1], z), (point[0], point[1], z)
    if not (body.is_crowded or body.has_figure):
        return point
    out = norm(point[0] - axis[0], point[1] - axis[1])
    hit = first_hit(world, axis, between(axis, point, 1 + LIFT / out))[0] if out > 0 else MISS
    if hit == MISS:
        return point
    t = math.nan if body.has_figure else max(hit * (out + LIFT) - CONTACT, 0.0) / out
    return between(axis, point, t)
