"""The shadow of a mesh from straight above."""

from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import NDArray

from geom.core.tolerances import GRAZE
from geom.rays.shapes import Floats

Numbers = NDArray[np.intp]

_STEPS = 1e7
"""Corners are rounded to so many steps an inch, so that triangles which meet share them."""
_WELD = 1e-5
"""Corners a third as far apart as this share a square of one of three staggered grids."""
_TANGLED = 10
"""So many crossings of a silhouette take as long as asking whether a triangle is covered."""
_UPRIGHT = 1e-3
"""A triangle is upright if its shadow has less than this share of its area."""
_HAIRLINE = np.array([(0, -1, 0), (0, 0, -1), (1, 0, -1), (1, 1, 0), (1, 0, 1), (0, 0, 1)])
"""Its corners, anticlockwise: the end of a line that each is near, and how far along and left."""


def footprint(triangles: Floats) -> shapely.Geometry:
    """The union of the triangles in plan, however they are wound or joined. An upright sheet
    casts a hairline."""
    points, corners = _welded(np.rint(triangles[..., :2] * _STEPS).reshape(-1, 2))
    first, second = (points[corners[:, i]] - points[corners[:, 0]] for i in (1, 2))
    areas = first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]
    corners[areas < 0] = corners[areas < 0, ::-1]
    is_sheet = np.abs(areas) <= GRAZE * _STEPS * np.abs(np.hstack([first, second])).max(axis=1)
    normals = np.cross(*np.diff(triangles[is_sheet] * _STEPS, axis=1).swapaxes(0, 1))
    is_sheet[is_sheet] = np.abs(areas[is_sheet]) <= _UPRIGHT * np.linalg.norm(normals, axis=1)
    points /= _STEPS
    shadow = _shadow(points, corners[~is_sheet], np.abs(areas[~is_sheet]))
    lines = _longest_edges(points, corners[is_sheet])
    is_bare = ~_holds(shadow.buffer(GRAZE, join_style="mitre"), shapely.linestrings(lines))
    if is_bare.any():
        shadow = _wound_by([*_loops_of(shadow), *_hairlines(lines[is_bare])])
    return shadow.simplify(1 / _STEPS)


def without_holes(outline: shapely.Geometry) -> shapely.Geometry:
    rims = shapely.get_exterior_ring(shapely.get_parts(outline))
    return shapely.union_all(shapely.polygons(rims))


def _welded(plan: Floats) -> tuple[Floats, Numbers]:
    """The distinct points among triangles' corners, and (n, 3) indices of them. If few corners
    are shared, those that only rounding has parted are joined."""
    firsts, corners = _distinct(plan)
    points = plan[firsts]
    for shift in (0, 1 / 3, 2 / 3) if len(points) > len(plan) / 2 else ():
        firsts, numbers = _distinct(np.floor(points / (_WELD * _STEPS) + shift))
        points, corners = points[firsts], numbers[corners]
    return points, corners.reshape(-1, 3)


def _distinct(points: Floats) -> tuple[Numbers, Numbers]:
    """One row for each distinct point of (n, 2), and each row's index among those. `np.unique`
    takes several times as long over rows."""
    (_, x), (ys, y) = (np.unique(each, return_inverse=True) for each in points.T)
    keys, numbers = np.unique(x * len(ys) + y, return_inverse=True)
    rows = np.empty_like(keys)
    rows[numbers] = np.arange(len(numbers))
    return rows, numbers


