"""Slides a base along one leg on the ground, riding up over whatever is in its way.

On level ground it goes at once as far as the next thing that it meets. Elsewhere it looks at the
ground every STRIDE, at fixed places on the table, so that splitting a leg changes nothing.
"""

import math

from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.jit.decorators import inline, step
from geom.measure.footing import HANDHOLD, STEEPEST_SLOPE
from geom.measure.ground import HILL, IMPASSABLE, KERB, WIRE
from geom.measure.surfaces import Surface, any_solid, first_contact, ground_at, highest, level_run
from geom.moves.course import (
    SAME_FLOOR,
    STRIDE,
    Bar,
    Course,
    Progress,
    Waypoint,
    advance_to,
    is_given_up,
    stop,
)
from geom.moves.faces import (
    SHORTEST_TREAD,
    close_face,
    extend_face,
    foot_of,
    is_in_passage,
    leave_wall,
)
from geom.moves.fieldworks import cross_fieldworks, note_dugout
from geom.moves.passing import (
    FIELDWORKS,
    UNDERFOOT,
    look_ahead,
    meet,
    next_change,
    next_touch,
    tread,
)
from geom.moves.prices import Measured, Pay
from geom.moves.tally import pay_for_walk
from geom.rays.bodies import NOBODY, Plan, is_round
from geom.rays.vectors import between, norm
from geom.rays.world import first_hit, solids_block
from geom.scene.packed.standing import look_up

_FINEST = 0.002
"""A step is placed to within this."""
_LEAST_STEP = 0.05
"""A lesser change of height within a stride is taken as a slope."""
_WALL_FOOT = 0.3
"""A wall is as near at its foot as at its head, give or take this."""
_SHORT = 1e-5
"""A level run stops this short of what it meets."""


@step
def walk(course: Course, progress: Progress, goal: Waypoint, way: Plan, length: float) -> None:
    """To the waypoint in plan, and then straight up or down to its height, if it has one."""
    look_ahead(course, progress, way, length)
    if course.is_hasty and _is_hopeless(course, progress, goal, way):
        progress.is_barred = True
        return
    if progress.along == 0 and course.starts_aloft and not math.isnan(goal.height):
        progress.hold = max(progress.hold, 2 * course.body.half_length + HANDHOLD)
    ground = course.ground[0]
    has_fieldworks = ground.area_traits & FIELDWORKS
    if has_fieldworks:
        note_dugout(course, progress)
    under, (x, y, _) = _ground_at_start(course, progress, goal), progress.at
    treads_each_stride = ground.solid_traits & UNDERFOOT or ground.area_traits & WIRE
    t, grade, change, is_stopped, course.clear_until = 0.0, 0.0, 0.0, False, -1.0
    while t < length and not is_given_up(course, progress):
        z, is_new_ground, course.body.at = progress.at[2], t >= change, progress.at
        if is_new_ground:
            change, course.is_in_rough_area = t + next_change(course, way, length - t), False
        if is_stopped:
            stride, after = change - t, under
        else:
            stride, after = _next_stride(course, progress, goal, way, change - t, under, grade)
        t = change if t + stride > change - 1e-9 else t + stride
        t = length if t > length - 1e-9 else t
        at = goal.at if t == length else (x + way[0] * t, y + way[1] * t)
        if _keeps_hold(course, progress, goal, after, length - t):
            after = Surface(progress.at, progress.support, 0)
        rise = after.point[2] - z
        is_sheer = abs(rise) > max(STEEPEST_SLOPE * stride, 3 * LIFT)
        if is_sheer and rise > 0 and not _may_go_up(course, progress, goal, after):
            is_stopped, after, rise, is_sheer = True, Surface(progress.at, NOBODY, 0), 0.0, False
        if is_new_ground or treads_each_stride or rise:
            back = min(stride / 2, 1e-4)  # The stride ends where the ground changes.
            course.body.at = at[0] - way[0] * back, at[1] - way[1] * back, z + rise
            tread(course, progress)
            if has_fieldworks:
                cross_fieldworks(course, progress, stride, rise)
        _stride(course, progress, at, stride, after, is_sheer)
        under, grade = after, 0.0 if is_sheer or abs(rise) < 1e-6 else rise / stride
    if is_given_up(course, progress):
        return
    if is_stopped:
        z = goal.floor if math.isnan(goal.height) else goal.height
        advance_to(course, progress, (goal.at[0], goal.at[1], z), 0.0)
    elif abs(goal.height - progress.at[2]) > same_floor(course, progress):
        _go_straight(course, progress, goal)
    course.body.at, progress.walked_to = progress.at, progress.along
    tread(course, progress)
    if progress.face.is_open:
        progress.face.pace = min(progress.face.pace, progress.ground_pace)
    else:
        pay_for_walk(progress.tally, course.prices[0], 0.0, 0.0, 0.0, progress.ground_pace)


