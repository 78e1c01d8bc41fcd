"""The track of Location cards, and who is on which."""

import itertools
import math
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Self

from geom.games import (
    BadValue,
    Caution,
    Cure,
    End,
    Fact,
    Model,
    Referee,
    Region,
    Rules,
    Scene,
    Who,
    lazy,
    living,
    option_types,
)

_LOCATION = attrgetter("location")


class Track:
    OFF = -1
    """The location of whatever is on no card."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee

    @classmethod
    def of(cls, rules: Rules, scene: Scene) -> Self:
        return cls(Referee(rules, scene))

    @staticmethod
    def location_of(end: End) -> Fact:
        """The number of the card that each end of a view is on."""
        return end.in_regions(_LOCATION)

    @classmethod
    def check(cls, **ends: Who) -> None:
        """Refuses an end that is on no card, under its key."""
        for key, end in ends.items():
            if cls.location_of(end) == cls.OFF:
                raise _on_no_card(end.name, key)

    @classmethod
    def strays(cls, *ends: Who) -> list[Caution]:
        return _strays(end.name for end in ends if cls.location_of(end) == cls.OFF)

    @lazy
    def cards(self) -> dict[int, Region]:
        """By location, in order. Of two with one number, the first counts."""
        regions = list(self._referee.packed.regions.values())[::-1]
        return dict(sorted({r.location: r for r in regions if r.location is not None}.items()))

    @lazy
    def locations(self) -> dict[Model, int]:
        """Each model's, in the scene's order. Casualties and those on no card are left out."""
        return {m: self._all[m] for m in living(self._all) if self._all[m] != self.OFF}

    def location(self, model: Model, key: str) -> int:
        """That of a model which a question names under a key, and which must be on a card."""
        if self._all[model] == self.OFF:
            raise _on_no_card(model.id, key)
        return self._all[model]

    def friends_of(self, model: Model) -> dict[Model, int]:
        """With their locations. It is among them itself."""
        return {other: at for other, at in self.locations.items() if model.is_friend(other)}

    def enemies_of(self, model: Model) -> dict[Model, int]:
        return {other: at for other, at in self.locations.items() if not model.is_friend(other)}

    def off_the_track(self, models: Iterable[Model]) -> list[Caution]:
        """A warning for each of these that is on no card."""
        return _strays(model.id for model in models if self._all[model] == self.OFF)

    def ways_back(self, model: Model) -> Iterator[Cure]:
        """To places round the middle of the nearest card."""
        middles = [card.middle[:2] for card in self.cards.values()]
        for x, y in sorted(middles, key=lambda middle: math.dist(middle, model.at[:2]))[:1]:
            for across, up in itertools.product((0, -1.5, 1.5), repeat=2):
                at = [round(x + across, 2), round(y + up, 2)]
                yield Cure.setting("Put it on the nearest card", "models", model.id, drag=at)

    def named(self, option: str, name: str) -> Model:
        """The model that one of the game's options names. A passenger is not its transport."""
        packed = self._referee.packed
        with option_types.reading(option):
            return self._referee.passenger(name) or packed.models[packed.seat(name)]

    @lazy
    def _all(self) -> dict[Model, int]:
        if not (models := self._referee.packed.models):
            return {}
        return self._referee.measure(lambda view: self.location_of(view.target), models[0], models)


def _on_no_card(name: str, key: str) -> BadValue:
    return BadValue(f"{name} is on no card. Put it in a region that has a location.", key)


def _strays(names: Iterable[str]) -> list[Caution]:
    text = "{} is in no region that has a location."
    return [Caution("off-the-track", text.format(name)) for name in dict.fromkeys(names)]
