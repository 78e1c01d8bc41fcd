"""What a leg meets other than terrain: the table's edge, models and fences."""

import math

from geom.core.tolerances import CONTACT, LIMIT
from geom.ground.plane import NEVER, moved, near_point
from geom.ground.stability import underside_over
from geom.jit.decorators import inline, step
from geom.measure.footing import half_extent
from geom.measure.gaps import plan_gap
from geom.moves.sweep.course import BLOCKS, RAMMED, Course, Fence, Progress
from geom.moves.sweep.features import RAMMING, Bar
from geom.moves.sweep.recording import record, stop
from geom.rays.bodies import NOBODY, Body, Interval, Plan, is_round

_LEAST_ADVANCE = 0.004


@step
def look_ahead(course: Course, progress: Progress, way: Plan, length: float) -> None:
    """Check that a leg stays on the table, and list its meetings. Whether the mover is at the
    height of each is seen as it gets there."""
    body, ground = course.body, course.ground
    body.at, body.heading, (x, y, _) = progress.at, progress.facing, progress.at
    for axis in range(2):
        half = half_extent(body, axis)
        room = ground.table[axis] - half - body.at[axis] if way[axis] > 0 else body.at[axis] - half
        if way[axis] and abs(way[axis]) * length > room:
            along = progress.along + max(room, 0.0) / abs(way[axis])
            stop(course, progress, along, Bar.OFF_TABLE, NOBODY)
    course.meeting_count = 0
    for i in range(course.model_count):
        role = course.roles[i] & (BLOCKS | RAMMED)
        if role:
            other = course.models[course.seats[i]]
            aside = (other.at[1] - y) * way[0] - (other.at[0] - x) * way[1]
            ahead = (other.at[0] - x) * way[0] + (other.at[1] - y) * way[1]
            if max(abs(aside), -ahead, ahead - length) > body.reach + other.reach + CONTACT:
                continue
            slack = CONTACT + 2 * LIMIT if role & BLOCKS else -CONTACT
            enter, leave = _over_model(body, other, way, length, slack)
            if enter < min(leave, length) and leave > 0:
                what, low = Bar.MODEL.value if role & BLOCKS else RAMMING, other.at[2]
                thing = ground.first_model + course.seats[i]
                part = progress.along + max(enter, 0.0), progress.along + leave
                if low >= body.height - CONTACT:  # It may be over the mover's head.
                    middle = (max(enter, 0.0) + min(leave, length)) / 2
                    body.at = (*moved(progress.at, way, middle), progress.at[2])
                    low, body.at = underside_over(ground.floors, other, body), progress.at
                _add_meeting(course, part, (low, other.at[2] + other.height), what, thing, NOBODY)
    for i in range(course.fence_count):
        fence = course.fences[i]
        along = progress.along + _to_fence(fence, (x, y), way, length)
        if along < math.inf:
            heights = fence.low, fence.high
            _add_meeting(course, (along, along), heights, fence.bar, fence.thing, fence.also)


@inline
def _add_meeting(
    course: Course, part: Interval, heights: Interval, bar: int, thing: int, also: int
) -> None:
    meeting = course.meetings[course.meeting_count]
    (meeting.enter, meeting.leave), (meeting.low, meeting.high) = part, heights
    meeting.bar, meeting.thing, meeting.also = bar, thing, also
    course.meeting_count += 1


@step
def _over_model(body: Body, other: Body, way: Plan, length: float, slack: float) -> Interval:
    """The distances between which two bases overlap by more than `slack`, in plan. A base that
    starts on another may go away from it."""
    apart = other.at[0] - body.at[0], other.at[1] - body.at[1]
    are_round = is_round(body) and is_round(other)
    reach = body.half_length + other.half_length if are_round else body.reach + other.reach
    enter, leave = near_point(apart, way, reach - slack)
    if not are_round and enter < length and leave > 0:
        enter = _first_overlap(body, other, way, max(enter, 0.0), min(leave, length), slack)
        if enter < min(leave, length):
            back = _first_overlap(body, other, (-way[0], -way[1]), -leave, -enter, slack)
            leave = max(-back, enter) + _LEAST_ADVANCE
    is_on_it = enter <= 0 and -body.height < body.at[2] - other.at[2] < other.height - CONTACT
    is_leaving = is_on_it and apart[0] * way[0] + apart[1] * way[1] <= 0
    return NEVER if is_leaving else (enter, leave)


@step
def _first_overlap(
    body: Body, other: Body, way: Plan, along: float, until: float, slack: float
) -> float:
    """No part of the way can be covered in less than the gap, so it steps on by the gap."""
    start = body.at
    while along < until:
        body.at = (*moved(start, way, along), start[2])
        gap = plan_gap(body, other, -slack / 2)
        if gap == 0:
            break
        along += max(gap, _LEAST_ADVANCE)
    body.at = start
    return along


@inline
def _to_fence(fence: Fence, start: Plan, way: Plan, length: float) -> float:
    """How far a line goes before it reaches a fence, or infinity."""
    dx, dy = fence.to_x - fence.x, fence.to_y - fence.y
    x, y = start[0] - fence.x, start[1] - fence.y
    side, closing = dx * y - dy * x, dy * way[0] - dx * way[1]
    t = min(side / closing, length)
    share = (x + way[0] * t) * dx + (y + way[1] * t) * dy
    # With & there is one branch, which is seldom taken. With `and`, each is a toss-up.
    closes = (abs(side) > 1e-9) & (side * closing > 0) & (abs(side) <= abs(closing) * length + 2e-9)
    return t if closes & (share >= 0) & (share <= dx * dx + dy * dy) else math.inf


@step
def meet(course: Course, progress: Progress, until: float, low: float, high: float) -> None:
    """Record the meetings from here to so far along the path, with the base between two heights."""
    for i in range(course.meeting_count):
        each = course.meetings[i]
        is_level = low < each.high - CONTACT and high + course.body.height - CONTACT > each.low
        if is_level and each.enter <= until + 1e-9 and each.leave >= progress.along - 1e-9:
            along = max(each.enter, progress.along)
            record(course, progress, along, each.bar, each.thing, each.also, NOBODY)
