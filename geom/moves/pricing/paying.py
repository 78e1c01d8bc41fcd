"""Prices a move's events in order."""

import math

from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.decorators import inline, step
from geom.jit.lanes import lowest_bit
from geom.moves.gait import Turns
from geom.moves.pricing.action_ends import SHORTEST_ACTION, has_another, next_action
from geom.moves.pricing.tally import (
    ACTION,
    BARRED,
    COST,
    PACE,
    Rate,
    add_actions,
    begin_action,
    most_spent,
    room_in,
    slow_down,
    use_up,
)
from geom.moves.sweep.course import SAME_FLOOR, Course, Progress
from geom.moves.sweep.features import Bar, Event, Feature
from geom.moves.sweep.recording import is_given_up, record, stop
from geom.rays.bodies import NOBODY

_PAID = math.inf
"""Each step below returns this; or else the place at which the action in hand must end first."""
_CLIMBS = Feature.CLIMB.value, Feature.LADDER.value
_JUMPS = Feature.DROP.value, Feature.JUMP.value
_BARS = (
    *(Bar.NO_STEP.value,) * 4,
    *(Bar.NO_CLIMB.value,) * 2,
    *(each.value for each in (Bar.NO_JUMP_DOWN, Bar.NO_JUMP_ACROSS, Bar.NO_HATCH, Bar.NO_WINDOW)),
    *(Bar.TOO_MANY_TURNS.value, Bar.SHARP_TURN.value, Bar.NO_ASCENT.value),
)
"""By `Feature`."""


@step
def pay(course: Course, progress: Progress) -> None:
    """For all that has been reported since the last call."""
    while progress.paid < progress.reported <= course.room and not is_given_up(course, progress):
        event = course.events[progress.paid]
        if event.what == Feature.STRETCH:
            end = _pay_for_stretch(course, progress, event)
        else:
            end = _pay_for_feature(course, progress, event)
        if end == _PAID:
            progress.paid += 1
        else:
            next_action(course, progress, end)


@step
def _pay_for_stretch(course: Course, progress: Progress, event: Event) -> float:
    tally, tariff, gait = progress.tally, course.tariff, course.gait
    belts = event.ground & tariff.belts
    if belts:
        end = _cross_belt(course, progress, event, lowest_bit(belts))
        if end != _PAID:
            return end
    elif tally.is_in_a_belt:
        tally.is_in_a_belt, tally.covered_to = False, min(tally.covered_to, tally.along)
    if tally.covered_to > tally.along:
        to = min(tally.covered_to, event.along)
        tally.spent += (to - tally.along) * tally.covered_rate
        tally.along, tally.rate = to, tally.covered_rate
        if to == event.along:
            return _PAID
    if tally.is_full:
        if event.along > tally.covered_to + gait.free_approach + LIMIT:
            return tally.covered_to
        tally.along, tally.rate = event.along, 0.0
        return _PAID
    share = slow_down(tally, tariff, event.ground)
    if _has_gone_too_far(course, progress):
        return tally.along
    ascent = event.rise * tariff.rates[Feature.ASCENT.value].per_inch
    price = ((event.plan if gait.in_plan else event.inches) / share + ascent) * course.rate
    if ascent and progress.ascent > SAME_FLOOR:
        tally.notes |= 1 << Feature.ASCENT.value
    if event.plan == 0:
        return _spend(course, progress, event, price, course.hovers) if price > 0 else _PAID
    begin_action(tally)
    tally.rate, left = price / event.plan, max(event.along - tally.along, 0.0)
    able = max(room_in(tally) / tally.rate, tally.began_at + gait.least_move - tally.along, 0.0)
    if left <= able + LIMIT:
        tally.spent, tally.along = tally.spent + left * tally.rate, event.along
        return _PAID
    if tally.spent == 0 and able < 2 * SHORTEST_ACTION and left > 2 * able:
        count = math.floor(min(left / able, 1e15)) - 1  # Too many to count one by one.
        tally.along = tally.began_at = tally.held_to = tally.along + count * able
        add_actions(tally, count)
    tally.along += able
    use_up(tally)
    return tally.along


@inline
def _has_gone_too_far(course: Course, progress: Progress) -> bool:
    """To be slowed as it now is. The action then ends short of what would slow it."""
    tally = progress.tally
    if room_in(tally) >= -LIMIT or tally.along - tally.began_at <= course.gait.least_move:
        return False
    use_up(tally)
    return True


