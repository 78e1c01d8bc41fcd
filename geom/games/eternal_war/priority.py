"""Eternal War's target priority, and the abilities that override it."""

from geom.games import Lob, Model, Reason, Targets, fact, lazy, within
from geom.games.eternal_war.indirect import EternalWarIndirect
from geom.games.eternal_war.rules import EternalWar, is_individual
from geom.games.eternal_war.shooting import EternalWarShot, is_hidden_from, senses_through_terrain

JOINS_SQUAD = 4
MUCH_LARGER = 2
TOO_NEAR_FOR_GRUNTS, TOO_NEAR_FOR_ELITES = 12, 6

_PRIORITY = "Targeting Priorities"
NEAREST = Reason("nearest", "{source} must pick the nearest model of the nearest squad.", _PRIORITY)
UNCOVERED = Reason("past-cover", "It may pass over that squad's models in cover.", _PRIORITY)
LARGER = Reason(
    "much-larger", "It may pick the nearest enemy two Sizes larger than itself.", _PRIORITY
)
ANOTHER_SQUAD = Reason("tactical-sense", "It may pick another squad.", "Tactical Sense")
PRESSED = Reason(
    "no-tactical-sense", "An enemy is too near for it to use Tactical Sense.", "Tactical Sense"
)
SNIPING = Reason("sniper", "Having aimed twice, it may pick any model of the squad.", "Sniper")


@EternalWar.ruling_for(Targets)
class EternalWarTargets(Targets):
    weapon_traits = ("indirect",)

    @fact
    def reasons(self) -> list[Reason]:
        is_barred = self._has_tactical_sense and self._is_pressed
        return [*Targets.reasons.compute(self), *([PRESSED] if is_barred else [])]

    def _is_in_reach(self, enemy: Model) -> bool:
        """Models that leave no lane block sight (Firing Through Friendly Models)."""
        if "indirect" in self._weapon.traits:
            pair = self._referee.pair(self._shooter.id, enemy.id)
            return EternalWarIndirect(self._referee, pair, self._weapon, Lob()).can_be_shelled
        if senses_through_terrain(self._shooter, self._weapon):
            return self._weapon.reaches(self._distance[enemy])
        if is_hidden_from(self._shooter, enemy) or not super()._is_in_reach(enemy):
            return False
        pair = self._referee.pair(self._shooter.id, enemy.id)
        return not EternalWarShot(self._referee, pair, self._weapon).lane

    def _choose(self) -> dict[Model, Reason]:
        enemies = self._in_reach
        larger = [enemy for enemy in enemies if enemy.size >= self._shooter.size + MUCH_LARGER]
        squads = {enemy: self._counts_with(enemy).squad for enemy in enemies}
        nearest = {squads[enemy] for enemy in self._nearest(enemies)}
        may_shift = self._has_tactical_sense and not self._is_pressed
        picks: dict[Model, Reason] = {}
        for key in set(squads.values()) if may_shift else nearest:
            squad = [enemy for enemy in enemies if squads[enemy] == key]
            uncovered = [enemy for enemy in squad if self._level[enemy] == "clear"]
            if self._has_sniped("aimed-twice"):
                picks |= dict.fromkeys(squad, SNIPING)
            picks |= dict.fromkeys(self._nearest(uncovered), UNCOVERED)
            if key not in nearest:
                picks |= dict.fromkeys(self._nearest(squad), ANOTHER_SQUAD)
        picks = dict.fromkeys(self._nearest(larger), LARGER) | picks
        return picks | dict.fromkeys(self._nearest(enemies), NEAREST)

    def _has_sniped(self, *aims: str) -> bool:
        return "sniper" in self._shooter.tags and not self._weapon.traits.isdisjoint(aims)

    @property
    def _has_tactical_sense(self) -> bool:
        return "tactical-sense" in self._weapon.traits or self._has_sniped("aimed", "aimed-twice")

    @lazy
    def _is_pressed(self) -> bool:
        """Whether an enemy is near enough to bar Tactical Sense. An Individual is never barred."""
        if is_individual(self._referee, self._shooter):
            return False
        is_elite = (self._weapon.traits | self._shooter.tags) & {"elite", "support", "vehicle"}
        limit = TOO_NEAR_FOR_ELITES if is_elite else TOO_NEAR_FOR_GRUNTS
        steady = [enemy for enemy in self._enemies if "panicked" not in enemy.tags]
        return any(within(self._distance[enemy], limit) for enemy in steady)

    def _counts_with(self, enemy: Model) -> Model:
        """An Individual close to its own squads counts with whichever is nearest the shooter."""
        if enemy in self._troops:
            return enemy
        friends, distance = [*filter(enemy.is_friend, self._troops)], self._rules.distance
        close = self._referee.those(lambda v: within(distance(v), JOINS_SQUAD), enemy, friends)
        squads = {model.squad for model in close}
        return next(iter(self._nearest([m for m in friends if m.squad in squads])), enemy)

    @lazy
    def _troops(self) -> dict[Model, None]:
        """The enemies that are not Individuals."""
        return dict.fromkeys(m for m in self._enemies if not is_individual(self._referee, m))
