"""Warzone Eternal's Strike Action."""

from collections.abc import Iterator

from geom.games import XYZ, Melee, Reason, Term, named
from geom.games.warzone_eternal.rules import NO_REACTION, WarzoneEternal

OUTNUMBERED = Reason(
    "outnumbered",
    "{target} is also engaged with {others}: {modifier:+} to hit and to damage.",
    "Overwhelming Numbers",
)
FOR_A_CHARGE = 2
CHARGING = Reason("charge", "{source} charges: {modifier:+}.", "Actions, Charge")


@WarzoneEternal.ruling_for(Melee)
class StrikeAction(Melee):
    section = "Strike Action"
    weapon_traits = ("reaction",)

    def _terms(self) -> Iterator[Term]:
        yield from super()._terms()
        friends = self._friends_in_contact
        yield from self._add("friends", len(friends), OUTNUMBERED, others=named(friends))
        if "reaction" in self._weapon.traits and "pinned" in self._attacker.tags:
            yield self._bar(NO_REACTION)
        if self._charged_from and self._blow and not self._was_in_contact(self._charged_from):
            yield from self._add("charge", FOR_A_CHARGE, CHARGING)

    def _was_in_contact(self, start: XYZ) -> bool:
        before = self._referee.moved(self._attacker, start)
        return bool(self._rules.in_contact(before.pair(self._attacker.id, self._victim.id)))
