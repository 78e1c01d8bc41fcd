"""Whether the ground holds a rigid base steady (docs/geometry.md, Where a model may stand)."""

import math

import numpy as np

from geom.core.tolerances import CONTACT, INSET, KERB, LIFT, LIMIT, STEEPEST_SLOPE
from geom.ground.plane import direction, rotated
from geom.ground.sliding import first_contact
from geom.ground.steps import is_stairs
from geom.ground.surfaces import (
    Surface,
    any_solid,
    as_disc,
    ground_at,
    ground_near,
    head_of,
    highest,
    is_steep,
    new_body,
)
from geom.jit.decorators import inline, step
from geom.jit.lanes import lowest_bit, most
from geom.jit.structs import Pointer, on_stack
from geom.meshes.frames import heading
from geom.rays.bodies import (
    NOBODY,
    Body,
    Interval,
    Plan,
    clip_to_outline,
    extent,
    half_axes,
    in_unit_frame,
    is_round,
)
from geom.rays.cuts import new_corners, radius_round, slice_between, upright_sweep
from geom.rays.insides import ASIDE
from geom.rays.shafts import Corners, leaves_in, new_shaft, sift, sink
from geom.rays.shapes import Solid, triangle_in, world_triangle
from geom.rays.solids import solids_met
from geom.rays.vectors import Vec, between
from geom.rays.world import World

CORE = 0.055
"""The radius of what counts as a base's centre."""

_RING = 0.1
"""A step is a rise of over a kerb within this distance."""
_SIDES = 32
_EAST, _NORTH = np.array([heading(360 * (side + 0.5) / _SIDES) for side in range(_SIDES)]).T.copy()
"""None is square to the edge of a base or of the table, where two points would be as far."""
_HALF = 0.4999
_new_hull = on_stack(float, 3 * _SIDES)


@inline
def support_of(world: World, body: Body) -> Surface:
    """The point that a base rests on, where it is."""
    return highest(world, body, body.at[2] - 2 * CONTACT, body.at[2] + CONTACT, INSET, math.inf)


@inline
def greatest_rise(body: Body) -> float:
    """How far above the ground at its centre a base may rest."""
    length, width = body.half_length, body.half_width
    size = math.hypot(length, width) if body.is_square else max(length, width)
    return STEEPEST_SLOPE * size + KERB + LIMIT


@step
def is_stable(world: World, body: Body, z: float) -> bool:
    """Whether the hull of its supports covers half of a base that rests at this height. Only a
    hull that holds the centre can."""
    floor = floor_of_slope(world, body, z) if z > KERB else z
    low = floor - (z - floor) / 2 - KERB - LIMIT  # A slope falls away as it rises, but no more.
    return low <= 0 or spans_half(world, body, low, z + CONTACT)


@step
def floor_of_slope(world: World, body: Body, z: float) -> float:
    """If a base that rests at this height is on a slope or stairs, which a real one would lie on,
    the height of the ground at its centre. Otherwise, its own."""
    last = -math.inf
    for core in (LIFT, min(CORE, body.half_width / 4)):  # Its very centre may be over a crack.
        floor = ground_near(world, body.at[:2], core, z - greatest_rise(body), z + CONTACT)
        if floor > last + CONTACT and _slopes_up(world, body, floor, z):
            return min(floor, z)
        last = floor
    return z


@step
def _slopes_up(world: World, body: Body, floor: float, top: float) -> bool:
    """The ground's highest point is followed in from the rim, so that no direction is favoured."""
    size, inset = max(body.half_length, body.half_width), INSET
    stride = max(0.8 * size * KERB / max(top - floor, KERB), _RING)
    while top - floor > KERB + LIMIT:
        inner = floor
        if inset + stride < size:
            inner = highest(world, body, floor, top + LIMIT, inset + stride, math.inf).point[2]
            inner = max(inner, floor)
        if top - inner > KERB + LIMIT and stride > _RING:
            stride = max(stride / 2, _RING)
        elif top - inner <= KERB + LIMIT or is_stairs(world, body, inner, top):
            inset, top = inset + stride, inner
        else:
            return False
    return True


