"""The legs that go up, across and down: jumps over gaps, and climbs through windows."""

import math

from geom.core.tolerances import CONTACT, INSET, KERB, LIFT, LIMIT
from geom.ground.plane import moved
from geom.ground.stability import greatest_rise
from geom.ground.surfaces import TOO_HIGH, ground_at, ride_up
from geom.jit.decorators import step
from geom.measure.underfoot import IMPASSABLE, MARKER, PRICED, WATER
from geom.moves.sweep.course import STRIDE, Course, Progress, Waypoint, allows
from geom.moves.sweep.endings import bar_to_ending
from geom.moves.sweep.faces import close_face, extend_face
from geom.moves.sweep.features import Bar, Feature
from geom.moves.sweep.meetings import meet
from geom.moves.sweep.poses import in_the_way, is_cut, pose, pose_whole, shrink
from geom.moves.sweep.recording import advance_to, record, report, stop
from geom.moves.sweep.treading import MINDED, report_stretch, tread
from geom.moves.sweep.walking import touch_down
from geom.rays.bodies import NOBODY, Plan
from geom.rays.insides import ASIDE
from geom.rays.vectors import Vec, norm
from geom.rays.volumes import covers


@step
def landing_at(course: Course, progress: Progress, goal: Waypoint) -> Vec:
    """Where the base comes to rest on a waypoint's floor, facing as it now does."""
    (x, y), floor = goal.at, goal.floor
    pose(course, progress, (x, y, floor))
    limit = floor + greatest_rise(course.body)
    z = ride_up(course.ground.floors, course.swept, floor, INSET, limit).point[2]
    return x, y, floor if z == TOO_HIGH else z


@step
def jump(course: Course, progress: Progress, goal: Waypoint, way: Plan, plan: float) -> None:
    """Level from the higher end, and down onto the landing. It goes no higher than it must."""
    close_face(course, progress)
    gait, start, end = course.gait, progress.at, landing_at(course, progress, goal)
    end = (end[0], end[1], goal.height) if abs(goal.height - goal.floor) > KERB else end
    depth, top, ground = start[2] - end[2], max(start[2], end[2]), progress.ground
    if allows(course, Feature.JUMP):
        _judge_span(course, progress, way, plan, depth)
        pose_whole(course, start, progress.facing, course.body.height)
        ceiling = max(top + KERB, start[2] + gait.jumping.leap)
        thing = in_the_way(course, start, end, top, INSET)
        while thing != NOBODY and top < ceiling:
            top = min(top + KERB, ceiling)
            if in_the_way(course, start, end, top, INSET) == NOBODY:
                thing = NOBODY
        if thing != NOBODY:
            stop(course, progress, progress.along, Bar.OBSTACLE, thing)
    meet(course, progress, progress.along + plan, start[2], top)
    course.body.at = end
    tread(course, progress, MINDED)
    event = report(course, progress, Feature.JUMP.value, progress.along, norm(plan, depth))
    event.after, event.ground = plan, (ground | progress.ground) & PRICED
    progress.length += event.inches
    progress.deepest_drop = max(progress.deepest_drop, depth)
    if depth > max(gait.safe_drop, gait.jumping.leap) + LIMIT:
        event.goes_down, progress.deepest_jump = True, max(progress.deepest_jump, depth)
    _carry(course, progress, end, top, plan)
    _land(course, progress, end, plan)


@step
def _judge_span(course: Course, progress: Progress, way: Plan, plan: float, depth: float) -> None:
    """Whether a jump has anything to cross, and is not too high or too long."""
    gait, limits, along = course.gait, course.gait.jumping, progress.along
    gap = _gap(course, progress, way, plan, progress.at[2] - max(depth, 0.0))
    is_down = depth > gait.safe_drop + LIMIT and plan <= limits.longest_down + LIMIT
    if not (limits.leap or gap > 0 or (depth > KERB and not course.is_hasty)):
        stop(course, progress, along, Bar.NO_GAP, NOBODY)
        return
    if not is_down and (gap > limits.widest_gap + CONTACT or plan > limits.longest + LIMIT):
        stop(course, progress, along, Bar.JUMP_TOO_FAR, NOBODY)
    if -depth > max(limits.leap, gait.free_step) + LIMIT:
        stop(course, progress, along, Bar.NO_ASCENT, NOBODY)


