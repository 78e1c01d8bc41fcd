"""A weapon's range bands, least range and traits."""

from collections.abc import Iterable
from typing import NamedTuple

from geom.core import parsing
from geom.core.errors import BadValue, as_word, inside, quote
from geom.measure.thresholds import within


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

    def reaches(self, distance: float) -> bool:
        """With no bands, no target is too far."""
        is_near_enough = not self.bands or self.band_at(distance) is not None
        return is_near_enough and bool(within(self.min_range, distance))


def _read_ranges(ranges: object) -> dict[str, float]:
    bands = {}
    for name, limit in parsing.mapping(ranges, "{short: 12, long: 36}").items():
        with inside(as_word(name)):
            bands[parsing.text(name)] = parsing.distance(limit)
    if len(set(bands.values())) < len(bands):
        raise BadValue(f"two bands of {quote(ranges)} end together. Give each its own limit.")
    return dict(sorted(bands.items(), key=lambda band: band[1]))
