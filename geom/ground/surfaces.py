"""The solids near a base: their highest point, their nearest, and the first in its way.

Only the solids that block in the given world count.
"""

import math
from typing import NamedTuple

from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.jit.decorators import inline, step
from geom.jit.lanes import lowest_bit, most, root
from geom.jit.structs import on_stack
from geom.rays.bodies import NOBODY, Body, Interval, Plan, half_axes, in_unit_frame, outermost
from geom.rays.columns import PATIENCE, column, disc_reach, spans, triangles_in
from geom.rays.cuts import (
    NOWHERE,
    around_body,
    highest_point,
    new_corners,
    slice_between,
    upright_sweep,
)
from geom.rays.plumb import plumb
from geom.rays.shapes import (
    Solid,
    is_landscape,
    leaf_at,
    new_leaf,
    to_local,
    world_rows,
    world_triangle,
)
from geom.rays.solids import solids_met, sweep
from geom.rays.summits import summit
from geom.rays.tree import leaves_met, probe, slack
from geom.rays.triangles import Triangle
from geom.rays.vectors import Vec, cross, minus, norm, plus, scaled
from geom.rays.world import World

KERB = 0.25
"""A step this low hinders nobody."""
STEEPEST_SLOPE = 1.75
"""About 60 degrees. Anything steeper is a step."""
INSET = CONTACT + LIMIT
"""A base is drawn in by this, so that it may touch what it may not overlap."""
FLOORS_ONLY = 3
"""In `World.blocks`, a solid whose floors hold a base up, but whose walls do not stop it."""
TOO_HIGH = 1e9

NEVER = (math.inf, -math.inf)
NO_WAY = (0.0, 0.0)

_SAME_SIDE = 0.05
"""The cosine above which two directions are to the same side."""


class Surface(NamedTuple):
    point: Vec
    solid: int
    """NOBODY if there is none."""
    triangle: int


@step
def highest(
    world: World, body: Body, low: float, high: float, inset: float, enough: float
) -> Surface:
    """The highest point between two heights in the drawn-in outline, or any that is `enough`."""
    best = Surface(NOWHERE, NOBODY, 0)
    for index in solids_met(world.solids, upright_sweep(world.solids, body, low, high, -inset)):
        solid, patience = world.solids.solid[index], PATIENCE if world.blocks[index] else 0
        if patience and is_landscape(solid) and enough > -math.inf:
            point, i = summit(solid, body, -inset, max(low, best.point[2] + 1e-9), high)
            best = best if point[2] < low else Surface(point, int(index), int(i))
            continue
        only_floors = world.blocks[index] == FLOORS_ONLY
        while patience:
            floor, patience_left, limit = max(low, best.point[2] + 1e-9), patience, patience
            patience = 0
            for i in triangles_in(solid, around_body(solid, body, -inset, floor, high)):
                above, triangle = max(low, best.point[2] + 1e-9), world_triangle(solid, i)
                point = _top_of(triangle, body, inset, above, high)
                if point[2] >= above and not (only_floors and is_steep(triangle)):
                    best = Surface(point, int(index), int(i))
                    if point[2] >= min(enough, high - 1e-9):
                        return best
                patience_left -= 1
                if patience_left < 0 and best.point[2] > floor:
                    patience = 2 * limit
                    break
    return best


@inline
def _top_of(triangle: Triangle, body: Body, inset: float, low: float, high: float) -> Vec:
    """As `highest_point`, but quick for the many triangles that are plainly in or out."""
    a, b, c = triangle
    top = a if a[2] >= max(b[2], c[2]) else b if b[2] >= c[2] else c
    if top[2] < low:
        return NOWHERE
    u, v = in_unit_frame(body, top, -inset)
    if top[2] <= high and (max(abs(u), abs(v)) if body.is_square else u * u + v * v) <= 1:
        return top
    centre, radius = (body.at[0], body.at[1]), body.reach - inset + LIMIT
    for one, other, third in ((a, b, c), (b, c, a), (c, a, b)):
        east, north = offset_to_edge(centre, one, other)
        size = east * east + north * north
        # The line through the edge's nearest point, square to the centre, parts it from the base.
        if size > radius * radius:
            beyond = (third[0] - centre[0]) * east + (third[1] - centre[1]) * north
            if beyond > 0 and beyond * beyond > radius * radius * size:
                return NOWHERE
    return highest_point(triangle, body, -inset, low, high)


