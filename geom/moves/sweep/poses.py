"""Puts the swept body in a place, and finds what it rests on there and what is in its way.

Nothing moves a base but these: it goes only where they find its whole body clear.
"""

import math

from geom.core.tolerances import CONTACT, INSET, KERB, LIFT, LIMIT
from geom.ground.plane import direction, leftward, moved
from geom.ground.sliding import first_contact
from geom.ground.surfaces import TOO_HIGH, Surface, any_solid, head_of, highest, ride_up
from geom.jit.decorators import inline, step
from geom.measure.passages import is_a_squeeze, is_in_passage
from geom.moves.sweep.course import STRIDE, Course, Progress
from geom.rays.bodies import NOBODY, Body, Plan
from geom.rays.cuts import NOWHERE
from geom.rays.vectors import Vec, norm

FINEST = 0.002
"""A step is placed to within this."""

_SMALLEST = INSET + 2 * FINEST
"""No base is swept smaller, or it could pass a face between two looks."""


@inline
def pose_whole(course: Course, at: Vec, heading: Plan, height: float) -> None:
    body, swept = course.body, course.swept
    length, width = max(body.half_length, _SMALLEST), max(body.half_width, _SMALLEST)
    swept.at, swept.heading, swept.height = at, heading, height
    swept.half_length, swept.half_width, swept.is_square = length, width, body.is_square
    swept.reach = norm(length, width) if body.is_square else max(length, width)


@step
def pose(course: Course, progress: Progress, at: Vec) -> bool:
    """To walk. In an opening that passes it by Size, it is shrunk to fit. Return whether it was."""
    body, swept, gait = course.body, course.swept, course.gait
    pose_whole(course, at, progress.facing, gait.headroom)
    for i in range(course.ground.passage_count if gait.size else 0):
        hole = course.ground.passages[i]
        if i == progress.hatch and is_in_passage(hole, at[:2], 0.0):
            shrink(swept, hole.width, swept.height)
            return True
        is_near = is_in_passage(hole, at[:2], swept.reach + 2 * STRIDE)
        if is_near and is_a_squeeze(hole, body, at[2], gait.headroom, gait.size):
            shrink(swept, hole.width, hole.height - KERB)
            return True
    return False


@inline
def shrink(swept: Body, width: float, height: float) -> None:
    """To pass an opening of this size."""
    swept.half_length = swept.half_width = max(min(swept.half_width, width / 4), _SMALLEST)
    swept.height, swept.is_square = min(swept.height, height), 0


@inline
def longest_stride(course: Course, way: Plan) -> float:
    """So short that what lies between two looks, and in neither, is within contact of one."""
    swept = course.swept
    most = 2 * CONTACT if swept.is_square and abs(leftward(way, swept.heading)) > LIMIT else STRIDE
    return min(most, swept.half_length - INSET, swept.half_width - INSET)


@step
def rest_at(course: Course, progress: Progress, at: Vec, limit: float) -> Surface:
    """What the base comes to rest on there: whatever reaches into the body lifts it, as far as a
    limit, and otherwise it drops."""
    ground, swept, z = course.ground, course.swept, at[2]
    pose(course, progress, at)
    course.effort += 1
    regain_size(course, progress)
    found = ride_up(ground.barriers, swept, z, progress.inset, limit)
    if ground.has_open_walls and found.point[2] != TOO_HIGH:
        low, high = found.point[2] + LIFT, max(z + KERB, course.sent_up_to)
        floor = highest(ground.supports, swept, low, high, progress.inset, math.inf)
        top = floor.point[2]
        if floor.solid != NOBODY and is_cut(course, low, top, progress.inset) == NOBODY:
            return floor
    high, depth = z + LIFT, 0.01
    found = found if found.solid != NOBODY else Surface(NOWHERE, NOBODY, 0)
    while found.solid == NOBODY and high > LIFT:
        enough = min(high, z) - 1e-9
        found = highest(ground.supports, swept, z - depth, high, progress.inset, enough)
        high, depth = z - depth, depth * 5
    return found if found.point[2] > 0 else Surface((at[0], at[1], 0.0), NOBODY, 0)


@inline
def regain_size(course: Course, progress: Progress) -> None:
    """Once the swept body is out of the wall that it started in."""
    z = course.swept.at[2]
    if progress.inset > INSET and is_cut(course, z + KERB, z, INSET) == NOBODY:
        progress.inset = INSET


@inline
def is_cut(course: Course, low: float, z: float, inset: float) -> int:
    """A barrier in the swept body, from `low` up to its head when its base is at `z`; or NOBODY."""
    return any_solid(course.ground.barriers, course.swept, low, z + head_of(course.swept), inset)


@step
def in_the_way(course: Course, start: Vec, end: Vec, top: float, inset: float) -> int:
    """What stops the swept body going up from one place to `top`, across, and down to another; or
    NOBODY. It keeps the size and heading that it has."""
    world, swept = course.ground.barriers, course.swept
    swept.at, (way, plan) = start, direction(start, end)
    thing = is_cut(course, start[2] + LIFT, top, inset)
    if thing != NOBODY:
        return thing
    if plan > 0:
        clear = first_contact(world, swept, way, plan, top + LIFT, top + head_of(swept), inset)
        if clear < plan:
            swept.at = (*moved(start, way, clear), top)
            return is_cut(course, top + LIFT - LIMIT, top + LIMIT, inset - CONTACT)
    swept.at = end
    return is_cut(course, end[2] + LIFT, top, inset) if end[2] < top else NOBODY
