"""Warfighter's moves: one card a turn, paid for in discards."""

from typing import Any

from geom.games import (
    Caution,
    Move,
    Movement,
    Reach,
    Reason,
    Route,
    TrackMove,
    TrackMovement,
    TrackReach,
    fact,
)
from geom.games.warfighter.mission import MissionPath
from geom.games.warfighter.rules import Warfighter

_SECTION, _ACTIVATING = "Entering a Location", "Activate the Objective Card"
TOO_FAR = Reason("not-adjacent", "A soldier moves once a turn, to an adjacent card.", _SECTION)
NOT_LAID = Reason("not-laid", "That space has no Location card yet.", _SECTION)
INACTIVE = Reason("inactive", "The Objective is not yet active.", _ACTIVATING)
ENTERS = Reason("entrance", "It costs {cost} to enter, less a Movement of {movement}.", _SECTION)
EXTRACTS = Reason("extraction", "The Extraction card is one move from any.", "Extraction Cards")
NIGHT = Reason("night-entrance", "Night adds {night}, which Movement cannot pay.", "Location Cards")
K9 = Reason("k9", "The handler pays for the K9 too, whose Movement is {k9}.", "K9 Mission")
OBSTACLE = Reason(
    "obstacle",
    "The first soldier in rolls to detect the obstacle. If it does, it may go back for free.",
    "Obstacles (Fail)",
)
MAY_LAY = Reason("may-lay", "A card may be laid in space {at}.", "Play a Location Card")
MAY_ACTIVATE = Reason("may-activate", "The Objective, card {at}, may be activated.", _ACTIVATING)

Warfighter.ruling_for(Movement)(TrackMovement)


@Warfighter.ruling_for(Move)
class WarfighterMove(TrackMove):
    """The allowance is the soldier's Movement value."""

    _rules: Warfighter

    @fact
    def legal(self) -> bool:
        return self._bar is None

    @fact
    def cost(self) -> int:
        """The card's Entrance cost, plus that of the hostiles on it (Hostile Penalties)."""
        track, cost = self._track, self._card.entrance or 0
        for name, penalty in self._rules.entrance_penalties:
            if track.locations.get(track.named("entrance_penalties", name)) == self.location:
                cost += penalty
        return cost if self.length else 0

    @fact
    def discards(self) -> int:
        return sum(max(self.cost - each, 0) for each in self._movements) + self.night_discards

    @fact
    def night_discards(self) -> int:
        """Those of the `discards` that are for the Night Entrance penalty."""
        return self._card.night_entrance * len(self._movements) if self.length else 0

    @fact
    def obstacle(self) -> bool:
        """Whether it is the first soldier onto a card that has one."""
        is_first = self.location not in self._track.friends_of(self._model).values()
        return self._enters and self._card.obstacle and is_first

    @fact
    def heard_by(self) -> list[str]:
        """The enemies on the card that it enters (Noise Track)."""
        enemies = self._track.enemies_of(self._model) if self._enters else {}
        return [enemy.id for enemy, at in enemies.items() if at == self.location]

    @fact
    def reasons(self) -> list[Reason]:
        if self._bar:
            return [self._bar]
        each = {
            ENTERS: True,
            EXTRACTS: self.length < abs(self.location - self._way[0]),
            NIGHT: self.night_discards > 0,
            K9: self._enters and len(self._movements) > 1,
            OBSTACLE: self.obstacle,
        }
        values = {"cost": self.cost, "movement": self._allowance, "night": self.night_discards}
        return [r.saying(k9=self._movements[-1], **values) for r, holds in each.items() if holds]

    @fact
    def warnings(self) -> list[Caution]:
        unknown = Caution("no-entrance", f"{self._card.id} has no entrance cost, and counts as 0.")
        return [unknown] if self._card.entrance is None and self._card.card != "empty" else []

    def __str__(self) -> str:
        outcome = f"may enter for {self.discards} discards" if self.legal else "may not enter"
        return f"{self._model.id} to {self._card.id}: {outcome}"

    @property
    def _bar(self) -> Reason | None:
        if self.length > 1:
            return TOO_FAR
        if self.length and self._card.card == "empty":
            return NOT_LAID
        return INACTIVE if self.length and self._card.inactive else None

    @property
    def _enters(self) -> bool:
        return self.legal and self.length > 0

    @property
    def _movements(self) -> list[int]:
        """The soldier's Movement value, and its K9's if it is a handler."""
        dogs = {self._track.named("k9_movement", n): value for n, value in self._rules.k9_movement}
        return [self._allowance, dogs[self._model]] if self._model in dogs else [self._allowance]

    def _steps(self, start: int, stop: int) -> int:
        ends = self._track.cards[start].card, self._track.cards[stop].card
        has_shortcut = self._rules.extracting and "extraction" in ends
        return int(start != stop) if has_shortcut else abs(stop - start)


@Warfighter.ruling_for(Route)
class WarfighterRoute(WarfighterMove):
    @fact
    def waypoints(self) -> list[Any]:
        """A spot on each card on the way."""
        return self._waypoints


@Warfighter.ruling_for(Reach)
class WarfighterReach(TrackReach):
    _rules: Warfighter

    @fact
    def cost(self) -> list[int]:
        return [move.cost for move in self._moves]

    @fact
    def discards(self) -> list[int]:
        return [move.discards for move in self._moves]

    @fact
    def next_location(self) -> int | None:
        """Where its side may now lay a card, or activate the Objective."""
        return self._path.next_space if self._is_at_front else None

    @fact
    def reasons(self) -> list[Reason]:
        if (at := self.next_location) is None:
            return []
        card = self._track.cards.get(at)
        return [(MAY_ACTIVATE if card and card.inactive else MAY_LAY).saying(at=at)]

    @fact
    def warnings(self) -> list[Caution]:
        found = [caution for move in self._moves if move.length for caution in move.warnings]
        is_complete = self._is_at_front and self.next_location is None
        return [*found, *self._path.assumptions()] if is_complete else found

    @property
    def _path(self) -> MissionPath:
        return MissionPath(self._track, self._rules.mission)

    @property
    def _is_at_front(self) -> bool:
        """Whether its side has a soldier on the front-most card."""
        return self._path.front_most in self._track.friends_of(self._model).values()
