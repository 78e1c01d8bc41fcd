"""A whole move, leg by leg. One path and every try of a search go through these same steps."""

import math

from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, copy_record, records
from geom.measure.footing import Fault, is_on_model, solid_cut, terrain_fault
from geom.measure.gaps import plan_gap, touch
from geom.measure.ground import DANGEROUS, ROUGH, next_underfoot
from geom.moves.course import (
    DANGER,
    HOSTILE,
    KEEP_OFF,
    SAME_FLOOR,
    SOUGHT,
    TAKES_ROOM,
    Bar,
    Course,
    Leg,
    Note,
    Progress,
    Waypoint,
    advance_to,
    record,
    stop,
)
from geom.moves.faces import close_face
from geom.moves.flying import climb_through, fly, is_grounded, jump
from geom.moves.prices import Turns
from geom.moves.tally import begin_action, end_action, pay_for_actions
from geom.moves.walking import walk
from geom.rays.bodies import NOBODY, Plan
from geom.rays.shapes import Floats
from geom.scene.packed.standing import resting_height

LEAST_TURN = 0.1
"""Degrees. A slighter bend is no turn."""

_BACK_OFF = 0.05


@kernel
def follow_path(
    courses: Records, states: Records, waypoints: Records, facing: Plan, arrivals: Floats
) -> None:
    """Take a fresh `Progress` through the waypoints, and fill in (n, 3) where it reaches each.
    `facing` is the one to end with, or zeros."""
    course: Course = records(courses)[0]
    progress: Progress = records(states)[0]
    set_out(course, progress)
    for i in range(len(waypoints)):
        take_leg(course, progress, records(waypoints)[i])
        if i == len(waypoints) - 1:
            finish(course, progress, facing, False)
        arrivals[i, 0], arrivals[i, 1], arrivals[i, 2] = progress.at


@step
def set_out(course: Course, progress: Progress) -> None:
    """Start a `Progress` of zeros from where the model is."""
    body = course.body
    copy_record(body, course.models[body.seat])
    copy_record(course.swept, body)
    course.starts_aloft = not is_grounded(course)
    progress.facing, progress.support = body.heading, NOBODY
    progress.inset, progress.start_height = course.slack + LIFT, body.at[2]
    progress.ground_pace, progress.last_step = course.prices[0].pace, -math.inf
    progress.tally.pace = progress.tally.ran_out_at = math.inf
    advance_to(course, progress, body.at, 0.0)
    for i in range(course.model_count):  # It may stay in contact with those that it touches now.
        other = course.models[course.seats[i]]
        if course.roles[i] & KEEP_OFF and touch(body, other, course.prices[0].contact_by_body):
            course.roles[i] &= ~KEEP_OFF


@step
def take_leg(course: Course, progress: Progress, goal: Waypoint) -> None:
    prices = course.prices[0]
    east, north = goal.at[0] - progress.at[0], goal.at[1] - progress.at[1]
    plan, way = math.hypot(east, north), progress.facing
    if plan > 1e-9:
        way = east / plan, north / plan
        if prices.goes_lengthwise:
            turn(course, progress, (-way[0], -way[1]) if prices.reverses else way, False)
    else:
        plan = 0.0
    course.body.heading = progress.facing
    if course.is_hasty and progress.is_barred:
        return
    if prices.flies:
        fly(course, progress, goal, way, plan)
    elif goal.leg == Leg.JUMP or (prices.leap and plan and goal.leg == Leg.PLAIN):
        jump(course, progress, goal, way, plan)
    elif goal.leg == Leg.WINDOW:
        climb_through(course, progress, goal, plan)
    else:
        walk(course, progress, goal, way, plan)


@inline
def degrees_between(one: Plan, other: Plan) -> float:
    cross, dot = one[0] * other[1] - one[1] * other[0], one[0] * other[0] + one[1] * other[1]
    return math.degrees(math.atan2(abs(cross), dot))


@step
def turn(course: Course, progress: Progress, facing: Plan, is_last: bool) -> None:
    prices, tally = course.prices[0], progress.tally
    angle = degrees_between(progress.facing, facing) if prices.turns != Turns.FREELY else 0.0
    progress.facing = facing
    if angle < LEAST_TURN or (prices.sharpest_turn > 180 and (is_last or not tally.is_begun)):
        return
    close_face(course, progress)
    progress.turns, progress.notes = progress.turns + 1, progress.notes | Note.TURN.value
    if progress.turns > prices.most_turns:
        stop(course, progress, progress.along, Bar.TOO_MANY_TURNS, NOBODY)
    over = angle - prices.sharpest_turn
    if over > 1e-3 and not prices.pivot:
        stop(course, progress, progress.along, Bar.SHARP_TURN, NOBODY)
    elif over > 1e-3:
        end_action(tally, prices, False)
        pivots = math.ceil(((angle if is_last else over) - 1e-3) / prices.pivot)
        pay_for_actions(tally, prices, pivots)
        progress.notes |= Note.PIVOT.value
        if angle <= pivots * prices.pivot + 1e-3:
            return
    if prices.turns == Turns.BETWEEN_ACTIONS and tally.is_begun and not tally.has_turned:
        end_action(tally, prices, prices.waste_is_paid)  # The turn is the last thing that it does.
        return
    if tally.has_turned:
        end_action(tally, prices, prices.waste_is_paid)
    begin_action(tally, prices)
    tally.has_turned = True


