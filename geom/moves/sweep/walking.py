"""Slides a base along one leg on the ground, riding up over whatever is in its way.

On level ground it goes at once as far as the next thing that it meets. Elsewhere it looks at the
ground every STRIDE along the path, so neither splitting a leg nor turning the table changes that.
"""

import math

from geom.core.tolerances import CONTACT, INSET, KERB, LIFT, LIMIT, STEEPEST_SLOPE
from geom.ground.plane import direction, moved
from geom.ground.sliding import first_contact, level_run
from geom.ground.stability import floor_of_slope, greatest_rise
from geom.ground.steps import SHORTEST_TREAD
from geom.ground.surfaces import TOO_HIGH, Surface, head_of
from geom.jit.decorators import inline, step
from geom.measure.footing import HANDHOLD
from geom.measure.underfoot import EDGED, HILL, IMPASSABLE
from geom.moves.sweep.climbing import go_straight, keeps_hold, note_hatch, take_hold
from geom.moves.sweep.course import SAME_FLOOR, STRIDE, Course, Progress, Waypoint, allows
from geom.moves.sweep.faces import close_face, extend_face, foot_of, leave_wall, stands_on_wall
from geom.moves.sweep.features import Bar, Feature
from geom.moves.sweep.hazards import look_below
from geom.moves.sweep.meetings import meet
from geom.moves.sweep.poses import FINEST, in_the_way, is_cut, longest_stride, pose, rest_at
from geom.moves.sweep.recording import advance_to, is_given_up, stop
from geom.moves.sweep.treading import (
    MINDED,
    cross_edge,
    next_area,
    next_touch,
    report_stretch,
    tread,
)
from geom.rays.bodies import NOBODY, Plan
from geom.rays.shapes import world_triangle
from geom.rays.vectors import between, norm
from geom.rays.world import first_hit

_LEAST_STEP = 0.05
"""A lesser change of height within a stride is taken as a slope."""
_WALL_FOOT = 0.3
"""A wall is as near at its foot as at its head, give or take this."""
_ARRIVAL = 3 * CONTACT
"""In the last of a leg, a base only comes into contact with what it stops against."""
_SHORT = 1e-5
"""A level run stops this short of what it meets."""


@step
def walk(course: Course, progress: Progress, goal: Waypoint, way: Plan, length: float) -> None:
    """To the waypoint in plan, and then straight up or down to its height, if it has one."""
    ground, start = course.ground, progress.at
    if course.is_hasty and _is_hopeless(course, progress, goal):
        progress.is_barred = True
        return
    if ground.by_touch and length:
        _report_touch(course, progress)
    take_hold(course, progress, goal)
    treads_each_stride = ground.solid_traits & MINDED or course.minds_steps
    t, grade, change, is_stopped = 0.0, 0.0, 0.0, False
    course.clear_until, course.is_at_an_edge = -1.0, False
    is_a_climb = goal.climbs_to - start[2] > course.gait.tallest_step
    course.sent_up_to = 0.0 if is_a_climb else goal.climbs_to + CONTACT
    while t < length and not is_given_up(course, progress):
        z, is_new_ground, course.body.at = progress.at[2], t >= change, progress.at
        if is_new_ground:
            change = t + next_area(course, way, length - t)
        stride, after = change - t, _here(progress)
        if not is_stopped:
            stride, after = _next_stride(course, progress, goal, way, stride, grade)
        t = change if t + stride > change - 1e-9 else t + stride
        t = length if t > length - 1e-9 else t
        at = goal.at if t == length else moved(start, way, t)
        if not is_stopped and keeps_hold(course, progress, goal, at, after.point[2]):
            after = _here(progress)
        if after.point[2] > z + LIFT and not _gets_up(course, progress, goal, way, at, after):
            is_stopped, after = True, _here(progress)
        rise, was = after.point[2] - z, progress.ground
        is_arriving = ground.by_touch and not rise and length - t + stride <= _ARRIVAL
        is_due = (
            is_new_ground or treads_each_stride or ((z or rise) and ground.area_traits & MINDED)
        )
        if is_due and not is_arriving:
            back = min(stride / 2, 1e-4)  # The stride ends where the ground changes.
            course.body.at = (*moved(at, way, -back), z + rise)
            tread(course, progress, MINDED)
            if (was ^ progress.ground) & EDGED:
                close_face(course, progress)
                cross_edge(course, progress, rise)
        if not is_stopped:
            look_below(course, progress, way, stride, z + rise)
        is_sheer = abs(rise) > max(STEEPEST_SLOPE * stride, 3 * LIFT)
        take_stride(course, progress, at, stride, after, is_sheer)
        grade = 0.0 if is_sheer or abs(rise) < 1e-6 else rise / stride
    course.sent_up_to = 0.0
    if is_given_up(course, progress):
        return
    if is_stopped:  # The rest of the leg has only been measured.
        z = goal.floor if math.isnan(goal.height) else goal.height
        progress.support = NOBODY
        advance_to(course, progress, (goal.at[0], goal.at[1], z), 0.0)
    elif not (math.isnan(goal.height) or is_its_floor(course, progress, goal.height)):
        go_straight(course, progress, goal)
    if ground.by_touch and (length or progress.at[2] == start[2]) and not progress.face.is_open:
        course.body.at = progress.at  # What it only comes up to slows just the legs after this one.
        tread(course, progress, MINDED)
    else:
        touch_down(course, progress)


