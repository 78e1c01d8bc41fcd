"""Rulings on whether a hostile, which no player moves, comes closer to its target."""

from typing import Annotated

from geom.core import parsing
from geom.core.errors import inside
from geom.referee.answers import fact
from geom.referee.arguments import Flag, MinRange, ModelId, Ranges, about
from geom.rulings import Game, Pair, PairRuling, Referee, Scene, Weapon, question


class Closing(PairRuling):
    """A game's subclass works out the fields."""

    def __init__(self, referee: Referee, pair: Pair, weapon: Weapon, suppressed: object) -> None:
        super().__init__(referee, pair)
        self._weapon = weapon
        with inside("suppressed"):
            self._is_suppressed = parsing.flag(suppressed)

    @fact
    def moves(self) -> bool:
        raise NotImplementedError

    @fact
    def location(self) -> int:
        """Where the hostile ends up."""
        raise NotImplementedError


@question(example=None)
def ask_closing(
    rules: Game,
    scene: Scene,
    source: ModelId,
    target: ModelId,
    *,
    ranges: Ranges,
    min_range: MinRange = 0,
    suppressed: Annotated[Flag, about("The hostile has a Suppress counter.")] = False,
) -> Closing:
    """Whether a hostile moves closer to its target (Warfighter)."""
    ruling, referee = rules.required(Closing, "closing"), Referee(rules, scene)
    weapon = rules.weapon(ranges, min_range)
    return ruling(referee, referee.pair(source, target), weapon, suppressed)