@step
def dip_of(world: World, body: Body) -> float:
    """How far below a level base the downhill edge of a real one, lying on the ground, would be."""
    z, radius = support_of(world, body).point[2], min(body.half_length, body.half_width)
    rise = z - floor_of_slope(world, body, z) if z > CONTACT else 0.0
    if rise <= CONTACT:
        return 2 * rise
    on_an_even_slope = 2 * rise * radius / max(radius - CONTACT, radius / 2)
    return max(on_an_even_slope, rise + _fall_to_rim(world, body, z - rise, radius / 2))


@step
def _fall_to_rim(world: World, body: Body, floor: float, run: float) -> float:
    """Of a base that has the tilt of the ground round its centre, or 0 if that is uneven. It is
    more than the rise to the other rim, if that is over a crest."""
    disc, top = as_disc(new_body()[0], body.at, run), body.at[2] + CONTACT
    far = highest(world, disc, floor, top, 0.0, math.inf).point
    near = highest(world, disc, floor, top, run / 2, math.inf).point
    if not (far[2] > floor and abs(far[2] + floor - 2 * near[2]) <= CONTACT):
        return 0.0
    downhill = direction(far, body.at)[0]
    return (far[2] - floor) / run * extent(body, downhill, 0.0)


@step
def underside_over(world: World, upper: Body, lower: Body) -> float:
    """How low one body comes over another, once it is tilted to lie on its slope."""
    z = upper.at[2]
    if support_of(world, upper).solid == NOBODY:
        return z
    low = z - dip_of(world, upper)
    return max(low, highest(world, lower, low, z, INSET, math.inf).point[2]) if low < z else z