@inline
def same_floor(course: Course, progress: Progress) -> float:
    """How near to the base a height must be to mean its floor. On a slope, a long base rests
    higher or lower as it turns."""
    is_on_a_hill = progress.support != NOBODY and course.ground[0].traits[progress.support] & HILL
    return (
        max(course.body.reach, SAME_FLOOR)
        if is_on_a_hill and not is_round(course.body)
        else SAME_FLOOR
    )


@step
def _is_hopeless(course: Course, progress: Progress, goal: Waypoint, way: Plan) -> bool:
    """Quick signs, for a search, that a leg is barred: a model or a fence on a level leg, or a
    wall taller than the mover that it is not sent up. Any way that this loses is found in parts."""
    world, (x, y, z), prices = course.ground[0].obstacles, progress.at, course.prices[0]
    if abs(goal.height - z) <= KERB:
        meet(course, progress, math.inf, z, z)
    if (
        progress.is_barred
        or goal.climbs_to - z > prices.tallest_step / 2
        or course.passage_count * prices.size
    ):
        return progress.is_barred
    head, plan = (
        z + max(prices.tallest_step, prices.headroom) + KERB / 2,
        norm(goal.at[0] - x, goal.at[1] - y),
    )
    for side in (0.0, -1.0, 1.0):
        aside = side * (course.body.half_width - 4 * CONTACT)
        east, north = -way[1] * aside, way[0] * aside
        start, end = (x + east, y + north, head), (goal.at[0] + east, goal.at[1] + north, head)
        high, _ = first_hit(world, start, end)
        if high <= 1:  # It is a wall, and no slope or lintel, if it is as near at knee height.
            near, far = max(high - _WALL_FOOT / plan, 0.0), min(high + _WALL_FOOT / plan, 1.0)
            one, other, knee = between(start, end, near), between(start, end, far), z + 2 * KERB
            is_wall = solids_block(
                world, (one[0], one[1], knee), (other[0], other[1], knee), NOBODY
            )
            if is_wall:
                return True
    return False


@step
def _next_stride(
    course: Course,
    progress: Progress,
    goal: Waypoint,
    way: Plan,
    most: float,
    under: Surface,
    grade: float,
) -> tuple[float, Surface]:
    """How far it can go in one, up to `most`, and what it then rests on. `grade` is that of the
    stride before."""
    world, swept, (x, y, z) = course.ground[0].obstacles, course.swept, progress.at
    is_level = not (_fit_to_doors(course, x, y, z, progress.inset) or grade or progress.hold > 0)
    run = (
        level_run(world, swept, way, under, progress.inset)
        if is_level and under.solid != NOBODY
        else math.inf
    )
    if not is_level or run == 0:
        most, course.clear_until = (
            next_touch(course, way, min(most, _next_station(progress.at, way))),
            -1.0,
        )
        return _next_ground(course, progress, goal, way, most, grade)
    most = next_touch(course, way, most)
    if progress.along >= course.clear_until or z != course.clear_height:
        low, high = z + LIFT, z + swept.height - CONTACT
        clear = first_contact(
            world, swept, way, min(most, run + _FINEST) + 2 * _SHORT, low, high, progress.inset
        )
        course.clear_until, course.clear_height = progress.along + clear - _SHORT, z
    run = min(run - _SHORT, course.clear_until - progress.along)
    if run > _SHORT:
        return min(run, most), under
    most = min(most, _FINEST)
    return most, _ground_at(course, progress, x + way[0] * most, y + way[1] * most, goal)