@step
def _gap(course: Course, progress: Progress, way: Plan, plan: float, floor: float) -> float:
    """The width of the gap under a jump, from edge to edge."""
    first, last, count = math.inf, -math.inf, math.ceil(plan / STRIDE)
    for i in range(1, count):
        along = plan * i / count + LIMIT
        if _is_gap_at(course, progress, way, along, floor):
            first, last = min(first, along), along
    if first > last:
        return 0.0
    stride = plan / count
    for _ in range(6):
        stride /= 2
        first -= stride if _is_gap_at(course, progress, way, first - stride, floor) else 0.0
        last += stride if _is_gap_at(course, progress, way, last + stride, floor) else 0.0
    return last - first + stride


@step
def _is_gap_at(course: Course, progress: Progress, way: Plan, along: float, floor: float) -> bool:
    """Whether there is nothing to walk on at a point: a drop, water or a low impassable area.
    A search leaves it to the players whether water is narrow enough to count."""
    ground, (x, y), high = course.ground, moved(progress.at, way, along), progress.at[2] + KERB
    if ground_at(ground.obstacles, x + ASIDE[0], y + ASIDE[1], floor - KERB, high) < 0:
        return True
    for index in range(ground.first_area, ground.first_model):
        area = ground.areas[index - ground.first_area]
        is_level = area.low[2] - KERB <= floor <= area.high[2] + CONTACT
        traits, is_low = ground.traits[index], area.high[2] <= floor + course.body.height / 2
        is_a_chasm = traits & (IMPASSABLE | MARKER) == IMPASSABLE and is_low
        is_a_gap = not course.is_hasty if traits & WATER else is_a_chasm
        if is_a_gap and is_level and covers(area, x, y):
            return True
    return False


@step
def climb_through(course: Course, progress: Progress, goal: Waypoint, plan: float) -> None:
    """From touching a window on one side to touching it on the other. If it fits the window, it
    is only the middle of its body that has to be clear."""
    close_face(course, progress)
    gait, body, window = course.gait, course.body, course.ground.passages[goal.opening]
    (x, y, z), (east, north), end = progress.at, window.heading, landing_at(course, progress, goal)
    along, top = progress.along, max(window.centre[2] - window.height / 2, z)
    is_too_wide = 2 * body.half_width > window.width + 2 * CONTACT
    is_too_big = is_too_wide or gait.headroom > window.height + CONTACT
    if top - z > gait.tallest_step + LIMIT or z > window.centre[2]:
        stop(course, progress, along, Bar.NO_WINDOW, goal.opening)
    elif gait.size > window.rating if gait.size else is_too_big:
        stop(course, progress, along, Bar.SMALL_OPENING, goal.opening)
    out = (x - window.centre[0]) * east + (y - window.centre[1]) * north
    front = window.centre[0] + east * out, window.centre[1] + north * out, top
    thing = is_cut(course, min(end[2], top) + LIFT, max(z, end[2]), INSET)
    shrink(course.swept, window.width, window.height / 2)
    for start, to in ((progress.at, front), (front, end)):
        thing = thing if thing != NOBODY else in_the_way(course, start, to, top, INSET)
    if thing != NOBODY and not progress.is_barred:
        stop(course, progress, along, Bar.OBSTACLE, thing)
    meet(course, progress, along + plan, top, top)
    event = report(course, progress, Feature.WINDOW.value, along, top - z)
    event.thing, event.after, progress.length = goal.opening, plan, progress.length + plan
    _carry(course, progress, front, top, 0.0)
    _carry(course, progress, end, top, plan)
    if end[2] < z:
        progress.at = end[0], end[1], z
        extend_face(course, progress, goal.at, end[2], NOBODY, 0.0)
    _land(course, progress, end, plan)


@step
def _carry(course: Course, progress: Progress, to: Vec, top: float, plan: float) -> None:
    advance_to(course, progress, (progress.at[0], progress.at[1], top), 0.0)
    advance_to(course, progress, (to[0], to[1], top), plan)
    report_stretch(course, progress, plan, plan, 0.0)


@step
def _land(course: Course, progress: Progress, at: Vec, plan: float) -> None:
    """Come down where a base may stand, even if the move goes on from there."""
    course.body.at = at
    bar, thing = bar_to_ending(course, progress, False, False)
    if bar:
        record(course, progress, progress.along - plan, bar, thing, NOBODY, NOBODY)
    advance_to(course, progress, at, 0.0)
    progress.hold = progress.wall_ends = 0.0
    progress.is_hanging = progress.is_over_an_edge = False
    close_face(course, progress)
    progress.support = NOBODY
    touch_down(course, progress)
