"""Warfighter's moves: one card a turn, paid for in discards."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from geom.core import parsing
from geom.core.errors import BadValue, inside, quote
from geom.games.warfighter.attacks import check_on_track
from geom.games.warfighter.rules import Warfighter, location_of
from geom.moves.paths import Via
from geom.referee.answers import Caution, Reason, fact
from geom.referee.movement import Movement
from geom.referee.ruling import Ruling
from geom.rulings.move import Move
from geom.rulings.reach import Reach
from geom.rulings.route import Route
from geom.scene.positions import XYZ, Position, read_position
from geom.scene.region import Region

_SECTION = "Entering a Location"
TOO_FAR = Reason("not-adjacent", "A soldier moves once a turn, to an adjacent card.", _SECTION)
ENTERS = Reason("entrance", "It costs {cost} to enter, less a Movement of {movement:g}.", _SECTION)


@Warfighter.ruling_for(Movement)
class WarfighterMovement(Movement):
    """The allowance is the soldier's Movement value."""

    manners = ()
    read_allowance = staticmethod(parsing.count)

    @property
    def location(self) -> int:
        source = self.referee.pair(self.model.id, self.model.id).source
        check_on_track(source=source)
        return int(location_of(source))

    @property
    def cards(self) -> dict[int, Region]:
        """By location, in order. Of two with one number, the first counts."""
        regions = list(self.referee.packed.regions.values())[::-1]
        return dict(sorted({r.location: r for r in regions if r.location is not None}.items()))


def middle_of(card: Region) -> Position:
    point = card.footprint.representative_point()
    return Position(point.x, point.y)


@Warfighter.ruling_for(Move)
class WarfighterMove(Ruling):
    _rules: Warfighter

    def __init__(self, movement: Movement, waypoints: Sequence[Position]) -> None:
        super().__init__(referee := movement.referee)
        self._model, self._movement = movement.model, movement.allowance
        self._pair = referee.pair(self._model.id, waypoints[-1])
        self._way = [
            self._pair.source,
            *(referee.pair(self._model.id, at).target for at in waypoints),
        ]
        for end in self._way[1:]:
            check_on_track(source=self._pair.source, path=end)
        self._card = next(r for r in self._pair.regions if r.location == self.location)

    @classmethod
    def along(cls, movement: Movement, path: Sequence[Via], facing: object) -> "WarfighterMove":
        if not all(isinstance(via, Position) for via in path):
            raise BadValue("cards have no jumps or openings. Give a spot on each card.", "path")
        return cls(movement, [via for via in path if isinstance(via, Position)])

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


@Warfighter.ruling_for(Route)
class WarfighterRoute(WarfighterMove):
    def __init__(self, movement: Movement, waypoints: Sequence[Position]) -> None:
        super().__init__(movement, waypoints)
        self._waypoints = waypoints

    @classmethod
    def to(cls, movement: WarfighterMovement, target: object) -> "WarfighterRoute":
        """To a card by its id, or to the one that a spot or a model is on."""
        packed = movement.referee.packed
        with inside("target"):
            if not parsing.is_single(target):
                end = read_position(target)
            elif card := packed.regions.get(parsing.text(target)):
                end = middle_of(card)
            else:
                end = packed.models[packed.seat(target)].at
        check_on_track(target=(there := movement.referee.pair(movement.model.id, end).target))
        start, stop = movement.location, int(location_of(there))
        between = [card for at, card in movement.cards.items() if (at - start) * (at - stop) < 0]
        return cls(movement, [*map(middle_of, between if stop > start else between[::-1]), end])

    @fact
    def waypoints(self) -> list[Any]:
        """A spot on each card on the way."""
        return [list(point[:2]) for point in self._waypoints]


@Warfighter.ruling_for(Reach)
class WarfighterReach(Ruling):
    """Its own card and those next to it. The lists have one item for each."""

    def __init__(self, movement: WarfighterMovement, cell: object) -> None:
        super().__init__(movement.referee)
        self._name, own = movement.model.id, movement.location
        self._spots = [middle_of(card) for at, card in movement.cards.items() if abs(at - own) <= 1]
        self._moves = [WarfighterMove(movement, [spot]) for spot in self._spots]

    @fact
    def locations(self) -> list[int]:
        return [move.location for move in self._moves]

    @fact
    def places(self) -> list[XYZ]:
        """The middle of each card."""
        return [self._referee.scene.position(spot) for spot in self._spots]

    @fact
    def cost(self) -> list[int]:
        return [move.cost for move in self._moves]

    @fact
    def discards(self) -> list[int]:
        return [move.discards for move in self._moves]

    @fact
    def warnings(self) -> list[Caution]:
        return [caution for move in self._moves if move.length for caution in move.warnings]

    def path(self, index: int) -> list[Any]:
        if index not in range(-len(self._spots), len(self._spots)):
            raise BadValue(
                f"there is no place {quote(index)}. Give an index under {len(self._spots)}."
            )
        return [list(self._spots[index][:2])]

    def __str__(self) -> str:
        return f"{self._name} can reach cards {', '.join(map(str, self.locations))}"