@inline
def _next_station(at: tuple[float, float, float], way: Plan) -> float:
    """How far it is to the next multiple of STRIDE, on the axis that the way runs most along."""
    axis = int(abs(way[1]) > abs(way[0]))
    place = at[axis] / STRIDE * math.copysign(1.0, way[axis])
    return (math.floor(place + 1e-3) + 1 - place) * STRIDE / abs(way[axis])


@step
def _ground_at_start(course: Course, progress: Progress, goal: Waypoint) -> Surface:
    """Find what the base rests on, now that it may have turned, and take note of that ground."""
    x, y, z = progress.at
    _fit_to_doors(course, x, y, z, progress.inset)
    if z == 0 and progress.along > 0 and is_round(course.body):
        return Surface(progress.at, NOBODY, 0)
    world, swept = course.ground[0].obstacles, course.swept
    if progress.along == 0:  # One that starts a little way into a wall may slide out of it.
        inset, low, high = progress.inset, z + KERB, z + swept.height - CONTACT
        while inset < swept.half_width / 2 and any_solid(world, swept, low, high, inset) != NOBODY:
            inset += CONTACT
        progress.inset = inset if inset < swept.half_width / 2 else progress.inset
    under = _ground_at(course, progress, x, y, goal)
    rise = under.point[2] - z
    if _keeps_hold(course, progress, goal, under, math.inf):
        return Surface(progress.at, progress.support, 0)
    is_on_a_hill = under.solid != NOBODY and course.ground[0].traits[under.solid] & HILL
    if abs(rise) <= (swept.reach if is_on_a_hill else KERB):
        progress.support = under.solid
        advance_to(course, progress, (x, y, under.point[2]), 0.0)
    elif rise < 0 or _may_go_up(course, progress, goal, under):
        _stride(course, progress, (x, y), 0.0, under, True)
    else:
        under = Surface(progress.at, NOBODY, 0)
    if progress.along == 0:
        course.body.at = progress.at
        tread(course, progress)
        pay_for_walk(progress.tally, course.prices[0], 0.0, 0.0, 0.0, progress.ground_pace)
    return under


@step
def _fit_to_doors(course: Course, x: float, y: float, z: float, inset: float) -> bool:
    """Put the swept body there. In a doorway that passes it by Size, shrink it to fit. Return
    whether it is smaller than usual, either so or by sliding out of a wall."""
    body, swept, prices = course.body, course.swept, course.prices[0]
    swept.at, swept.heading = (x, y, z), body.heading
    swept.half_length, swept.half_width, swept.height = (
        body.half_length,
        body.half_width,
        prices.headroom,
    )
    for i in range(course.passage_count if prices.size else 0):
        door = course.passages[i]
        is_tight = door.width < 2 * body.half_width - CONTACT or door.height < prices.headroom
        is_its_own = door.is_door and prices.size <= door.rating and abs(z - door.floor) <= 2 * KERB
        if is_tight and is_its_own and is_in_passage(door, (x, y), body.reach + 2 * STRIDE):
            swept.half_length = swept.half_width = min(body.half_width, door.width / 4)
            swept.height = min(swept.height, door.height - KERB)
            return True
    return inset > course.slack + LIFT


