"""What a game charges one model for each thing that a move can meet (docs/adding-a-game.md)."""

import functools
import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, NamedTuple, cast

import numpy as np

from geom.core.errors import BadValue
from geom.core.tolerances import FARTHEST, KERB
from geom.jit.structs import Records
from geom.measure.underfoot import FIRST_PRICED, Going
from geom.moves.gait import USUAL, Gait, Turning
from geom.moves.pricing.tally import ACTION, BARRED, COST, FREE, MOST_RATES, PACE, Slows, Tariff
from geom.moves.sweep.features import Feature
from geom.referee.answers import Reason
from geom.scene.terrain import read_label


class Pace(NamedTuple):
    """It goes at a share of its pace. At 0 it has no move there, though it may stand there."""

    share: float
    slows: Slows = Slows.THAT_STRETCH
    reason: Reason | None = None


class Cost(NamedTuple):
    """So many inches of its move, and so many more for each inch of height, depth or length."""

    flat: float = 0.0
    per_inch: float = 0.0
    per_slow_inch: float | None = None
    """For a climb from or up ground that has a price, if that is dearer."""
    starts_action: bool = False
    ends_action: bool = False
    """What is left of the action may then only fit the base on top."""
    reason: Reason | None = None


class Action(NamedTuple):
    """An action of its own; or one for each so many inches, or degrees."""

    reason: Reason | None = None
    each: float = math.inf
    in_place: bool = False
    """For ground: the action is spent where the base first touches it, and goes nowhere."""


class Barred(NamedTuple):
    reason: Reason | None = None


Price = Pace | Cost | Action | Barred
_SLOWEST = 1e-9
"""A lesser share of a pace is none."""


@dataclass(kw_only=True, slots=True)
class PriceList(Gait):
    """Unless they are given, a `wall`, a `block` and a `terrace` are priced as a `step` is, a
    `ladder` as a `climb`, a `window` as a `wall`, and a `hatch` as the climb or drop that it is."""

    ground: Mapping[str, Pace | Action | Barred] = field(default_factory=dict)
    """By kind or trait. A piece takes the first that it has."""
    by_touch: bool = False
    """Whether touching the side of a solid is to be on it; and touching a step, to take it."""
    passes_through: Collection[str] = ()
    steps_over_impassable: bool = False
    edged: Collection[str] = ()
    """The areas whose edge is a low wall, unless solid walls stand round them."""
    paths: Collection[str] = ()
    """The areas in which no ground is `rough`."""

    step: Price = Cost()
    wall: Price | None = None
    block: Price | None = None
    terrace: Price | None = None
    ascent: Cost = Cost()
    climb: Price = Barred()
    ladder: Price | None = None
    drop: Price = Cost(per_inch=1)
    jump: Price = Barred()
    hatch: Price | None = None
    window: Price | None = None
    turn: Cost = Cost()
    pivot: Action | Barred = Barred()
    band: Action = Action()

    def filled(self, allowance: float, height: float) -> "PriceList":
        """A copy, with the usual value for each length that the game leaves out."""
        usual = dict.fromkeys(("tallest_step", "safe_drop", "headroom"), height)
        usual |= dict.fromkeys(("tallest_obstacle", "free_drop"), math.inf)
        lengths = {"pace": allowance, "free_step": KERB, **usual}
        for name in lengths:
            if (value := getattr(self, name)) is not USUAL:
                least = allowance * _SLOWEST if name == "pace" else 0
                if not (isinstance(value, int | float | np.number) and least <= value):
                    raise BadValue(f"it has a {name} of {value!r}. Give a greater length.")
                lengths[name] = min(float(value), FARTHEST)
        if not (isinstance(self.turning, Turning) and self.turning.sharpest >= 0):
            raise BadValue(f"{self.turning!r} is no turning. Give Turning(when, degrees).")
        jumping = self.jumping
        if jumping.longest is USUAL:
            jumping = replace(jumping, longest=lengths["pace"])
        return replace(self, jumping=jumping, **cast(dict[str, Any], lengths))

    @property
    def barred(self) -> list[str]:
        """The kinds and traits that are impassable to it."""
        return [label for label, price in self.ground.items() if isinstance(price, Barred)]

    def going(self, standing: Going, ignores: frozenset[str]) -> Going:
        prices = self.ground.items()
        return standing._replace(
            priced=tuple(label for label, price in prices if not isinstance(price, Barred)),
            belts=frozenset(label for label, price in prices if isinstance(price, Action)),
            closed=frozenset(label for label, price in prices if _is_no_pace(price)),
            ignores=ignores,
            passes_through=labels_of(self.passes_through),
            edged=labels_of(self.edged),
            paths=labels_of(self.paths),
            by_touch=self.by_touch,
            steps_over_impassable=self.steps_over_impassable,
        )

    def rates(self) -> tuple[Price | None, ...]:
        """By `Feature`, and then by the bit of each kind of ground."""
        step, climb, wall = self.step, self.climb, self.wall or self.step
        return (
            *(step, wall, self.block or step, self.terrace or step, climb, self.ladder or climb),
            *(self.drop, self.jump, self.hatch, self.window or wall, self.turn, self.pivot),
            *(self.band, self.ascent, *[None] * (FIRST_PRICED - Feature.STRETCH)),
            *(price for price in self.ground.values() if not isinstance(price, Barred)),
        )

    def tariff(self) -> Records:
        return _tariff(self.rates(), tuple(self.ground), self.window is None)