@step
def is_steep(triangle: Triangle) -> bool:
    a, b, c = triangle
    east, north, up = cross(minus(b, a), minus(c, a))
    return bool(math.hypot(east, north) > STEEPEST_SLOPE * abs(up))


@inline
def head_of(body: Body) -> float:
    """How far above its base a surface is in the way of it."""
    return max(body.height - INSET, 2 * LIFT)


@step
def ride_up(world: World, body: Body, z: float, inset: float, limit: float) -> Surface:
    """What a body at this height rests on, once it is lifted clear of all that reaches into it.
    That is NOBODY, at the same height, if it is clear. Any height over the limit is TOO_HIGH."""
    found = Surface((body.at[0], body.at[1], z), NOBODY, 0)
    while z <= limit:
        higher = highest(world, body, z + LIFT, z + head_of(body), inset, limit + LIMIT)
        if higher.solid == NOBODY:
            return found
        found, z = higher, higher.point[2]
    return Surface((body.at[0], body.at[1], TOO_HIGH), found.solid, 0)


@inline
def any_solid(world: World, body: Body, low: float, high: float, inset: float) -> int:
    """A solid with a surface between two heights in the drawn-in outline, or NOBODY."""
    return highest(world, body, low, high, inset, -math.inf).solid


@step
def ground_at(world: World, x: float, y: float, low: float, high: float) -> float:
    """The highest surface over a point between two heights, the table too; or minus infinity."""
    best = 0.0 if low <= 0 else -math.inf
    for index in solids_met(world.solids, sweep(world.solids, (x, y, low), (x, y, high), 0.0)):
        if world.blocks[index]:
            best = max(best, plumb(world.solids.solid[index], x, y, low, high, False).highest)
    return best


new_body = on_stack(Body, 1)


@inline
def as_disc(body: Body, at: Vec, radius: float) -> Body:
    """Make a body, such as one from `new_body`, into a round probe."""
    body.at, body.heading = at, (1.0, 0.0)
    body.half_length = body.half_width = body.reach = radius
    body.is_square = body.has_figure = body.hull_count = 0
    return body