@step
def _ground_at(course: Course, progress: Progress, x: float, y: float, goal: Waypoint) -> Surface:
    """What the base comes to rest on there, from its height now: whatever reaches into the body
    lifts it, and otherwise it drops."""
    world, swept, z = course.ground[0].obstacles, course.swept, progress.at[2]
    course.effort += 1
    _fit_to_doors(course, x, y, z, progress.inset)
    usual, head = course.slack + LIFT, swept.height - CONTACT
    if progress.inset > usual and any_solid(world, swept, z + KERB, z + head, usual) == NOBODY:
        progress.inset = usual
    found = highest(world, swept, z + LIFT, z + head, progress.inset, math.inf)
    if found.solid == NOBODY:
        high, depth = z + LIFT, 0.01
        while found.solid == NOBODY and high > LIFT:
            found = highest(world, swept, z - depth, high, progress.inset, min(high, z) - 1e-9)
            high, depth = z - depth, depth * 5
        return found if found.point[2] > 0 else Surface((x, y, 0.0), NOBODY, 0)
    foot = foot_of(progress)
    while found.point[2] - foot <= max(
        course.prices[0].tallest_step + LIMIT, 2 * (goal.climbs_to - foot)
    ):
        top = found.point[2]
        higher = highest(world, swept, top + LIFT, top + head, progress.inset, math.inf)
        if higher.solid == NOBODY:
            break
        found = higher
    return found


@step
def _next_ground(
    course: Course, progress: Progress, goal: Waypoint, way: Plan, most: float, grade: float
) -> tuple[float, Surface]:
    """The next stride, up to `most`, over which the ground is an even slope or one sheer step."""
    x, y, z = progress.at
    after = _ground_at(course, progress, x + way[0] * most, y + way[1] * most, goal)
    if progress.hold > 0 and after.point[2] < z - SAME_FLOOR:
        return most, after
    near, near_ground = 0.0, after
    while abs(after.point[2] - z - grade * most) > _LEAST_STEP and most - near > _FINEST:
        if course.is_hasty and after.point[2] - z > max(
            course.prices[0].tallest_step, 2 * (goal.climbs_to - z)
        ):
            break
        half, start = (near + most) / 2, near_ground.point[2] if near else z
        middle = _ground_at(course, progress, x + way[0] * half, y + way[1] * half, goal)
        first, second = middle.point[2] - start, after.point[2] - middle.point[2]
        lesser, greater = min(abs(first), abs(second)), max(abs(first), abs(second))
        is_gentle = lesser > LIFT and greater <= STEEPEST_SLOPE * (most - half)
        if is_gentle or abs(first - second) <= 0.2 * abs(first + second):
            break
        if abs(first) > abs(second):
            most, after = half, middle
        else:
            near, near_ground = half, middle
    return (near, near_ground) if near else (most, after)


@inline
def _keeps_hold(
    course: Course, progress: Progress, goal: Waypoint, ground: Surface, to_go: float
) -> bool:
    """Whether it stays at its height and does not drop: it has hold of a wall or a hatch, or it is
    going over an edge to climb part of the way down."""
    z, below = progress.at[2], ground.point[2]
    if below >= z - (CONTACT if progress.hold > 0 else SAME_FLOOR):
        progress.hold = 0.0
        return False
    is_near = (
        abs(goal.height - goal.floor) > SAME_FLOOR
        and to_go <= 2 * course.body.half_length + HANDHOLD
    )
    if is_near and z >= goal.height - SAME_FLOOR > below:
        progress.hold = max(progress.hold, to_go + STRIDE)
    return progress.hold > 0


@step
def _may_go_up(course: Course, progress: Progress, goal: Waypoint, top: Surface) -> bool:
    """A model climbs what is taller than itself only if it is sent up there, and never through a
    ceiling. Otherwise the move is stopped, and the rest of the leg is only measured."""
    (x, y, z), foot, ground = progress.at, foot_of(progress), course.ground[0]
    if progress.face.is_open and progress.face.top < progress.face.foot:
        foot = z
    height = top.point[2] - foot
    if height <= course.prices[0].tallest_step + LIMIT:
        return True
    if goal.climbs_to >= foot + height / 2:
        is_inside, ceiling = look_up(ground.obstacles, x, y, z + CONTACT)
        if is_inside or ceiling >= top.point[2] - KERB:
            return True
    is_rising = progress.face.is_open and foot < z
    along = progress.face.along if is_rising else progress.along
    bar = Bar.IMPASSABLE if ground.traits[top.solid] & IMPASSABLE else Bar.OBSTACLE
    stop(course, progress, along, bar, top.solid)
    if is_rising:
        progress.face.top = progress.face.foot
    return False


