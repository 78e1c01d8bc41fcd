"""Rulings on where a hostile, which no player moves, is put on the track."""

from typing import Annotated

from geom.core import parsing
from geom.core.errors import BadValue, MissingValue, inside, quote
from geom.referee.answers import fact
from geom.referee.arguments import Count, D20s, MaybeCount, MaybeName, ModelId, Name, about
from geom.referee.track import Track
from geom.rulings import Game, Model, Referee, Ruling, Scene, question

KEYWORDS = (
    "front-most",
    "rear-most",
    "beyond",
    "behind",
    "in-targeted",
    "front-most-location",
    "beyond-location",
    "reaction-force",
    "random",
)


class Placement(Ruling):
    """A game's subclass works out the location. An argument is demanded when it is first used."""

    def __init__(
        self,
        referee: Referee,
        model: Model,
        keyword: object,
        target: object,
        offset: object,
        roll: object,
        stays_on: object,
    ) -> None:
        super().__init__(referee)
        self._model, self._track = model, Track(referee)
        if not self._track.cards:
            raise MissingValue("the scene has no cards. Give some regions a location.")
        with inside("keyword"):
            self._keyword = parsing.one_of("keyword", KEYWORDS)(keyword)
        with inside("offset"):
            self._offset = parsing.count(offset)
            if self._keyword == "reaction-force" and not self._offset:
                raise BadValue("nothing mobilizes before the alert. Its first turn is 1.")
        with inside("roll"):
            self._given_roll = None if roll is None else parsing.count(roll)
        with inside("stays_on"):
            self._given_stays = None if stays_on is None else _read_interval(stays_on)
        self._target = None if target is None else referee.model(target, "target")
        self.location  # noqa: B018  So that a bad question is refused now, and not when it is read.

    @fact
    def location(self) -> int | None:
        """None if the hostile is not on the track afterwards."""
        raise NotImplementedError

    def __str__(self) -> str:
        place = "no card" if self.location is None else f"card {self.location}"
        return f"{self._model.id} goes on {place}"

    @property
    def _soldiers(self) -> list[int]:
        """The locations of its living enemies."""
        if not (soldiers := self._track.enemies_of(self._model)):
            problem = f"{self._model.id} has no living enemy on a card to be placed by"
            raise BadValue(f"{problem}. Put a soldier of another side on one.", "source")
        return list(soldiers.values())

    @property
    def _targeted(self) -> int:
        """The location of its target."""
        if (target := self._target) is None:
            raise MissingValue('"target" is missing. Name the soldier that it targets.')
        location = self._track.location(target, "target")
        if target not in self._track.enemies_of(self._model):
            problem = f"{target.id} is not a living enemy of {self._model.id}"
            raise BadValue(f"{problem}. Name the soldier that it targets now.", "target")
        return location

    @property
    def _roll(self) -> int:
        if self._given_roll is None:
            raise MissingValue('"roll" is missing. Give the number that the die shows.')
        return self._given_roll

    @property
    def _stays_on(self) -> tuple[int, int]:
        if self._given_stays is None:
            raise MissingValue('"stays_on" is missing. Give the rolls on its card, as [4, 7].')
        return self._given_stays


def _read_interval(value: object) -> tuple[int, int]:
    ends = parsing.each(parsing.listed(value, "[4, 7]", 2), parsing.count, parsing.IN_PYTHON)
    if ends[0] > ends[1]:
        raise BadValue(f"{quote(value)} runs backwards. Give the lower roll first.")
    return ends[0], ends[1]


@question(example=None)
def ask_placement(
    rules: Game,
    scene: Scene,
    source: ModelId,
    keyword: Annotated[
        Name,
        about(
            "front-most, rear-most, beyond, behind, in-targeted, front-most-location, "
            "beyond-location, reaction-force or random."
        ),
    ],
    *,
    target: Annotated[MaybeName, about("The soldier that it targets.")] = None,
    offset: Annotated[
        Count, about("How many cards beyond or behind; for reaction-force, turns on alert.")
    ] = 1,
    roll: Annotated[MaybeCount, about("For random: the die.")] = None,
    stays_on: Annotated[D20s, about("For random: the least and most rolls to stay: 4,7.")] = None,
) -> Placement:
    """The card on which a hostile is placed (Warfighter)."""
    ruling, referee = rules.required(Placement, "placement"), Referee(rules, scene)
    return ruling(referee, referee.model(source, "source"), keyword, target, offset, roll, stays_on)