@step
def ground_near(world: World, at: Plan, radius: float, low: float, high: float) -> float:
    """As `ground_at`, for a small disc. So it falls into no crack, and is never on an edge."""
    probe = as_disc(new_body()[0], (at[0], at[1], low), radius)
    found = highest(world, probe, low, high, 0.0, math.inf).point[2]
    return max(found, 0.0 if low <= 0 else -math.inf)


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
    which may be NO_WAY. The distance is infinite if it finds nothing.
    """
    x, y, low = at
    best, where, corners, patience = math.inf, (x, y), new_corners(), PATIENCE
    while patience:
        radius, patience_left, limit = min(radius, best), patience, patience
        patience = 0
        for i in triangles_in(solid, column(solid, x, y, radius, low, low + height)):
            count = slice_between(world_triangle(solid, i), low, low + height, corners)
            for j in range(count):
                east, north = offset_to_edge((x, y), corners[j], corners[(j + 1) % count])
                apart = norm(east, north)
                if apart < best and apart <= radius and not _is_towards(east, north, not_towards):
                    best, where = apart, (x + east, y + north)
            patience_left -= 1
            if patience_left < 0 and best < radius:
                patience = 2 * limit
                break
    return best, where


@inline
def offset_to_edge(point: Plan, a: Vec, b: Vec) -> Plan:
    """From a point to the nearest point of an edge, in plan."""
    x, y, dx, dy = a[0] - point[0], a[1] - point[1], b[0] - a[0], b[1] - a[1]
    size = dx * dx + dy * dy
    t = min(max(-(x * dx + y * dy) / size, 0.0), 1.0) if size > 0 else 0.0
    return x + t * dx, y + t * dy


@inline
def _is_towards(east: float, north: float, ways: tuple[Plan, Plan, Plan]) -> bool:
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
    end = x + way[0] * length, y + way[1] * length, start[2]
    for index in solids_met(world.solids, sweep(world.solids, start, end, body.reach + half)):
        if world.blocks[index]:
            length = contact_with(world.solids.solid[index], body, way, length, low, high, inset)
    return length


@step
def contact_with(
    solid: Solid, body: Body, way: Plan, length: float, low: float, high: float, inset: float
) -> float:
    """The same for one solid. Its triangles are first sifted, eight at a time, by their bounds."""
    east, north, up = world_rows(solid)
    ahead = plus(scaled(east, way[0]), scaled(north, way[1]))
    aside = plus(scaled(east, -way[1]), scaled(north, way[0]))
    middle, half = to_local(solid, (body.at[0], body.at[1], (low + high) / 2)), (high - low) / 2
    doubt = slack(middle, scaled(ahead, length), solid.size)
    radius, half = body.reach - inset + doubt, half + doubt
    edge = outermost(body, (-way[1], way[0]), doubt - inset)
    side = (edge[1] - body.at[1]) * way[0] - (edge[0] - body.at[0]) * way[1]
    reach = (
        disc_reach(radius, up[0]) + abs(up[0]) * half,
        disc_reach(radius, up[1]) + abs(up[1]) * half,
        disc_reach(radius, up[2]) + abs(up[2]) * half,
    )
    corners = new_corners()
    for index in leaves_met(solid.nodes, probe(middle, scaled(ahead, length), reach)):
        leaf = leaf_at(solid, index, new_leaf())
        along, across, z = (
            spans(leaf, middle, ahead),
            spans(leaf, middle, aside),
            spans(leaf, middle, up),
        )
        off = most(most(across[0], -across[1]), 0.0)
        chord = root(most(radius * radius - off * off, 0.0))
        lanes = (off <= side) & (along[0] - chord <= length) & (along[1] + chord >= 0.0)
        lanes &= (z[0] <= half) & (z[1] >= -half)
        while lanes:
            triangle = world_triangle(solid, leaf.triangle[lowest_bit(lanes)])
            lanes &= lanes - 1
            count = slice_between(triangle, low, high, corners)
            for i in range(count):
                enter, leave = over_edge(body, way, corners[i], corners[(i + 1) % count], -inset)
                if leave >= max(enter, 0.0):
                    length = min(length, max(enter, 0.0))
    return length


@step
def level_run(triangle: Triangle, body: Body, way: Plan, inset: float) -> float:
    """How far the drawn-in outline slides before it leaves the edges of a triangle that are level
    with its base. It is 0 if the triangle is not level, and it is on no such edge."""
    run, z = 0.0, body.at[2]
    is_level = (
        max(abs(triangle[0][2] - z), abs(triangle[1][2] - z), abs(triangle[2][2] - z)) <= LIMIT
    )
    for i in range(3):
        start, end = triangle[i], triangle[(i + 1) % 3]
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
def near_point(point: Plan, speed: Plan, radius: float) -> Interval:
    """The times at which something that leaves the origin is within a radius of a point."""
    size = speed[0] ** 2 + speed[1] ** 2
    spare = size * radius**2 - (point[0] * speed[1] - point[1] * speed[0]) ** 2
    if spare < 0:
        return NEVER
    middle, half = (point[0] * speed[0] + point[1] * speed[1]) / size, math.sqrt(spare) / size
    return middle - half, middle + half


@inline
def _while_between(speed: float, low: float, high: float, part: Interval) -> Interval:
    """Cut `part` to the times at which `speed` has gone from `low` to `high`."""
    if abs(speed) < 1e-14:
        return part if low <= 0 <= high else NEVER
    one, other = low / speed, high / speed
    return max(part[0], min(one, other)), min(part[1], max(one, other))
