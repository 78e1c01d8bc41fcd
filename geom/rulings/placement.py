"""Rulings on where a hostile, which no player moves, is put on the track."""

from typing import Annotated

from geom.referee.answers import fact
from geom.referee.arguments import Count, MaybeName, ModelId, Name, about
from geom.rulings import Game, Model, Referee, Ruling, Scene, question


class Placement(Ruling):
    """A game's subclass reads the keyword and the offset, and works out the location."""

    def __init__(
        self, referee: Referee, model: Model, keyword: object, target: object, offset: object
    ) -> None:
        super().__init__(referee)
        self._model = model

    @fact
    def location(self) -> int:
        raise NotImplementedError


@question(example=None)
def ask_placement(
    rules: Game,
    scene: Scene,
    source: ModelId,
    keyword: Annotated[Name, about("front-most, rear-most, beyond, behind or in-targeted.")],
    *,
    target: Annotated[MaybeName, about("The soldier that it targets.")] = None,
    offset: Annotated[Count, about("How many cards beyond or behind.")] = 1,
) -> Placement:
    """The card on which a hostile is placed (Warfighter)."""
    ruling, referee = rules.required(Placement, "placement"), Referee(rules, scene)
    return ruling(referee, referee.model(source, "source"), keyword, target, offset)
