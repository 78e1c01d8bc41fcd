"""Whether a table makes a good game, and what is worst about it.

Each respect gets a mark from 0 to 1. They are multiplied, since any one fault spoils a game.
"""

import math
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from geom.surveys.balance import Tilt
from geom.surveys.open_lanes import LongShots

_ARMY = 1 / 3
"""The share of its zone that an army is taken to fill."""
_SPOILT = 0.5
"""The mark of a table with no safe place, or with no way to an objective or to the enemy."""
_SLIGHT = 0.95


class Mark(NamedTuple):
    value: float
    text: str


class Rating(NamedTuple):
    quality: float
    worst: str


def rating_of(
    tilt: Tilt,
    safe: dict[str, float],
    exposures: dict[str, float],
    lanes: LongShots,
    barred: str | None,
) -> Rating:
    """`safe` is by side, and `exposures` by objective. `barred` names any route that is lacking."""
    marks = [Mark(_SPOILT, barred)] if barred else []
    marks += _lanes(lanes), _safety(safe), *_shelter(exposures)
    faults = [Mark(tilt.balance, tilt.sentence)] * bool(tilt.favours) + marks
    worst = min(faults, key=lambda mark: round(mark.value, 2))
    sentence = worst.text if worst.value < _SLIGHT else "Nothing is much amiss."
    return Rating(math.prod(mark.value for mark in marks), sentence)


def _safety(safe: dict[str, float]) -> Mark:
    """Of the least safe side. More room than an army needs is worth nothing."""
    share = safe[side := min(safe, key=lambda side: round(safe[side], 2))]
    text = f"There is too little room to hide: {share:.0%} of the zone of {side} is safe at first."
    return Mark(_SPOILT + (1 - _SPOILT) * min(share / _ARMY, 1), text)


def _lanes(lanes: LongShots) -> Mark:
    text = f"Long lanes are open: {lanes.exposure:.0%} of the shots of over {lanes.long:.0f} in"
    longest = f", and the longest is {lanes.longest[0].length:.0f} in" if lanes.longest else ""
    return Mark(1 - lanes.exposure, f"{text}{longest}.")


def _shelter(exposures: dict[str, float]) -> Iterator[Mark]:
    if exposures:
        mean = fmean(exposures.values())
        most = max(exposures, key=lambda name: round(exposures[name], 2))
        text = f"A trooper is {exposures[most]:.0%} exposed at {most}"
        others = f", and {mean:.0%} at the average objective" * (len(exposures) > 1)
        yield Mark(1 - mean, f"{text}{others}.")
