"""Whether a table makes a good game, and what is worst about it.

Each respect gets a mark from 0 to 1. They are multiplied, since any one fault spoils a game.
"""

import math
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from geom.surveys.balance import Tilt, mean_by_side
from geom.surveys.open_lanes import LongShots
from geom.surveys.zones import Zone

_ARMY = 1 / 3
"""The share of its zone that an army is taken to fill."""
_IN_VIEW = 1 / 2
"""The share of the rest of the table that a zone should see, for there to be a fight."""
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
    zones: list[Zone],
    areas: list[float],
    exposures: dict[str, float],
    lanes: LongShots,
    barred: str | None,
) -> Rating:
    """`areas` are the zones' shares of the table, and `exposures` are by objective. `barred`
    names any route that is lacking, which is the worst of faults."""
    safe = mean_by_side(zones, areas, [zone.safe for zone in zones])
    marks = [_lanes(lanes), _safety(safe), _sight(zones, areas), *_shelter(exposures)]
    faults = [Mark(tilt.balance, tilt.sentence)] * bool(tilt.favours) + marks
    worst = min(faults, key=lambda mark: round(mark.value, 2))
    sentence = worst.text if worst.value < _SLIGHT else "Nothing is much amiss."
    quality = math.prod(mark.value for mark in marks) * (_SPOILT if barred else 1)
    return Rating(quality, barred or sentence)


def _safety(safe: dict[str, float]) -> Mark:
    """Of the least safe side. More room than an army needs is worth nothing."""
    shares = {side: f"{share:.0%}" for side, share in safe.items()}
    side = min(safe, key=safe.__getitem__)
    zone = f"the zone of {side}" if len({*shares.values()}) > 1 else "each side's zone"
    text = f"There is too little room to hide: {shares[side]} of {zone} is safe on the first turn."
    return Mark(_SPOILT + (1 - _SPOILT) * min(safe[side] / _ARMY, 1), text)


def _sight(zones: list[Zone], areas: list[float]) -> Mark:
    sees, own = fmean([zone.sees for zone in zones], areas), fmean(areas, areas)
    beyond = max(sees - own, 0) / (1 - own) if own < 1 else sees
    text = f"Too little is in sight: a zone sees about {beyond:.0%} of the rest of the table."
    return Mark(min(beyond / _IN_VIEW, 1), text)


def _lanes(lanes: LongShots) -> Mark:
    text = f"a trooper is {lanes.exposure:.0%} exposed to shots of over {lanes.long:.0f} in"
    longest = f", and the longest is {lanes.longest[0].length:.0f} in" if lanes.longest else ""
    return Mark(1 - lanes.exposure, f"Long lanes are open: {text}{longest}.")


def _shelter(exposures: dict[str, float]) -> Iterator[Mark]:
    if exposures:
        mean = fmean(exposures.values())
        most = max(exposures, key=lambda name: round(exposures[name], 2))
        text = f"A trooper is {exposures[most]:.0%} exposed at {most}"
        others = f", and {mean:.0%} at the average objective" * (len(exposures) > 1)
        yield Mark(1 - mean, f"{text}{others}.")
