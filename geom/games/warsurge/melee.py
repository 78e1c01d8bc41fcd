"""Warsurge's melees, which are between whole units."""

from collections.abc import Iterator

from geom.games import Blow, Melee, Model, Reason, Term, lazy
from geom.games.warsurge.rules import IN_MELEE, Warsurge
from geom.games.warsurge.shooting import UNWIELDY, melee_penalty

NOT_ENGAGED = Reason("out-of-reach", "The units of {source} and {target} are not in contact.", "")


@Warsurge.ruling_for(Melee)
class WarsurgeMelee(Melee):
    _rules: Warsurge
    section = "4.3 Melee: Engaging in Close Combat"
    weapon_traits = Warsurge.weapon_traits

    @lazy
    def _blows(self) -> dict[Model, Blow]:
        """Any model of an engaged unit strikes, even from the back (5.9). So does a casualty that
        is still in play, as all the attacks of a phase are simultaneous (5.15)."""
        models = self._rules.in_play(list(self._referee.packed.models))
        return {model: Blow(IN_MELEE) for model in models if model.squad in self._engaged}

    def _why_not(self) -> Reason:
        return NOT_ENGAGED

    def _terms(self) -> Iterator[Term]:
        yield from super()._terms()
        yield from self._add("unwieldy", melee_penalty(self._weapon), UNWIELDY)

    @lazy
    def _engaged(self) -> set[object]:
        return self._rules.engaged_squads(self._referee, self._victim)
