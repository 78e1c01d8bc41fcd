"""The shadow of a mesh from straight above."""

import numpy as np
import shapely

from geom.core.tolerances import GRAZE
from geom.rays.shapes import Floats

_GRID = 1e-7  # Overlays on a fixed grid never fail on nearly coincident edges.


def footprint(triangles: Floats) -> shapely.Geometry:
    """The union of the triangles in plan. An upright sheet casts a hairline.

    The largest go first, so that most of a fine sculpt is dropped as already covered.
    """
    plan = triangles[..., :2]
    first, second = plan[:, 1] - plan[:, 0], plan[:, 2] - plan[:, 0]
    areas = np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0])
    is_upright = areas <= GRAZE * np.abs(np.hstack([first, second])).max(axis=1)
    waiting = shapely.polygons(plan[~is_upright][np.argsort(-areas[~is_upright])])
    shadow, batch = shapely.Polygon(), 64
    while len(waiting):
        shadow = _polygons(shapely.union_all([shadow, *waiting[:batch]], grid_size=_GRID))
        waiting, batch = _uncovered(waiting[batch:], shadow), batch * 4
    if len(sheets := _uncovered(shapely.linestrings(plan[is_upright]), shadow)):
        hairlines = shapely.buffer(shapely.convex_hull(sheets), GRAZE, quad_segs=1)
        shadow = _polygons(shapely.union_all([shadow, *hairlines], grid_size=_GRID))
    return shadow.simplify(_GRID)


def without_holes(outline: shapely.Geometry) -> shapely.Geometry:
    rims = shapely.get_exterior_ring(shapely.get_parts(outline))
    return shapely.union_all(shapely.polygons(rims))


def _uncovered(shapes: np.ndarray, shadow: shapely.Geometry) -> np.ndarray:
    generous = shadow.buffer(GRAZE, join_style="mitre")
    shapely.prepare(generous)
    return np.asarray(shapes[~shapely.contains_properly(generous, shapes)])


def _polygons(mixed: shapely.Geometry) -> shapely.Geometry:
    """Drop the slivers that snapping collapsed to lines."""
    parts = shapely.get_parts(mixed)
    return shapely.multipolygons(parts[shapely.get_dimensions(parts) == 2])


def sliced(triangles: Floats, above: Floats) -> Floats:
    """(n, 2, ...) segments where triangles cross a plane, given each corner's height above it."""
    triangle, corner = np.nonzero((above > 0) != np.roll(above > 0, 1, axis=1))
    a, b = triangles[triangle, corner], triangles[triangle, corner - 1]
    share = above[triangle, corner] / (above[triangle, corner] - above[triangle, corner - 1])
    return np.asarray(a + (b - a) * share[:, None]).reshape(-1, 2, triangles.shape[-1])
