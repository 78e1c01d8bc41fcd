"""A weapon's range bands, least range and traits."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from geom.core import parsing
from geom.core.errors import BadValue, as_word, inside, quote
from geom.measure.thresholds import within
from geom.scene.models.model import read_arc


class Weapon(NamedTuple):
    bands: dict[str, float]
    """Nearest first."""
    min_range: float
    traits: frozenset[str]
    arc: float | None = None
    """Its own firing arc in degrees, where that differs from its bearer's."""

    @staticmethod
    def read(ranges: object, min_range: object, traits: object, known: Iterable[str]) -> "Weapon":
        with inside("ranges"):
            bands = _read_ranges(ranges)
        with inside("min_range"):
            nearest = parsing.distance(min_range)
        with inside("weapon"):
            names = parsing.one_or_more(traits, "[anti-tank]")
            read = parsing.one_of("kind of weapon", known)
            return Weapon(bands, nearest, frozenset(parsing.each(names, read, parsing.IN_PYTHON)))

    def band_at(self, distance: float) -> str | None:
        return next((name for name, limit in self.bands.items() if within(distance, limit)), None)

    def reaches(self, distance: Any) -> Any:
        """For one distance or an array. With no bands, no target is too far."""
        farthest = max(self.bands.values(), default=math.inf)
        return within(distance, farthest) & within(self.min_range, distance)

    def with_arc(self, arc: object) -> "Weapon":
        with inside("arc"):
            return self if arc is None else self._replace(arc=read_arc(arc))

    def with_ranges(self, ranges: object, key: str) -> "Weapon":
        with inside(key):
            return self if ranges is None else self._replace(bands=_read_ranges(ranges))


def _read_ranges(ranges: object) -> dict[str, float]:
    bands = {}
    for name, limit in parsing.mapping(ranges, "{short: 12, long: 36}").items():
        with inside(as_word(name)):
            bands[parsing.text(name)] = parsing.distance(limit)
    if len(set(bands.values())) < len(bands):
        raise BadValue(f"two bands of {quote(ranges)} end together. Give each its own limit.")
    return dict(sorted(bands.items(), key=lambda band: band[1]))
