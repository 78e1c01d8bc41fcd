"""A model that holds on to a wall or a hatch: it goes straight up or down, and a little aside."""

import math

from geom.core.tolerances import CONTACT, INSET, KERB
from geom.ground.plane import direction
from geom.ground.surfaces import any_solid, head_of
from geom.jit.decorators import inline, step
from geom.measure.footing import HANDHOLD
from geom.measure.passages import goes_through_hatch, is_in_passage
from geom.measure.underfoot import CLIMBABLE
from geom.moves.sweep.course import SAME_FLOOR, STRIDE, Course, Progress, Waypoint
from geom.moves.sweep.faces import extend_face
from geom.moves.sweep.features import Bar
from geom.moves.sweep.meetings import meet
from geom.moves.sweep.poses import is_cut, pose
from geom.moves.sweep.recording import advance_to, stop
from geom.rays.bodies import NOBODY, Plan
from geom.rays.cuts import reaches_into, upright_sweep
from geom.rays.solids import solids_met


@inline
def longest_hold(course: Course) -> float:
    """How far in plan it may go with no footing: enough to get its base on to a top or off it."""
    return 2 * course.body.half_length + HANDHOLD


@inline
def take_hold(course: Course, progress: Progress, goal: Waypoint) -> None:
    """Of the wall that the move begins on, unless it is sent to the ground."""
    stays_up = not math.isnan(goal.height) or goal.climbs_to > progress.at[2] - SAME_FLOOR
    if progress.along == 0 and progress.is_hanging and stays_up:
        progress.hold = max(progress.hold, longest_hold(course))


@step
def note_hatch(course: Course, progress: Progress, goal: Waypoint) -> bool:
    """It uses a hatch from when its centre is in that, on its way to another floor, until it has
    footing and room there and makes for somewhere else. Return whether it makes for one."""
    (x, y, z), to, last, progress.hatch = progress.at, goal.makes_for, progress.hatch, NOBODY
    makes_for_one = False
    for i in range(course.ground.passage_count):
        if goes_through_hatch(course.ground.passages[i], to[:2], z, to[2], 0.0):
            makes_for_one = True
            if is_in_passage(course.ground.passages[i], (x, y), 0.0):
                progress.hatch = i
                return True
    if last != NOBODY and is_in_passage(course.ground.passages[last], (x, y), 0.0):
        pose(course, progress, progress.at)
        stays = progress.hold > 0 or is_in_passage(course.ground.passages[last], to[:2], 0.0)
        if stays or is_cut(course, z + KERB, z, progress.inset) != NOBODY:
            progress.hatch = last
    return makes_for_one


@inline
def keeps_hold(course: Course, progress: Progress, goal: Waypoint, to: Plan, below: float) -> bool:
    """Whether it stays at its height and does not drop: it has hold of a wall or a hatch, or it is
    going over an edge to climb part of the way down, or by a hatch. That is no way across a gap.
    """
    z, height, reach = progress.at[2], goal.makes_for[2], longest_hold(course)
    if below >= z - (CONTACT if progress.hold > 0 else SAME_FLOOR):
        if progress.is_over_an_edge:
            stop(course, progress, progress.along, Bar.IN_THE_AIR, NOBODY)
        progress.hold, progress.is_over_an_edge = 0.0, False
        return False
    is_sent = (goal.hangs_there and z >= height - SAME_FLOOR) or progress.hatch != NOBODY
    is_near = direction(to, goal.makes_for)[1] <= reach
    is_leaving = is_sent and is_near and height - SAME_FLOOR > below
    if is_leaving and progress.hold <= 0 and not progress.is_over_an_edge:
        progress.hold, progress.is_over_an_edge = reach + STRIDE, True
    if progress.hold > 0 and _handhold(course, progress, z - 2 * HANDHOLD, z) == NOBODY:
        progress.hold = 0.0
    progress.is_over_an_edge &= progress.hold > 0
    return progress.hold > 0


@step
def _handhold(course: Course, progress: Progress, low: float, high: float) -> int:
    """What it can hold at the top of a climb between two heights, or NOBODY. In a hatch, its edge
    will do."""
    world, swept = course.ground.obstacles, course.swept
    pose(course, progress, progress.at)
    hold = any_solid(world, swept, high - 2 * HANDHOLD, high + head_of(swept), -HANDHOLD)
    for i in range(course.ground.passage_count):
        hatch = course.ground.passages[i]
        if hold == NOBODY and goes_through_hatch(hatch, progress.at[:2], low, high, 0.0):
            hold = any_solid(world, swept, low + KERB, high, -max(hatch.length, hatch.width))
    return hold


@step
def _ladder_at(course: Course, z: float) -> int:
    """A climbable solid that the swept body could hold at that height, or NOBODY."""
    world, swept = course.ground.obstacles, course.swept
    foot, head = z - 2 * HANDHOLD, z + head_of(swept)
    for index in solids_met(world.solids, upright_sweep(world.solids, swept, foot, head, HANDHOLD)):
        is_a_ladder = world.blocks[index] and course.ground.traits[index] & CLIMBABLE
        if is_a_ladder and reaches_into(world.solids.solid[index], swept, HANDHOLD, foot, head):
            return int(index)
    return NOBODY


@step
def go_straight(course: Course, progress: Progress, goal: Waypoint) -> None:
    """Straight up or down to the waypoint's height, by a wall or through a hatch."""
    if not (goal.may_go_straight_up or course.ground.has_open_walls):
        progress.is_barred = True
        return
    (x, y, z), lands = progress.at, abs(goal.height - goal.floor) <= SAME_FLOOR
    to = goal.floor if lands else goal.height
    low, high = min(z, to), max(z, to)
    note_hatch(course, progress, goal)
    hold, ladder = _handhold(course, progress, low, high), _ladder_at(course, high)
    hold = ladder if ladder != NOBODY else hold
    thing = is_cut(course, low + INSET, high, progress.inset)
    if thing != NOBODY:
        stop(course, progress, progress.along, Bar.OBSTACLE, thing)
    if course.gait.keeps_level:
        stop(course, progress, progress.along, Bar.NOT_LEVEL, NOBODY)
    meet(course, progress, progress.along, low, high)
    extend_face(course, progress, (x, y), to, hold, 0.0)
    # A model that may not hang on a wall drops from it.
    progress.face.is_straight, progress.is_hanging = to > z or course.hangs or not lands, True
    progress.face.solid = hold if hold != NOBODY else progress.face.solid
    progress.support, progress.hold = NOBODY, longest_hold(course)
    progress.is_over_an_edge = False
    advance_to(course, progress, (x, y, to), 0.0)
