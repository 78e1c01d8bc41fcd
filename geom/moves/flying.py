"""The legs that leave the ground: flights, jumps across gaps, and climbs through windows."""

import math

from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.jit.decorators import inline, step
from geom.measure.footing import KERB, Fault, is_on_model, terrain_fault
from geom.measure.ground import HILL, IMPASSABLE, WATER, next_underfoot
from geom.measure.surfaces import any_solid, first_contact, ground_at
from geom.moves.course import (
    STRIDE,
    TAKES_ROOM,
    Bar,
    Course,
    Note,
    Progress,
    Waypoint,
    advance_to,
    is_given_up,
    record,
    stop,
)
from geom.moves.faces import close_face, jump_down, slow_for_step
from geom.moves.passing import look_ahead, meet, tread
from geom.moves.prices import Measured, Pay, Prices
from geom.moves.tally import end_action, pay_for_actions, pay_for_obstacle, pay_for_walk
from geom.rays.bodies import NOBODY, Plan
from geom.rays.solids import solids_met, sweep
from geom.rays.volumes import covers

_INSET = CONTACT + LIFT


@step
def fly(course: Course, progress: Progress, goal: Waypoint, way: Plan, plan: float) -> None:
    """In a straight line, level unless the waypoint has a height."""
    prices, (x, y, z) = course.prices[0], progress.at
    end = goal.at[0], goal.at[1], z if math.isnan(goal.height) else goal.height
    look_ahead(course, progress, way, plan)
    is_near_terrain = not prices.flies_through and _passes_terrain(course, progress, end)
    is_landing = abs(end[2] - goal.floor) <= 2 * CONTACT and end[2] < z
    is_in_band = prices.stopped_in_band and plan > 0 and not is_landing
    is_in_band = is_in_band and _in_its_band(course, progress.at) == NOBODY
    count = math.ceil(plan / STRIDE) if is_near_terrain or course.meeting_count else 0
    for i in range(1, max(count, 1) + 1):
        share, last = i / max(count, 1), progress.at[2]
        at = x + (end[0] - x) * share, y + (end[1] - y) * share, z + (end[2] - z) * share
        low, high = min(last, at[2]), max(last, at[2])
        meet(course, progress, progress.along + plan / max(count, 1), low, high)
        if is_near_terrain:
            course.body.at, top = at, high + course.body.height - CONTACT
            thing = any_solid(course.ground[0].obstacles, course.body, low + CONTACT, top, _INSET)
            thing = _in_its_band(course, at) if thing == NOBODY and is_in_band else thing
            if thing != NOBODY:
                stop(course, progress, progress.along, Bar.OBSTACLE, thing)
        advance_to(course, progress, end if share == 1 else at, plan / max(count, 1))
        if is_given_up(course, progress):
            return
    length = math.hypot(plan, end[2] - z)
    progress.length += length
    _change_band(course, progress, _band(prices, end[2]) - _band(prices, z), progress.along - plan)
    measured = length if prices.measured == Measured.ALONG_THE_GROUND else plan
    pay_for_walk(progress.tally, prices, plan, measured, 0.0, prices.pace)


@inline
def _band(prices: Prices, z: float) -> int:
    if prices.band == math.inf or (prices.lowest_band and z <= prices.lowest_band + LIMIT):
        return 0
    return math.ceil(z / prices.band - LIMIT)


@step
def _passes_terrain(course: Course, progress: Progress, end: tuple[float, float, float]) -> bool:
    ground, prices = course.ground[0], course.prices[0]
    radius = (
        course.body.reach + course.body.height + (prices.band if prices.stopped_in_band else 0.0)
    )
    for _ in solids_met(
        ground.obstacles.solids, sweep(ground.obstacles.solids, progress.at, end, radius)
    ):
        return True
    return prices.stopped_in_band and ground.area_traits & IMPASSABLE != 0


@step
def _in_its_band(course: Course, at: tuple[float, float, float]) -> int:
    """A piece under a flyer that reaches its band, and is no mere hill; or NOBODY."""
    ground, prices, body = course.ground[0], course.prices[0], course.body
    bottom = max((_band(prices, at[2]) - 1) * prices.band, prices.lowest_band) + CONTACT
    body.at = at[0], at[1], bottom + CONTACT
    solid = any_solid(ground.obstacles, body, bottom, max(at[2], bottom), _INSET)
    if solid != NOBODY and not ground.traits[solid] & HILL:
        return solid
    return next_underfoot(ground, body, IMPASSABLE, NOBODY, -CONTACT, False)


