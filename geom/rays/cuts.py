"""Where a body's outline, raised between two heights, meets triangles."""

import math

from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.decorators import inline, step
from geom.jit.lanes import lowest_bit
from geom.jit.structs import Pointer, on_stack
from geom.rays.bodies import Body, clip_to_outline, half_axes, is_round, outermost
from geom.rays.columns import Column, column
from geom.rays.shafts import ANY_WAY, leaves_in, most_heights, new_shaft, sift, sink
from geom.rays.shapes import Solid, triangle_in, world_triangle
from geom.rays.solids import Solids, Sweep, sweep
from geom.rays.triangles import Triangle
from geom.rays.vectors import Vec, between, comes_first, cross, minus

NOWHERE = (0.0, 0.0, -math.inf)

new_corners = on_stack(Vec, 8)


@step
def reaches_into(solid: Solid, body: Body, grow: float, low: float, high: float) -> bool:
    """Whether any of the solid's surface is inside the grown outline, from `low` to `high`."""
    radius = radius_round(body, grow)
    shaft = sink(new_shaft()[0], solid, body.at[:2], (low, high), radius, ANY_WAY, 0.0)
    for leaf in leaves_in(solid.nodes, shaft):
        lanes, corners = sift(solid, leaf, shaft)
        lanes = lanes & (most_heights(corners, lanes, shaft) >= low) if lanes else 0
        while lanes:
            index, lanes = triangle_in(solid, leaf, lowest_bit(lanes)), lanes & (lanes - 1)
            if highest_point(world_triangle(solid, index), body, grow, low, high)[2] >= low:
                return True
    return False


@inline
def around_body(solid: Solid, body: Body, grow: float, low: float, high: float) -> Column:
    """A column that holds the grown outline from `low` to `high`."""
    return column(solid, body.at[0], body.at[1], radius_round(body, grow), low, high)


@inline
def radius_round(body: Body, grow: float) -> float:
    """Of a disc that holds the grown outline."""
    is_disc = is_round(body) and not body.has_figure
    return half_axes(body, grow)[0] if is_disc else body.reach + 2 * max(grow, 0.0)


@step
def highest_point(triangle: Triangle, body: Body, grow: float, low: float, high: float) -> Vec:
    """The triangle's highest point inside the grown outline from `low` to `high`, or NOWHERE.

    Both are convex, so it is on the rim of the triangle's slice or at the outline's uphill end.
    """
    a, b, c = triangle
    if min(max(a[2], b[2], c[2]), high) < max(min(a[2], b[2], c[2]), low):
        return NOWHERE
    east, north, up = cross(minus(b, a), minus(c, a))
    is_level = abs(east) + abs(north) <= 1e-12 * abs(up)
    if up:
        x, y = body.at[:2] if is_level else outermost(body, (-east * up, -north * up), grow)
        under = (east * (x - a[0]) + north * (y - a[1]) + up * (low - a[2])) * math.copysign(1, up)
        if under > LIMIT * (abs(east) + abs(north) + abs(up)):
            return NOWHERE  # Nor does its plane get so high.
        z = height_at(triangle, x, y)
        if low <= z <= high:
            return x, y, z
    best, corners = NOWHERE, new_corners()
    count = slice_between(triangle, low, high, corners)
    for i in range(count):
        start, end = corners[i], corners[i + 1 if i + 1 < count else 0]
        if max(start[2], end[2]) > best[2]:
            enter, leave = clip_to_outline(body, start, end, grow)
            if enter <= leave:
                point = between(start, end, leave if end[2] > start[2] else enter)
                best = point if point[2] > best[2] else best
    return best


@step
def height_at(triangle: Triangle, x: float, y: float) -> float:
    """The triangle's height over a point, or minus infinity if it is not over it.

    The triangles on either side of an edge get exactly opposite values for it, and a tie goes to
    one of them, so an upright line meets a surface exactly once.
    """
    total, weighted, lefts = 0.0, 0.0, 0
    for i in range(3):
        start, end = triangle[i], triangle[(i + 1) % 3]
        turn = (start[0] - x) * (end[1] - y) - (start[1] - y) * (end[0] - x)
        lefts += turn > 0 or (turn == 0 and comes_first(start, end))
        total, weighted = total + turn, weighted + turn * triangle[(i + 2) % 3][2]
    return weighted / total if lefts % 3 == 0 and total != 0 else -math.inf


@inline
def slice_between(triangle: Triangle, low: float, high: float, corners: Pointer[Vec]) -> int:
    """Write the corners of the part between two heights, in order, and return how many."""
    count = 0
    for i in range(3):
        start, end = triangle[i], triangle[(i + 1) % 3]
        if low <= start[2] <= high:
            corners[count], count = start, count + 1
        for z in (low, high) if start[2] < end[2] else (high, low):
            if min(start[2], end[2]) < z < max(start[2], end[2]):
                x, y, _ = between(start, end, (z - start[2]) / (end[2] - start[2]))
                corners[count], count = (x, y, z), count + 1
    return count


@inline
def upright_sweep(solids: Solids, body: Body, low: float, high: float, grow: float = 0.0) -> Sweep:
    """A sweep that holds the body, and what touches it, between two heights."""
    x, y, _ = body.at
    return sweep(solids, (x, y, low), (x, y, high), body.reach + 2 * max(grow, CONTACT))
