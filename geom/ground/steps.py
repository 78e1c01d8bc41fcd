"""Tells a wall from a block and from stairs, by probing the ground square to a sheer rise."""

import math
from enum import IntEnum

from geom.core.tolerances import CONTACT, KERB, LIFT, LIMIT
from geom.ground.plane import NO_WAY, direction, moved
from geom.ground.sliding import first_contact, nearest
from geom.ground.surfaces import as_disc, ground_at, ground_near, head_of, new_body
from geom.jit.decorators import inline, step
from geom.rays.bodies import Body, Plan, extent
from geom.rays.insides import look_up
from geom.rays.world import World

SHORTEST_TREAD = 0.2
"""Ledges closer than this are one face, and not stairs."""
TALLEST_RISER = 0.8
"""A base cannot lie across taller ones."""
THICKEST_WALL = 2.0
"""Anything thicker is stepped onto, and not crossed."""

_PROBE = 0.06
"""The radius of a disc that must fit a gap for that to count."""
_STRIDE, _BESIDE = 0.0997, 0.53
"""No round numbers, so that no probe lands exactly on an edge."""
_LONGEST_TREAD = 1.0
"""Level ground that goes on for longer is the end of a way down."""
_QUARTER = (THICKEST_WALL + CONTACT) / 4


class Rise(IntEnum):
    WALL = 0
    """The ground falls away again within the thickest wall."""
    STAIR = 1
    """It follows another rise, or another follows it, within a base's length."""
    BLOCK = 2


@step
def shape_of_rise(
    world: World, body: Body, foot: float, top: float, follows_a_step: bool
) -> tuple[Rise, Plan]:
    """For a body that has just got the rim of its base on top; and the way square into it."""
    edge, way = _square_to(world, body, foot, top)
    head, is_stair = head_of(body), follows_a_step
    if way == NO_WAY:
        return Rise.STAIR, way
    probe = as_disc(new_body()[0], (edge[0], edge[1], top), _PROBE)
    tread = first_contact(world, probe, way, 2 * body.half_length, top + KERB, top + head, 0.0)
    if tread < 2 * body.half_length:
        before, after = moved(edge, way, tread - CONTACT), moved(edge, way, tread + SHORTEST_TREAD)
        if tread > 2 * _PROBE and _falls_away(world, before, foot, top):
            return Rise.WALL, way  # It only stands in front of something taller.
        next_top = ground_near(world, after, _PROBE, top, top + head)
        if top + KERB < next_top < top + head - LIMIT:  # It may be a joint inside the terrain.
            is_stair |= not look_up(world, (after[0], after[1], next_top), True)[0]
    across, beyond = _to_far_side(world, edge, way, foot, top, head)
    if across < math.inf and not (is_stair and beyond < foot - (top - foot) / 2):
        is_stair = foot > KERB and _leads_down(world, edge, way, top, foot - KERB)
        return Rise.STAIR if is_stair else Rise.WALL, way
    if is_stair:
        return Rise.STAIR, way
    return Rise.WALL if _is_narrow(world, edge, way, foot, top, head) else Rise.BLOCK, way


@step
def _leads_down(world: World, edge: Plan, way: Plan, z: float, to: float) -> bool:
    """Whether the ground goes down from a top to a height by a kerb at most at a time, as stairs or
    a ramp may from a parapet. The top itself may be as long as a wall is thick."""
    out, level_to = 0.0, THICKEST_WALL + 2 * _STRIDE
    while z >= to and out < level_to:
        out, last = out + _STRIDE, z
        z = ground_near(world, moved(edge, way, out), _PROBE, z - KERB - CONTACT, z + LIMIT)
        level_to = out + _LONGEST_TREAD if z < last - _STRIDE / 100 else level_to
    return -math.inf < z < to