@step
def _is_hopeless(course: Course, progress: Progress, goal: Waypoint) -> bool:
    """Quick signs, for a search, that a leg is barred: a model or a fence on a level leg, or a tall
    wall that it is not sent up. A leg that is wrongly rejected can be found as shorter ones."""
    world, (x, y, z), gait = course.ground.barriers, progress.at, course.gait
    if abs(goal.height - z) <= KERB:
        meet(course, progress, math.inf, z, z)
    may_get_past = (
        goal.climbs_to - z > gait.tallest_step / 2 or course.ground.passage_count * gait.size
    )
    way, plan = direction(progress.at, goal.at)
    head, knee = z + max(gait.tallest_step, gait.headroom) + KERB / 2, z + 2 * KERB
    for side in range(0 if may_get_past or progress.is_barred or not plan else 3):
        aside = (0.0, -1.0, 1.0)[side] * max(course.body.half_width - 4 * CONTACT, 0.0)
        east, north = -way[1] * aside, way[0] * aside
        start, end = (x + east, y + north, head), (goal.at[0] + east, goal.at[1] + north, head)
        high, _ = first_hit(world, start, end)
        if high <= 1:  # It is a wall, and no slope or lintel, if it is as near at knee height.
            one = between(start, end, max(high - _WALL_FOOT / plan, 0.0))
            other = between(start, end, min(high + _WALL_FOOT / plan, 1.0))
            if first_hit(world, (one[0], one[1], knee), (other[0], other[1], knee))[0] <= 1:
                return True
    return progress.is_barred


@step
def touch_down(course: Course, progress: Progress) -> None:
    """Take note of the ground just where the base is. To touch it is enough to slow an action."""
    course.body.at = progress.at
    tread(course, progress, MINDED)
    _report_touch(course, progress)


@inline
def _report_touch(course: Course, progress: Progress) -> None:
    if progress.face.is_open:
        progress.face.ground |= progress.ground
    elif progress.ground:
        report_stretch(course, progress, 0.0, 0.0, 0.0)


@inline
def _here(progress: Progress) -> Surface:
    return Surface(progress.at, progress.support, progress.triangle)


@step
def is_its_floor(course: Course, progress: Progress, height: float) -> bool:
    """Whether a height means the floor that the base is on. On a slope, a level base rests higher
    or lower as it turns, and as it is put down."""
    z, most = progress.at[2], greatest_rise(course.body)
    if abs(height - z) <= SAME_FLOOR:
        return True
    if progress.support == NOBODY or progress.hold > 0 or abs(height - z) > most:
        return False
    pose(course, progress, progress.at)
    floor = floor_of_slope(course.ground.supports, course.swept, z)
    return floor < z - CONTACT and -SAME_FLOOR <= height - floor <= most


@inline
def _limit(course: Course, progress: Progress, goal: Waypoint) -> float:
    """A model climbs what is taller than itself only if it is sent up there. A slope is none."""
    foot, kerb = foot_of(progress), 0.0 if progress.face.is_open else progress.at[2] + KERB
    return max(foot + max(course.gait.tallest_step + LIMIT, 2 * (goal.climbs_to - foot)), kerb)


@step
def _next_stride(
    course: Course, progress: Progress, goal: Waypoint, way: Plan, most: float, grade: float
) -> tuple[float, Surface]:
    """How far it can go in one, up to `most`, and what it then rests on. `grade` is that of the
    stride before."""
    may_shrink = note_hatch(course, progress, goal) and course.gait.size != 0
    may_shrink |= pose(course, progress, progress.at)
    was_at_an_edge = course.is_at_an_edge
    station = (math.floor(progress.along / STRIDE + 1e-3) + 1) * STRIDE - progress.along
    if not (was_at_an_edge or may_shrink or grade or progress.hold > 0 or progress.inset > INSET):
        run = _level_run(course, progress, way, most)
        if run > _SHORT:
            touch = next_touch(course, progress, way, min(run, most) + 2 * _SHORT) - _SHORT
            run, most = (min(run, touch), most) if touch > _SHORT else (run, min(most, station))
            course.is_at_an_edge = run < most
            return min(run, most), _here(progress)
    most = min(most, FINEST if was_at_an_edge else station, longest_stride(course, way))
    course.is_at_an_edge = False
    while True:
        found = _next_ground(course, progress, way, most, grade, _limit(course, progress, goal))
        if not stands_on_wall(course, progress, way, found[1].point[2]):
            return found


