"""Warzone Eternal's Strike Action."""

from collections.abc import Iterator

from geom.games import Melee, Reason, Term, named
from geom.games.warzone_eternal.rules import WarzoneEternal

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

    def _terms(self) -> Iterator[Term]:
        yield from super()._terms()
        friends = self._friends_in_contact
        yield from self._add("friends", len(friends), OUTNUMBERED, others=named(friends))
        if self._charged_from:
            yield from self._add("charge", FOR_A_CHARGE, CHARGING)
