"""What a leg meets other than solids: the table's edge, models, fences and kinds of ground."""

import math

from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.decorators import inline, step
from geom.measure.footing import half_extent
from geom.measure.gaps import plan_gap
from geom.measure.ground import (
    BARRED,
    CLIMBABLE,
    DANGEROUS,
    DUGOUT,
    IMPASSABLE,
    ROUGH,
    WATER,
    WIRE,
    next_underfoot,
)
from geom.measure.surfaces import NEVER, contact_with, near_point, over_edge
from geom.moves.course import (
    BLOCKS,
    DANGER,
    RAMMED,
    RAMMING,
    STRIDE,
    Bar,
    Course,
    Fence,
    Note,
    Progress,
    record,
    stop,
)
from geom.rays.bodies import NOBODY, Body, Interval, Plan, is_round
from geom.rays.solids import solids_met, sweep
from geom.rays.volumes import is_near

FIELDWORKS = WIRE | DUGOUT
UNDERFOOT = ROUGH | IMPASSABLE | DANGEROUS | WATER | FIELDWORKS

_LEAST_ADVANCE = 0.004
_NEARLY = 0.001


@step
def look_ahead(course: Course, progress: Progress, way: Plan, length: float) -> None:
    """Check that a leg stays on the table, and list its meetings. Whether the mover is at the
    height of each is seen as it gets there."""
    body, ground = course.body, course.ground[0]
    body.at = x, y, _ = progress.at
    for axis in range(2):
        half = half_extent(body, axis)
        room = ground.table[axis] - half - body.at[axis] if way[axis] > 0 else body.at[axis] - half
        if way[axis] and abs(way[axis]) * length > room:
            stop(course, progress, progress.along + max(room, 0.0) / abs(way[axis]), Bar.OFF_TABLE)
    course.meeting_count = 0
    for i in range(course.model_count):
        role = course.roles[i] & (BLOCKS | RAMMED)
        if role:
            other = course.models[course.seats[i]]
            slack = course.slack + 2 * LIMIT if role & BLOCKS else -CONTACT
            enter, leave = _over_model(body, other, way, length, slack)
            if enter < min(leave, length) and leave > 0:
                what, low = Bar.MODEL.value if role & BLOCKS else RAMMING, other.at[2]
                thing = ground.first_model + course.seats[i]
                part = progress.along + max(enter, 0.0), progress.along + leave
                _add_meeting(course, part, low, low + other.height, what, thing, NOBODY)
    for i in range(course.fence_count):
        fence = course.fences[i]
        along = progress.along + _to_fence(fence, (x, y), way, length)
        if along < math.inf:
            _add_meeting(
                course, (along, along), fence.low, fence.high, fence.bar, fence.thing, fence.also
            )


@inline
def _add_meeting(
    course: Course, part: Interval, low: float, high: float, bar: int, thing: int, also: int
) -> None:
    meeting = course.meetings[course.meeting_count]
    meeting.enter, meeting.leave, meeting.low, meeting.high = part[0], part[1], low, high
    meeting.bar, meeting.thing, meeting.also = bar, thing, also
    course.meeting_count += 1


@step
def _over_model(body: Body, other: Body, way: Plan, length: float, slack: float) -> Interval:
    """The distances between which two bases overlap by more than `slack`, in plan. A base that
    starts on another may go away from it."""
    x, y, z = body.at
    apart = other.at[0] - x, other.at[1] - y
    are_round = is_round(body) and is_round(other)
    reach = body.half_length + other.half_length if are_round else body.reach + other.reach
    enter, leave = near_point(apart, way, reach - slack)
    if not are_round and enter < length and leave > 0:
        # No part of the way can be covered in less than the gap, so step on by the gap.
        enter = max(enter, 0.0)
        while enter < min(leave, length):
            body.at = x + way[0] * enter, y + way[1] * enter, z
            gap = plan_gap(body, other, -slack / 2)
            if gap == 0:
                break
            enter += max(gap, _LEAST_ADVANCE)
        body.at = x, y, z
    is_leaving = enter <= 0 and apart[0] * way[0] + apart[1] * way[1] <= 0
    return NEVER if is_leaving else (enter, leave)


@inline
def _to_fence(fence: Fence, start: Plan, way: Plan, length: float) -> float:
    """How far a line goes before it reaches a fence, or infinity."""
    dx, dy = fence.end[0] - fence.start[0], fence.end[1] - fence.start[1]
    x, y = start[0] - fence.start[0], start[1] - fence.start[1]
    side, closing = dx * y - dy * x, dy * way[0] - dx * way[1]
    if abs(side) <= 1e-9 or side * closing <= 0 or abs(side) > abs(closing) * length + 2e-9:
        return math.inf
    t = min(side / closing, length)
    share = (x + way[0] * t) * dx + (y + way[1] * t) * dy
    return t if 0 <= share <= dx * dx + dy * dy else math.inf


