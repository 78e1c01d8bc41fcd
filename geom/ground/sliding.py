"""The solids beside a base: their nearest point, and the first that it meets as it slides."""

import math

from geom.core.tolerances import LIMIT
from geom.ground.plane import NEVER, NO_WAY, near_point, offset_to_edge
from geom.jit.decorators import inline, step
from geom.jit.lanes import choose, least_lane, lowest_bit
from geom.rays.bodies import Body, Interval, Plan, extent, half_axes, in_unit_frame
from geom.rays.cuts import new_corners, radius_round, slice_between
from geom.rays.shafts import least_distances, least_slides, leaves_in, new_shaft, sift, sink
from geom.rays.shapes import Solid, triangle_in, world_triangle
from geom.rays.solids import solids_met, sweep
from geom.rays.triangles import Triangle
from geom.rays.vectors import Vec, norm
from geom.rays.world import World

_SAME_SIDE = 0.05
"""The cosine above which two directions are to the same side."""


@step
def nearest(
    world: World, at: Vec, height: float, radius: float, not_towards: Plan
) -> tuple[float, Plan]:
    """As `nearest_point`, for all the solids."""
    best, where, top = math.inf, (at[0], at[1]), (at[0], at[1], at[2] + height)
    for index in solids_met(world.solids, sweep(world.solids, at, top, radius)):
        if world.blocks[index]:
            solid, ways = world.solids.solid[index], (not_towards, NO_WAY, NO_WAY)
            apart, point = nearest_point(solid, at, height, min(radius, best), ways)
            best, where = (apart, point) if apart < best else (best, where)
    return best, where


@step
def nearest_point(
    solid: Solid, at: Vec, height: float, radius: float, not_towards: tuple[Plan, Plan, Plan]
) -> tuple[float, Plan]:
    """The distance in plan to a solid's nearest point within a radius, and that point.

    It looks from `at` up by `height`, and not to the side of any of three directions, each of
    which has length 1 or is NO_WAY. The distance is infinite if it finds nothing.
    """
    (x, y, low), way = at, not_towards[0]
    best, where, corners = math.inf, (x, y), new_corners()
    shaft = sink(new_shaft()[0], solid, (x, y), (low, low + height), radius, way, 0.0)
    shaft.front = math.inf if way == NO_WAY else _SAME_SIDE * radius
    for index in leaves_in(solid.nodes, shaft):
        lanes, sifted = sift(solid, index, shaft)
        if not lanes:
            continue
        distances = least_distances(sifted, shaft)
        while lanes := lanes & (distances <= shaft.radius):
            triangle = world_triangle(solid, triangle_in(solid, index, lowest_bit(lanes)))
            lanes &= lanes - 1
            count = slice_between(triangle, low, low + height, corners)
            for j in range(count):
                start, end = corners[j], corners[j + 1 if j + 1 < count else 0]
                east, north = offset_to_edge((x, y), start, end)
                apart = norm(east, north)
                if apart < best and apart <= radius and not _is_towards(east, north, not_towards):
                    best, where, shaft.radius = apart, (x + east, y + north), apart
    return best, where


@inline
def _is_towards(east: float, north: float, ways: tuple[Plan, ...]) -> bool:
    for way in ways:
        if east * way[0] + north * way[1] > _SAME_SIDE * norm(east, north):
            return True
    return False


@step
def first_contact(
    world: World, body: Body, way: Plan, length: float, low: float, high: float, inset: float
) -> float:
    """How far, up to `length`, the drawn-in outline slides before it meets a surface between two
    heights. It must start clear of them: it then meets an edge of a triangle's slice first."""
    x, y, _ = body.at
    start, half = (x, y, (low + high) / 2), (high - low) / 2
    end, spare = (x + way[0] * length, y + way[1] * length, start[2]), half
    if half > length:  # An upright sweep then holds it more tightly.
        start, end, spare = (x, y, low), (x, y, high), length + 2 * abs(inset)
    for index in solids_met(world.solids, sweep(world.solids, start, end, body.reach + spare)):
        if world.blocks[index]:
            length = contact_with(world.solids.solid[index], body, way, length, low, high, inset)
    return length