@step
def _cross_belt(course: Course, progress: Progress, event: Event, index: int) -> float:
    """From touching one side to touching the other, an action for each so many inches; or one
    where it first touches."""
    tally, rate = progress.tally, course.tariff.rates[index]
    depth, is_in_place = rate.each, rate.starts_action
    if not tally.is_in_a_belt:
        if not _is_fresh(course, progress, tally.along):
            return tally.along
        tally.is_in_a_belt, tally.notes = True, tally.notes | 1 << index
        covers = depth + 2 * course.body.half_length + 2 * CONTACT
        _take_actions(progress, 1, 0.0 if is_in_place else covers)
    if is_in_place:
        return _PAID
    if event.along > tally.covered_to + LIMIT:
        count = math.ceil((event.along - tally.covered_to - LIMIT) / depth)
        tally.along, tally.covered_to = tally.covered_to, tally.covered_to + count * depth
        add_actions(tally, count)
    tally.may_go_on_to = event.along + course.gait.pace
    return _PAID


@step
def _pay_for_feature(course: Course, progress: Progress, event: Event) -> float:
    tally, tariff, gait, what = progress.tally, course.tariff, course.gait, event.what
    if what == Feature.DOWN_AGAIN:
        tally.covered_to = min(tally.covered_to, event.along)
        return _PAID
    may_be_free = what <= Feature.TERRACE or (what == Feature.WINDOW and tariff.free_sill)
    if may_be_free and event.inches <= gait.free_step + LIMIT:
        return _PAID
    rate, end = tariff.rates[what], _PAID
    if rate.kind == BARRED:
        record(course, progress, event.along, _BARS[what], event.thing, NOBODY, what)
        return _PAID
    tally.notes |= (rate.kind != PACE) << what
    if what in _CLIMBS and course.hangs:  # It may wait at either end, holding on to the wall.
        tally.held_to = max(tally.held_to, event.along)
    if what == Feature.BAND:
        add_actions(tally, int(event.inches))
        tally.covered_to, tally.fixed_at = tally.along + event.after, tally.along
    elif what == Feature.TURN:
        end = _turn(course, progress, event, rate)
    elif rate.kind == ACTION:
        end = _pay_actions(course, progress, event, rate)
    elif rate.kind in (PACE, COST):
        end = _pay_cost(course, progress, event, rate)
    is_its_own = event.along <= max(tally.began_at + SHORTEST_ACTION, tally.fixed_at)
    if end == _PAID and what <= Feature.WINDOW and is_its_own and tally.held_to <= event.along:
        tally.fixed_at = event.along + SHORTEST_ACTION  # The action may not end back at its foot.
    if end == _PAID and what == Feature.JUMP:  # Its landing has been looked at.
        tally.fixed_at, tally.covered_rate = event.along, 0.0
        tally.covered_to = tally.held_to = event.along + event.after
    if end == _PAID and gait.lands_prone and event.goes_down and what in _JUMPS:
        begin_action(tally)
        tally.is_prone = tally.is_used = True
    return end


@inline
def _is_fresh(course: Course, progress: Progress, start: float) -> bool:
    """Whether the action in hand has done no more than come up to this place."""
    tally = progress.tally
    begin_action(tally)
    is_near = start - tally.began_at <= course.gait.free_approach + LIMIT
    return is_near and not (tally.is_used or tally.is_full)


@inline
def _take_actions(progress: Progress, count: int, covers: float) -> None:
    """So many of its own, which include the walk for so many inches on."""
    tally = progress.tally
    add_actions(tally, count - 1)
    use_up(tally)
    tally.is_full, tally.fixed_at, tally.held_to = True, tally.along, tally.along
    tally.covered_to, tally.covered_rate = tally.along + covers, 0.0


@step
def _pay_actions(course: Course, progress: Progress, event: Event, rate: Rate) -> float:
    if not _is_fresh(course, progress, event.along - event.before):
        return event.along - event.before
    tally, count = progress.tally, max(math.ceil(event.inches / rate.each - 1e-5), 1)
    is_a_climb = event.what in _CLIMBS
    if is_a_climb and count > 1 and not course.hangs and has_another(course, progress):
        stop(course, progress, event.along, Bar.NO_STOP, event.thing)
    if Feature.HATCH <= event.what <= Feature.WINDOW and course.gait.opening_takes_an_action:
        count += course.ground.passages[event.thing].is_shut
    tally.along = event.along
    _take_actions(progress, count, event.after)
    tally.held_to += event.after if is_a_climb and course.hangs else 0.0
    is_a_crossing = event.what <= Feature.TERRACE or Feature.HATCH <= event.what <= Feature.WINDOW
    tally.may_go_on_to = (event.along + course.gait.pace) * is_a_crossing
    tally.pivoted = count * rate.each if event.what == Feature.PIVOT else 0.0
    return _PAID


