"""The surfaces of a solid that an upright line meets."""

import math
from typing import NamedTuple

from geom.core.tolerances import LIMIT
from geom.jit.decorators import inline, step
from geom.jit.lanes import lowest_bit
from geom.rays.cells import index_of
from geom.rays.cuts import height_at
from geom.rays.shafts import ANY_WAY, least_distances, leaves_in, new_shaft, sift, sink
from geom.rays.shapes import Solid, is_landscape, to_local, triangle_in, world_triangle
from geom.rays.triangles import Triangle


class Plumb(NamedTuple):
    surfaces: int
    winding: int
    """How many more of them are wound to face up than down."""
    lowest: float
    highest: float


@step
def plumb(solid: Solid, x: float, y: float, low: float, high: float, first_only: bool) -> Plumb:
    """The surfaces over a point, from `low` to `high`."""
    found = Plumb(0, 0, math.inf, -math.inf)
    if is_landscape(solid):
        east, north, up = to_local(solid, (x, y, low))
        grid = solid.grid[0]
        first_row, last_row = _cells_at(grid.ys[0], grid.ys[1], north)
        first, last = _cells_at(grid.xs[0], grid.xs[1], east)
        # Above its underside and within its sides, only the cell there can be met.
        if (
            up > LIMIT
            and min(first_row, first) >= 0
            and last_row < grid.rows
            and last < grid.columns
        ):
            for row in range(first_row, last_row + 1):
                for half in range(2 * first, 2 * last + 2):
                    triangle = world_triangle(solid, index_of(grid, row, half >> 1, half & 1))
                    found = _with(found, triangle, x, y, low, high)
            return found
    shaft = sink(new_shaft()[0], solid, (x, y), (low, high), 0.0, ANY_WAY, 0.0)
    for leaf in leaves_in(solid.nodes, shaft):
        lanes, corners = sift(solid, leaf, shaft)
        lanes = lanes & (least_distances(corners, shaft) <= 0.0) if lanes else 0
        while lanes:
            index, lanes = triangle_in(solid, leaf, lowest_bit(lanes)), lanes & (lanes - 1)
            found = _with(found, world_triangle(solid, index), x, y, low, high)
            if first_only and found.surfaces:
                return found
    return found


@inline
def _cells_at(first: float, second: float, place: float) -> tuple[int, int]:
    """Along one axis, the first and last cell that a place may be in."""
    cells = (place - first) / (second - first)
    return math.floor(cells - 1e-3), math.floor(cells + 1e-3)


@inline
def _with(found: Plumb, triangle: Triangle, x: float, y: float, low: float, high: float) -> Plumb:
    z = height_at(triangle, x, y)
    if not low <= z <= high:
        return found
    winding = found.winding + facing(triangle)
    return Plumb(found.surfaces + 1, winding, min(found.lowest, z), max(found.highest, z))


@inline
def facing(triangle: Triangle) -> int:
    """1 if it is wound to face up, and -1 if down."""
    a, b, c = triangle
    return 1 if (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]) else -1
