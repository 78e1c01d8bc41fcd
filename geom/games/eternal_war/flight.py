"""How Eternal War's flyers change band, land and take off."""

from collections.abc import Iterator

from geom.games import (
    CONTACT,
    Action,
    Ban,
    Feature,
    Flying,
    Movement,
    PriceList,
    Reason,
    Trace,
    lazy,
    within,
)
from geom.games.eternal_war.rules import GROUND_LEVEL, HEIGHT_BAND

ALTITUDE = Reason(
    "altitude",
    "Each height band takes an action, but one descent is free.",
    "Ascending and Descending",
)
MUST_CHANGE_BAND = Reason(
    "engaged", "{source} is engaged with {by}, and breaks away by changing band.", "Break Away"
)
NO_STRIP = Reason(
    "cannot-land", "{source} needs a clear, straight strip as long as its MV.", "Landing Zone"
)
LOSES_HEIGHT = Reason(
    "loses-height",
    "It flies less than its MV, so it drops a band at the end.",
    "Flying Models: Movement",
)


class FlyingMovement(Movement):
    """The part of the game's `Movement` that is for flyers."""

    @property
    def has_rules_for_endings(self) -> bool:
        return self._is_aircraft or self._must_change_band

    def forbids_ending(self, trace: Trace) -> Iterator[Ban]:
        if self._must_change_band and trace.plan and not trace.has(Feature.BAND):
            yield Ban(MUST_CHANGE_BAND, self.engaged_with[0])
        if self._is_aircraft:
            yield from self._without_a_strip(trace)

    def remarks(self, trace: Trace) -> Iterator[Reason]:
        if self._is_aircraft and not trace.lands and not within(self.allowance, trace.plan):
            yield LOSES_HEIGHT

    def _price_flight(self, prices: PriceList) -> None:
        prices.in_plan = True
        prices.band = Action(ALTITUDE)
        prices.flying = Flying(
            band=HEIGHT_BAND,  # Height Bands for Terrain.
            lowest_band=GROUND_LEVEL,
            stopped_in_band=True,
            free_descents=0 if self.engaged_with else 1,  # Ascending and Descending; Break Away.
            goes_one_way=True,
            lands_on_rough=False,  # Landing Zone.
        )

    @lazy
    def _must_change_band(self) -> bool:
        """An engaged flyer flies level only if it can go neither up nor down (Break Away)."""
        if not (self.flies and self.engaged_with):
            return False
        x, y, z = self.mover.start
        heights = [z + HEIGHT_BAND, *[z - HEIGHT_BAND] * (z > HEIGHT_BAND + CONTACT)]
        ways = (Trace(self.mover, self.referee.path([[x, y, height]])) for height in heights)
        return not all(way.is_barred for way in ways)

    def _without_a_strip(self, trace: Trace) -> Iterator[Ban]:
        if trace.lands and not self.has_strip(trace.end, -self.allowance):
            yield Ban(NO_STRIP)
        takes_off = self.starts_on_the_table and trace.has(Feature.BAND)
        if takes_off and not self._has_strip_ahead:
            yield Ban(NO_STRIP)

    @lazy
    def _has_strip_ahead(self) -> bool:
        return self.has_strip(self.mover.body, self.allowance)

    @property
    def _is_aircraft(self) -> bool:
        """Whether it is a Flying Vehicle in the air, and neither a creature nor a VTOL."""
        return self.flies and self.model.propulsion == "flying"