@step
def _pay_cost(course: Course, progress: Progress, event: Event, rate: Rate) -> float:
    tally, tariff, what = progress.tally, course.tariff, event.what
    is_a_climb, start = what in _CLIMBS, event.along - event.before
    if tally.is_full or (rate.starts_action and not _is_fresh(course, progress, start)):
        return start if tally.is_used or rate.starts_action else min(start, tally.covered_to)
    if is_a_climb and rate.starts_action:
        tally.spent, tally.loss, tally.whole, tally.rest = 0.0, 0.0, 1.0, math.inf
    share = slow_down(tally, tariff, 1 << what | (event.ground if what == Feature.JUMP else 0))
    if what == Feature.DROP:  # The ground at either end may leave too little of the action for it.
        slow_down(tally, tariff, event.ground)
    if _has_gone_too_far(course, progress):
        return event.along
    per_inch = rate.per_slow_inch if is_a_climb and event.ground else rate.per_inch
    is_straddled = what <= Feature.TERRACE and rate.kind == PACE
    inches = 2 * course.body.half_length if is_straddled else event.inches
    price = (rate.flat + per_inch * inches / share) * course.rate
    whole = most_spent(tally)
    if what == Feature.JUMP and price > whole + LIMIT:
        stop(course, progress, event.along, Bar.JUMP_TOO_FAR, NOBODY)
    # It may hang on the wall, if the walk from its last footing leaves too little for a drop.
    is_a_long_drop = what == Feature.DROP and price + event.before * course.rate > whole
    is_held = course.hangs and (is_a_climb or is_a_long_drop)
    end = _spend(course, progress, event, price, is_held)
    if end != _PAID:
        return end
    if rate.starts_action or rate.ends_action:
        tally.fixed_at = tally.held_to = event.along
        tally.is_used, tally.is_full = True, rate.ends_action
        # What is left of it may fit the base on top.
        tally.covered_rate = per_inch * course.rate * rate.ends_action
        able = room_in(tally) / tally.covered_rate + LIMIT if tally.covered_rate else math.inf
        tally.covered_to = event.along + min(event.after, able)
    if is_held:
        tally.fixed_at, tally.held_to = event.along, event.along + event.after
    return _PAID


@step
def _spend(course: Course, progress: Progress, event: Event, price: float, is_held: bool) -> float:
    """For what goes nowhere in plan. Unless the model `is_held` up, it must fit in one action."""
    tally, is_fresh = progress.tally, _is_fresh(course, progress, event.along)
    if price > room_in(tally) + LIMIT and not is_held and has_another(course, progress):
        if not is_fresh:
            use_up(tally)
            return event.along
        if event.what <= Feature.WINDOW and event.what != Feature.JUMP:
            stop(course, progress, event.along, Bar.NO_STOP, event.thing)
    over = price - room_in(tally)
    if over > LIMIT:
        whole = most_spent(tally)
        count = math.ceil(over / whole - LIMIT)
        add_actions(tally, count)
        tally.spent, price, tally.fixed_at = 0.0, over - (count - 1) * whole, event.along
        tally.began_at = tally.held_to = event.along
    tally.spent, tally.is_used = tally.spent + price, tally.is_used or price > 0
    return _PAID


@step
def _turn(course: Course, progress: Progress, event: Event, rate: Rate) -> float:
    tally = progress.tally
    if event.inches <= tally.pivoted + 1e-3:
        tally.pivoted = 0.0
        return _PAID
    if tally.has_turned or tally.is_full:
        return event.along
    is_last = tally.is_begun and event.along > tally.began_at + LIMIT
    end = _spend(course, progress, event, rate.flat * course.rate, False)
    if end != _PAID:
        return end
    tally.has_turned, tally.is_used, tally.pivoted = True, True, 0.0
    if is_last and course.gait.turning.when == Turns.BETWEEN_ACTIONS:
        tally.is_full, tally.fixed_at = True, event.along
        tally.covered_to = event.along - course.gait.free_approach
    return _PAID
