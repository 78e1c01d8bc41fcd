"""Sheer rises and drops: steps, walls, climbs, jumps down and hatches.

Ledges that follow closely are one face, so a face is reported only once the base is clear of it.
"""

import math

from geom.core.tolerances import CONTACT, INSET, KERB, LIMIT
from geom.ground.plane import NO_WAY, direction, moved, radians_between
from geom.ground.steps import THICKEST_WALL, Rise, is_stairs, shape_of_rise
from geom.ground.surfaces import ground_near
from geom.jit.decorators import inline, step
from geom.measure.footing import Fault, terrain_fault
from geom.measure.passages import goes_through_hatch, is_in_passage
from geom.measure.underfoot import CLIMBABLE, FREE_STANDING, HILL, IGNORED, PRICED, ROUGH
from geom.moves.sweep.course import Course, Progress, allows
from geom.moves.sweep.features import Bar, Event, Feature
from geom.moves.sweep.poses import pose
from geom.moves.sweep.recording import report, stop
from geom.moves.sweep.treading import SLOWING
from geom.rays.bodies import NOBODY, Plan


@step
def extend_face(
    course: Course, progress: Progress, at: Plan, to: float, solid: int, plan: float
) -> None:
    """The base is about to go sheer to another height, where it rests on a solid."""
    face, z = progress.face, progress.at[2]
    if face.is_open and (to > z) != (face.top > face.foot):
        close_face(course, progress)
    if not face.is_open:
        face.is_open, face.ground = True, progress.ground
        face.is_straight = progress.is_hanging and to > z  # The rest of a climb is a climb.
        face.foot, face.solid, face.along = z, progress.support, progress.along
        face.way = direction(progress.at, at)[0]
        face.inches = face.rise = 0.0
    face.top, face.at, face.ends = to, at, progress.along + plan
    if to > z:
        face.solid = solid


@inline
def foot_of(progress: Progress) -> float:
    """The height that a rise is measured from: a low wall is no stair to a taller one behind it."""
    face = progress.face
    foot = face.foot if face.is_open and face.top > face.foot else progress.at[2]
    return min(foot, progress.wall_foot) if progress.along < progress.wall_ends else foot


@step
def stands_on_wall(course: Course, progress: Progress, way: Plan, next_top: float) -> bool:
    """Whether the crossing of a wall ends on top, because what comes next is too tall a step from
    its foot. The model must be able to stand there, with the back of its base on it."""
    body, is_crossing = course.body, progress.along < progress.wall_ends
    is_too_tall = next_top - progress.wall_foot > course.gait.tallest_step + LIMIT
    if progress.face.is_open or not (is_crossing and is_too_tall):
        return False
    body.at, body.heading = progress.at, progress.facing
    back, z = moved(body.at, way, 2 * CONTACT - body.half_width), body.at[2]
    is_wide = ground_near(course.ground.floors, back, CONTACT, z - KERB, z + CONTACT) > 0
    if not is_wide or terrain_fault(course.ground, body, False, False)[0] != Fault.NONE:
        return False
    leave_wall(course, progress, math.inf, progress.along)
    return True


@step
def close_face(course: Course, progress: Progress) -> None:
    """Report the open face, if there is one, and then the walk since it opened."""
    face = progress.face
    if not face.is_open:
        return
    if not _is_by_hatch(course, progress):
        if face.top > face.foot:
            _go_up(course, progress)
        elif face.top < face.foot:
            _go_down(course, progress)
    # The walk goes at the pace of the ground that it ends on, wherever its strides happened to end.
    touched, ground = face.ground & SLOWING, progress.ground & SLOWING
    if touched & ~ground:
        _report(course, progress, Feature.STRETCH, 0.0).ground = touched
    face.is_open = False
    event = report(course, progress, Feature.STRETCH.value, progress.along, face.inches)
    event.plan, event.rise, event.ground = progress.along - face.along, face.rise, ground


@step
def _go_up(course: Course, progress: Progress) -> None:
    face, gait, length = progress.face, course.gait, 2 * course.body.half_length
    traits = course.ground.traits[face.solid] if face.solid != NOBODY else 0
    is_on_a_wall = face.along < progress.wall_ends
    foot = min(face.foot, progress.wall_foot) if is_on_a_wall else face.foot
    height, shape, square = face.top - foot, Rise.STAIR, NO_WAY
    if face.is_straight or height > gait.tallest_step + LIMIT:
        progress.wall_ends = 0.0
        _climb(course, progress, height)
        return
    if height > gait.tallest_obstacle + LIMIT and not traits & HILL:
        stop(course, progress, face.along, Bar.TOO_TALL, face.solid)
    if height > KERB + LIMIT:
        if not (is_on_a_wall or traits & HILL):
            pose(course, progress, (face.at[0], face.at[1], face.top))
            follows = face.along <= progress.last_step + length + CONTACT
            world = course.ground.barriers
            shape, square = shape_of_rise(world, course.swept, foot, face.top, follows)
        progress.last_step = face.along
    what, thing = Feature.TERRACE if traits & HILL else Feature.STEP, face.solid
    if shape == Rise.WALL:
        across, longest = THICKEST_WALL + length, max(THICKEST_WALL + length, gait.pace)
        length = min(across / max(math.cos(radians_between(face.way, square)), LIMIT), longest)
        progress.wall_foot, progress.wall_top = foot, face.top
        progress.wall_ends, window = face.along + longest, _window_at(course, progress)
        what, thing = (Feature.WALL, thing) if window == NOBODY else (Feature.WINDOW, window)
    elif is_on_a_wall:
        progress.wall_top = max(progress.wall_top, face.top)
    elif shape == Rise.BLOCK and traits & FREE_STANDING:
        what = Feature.BLOCK
    if not traits & IGNORED and height > min(gait.free_step, KERB) + LIMIT:
        event = _report(course, progress, what, height)
        event.thing, event.after = thing, length
    if not (shape == Rise.WALL or is_on_a_wall):
        progress.ascent += face.top - face.foot
        _report(course, progress, Feature.STRETCH, 0.0).rise = face.top - face.foot


