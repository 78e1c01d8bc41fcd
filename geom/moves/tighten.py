"""Pulls a route tight round the corners that the lattice could only get near."""

import math

from geom.core.tolerances import CONTACT
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Pointer, Records, copy_record, records
from geom.measure.surfaces import NO_WAY
from geom.moves.course import Course, Leg, Progress, Waypoint
from geom.moves.legs import degrees_between, finish, set_out, take_leg
from geom.moves.tally import actions_of, cost_of
from geom.rays.bodies import Plan, is_round

_ROUNDS = 3
_PRECISION = 0.01
_GAIN = 1e-4
"""A change must save this much."""
_LEAST_BEND = 12.0
"""Degrees. To cut a slighter corner would save next to nothing."""


@kernel
def tighten(courses: Records, states: Records, waypoints: Records, count: int, eases: bool) -> int:
    """Drop, slide and split the bends of a route, for as long as that makes it cheaper.

    The first `count` waypoints are the route, and the last of them stays. The rest are room, of
    which the second half is scratch. `states` is two records of zeros. Return the new count.
    """
    course: Course = records(courses)[0]
    blank, progress = records(states)[0], records(states)[1]
    room = len(waypoints) // 2
    route, trial = records(waypoints), records(waypoints[room:])
    course.is_hasty = True
    best = _price(course, blank, progress, route, count)
    course.prices[0].actions = actions_of(progress.tally)
    for _ in range(_ROUNDS if best < math.inf else 0):
        i, before = 0, best
        while i < count - 1:
            if route[i].leg == route[i + 1].leg == Leg.PLAIN and not route[i].may_go_straight_up:
                count, best, i = _improve_bend(
                    course, blank, progress, route, trial, count, room, best, i
                )
            else:
                i += 1
        if best > before - 10 * _GAIN:
            break
    if eases and best < math.inf:
        _ease(course, blank, progress, route, trial, count, best)
    _price(course, blank, progress, route, count)
    return count


@step
def _ease(
    course: Course,
    blank: Progress,
    progress: Progress,
    route: Pointer[Waypoint],
    trial: Pointer[Waypoint],
    count: int,
    best: float,
) -> None:
    """A tight route overlaps each corner by the contact tolerance. Where it can, move the bend out
    by as much, so that the base only touches."""
    start = course.models[course.body.seat].at
    for i in range(count - 1):
        bend = route[i].at
        one = _between(route[i - 1].at if i else (start[0], start[1]), bend)[0]
        other = _between(route[i + 1].at, bend)[0]
        outward, size = _between(NO_WAY, (one[0] + other[0], one[1] + other[1]))
        out = CONTACT / math.sqrt(max(1 - size * size / 4, 0.25))
        _splice(route, trial, count, i, 1, _along(bend, outward, out), NO_WAY)
        cost = (
            _price(course, blank, progress, trial, count) if route[i].is_pulled_tight else math.inf
        )
        if cost <= best + 4 * out:
            best = cost
            _splice(trial, route, count, count, 0, NO_WAY, NO_WAY)


@step
def _improve_bend(
    course: Course,
    blank: Progress,
    progress: Progress,
    route: Pointer[Waypoint],
    trial: Pointer[Waypoint],
    count: int,
    room: int,
    best: float,
    i: int,
) -> tuple[int, float, int]:
    """Return the new count and cost, and the index of the next bend."""
    start = course.models[course.body.seat].at
    before, after = route[i - 1].at if i else (start[0], start[1]), route[i + 1].at
    _splice(route, trial, count, i, 0, NO_WAY, NO_WAY)
    cost = _price(course, blank, progress, trial, count - 1)
    if cost <= best + _GAIN:
        _splice(trial, route, count - 1, count, 0, NO_WAY, NO_WAY)
        return count - 1, cost, i
    # Slide back along the leg before it, then on along the leg after it, and then cut the corner.
    for back, on in ((True, False), (False, True), (True, True)):
        bend, points = route[i].at, back + on
        to_before, to_after = _between(bend, before), _between(bend, after)
        limit = min(to_before[1] if back else math.inf, to_after[1] if on else math.inf)
        is_slight = 180 - degrees_between(to_before[0], to_after[0]) < _LEAST_BEND
        if points == 2 and (is_slight or count == room):
            break
        good, bad, out = 0.0, limit, min(limit / 2, 0.5)
        while bad - good > _PRECISION:
            one, other = (
                _along(bend, to_before[0] if back else to_after[0], out),
                _along(bend, to_after[0], out),
            )
            _splice(route, trial, count, i, points, one, other)
            cost = _price(course, blank, progress, trial, count + points - 1)
            if cost < best - _GAIN:
                good, best = out, cost
            else:
                bad = out
            out = min((good + bad) / 2, 2 * out)
        if good:
            one, other = (
                _along(bend, to_before[0] if back else to_after[0], good),
                _along(bend, to_after[0], good),
            )
            _splice(route, trial, count, i, points, one, other)
            count, i = count + points - 1, i + points - 1
            _splice(trial, route, count, count, 0, NO_WAY, NO_WAY)
    return count, best, i + 1


@inline
def _between(start: Plan, end: Plan) -> tuple[Plan, float]:
    apart = max(math.hypot(end[0] - start[0], end[1] - start[1]), 1e-12)
    return ((end[0] - start[0]) / apart, (end[1] - start[1]) / apart), apart


@inline
def _along(start: Plan, way: Plan, distance: float) -> Plan:
    return start[0] + way[0] * distance, start[1] + way[1] * distance


@step
def _splice(
    source: Pointer[Waypoint],
    target: Pointer[Waypoint],
    count: int,
    i: int,
    points: int,
    one: Plan,
    other: Plan,
) -> None:
    """Copy a route, with up to two points on the ground in place of its waypoint `i`."""
    made = 0
    for j in range(count):
        for k in range(points if j == i else 1):
            each = target[made]
            copy_record(each, source[j])
            made += 1
            if j == i:
                each.at, each.is_pulled_tight = other if k else one, True


@step
def _price(
    course: Course, blank: Progress, progress: Progress, route: Pointer[Waypoint], count: int
) -> float:
    """The cost of a route, or infinity if it is not allowed. Bends that were moved get heights."""
    copy_record(progress, blank)
    set_out(course, progress)
    for i in range(count):
        goal = route[i]
        if goal.is_pulled_tight and not course.prices[0].flies:
            goal.height = math.nan
        take_leg(course, progress, goal)
        if progress.is_barred or progress.at[:2] != goal.at:
            return math.inf
        if goal.is_pulled_tight:
            goal.height = progress.at[2]
    finish(course, progress, NO_WAY, is_round(course.body))
    is_allowed = not progress.is_barred and actions_of(progress.tally) <= course.prices[0].actions
    return cost_of(progress.tally) if is_allowed else math.inf
