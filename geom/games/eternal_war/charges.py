"""Eternal War's charges and dive attacks."""

from collections.abc import Iterator

from geom.games import Caution, Charge, Model, Reason, Referee, fact, lazy, within
from geom.games.eternal_war.rules import (
    GROUND_LEVEL,
    HEIGHT_BAND,
    EternalWar,
    bands_of,
    is_climbing,
)

CROWD = 4

CROWDED = Reason(
    "crowded", "There is no room for {source} to fight {target}.", "Size and Close Combat"
)
NO_AIRCRAFT = Reason(
    "cannot-charge", "A flying vehicle may not charge.", "Flying Models: Close Combat"
)
OTHER_BAND = Reason(
    "cannot-charge",
    "{source} must be in the band of {target}, or fly one above it.",
    "Dive Attacks",
)
DIVE = Reason("dive", "{source} dives from the band above.", "Dive Attacks")
NO_VTOL_DIVE = Reason(
    "cannot-charge", "Only a creature may dive, and {source} is a vehicle.", DIVE.section
)
COLLISION = Reason(
    "collision", "To charge a flying vehicle damages both models.", NO_AIRCRAFT.section
)
NO_BONUS = Reason("no-bonus", "{source} charges upward, so it has no bonus.", "Charge")
NO_VEHICLE_BONUS = Reason(
    "no-bonus", "A vehicle has no bonus for a charge.", "Vehicles: General Close Combat Rules"
)
CLIMBING = Reason("cannot-charge", "{source} is climbing, and can do nothing else.", "Climb")
MAY_TEST = Caution(
    "individual", "An Individual may pass an LD test to charge the nearest model of another squad."
)
AT_A_WALL = Caution(
    "back-to-wall", "If the target has its back to the wall, there is no room for this attacker."
)
NEEDS_WEAPON = Caution("needs-weapon", "A vehicle may charge only if it has a close combat weapon.")


@EternalWar.ruling_for(Charge)
class EternalWarCharge(Charge):
    section = "Charge"
    goes_round = False

    @fact
    def reasons(self) -> list[Reason]:
        return [*Charge.reasons.compute(self), *map(self._say, self._remarks())]

    @fact
    def warnings(self) -> list[Caution]:
        return [*Charge.warnings.compute(self), *self._cautions()]

    def _remarks(self) -> Iterator[Reason]:
        if self._is_a_dive:
            yield DIVE
        if self._target.propulsion == "flying" and "airborne" in self._target.tags:
            yield COLLISION
        if self._movement.is_vehicle:
            yield NO_VEHICLE_BONUS
        elif not self._has_flyer and not within(self.path[-1][2] - self.start[2], GROUND_LEVEL):
            yield NO_BONUS

    def _cautions(self) -> Iterator[Caution]:
        referee = self._referee
        if self._movement.is_vehicle:
            yield NEEDS_WEAPON
        is_individual = len(referee.squad_of(self._model)) == 1
        if is_individual and any(ban.code == "not-nearest" for ban in self._bans):
            yield MAY_TEST
        if self.legal and self._size_of_attackers > CROWD * self._target.size / 2:
            target = referee.pair(self._model.id, self._target.id).target
            if target.touches("hard") or target.touches("building"):
                yield AT_A_WALL

    def _may_pass_over(self, enemy: Model) -> bool:
        return bool(self._referee.engaged_with(enemy))

    def _forbids(self) -> Iterator[Reason]:
        if self._size_of_attackers > CROWD * self._target.size:
            yield CROWDED
        if is_climbing(self._referee, self._model):
            yield CLIMBING
        if self._model.propulsion == "flying":
            yield NO_AIRCRAFT
        elif self._dives and self._movement.is_vehicle:
            yield NO_VTOL_DIVE
        if self._has_flyer and self._bands_above and not self._dives:
            yield OTHER_BAND

    @property
    def _senses_all(self) -> bool:
        return "sense-presence" in self._model.tags

    @property
    def _altitude(self) -> float | None:
        return HEIGHT_BAND * self._meeting_band if self._movement.flies else None

    @property
    def _has_flyer(self) -> bool:
        return "airborne" in self._model.tags | self._target.tags

    @property
    def _dives(self) -> bool:
        return self._movement.flies and self._bands_above == 1

    @property
    def _is_a_dive(self) -> bool:
        """Only a creature may dive."""
        return self._dives and not self._movement.is_vehicle

    def _after_descent(self) -> Referee:
        """For the table once a diver has come straight down to the band that it fights in."""
        x, y, _ = self._movement.mover.start
        lower = self._referee.scene.move(self._model.id, at=(x, y, self._altitude))
        return Referee(self._rules, lower)

    @lazy
    def _bands(self) -> tuple[range, range]:
        """Those in which the source fights, and the target."""
        pair = self._referee.pair(self._model.id, self._target.id)
        return bands_of(pair.source), bands_of(pair.target)

    @property
    def _meeting_band(self) -> int:
        """Of the target's bands, the nearest to the source's own."""
        own, theirs = self._bands
        return _nearest(theirs, own[0])

    @property
    def _bands_above(self) -> int:
        """How far the source is above the target's reach. It is negative below its own."""
        return _nearest(self._bands[0], self._meeting_band) - self._meeting_band


def _nearest(bands: range, band: int) -> int:
    return min(max(band, bands[0]), bands[-1])
