"""The cards that a soldier may move to, and the one that its side may lay."""

from typing import Any

from geom.games import XYZ, BadValue, Caution, Reach, Reason, Ruling, fact, quote
from geom.games.warfighter.mission import MissionPath
from geom.games.warfighter.moves import INACTIVE, TrackMovement, WarfighterMove, middle_of
from geom.games.warfighter.rules import Warfighter

MAY_LAY = Reason("may-lay", "A card may be laid in space {at}.", "Play a Location Card")
MAY_ACTIVATE = Reason(
    "may-activate", "The Objective, card {at}, may be activated.", INACTIVE.section
)


@Warfighter.ruling_for(Reach)
class WarfighterReach(Ruling):
    """The model's own card, and each that it may move to. The lists have one item for each."""

    _rules: Warfighter

    def __init__(self, movement: TrackMovement, cell: object) -> None:
        super().__init__(movement.referee)
        self._model, self._track = movement.model, movement.track
        self._track.location(self._model, "source")
        each = [WarfighterMove(movement, [middle_of(card)]) for card in self._track.cards.values()]
        self._moves = [move for move in each if move.legal]

    @fact
    def locations(self) -> list[int]:
        return [move.location for move in self._moves]

    @fact
    def places(self) -> list[XYZ]:
        """The middle of each card."""
        return [(*move._spots[0][:2], 0.0) for move in self._moves]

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

    def path(self, index: int) -> list[Any]:
        if index not in range(-(count := len(self._moves)), count):
            raise BadValue(f"there is no place {quote(index)}. Give an index under {count}.")
        return list(self._moves[index]._waypoints)

    def __str__(self) -> str:
        return f"{self._model.id} can reach cards {', '.join(map(str, self.locations))}"

    @property
    def _path(self) -> MissionPath:
        return MissionPath(self._track, self._rules.mission)

    @property
    def _is_at_front(self) -> bool:
        """Whether its side has a soldier on the front-most card."""
        is_a_soldier = self._model.side != self._rules.hostile_side
        return (
            is_a_soldier and self._path.front_most in self._track.friends_of(self._model).values()
        )
