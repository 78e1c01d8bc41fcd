"""Warzone Eternal's Strike Action."""

from collections.abc import Iterator

from geom.games.warzone_eternal.rules import WarzoneEternal
from geom.referee.answers import Reason
from geom.referee.attempts import Term
from geom.referee.referee import named
from geom.rulings.melee import Melee

OUTNUMBERED = Reason(
    "outnumbered",
    "{target} is also engaged with {others}: {modifier:+} to hit and to damage.",
    "Overwhelming Numbers",
)


@WarzoneEternal.ruling_for(Melee)
class StrikeAction(Melee):
    section = "Strike Action"

    def _terms(self) -> Iterator[Term]:
        yield from super()._terms()
        friends = self._friends_in_contact
        yield from self._add("friends", len(friends), OUTNUMBERED, others=named(friends))
