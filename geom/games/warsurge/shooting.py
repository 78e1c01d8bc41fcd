"""Warsurge's attacks, by one model or a whole unit, from the table or a transport."""

from collections.abc import Iterator

from geom.games import (
    Model,
    Reason,
    Shot,
    Targets,
    Term,
    Weapon,
    fact,
    lazy,
)
from geom.games.warsurge.rules import IN_MELEE, Warsurge
from geom.games.warsurge.transports import fight_inside, fires_from, range_from_fire_points

IN_A_MELEE = {"heavy": -2, "battle": -1}

REMOVED = Reason(
    "removed",
    "{shooter} is a casualty, and in an Advanced game is gone at once.",
    "9.2 Action List",
)
UNWIELDY = Reason(
    "unwieldy",
    "That weapon is {modifier} in a melee.",
    "5.8 Melee: Weapon Types and Dice Modifiers",
)


def melee_penalty(weapon: Weapon) -> int:
    return min((IN_A_MELEE[trait] for trait in weapon.traits), default=0)


@Warsurge.ruling_for(Shot)
class WarsurgeShot(Shot):
    """For a passenger, the shooter and the victim are the transports on the table."""

    _rules: Warsurge

    @fact
    def distance(self) -> float:
        if self._riders.source:
            return float(range_from_fire_points(self._pair))
        return self._range.distance

    @fact
    def range_band(self) -> str | None:
        return self._weapon.band_at(self.distance)

    def _terms(self) -> Iterator[Term]:
        shooter = self._riders.source or self._shooter
        if not self._rules.in_play([shooter]):
            yield self._bar(REMOVED, shooter=shooter.id)
        if self._is_in_melee and self._is_at_enemy and not self._is_at_casualty:
            yield Term(IN_MELEE, "melee")
        else:
            yield from super()._terms()
        if self._is_hampered:
            yield from self._add("unwieldy", melee_penalty(self._weapon), UNWIELDY)

    def _may_fire_out(self, passenger: Model) -> bool:
        may_nest = self._rules.nested_fire_points
        return self._is_inside or bool(fires_from(self._referee, passenger, may_nest=may_nest))

    def _may_be_hit(self, passenger: Model) -> bool:
        """Only through fire points, by a unit that is engaged with the transport (6.10)."""
        return self._is_in_melee and self._may_fire_out(passenger)

    @property
    def _is_inside(self) -> bool:
        shooter, victim = self._riders
        return bool(shooter and victim and fight_inside(shooter, victim))

    @property
    def _is_hampered(self) -> bool:
        """Passengers are hampered by a melee inside their transport, not by one outside (6.10)."""
        if rider := self._riders.source:
            others = self._rules.in_play(list(self._referee.scene.models.values()))
            return any(fight_inside(rider, other) for other in others)
        return bool(self._engaged)

    @property
    def _is_in_melee(self) -> bool:
        return self._is_inside or (self._victim is not None and self._victim.squad in self._engaged)

    @lazy
    def _engaged(self) -> set[object]:
        return self._rules.engaged_squads(self._referee, self._shooter)


@Warsurge.ruling_for(Targets)
class WarsurgeTargets(Targets):
    _rules: Warsurge

    def _is_in_reach(self, enemy: Model) -> bool:
        if not self._rules.in_play([self._shooter]):
            return False
        return enemy.squad in self._engaged_squads or super()._is_in_reach(enemy)

    @lazy
    def _engaged_squads(self) -> set[object]:
        return self._rules.engaged_squads(self._referee, self._shooter)