@step
def _change_band(course: Course, progress: Progress, bands: int, along: float) -> None:
    prices = course.prices[0]
    if not bands:
        return
    before = _band_actions(prices, progress)
    progress.bands_up, progress.bands_down = (
        progress.bands_up + max(bands, 0),
        progress.bands_down + max(-bands, 0),
    )
    if bands > 0 and not prices.may_ascend:
        stop(course, progress, along, Bar.NO_ASCENT, NOBODY)
    if prices.goes_one_way and progress.bands_up and progress.bands_down:
        stop(course, progress, along, Bar.UP_AND_DOWN, NOBODY)
    if progress.along - along < prices.forward_a_band * abs(bands) - LIMIT:
        stop(course, progress, along, Bar.TOO_STEEP, NOBODY)
    actions = _band_actions(prices, progress) - before
    progress.notes |= Note.BAND.value
    pay_for_actions(progress.tally, prices, actions)
    progress.tally.landing += prices.forward_a_band * actions


@inline
def _band_actions(prices: Prices, progress: Progress) -> int:
    paid = max(progress.bands_down - prices.free_descents, 0)
    return progress.bands_up + math.ceil(paid / prices.bands_a_descent)


@step
def jump(course: Course, progress: Progress, goal: Waypoint, way: Plan, plan: float) -> None:
    """Level from the higher end, and down onto the landing."""
    close_face(course, progress)
    prices, body, world = course.prices[0], course.body, course.ground[0].obstacles
    z, along = progress.at[2], progress.along
    landing = (
        goal.floor
        if abs(goal.height - goal.floor) <= KERB or math.isnan(goal.height)
        else goal.height
    )
    top, length = max(z + prices.leap, landing), math.hypot(plan, landing - z)
    if prices.jumping_across == Pay.BARRED:
        stop(course, progress, along, Bar.NO_JUMP_ACROSS, NOBODY)
    look_ahead(course, progress, way, plan)
    meet(course, progress, along + plan, z, z)
    gap, is_over_a_drop = _gap(course, progress, way, plan, min(z, landing))
    is_down = landing < z - KERB
    if not (prices.leap or (is_over_a_drop if course.is_hasty else gap or is_down)):
        stop(course, progress, along, Bar.NO_GAP, NOBODY)
    is_too_long = (plan if prices.leap else length) > prices.longest_jump + LIMIT
    if (
        is_too_long
        or gap > prices.widest_gap + CONTACT
        or landing > z + max(prices.leap, KERB) + LIMIT
    ):
        stop(course, progress, along, Bar.JUMP_TOO_FAR, NOBODY)
    body.at = progress.at
    clear = first_contact(
        world, body, way, plan, top + KERB, top + KERB + body.height - CONTACT, _INSET
    )
    if clear < plan:
        body.at = body.at[0] + way[0] * clear, body.at[1] + way[1] * clear, z
        stop(
            course,
            progress,
            along,
            Bar.OBSTACLE,
            any_solid(world, body, top + KERB, top + KERB + body.height, 0.0),
        )
    body.at = goal.at[0], goal.at[1], landing
    above = any_solid(world, body, landing + KERB, top + body.height - CONTACT, _INSET)
    if above >= 0:
        stop(course, progress, along, Bar.OBSTACLE, above)

    tally = progress.tally
    progress.notes |= Note.JUMP_ACROSS.value
    if prices.jumping_across == Pay.OWN_ACTION:
        pay_for_obstacle(tally, prices, 0.0, 0.0)
        tally.along += plan
        if z - landing > max(prices.safe_drop, prices.leap) + LIMIT:
            tally.is_prone |= prices.lands_prone
            progress.deepest_jump = max(progress.deepest_jump, z - landing)
    else:
        if tally.length + length > min(tally.pace, prices.pace) + LIMIT:
            end_action(tally, prices, prices.waste_is_paid)  # No action ends in mid-air.
        pay_for_walk(tally, prices, plan, length, 0.0, prices.pace)
    progress.deepest_drop = max(progress.deepest_drop, z - landing)
    _land(course, progress, (goal.at[0], goal.at[1], landing), plan, length)


