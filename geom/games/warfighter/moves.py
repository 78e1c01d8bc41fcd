"""Warfighter's moves: one card a turn, paid for in discards."""

from collections.abc import Sequence
from itertools import pairwise

from geom.core import parsing
from geom.core.errors import inside
from geom.games.warfighter.attacks import check_on_track
from geom.games.warfighter.rules import Warfighter, location_of
from geom.referee.answers import Caution, Reason, fact
from geom.referee.referee import Referee
from geom.referee.ruling import Ruling
from geom.rulings.move import Move, Order
from geom.scene.models.model import Model
from geom.scene.positions import Position

_SECTION = "Entering a Location"
TOO_FAR = Reason("not-adjacent", "A soldier moves once a turn, to an adjacent card.", _SECTION)
ENTERS = Reason("entrance", "It costs {cost} to enter, less a Movement of {movement:g}.", _SECTION)


@Warfighter.ruling_for(Move)
class WarfighterMove(Ruling):
    """The allowance is the soldier's Movement value."""

    _rules: Warfighter
    manners = ()
    read_allowance = staticmethod(parsing.count)

    def __init__(
        self, referee: Referee, model: Model, waypoints: Sequence[Position], order: Order
    ) -> None:
        super().__init__(referee)
        self._model, self._movement = model, order.allowance
        self._pair = referee.pair(model.id, waypoints[-1])
        self._way = [self._pair.source, *(referee.pair(model.id, at).target for at in waypoints)]
        for end in self._way[1:]:
            check_on_track(source=self._pair.source, path=end)
        self._card = next(r for r in self._pair.regions if r.location == self.location)

    @fact
    def legal(self) -> bool:
        return self.length <= 1

    @fact
    def length(self) -> int:
        """In cards, by way of each waypoint."""
        return sum(
            abs(int(location_of(to)) - int(location_of(at))) for at, to in pairwise(self._way)
        )

    @fact
    def location(self) -> int:
        return int(location_of(self._pair.target))

    @fact
    def cost(self) -> int:
        """The card's Entrance cost, plus that of the hostiles on it (Hostile Penalties)."""
        cost = self._card.entrance or 0
        for name, penalty in self._rules.entrance_penalties:
            with inside("options", "entrance_penalties"):
                hostile = self._pair.model(name)
            cost += penalty * bool(
                location_of(hostile) == self.location and not hostile.has_tag("casualty")
            )
        return cost if self.length else 0

    @fact
    def discards(self) -> int:
        return max(self.cost - int(self._movement), 0)

    @fact
    def reasons(self) -> list[Reason]:
        return [ENTERS.saying(cost=self.cost, movement=self._movement) if self.legal else TOO_FAR]

    @fact
    def warnings(self) -> list[Caution]:
        unknown = Caution("no-entrance", f"{self._card.id} has no entrance cost, and counts as 0.")
        return [unknown] if self._card.entrance is None else []

    def __str__(self) -> str:
        outcome = f"may enter for {self.discards} discards" if self.legal else "may not enter"
        return f"{self._model.id} to {self._card.id}: {outcome}"
