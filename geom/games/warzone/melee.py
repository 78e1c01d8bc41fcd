"""Warzone's close combat and countercharges."""

from collections.abc import Iterator

from geom.games import (
    XYZ,
    Blow,
    Caution,
    Countercharge,
    Feature,
    Melee,
    Model,
    Opening,
    Reason,
    Term,
    fact,
    named,
    walls_between,
    within,
)
from geom.games.warzone import buildings
from geom.games.warzone.engagement import WIDEST_WALL, hatches_between, wall_fought_over
from geom.games.warzone.rules import Warzone
from geom.games.warzone.shooting import ARC, STALKING

CROWD, CROWD_AT_A_WALL = 4, 2
MOST_HELP = 3
SWORD_OVER_A_WALL = -3
FOR_A_CHARGE = FOR_A_STALKER = 1

_OVER, _MANY = "Close Combat Over Terrain Obstructions", "Multiple Attackers"
OVER_A_WALL = Reason("across-obstruction", "They fight over {across}, which both touch.", _OVER)
THROUGH_A_HATCH = Reason(
    "across-hatch", "They fight through {across}.", "Close Combat Between Adjoining Levels"
)
TOO_WIDE = Reason("too-wide", "The obstruction between them is over 1 in wide.", _OVER)
NOT_CLOSEST = Reason("not-closest", "{source} could get closer to {target} along it.", _OVER)
TOO_TALL = Reason("not-seen", "{source} cannot see {target} over or through it.", _OVER)
BEHIND_GLASS = Reason("out-of-reach", "{source} can see through it, but not reach over it.", _OVER)
SMALL_HATCH = Reason(
    "opening-too-small", "The hatch is too small for either to pass.", THROUGH_A_HATCH.section
)
CROWDED_AT_A_BLOCK = Reason(
    "crowded", "The attackers' Sizes add up to more than that of {target}.", ""
)
IN_THE_AIR = Reason(
    "in-the-air", "There is no close combat in the air.", "Flying Units in Close Combat"
)
CROWDED = Reason("crowded", "The attackers' Sizes are over {times} times that of {target}.", _MANY)
OUTNUMBERED = Reason("outnumbered", "{target} also touches {others}: {modifier:+}.", _MANY)
SHORT_WEAPON = Reason("melee-only", "With only a melee weapon, that is {modifier}.", _OVER)
CHARGING = Reason(
    "charge", "{source} charges: {modifier:+}, and First Strike.", "Bonuses When Charging"
)
SURPRISE = Reason("surprise", "{source} was stalking: {modifier:+} more.", STALKING.section)
OTHER_LEVEL = Reason("no-bonus", "A charge between levels has no bonus.", THROUGH_A_HATCH.section)
FROM_BEHIND = Reason("from-rear", "{target} does not start in front of {source}.", "")
MEETING_AT_A_HATCH = Caution(
    "hatch-between",
    "The book does not say where a countercharge through a hatch meets. Agree on a place.",
)


@Warzone.ruling_for(Melee)
class CloseCombat(Melee):
    _rules: Warzone
    section = "Close Combat"
    battering_section = "Attacking Blocked Access Points"
    weapon_traits = ("melee-only",)

    @staticmethod
    def _forbids_battering(opening: Opening, attackers: list[Model]) -> Iterator[Reason]:
        if len(attackers) > 1 and sum(model.size for model in attackers) > opening.size:
            yield CROWDED_AT_A_BLOCK

    def _find_blow(self, attacker: Model, reach: float) -> Blow | None:
        if "airborne" in attacker.tags | self._victim.tags:
            return None
        if blow := super()._find_blow(attacker, reach):
            return blow
        for hatch in self._hatches_between(attacker):
            if min(attacker.size, self._victim.size) <= hatch.size:
                return Blow(THROUGH_A_HATCH, hatch.id)
        wall = wall_fought_over(self._referee, attacker, self._victim)
        return Blow(OVER_A_WALL, wall) if wall else None

    def _hatches_between(self, attacker: Model) -> list[Opening]:
        return hatches_between(self._pair_from(attacker)) if self._rules.buildings else []

    def _why_not(self) -> Reason:
        if self._pair.has_flyer:
            return IN_THE_AIR
        if self._hatches_between(self._attacker):
            return SMALL_HATCH
        for wall in walls_between(self._referee, self._attacker, self._victim):
            if not within(wall.width, WIDEST_WALL):
                return TOO_WIDE
            if wall.is_glazed:
                return BEHIND_GLASS
            return TOO_TALL if wall.is_closest else NOT_CLOSEST
        return super()._why_not()

    def _terms(self) -> Iterator[Term]:
        yield from super()._terms()
        if "hidden" in self._victim.tags:
            yield self._bar(STALKING)
        if not (blow := self._blows.get(self._attacker)):
            return
        is_over_a_wall = blow.reason is OVER_A_WALL
        over_walls = [model for model, each in self._blows.items() if each.reason is OVER_A_WALL]
        for crowd, times in (self._blows, CROWD), (over_walls, CROWD_AT_A_WALL):
            if self._attacker in crowd and sum(m.size for m in crowd) > times * self._victim.size:
                yield self._bar(CROWDED, times=times)
        friends = self._friends_in_contact
        help_ = min(len(friends), MOST_HELP)
        yield from self._add("friends", help_, OUTNUMBERED, others=named(friends))
        if is_over_a_wall and "melee-only" in self._weapon.traits:
            yield from self._add("obstruction", SWORD_OVER_A_WALL, SHORT_WEAPON)
        if self._charged_from and not is_over_a_wall:
            if blow.reason is THROUGH_A_HATCH or self._is_on_another_level(self._charged_from):
                yield self._note(OTHER_LEVEL)
            else:
                yield from self._add("charge", FOR_A_CHARGE, CHARGING)
            if "hidden" in self._attacker.tags:
                yield from self._add("surprise", FOR_A_STALKER, SURPRISE)

    def _is_on_another_level(self, start: XYZ) -> bool:
        """Of a building, from the one that the source is on now."""
        pair = self._referee.pair(self._attacker.id, start)
        is_indoors = self._rules.buildings and any(buildings.areas_of(pair))
        return is_indoors and not within(pair.vertical, buildings.LEVEL)


@Warzone.ruling_for(Countercharge)
class WarzoneCountercharge(Countercharge):
    section = "Countercharge"

    @fact
    def warnings(self) -> list[Caution]:
        usual: list[Caution] = Countercharge.warnings.compute(self)
        return [*usual, MEETING_AT_A_HATCH] if not self._bans and self._needs_a_hatch else usual

    @property
    def _needs_a_hatch(self) -> bool:
        """Whether either's way goes through one; or they have no way, and one is between them."""
        ways = [charge._cheapest_way for charge in (self._own, self._theirs)]
        if arriving := [way for way in ways if way.arrives]:
            return any(way.trace.has(Feature.HATCH) for way in arriving)
        pair = self._pair
        return bool(
            len(pair.openings) and (pair.openings.is_hatch & buildings.is_between(pair)).any()
        )

    def _forbids(self) -> Iterator[Reason]:
        if not self._is_in_arc(ARC):
            yield FROM_BEHIND
        if "hidden" in self._charger.tags:
            yield STALKING