@inline
def _report(course: Course, progress: Progress, what: Feature, inches: float) -> Event:
    event = report(course, progress, what.value, progress.face.along, inches)
    event.thing, event.ground = progress.face.solid, progress.face.ground & PRICED
    event.goes_down = progress.face.top < progress.face.foot
    return event


@step
def _window_at(course: Course, progress: Progress) -> int:
    """The one whose sill the base has got onto, or NOBODY."""
    face = progress.face
    for i in range(course.ground.passage_count):
        window = course.ground.passages[i]
        is_its_sill = abs(window.centre[2] - window.height / 2 - face.top) <= CONTACT
        is_a_window = is_its_sill and not (window.is_hatch or window.is_door)
        if is_a_window and is_in_passage(window, face.at, course.body.reach + CONTACT):
            return i
    return NOBODY


@step
def _go_down(course: Course, progress: Progress) -> None:
    face, gait = progress.face, course.gait
    depth = face.foot - face.top
    progress.deepest_drop = max(progress.deepest_drop, depth)
    if face.along < progress.wall_ends:
        depth = progress.wall_foot - face.top
        leave_wall(course, progress, face.top, face.ends + INSET)  # Where it only touches.
    must_climb = allows(course, Feature.CLIMB) and not allows(course, Feature.DROP)
    deepest = 0.0 if must_climb else gait.deepest_jump
    if face.is_straight or depth > max(deepest, gait.safe_drop) + LIMIT:
        _climb(course, progress, face.foot - face.top)
        return
    if depth > gait.tallest_step + LIMIT:
        progress.length += depth
    is_a_jump = depth > gait.safe_drop + LIMIT
    if is_a_jump or (depth > gait.free_drop + LIMIT and _is_off_a_ledge(course, progress)):
        progress.deepest_jump = max(progress.deepest_jump, depth * is_a_jump)
        event = _report(course, progress, Feature.DROP, depth)
        event.before = 2 * course.body.half_length  # From its last footing.
        event.ground, event.goes_down = face.ground & SLOWING, is_a_jump


@step
def _is_off_a_ledge(course: Course, progress: Progress) -> bool:
    """As against a hill, rough ground, stairs, or a hedge that it was only crossing."""
    face, ground = progress.face, course.ground
    is_a_floor = face.solid != NOBODY and ground.floors.blocks[face.solid] != 0
    if not is_a_floor or ground.traits[face.solid] & (HILL | ROUGH | IGNORED):
        return False
    pose(course, progress, (face.at[0], face.at[1], face.top))
    return not is_stairs(ground.barriers, course.swept, face.top, face.foot)


@inline
def leave_wall(course: Course, progress: Progress, z: float, along: float) -> None:
    """The crossing of a wall is over once the base is down from it, or up a slope beyond."""
    foot, top = progress.wall_foot, progress.wall_top
    if progress.wall_ends and not (3 * foot + top) / 4 < z <= top + KERB:
        progress.wall_ends = 0.0
        report(course, progress, Feature.DOWN_AGAIN.value, along, 0.0)


@step
def _climb(course: Course, progress: Progress, height: float) -> None:
    face = progress.face
    progress.length += abs(face.top - face.foot)
    if face.solid == NOBODY:
        stop(course, progress, face.along, Bar.NO_CLIMB, NOBODY)
        return
    traits = course.ground.traits[face.solid]
    what = Feature.LADDER if traits & CLIMBABLE else Feature.CLIMB
    event = _report(course, progress, what, height)
    event.ground, event.after = event.ground | traits & PRICED, 2 * course.body.half_length
    event.before = event.after * event.goes_down  # To get off the top is part of the climb.


@step
def _is_by_hatch(course: Course, progress: Progress) -> bool:
    """Report each hatch that the face goes through, in a game where they are not plain climbs."""
    face, height, is_found = progress.face, abs(progress.face.top - progress.face.foot), False
    for i in range(course.ground.passage_count if course.tariff.minds_hatches else 0):
        hatch = course.ground.passages[i]
        if goes_through_hatch(hatch, face.at, face.foot, face.top, CONTACT):
            if course.gait.size > hatch.rating:
                stop(course, progress, face.along, Bar.SMALL_OPENING, i)
            # From touching its edge on one floor to touching it on the next.
            event = _report(course, progress, Feature.HATCH, 0.0 if is_found else height)
            touching = max(hatch.length, hatch.width) / 2 + course.body.half_length
            short = direction(face.at, hatch.centre)[1]
            event.before, event.after = touching - short, touching + short
            event.thing, is_found = i, True
    progress.length += height * is_found
    return is_found
