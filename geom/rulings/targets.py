"""Rulings on which enemies a model could shoot, and which of them it may pick."""

from collections.abc import Sequence
from itertools import compress
from typing import ClassVar

import numpy as np

from geom.measure.thresholds import within
from geom.referee.answers import Reason, fact
from geom.referee.clauses import Attack, Shooting
from geom.referee.elsewhere import InMelee
from geom.referee.priority import Priority
from geom.referee.referee import living
from geom.rulings import Game, Model, Referee, Ruling, Scene, Weapon, lazy
from geom.sight.ends import Fact


class Targets(Ruling):
    """It says in words what the game's `Priority` rules. A game's subclass adds fields, and any
    rule that cannot be written over facts."""

    weapon_traits: ClassVar[tuple[str, ...]] = ()
    """Beyond those of the game's shots."""

    _goes_by_priority: ClassVar[bool] = True
    """Whether `_choose` and `_is_in_reach` only repeat its `Priority`."""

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
        is_target = self._priority.each(set(self._in_reach).__contains__)[None]
        picks: dict[Model, Reason] = {}
        for holds, reason in self._priority.picks(is_target):
            picks = dict.fromkeys(self._those(holds), reason) | picks
        return picks

    def _is_in_reach(self, enemy: Model) -> bool:
        return enemy in self._targets

    def _those(self, holds: Fact) -> list[Model]:
        """The enemies for which a fact of its `Priority` holds."""
        return [*compress(self._enemies, np.broadcast_to(holds, (1, len(self._enemies)))[0])]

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
        return dict(zip(self._enemies, self._priority.distance[0].tolist(), strict=True))

    @lazy
    def _priority(self) -> Priority:
        referee, shooter, enemies = self._referee, self._shooter, self._enemies

        def count(those: InMelee) -> Fact:
            return np.array([len(those(referee, shooter, enemy)) for enemy in enemies], int)[
                :, None
            ]

        view = referee.view_of(shooter, enemies)
        shots = self._rules.class_for(Shooting)(referee, view, Attack(self._weapon), count)
        shots.look_only_at(view.outward(shots.is_in_range))
        pairs = np.arange(len(enemies))[None]
        return self._rules.class_for(Priority)(shots, shooter, enemies, pairs)

    @lazy
    def _targets(self) -> set[Model]:
        return set(self._those(self._priority.targets))

    @lazy
    def _in_reach(self) -> list[Model]:
        return sorted(filter(self._is_in_reach, self._enemies), key=self._distance.__getitem__)


def ask_targets(
    rules: Game, scene: Scene, source: object, *, ranges: object, min_range: object, weapon: object
) -> Targets:
    ruling, referee = rules.class_for(Targets), Referee(rules, scene)
    gun = rules.weapon(ranges, min_range, weapon, ruling.weapon_traits)
    return ruling(referee, referee.model(source, "source"), gun)
