"""Eternal War's charges and dive attacks."""

import math
from collections.abc import Collection, Iterator

from geom.games import (
    CONTACT,
    XYZ,
    Caution,
    Charge,
    Model,
    Reason,
    Referee,
    Trace,
    fact,
    lazy,
    within,
)
from geom.games.eternal_war.rules import (
    GROUND_LEVEL,
    HEIGHT_BAND,
    EternalWar,
    bands_of,
    is_climbing,
    is_individual,
    is_vtol,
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
    "cannot-charge", "Only a creature may dive, and {source} is a VTOL.", DIVE.section
)
COLLISION = Reason(
    "collision", "To charge a flying vehicle damages both models.", NO_AIRCRAFT.section
)
NO_BONUS = Reason("no-bonus", "{source} charges upward, so it has no bonus.", "Charge")
NO_VEHICLE_BONUS = Reason(
    "no-bonus", "A vehicle has no bonus for a charge.", "Vehicles: General Close Combat Rules"
)
CLIMBING = Reason("cannot-charge", "{source} is climbing, and can do nothing else.", "Climb")
SURPRISED = Reason(
    "meets-hidden",
    "{source} stops against {by}, which is hidden, and so counts as having charged it.",
    "Charging a Hidden Model",
)
MAY_TEST = Caution(
    "individual", "An Individual may take an LD test to charge another squad. Give passed_test."
)
NEEDS_WEAPON = Caution("needs-weapon", "A vehicle may charge only if it has a close combat weapon.")


def is_crowded(referee: Referee, target: Model, attackers: Collection[Model]) -> bool:
    """A wall at its back halves the room, but leaves enough for one."""
    is_full = _share_taken(target, attackers) > 1
    return is_full or (_needs_all_sides(target, attackers) and referee.has_back_to_a_wall(target))


def _needs_all_sides(target: Model, attackers: Collection[Model]) -> bool:
    return len(attackers) > 1 and _share_taken(target, attackers) > 0.5


def _share_taken(target: Model, attackers: Collection[Model]) -> float:
    return sum(model.size for model in attackers) / (CROWD * target.size)


@EternalWar.ruling_for(Charge)
class EternalWarCharge(Charge):
    section = "Charge"
    goes_round = False
    forbids_by_melee_alone = True

    @fact
    def reasons(self) -> list[Reason]:
        found = [*Charge.reasons.compute(self), *map(self._say, self._remarks())]
        met = self._referee.packed.by_id.get(self.stopped_by or "")
        if met and "hidden" in met.tags and not (self._bans or self._model.is_friend(met)):
            return [self._say(SURPRISED, by=met.id), *found]
        return found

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
        is_passed_over = any(ban.code == "not-nearest" for ban in self._bans)
        if is_passed_over and not self._has_passed_test and is_individual(referee, self._model):
            yield MAY_TEST

    def _may_pass_over(self, enemy: Model) -> bool:
        has_a_choice = self._has_passed_test and is_individual(self._referee, self._model)
        is_of_another_squad = enemy.squad != self._target.squad
        return (has_a_choice and is_of_another_squad) or bool(self._referee.engaged_with(enemy))

    def _forbids(self) -> Iterator[Reason]:
        if is_crowded(self._referee, self._target, self._attackers):
            yield CROWDED
        if is_climbing(self._referee.end_of(self._model)):
            yield CLIMBING
        if self._model.propulsion == "flying":
            yield NO_AIRCRAFT
        elif self._dives and is_vtol(self._model):
            yield NO_VTOL_DIVE
        if self._has_flyer and self._bands_above and not self._dives:
            yield OTHER_BAND

    @property
    def _is_plain(self) -> bool:
        return super()._is_plain and not _needs_all_sides(self._target, self._attackers)

    @property
    def _senses_all(self) -> bool:
        return "sense-presence" in self._model.tags

    @property
    def _altitude(self) -> float | None:
        if not self._movement.flies:
            return None
        is_level = (
            self._meeting_band == self._bands[0][0] and not self._movement.starts_on_the_table
        )
        return self._movement.mover.altitude if is_level else HEIGHT_BAND * self._meeting_band

    @property
    def _has_flyer(self) -> bool:
        return "airborne" in self._model.tags | self._target.tags

    @property
    def _dives(self) -> bool:
        return self._movement.flies and self._bands_above == 1

    @property
    def _is_a_dive(self) -> bool:
        """Only a creature may dive."""
        return self._dives and not is_vtol(self._model)

    @property
    def _first_goes_to(self) -> XYZ | None:
        """A diver comes straight down to the band that it fights in, and then charges. If that
        place is taken, it first flies to over where it will end."""
        if not self._is_a_dive:
            return None
        mover = self._movement.mover
        x, y, z = mover.start
        lower = x, y, HEIGHT_BAND * self._meeting_band
        if not Trace(mover, self._referee.path([lower])).is_barred:
            return lower
        over = *self._finder.straight.trace.arrivals[-1][:2], z
        return over if math.dist(over, mover.start) > CONTACT else None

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
