"""`move`, `route` and `reach` on a track of cards. A game's subclass says what is legal."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

from geom.core import parsing
from geom.core.errors import BadValue, inside, quote
from geom.moves.paths import Via
from geom.referee.answers import fact
from geom.referee.movement import Movement
from geom.referee.track import Track
from geom.rulings import Ruling, lazy
from geom.rulings.move import Move
from geom.scene.positions import XYZ, Position, read_position
from geom.scene.region import Region


class TrackMovement(Movement):
    """The allowance is a whole number."""

    manners = ()
    read_allowance = staticmethod(parsing.count)

    @lazy
    def track(self) -> Track:
        return Track(self.referee)


class TrackMove(Ruling):
    """Stands in for both `Move` and `Route`."""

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
    def along(cls, movement: TrackMovement, path: Sequence[Via], facing: object) -> Self:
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
        return cls(movement, [*map(_middle_of, between if stop > start else between[::-1]), end])

    @fact
    def legal(self) -> bool:
        raise NotImplementedError

    @fact
    def length(self) -> int:
        """In cards, by way of each waypoint."""
        return sum(self._steps(start, stop) for start, stop in pairwise(self._way))

    @fact
    def location(self) -> int:
        return self._way[-1]

    def _steps(self, start: int, stop: int) -> int:
        return abs(stop - start)

    @property
    def _waypoints(self) -> list[Any]:
        return [list(spot[:2]) for spot in self._spots]


class TrackReach(Ruling):
    """The model's own card, and each that it may move to. The lists have one item for each."""

    def __init__(self, movement: TrackMovement, cell: object) -> None:
        super().__init__(movement.referee)
        self._model, self._track = movement.model, movement.track
        self._track.location(self._model, "source")
        move: Any = self._rules.class_for(Move)
        each = [move(movement, [_middle_of(card)]) for card in self._track.cards.values()]
        self._moves = [move for move in each if move.legal]

    @fact
    def locations(self) -> list[int]:
        return [move.location for move in self._moves]

    @fact
    def places(self) -> list[XYZ]:
        """The middle of each card."""
        return [self._referee.scene.position(move._spots[0]) for move in self._moves]

    def path(self, index: int) -> list[Any]:
        if index not in range(-(count := len(self._moves)), count):
            raise BadValue(f"there is no place {quote(index)}. Give an index under {count}.")
        return list(self._moves[index]._waypoints)

    def __str__(self) -> str:
        return f"{self._model.id} can reach cards {', '.join(map(str, self.locations))}"


def _spot_for(movement: Movement, target: object) -> Position:
    packed = movement.referee.packed
    if not parsing.is_single(target):
        return read_position(target)
    if card := packed.regions.get(parsing.text(target)):
        return _middle_of(card)
    return packed.models[packed.seat(target)].at


def _middle_of(card: Region) -> Position:
    point = card.footprint.representative_point()
    return Position(point.x, point.y)