def labels_of(given: Iterable[str] | None) -> frozenset[str]:
    """Some kinds and traits, or one."""
    return frozenset(map(read_label, [given] if isinstance(given, str) else given or ()))


@functools.lru_cache(256)
def _tariff(prices: tuple[Price | None, ...], labels: tuple[str, ...], free_sill: bool) -> Records:
    if len(labels) > (most := MOST_RATES - FIRST_PRICED):
        raise BadValue(f"a price list has {len(labels)} kinds of ground. Give {most} or fewer.")
    if odd := [label for label in labels if read_label(label) != label]:
        raise BadValue(f'a price list has the ground "{odd[0]}". Write "{read_label(odd[0])}".')
    tariff = np.zeros(1, Tariff.dtype)
    rates = tariff["rates"][0]
    rates[: len(prices)] = [_rate(index, price) for index, price in enumerate(prices)]
    bits, is_ground = 1 << np.arange(MOST_RATES), np.arange(MOST_RATES) >= FIRST_PRICED
    shares = np.where(is_ground & (rates["kind"] == PACE), rates["share"], 1)
    tariff["closed"] = bits[rates["kind"] == BARRED].sum()
    tariff["belts"] = bits[is_ground & (rates["kind"] == ACTION)].sum()
    tariff["top_share"] = shares.max()
    tariff["fastest"] = bits[shares.argmax()] if shares.max() > 1 else 0
    tariff["minds_hatches"], tariff["free_sill"] = prices[Feature.HATCH] is not None, free_sill
    return tariff


def _is_no_pace(price: Price | None) -> bool:
    return isinstance(price, Pace) and price.share < _SLOWEST


def _rate(index: int, price: Price | None) -> tuple[object, ...]:
    """A `Rate`."""
    name = Feature(index).name.lower() if index < FIRST_PRICED else "ground"
    if price is not None and not _makes_sense(name, price):
        raise BadValue(f"{price!r} is no price for {name}. See Prices in docs/adding-a-game.md.")
    kind, share, slows, cost, each = FREE, 1.0, Slows.THAT_STRETCH, Cost(), math.inf
    if isinstance(price, Barred) or _is_no_pace(price):
        kind = BARRED
    elif isinstance(price, Pace):
        kind, (share, slows, _) = PACE, price
        is_straddled = index <= Feature.TERRACE or index == Feature.WINDOW  # It is walked anyway.
        cost = Cost(per_inch=(1 - share) * (slows == Slows.THAT_STRETCH) if is_straddled else 1)
    elif isinstance(price, Cost):
        kind, cost = COST if any(price[:-1]) else FREE, price
    elif isinstance(price, Action):
        kind, each, cost = ACTION, min(price.each, 1e9), Cost(starts_action=price.in_place)
    inches = cost.flat, cost.per_inch, cost.per_slow_inch or cost.per_inch
    return kind, share, slows, *inches, cost.starts_action, cost.ends_action, each


def _makes_sense(name: str, price: object) -> bool:
    match price:
        case Barred(Reason() | None):
            return name not in ("ascent", "turn", "band")
        case Pace(Real() as share, Slows() as slows, Reason() | None):
            may_be_quick = name == "ground" and slows in (Slows.THAT_STRETCH, Slows.ALL_OF_IT)
            is_in_range = 0 <= share <= (FARTHEST if may_be_quick else 1)
            return is_in_range and name not in ("ascent", "turn", "pivot", "band")
        case Cost(Real() as flat, Real() as per_inch, reason=Reason() | None):
            is_unused = {"ascent": flat, "turn": per_inch}.get(name)
            is_in_range = 0 <= flat <= FARTHEST and 0 <= per_inch <= FARTHEST
            return is_in_range and not is_unused and name not in ("ground", "pivot", "band")
        case Action(Reason() | None, Real() as each):
            return each >= _SLOWEST and name not in ("ascent", "turn")
    return False
