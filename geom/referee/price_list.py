"""What a game charges one model for each thing that a move can meet (docs/adding-a-game.md)."""

import functools
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from geom.core.errors import BadValue
from geom.jit.structs import Records
from geom.measure.underfoot import FIRST_PRICED, Going
from geom.moves.gait import Gait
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


class Barred(NamedTuple):
    reason: Reason | None = None


Price = Pace | Cost | Action | Barred
_KINDS: dict[str, Any] = {"ground": Pace | Action | Barred, "pivot": Action | Barred}
_KINDS |= {"ascent": Cost, "turn": Cost, "band": Action}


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

    @property
    def barred(self) -> list[str]:
        """The kinds and traits that are impassable to it."""
        return [label for label, price in self.ground.items() if isinstance(price, Barred)]

    def going(self, standing: Going, ignores: frozenset[str]) -> Going:
        prices = self.ground.items()
        belts = frozenset(label for label, price in prices if isinstance(price, Action))
        priced = tuple(label for label, price in prices if not isinstance(price, Barred))
        passes, edged = _labels(self.passes_through), _labels(self.edged)
        touch, steps = self.by_touch, self.steps_over_impassable
        return Going(*standing[:2], priced, belts, ignores, passes, edged, touch, steps)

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


def _labels(given: Collection[str]) -> frozenset[str]:
    return frozenset(map(read_label, [given] if isinstance(given, str) else given))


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
    tariff["fastest"], tariff["top_share"] = (
        bits[shares.argmax()] * (shares.max() > 1),
        shares.max(),
    )
    tariff["minds_hatches"], tariff["free_sill"] = prices[Feature.HATCH] is not None, free_sill
    return tariff


def _rate(index: int, price: Price | None) -> tuple[object, ...]:
    """A `Rate`."""
    name = Feature(index).name.lower() if index < FIRST_PRICED else "ground"
    match price if isinstance(price, _KINDS.get(name, Price | None)) else name:
        case Barred() | Pace(share=0):
            return BARRED, 1, 0, 0, 0, 0, False, False, math.inf
        case Pace(share, slows) if share > 0:
            is_low = index <= Feature.TERRACE or index == Feature.WINDOW
            per_inch = (1 - share) * (slows == Slows.THAT_STRETCH) if is_low else 1
            return PACE, share, slows, 0, per_inch, per_inch, False, False, math.inf
        case Cost(flat, per_inch, slow, starts, ends) if min(flat, per_inch, slow or 0) >= 0:
            kind = COST if flat or per_inch or starts or ends else FREE
            return kind, 1, 0, flat, per_inch, slow or per_inch, starts, ends, math.inf
        case Action(_, each) if each > 0:
            return ACTION, 1, 0, 0, 0, 0, False, False, min(each, 1e9)
        case None:
            return FREE, 1, 0, 0, 0, 0, False, False, math.inf
    raise BadValue(f"{price!r} is no price for {name}. See Prices in docs/adding-a-game.md.")