@step
def _stride(
    course: Course, progress: Progress, to: Plan, plan: float, ground: Surface, is_sheer: bool
) -> None:
    """Go one stride, on one kind of ground, and pay for it."""
    prices, face, z = course.prices[0], progress.face, progress.at[2]
    top, along = ground.point[2], progress.along
    meet(course, progress, along + plan, min(z, top), max(z, top))
    rise = 0.0 if is_sheer else top - z
    length = norm(plan, rise)
    measured = length if prices.measured == Measured.ALONG_THE_GROUND else plan
    ascent = max(rise, 0.0) if prices.measured == Measured.IN_PLAN_PLUS_ASCENT else 0.0
    if is_sheer:
        extend_face(course, progress, top, ground.solid, (ground.point[0], ground.point[1]))
    elif face.is_open and face.tread + plan >= SHORTEST_TREAD:
        close_face(course, progress)
    if face.is_open:
        face.tread += 0.0 if is_sheer else plan
        face.plan, face.length = face.plan + plan, face.length + measured + ascent
        face.pace = min(face.pace, progress.ground_pace)
    else:
        pay_for_walk(progress.tally, prices, plan, measured, ascent, progress.ground_pace)
        leave_wall(course, progress, top)
    if ground.solid != NOBODY and course.ground[0].traits[ground.solid] & HILL:
        progress.uphill += max(top - z, 0.0)
        if progress.uphill > CONTACT and not prices.may_go_uphill:
            stop(course, progress, along, Bar.UPHILL, ground.solid)
    if prices.keeps_level and abs(top - progress.start_height) > KERB:
        stop(course, progress, along, Bar.NOT_LEVEL, NOBODY)
    progress.length, progress.ascent = progress.length + length, progress.ascent + ascent
    progress.support, progress.hold = ground.solid, progress.hold - plan
    progress.is_hanging &= plan == 0
    advance_to(course, progress, (to[0], to[1], top), plan)


@step
def _go_straight(course: Course, progress: Progress, goal: Waypoint) -> None:
    """Straight up or down to the waypoint's height, by a wall or through a hatch."""
    world, swept, prices = course.ground[0].obstacles, course.swept, course.prices[0]
    x, y, z = progress.at
    if not goal.may_go_straight_up:
        progress.is_barred = True
        return
    _fit_to_doors(course, x, y, z, progress.inset)
    low, high = min(z, goal.height), max(z, goal.height)
    hold = any_solid(world, swept, high - 2 * HANDHOLD, high + swept.height - CONTACT, -HANDHOLD)
    for i in range(course.passage_count):
        hatch = course.passages[i]
        if hatch.is_hatch and low < hatch.centre[2] < high and is_in_passage(hatch, (x, y), 0.0):
            if hold == NOBODY:
                hold = any_solid(world, swept, low + KERB, high, -max(hatch.length, hatch.width))
            if prices.size:
                swept.half_length = swept.half_width = min(swept.half_width, hatch.width / 4)
    in_the_way = any_solid(
        world, swept, low + CONTACT, high + swept.height - CONTACT, progress.inset
    )
    if in_the_way != NOBODY:
        stop(course, progress, progress.along, Bar.OBSTACLE, in_the_way)
    if prices.keeps_level:
        stop(course, progress, progress.along, Bar.NOT_LEVEL, NOBODY)
    extend_face(course, progress, goal.height, hold, (x, y))
    # Where a jump down is only walked, a model jumps to the floor unless it is already climbing.
    is_on_a_wall = progress.is_hanging or (progress.along == 0 and course.starts_aloft)
    is_climbing = is_on_a_wall and prices.hangs and prices.climb_pace > 0
    lands = ground_at(world, x, y, goal.height - SAME_FLOOR, goal.height + SAME_FLOOR) > -math.inf
    may_drop = goal.height < z and lands and prices.jumping_down == Pay.WALKED and not is_climbing
    progress.face.is_straight, progress.is_hanging = not may_drop, True
    if goal.height < z and hold != NOBODY:
        progress.face.solid = hold
    progress.support, progress.hold = hold, 2 * course.body.half_length + HANDHOLD
    advance_to(course, progress, (x, y, goal.height), 0.0)
