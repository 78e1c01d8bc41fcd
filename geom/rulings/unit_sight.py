"""Rulings on sight between two whole units."""

from geom.referee.answers import fact
from geom.referee.arguments import Ranges, UnitId
from geom.referee.referee import living
from geom.rulings import Game, Model, Referee, Ruling, Scene, Weapon, lazy, question


class UnitSight(Ruling):
    """A game's subclass says who sees whom, and what cover the target has."""

    def __init__(
        self, referee: Referee, unit: list[Model], targets: list[Model], weapon: Weapon
    ) -> None:
        super().__init__(referee)
        self._unit, self._targets, self._weapon = unit, targets, weapon

    @fact
    def shooters(self) -> list[str]:
        return [model.id for model in self._seen_by]

    @fact
    def exposed(self) -> list[str]:
        seen = [model for models in self._seen_by.values() for model in models]
        return [model.id for model in living(self._targets) if model in seen]

    @fact
    def covered(self) -> list[str]:
        raise NotImplementedError

    @fact
    def cover_bonus(self) -> int:
        raise NotImplementedError

    @lazy
    def _seen_by(self) -> dict[Model, list[Model]]:
        """Each model that can target one of the unit, and all of the unit that it sees."""
        raise NotImplementedError


@question(example={"source": "marine", "target": "legionnaire", "game": "warsurge"})
def ask_unit_sight(
    rules: Game, scene: Scene, source: UnitId, target: UnitId, *, ranges: Ranges = None
) -> UnitSight:
    """Which models of a unit may shoot at another, and which may be hit (Warsurge)."""
    ruling, referee = rules.required(UnitSight, "unit_sight"), Referee(rules, scene)
    unit, targets = referee.whole_unit(source, "source"), referee.whole_unit(target, "target")
    return ruling(referee, unit, targets, rules.weapon(ranges))
