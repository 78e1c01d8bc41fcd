"""Finds the surface that a base stands on (docs/geometry.md, Standing)."""

import math

from geom.core.tolerances import CONTACT, FARTHEST, INSET, KERB, LIFT, LIMIT, SAME_LEVEL
from geom.ground.stability import bridged_floor
from geom.ground.surfaces import any_solid, as_disc, ground_near, head_of, new_body
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.rays.bodies import NOBODY, Body, Plan
from geom.rays.columns import PATIENCE, triangles_in
from geom.rays.cuts import around_body, height_at, highest_point, reaches_into, upright_sweep
from geom.rays.insides import ASIDE, look_up
from geom.rays.plumb import plumb
from geom.rays.shapes import Floats, Solid, is_landscape, world_triangle
from geom.rays.solids import solids_met
from geom.rays.summits import summit
from geom.rays.vectors import Vec, between, cross, minus
from geom.rays.world import World
from geom.scene.positions import Position

EXACT = math.nan
LOWEST = -1.0
WIDEST_CRACK = 0.25 + 2 * LIMIT
"""A model that is put down over a gap this narrow stands on it, and not in it."""

_HAIR = 1e-6 * math.e, 1e-6 * math.pi


def wanted_floor(position: Position) -> float:
    """The height of the floor that a position asks for, or EXACT if it gives z."""
    if position.z is not None:
        return EXACT
    return LOWEST if position.near is None else position.near


@kernel
def stand(worlds: Records, batch: Records, wishes: Floats) -> int:
    """Stand each body on the solids that block in this world, and set its `is_crowded`.

    `wishes` is (n, 4). Each body goes on the floor nearest the first number, or stays put if that
    is EXACT. The second is the headroom that it needs. The third is set to the floor's height, and
    the last to whether the line through its centre is in doubt. Return how many are.
    """
    world: World = records(worlds)[0]
    doubts = 0
    for i in range(len(batch)):
        body: Body = records(batch)[i]
        (x, y, floor), wanted, room = body.at, wishes[i, 0], wishes[i, 1]
        if not math.isnan(wanted):
            floor = floor_near(world, (x, y), wanted, room)
        _rest_on(world, body, floor, 0.0 if math.isnan(wanted) else room)
        is_far = wanted >= 0 and abs(floor - wanted) > KERB
        is_wedged = not math.isnan(wanted) and _is_wedged(world, body, floor)
        wishes[i, 2], wishes[i, 3] = floor, is_wedged or (is_far and body.reach > 0)
        doubts += wishes[i, 3] > 0
    return doubts


@kernel
def keep_under_roofs(worlds: Records, batch: Records, heights: Floats) -> None:
    """Each body is to rise to a height. If its head would meet a solid, that is set to its own."""
    for i in range(len(batch)):
        body: Body = records(batch)[i]
        z, head = body.at[2], body.height - INSET
        if any_solid(records(worlds)[0], body, z + head, heights[i] + head, INSET) != NOBODY:
            heights[i] = z


@kernel
def settle_doubts(worlds: Records, batch: Records, wishes: Floats) -> None:
    """After `stand`. A centre that is exactly on an edge is on the side that has room for it. One
    that is over a crack or a hole is on the floor that its base bridges."""
    world: World = records(worlds)[0]
    for i in range(len(batch)):
        if wishes[i, 3]:
            body, wanted, room, first = records(batch)[i], wishes[i, 0], wishes[i, 1], wishes[i, 2]
            at = body.at
            floor, is_wedged = _side_with_room(world, body, first, wanted, room)
            wishes[i, 2] = floor = _or_bridged(world, body, floor, wanted, is_wedged)
            if floor != first or body.at != at:
                _rest_on(world, body, floor, room)


@step
def _side_with_room(
    world: World, body: Body, first: float, wanted: float, room: float
) -> tuple[float, bool]:
    """Of the floor that it is on and those a hair away, the nearest of any that do not wedge it."""
    (x, y, _), (east, north), best = body.at, _HAIR, first
    least = abs(first - wanted) + FARTHEST * _is_wedged(world, body, first)
    for _ in range(4):
        floor, east, north = floor_near(world, (x + east, y + north), wanted, room), -north, east
        if abs(floor - first) > SAME_LEVEL:
            _rest_on(world, body, floor, room)
            miss = abs(floor - wanted) + FARTHEST * _is_wedged(world, body, floor)
            best, least = (floor, miss) if miss < least else (best, least)
    return best, least >= FARTHEST


@step
def _or_bridged(world: World, body: Body, best: float, wanted: float, is_wedged: bool) -> float:
    """That floor; or a bridged one that is nearer what is wanted, or over a crack that it is in."""
    aim, off = (max(wanted, best), math.inf) if is_wedged else (wanted, abs(best - wanted))
    low, high = max(aim - off, KERB), min(aim + off, world.solids.size) + KERB
    if wanted < best and not is_wedged:
        high = best - head_of(body)  # One that is nearer must have room under this one.
    floor = bridged_floor(world, body, low, high)
    while floor > 0:
        beside = ground_near(world, body.at[:2], WIDEST_CRACK / 2, floor - KERB, floor + KERB)
        if abs(floor - aim) < off and (beside > 0 or abs(floor - wanted) < abs(best - wanted)):
            best, off = floor, abs(floor - aim)
        floor = bridged_floor(world, body, low, floor - body.height)
    return best