def _shadow(points: Floats, corners: Numbers, areas: Floats) -> shapely.Geometry:
    """Of anticlockwise triangles. If their silhouette crosses itself very often, the largest go
    first, so that most of the rest are dropped as already covered."""
    if not (loops := _silhouette(points, corners)):
        return shapely.MultiPolygon()
    length = np.hypot(*np.diff(joined := np.concatenate(loops), axis=0).T)
    length[np.cumsum([*map(len, loops)])[:-1] - 1] = 0
    crossings = length.sum() ** 2 / np.ptp(joined, axis=0).max() ** 2
    if crossings > _TANGLED * max(len(corners), 2000):
        large, rest = np.split(np.argsort(-areas), [len(areas) // 4])
        part = _shadow(points, corners[large], areas[large])
        rest = rest[~_holds(part, shapely.polygons(points[corners[rest]]))]
        loops = _loops_of(part) + _silhouette(points, corners[rest])
    return _wound_by(loops)


def _silhouette(points: Floats, corners: Numbers) -> list[Floats]:
    """Loops that wind round just what anticlockwise triangles cover.

    Two edges that run opposite ways between the same points wind round nothing, so both go. That
    leaves only the edges where the surface folds over or ends.
    """
    starts, ends = corners.ravel(), np.roll(corners, -1, axis=1).ravel()
    keys = np.minimum(starts, ends) * len(points) + np.maximum(starts, ends)
    edges, which = np.unique(keys, return_inverse=True)
    net = np.bincount(which, np.sign(ends - starts)).astype(np.int64)
    net //= max(np.gcd.reduce(net), 1)  # A closed mesh covers everything twice.
    low, high = np.divmod(np.repeat(edges, np.abs(net)), len(points))
    starts, ends = np.where(np.repeat(net > 0, np.abs(net)), (low, high), (high, low))
    following = np.empty_like(starts)
    following[np.argsort(ends, kind="stable")] = np.argsort(starts, kind="stable")
    return [points[starts[cycle]] for cycle in _cycles(following.tolist())]


def _cycles(following: list[int]) -> Iterator[list[int]]:
    """Those of a permutation, which is used up."""
    for index in range(len(following)):
        cycle = []
        while following[index] >= 0:
            cycle.append(index)
            following[index], index = -1, following[index]
        if cycle:
            yield cycle


def _wound_by(loops: list[Floats]) -> shapely.Geometry:
    """All that the loops wind round, anticlockwise, once or more."""
    from manifold3d import CrossSection

    parts = [part.to_polygons() for part in CrossSection(loops).decompose()]
    whole = shapely.MultiPolygon([shapely.Polygon(rim, holes) for rim, *holes in parts])
    valid = shapely.make_valid(whole, method="structure", keep_collapsed=False)
    return shapely.set_precision(shapely.set_precision(valid, 1 / _STEPS), 0)


def _loops_of(shadow: shapely.Geometry) -> list[Floats]:
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shadow)))
    return [shapely.get_coordinates(ring)[:-1] for ring in rings]


def _holds(shadow: shapely.Geometry, shapes: object) -> NDArray[np.bool_]:
    shapely.prepare(shadow)
    return np.asarray(shapely.contains_properly(shadow, shapes))


def _longest_edges(points: Floats, corners: Numbers) -> Floats:
    """(n, 2, 2): of each triangle, without repeats."""
    sides = points[corners] - points[np.roll(corners, 1, axis=1)]
    longest = np.linalg.norm(sides, axis=2).argmax(axis=1)
    ends = np.take_along_axis(corners, longest[:, None] - (0, 1), axis=1)
    keys = np.unique(ends.min(axis=1) * len(points) + ends.max(axis=1))
    return points.take(np.column_stack(np.divmod(keys, len(points))), axis=0)


def _hairlines(lines: Floats) -> Floats:
    """(n, 6, 2): each of (n, 2, 2) lines, grown by GRAZE."""
    bearings = np.arctan2(*(lines[:, 1] - lines[:, 0]).T[::-1])
    cos, sin = GRAZE * np.cos(bearings), GRAZE * np.sin(bearings)
    turns = np.transpose([(cos, sin), (-sin, cos)], (2, 0, 1))
    return np.asarray(lines[:, _HAIRLINE[:, 0]] + _HAIRLINE[:, 1:] @ turns)


def sliced(triangles: Floats, above: Floats) -> Floats:
    """(n, 2, ...) segments where triangles cross a plane, given each corner's height above it."""
    triangle, corner = np.nonzero((above > 0) != np.roll(above > 0, 1, axis=1))
    a, b = triangles[triangle, corner], triangles[triangle, corner - 1]
    share = above[triangle, corner] / (above[triangle, corner] - above[triangle, corner - 1])
    return np.asarray(a + (b - a) * share[:, None]).reshape(-1, 2, triangles.shape[-1])
