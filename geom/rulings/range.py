"""Rulings on range."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from geom.core.errors import inside
from geom.core.tolerances import CONTACT
from geom.measure.landmarks import Landmark
from geom.measure.thresholds import within
from geom.referee.answers import Caution, Reason, fact
from geom.referee.nudges import Nudge, into_contact, into_range
from geom.referee.unit_pairs import best_pair
from geom.rulings import Game, Pair, PairRuling, Referee, Scene, Weapon


class Range(PairRuling):
    def __init__(self, referee: Referee, pair: Pair, weapon: Weapon) -> None:
        super().__init__(referee, pair)
        self._weapon = weapon
        self._landmark: Landmark | None = None
        """What the target is the nearest point of, if it is no model or spot."""

    @fact
    def distance(self) -> float:
        """By the game's own way of measuring."""
        return float(self._rules.distance(self._pair))

    @fact
    def horizontal(self) -> float:
        """The gap between the bases in plan."""
        return float(self._pair.horizontal)

    @fact
    def vertical(self) -> float:
        """The difference in height between the bases."""
        return float(self._pair.vertical)

    @fact
    def contact(self) -> bool:
        if self._landmark:
            is_inches = self._rules.measured_in == "in"
            return bool(within(self._pair.straight if is_inches else self.distance, CONTACT))
        return bool(self._rules.in_contact(self._pair))

    @fact
    def range_band(self) -> str | None:
        """The nearest band that reaches. None if none does, or if no bands are known."""
        if self._rules.contact_band and self.contact:
            return self._rules.contact_band
        return self._weapon.band_at(self.distance)

    @fact
    def pair(self) -> list[str | None]:
        return self._ids

    @fact
    def reasons(self) -> list[Reason]:
        return [self._say(self._rules.measuring)]

    @fact
    def warnings(self) -> list[Caution]:
        return self._near_misses

    def __str__(self) -> str:
        band = f", {self.range_band or 'out of'} range" if self._weapon.bands else ""
        measure = f"{self.distance:.4g} {self._rules.measured_in}"
        return f"{self._heading()}: {measure}{', in contact' if self.contact else band}"

    def _nudges(self) -> Iterator[Nudge]:
        if not self.contact:
            name = (self._landmark or self._pair.target).name
            yield from into_range(self._referee, self._pair, self._weapon, name)
            yield from into_contact(self._referee, self._pair, name)

    def _changes(self, again: Self) -> Iterator[str]:
        if again.contact:
            yield "put them in contact"
        elif again.range_band not in (None, self.range_band):
            yield f"make it {again.range_band} range"

    def _heading(self) -> str:
        return f"{self._pair.source.name} to {(self._landmark or self._pair.target).name}"


def _nearest_point(referee: Referee, source: object, landmark: Landmark) -> list[float]:
    """In a game of cards, its middle: the nearest point of one card may be on the next."""
    if referee.rules.measured_in != "in":
        return [*landmark.outline.representative_point().coords[0], 0.0]
    end = referee.pair(source, source).source
    if end.model:
        return list(landmark.nearest_to_bases([end.model], referee.body_of(end.model))[0].tolist())
    return list(landmark.nearest_to_points(np.array([end.position]))[0].tolist())


def ask_range(
    rules: Game, scene: Scene, source: object, target: object, *, ranges: object
) -> Range:
    referee = Referee(rules, scene)
    with inside("target"):
        landmark = referee.landmark(target)

    def rule(one: object, other: object) -> Range:
        pair = referee.pair(one, _nearest_point(referee, one, landmark) if landmark else other)
        ruling = rules.class_for(Range)(referee, pair, rules.weapon(ranges))
        ruling._landmark = landmark
        return ruling

    return best_pair(referee, source, target, rule, lambda each: (each.distance, not each.contact))
