"""Warzone Eternal's ambushes, by a shot or by a charge."""

from collections.abc import Iterator

from geom.games import Countercharge, Fact, Model, Reason, Referee, View, Watch, living
from geom.games.warzone_eternal.moves import any_unpinned
from geom.games.warzone_eternal.rules import NO_REACTION, WarzoneEternal

AT_A_FLYER = -4

NO_AMBUSH = Reason("engaged", "{source} is engaged with an enemy that is not pinned.", "")
NO_ENEMY = Reason(
    "not-an-enemy", "An ambush is between living enemies, and {source} and {target} are not.", ""
)
NO_FLIGHT = Reason("cannot-charge", "Only a flyer may charge {target} in flight.", "Actions, Fly")


def bars_to_an_ambush(referee: Referee, model: Model) -> Iterator[Reason]:
    if "pinned" in model.tags:
        yield NO_REACTION
    if any_unpinned(referee.engaged_with(model)):
        yield NO_AMBUSH


@WarzoneEternal.ruling_for(Watch)
class Ambush(Watch):
    section = "Reactions, Ambush"

    def _forbids(self) -> Iterator[Reason]:
        both = [self._watcher, self._mover]
        if self._watcher.is_friend(self._mover) or living(both) != both:
            yield NO_ENEMY
        yield from bars_to_an_ambush(self._referee, self._watcher)

    def _judge(self, view: View) -> tuple[Fact, Fact]:
        """A flying model is in clear sight at -4, except from an enclosed piece (Actions, Fly)."""
        if "airborne" not in self._mover.tags:
            return super()._judge(view)
        if self._referee.pieces_round(self._referee.body_of(self._watcher), "enclosed"):
            return self._rules.levels.index("blocked"), 0
        return self._rules.levels.index("clear"), AT_A_FLYER


@WarzoneEternal.ruling_for(Countercharge)
class AmbushCharge(Countercharge):
    section = Ambush.section
    halts_its_target = True

    def _forbids(self) -> Iterator[Reason]:
        yield from bars_to_an_ambush(self._referee, self._waiter)
        if "airborne" in self._charger.tags and "airborne" not in self._waiter.tags:
            yield NO_FLIGHT
