"""Rulings on which enemies a model could shoot, and which of them it may pick."""

from collections.abc import Sequence
from typing import ClassVar

from geom.measure.thresholds import within
from geom.referee.answers import Reason, fact
from geom.referee.referee import living
from geom.rulings import Game, Model, Referee, Ruling, Scene, Weapon, lazy

_ANY_TARGET = Reason("any-target", "{source} may pick any enemy in sight and range.", "")


class Targets(Ruling):
    """With no rule of priority, any may be picked."""

    weapon_traits: ClassVar[tuple[str, ...]] = ()
    """Beyond those of the game's shots."""

    def __init__(self, referee: Referee, shooter: Model, weapon: Weapon) -> None:
        super().__init__(referee)
        self._shooter = shooter
        self._weapon = weapon

    @fact
    def targets(self) -> list[str]:
        """The enemies in sight and in range, all round, nearest first."""
        return [model.id for model in self._in_reach]

    @fact
    def priority(self) -> list[str]:
        """Those of the `targets` that it may pick."""
        return [model.id for model in self._in_reach if model in self._picks]

    @fact
    def distances(self) -> dict[str, float]:
        return {model.id: self._distance[model] for model in self._in_reach}

    @fact
    def reasons(self) -> list[Reason]:
        why = dict.fromkeys(self._picks[model] for model in self._in_reach if model in self._picks)
        return [reason.saying(source=self._shooter.id) for reason in why]

    def __str__(self) -> str:
        return f"{self._shooter.id} may pick {' or '.join(self.priority) or 'no target'}"

    def _choose(self) -> dict[Model, Reason]:
        """The models that may be picked, and why."""
        any_target = _ANY_TARGET._replace(section=self._rules.shooting_section)
        return dict.fromkeys(self._in_reach, any_target)

    def _is_in_reach(self, enemy: Model) -> bool:
        is_seen = self._level[enemy] != self._rules.levels[-1]
        return is_seen and self._weapon.reaches(self._distance[enemy])

    def _nearest(self, models: Sequence[Model]) -> list[Model]:
        """All that are tied for nearest."""
        least = min((self._distance[model] for model in models), default=0)
        return [model for model in models if within(self._distance[model], least)]

    @lazy
    def _picks(self) -> dict[Model, Reason]:
        return self._choose()

    @lazy
    def _enemies(self) -> list[Model]:
        return living(self._referee.enemies_of(self._shooter))

    @lazy
    def _distance(self) -> dict[Model, float]:
        return self._referee.measure(self._rules.distance, self._shooter, self._enemies)

    @lazy
    def _level(self) -> dict[Model, str]:
        return self._referee.levels(self._shooter, self._enemies)

    @lazy
    def _in_reach(self) -> list[Model]:
        return sorted(filter(self._is_in_reach, self._enemies), key=self._distance.__getitem__)


def ask_targets(
    rules: Game, scene: Scene, source: object, *, ranges: object, min_range: object, weapon: object
) -> Targets:
    ruling, referee = rules.class_for(Targets), Referee(rules, scene)
    gun = rules.weapon(ranges, min_range, weapon, ruling.weapon_traits)
    return ruling(referee, referee.model(source, "source"), gun)
