"""Counts the actions and the inches of allowance that a move has used so far."""

import math

from geom.core.tolerances import LIMIT
from geom.jit.decorators import inline, step
from geom.jit.structs import Struct
from geom.moves.prices import Pay, Prices, Slows

_MANY = 1000
"""More actions than this in one stretch are counted at once, and not one by one."""


class Tally(Struct):
    """All zeros is a move that has not begun, once `pace` is set to infinity."""

    done: int
    paid: float
    """The actions that are over, and their cost."""
    is_begun: bool
    is_full: bool
    """Whether the action in hand has begun, and whether it can take no more walking."""
    has_turned: bool
    is_prone: bool
    spent: float
    length: float
    plan: float
    pace: float
    """Of the action in hand: its cost, its length as measured and in plan, and its least pace."""
    landing: float
    landing_rate: float
    """The inches still to go that belong to a climb or an obstacle, and what each costs."""
    shuffled: float
    """The inches walked since an action of its own. They are paid for only if it walks on."""
    along: float
    ran_out_at: float
    """Inches along the path in plan: now, and where it first needed more actions than it has."""


@inline
def cost_of(tally: Tally) -> float:
    return tally.paid + tally.spent


@inline
def actions_of(tally: Tally) -> int:
    return tally.done + tally.is_begun


@step
def pay_for_walk(
    tally: Tally, prices: Prices, plan: float, length: float, ascent: float, pace: float
) -> None:
    """A stretch on one kind of ground. One of no length still slows the action that touches it."""
    left = 1.0
    if tally.landing > 0 and plan > 0:
        share = min(tally.landing / plan, 1.0)
        tally.spent = min(tally.spent + share * length * tally.landing_rate, prices.allowance)
        tally.landing, tally.along = tally.landing - share * plan, tally.along + share * plan
        left -= share
    if left <= LIMIT or (length == 0 and tally.is_full):
        return
    if tally.is_full:
        shuffled = tally.shuffled
        if plan > 0 and shuffled + plan * left <= prices.shuffle + LIMIT:
            tally.shuffled, tally.along = shuffled + plan * left, tally.along + plan * left
            return
        end_action(tally, prices, prices.waste_is_paid)
        plan, length, ascent = plan * left + shuffled, length * left + shuffled, ascent * left
        tally.along, left = tally.along - shuffled, 1.0
    if prices.slows == Slows.ALL_OF_IT and tally.length > pace + LIMIT:
        end_action(tally, prices, True)  # It has gone too far to enter, and stops at the edge.
        begin_action(tally, prices)
    while True:
        tally.pace = pace if prices.slows == Slows.THAT_STRETCH else min(tally.pace, pace)
        if length > 0:
            begin_action(tally, prices)
        is_whole = tally.length == 0
        share = _walk_on(tally, prices, plan * left, length * left, ascent * left)
        if share >= 1:
            return
        end_action(tally, prices, True)
        if is_whole and share * _MANY < 1:
            count = math.floor(1 / share) - 2
            tally.along += count * share * plan * left
            pay_for_actions(tally, prices, count)
            share *= count + 1
        left *= 1 - share


@inline
def _walk_on(tally: Tally, prices: Prices, plan: float, length: float, ascent: float) -> float:
    """Walk as much as the action in hand has room for, and return that share of it."""
    allowance, share = prices.allowance, 1.0
    if prices.slows == Slows.ALL_OF_IT:
        length += ascent
        if tally.length + length > tally.pace + LIMIT:
            share = max(tally.pace - tally.length, 0.0) / length
        tally.length += share * length
        if prices.loss_is_flat and tally.length > 0:
            tally.spent = tally.length + allowance - tally.pace
        else:
            tally.spent = tally.length * allowance / tally.pace
    else:
        price = allowance * (length / tally.pace + ascent / prices.pace)
        if tally.spent + price > allowance + LIMIT and price > 0:
            share = max(allowance - tally.spent, 0.0) / price
            if plan > 0:
                spare = prices.least_move - tally.plan
                share = 1.0 if plan <= spare + LIMIT else max(share, spare / plan)
        tally.spent = min(tally.spent + share * price, allowance + LIMIT)
        tally.length += share * length
    tally.plan, tally.along = tally.plan + share * plan, tally.along + share * plan
    return share


@step
def pay_for_climb(
    tally: Tally, prices: Prices, height: float, pace: float, base_length: float
) -> None:
    """`base_length` is how far it must then go to have all its base on top."""
    if prices.climbing == Pay.WALKED:
        pay_for_walk(tally, prices, 0.0, height, 0.0, prices.pace)
        return
    start_afresh(tally, prices, 0.0)
    earlier = max(math.ceil(height / pace - LIMIT) - 1, 0)
    pay_for_actions(tally, prices, earlier)
    last = 1.0 if prices.climbing == Pay.WHOLE_ACTIONS else height / pace - earlier
    tally.spent, tally.length = last * prices.allowance, height
    tally.is_full, tally.landing = prices.climbing != Pay.NEW_ACTION, base_length
    if prices.climbing == Pay.OWN_ACTION:
        tally.landing = min((1 - last) * pace, base_length)
        tally.landing_rate = prices.allowance / pace


@step
def pay_for_obstacle(tally: Tally, prices: Prices, before: float, after: float) -> None:
    """An action of its own, which includes so many inches before and after this point."""
    start_afresh(tally, prices, before)
    tally.spent, tally.is_full, tally.landing = prices.allowance, True, after


@step
def start_afresh(tally: Tally, prices: Prices, before: float) -> float:
    """Start a new action so many inches back, and return the inches that are now unpaid."""
    unpaid = 0.0 if tally.is_full else min(tally.length, before)
    if not tally.is_full and not tally.is_prone and tally.length <= before + prices.shuffle:
        unpaid, tally.spent, tally.length, tally.plan = tally.length, 0.0, 0.0, 0.0
    else:
        tally.spent *= 1 - unpaid / max(tally.length, LIMIT)
        end_action(tally, prices, prices.waste_is_paid)
    tally.landing = tally.landing_rate = 0.0
    begin_action(tally, prices)
    return unpaid


@step
def pay_for_actions(tally: Tally, prices: Prices, count: int) -> None:
    """Whole actions, which leave the one in hand as it is."""
    tally.done, tally.paid = tally.done + count, tally.paid + count * prices.allowance
    if actions_of(tally) > prices.actions:
        tally.ran_out_at = min(tally.ran_out_at, tally.along)


@inline
def begin_action(tally: Tally, prices: Prices) -> None:
    if not tally.is_begun:
        must_get_up, tally.is_begun, tally.is_prone = tally.is_prone, True, False
        pay_for_actions(tally, prices, int(must_get_up))


@step
def end_action(tally: Tally, prices: Prices, costs_all: bool) -> None:
    if tally.is_begun:
        tally.done += 1
        tally.paid += prices.allowance if costs_all else tally.spent
        tally.is_begun = tally.is_full = tally.has_turned = False
        tally.spent = tally.length = tally.plan = tally.landing = tally.landing_rate = 0.0
        tally.pace, tally.shuffled = math.inf, 0.0
