"""Rulings on a look for a hidden model, and on whether it may hide."""

from collections.abc import Iterable, Iterator
from typing import Self

from geom.referee.answers import Caution, Reason, fact
from geom.referee.arguments import ModelId
from geom.referee.attempts import Attempt, Term
from geom.referee.nudges import Nudge
from geom.rulings import Game, Model, Referee, Scene, lazy, question
from geom.rulings.sight import sight_between

_NOT_AN_ENEMY = Reason("not-an-enemy", "{target} is not a living enemy of {source}.", "")


class Spotting(Attempt):
    """As it stands, it needs sight of an enemy. A game's subclass adds to the `_terms`."""

    def __init__(self, referee: Referee, spotter: Model, sought: Model) -> None:
        super().__init__(referee, referee.pair(spotter.id, sought.id))
        self._spotter, self._sought = spotter, sought
        self._sight = sight_between(referee, self._pair)

    @lazy
    def may_hide(self) -> bool:
        """Whether the target may go into hiding where it is, given all its enemies."""
        return self._may_hide()

    @fact
    def warnings(self) -> list[Caution]:
        return [*self._sight.warnings, *self._rules.needs(self._spotter), *self._near_misses]

    def __str__(self) -> str:
        outcome = f"may try to spot, at {self.modifier:+}" if self.allowed else "may not spot"
        return f"{self._heading()}: {outcome}"

    def _terms(self) -> Iterator[Term]:
        why = self._sight.reasons[0]
        yield Term(why, "sight" if self._sight.visible else None)
        if self._spotter.is_friend(self._sought) or "casualty" in self._sought.tags:
            yield self._bar(_NOT_AN_ENEMY)

    def _nudges(self) -> Iterable[Nudge]:
        return () if self.allowed else self._into_arc()

    def _changes(self, again: Self) -> Iterable[str]:
        return ["let it try to spot"] if again.allowed else []

    def _may_hide(self) -> bool:
        return True


@question(
    example={"source": "marine", "target": "legionnaire", "game": "eternal-war"},
    on_request={"may_hide": "Also say whether the target may go into hiding."},
)
def ask_spotting(rules: Game, scene: Scene, source: ModelId, target: ModelId) -> Spotting:
    """Whether the source may try to spot the target, and at what modifier (Eternal War)."""
    ruling, referee = rules.required(Spotting, "spotting"), Referee(rules, scene)
    return ruling(referee, referee.model(source, "source"), referee.model(target, "target"))
