"""The Mission Path: its ends, and which of its spaces have a card in play."""

from collections.abc import Iterator

from geom.games import Caution, Cure, Slip
from geom.games.warfighter.track import Track


class MissionPath:
    """For a track that has at least one space. Each place on it is a location."""

    def __init__(self, track: Track, mission: str) -> None:
        self._cards = cards = track.cards
        self.forward = -1 if mission == "escape" else 1
        """The way that the soldiers travel."""
        self.extraction = self._marked("extraction")
        self.mission, marked = min(cards), self._marked("objective")
        last = max((at for at in cards if at != self.extraction), default=self.mission)
        self.objective = last if marked is None else marked
        self.end = max(self.objective, self.extraction or 0)
        """The right-most space that a hostile may be in."""

    def is_in_play(self, location: int) -> bool:
        """Whether it has a card that is laid, or an Objective that is active."""
        card = self._cards.get(location)
        return card is not None and card.card in (None, "objective") and not card.inactive

    @property
    def front_most(self) -> int:
        """The last of the unbroken row of cards from where the soldiers began."""
        front = self.mission if self.forward > 0 else self.objective
        while self._is_on_path(ahead := front + self.forward) and self.is_in_play(ahead):
            front = ahead
        return front

    @property
    def next_space(self) -> int | None:
        """Where the next card goes. None once the path is complete."""
        ahead = self.front_most + self.forward
        return ahead if self._is_on_path(ahead) else None

    @property
    def right_most(self) -> int:
        return max(filter(self.is_in_play, self._cards), default=self.mission)

    def assumptions(self) -> Iterator[Caution]:
        """For a ruling that depends on where the Objective is."""
        if self._marked("objective") is None:
            text = f"No region has card: objective, so it is taken to be card {self.objective}."
            yield Caution("assumed-objective", text)

    def faults(self) -> Iterator[Caution]:
        for name in "objective", "extraction":
            if len(ids := [card.id for card in self._cards.values() if card.card == name]) > 1:
                text = f"{' and '.join(ids)} are each the {name}."
                plain = {id: {"card": None, "inactive": None} for id in ids[1:]}
                cure = Cure(f"Keep only {ids[0]} as the {name}", {"regions": plain})
                yield Slip("misplaced-card", text, ids[-1], text, [cure])
        if self.extraction not in (None, after := self.objective + 1):
            text = f"The Extraction card is next to the Objective. Give it location {after}."
            id = next(card.id for card in self._cards.values() if card.card == "extraction")
            says = "The Extraction card must come straight after the Objective."
            cure = Cure.setting(f"Make it card {after}", "regions", id, location=after)
            yield Slip("misplaced-card", text, id, says, [] if after in self._cards else [cure])

    def _is_on_path(self, location: int) -> bool:
        return self.mission <= location <= self.objective

    def _marked(self, name: str) -> int | None:
        return next((at for at, card in self._cards.items() if card.card == name), None)