@step
def _rest_on(world: World, body: Body, floor: float, room: float) -> None:
    """With no `room`, the body is put at just that height."""
    z = highest_ground(world, body, floor, room) if room and body.reach > 0 else floor
    body.at = body.figure.origin = body.at[0], body.at[1], z
    body.is_crowded = body.reach > 0 and _is_crowded(world, body)


@step
def floor_near(world: World, at: Plan, wanted: float, room: float) -> float:
    """The floor nearest the wanted height, of those over a point that have enough headroom."""
    best, z = math.inf, 0.0
    while z - wanted < abs(best - wanted):
        is_inside, ceiling = look_up(world, (at[0], at[1], z), True)
        if not is_inside and ceiling - z >= room - LIMIT:
            best = z
        z = ceiling
    return best


@step
def highest_ground(world: World, body: Body, floor: float, room: float) -> float:
    """The highest ground under the base, up to half its width above the floor at its centre."""
    best, limit = floor, floor + min(body.half_length, body.half_width) + LIMIT
    for index in solids_met(world.solids, upright_sweep(world.solids, body, floor, limit)):
        solid, patience = world.solids.solid[index], PATIENCE if world.blocks[index] else 0
        if patience and is_landscape(solid):
            (_, _, top), i = summit(solid, body, -CONTACT, best + SAME_LEVEL, limit)
            if top > best:
                best = _higher_ground(world, solid, i, body, (floor, best, limit), room)
            patience *= best < top - SAME_LEVEL  # Only if something else is over the summit.
        while patience:
            start, patience_left, whole, patience = best, patience, patience, 0
            for i in triangles_in(solid, around_body(solid, body, -CONTACT, best, limit)):
                best = _higher_ground(world, solid, i, body, (floor, best, limit), room)
                patience_left -= 1
                if patience_left < 0 and best > start:
                    patience = 2 * whole
                    break
    return best


@step
def _higher_ground(
    world: World, solid: Solid, index: int, body: Body, heights: Vec, room: float
) -> float:
    """The heights are the floor, the best so far, and the limit. Return the new best."""
    floor, best, limit = heights
    a, b, c = triangle = world_triangle(solid, index)
    normal = cross(minus(b, a), minus(c, a))
    if abs(normal[2]) <= LIMIT * (abs(normal[0]) + abs(normal[1])):
        return best
    point = highest_point(triangle, body, -CONTACT, best + SAME_LEVEL, limit)
    if point[2] <= best:
        return best
    # Just inside the triangle's rim, is it ground, or an underside or a buried face?
    x, y, _ = between(point, between(a, between(b, c, 0.5), 2 / 3), 1e-5)
    z = height_at(triangle, x + ASIDE[0], y + ASIDE[1])
    if z <= floor or _is_overhung(solid, x, y, z, room):
        return best
    # Overlaps choose only the floor, so they move no model that is not sealed in.
    is_inside, ceiling = look_up(world, (x, y, z), False)
    return point[2] if not is_inside and ceiling - z >= room - LIMIT else best


@inline
def _is_overhung(solid: Solid, x: float, y: float, z: float, room: float) -> bool:
    """Dismisses most ledges of a sculpted wall quickly: it stops at the first surface above."""
    x, y = x + ASIDE[0], y + ASIDE[1]
    return plumb(solid, x, y, z + SAME_LEVEL, z + room - LIMIT, True).surfaces > 0


@inline
def _is_crowded(world: World, body: Body) -> bool:
    """Whether a solid, other than the ground under it, may reach into the body."""
    return _is_cut(world, body, _overhang(body) + LIFT - CONTACT, body.top + LIFT, False)


@inline
def _is_wedged(world: World, body: Body, floor: float) -> bool:
    """Whether one that could be stood on reaches in as far as the body's middle, or has its very
    face at the centre, just over the floor."""
    if not body.is_crowded:
        return False
    middle = as_disc(new_body()[0], body.at, min(WIDEST_CRACK, body.half_width) / 2)
    if _is_cut(world, middle, 0.0, body.height - CONTACT, True):
        return True
    return _is_cut(world, as_disc(middle, (*body.at[:2], floor), 1e-5), 0.0, 2 * LIFT, True)


@step
def _is_cut(world: World, body: Body, grow: float, height: float, only_floors: bool) -> bool:
    low, high = body.at[2] + LIFT, body.at[2] + height
    for index in solids_met(world.solids, upright_sweep(world.solids, body, low, high)):
        counts = world.blocks[index] or not only_floors
        if counts and reaches_into(world.solids.solid[index], body, grow, low, high):
            return True
    return False


@inline
def _overhang(body: Body) -> float:
    """How much the base's outline must grow to contain the body's figure."""
    return body.reach + CONTACT - min(body.half_length, body.half_width) if body.has_figure else 0.0
