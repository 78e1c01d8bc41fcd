"""Rulings on whether a unit is keeping together."""

from collections.abc import Iterator
from typing import ClassVar, Self

import numpy as np

from geom.core.hooks import vouches
from geom.measure.body_batch import Flags
from geom.referee.answers import Caution, Reason, fact
from geom.referee.elsewhere import Elsewhere
from geom.referee.nudges import Nudge, into_link
from geom.referee.referee import living
from geom.rulings import Game, Model, Referee, Ruling, Scene, lazy
from geom.sight.ends import Fact
from geom.sight.facts import View


class Coherency(Ruling):
    """A game's subclass says which models are `_together`. Casualties do not count."""

    rule: ClassVar[Reason]

    def __init__(self, referee: Referee, unit: list[Model]) -> None:
        super().__init__(referee)
        self._name = unit[0].unit or unit[0].id
        self._unit, self._members = unit, living(unit)

    @classmethod
    def _lacking(cls) -> Iterator[str]:
        if not hasattr(cls, "rule"):
            yield "`rule`, the Reason that says what keeps a unit together"
        if cls._together is Coherency._together:
            yield "`_together()`, which lists the models that keep the rule"

    @fact
    def coherent(self) -> bool:
        return not self.stranded

    @fact
    def stranded(self) -> list[str]:
        together = self._together() if self._members else []
        return [model.id for model in self._members if model not in together]

    @fact
    def reasons(self) -> list[Reason]:
        return [self.rule]

    @fact
    def warnings(self) -> list[Caution]:
        if (
            len(self._members) < 2
            or "leader" in self._leader.tags
            or self._leader not in self._members
        ):
            return self._near_misses
        no_leader = Caution("no-leader", f"{self._name} has no leader, so {self._leader.id} leads.")
        return [no_leader, *self._near_misses]

    def __str__(self) -> str:
        return f"{self._name}: {'coherent' if self.coherent else 'not coherent'}"

    def _together(self) -> list[Model]:
        raise NotImplementedError

    def _link(self, view: View) -> Fact:
        """Whether a model is near enough to one of the `_anchors`. It finds the near misses."""
        return False

    @property
    def _goes_by_links(self) -> bool:
        """Whether only links and melees decide it, and one more link can do no harm."""
        kind = type(self)
        has_a_link = kind._link is not Coherency._link and vouches(kind, "_link", "_together")
        has_flyer = any("airborne" in model.tags for model in self._members)
        return has_a_link and not has_flyer

    def _anchors(self) -> list[Model]:
        """Those with whom a stranded model needs a link."""
        return [model for model in self._members if model.id not in self.stranded]

    def _nudges(self) -> Iterator[Nudge]:
        if self.stranded and (anchors := self._anchors()):
            for model in self._members:
                if model.id in self.stranded:
                    yield from into_link(self._referee, model, anchors, self._link)

    def _changes(self, again: Self) -> Iterator[str]:
        if again.coherent:
            yield f"make {self._name} coherent"
        elif set(again.stranded) < set(self.stranded):
            yield f"leave only {', '.join(again.stranded)} stranded"

    def _deputy(self) -> Model:
        """Who leads if no living model is tagged as the leader."""
        return self._members[0]

    @property
    def _named_leader(self) -> Model | None:
        """The living model that has the tag, on the table or aboard a transport."""
        squad, listed = self._unit[0].squad, living(self._referee.packed.listed)
        return next((m for m in listed if m.squad == squad and "leader" in m.tags), None)

    @lazy
    def _leader(self) -> Model:
        return next((m for m in self._members if "leader" in m.tags), None) or self._deputy()


def coherent_at(elsewhere: Elsewhere) -> Flags:
    """(places,): whether the model's unit would be. In a game with no such rule, it always is."""
    referee, model, found = elsewhere.referee, elsewhere.model, np.ones(len(elsewhere), bool)
    kind = referee.rules.class_for(Coherency)
    unit = [each for each in referee.packed.listed if each.squad == model.squad]
    if kind is Coherency or len(unit) == 1:
        return found

    def is_coherent(place: int) -> bool:
        there = elsewhere.referee_at(place)
        return kind(there, there.squad_of(model)).coherent

    if not (here := kind(referee, referee.squad_of(model)))._goes_by_links:
        return np.array([*map(is_coherent, range(len(elsewhere)))], bool)
    view = elsewhere.view([*{referee.on_the_table(each) for each in unit} - {model}])
    links = view.each_way(here._link(view)).reshape(len(elsewhere), -1 if len(elsewhere) else 0)
    counts, is_open, has_most = links.sum(axis=1), found.copy(), True
    while is_open.any():  # Each place that is asked about settles those with more links, or fewer.
        waiting, has_most = np.flatnonzero(is_open), not has_most
        place = int(waiting[(-counts if has_most else counts)[waiting].argmin()])
        holds = is_coherent(place)
        follows = (links >= links[place] if holds else links <= links[place]).all(axis=1)
        follows &= is_open & (elsewhere.melees.group == elsewhere.melees.group[place])
        found[follows], is_open[follows] = holds, False
    return found


def ask_coherency(rules: Game, scene: Scene, unit: object) -> Coherency:
    ruling, referee = rules.required(Coherency, "coherency"), Referee(rules, scene)
    return ruling(referee, referee.unit(unit, "unit"))
