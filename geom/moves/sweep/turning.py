"""A model turns on the spot. A base that is not round must have room to swing."""

import math

from geom.core.tolerances import CONTACT, KERB, LIFT, LIMIT
from geom.ground.plane import direction, radians_between, rotated
from geom.ground.stability import floor_of_slope
from geom.ground.surfaces import TOO_HIGH, Surface, as_disc, head_of, new_body, ride_up
from geom.jit.decorators import inline, step
from geom.measure.gaps import overlap
from geom.moves.gait import Turns
from geom.moves.sweep.course import BLOCKS, STRIDE, Course, Progress
from geom.moves.sweep.faces import close_face, foot_of
from geom.moves.sweep.features import Bar, Feature
from geom.moves.sweep.poses import is_cut, pose, rest_at
from geom.moves.sweep.recording import advance_to, report, stop
from geom.moves.sweep.walking import take_stride
from geom.rays.bodies import NOBODY, Plan, is_round

LEAST_TURN = 0.1
"""Degrees. A slighter bend is no turn."""


@inline
def facing_to_go(course: Course, way: Plan) -> Plan:
    return (-way[0], -way[1]) if course.gait.turning.reverses else way


@step
def turn(course: Course, progress: Progress, facing: Plan, is_last: bool) -> None:
    report_turn(course, progress, facing, is_last)
    if not (is_round(course.body) or (course.flies and course.gait.flying.through)):
        _swing(course, progress, facing)
    progress.facing = facing


@step
def report_turn(course: Course, progress: Progress, facing: Plan, is_last: bool) -> None:
    """In a game that limits them."""
    turning = course.gait.turning
    is_free = turning.sharpest > 180 and (is_last or not progress.length)
    if is_free or turning.when == Turns.FREELY:
        return
    angle = abs(math.degrees(radians_between(progress.facing, facing)))
    if angle < LEAST_TURN:
        return
    close_face(course, progress)
    progress.turns += 1
    if progress.turns > turning.most:
        stop(course, progress, progress.along, Bar.TOO_MANY_TURNS, NOBODY)
    over = angle - turning.sharpest
    if over > 1e-3:
        report(course, progress, Feature.PIVOT.value, progress.along, angle if is_last else over)
    report(course, progress, Feature.TURN.value, progress.along, angle)


@step
def _swing(course: Course, progress: Progress, facing: Plan) -> None:
    """It is lifted over what it could step onto, turned, and put down."""
    (x, y, z), angle, gait = progress.at, radians_between(progress.facing, facing), course.gait
    if gait.turning.when == Turns.FREELY and abs(angle) > math.pi / 2 + LIMIT:
        angle -= math.copysign(math.pi, angle)  # Its outline is the same from either end.
    _swing_past_models(course, progress, angle)
    if abs(angle) < LIMIT or pose(course, progress, progress.at):
        return
    is_aloft = course.flies or progress.hold > 0
    limit = z if is_aloft else max(foot_of(progress) + gait.tallest_step + LIMIT, z)
    top = _room_to_swing(course, progress, angle, limit)
    if top.point[2] == TOO_HIGH:
        stop(course, progress, progress.along, Bar.OBSTACLE, top.solid)
        return
    advance_to(course, progress, top.point, 0.0)
    half_way = rotated(progress.facing, angle / 2)
    for heading in (half_way, facing):
        progress.facing = heading
        advance_to(course, progress, top.point, 0.0)
    if is_aloft:
        return
    under = rest_at(course, progress, top.point, limit)
    progress.at, rise = (x, y, z), under.point[2] - z
    course.swept.heading = facing if rise > 0 else rotated(half_way, -angle / 2)
    upper, world = max(z, under.point[2]), course.ground.supports
    if abs(rise) > KERB and floor_of_slope(world, course.swept, upper) > upper - KERB:
        take_stride(course, progress, (x, y), 0.0, under, True)
    else:
        progress.support, progress.triangle = under.solid, under.triangle
        advance_to(course, progress, (x, y, under.point[2]), 0.0)


@step
def _swing_past_models(course: Course, progress: Progress, angle: float) -> None:
    """It may brush a model that it may not pass, but not go over the middle of it."""
    body, count = course.body, math.ceil(abs(angle) * course.body.reach / STRIDE)
    for i in range(course.model_count):
        other, thing = course.models[course.seats[i]], course.ground.first_model + course.seats[i]
        if course.roles[i] & BLOCKS and direction(progress.at, other.at)[1] < body.reach:
            middle = as_disc(new_body()[0], other.at, 2 * CONTACT)
            body.at, middle.height = progress.at, other.height
            for k in range(1, count):
                body.heading = rotated(progress.facing, angle * k / count)
                if overlap(course.ground.floors, body, middle):
                    stop(course, progress, progress.along, Bar.MODEL, thing)


@step
def _room_to_swing(course: Course, progress: Progress, angle: float, limit: float) -> Surface:
    """The least height, or one not much more, at which it can. It is TOO_HIGH if there is none."""
    world, swept, (x, y, z) = course.ground.barriers, course.swept, progress.at
    count = math.ceil(abs(angle) * swept.reach / (2 * CONTACT))
    top = ride_up(world, as_disc(swept, progress.at, swept.reach), z, progress.inset, limit)
    if top.solid == NOBODY:
        return top
    pose(course, progress, progress.at)
    head = z + head_of(swept)
    if top.point[2] == TOO_HIGH or is_cut(course, head, top.point[2], progress.inset) != NOBODY:
        top, lifted = Surface(progress.at, NOBODY, 0), z - 1
        while lifted + LIFT < top.point[2] < TOO_HIGH:
            lifted = top.point[2]
            for i in range(count, 0, -1):
                swept.heading = rotated(progress.facing, angle * i / count)
                higher = ride_up(world, swept, top.point[2], progress.inset, limit)
                top = top if higher.solid == NOBODY else higher
        swept.heading = progress.facing
        if z < top.point[2] < TOO_HIGH:
            roof = is_cut(course, head, top.point[2], progress.inset)
            top = top if roof == NOBODY else Surface((x, y, TOO_HIGH), roof, 0)
    return Surface((x, y, top.point[2]), top.solid, 0)
