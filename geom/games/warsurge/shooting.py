"""Warsurge's attacks, by one model or a whole unit, from the table or a transport."""

from collections.abc import Iterator

from geom.games import (
    Clause,
    Fact,
    Model,
    Reason,
    Referee,
    Shooting,
    Shot,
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


@Warsurge.ruling_for(Shooting)
class WarsurgeShooting(Shooting):
    """For a passenger, the source and the target are the transports on the table."""

    rules: Warsurge

    casualties_shoot = True  # Until they are removed (5.15).

    def clauses(self) -> Iterator[Clause]:
        yield self.bar(self._is_removed, REMOVED, shooter=self._shooter)
        is_a_blow = self.is_in_melee & self.is_at_enemy & ~self.is_at_casualty
        yield self.note(is_a_blow, IN_MELEE)
        yield from (clause.unless(is_a_blow) for clause in super().clauses())
        yield self.add("unwieldy", melee_penalty(self.weapon) * self._is_hampered, UNWIELDY)

    @property
    def may_target(self) -> Fact:
        return ~self._is_removed & (self.is_in_melee | super().may_target)

    @lazy
    def distance(self) -> Fact:
        measure = range_from_fire_points if self.riders.source else self.rules.distance
        return measure(self.view)

    @lazy
    def is_in_melee(self) -> Fact:
        def the_target(referee: Referee, shooter: Model, victim: Model | None) -> list[Model]:
            return [victim] if victim and victim.squad in self._engaged(referee, shooter) else []

        return (self.count(the_target) > 0) | self.is_inside

    @property
    def is_inside(self) -> bool:
        shooter, victim = self.riders
        return bool(shooter and victim and fight_inside(shooter, victim))

    @property
    def _is_removed(self) -> Fact:
        return self.is_by_casualty & self.rules.advanced

    def _shooter(self, referee: Referee, shooter: Model, victim: Model | None) -> list[Model]:
        return [self.riders.source or shooter]

    @property
    def _is_hampered(self) -> Fact:
        """Passengers are hampered by a melee inside their transport, not by one outside (6.10)."""
        if rider := self.riders.source:
            others = self.rules.in_play(list(self.referee.scene.models.values()))
            return any(fight_inside(rider, other) for other in others)
        return self.count(lambda referee, shooter, _: self._engaged(referee, shooter)) > 0

    def _engaged(self, referee: Referee, model: Model) -> set[object]:
        if (key := (referee, model.squad)) not in self._squads:
            self._squads[key] = self.rules.engaged_squads(referee, model)
        return self._squads[key]

    @lazy
    def _squads(self) -> dict[object, set[object]]:
        return {}


@Warsurge.ruling_for(Shot)
class WarsurgeShot(Shot):
    _rules: Warsurge
    _shooting: WarsurgeShooting

    @fact
    def range_band(self) -> str | None:
        return self._weapon.band_at(self.distance)

    def _may_fire_out(self, passenger: Model) -> bool:
        post = fires_from(self._referee, passenger, may_nest=self._rules.nested_fire_points)
        return self._shooting.is_inside or bool(post)

    def _may_be_hit(self, passenger: Model) -> bool:
        """Only through fire points, by a unit that is engaged with the transport (6.10)."""
        return bool(self._shooting.is_in_melee) and self._may_fire_out(passenger)
