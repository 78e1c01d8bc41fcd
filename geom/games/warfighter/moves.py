"""Warfighter's moves: one card a turn, paid for in discards."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

from geom.games import (
    BadValue,
    Caution,
    Move,
    Movement,
    Position,
    Reason,
    Region,
    Route,
    Ruling,
    fact,
    inside,
    lazy,
    parsing,
    read_position,
)
from geom.games.warfighter.rules import Warfighter
from geom.games.warfighter.track import Track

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
HOSTILE = Reason("hostile", "A hostile moves only to close the range.", "Hostiles Close Range")


@Warfighter.ruling_for(Movement)
class TrackMovement(Movement):
    """The allowance is a whole number."""

    manners = ()
    read_allowance = staticmethod(parsing.count)

    @lazy
    def track(self) -> Track:
        return Track(self.referee)


@Warfighter.ruling_for(Move)
class WarfighterMove(Ruling):
    """The allowance is the soldier's Movement value."""

    _rules: Warfighter

    def __init__(self, movement: TrackMovement, spots: Sequence[Position]) -> None:
        super().__init__(referee := movement.referee)
        self._model, self._allowance = movement.model, int(movement.allowance)
        self._track, self._spots = movement.track, spots
        self._way = [self._track.location(self._model, "source")]
        for spot in spots:
            Track.check(path=(end := referee.pair(self._model.id, spot).target))
            self._way.append(int(Track.location_of(end)))
        self._card = self._track.cards[self.location]

    @classmethod
    def along(cls, movement: TrackMovement, path: Sequence[object], facing: object) -> Self:
        if not all(isinstance(via, Position) for via in path):
            raise BadValue("cards have no jumps or openings. Give a spot on each card.", "path")
        return cls(movement, [via for via in path if isinstance(via, Position)])

    @classmethod
    def to(cls, movement: TrackMovement, target: object) -> Self:
        """To a card by its id, or to the one that a spot or a model is on."""
        with inside("target"):
            end = _spot_for(movement, target)
        Track.check(target=movement.referee.pair(movement.model.id, end).target)
        if (direct := cls(movement, [end])).length <= 1:
            return direct
        (start, stop), cards = direct._way, movement.track.cards
        between = [card for at, card in cards.items() if (at - start) * (at - stop) < 0]
        return cls(movement, [*map(middle_of, between if stop > start else between[::-1]), end])

    @fact
    def length(self) -> int:
        """In cards, by way of each waypoint."""
        return sum(self._steps(start, stop) for start, stop in pairwise(self._way))

    @fact
    def location(self) -> int:
        return self._way[-1]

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
        if self.length and self._model.side == self._rules.hostile_side:
            return HOSTILE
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

    @property
    def _waypoints(self) -> list[Any]:
        return [list(spot[:2]) for spot in self._spots]


@Warfighter.ruling_for(Route)
class WarfighterRoute(WarfighterMove):
    @fact
    def waypoints(self) -> list[Any]:
        """A spot on each card on the way."""
        return self._waypoints


def _spot_for(movement: Movement, target: object) -> Position:
    packed = movement.referee.packed
    if not parsing.is_single(target):
        return read_position(target)
    if card := packed.regions.get(parsing.text(target)):
        return middle_of(card)
    return packed.models[packed.seat(target)].at


def middle_of(card: Region) -> Position:
    point = card.footprint.representative_point()
    return Position(point.x, point.y)
