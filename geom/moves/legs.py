"""A whole move, leg by leg: each is swept, and then paid for. A search takes these same steps."""

import math

from geom.core.tolerances import CONTACT, INSET, KERB
from geom.ground.plane import direction
from geom.ground.stability import support_of
from geom.jit.decorators import kernel, step
from geom.jit.structs import Records, copy_record, records
from geom.measure.footing import height_on_slope, solid_cut
from geom.measure.underfoot import AVOIDED, DANGEROUS
from geom.moves.pricing.paying import pay
from geom.moves.pricing.tally import actions_of, cost_of
from geom.moves.sweep.climbing import longest_hold
from geom.moves.sweep.course import Course, Leg, Progress, Waypoint
from geom.moves.sweep.endings import (
    bar_to_ending,
    is_grounded,
    kept_off_by,
    last_footing,
    may_touch,
)
from geom.moves.sweep.faces import close_face
from geom.moves.sweep.features import Bar
from geom.moves.sweep.flying import fly
from geom.moves.sweep.hops import climb_through, jump
from geom.moves.sweep.meetings import look_ahead
from geom.moves.sweep.poses import is_cut, pose
from geom.moves.sweep.recording import advance_to, record, stop
from geom.moves.sweep.treading import tread
from geom.moves.sweep.turning import facing_to_go, turn
from geom.moves.sweep.walking import touch_down, walk
from geom.rays.bodies import NOBODY, Plan
from geom.rays.shapes import Floats


@kernel
def follow_path(
    courses: Records, states: Records, waypoints: Records, facing: Plan, arrivals: Floats
) -> tuple[float, int, int]:
    """Take a fresh `Progress` through the waypoints, and fill in (n, 3) where it reaches each.
    `facing` is the one to end with, or zeros. Return the cost, the actions, and the room needed."""
    course: Course = records(courses)[0]
    progress: Progress = records(states)[0]
    set_out(course, progress)
    for i in range(len(waypoints)):
        take_leg(course, progress, records(waypoints)[i])
        if i == len(waypoints) - 1:
            if facing[0] or facing[1]:
                turn(course, progress, facing, True)
            finish(course, progress, False)
        arrivals[i, 0], arrivals[i, 1], arrivals[i, 2] = progress.at
    room = max(progress.tracked, progress.reported, course.incident_count)
    return cost_of(progress.tally), actions_of(progress.tally), room


@kernel
def footing_before(courses: Records, states: Records, along: float) -> float:
    """After `follow_path`, as `last_footing`."""
    return last_footing(records(courses)[0], records(states)[0], 0.0, along)


@step
def set_out(course: Course, progress: Progress) -> None:
    """Start a `Progress` of zeros from where the model is."""
    ground, body, swept, tally = course.ground, course.body, course.swept, progress.tally
    copy_record(body, course.models[course.seat])
    copy_record(swept, body)
    (x, y, z), progress.inset, swept.has_figure, swept.hull_count = body.at, INSET, 0, 0
    peak = z if solid_cut(ground, body) == NOBODY else height_on_slope(ground, body)
    body.at = x, y, peak if peak < math.inf else z
    progress.facing, progress.hatch = body.heading, NOBODY
    pose(course, progress, body.at)
    # One that starts a little way into a wall may slide out of it.
    z, inset = body.at[2], INSET
    while inset < swept.half_width / 2 and is_cut(course, z + KERB, z, inset) != NOBODY:
        inset += CONTACT
    under = support_of(ground.floors, body)
    progress.inset = inset if inset < swept.half_width / 2 else INSET
    progress.support, progress.triangle = under.solid, under.triangle
    progress.is_hanging = under.solid == NOBODY and z > 2 * CONTACT
    progress.start_height = z if progress.is_hanging else max(under.point[2], 0.0)
    progress.last_step = -math.inf
    tally.allowance, tally.actions = course.allowance, course.most_actions
    tally.whole = tally.rest = tally.ran_out_at = math.inf
    if progress.is_hanging and course.hangs:
        tally.held_to = longest_hold(course)
    advance_to(course, progress, (x, y, progress.start_height), 0.0)
    if not course.flies:
        touch_down(course, progress)
        pay(course, progress)


@step
def take_leg(course: Course, progress: Progress, goal: Waypoint) -> None:
    gait, (way, plan) = course.gait, direction(progress.at, goal.at)
    if not plan:
        way = progress.facing
    elif course.goes_lengthwise:
        turn(course, progress, facing_to_go(course, way), False)
    look_ahead(course, progress, way, plan)
    if course.is_hasty and progress.is_barred:
        return
    if course.flies:
        fly(course, progress, goal, way, plan)
    elif goal.leg == Leg.JUMP or (gait.jumping.leap and plan and goal.leg == Leg.PLAIN):
        jump(course, progress, goal, way, plan)
    elif goal.leg == Leg.WINDOW:
        climb_through(course, progress, goal, plan)
    else:
        walk(course, progress, goal, way, plan)
    pay(course, progress)


@step
def settle_up(course: Course, progress: Progress) -> None:
    """Pay for the face that the base is still on, as if it went no further."""
    close_face(course, progress)
    pay(course, progress)
    if progress.deepest_jump > course.deepest_fall:
        stop(course, progress, progress.along, Bar.FALL, NOBODY)


@step
def finish(course: Course, progress: Progress, stands: bool) -> None:
    """End the move. `stands` says that the terrain there is already known to hold it."""
    settle_up(course, progress)
    course.body.at, course.body.heading = progress.at, progress.facing
    bar, thing = bar_to_ending(course, progress, course.hangs and progress.is_hanging, stands)
    if bar:
        record(course, progress, progress.along, bar, thing, NOBODY, NOBODY)
    hazards = (course.ground.solid_traits | course.ground.area_traits) & (DANGEROUS | AVOIDED)
    if course.flies and hazards and is_grounded(course):
        tread(course, progress, hazards)
    is_near = may_touch(course, kept_off_by(progress), False)
    progress.may_be_in_contact = is_near and bar != Bar.ON_A_MODEL
