"""Warfighter's ranges and attacks."""

from collections.abc import Collection, Iterator
from typing import Any

from geom.games import Model, Range, Reason, Shooting, Shot, Term, fact
from geom.games.warfighter.rules import Warfighter, location_of
from geom.games.warfighter.track import Track

_BY_HAND, _DOORS = "Hand to Hand Combat", "Doors"
SAME_CARD = Reason(
    "range-zero-only", "That attack needs both on one card.", f"Thrown Attacks; {_BY_HAND}"
)
AT_THE_DOOR = Reason("range-zero-only", "A door is attacked only from its own card.", _DOORS)
NOT_BY_HAND = Reason("no-hand-to-hand", "{target} cannot be fought hand to hand.", _BY_HAND)
NORMAL_COVER = Reason("no-breaching", "A vehicle or aircraft must defeat normal Cover.", _DOORS)
BREACHED = Reason("no-breaching", "The door of {target} is already breached.", _DOORS)
DOWN = Reason("shooter-down", "{source} is down, and takes no more part.", "Soldier's Health")
INTERIOR = Reason("interior", "{target} is breached, and has its interior's Cover.", _DOORS)


def is_machine(model: Model) -> bool:
    return bool(model.tags & {"vehicle", "airborne"})


def bars(
    rules: Warfighter, track: Track, source: Model, target: Model, traits: Collection[str]
) -> Iterator[Reason]:
    """What forbids an attack with a weapon of these traits, even at range 0."""
    is_open = is_breached(rules, track, target)
    is_exempt = target in [track.named("no_hand_to_hand", name) for name in rules.no_hand_to_hand]
    if "hand-to-hand" in traits and (is_machine(target) or is_exempt) and not is_open:
        yield NOT_BY_HAND
    if "breaching" in traits and is_machine(source):
        yield NORMAL_COVER
    if "breaching" in traits and is_open:
        yield BREACHED


def is_breached(rules: Warfighter, track: Track, target: Model | None) -> bool:
    return target in [track.named("breached", name) for name in rules.breached]


@Warfighter.ruling_for(Range)
class WarfighterRange(Range):
    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        Track.check(source=self._pair.source, target=self._pair.target)

    @fact
    def horizontal(self) -> float:
        return self.distance

    @fact
    def vertical(self) -> float:
        return 0.0

    @fact
    def locations(self) -> list[int]:
        return [int(location_of(self._pair.source)), int(location_of(self._pair.target))]


@Warfighter.ruling_for(Shooting)
class WarfighterShooting(Shooting):
    casualty_reason = DOWN


@Warfighter.ruling_for(Shot)
class WarfighterShot(Shot):
    _rules: Warfighter

    @fact
    def against(self) -> str:
        """Which of the target's Cover values it must defeat: normal, door or interior."""
        if self.distance or is_machine(self._shooter):
            return "normal"
        if is_breached(self._rules, self._track, self._victim):
            return "interior"
        return "door" if "breaching" in self._weapon.traits else "normal"

    @fact
    def engage(self) -> int | None:
        """The Actions that it costs to engage, if it is hand to hand and the card says."""
        card = self._track.cards[int(location_of(self._pair.source))]
        return card.engage if "hand-to-hand" in self._weapon.traits and self.allowed else None

    @fact
    def heard_by(self) -> list[str]:
        """The enemies on the shooter's card or the target's (Noise Track)."""
        cards = location_of(self._pair.source), location_of(self._pair.target)
        return [m.id for m, at in self._track.enemies_of(self._shooter).items() if at in cards]

    @property
    def _track(self) -> Track:
        return Track(self._referee)

    def _terms(self) -> Iterator[Term]:
        yield from super()._terms()
        traits = self._weapon.traits
        if traits and self.distance:
            yield self._bar(AT_THE_DOOR if "breaching" in traits else SAME_CARD)
        if target := self._victim:
            yield from map(self._bar, bars(self._rules, self._track, self._shooter, target, traits))
        if self.against == "interior":
            yield Term(self._say(INTERIOR), "cover")
