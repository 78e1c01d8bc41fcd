"""Pulls a route tight round the corners that the lattice could only get near."""

import math

from geom.core.tolerances import CONTACT
from geom.ground.plane import NO_WAY, direction, moved, radians_between
from geom.jit.decorators import kernel, step
from geom.jit.structs import Pointer, Records, Struct, copy_record, records
from geom.moves.gait import Turns
from geom.moves.legs import finish, set_out, settle_up, take_leg
from geom.moves.pricing.tally import actions_of, cost_of
from geom.moves.search.labels import NO_FLOOR
from geom.moves.sweep.course import Course, Leg, Progress, Waypoint
from geom.rays.bodies import Plan, is_round

_ROUNDS = 3
_PRECISION = 0.01
_GAIN = 0.002
"""Inches. A change that could save less is not tried."""
_WORTH_A_BEND = 0.008


class TautRoute(Struct):
    """A route being worked on, one bend at a time."""

    waypoints: Pointer[Waypoint]
    count: int
    room: int
    before: Progress
    """At the waypoint before the bend in hand."""
    trial: Progress
    blank: Progress
    bend: Waypoint
    cost: float
    actions: int
    pace: float
    """As far as a change to that bend can matter."""


@kernel
def tighten(courses: Records, routes: Records, eases: bool) -> None:
    """Drop, slide and split the bends of a `TautRoute`, for as long as that makes it cheaper.

    A tight route overlaps each corner by the contact tolerance. With `eases`, each bend is then
    moved out by as much, so that the base only touches.
    """
    course: Course = records(courses)[0]
    route: TautRoute = records(routes)[0]
    course.is_hasty = True
    for _ in range(_ROUNDS):
        if _pass_along(course, route, False) < _GAIN:
            break
    if eases:
        _pass_along(course, route, True)


@step
def _pass_along(course: Course, route: TautRoute, eases: bool) -> float:
    """Work on each bend in turn, and return what that saved."""
    copy_record(route.before, route.blank)
    set_out(course, route.before)
    i, saved = 0, 0.0
    while i < route.count - 1:
        bend, count = route.waypoints[i], route.count
        is_walked = bend.leg == route.waypoints[i + 1].leg == Leg.PLAIN
        is_free = is_walked and (course.flies or bend.floor != NO_FLOOR)
        if is_free and _try_bend(course, route, i, 1, bend.at, NO_WAY, math.inf):
            cost = route.cost
            if eases:
                _ease(course, route, i)
            else:
                _pull(course, route, i)
            saved += cost - route.cost
        for _ in range(1 + route.count - count):
            _take(course, route.before, route.waypoints[i])
            i += 1
        if route.before.is_barred:
            break
    return saved


@step
def _pull(course: Course, route: TautRoute, i: int) -> None:
    """Drop it; or slide it back along the leg before, on along the leg after, and cut it."""
    before, after = route.before.at[:2], route.waypoints[i + 1].at
    if _try_bend(course, route, i, 0, NO_WAY, NO_WAY, _GAIN):
        _replace_bend(route, i, 0, NO_WAY, NO_WAY)
        return
    for back, on in ((True, False), (False, True), (True, True)):
        bend, points = route.waypoints[i].at, back + on
        to_before, to_after = direction(bend, before), direction(bend, after)
        first, second = to_before[0] if back else to_after[0], to_after[0]
        good, bad = 0.0, min(to_before[1] if back else math.inf, to_after[1] if on else math.inf)
        # To move it an inch can save no more than this.
        rate = 1 + math.cos(radians_between(to_before[0], to_after[0]))
        out, cost = min(bad / 2, 0.25), route.cost
        while bad - good > _PRECISION and (bad - good) * rate > _GAIN and route.count < route.room:
            one, other = moved(bend, first, out), moved(bend, second, out)
            is_good = _try_bend(course, route, i, points, one, other, 0.0)
            good, bad = (out, bad) if is_good else (good, out)
            out = min((good + bad) / 2, 3 * out)
        if points == 2 and route.cost > cost - _WORTH_A_BEND:
            route.cost = cost
        elif good:
            _replace_bend(route, i, points, moved(bend, first, good), moved(bend, second, good))


@step
def _ease(course: Course, route: TautRoute, i: int) -> None:
    bend = route.waypoints[i]
    one = direction(route.before.at[:2], bend.at)[0]
    other = direction(route.waypoints[i + 1].at, bend.at)[0]
    outward, size = direction(NO_WAY, (one[0] + other[0], one[1] + other[1]))
    out = CONTACT / math.sqrt(max(1 - size * size / 4, 0.25))
    eased = moved(bend.at, outward, out)
    if bend.is_pulled_tight and _try_bend(course, route, i, 1, eased, NO_WAY, 4 * out):
        _replace_bend(route, i, 1, eased, NO_WAY)


@step
def _try_bend(
    course: Course, route: TautRoute, i: int, points: int, one: Plan, other: Plan, dearer: float
) -> bool:
    """Whether the route is allowed with up to two points in place of its bend `i`, and is no more
    than so much dearer. If so, that is the price to beat."""
    trial, bend = route.trial, route.bend
    copy_record(trial, route.before)
    for k in range(points):
        copy_record(bend, route.waypoints[i])
        bend.at = other if k else one
        bend.is_pulled_tight |= dearer < math.inf
        _take(course, trial, bend)
    is_local = course.gait.turning.when == Turns.FREELY and is_round(course.body)
    last = i + 1 if is_local else route.count - 1
    for j in range(i + 1, last + 1):
        height = route.waypoints[j].height
        copy_record(bend, route.waypoints[j])
        _take(course, trial, bend)
        trial.is_barred |= abs(trial.at[2] - height) > 4 * CONTACT
    if trial.is_barred:
        return False
    if last == route.count - 1:
        finish(course, trial, is_round(course.body))
    settle_up(course, trial)
    tally = trial.tally
    cost, actions = cost_of(tally), actions_of(tally)
    pace = min(tally.whole, tally.rest, 1 - tally.loss / tally.allowance)
    is_no_worse = cost <= route.cost + dearer and actions <= route.actions
    is_no_worse &= last == route.count - 1 or pace >= route.pace or actions < route.actions
    if trial.is_barred or not (is_no_worse or dearer == math.inf):
        return False
    route.cost, route.actions, route.pace = cost, actions, pace
    return True


@step
def _take(course: Course, progress: Progress, goal: Waypoint) -> None:
    """A bend that has been moved follows the ground, and takes its height from that."""
    if progress.is_barred:
        return
    if goal.is_pulled_tight and not course.flies:
        goal.height = math.nan
    take_leg(course, progress, goal)
    progress.is_barred |= progress.at[:2] != goal.at
    if goal.is_pulled_tight:
        goal.height = progress.at[2]


@step
def _replace_bend(route: TautRoute, i: int, points: int, one: Plan, other: Plan) -> None:
    waypoints = route.waypoints
    for j in range(i, route.count - 1 if points == 0 else i):
        copy_record(waypoints[j], waypoints[j + 1])
    for j in range(route.count if points == 2 else i, i, -1):
        copy_record(waypoints[j], waypoints[j - 1])
    for k in range(points):
        waypoints[i + k].at, waypoints[i + k].is_pulled_tight = other if k else one, True
    route.count += points - 1