@step
def _gap(
    course: Course, progress: Progress, way: Plan, plan: float, floor: float
) -> tuple[float, bool]:
    """The width of the gap under a jump, from edge to edge, and whether all of it is a drop."""
    first, last, is_a_drop, count = math.inf, -math.inf, True, math.ceil(plan / STRIDE)
    for i in range(1, count):
        kind = _gap_at(course, progress, way, plan * i / count, floor)
        if kind:
            first, last = min(first, plan * i / count), plan * i / count
            is_a_drop &= kind == _DROP
    if first > last:
        return 0.0, False
    stride = plan / count
    for _ in range(6):
        stride /= 2
        first -= stride if _gap_at(course, progress, way, first - stride, floor) else 0.0
        last += stride if _gap_at(course, progress, way, last + stride, floor) else 0.0
    return last - first + stride, is_a_drop


_DROP, _AREA = 1, 2


@step
def _gap_at(course: Course, progress: Progress, way: Plan, along: float, floor: float) -> int:
    """_DROP or _AREA if there is nothing to walk on at a point, or else 0."""
    ground, x, y = (
        course.ground[0],
        progress.at[0] + way[0] * along,
        progress.at[1] + way[1] * along,
    )
    if ground_at(ground.obstacles, x, y, floor - KERB, max(floor, progress.at[2]) + KERB) < 0:
        return _DROP
    for index in range(ground.first_area, ground.first_model):
        area = ground.areas[index - ground.first_area]
        is_level = area.low[2] - KERB <= floor <= area.high[2] + CONTACT
        if ground.traits[index] & (IMPASSABLE | WATER) and is_level and covers(area, x, y):
            return _AREA
    return 0


@step
def climb_through(course: Course, progress: Progress, goal: Waypoint, plan: float) -> None:
    """From touching a window on one side to touching it on the other."""
    close_face(course, progress)
    prices, body, window = course.prices[0], course.body, course.passages[goal.opening]
    along, sill = progress.along, window.centre[2] - window.height / 2 - progress.at[2]
    is_too_big = (
        2 * body.half_width > window.width + 2 * CONTACT
        or prices.headroom > window.height + CONTACT
    )
    if prices.windows == Pay.BARRED or sill > prices.tallest_step + LIMIT:
        stop(course, progress, along, Bar.NO_WINDOW, goal.opening)
    elif prices.size > window.rating if prices.size else is_too_big:
        stop(course, progress, along, Bar.SMALL_OPENING, goal.opening)
    progress.notes |= Note.WINDOW.value
    if prices.windows == Pay.OWN_ACTION or (prices.wall_takes_action and sill > prices.free_step):
        pay_for_obstacle(progress.tally, prices, 0.0, 0.0)
        progress.tally.along += plan
    else:
        if sill > prices.free_step + LIMIT:
            slow_for_step(course, progress, along, NOBODY)
        pay_for_walk(progress.tally, prices, plan, plan, 0.0, progress.ground_pace)
    depth = progress.at[2] - goal.floor
    if depth > prices.safe_drop + LIMIT:
        if prices.jumping_down == Pay.WALKED and depth > prices.deepest_jump + LIMIT:
            stop(course, progress, along, Bar.NO_JUMP_DOWN, NOBODY)
        progress.deepest_drop, progress.length = (
            max(progress.deepest_drop, depth),
            progress.length + depth,
        )
        jump_down(course, progress, depth, along, NOBODY)
    _land(course, progress, (goal.at[0], goal.at[1], goal.floor), plan, plan)


@step
def _land(
    course: Course, progress: Progress, at: tuple[float, float, float], plan: float, length: float
) -> None:
    """Come down where a base may stand, even if the move goes on from there."""
    ground, along = course.ground[0], progress.along
    course.body.at = at
    fault, thing = terrain_fault(ground, course.body, False, False, course.prices[0].on_climbable)
    if fault != Fault.NONE:
        record(course, progress, along, fault.value, thing, NOBODY)
    for i in range(course.model_count):
        if course.roles[i] & TAKES_ROOM and is_on_model(
            course.body, course.models, course.seats[i]
        ):
            stop(course, progress, along, Bar.ON_A_MODEL, ground.first_model + course.seats[i])
    advance_to(course, progress, progress.at, plan)  # It is never between the two ends.
    advance_to(course, progress, at, 0.0)
    progress.length, progress.support = progress.length + length, NOBODY
    progress.hold, progress.wall_ends, progress.is_hanging = 0.0, 0.0, False
    tread(course, progress)
    pay_for_walk(progress.tally, course.prices[0], 0.0, 0.0, 0.0, progress.ground_pace)