@step
def meet(course: Course, progress: Progress, until: float, low: float, high: float) -> None:
    """Record the meetings from here to so far along the path, with the base between two heights."""
    for i in range(course.meeting_count):
        each = course.meetings[i]
        is_level = low < each.high - CONTACT and high + course.body.height - CONTACT > each.low
        if is_level and each.enter <= until + 1e-9 and each.leave >= progress.along - 1e-9:
            along = max(each.enter, progress.along)
            record(course, progress, along, each.bar, each.thing, each.also)


@step
def next_change(course: Course, way: Plan, length: float) -> float:
    """How far the base can go, up to `length`, before it enters or leaves an area that matters."""
    body, ground = course.body, course.ground[0]
    x, y, _ = body.at
    for index in range(
        ground.first_area, ground.first_model if ground.area_traits & UNDERFOOT else 0
    ):
        area, traits = ground.areas[index - ground.first_area], ground.traits[index]
        start, end = (x, y, area.low[2]), (x + way[0] * length, y + way[1] * length, area.low[2])
        if traits & UNDERFOOT and is_near(area, start, end, body.reach + CONTACT):
            for trait in (ROUGH | WATER, IMPASSABLE, DANGEROUS, FIELDWORKS):
                for i in range(area.edge_count if traits & trait else 0):
                    a, b = area.edges[i]
                    grow = _margin(course, trait)
                    enter, leave = over_edge(body, way, (a[0], a[1], 0.0), (b[0], b[1], 0.0), grow)
                    change = enter if enter > 1e-7 else leave
                    if enter <= leave and 1e-7 < change < length:
                        length = change
    return length


@inline
def _margin(course: Course, trait: int) -> float:
    """Slow ground counts once it is touched. Other ground may be brushed."""
    if trait == FIELDWORKS:
        return -CONTACT
    if trait == DANGEROUS:
        return CONTACT if course.prices[0].by_touch else -CONTACT
    return -course.slack if trait == IMPASSABLE else 0.0


@step
def next_touch(course: Course, way: Plan, length: float) -> float:
    """In a game where that counts, how far the base can go, up to `length`, before it touches a
    rough or dangerous solid. It comes up to one, then just touches it, and then goes by strides."""
    body, ground = course.body, course.ground[0]
    traits = (0 if course.is_in_rough_area else ROUGH) | (0 if course.is_hasty else DANGEROUS)
    if not (course.prices[0].by_touch and ground.solid_traits & traits):
        return length
    (x, y, z), solids, clear = body.at, ground.floors.solids, length
    end, low, high = (
        (x + way[0] * length, y + way[1] * length, z),
        z - CONTACT,
        z + body.base_height + CONTACT,
    )
    for index in solids_met(solids, sweep(solids, body.at, end, body.reach + high - low)):
        if ground.traits[index] & traits:
            clear = contact_with(solids.solid[index], body, way, clear, low, high, -CONTACT)
    if clear >= length:
        return length
    return min(clear - _NEARLY if clear > 2 * _NEARLY else 4 * _NEARLY if clear else STRIDE, length)


@step
def tread(course: Course, progress: Progress) -> None:
    """Take note of the ground that the body is on, and set the pace for it."""
    body, ground, prices = course.body, course.ground[0], course.prices[0]
    progress.ground_pace = prices.pace
    if not (ground.solid_traits | ground.area_traits) & UNDERFOOT:
        return
    thing = next_underfoot(ground, body, IMPASSABLE, NOBODY, _margin(course, IMPASSABLE), False)
    while thing != NOBODY:
        is_climbed = prices.on_climbable and ground.traits[thing] & CLIMBABLE
        is_crossed = thing < ground.first_area and (is_climbed or prices.steps_over_impassable)
        if ground.traits[thing] & BARRED or not is_crossed:
            stop(course, progress, progress.along, Bar.IMPASSABLE, thing)
        thing = next_underfoot(ground, body, IMPASSABLE, thing, _margin(course, IMPASSABLE), False)
    while not course.is_hasty:
        thing = next_underfoot(
            ground, body, DANGEROUS, thing, _margin(course, DANGEROUS), prices.by_touch
        )
        if thing == NOBODY:
            break
        record(course, progress, progress.along, DANGER, thing, NOBODY)
    if prices.water_pace and next_underfoot(ground, body, WATER, NOBODY, LIMIT, False) != NOBODY:
        progress.ground_pace = prices.water_pace
        return
    thing = next_underfoot(ground, body, ROUGH, ground.first_area - 1, LIMIT, False)
    course.is_in_rough_area = thing != NOBODY
    if thing == NOBODY and ground.solid_traits & ROUGH:
        thing = next_underfoot(ground, body, ROUGH, NOBODY, LIMIT, prices.by_touch)
    if thing != NOBODY:
        if prices.rough_pace <= 0:
            stop(course, progress, progress.along, Bar.NO_ROUGH, thing)
        elif prices.rough_pace < prices.pace:
            progress.ground_pace, progress.notes = (
                prices.rough_pace,
                progress.notes | Note.ROUGH.value,
            )
