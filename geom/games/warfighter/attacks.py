"""Warfighter's ranges, attacks and closing hostiles."""

from collections.abc import Iterator

from geom.core.errors import BadValue
from geom.games.warfighter.rules import OFF_THE_TRACK, Warfighter, location_of
from geom.referee.answers import Caution, Reason, fact
from geom.rulings import Model, Pair, Referee, Weapon
from geom.rulings.closing import Closing
from geom.rulings.range import Range
from geom.rulings.shot import Shot, Term
from geom.rulings.sight import sight_between
from geom.rulings.targets import Targets
from geom.sight.pair import Who

_CLOSING = "Hostiles Close Range"
SAME_CARD = Reason(
    "range-zero-only", "That attack needs both on one card.", "Thrown Attacks; Hand to Hand Combat"
)
NOT_BY_HAND = Reason(
    "no-hand-to-hand", "{target} cannot be fought hand to hand.", "Hand to Hand Combat"
)
SUPPRESSED = Reason("suppressed", "{source} is suppressed, and cannot move.", _CLOSING)
HOLDS = Reason("in-range", "{source} can attack from where it is.", _CLOSING)
CLOSES = Reason("closes", "{source} cannot attack, and moves one card closer.", _CLOSING)
ARRIVED = Reason("same-card", "{source} cannot attack, but can come no closer.", _CLOSING)


def check_on_track(**ends: Who) -> None:
    for key, end in ends.items():
        if location_of(end) == OFF_THE_TRACK:
            remedy = "Put it in a region that has a location."
            raise BadValue(f"{end.name} is on no card. {remedy}", key)


@Warfighter.ruling_for(Range)
class WarfighterRange(Range):
    def __init__(self, referee: Referee, pair: Pair, weapon: Weapon) -> None:
        check_on_track(source=pair.source, target=pair.target)
        super().__init__(referee, pair, weapon)

    @fact
    def locations(self) -> list[int]:
        return [int(location_of(self._pair.source)), int(location_of(self._pair.target))]


@Warfighter.ruling_for(Shot)
class WarfighterShot(Shot):
    def _terms(self) -> Iterator[Term]:
        yield from super()._terms()
        if self._weapon.traits and self.distance:
            yield self._bar(SAME_CARD)
        if self._victim and not can_be_fought(self._victim, self._weapon):
            yield self._bar(NOT_BY_HAND)


@Warfighter.ruling_for(Targets)
class WarfighterTargets(Targets):
    def __init__(self, referee: Referee, shooter: Model, weapon: Weapon) -> None:
        check_on_track(source=referee.pair(shooter.id, shooter.id).source)
        super().__init__(referee, shooter, weapon)

    @fact
    def warnings(self) -> list[Caution]:
        """The warnings from its sight of each enemy: what is assumed, and who is on no card."""
        referee, source = self._referee, self._shooter.id
        sights = [sight_between(referee, referee.pair(source, e.id)) for e in self._enemies]
        return list(dict.fromkeys(caution for sight in sights for caution in sight.warnings))

    def _is_in_reach(self, enemy: Model) -> bool:
        is_too_far = self._weapon.traits and self._distance[enemy]
        return not is_too_far and can_be_fought(enemy, self._weapon) and super()._is_in_reach(enemy)


def can_be_fought(enemy: Model, weapon: Weapon) -> bool:
    return "hand-to-hand" not in weapon.traits or not enemy.tags & {"vehicle", "airborne"}


@Warfighter.ruling_for(Closing)
class WarfighterClosing(Closing):
    def __init__(self, referee: Referee, pair: Pair, weapon: Weapon, suppressed: object) -> None:
        check_on_track(source=pair.source, target=pair.target)
        super().__init__(referee, pair, weapon, suppressed)
        self._sight = sight_between(referee, pair)

    @fact
    def moves(self) -> bool:
        return self._why is CLOSES

    @fact
    def location(self) -> int:
        own, theirs = int(location_of(self._pair.source)), int(location_of(self._pair.target))
        step = 1 if theirs > own else -1
        return own + step if self.moves else own

    @fact
    def reasons(self) -> list[Reason]:
        return [self._say(self._why)]

    @fact
    def warnings(self) -> list[Caution]:
        return self._sight.warnings

    def __str__(self) -> str:
        return f"{self._heading()}: {'moves to' if self.moves else 'stays on'} card {self.location}"

    @property
    def _why(self) -> Reason:
        distance = float(self._rules.distance(self._pair))
        if self._is_suppressed:
            return SUPPRESSED
        if self._weapon.reaches(distance) and self._sight.visible:
            return HOLDS
        return CLOSES if distance else ARRIVED
