"""The legs that leave the ground: flights, jumps across gaps, and climbs through windows."""

import math

from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.jit.decorators import inline, step
from geom.measure.footing import Fault, is_on_model, terrain_fault
from geom.measure.ground import (
    DANGEROUS,
    FREE_STANDING,
    HILL,
    IMPASSABLE,
    KERB,
    ROUGH,
    WATER,
    next_underfoot,
)
from geom.measure.surfaces import any_solid, first_contact, ground_at
from geom.moves.course import (
    DANGER,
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
from geom.rays.cuts import reaches_into
from geom.rays.solids import solids_met, sweep
from geom.rays.volumes import covers
from geom.scene.packed.standing import upright_sweep

_INSET = CONTACT + LIFT


@step
def fly(course: Course, progress: Progress, goal: Waypoint, way: Plan, plan: float) -> None:
    """In a straight line, level unless the waypoint has a height."""
    prices, (x, y, z) = course.prices[0], progress.at
    end = goal.at[0], goal.at[1], z if math.isnan(goal.height) else goal.height
    look_ahead(course, progress, way, plan)
    if progress.along == 0 and z == progress.start_height and is_grounded(course):
        _take_off(course, progress, end[2] > z)
    is_near_terrain = not prices.flies_through and _passes_terrain(course, progress, end)
    is_in_band, left, perch = (
        prices.stopped_in_band and is_near_terrain and plan > 0,
        NOBODY,
        NOBODY,
    )
    if is_in_band:  # It may leave the piece that it is over, and come down onto one.
        left = _in_its_band(course, progress.at, NOBODY, NOBODY)
        if abs(end[2] - goal.floor) <= 2 * CONTACT and end[2] < z:
            perch = _in_its_band(course, end, NOBODY, NOBODY)
    count = math.ceil(plan / STRIDE) if is_near_terrain or course.meeting_count else 0
    for i in range(1, max(count, 1) + 1):
        share, last = i / max(count, 1), progress.at[2]
        at = x + (end[0] - x) * share, y + (end[1] - y) * share, z + (end[2] - z) * share
        low, high = min(last, at[2]), max(last, at[2])
        meet(course, progress, progress.along + plan / max(count, 1), low, high)
        if is_near_terrain:
            course.body.at, top = at, high + course.body.height - CONTACT
            thing = any_solid(course.ground[0].obstacles, course.body, low + CONTACT, top, _INSET)
            if thing == NOBODY and is_in_band:
                thing = _in_its_band(course, at, left, perch)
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


@step
def is_grounded(course: Course) -> bool:
    """Whether the course's body is on the table or a piece."""
    body, z = course.body, course.body.at[2]
    if z <= 2 * CONTACT:
        return True
    return any_solid(course.ground[0].floors, body, z - 2 * CONTACT, z + CONTACT, CONTACT) != NOBODY


@step
def _take_off(course: Course, progress: Progress, rises: bool) -> None:
    ground, prices, body = course.ground[0], course.prices[0], course.body
    danger = next_underfoot(ground, body, DANGEROUS, NOBODY, -CONTACT, prices.by_touch)
    if danger != NOBODY:
        record(course, progress, 0.0, DANGER, danger, NOBODY)
    rough = next_underfoot(ground, body, ROUGH, NOBODY, -CONTACT, False)
    if rough != NOBODY and rises and not prices.lands_on_rough:
        stop(course, progress, 0.0, Bar.NO_LANDING, rough)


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
def _in_its_band(course: Course, at: tuple[float, float, float], left: int, perch: int) -> int:
    """A free-standing or impassable piece under a flyer that reaches its band, or NOBODY. The two
    solids that are given do not count."""
    ground, prices, body = course.ground[0], course.prices[0], course.body
    bottom = max((_band(prices, at[2]) - 1) * prices.band, prices.lowest_band) + CONTACT
    body.at, top, world = (at[0], at[1], bottom + CONTACT), max(at[2], bottom), ground.obstacles
    for index in solids_met(world.solids, upright_sweep(world, body, bottom, top)):
        traits = ground.traits[index]
        is_limiting = traits & IMPASSABLE or (traits & FREE_STANDING and not traits & HILL)
        is_counted = is_limiting and world.blocks[index] and index != left and index != perch
        if is_counted and reaches_into(world.solids.solid[index], body, -_INSET, bottom, top):
            return index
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
    if progress.along < prices.forward_a_band * (progress.bands_up + progress.bands_down) - LIMIT:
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
    prices, tally, z = course.prices[0], progress.tally, progress.at[2]
    is_in_the_air = abs(goal.height - goal.floor) > KERB
    end = goal.at[0], goal.at[1], goal.height if is_in_the_air else goal.floor
    depth, length = z - end[2], math.hypot(plan, z - end[2])
    pace = min(_pace_at(course, progress, progress.at), _pace_at(course, progress, end))
    look_ahead(course, progress, way, plan)
    meet(course, progress, progress.along + plan, z, z)
    if prices.jumping_across == Pay.BARRED:
        stop(course, progress, progress.along, Bar.NO_JUMP_ACROSS, NOBODY)
    else:
        progress.notes |= Note.JUMP_ACROSS.value
        _judge_span(course, progress, way, plan, depth, pace)
        _judge_clearance(course, progress, way, plan, end)
    if prices.jumping_across == Pay.OWN_ACTION:
        pay_for_obstacle(tally, prices, 0.0, 0.0)
        tally.along += plan
        if depth > max(prices.safe_drop, prices.leap) + LIMIT:
            tally.is_prone |= prices.lands_prone
            progress.deepest_jump = max(progress.deepest_jump, depth)
    else:
        if tally.length + length > min(tally.pace, pace) + LIMIT:
            end_action(tally, prices, prices.waste_is_paid)  # No action ends in mid-air.
        pay_for_walk(tally, prices, plan, length, 0.0, pace)
        if prices.jumping_across == Pay.WALKED:
            progress.deepest_jump = max(progress.deepest_jump, depth)
    progress.deepest_drop = max(progress.deepest_drop, depth)
    _land(course, progress, end, plan, length)


@step
def _pace_at(course: Course, progress: Progress, at: tuple[float, float, float]) -> float:
    course.body.at = at
    tread(course, progress)
    return progress.ground_pace


@step
def _judge_span(
    course: Course, progress: Progress, way: Plan, plan: float, depth: float, pace: float
) -> None:
    """Whether a jump has anything to cross, and is not too high or too long."""
    prices, along = course.prices[0], progress.along
    gap, is_over_a_drop = _gap(course, progress, way, plan, progress.at[2] - max(depth, 0.0))
    if prices.leap:
        is_too_long = plan > prices.longest_jump + LIMIT
    elif not (is_over_a_drop if course.is_hasty else gap > 0 or depth > KERB):
        stop(course, progress, along, Bar.NO_GAP, NOBODY)
        return
    elif prices.jumping_across == Pay.WALKED:
        is_too_long = math.hypot(plan, depth) > min(prices.longest_jump, pace) + LIMIT
    elif depth > prices.safe_drop + LIMIT and plan <= prices.allowance + LIMIT:
        is_too_long = False  # A jump down may land anywhere within its move.
    else:
        is_too_long = gap > prices.widest_gap + CONTACT or plan > prices.longest_jump + LIMIT
    if is_too_long:
        stop(course, progress, along, Bar.JUMP_TOO_FAR, NOBODY)
    if -depth > max(prices.leap, prices.free_step) + LIMIT:
        stop(course, progress, along, Bar.NO_ASCENT, NOBODY)


@step
def _judge_clearance(
    course: Course, progress: Progress, way: Plan, plan: float, end: tuple[float, float, float]
) -> None:
    """Whether terrain is in a jump's way. A leap goes no higher than it must."""
    body, world, (x, y, z) = course.body, course.ground[0].obstacles, progress.at
    top, highest = max(z, end[2]), z + course.prices[0].leap
    body.at = progress.at
    while True:
        low, high = top + KERB, top + body.height - CONTACT
        clear = first_contact(world, body, way, plan, low, high, _INSET)
        if clear >= plan or top >= highest:
            break
        top = min(top + KERB, highest)
    thing = any_solid(world, body, z + KERB, high, _INSET) if top > z else NOBODY
    if thing == NOBODY and clear < plan:
        body.at = x + way[0] * clear, y + way[1] * clear, z
        stop(course, progress, progress.along, Bar.OBSTACLE, any_solid(world, body, low, high, 0.0))
    elif thing == NOBODY:
        body.at = end
        thing = any_solid(world, body, end[2] + KERB, high, _INSET)
    if thing != NOBODY:
        stop(course, progress, progress.along, Bar.OBSTACLE, thing)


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
