"""A leg of a flight."""

import math

from geom.core.tolerances import CONTACT, INSET, LIMIT
from geom.ground.plane import direction
from geom.ground.sliding import first_contact
from geom.ground.surfaces import head_of
from geom.jit.decorators import inline, step
from geom.measure.underfoot import (
    DANGEROUS,
    FREE_STANDING,
    HILL,
    IMPASSABLE,
    ROUGH,
    first_underfoot,
)
from geom.moves.gait import Flying
from geom.moves.sweep.course import Course, Progress, Waypoint
from geom.moves.sweep.endings import is_grounded
from geom.moves.sweep.features import Bar, Feature
from geom.moves.sweep.hops import landing_at
from geom.moves.sweep.meetings import meet
from geom.moves.sweep.poses import is_cut, longest_stride, pose_whole, regain_size
from geom.moves.sweep.recording import advance_to, is_given_up, report, stop
from geom.moves.sweep.treading import report_stretch, tread
from geom.rays.bodies import NOBODY, Plan
from geom.rays.cuts import reaches_into, upright_sweep
from geom.rays.solids import solids_met, sweep
from geom.rays.vectors import Vec, between, norm


@step
def fly(course: Course, progress: Progress, goal: Waypoint, way: Plan, plan: float) -> None:
    """In a straight line, level unless the waypoint has a height."""
    flying, start, along = course.gait.flying, progress.at, progress.along
    lands = abs(goal.height - goal.floor) <= 2 * CONTACT
    end = goal.at[0], goal.at[1], start[2] if math.isnan(goal.height) else goal.height
    end = landing_at(course, progress, goal) if lands else end
    if progress.length == 0 and is_grounded(course):
        tread(course, progress, DANGEROUS)
        rough = first_underfoot(course.ground, course.body, ROUGH)
        if rough != NOBODY and end[2] > start[2] + LIMIT and not flying.lands_on_rough:
            stop(course, progress, along, Bar.NO_LANDING, rough)
    _change_band(course, progress, _band(flying, end[2]) - _band(flying, start[2]), plan)
    _go_through_the_air(course, progress, end, way, plan, lands)
    inches = norm(plan, end[2] - start[2])
    progress.length += inches
    report_stretch(course, progress, plan, inches, 0.0)


@step
def _go_through_the_air(
    course: Course, progress: Progress, end: Vec, way: Plan, plan: float, lands: bool
) -> None:
    flying, start = course.gait.flying, progress.at
    is_near_terrain = not flying.through and _passes_terrain(course, start, end)
    minds_band = flying.stopped_in_band and is_near_terrain and plan > 0
    # It may leave the terrain that it is over, and come down onto more.
    is_leaving = minds_band and _in_its_band(course, start) != NOBODY
    pose_whole(course, start, progress.facing, course.body.height)
    count, perch, perch_from = 1, NOBODY, 0.0
    if is_near_terrain or course.meeting_count:
        count = max(math.ceil(plan / longest_stride(course, way) - LIMIT), 1)
    clear = _clear_run(course, progress, end[2], way, plan) if is_near_terrain else math.inf
    for i in range(1, count + 1):
        at, z = end if i == count else between(start, end, i / count), progress.at[2]
        meet(course, progress, progress.along + plan / count, min(z, at[2]), max(z, at[2]))
        thing = _in_the_air(course, progress, at) if plan * i / count > clear - LIMIT else NOBODY
        if minds_band and thing == NOBODY:
            under = _in_its_band(course, at)
            thing = first_underfoot(course.ground, course.body, IMPASSABLE)
            is_leaving &= under != NOBODY
            if perch == NOBODY and not is_leaving:
                perch, perch_from = under, progress.along
            if perch != NOBODY and (under == NOBODY or not (lands and end[2] < start[2] - LIMIT)):
                stop(course, progress, perch_from, Bar.OBSTACLE, perch)
                perch = NOBODY
        if thing != NOBODY:
            stop(course, progress, progress.along, Bar.OBSTACLE, thing)
        advance_to(course, progress, at, plan / count)
        if is_given_up(course, progress):
            return