@step
def spans_half(world: World, body: Body, low: float, high: float) -> bool:
    """Whether the hull of the ground that is under a base, between two heights, covers half of it.

    The hull is kept as rows of x, y and how far, for its farthest point in each of some directions,
    in the frame where the outline is the unit circle or square. Four of the rim's usually do.
    """
    if is_round(body):  # So that its facing plays no part.
        body = as_disc(new_body()[0], body.at, body.half_length)
    hull, whole = _new_hull(), 4.0 if body.is_square else _SIDES * math.sin(math.tau / _SIDES) / 2
    for i in range(3 * _SIDES):
        hull[i] = 0.0 if i < 2 * _SIDES else -math.inf
    (cos, sin), (length, width), held = body.heading, half_axes(body, -INSET), 0
    for i in range(4 if body.is_square else _SIDES):
        side = (4 + 8 * i + i // 4 * 3) % _SIDES
        u, v = _EAST[side], _NORTH[side]
        u, v = (math.copysign(1.0, u), math.copysign(1.0, v)) if body.is_square else (u, v)
        x, y = u * length * cos - v * width * sin, u * length * sin + v * width * cos
        if ground_at(world, body.at[0] + x + ASIDE[0], body.at[1] + y + ASIDE[1], low, high) >= low:
            held += 1
            if held == 4 and i == 3:
                return True
            _widen(hull, (u, v))
        if i % 8 == 7 and _area_of(hull) >= _HALF * whole:
            return True
    for index in solids_met(world.solids, upright_sweep(world.solids, body, low, high)):
        if world.blocks[index]:
            _widen_by_solid(hull, body, world.solids.solid[index], (low, high))
    return _area_of(hull) >= _HALF * whole


@step
def _widen_by_solid(hull: Pointer[float], body: Body, solid: Solid, heights: Interval) -> None:
    (low, high), radius, corners = heights, radius_round(body, -INSET), new_corners()
    shaft = sink(new_shaft()[0], solid, body.at[:2], heights, radius, body.heading, 0.0)
    for leaf in leaves_in(solid.nodes, shaft):
        lanes, sifted = sift(solid, leaf, shaft)
        lanes &= _may_widen(hull, sifted, lanes, half_axes(body, -INSET), shaft.doubt)
        while lanes:
            triangle = world_triangle(solid, triangle_in(solid, leaf, lowest_bit(lanes)))
            lanes &= lanes - 1
            if not (solid.is_detailed and is_steep(triangle)):  # Its neighbours will do.
                _widen_by_edges(hull, body, corners, slice_between(triangle, low, high, corners))


@inline
def _may_widen(hull: Pointer[float], corners: Corners, lanes: int, axes: Plan, doubt: float) -> int:
    """Which of some triangles may have a corner outside the hull."""
    (a, b, c), found, (along, across) = corners, 0, (1 / axes[0], 1 / axes[1])
    for side in range(_SIDES):
        if lanes & ~found == 0:
            break
        x, y = _EAST[side] * along, _NORTH[side] * across
        far = most(most(a[0] * x + a[1] * y, b[0] * x + b[1] * y), c[0] * x + c[1] * y)
        found |= far >= hull[2 * _SIDES + side] - doubt * (along + across)
    return found


@inline
def _widen_by_edges(hull: Pointer[float], body: Body, corners: Pointer[Vec], count: int) -> None:
    for k in range(count):
        start, end = corners[k], corners[(k + 1) % count]
        enter, leave = clip_to_outline(body, start, end, -INSET)
        if enter <= leave:
            _widen(hull, in_unit_frame(body, between(start, end, enter), -INSET))
        if enter <= leave < 1:
            _widen(hull, in_unit_frame(body, between(start, end, leave), -INSET))


@step
def _widen(hull: Pointer[float], point: Plan) -> None:
    is_outside = False
    for side in range(_SIDES):  # Most points are not, and with no branch this goes several at once.
        is_outside |= point[0] * _EAST[side] + point[1] * _NORTH[side] > hull[2 * _SIDES + side]
    for side in range(_SIDES if is_outside else 0):
        far = point[0] * _EAST[side] + point[1] * _NORTH[side]
        if far > hull[2 * _SIDES + side]:
            hull[side], hull[_SIDES + side], hull[2 * _SIDES + side] = point[0], point[1], far


@step
def _area_of(hull: Pointer[float]) -> float:
    area = 0.0
    for side in range(_SIDES):
        after = (side + 1) % _SIDES
        area += hull[side] * hull[_SIDES + after] - hull[_SIDES + side] * hull[after]
    return area / 2


@step
def bridged_floor(world: World, body: Body, low: float, high: float) -> float:
    """The highest level floor between two heights that holds a base up, with room for its body,
    though a crack or a hole is under its very centre. It is minus infinity if there is none."""
    x, y = body.at[0] + ASIDE[0], body.at[1] + ASIDE[1]
    while low < high and _is_surrounded(world, body, low, high):
        z = highest(world, body, low, high, INSET, math.inf).point[2]
        if z < low:
            break
        has_room = any_solid(world, body, z + LIFT, z + head_of(body), INSET) == NOBODY
        slab = z - KERB - LIMIT, z + CONTACT
        is_over_a_hole = has_room and ground_at(world, x, y, *slab) < slab[0]
        if is_over_a_hole and _is_surrounded(world, body, *slab) and spans_half(world, body, *slab):
            return z
        high = z - head_of(body)
    return -math.inf


@step
def _is_surrounded(world: World, body: Body, low: float, high: float) -> bool:
    """A quick sign that a base's supports may hold its centre: of two lines through that, one
    meets something at both ends. One box is not enough for that."""
    probe, sides = as_disc(new_body()[0], body.at, LIFT), 0
    for index in solids_met(world.solids, upright_sweep(world.solids, body, low, high)):
        sides += (1 if world.solids.solid[index].is_box else 2) if world.blocks[index] else 0
    for line in range(2 if sides > 1 else 0):
        east, north = rotated(body.heading, math.pi * (line - 0.5) / 2)
        if first_contact(world, probe, (east, north), body.reach, low, high, 0.0) < body.reach:
            back = first_contact(world, probe, (-east, -north), body.reach, low, high, 0.0)
            if back < body.reach:
                return True
    return False
