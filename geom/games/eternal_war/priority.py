"""Eternal War's target priority, and the abilities that override it."""

from collections.abc import Iterator

from geom.games import Attack, Fact, Lob, Model, Priority, Reason, Targets, fact, lazy, within
from geom.games.eternal_war.indirect import EternalWarIndirect
from geom.games.eternal_war.rules import EternalWar, is_individual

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


@EternalWar.ruling_for(Priority)
class EternalWarPriority(Priority):
    def picks(self, targets: Fact) -> Iterator[tuple[Fact, Reason]]:
        yield (nearest := self.nearest(targets)), NEAREST
        squads = self._squads_counted_with()
        in_nearest_squad = self.any(nearest, by=squads)
        choices = targets & in_nearest_squad
        if self.has_tactical_sense:
            choices = targets & (in_nearest_squad | ~self.is_pressed)
            yield self.nearest(choices, by=squads) & ~in_nearest_squad, ANOTHER_SQUAD
        yield self.nearest(choices & self.of(self.shots.has_level("clear")), by=squads), UNCOVERED
        if self._has_sniped("aimed-twice"):
            yield choices, SNIPING
        is_larger = self.of(self.shots.target.size) >= self.shooter.size + MUCH_LARGER
        yield self.nearest(targets & is_larger), LARGER

    @property
    def targets(self) -> Fact:
        """Only `targets` takes a lobbed weapon, so the shooter is where the scene has it."""
        if "indirect" in self.weapon.traits:
            return self.each(self._can_be_shelled) & self.of(~self.shots.is_down)
        return super().targets

    @property
    def has_tactical_sense(self) -> bool:
        return "tactical-sense" in self.weapon.traits or self._has_sniped("aimed", "aimed-twice")

    @lazy
    def is_pressed(self) -> Fact:
        """Whether an enemy is near enough to bar Tactical Sense. An Individual is never barred."""
        is_elite = (self.weapon.traits | self.shooter.tags) & {"elite", "support", "vehicle"}
        limit = TOO_NEAR_FOR_ELITES if is_elite else TOO_NEAR_FOR_GRUNTS
        is_near = within(self.least(self.of(~self.shots.target.has_tag("panicked"))), limit)
        return is_near & (not is_individual(self.referee, self.shooter))

    def _can_be_shelled(self, enemy: Model) -> bool:
        pair = self.referee.pair(self.shooter.id, enemy.id)
        return EternalWarIndirect(self.referee, pair, Attack(self.weapon), Lob()).can_be_shelled

    def _has_sniped(self, *aims: str) -> bool:
        return "sniper" in self.shooter.tags and not self.weapon.traits.isdisjoint(aims)

    def _squads_counted_with(self) -> Fact:
        """An Individual close to its own squads counts with whichever is nearest the shooter."""
        referee, squads = self.referee, self.squads.copy()
        troops = dict.fromkeys(m for m in self.enemies if not is_individual(referee, m))
        for column, enemy in enumerate(self.enemies if troops else ()):
            if enemy not in troops and (mates := self._squads_near(enemy, [*troops])):
                squads[:, column] = self.of_nearest(self.squads, self.each(mates.__contains__))
        return squads

    def _squads_near(self, individual: Model, troops: list[Model]) -> set[Model]:
        """The whole of each squad that it is close to."""
        distance, friends = self.referee.rules.distance, [*filter(individual.is_friend, troops)]
        close = self.referee.those(lambda v: within(distance(v), JOINS_SQUAD), individual, friends)
        squads = {model.squad for model in close}
        return {model for model in friends if model.squad in squads}


@EternalWar.ruling_for(Targets)
class EternalWarTargets(Targets):
    _priority: EternalWarPriority
    weapon_traits = ("indirect",)

    @fact
    def reasons(self) -> list[Reason]:
        is_barred = self._priority.has_tactical_sense and self._priority.is_pressed.any()
        return [*Targets.reasons.compute(self), *([PRESSED] if is_barred else [])]