@step
def _clear_run(course: Course, progress: Progress, to_z: float, way: Plan, plan: float) -> float:
    """How far the leg is clear at every height that it goes through."""
    low, high = min(progress.at[2], to_z) + INSET, max(progress.at[2], to_z)
    if is_cut(course, low, high, INSET) != NOBODY:
        return 0.0
    world, swept = course.ground.barriers, course.swept
    return first_contact(world, swept, way, plan, low, high + head_of(swept), INSET)


@step
def _in_the_air(course: Course, progress: Progress, to: Vec) -> int:
    """What is in the way of one stride, or NOBODY. It looks closely only if something is near."""
    swept, start, thing = course.swept, progress.at, NOBODY
    low, high, swept.at = min(start[2], to[2]), max(start[2], to[2]), start
    regain_size(course, progress)
    for at in (to, start):
        if thing == NOBODY and (at == to or low < high):
            swept.at = at
            thing = is_cut(course, low + INSET, high, progress.inset)
    if thing == NOBODY or low == high:
        return thing
    looks = math.ceil(max(high - low, direction(start, to)[1]) / CONTACT)
    for look in range(1, looks + 1):
        _, _, z = swept.at = between(start, to, look / looks)
        thing = is_cut(course, z + INSET, z, progress.inset)
        if thing != NOBODY:
            break
    return thing


@inline
def _band(flying: Flying, z: float) -> int:
    if flying.band == math.inf or (flying.lowest_band and z <= flying.lowest_band + LIMIT):
        return 0
    return math.ceil(z / flying.band - LIMIT)


@step
def _passes_terrain(course: Course, start: Vec, end: Vec) -> bool:
    world, flying = course.ground.barriers, course.gait.flying
    radius = course.body.reach + course.body.height + (flying.band if flying.stopped_in_band else 0)
    for _ in solids_met(world.solids, sweep(world.solids, start, end, radius)):
        return True
    return flying.stopped_in_band and course.ground.area_traits & IMPASSABLE != 0


@step
def _in_its_band(course: Course, at: Vec) -> int:
    """A free-standing or impassable solid under a flyer that reaches its band, or NOBODY."""
    ground, flying, body = course.ground, course.gait.flying, course.body
    bottom = max((_band(flying, at[2]) - 1) * flying.band, flying.lowest_band) + CONTACT
    body.at, top, world = (at[0], at[1], bottom + CONTACT), max(at[2], bottom), ground.barriers
    for index in solids_met(world.solids, upright_sweep(world.solids, body, bottom, top)):
        traits = ground.traits[index]
        is_limiting = traits & IMPASSABLE or (traits & FREE_STANDING and not traits & HILL)
        is_counted = is_limiting and world.blocks[index]
        if is_counted and reaches_into(world.solids.solid[index], body, -INSET, bottom, top):
            return index
    return NOBODY


@step
def _change_band(course: Course, progress: Progress, bands: int, plan: float) -> None:
    flying, along, before = course.gait.flying, progress.along, _bands_paid(course, progress)
    if not bands:
        return
    progress.bands_up += max(bands, 0)
    progress.bands_down += max(-bands, 0)
    if bands > 0 and not flying.may_ascend:
        stop(course, progress, along, Bar.NO_ASCENT, NOBODY)
    if flying.goes_one_way and progress.bands_up and progress.bands_down:
        stop(course, progress, along, Bar.UP_AND_DOWN, NOBODY)
    if along + plan < flying.forward_a_band * (progress.bands_up + progress.bands_down) - LIMIT:
        stop(course, progress, along, Bar.TOO_STEEP, NOBODY)
    paid = float(_bands_paid(course, progress) - before)
    report(course, progress, Feature.BAND.value, along, paid).after = flying.forward_a_band * paid


@inline
def _bands_paid(course: Course, progress: Progress) -> int:
    flying = course.gait.flying
    descents = max(progress.bands_down - flying.free_descents, 0)
    return progress.bands_up + math.ceil(descents / flying.bands_a_descent)