@step
def finish(course: Course, progress: Progress, facing: Plan, can_stand: bool) -> None:
    """End the move. `can_stand` says that the terrain there is already known to hold it."""
    ground, prices, body = course.ground[0], course.prices[0], course.body
    close_face(course, progress)
    if facing[0] or facing[1]:
        turn(course, progress, facing, True)
    if progress.ascent > SAME_FLOOR:
        progress.notes |= Note.ASCENT.value
    body.at, body.heading, body.sink = progress.at, progress.facing, 0.0
    if not can_stand or prices.flies:
        x, y, z = progress.at
        resting = resting_height(ground.floors, body, z, body.height)
        body.at = x, y, resting
        is_near = abs(resting - z) <= (2 * CONTACT if prices.flies else SAME_FLOOR)
        if is_near and (resting >= z - LIMIT or solid_cut(ground, body) == NOBODY):
            advance_to(course, progress, (x, y, resting), 0.0)
        body.at = progress.at
    judge_ending(course, progress, can_stand and not prices.flies)


@step
def judge_ending(course: Course, progress: Progress, can_stand: bool) -> None:
    """Record all that is wrong with ending where the course's body is."""
    ground, prices, body, along = course.ground[0], course.prices[0], course.body, progress.along
    z = body.at[2]
    is_down = not prices.flies or is_grounded(course)
    if not can_stand:
        is_landing = is_down and (not prices.flies or z < progress.start_height - LIMIT)
        hovers, hangs = prices.hovers and not is_landing, prices.hangs and progress.is_hanging
        fault, thing = terrain_fault(ground, body, hovers, hangs, prices.on_climbable)
        if fault != Fault.NONE:
            record(course, progress, along, fault.value, thing, NOBODY)
    if prices.flies and is_down:
        rough = next_underfoot(ground, body, ROUGH, NOBODY, -CONTACT, False)
        if rough != NOBODY and not prices.lands_on_rough and z < progress.start_height - LIMIT:
            stop(course, progress, along, Bar.NO_LANDING, rough)
        danger = next_underfoot(ground, body, DANGEROUS, NOBODY, -CONTACT, prices.by_touch)
        if danger != NOBODY:
            record(course, progress, along, DANGER, danger, NOBODY)
    for i in range(course.model_count):
        seat, role = course.seats[i], course.roles[i]
        other = course.models[seat]
        if role & SOUGHT and course.is_hasty and plan_gap(body, other) > CONTACT:
            progress.is_barred = True
        if abs(other.at[1] - body.at[1]) > other.reach + body.reach + 2 * CONTACT:
            continue
        is_kept_off = role & KEEP_OFF or (progress.tally.is_prone and role & HOSTILE)
        if role & TAKES_ROOM and is_on_model(body, course.models, seat):
            stop(course, progress, along, Bar.ON_A_MODEL, ground.first_model + seat)
        elif is_kept_off and is_down and touch(body, other, prices.contact_by_body):
            stop(course, progress, along, Bar.INTO_CONTACT, ground.first_model + seat)


@kernel
def last_footing(courses: Records, states: Records, along: float) -> float:
    """The furthest place on the trail, up to so far along, at which the move could end. The body
    is left there. The `Progress` is for scratch."""
    course: Course = records(courses)[0]
    progress: Progress = records(states)[0]
    course.is_hasty, bad = True, along
    while not _could_end(course, progress, along) and along > 0:
        bad, along = along, max(along - _BACK_OFF, 0.0)
    for _ in range(8 if bad > along else 0):
        middle = (along + bad) / 2
        along, bad = (middle, bad) if _could_end(course, progress, middle) else (along, middle)
    _could_end(course, progress, along)
    course.is_hasty = False
    return along


@step
def _could_end(course: Course, progress: Progress, along: float) -> bool:
    """Put the body where it first was so far along, and judge an ending there."""
    low, high = 0, course.trail_count - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if course.trail[middle].along < along else (low, middle)
    before, after, body = course.trail[low], course.trail[high], course.body
    share = min(max((along - before.along) / max(after.along - before.along, 1e-12), 0.0), 1.0)
    progress.at = (
        before.at[0] + (after.at[0] - before.at[0]) * share,
        before.at[1] + (after.at[1] - before.at[1]) * share,
        before.at[2] + (after.at[2] - before.at[2]) * share,
    )
    progress.facing = after.heading if along > 0 else before.heading
    progress.is_barred = progress.is_hanging = progress.face.is_open = False
    finish(course, progress, (0.0, 0.0), False)
    body.at = progress.at
    return not progress.is_barred
