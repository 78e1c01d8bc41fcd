"""Finds the surface that a base stands on (docs/geometry.md, Standing)."""

import math

from geom.core.tolerances import CONTACT, LIFT, LIMIT, SAME_LEVEL
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.rays.bodies import Body, Plan
from geom.rays.columns import PATIENCE, Column, triangles_in
from geom.rays.cuts import around_body, height_at, highest_point, reaches_into
from geom.rays.plumb import facing, plumb
from geom.rays.shapes import Floats, Solid, is_landscape, to_local, world_triangle
from geom.rays.solids import Sweep, solids_met, sweep
from geom.rays.summits import summit
from geom.rays.tree import probe, slack
from geom.rays.vectors import Vec, between, cross, minus
from geom.rays.world import World
from geom.scene.positions import Position

EXACT = math.nan
LOWEST = -1.0

# An upright line through a round number would often run down the very face of a wall, or along
# a seam where the edges of two triangles do not share their ends.
_ASIDE = 1e-8 * math.e, 1e-8 * math.pi


def wanted_floor(position: Position) -> float:
    """The height of the floor that a position asks for, or EXACT if it gives z."""
    if position.z is not None:
        return EXACT
    return LOWEST if position.near is None else position.near


@kernel
def stand(worlds: Records, batch: Records, wishes: Floats) -> None:
    """Stand each body on the solids that block in this world, and set its `is_crowded`.

    `wishes` is (n, 2). Each body goes on the floor nearest the first number, or stays put if that
    is EXACT. The second is the headroom that it needs.
    """
    world: World = records(worlds)[0]
    for i in range(len(batch)):
        body: Body = records(batch)[i]
        x, y, z = body.at
        if not math.isnan(wishes[i, 0]):
            z = resting_height(world, body, wishes[i, 0], wishes[i, 1])
        body.at = body.figure.origin = x, y, z
        body.is_crowded = body.reach > 0 and _is_crowded(world, body)


@step
def resting_height(world: World, body: Body, wanted: float, room: float) -> float:
    """Where the base rests, on the floor nearest a height. It also sets the body's `sink`."""
    z = floor = floor_near(world, body.at[0], body.at[1], wanted, room)
    if body.reach > 0:
        z = highest_ground(world, body, floor, room)
    body.sink = 2 * (z - floor)
    return z


@step
def floor_near(world: World, x: float, y: float, wanted: float, room: float) -> float:
    """The floor nearest the wanted height, of those at (x, y) that have enough headroom."""
    best, z = math.inf, 0.0
    while z - wanted < abs(best - wanted):
        is_inside, ceiling = look_up(world, x, y, z)
        if not is_inside and ceiling - z >= room - LIMIT:
            best = z
        z = ceiling
    return best


@inline
def look_up(world: World, x: float, y: float, z: float) -> tuple[bool, float]:
    """Whether a point is inside any solid, and the height of the next surface above it.

    Going down from the sky, surfaces enter and leave a solid by turns, so an odd number above
    means inside. That holds for a hill with no underside, and trusts no winding. Where two
    shells overlap the number is even, and only their winding tells the overlap from a room.
    """
    return _look_up(world, x, y, z, True)


@step
def _look_up(
    world: World, x: float, y: float, z: float, finds_overlaps: bool
) -> tuple[bool, float]:
    x, y, z = x + _ASIDE[0], y + _ASIDE[1], z + SAME_LEVEL
    start, end = (x, y, z), (x, y, max(z, world.solids.size) + 1)
    is_inside, ceiling = False, math.inf
    for index in solids_met(world.solids, sweep(world.solids, start, end, 0.0)):
        if world.blocks[index]:
            solid = world.solids.solid[index]
            above = plumb(solid, x, y, z, end[2], False)
            ceiling = min(ceiling, above.lowest)
            if above.surfaces % 2 == 1:
                is_inside = True
            elif finds_overlaps and above.winding and not is_inside:
                is_inside = _is_walled_in(solid, start, above.winding)
    return is_inside, ceiling


@step
def _is_walled_in(solid: Solid, point: Vec, winding: int) -> bool:
    """Whether level lines to east, north, west and south all leave a shell that is wound as those
    above are. Faces wound at random, or sheets one over another, do not agree like that."""
    for side in range(4):
        way = float((1, 0, -1, 0)[side]), float((0, 1, 0, -1)[side])
        if _winding_towards(solid, point, way) * winding <= 0:
            return False
    return True


@inline
def _winding_towards(solid: Solid, point: Vec, way: Plan) -> int:
    """Of the faces on a level line from a point, how many more face away than towards it."""
    start = to_local(solid, point)
    length = 4 * solid.size
    end = to_local(solid, (point[0] + way[0] * length, point[1] + way[1] * length, point[2]))
    doubt = slack(start, minus(end, start), solid.size)
    line = probe(start, minus(end, start), (doubt, doubt, doubt))
    below, winding = to_local(solid, (point[0], point[1], point[2] - doubt)), 0
    for i in triangles_in(solid, Column(line, below, length, 2 * doubt, doubt, math.inf)):
        a, b, c = world_triangle(solid, i)
        turned = _way_up(a, point, way), _way_up(b, point, way), _way_up(c, point, way)
        if height_at(turned, 0.0, 0.0) > 0:
            winding += facing(turned)
    return winding


@inline
def _way_up(corner: Vec, origin: Vec, way: Plan) -> Vec:
    """A corner, measured from an origin and turned so that a level direction points up."""
    x, y, z = minus(corner, origin)
    return y * way[0] - x * way[1], z, x * way[0] + y * way[1]


@step
def highest_ground(world: World, body: Body, floor: float, room: float) -> float:
    """The highest ground under the base, up to half its width above the floor at its centre."""
    best, limit = floor, floor + min(body.half_length, body.half_width) + LIMIT
    for index in solids_met(world.solids, upright_sweep(world, body, floor, limit)):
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
    z = height_at(triangle, x + _ASIDE[0], y + _ASIDE[1])
    if z <= floor or _is_overhung(solid, x, y, z, room):
        return best
    # Overlaps choose only the floor, so they move no model that is not sealed in.
    is_inside, ceiling = _look_up(world, x, y, z, False)
    return point[2] if not is_inside and ceiling - z >= room - LIMIT else best


@inline
def _is_overhung(solid: Solid, x: float, y: float, z: float, room: float) -> bool:
    """Dismisses most ledges of a sculpted wall quickly: it stops at the first surface above."""
    x, y = x + _ASIDE[0], y + _ASIDE[1]
    return plumb(solid, x, y, z + SAME_LEVEL, z + room - LIMIT, True).surfaces > 0


@step
def _is_crowded(world: World, body: Body) -> bool:
    """Whether a solid, other than the ground under it, may reach into the body."""
    low, high = body.at[2] + LIFT, body.at[2] + body.top + LIFT
    for index in solids_met(world.solids, upright_sweep(world, body, low, high)):
        solid = world.solids.solid[index]
        if reaches_into(solid, body, _overhang(body) + LIFT - CONTACT, low, high):
            return True
    return False


@inline
def _overhang(body: Body) -> float:
    """How much the base's outline must grow to contain the body's figure."""
    return body.reach + CONTACT - min(body.half_length, body.half_width) if body.has_figure else 0.0


@inline
def upright_sweep(world: World, body: Body, low: float, high: float, grow: float = 0.0) -> Sweep:
    """A sweep that holds the body, and what touches it, between two heights."""
    x, y, _ = body.at
    return sweep(world.solids, (x, y, low), (x, y, high), body.reach + 2 * max(grow, CONTACT))
