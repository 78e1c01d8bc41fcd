"""Warsurge's melees, which are between whole units."""

from collections.abc import Iterable, Iterator

from geom.games import Blow, Melee, Model, Reason, Term, lazy
from geom.games.warsurge.rules import IN_MELEE, Warsurge
from geom.games.warsurge.shooting import UNWIELDY, melee_penalty

NOT_ENGAGED = Reason("out-of-reach", "The units of {source} and {target} are not in contact.", "")


@Warsurge.ruling_for(Melee)
class WarsurgeMelee(Melee):
    _rules: Warsurge
    section = "4.3 Melee: Engaging in Close Combat"
    weapon_traits = Warsurge.weapon_traits

    def _who_might_strike(self) -> Iterable[Model]:
        return [model for model in self._referee.packed.models if model.squad in self._engaged]

    def _find_blow(self, attacker: Model, reach: float) -> Blow | None:
        """Any model of an engaged unit strikes, even from the back (5.9)."""
        return Blow(IN_MELEE) if attacker.squad in self._engaged else None

    def _why_not(self) -> Reason:
        return NOT_ENGAGED

    def _terms(self) -> Iterator[Term]:
        yield from super()._terms()
        yield from self._add("unwieldy", melee_penalty(self._weapon), UNWIELDY)

    @lazy
    def _engaged(self) -> set[object]:
        return self._rules.engaged_squads(self._referee, self._victim)
