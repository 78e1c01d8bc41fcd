"""Counts the actions and the inches of allowance that a move has used so far."""

import math
from enum import IntEnum
from typing import Annotated

from geom.core.tolerances import LIMIT
from geom.jit.decorators import inline, step
from geom.jit.lanes import lowest_bit
from geom.jit.structs import Pointer, Struct

MOST_RATES = 48
FREE, PACE, COST, ACTION, BARRED = range(5)
"""The kinds of `Rate`."""


class Slows(IntEnum):
    """How much of an action goes at another pace, once it touches such ground."""

    THAT_STRETCH = 0
    THE_REST = 1
    ALL_OF_IT = 2
    FLAT = 3
    """As ALL_OF_IT, but the action costs its length plus the inches lost, and not in proportion."""


class Rate(Struct):
    """One price of a `PriceList`, with the fields of every kind."""

    kind: int
    share: float
    slows: int
    flat: float
    per_inch: float
    per_slow_inch: float
    starts_action: bool
    ends_action: bool
    each: float


class Tariff(Struct):
    rates: Annotated[Pointer[Rate], MOST_RATES]
    """By `Feature`, and then by the bit of each kind of ground."""
    closed: int
    belts: int
    fastest: int
    """The bits of what is barred, of ground that takes actions, and of the quickest ground."""
    top_share: float
    minds_hatches: bool
    """If not, a hatch is an ordinary climb or drop."""
    free_sill: bool
    """Whether a window is priced as a wall is, and so not at all if its sill is a free step."""


class Tally(Struct):
    """Places on the path are in inches along it, in plan."""

    allowance: float
    actions: int
    """Those that the model has."""
    done: int
    paid: float
    """The actions that are over, and their cost."""
    along: float
    ran_out_at: float
    """How far the path has been paid for, and where it first needed more actions than it has."""
    notes: int
    """A bit for each rate that has applied."""
    is_prone: bool
    is_in_a_belt: bool
    pivoted: float
    """The degrees of the coming turn that actions of their own have paid for."""

    # The action in hand.
    is_begun: bool
    is_used: bool
    """Whether it has done more than walk."""
    is_full: bool
    has_turned: bool
    spent: float
    whole: float
    rest: float
    loss: float
    """It costs `spent / whole + loss`, and what is left of it goes at the share `rest`."""
    rate: float
    """What its last inch cost."""
    began_at: float
    fixed_at: float
    """It cannot be cut short to end before this place."""
    held_to: float
    """Up to this place, it may end without a look at the ground."""
    covered_to: float
    covered_rate: float
    """The walk to this place is part of an obstacle, and each inch of it costs so much."""
    may_go_on_to: float
    """If the action is a crossing, it goes on as far as this for a place to stand."""


@inline
def spent_of(tally: Tally) -> float:
    """The cost of the action in hand."""
    spent = tally.spent / min(tally.whole, 1e9) + tally.loss if tally.spent > 0 else 0.0
    return min(spent, tally.allowance)


@inline
def cost_of(tally: Tally) -> float:
    return tally.paid + spent_of(tally)


@inline
def actions_of(tally: Tally) -> int:
    return tally.done + tally.is_begun


@inline
def most_spent(tally: Tally) -> float:
    """What `spent` may come to, in an action that is slowed as the one in hand is."""
    return (tally.allowance - tally.loss) * (tally.whole if tally.whole < math.inf else 1.0)


@inline
def room_in(tally: Tally) -> float:
    return most_spent(tally) - tally.spent


@inline
def use_up(tally: Tally) -> None:
    """The action in hand costs its whole allowance, however it ends."""
    tally.spent, tally.loss = max(tally.spent, LIMIT), tally.allowance


@step
def slow_down(tally: Tally, tariff: Tariff, bits: int) -> float:
    """Apply the paces among some rates. Return the share of its pace at which it goes on."""
    share = whole = math.inf
    while bits:
        index, bits = lowest_bit(bits), bits & (bits - 1)
        rate = tariff.rates[index]
        if rate.kind == PACE and rate.share != 1:
            tally.notes |= 1 << index
            if rate.slows == Slows.THAT_STRETCH:
                share = min(share, rate.share)
            elif rate.slows == Slows.THE_REST:
                tally.rest = min(tally.rest, rate.share)
            elif rate.slows == Slows.ALL_OF_IT:
                whole = min(whole, rate.share)
            else:
                tally.loss = max(tally.loss, (1 - rate.share) * tally.allowance)
    tally.whole = min(tally.whole, whole if whole < math.inf else 1.0)
    return min(share if share < math.inf else 1.0, tally.rest)


@step
def add_actions(tally: Tally, count: int) -> None:
    """Whole actions, which leave the one in hand as it is."""
    tally.done, tally.paid = tally.done + count, tally.paid + count * tally.allowance
    if actions_of(tally) > tally.actions:
        tally.ran_out_at = min(tally.ran_out_at, tally.along)


@inline
def begin_action(tally: Tally) -> None:
    if not tally.is_begun:
        must_get_up, tally.is_begun, tally.is_prone = tally.is_prone, True, False
        tally.began_at = tally.fixed_at = tally.along
        tally.held_to = max(tally.held_to, tally.along)
        add_actions(tally, int(must_get_up))


@step
def end_action(tally: Tally) -> None:
    tally.done, tally.paid = actions_of(tally), cost_of(tally)
    tally.is_begun = tally.is_used = tally.is_full = tally.has_turned = False
    tally.spent = tally.loss = tally.rate = tally.covered_to = tally.may_go_on_to = 0.0
    tally.whole = tally.rest = math.inf
