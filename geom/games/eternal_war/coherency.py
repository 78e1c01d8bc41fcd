"""Eternal War's squad coherency."""

from geom.games import Coherency, Fact, Model, Reason, View, lazy
from geom.games.eternal_war.rules import EternalWar, bands_apart


@EternalWar.ruling_for(Coherency)
class Chain(Coherency):
    _rules: EternalWar
    rule = Reason(
        "chain-from-leader",
        "A chain of short gaps must link each model to the leader, unless the squad is in melee.",
        "Squad Structure Coherency",
    )

    def _together(self) -> list[Model]:
        referee, leader = self._referee, self._leader
        if any(map(referee.engaged_with, self._members)):
            return self._members
        in_band = referee.those(
            lambda view: ~view.has_flyer | (bands_apart(view) <= 1), leader, self._members
        )
        return referee.chain(self._link, leader, in_band)

    def _link(self, view: View) -> Fact:
        return self._rules.linked(view)

    @lazy
    def _leader(self) -> Model:
        """A leader who rides leads from its transport (Armored Personnel Carriers)."""
        rider = self._named_leader
        if rider and rider.aboard:
            return self._referee.transports_of(rider)[-1]
        return Coherency._leader.compute(self)