@step
def contact_with(
    solid: Solid, body: Body, way: Plan, length: float, low: float, high: float, inset: float
) -> float:
    """The same for one solid."""
    radius, corners = radius_round(body, -inset), new_corners()
    shaft = sink(new_shaft()[0], solid, body.at[:2], (low, high), radius, way, length)
    shaft.side = extent(body, (-way[1], way[0]), -inset)
    for index in leaves_in(solid.nodes, shaft):
        lanes, sifted = sift(solid, index, shaft)
        if not lanes:
            continue
        slides = least_slides(sifted, shaft)
        while lanes := lanes & (slides <= length):
            lane = lowest_bit(lanes & (slides <= least_lane(choose(lanes, slides, math.inf))))
            lanes ^= 1 << lane
            triangle = world_triangle(solid, triangle_in(solid, index, lane))
            count = slice_between(triangle, low, high, corners)
            for i in range(count):
                start, end = corners[i], corners[i + 1 if i + 1 < count else 0]
                enter, leave = over_edge(body, way, start, end, -inset)
                if leave >= max(enter, 0.0):
                    length = shaft.length = min(length, max(enter, 0.0))
            if not length:
                return length
    return length


@step
def level_run(triangle: Triangle, body: Body, way: Plan, inset: float) -> float:
    """How far the drawn-in outline slides before it leaves the edges of a triangle that are level
    with its base. It is 0 if the triangle is not level, and it is on no such edge."""
    (a, b, c), run, z = triangle, 0.0, body.at[2]
    is_level = max(abs(a[2] - z), abs(b[2] - z), abs(c[2] - z)) <= LIMIT
    for start, end in ((a, b), (b, c), (c, a)):
        if max(abs(start[2] - z), abs(end[2] - z)) <= LIMIT:
            enter, leave = over_edge(body, way, start, end, -inset)
            run = max(run, leave) if enter <= (leave if is_level else min(leave, 0.0)) else run
    return run


@step
def over_edge(body: Body, way: Plan, a: Vec, b: Vec, grow: float) -> Interval:
    """The distances along a way between which the grown outline is over an edge, in plan.

    It works in the frame where the outline is the unit square or circle.
    """
    (cos, sin), (length, width) = body.heading, half_axes(body, grow)
    dx, dy = (way[0] * cos + way[1] * sin) / length, (way[1] * cos - way[0] * sin) / width
    (ax, ay), (bx, by) = in_unit_frame(body, a, grow), in_unit_frame(body, b, grow)
    aside = ax * dy - ay * dx, bx * dy - by * dx
    if aside[0] * aside[1] > 0 and min(abs(aside[0]), abs(aside[1])) > abs(dx) + abs(dy):
        return NEVER
    ex, ey, part = bx - ax, by - ay, (-math.inf, math.inf)
    margin = abs(ex) + abs(ey) if body.is_square else norm(ex, ey)
    across = ay * ex - ax * ey
    part = _while_between(dy * ex - dx * ey, across - margin, across + margin, part)
    if body.is_square:
        part = _while_between(dx, min(ax, bx) - 1, max(ax, bx) + 1, part)
        return _while_between(dy, min(ay, by) - 1, max(ay, by) + 1, part)
    part = _while_between(dx * ex + dy * ey, ax * ex + ay * ey, bx * ex + by * ey, part)
    enter, leave = part if part[0] <= part[1] and margin > 1e-12 else NEVER
    one, other = near_point((ax, ay), (dx, dy), 1.0), near_point((bx, by), (dx, dy), 1.0)
    return min(enter, one[0], other[0]), max(leave, one[1], other[1])


@inline
def _while_between(speed: float, low: float, high: float, part: Interval) -> Interval:
    """Cut `part` to the times at which `speed` has gone from `low` to `high`."""
    if abs(speed) < 1e-14:
        return part if low <= 0 <= high else NEVER
    one, other = low / speed, high / speed
    return max(part[0], min(one, other)), min(part[1], max(one, other))