@step
def _square_to(world: World, body: Body, foot: float, top: float) -> tuple[Plan, Plan]:
    """The nearest point of a rise, and the way into it; or NO_WAY. A long base looks from its
    middle and from each end."""
    radius, low = min(body.half_length, body.half_width), (foot + top) / 2 + LIMIT
    least, edge, way = math.inf, NO_WAY, NO_WAY
    for end in (0.0, 1.0, -1.0):
        if end == 0 or body.half_length != body.half_width:
            x, y = moved(body.at, body.heading, end * (body.half_length - radius))
            apart, point = nearest(world, (x, y, low), top - low + LIMIT, body.reach, NO_WAY)
            is_over_it = ground_near(world, (x, y), LIFT, low, top + head_of(body)) >= low
            if LIMIT < apart < least - LIMIT and not is_over_it:
                least, edge, way = apart, point, direction((x, y), point)[0]
    return edge, way


@step
def _to_far_side(
    world: World, start: Plan, way: Plan, foot: float, top: float, head: float
) -> tuple[float, float]:
    """About how far it is to where the ground is down again, or infinity; and its height there.
    The probe follows the ground up, so that it does not look under open treads."""
    last = top
    for quarter in range(1, 5):
        at = moved(start, way, _QUARTER * quarter + _PROBE)
        z = ground_near(world, at, _PROBE, 2 * foot - top, last + head)
        if _is_down(world, at, z, foot, top):
            return _QUARTER * quarter + _PROBE, z
        last = max(last, z)
    return math.inf, last


@step
def _is_narrow(world: World, edge: Plan, way: Plan, foot: float, top: float, head: float) -> bool:
    """Whether it is a wall that has been met at its end. It is measured far enough in for a square
    corner to be wider than any wall."""
    inside, width = moved(edge, way, 0.625 * THICKEST_WALL), 0.0
    for side in ((-way[1], way[0]), (way[1], -way[0])):
        out, stride = _to_far_side(world, inside, side, foot, top, head)[0], _QUARTER
        if out == math.inf:
            return False
        for _ in range(6):
            stride /= 2
            out -= stride * _falls_away(world, moved(inside, side, out - stride), foot, top)
        width += out - _PROBE
    return width <= THICKEST_WALL + CONTACT


@inline
def _falls_away(world: World, at: Plan, foot: float, top: float) -> bool:
    return _is_down(world, at, ground_near(world, at, _PROBE, foot, top + KERB), foot, top)


@step
def _is_down(world: World, at: Plan, z: float, foot: float, top: float) -> bool:
    half = (foot + top) / 2 - LIMIT
    return z < half and not look_up(world, (at[0], at[1], half), True)[0]


@step
def is_stairs(world: World, body: Body, foot: float, top: float) -> bool:
    """Whether a rise under a base is one of three or more alike, with treads that it spans. They
    are counted to either side, so the stepped top of a thin wall is no stair."""
    if top - foot > TALLEST_RISER:
        return False
    edge, way = _square_to(world, body, foot, top)
    if way == NO_WAY:
        return False
    longest, aside = 2 * extent(body, way, CONTACT), _BESIDE * min(body.half_width, 0.5)
    for side in ((-way[1], way[0]), (way[1], -way[0])):
        start = moved(edge, side, aside)
        above = _risers_on(world, start, way, top, top - foot, longest)
        if above + _risers_on(world, start, (-way[0], -way[1]), foot, foot - top, longest) >= 2:
            return True
    return False


@step
def _risers_on(world: World, start: Plan, way: Plan, z: float, rise: float, longest: float) -> int:
    """How many more, up to two, go on up or down from a height with no longer treads than that."""
    risers, out, tread, slack = 0, -_STRIDE / 2, -_STRIDE, math.copysign(CONTACT, rise)
    probe, half = as_disc(new_body()[0], (start[0], start[1], z), LIFT), z + rise / 2 - slack
    far = longest + _STRIDE
    if half < 0 or (
        rise > 0 and first_contact(world, probe, way, far, half, half + 2 * rise, 0.0) >= far
    ):
        return 0
    while tread < longest - _STRIDE / 2 and risers < 2:
        out, tread = out + _STRIDE, tread + _STRIDE
        (x, y), one, other = moved(start, way, out), z - slack, z + 2 * rise + slack
        there = ground_at(world, x, y, min(one, other), max(one, other))
        if look_up(world, (x, y, max(there, z)), True)[0]:
            break
        if there > -math.inf and (there - z) / rise > 0.5 - LIMIT:
            risers, tread = risers + (tread > SHORTEST_TREAD - CONTACT), 0.0
        z = there if there > -math.inf else z
    return risers
