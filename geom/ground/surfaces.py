"""The highest of the solids under or in a base. Only those that block in the given world count."""

import math
from typing import NamedTuple

from geom.core.tolerances import INSET, LIFT, LIMIT, STEEPEST_SLOPE
from geom.ground.plane import offset_to_edge
from geom.jit.decorators import inline, step
from geom.jit.lanes import lowest_bit
from geom.jit.structs import on_stack
from geom.rays.bodies import NOBODY, Body, Interval, Plan, in_unit_frame
from geom.rays.columns import triangles_in
from geom.rays.cuts import NOWHERE, around_body, highest_point, radius_round, upright_sweep
from geom.rays.plumb import plumb
from geom.rays.shafts import ANY_WAY, leaves_in, most_heights, new_shaft, sift, sink
from geom.rays.shapes import is_landscape, triangle_in, world_triangle
from geom.rays.solids import solids_met, sweep
from geom.rays.summits import summit
from geom.rays.triangles import Triangle
from geom.rays.vectors import Vec, cross, minus
from geom.rays.world import World

FLOORS_ONLY = 3
"""In `World.blocks`, a solid whose floors hold a base up, but whose walls do not stop it."""
TOO_HIGH = 1e9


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
    best, radius = Surface(NOWHERE, NOBODY, 0), radius_round(body, -inset)
    for index in solids_met(world.solids, upright_sweep(world.solids, body, low, high, -inset)):
        solid, floor = world.solids.solid[index], max(low, best.point[2] + 1e-9)
        if not world.blocks[index]:
            continue
        if is_landscape(solid) and enough > -math.inf:
            point, i = summit(solid, body, -inset, floor, high)
            best = best if point[2] < low else Surface(point, int(index), int(i))
            continue
        only_floors = world.blocks[index] == FLOORS_ONLY
        shaft = sink(new_shaft()[0], solid, body.at[:2], (floor, high), radius, ANY_WAY, 0.0)
        for leaf in leaves_in(solid.nodes, shaft):
            lanes, corners = sift(solid, leaf, shaft)
            if not lanes:
                continue
            tops = most_heights(corners, lanes, shaft)
            while lanes := lanes & (tops >= shaft.low):
                i, lanes = triangle_in(solid, leaf, lowest_bit(lanes)), lanes & (lanes - 1)
                triangle = world_triangle(solid, i)
                point = _top_of(triangle, body, inset, shaft.low, high)
                if point[2] >= shaft.low and not (only_floors and is_steep(triangle)):
                    best, shaft.low = Surface(point, int(index), int(i)), point[2] + 1e-9
                    if point[2] >= min(enough, high - 1e-9):
                        return best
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


@step
def has_steep_face(world: World, index: int, body: Body, grow: float, heights: Interval) -> bool:
    """Whether a solid has one in the grown outline, between two heights."""
    solid, (low, high) = world.solids.solid[index], heights
    if world.blocks[index]:
        for i in triangles_in(solid, around_body(solid, body, grow, low, high)):
            triangle = world_triangle(solid, i)
            if is_steep(triangle) and highest_point(triangle, body, grow, low, high)[2] >= low:
                return True
    return False


@inline
def head_of(body: Body) -> float:
    """How far above its base a surface is in the way of it."""
    return max(body.height - INSET, 2 * LIFT)


@step
def ride_up(world: World, body: Body, z: float, inset: float, limit: float) -> Surface:
    """What a body at this height rests on, once it is lifted clear of all that reaches into it.
    That is NOBODY, at the same height, if it is clear. To be lifted over the limit is TOO_HIGH."""
    found, top = Surface((body.at[0], body.at[1], z), NOBODY, 0), z
    while found.solid == NOBODY or z <= limit:
        low, top = max(z + LIFT, top), z + head_of(body)  # It has looked as high as the last top.
        higher = highest(world, body, low, top, inset, limit + LIMIT)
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


new_body = on_stack(Body, 1, zeroed=True)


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