@step
def _level_run(course: Course, progress: Progress, way: Plan, most: float) -> float:
    """How far it can go with no change of height."""
    world, swept, z = course.ground.supports, course.swept, progress.at[2]
    run = math.inf if z == 0 else 0.0
    if progress.support != NOBODY:
        triangle = world_triangle(world.solids.solid[progress.support], progress.triangle)
        run = level_run(triangle, swept, way, INSET) - _SHORT
    if run > _SHORT and (progress.along >= course.clear_until or z != course.clear_height):
        length = min(most, run + 1) + 2 * _SHORT
        clear = first_contact(world, swept, way, length, z + LIFT, z + head_of(swept), INSET)
        course.clear_until, course.clear_height = progress.along + clear - _SHORT, z
    return min(run, course.clear_until - progress.along)


@step
def _next_ground(
    course: Course, progress: Progress, way: Plan, most: float, grade: float, limit: float
) -> tuple[float, Surface]:
    """The next stride, up to `most`, over which the ground is an even slope or one sheer step."""
    x, y, z = progress.at
    after = rest_at(course, progress, (x + way[0] * most, y + way[1] * most, z), limit)
    holds_on = progress.hold > 0 and after.point[2] < z - SAME_FLOOR
    if holds_on or (course.is_hasty and after.point[2] == TOO_HIGH):
        return most, after
    near, near_ground = 0.0, _here(progress)
    while abs(after.point[2] - z - grade * most) > _LEAST_STEP and most - near > FINEST:
        half = (near + most) / 2
        middle = rest_at(course, progress, (x + way[0] * half, y + way[1] * half, z), limit)
        first, second = middle.point[2] - near_ground.point[2], after.point[2] - middle.point[2]
        lesser, greater = min(abs(first), abs(second)), max(abs(first), abs(second))
        is_gentle = lesser > LIFT and greater <= STEEPEST_SLOPE * (most - half)
        if is_gentle or abs(first - second) <= 0.2 * abs(first + second):
            break
        if abs(first) > abs(second) + LIMIT:
            most, after = half, middle
        else:
            near, near_ground = half, middle
    course.is_at_an_edge = near > 0 and most - near <= FINEST
    return (near, near_ground) if near else (most, after)


@step
def _gets_up(
    course: Course, progress: Progress, goal: Waypoint, way: Plan, to: Plan, top: Surface
) -> bool:
    """Whether the body has room to rise to what it is about to rest on. From under an overhang it
    backs out first, as far as it could keep a handhold. If it cannot, the move is stopped."""
    (x, y, z), height, face, ground = progress.at, top.point[2], progress.face, course.ground
    if height != TOO_HIGH:
        pose(course, progress, progress.at)
        if is_cut(course, z + head_of(course.swept), height, progress.inset) == NOBODY:
            return True
        for strides in range(1, int(HANDHOLD / STRIDE) + 1 if height - z > KERB else 0):
            foot = x - way[0] * strides * STRIDE, y - way[1] * strides * STRIDE, z
            if in_the_way(course, progress.at, foot, z, progress.inset) != NOBODY:
                break
            if in_the_way(course, foot, (to[0], to[1], height), height, progress.inset) == NOBODY:
                advance_to(course, progress, foot, 0.0)
                return True
    is_rising = face.is_open and face.foot < z
    bar = Bar.IMPASSABLE if ground.traits[top.solid] & IMPASSABLE else Bar.OBSTACLE
    stop(course, progress, face.along if is_rising else progress.along, bar, top.solid)
    face.top = face.foot if is_rising else face.top
    return False


@step
def take_stride(
    course: Course, progress: Progress, to: Plan, plan: float, ground: Surface, is_sheer: bool
) -> None:
    """Go one stride, on one kind of ground, and report it."""
    gait, face, z, top = course.gait, progress.face, progress.at[2], ground.point[2]
    meet(course, progress, progress.along + plan, min(z, top), max(z, top))
    if is_sheer:
        extend_face(course, progress, to, top, ground.solid, plan)
    elif face.is_open and progress.along + plan - face.ends >= SHORTEST_TREAD - 2 * FINEST:
        close_face(course, progress)
    if ground.solid != NOBODY and course.ground.traits[ground.solid] & HILL:
        progress.uphill += max(top - z, 0.0)
        if progress.uphill > CONTACT and not gait.may_go_uphill:
            stop(course, progress, progress.along, Bar.UPHILL, ground.solid)
    is_off_level = gait.keeps_level and abs(top - progress.start_height) > KERB + LIMIT
    if is_off_level and not (allows(course, Feature.WALL) and (face.is_open or progress.wall_ends)):
        stop(course, progress, progress.along, Bar.NOT_LEVEL, NOBODY)
    inches, rise = (plan, 0.0) if is_sheer else (norm(plan, top - z), max(top - z, 0.0))
    progress.length, progress.ascent = progress.length + inches, progress.ascent + rise
    progress.support, progress.triangle = ground.solid, ground.triangle
    progress.is_hanging &= plan == 0 or progress.hold > 0
    progress.hold -= plan
    advance_to(course, progress, (to[0], to[1], top), plan)
    if face.is_open:
        face.inches, face.rise = face.inches + inches, face.rise + rise
        face.ground |= progress.ground
    else:
        report_stretch(course, progress, plan, inches, rise)
        leave_wall(course, progress, top, progress.along)
