"""Warfighter: a card game on a track. Its Location cards are regions with a `location`.

The rulebook names the keywords Obstructed and Screened but leaves them to a separate sheet. What
they do here is an assumption, and every ruling that rests on one says so.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated

from geom import forms
from geom.errors import BadValue, inside
from geom.games import Fact, Rules, Verdict, View
from geom.games.answers import Caution, Reason, fact
from geom.games.rulings.base import Ruling
from geom.games.rulings.range import Range
from geom.games.rulings.shot import Shot, Term
from geom.games.rulings.sight import Sight
from geom.games.rulings.targets import Targets
from geom.games.table import Table
from geom.games.weapons import Weapon
from geom.measure.limits import either
from geom.scene.model import Model
from geom.sight.pair import Pair

OFF_THE_TRACK = -1
WAYS = ("through", "into", "out-of")

_RANGE, _CLOSING = "Weapon Cards, Weapon Range", "Hostiles Close Range"
NO_CARD = Verdict(
    "blocked", "off-the-track", "One of them is on no Location card.", "Location Cards"
)
OBSTRUCTED = Verdict(
    "blocked", "obstructed", "An Obstructed Location is in the way (assumed).", _CLOSING
)
SCREENED = Verdict("blocked", "screened", "{target} is screened (assumed).", "Hostile Cards")
CLEAR = Verdict("clear", "not-obstructed", "Nothing on the track is in the way.", _RANGE)

SAME_CARD = Reason(
    "range-zero-only", "That attack needs both on one card.", "Thrown Attacks; Hand to Hand Attacks"
)
NOT_BY_HAND = Reason(
    "no-hand-to-hand", "{target} cannot be fought hand to hand.", "Hand to Hand Attacks"
)
SUPPRESSED = Reason("suppressed", "{source} is suppressed, and cannot move.", _CLOSING)
HOLDS = Reason("in-range", "{source} can attack from where it is.", _CLOSING)
TOO_NEAR = Reason(
    "too-near", "{source} is under its least range, and closing would not help.", _CLOSING
)
CLOSES = Reason("closes", "{source} cannot attack, and moves one card closer.", _CLOSING)

ASSUMED = {
    "obstructed": "The book does not define Obstructed. Assumed: it blocks attacks {} the card.",
    "screened": "The book does not define Screened. "
    "Assumed: a screen blocks from the target's card, or one between.",
}


def _read_ways(value: object, origin: forms.Origin) -> tuple[str, ...]:
    names = [value] if forms.is_single(value) else forms.listed(value, "[through, into, out-of]")
    return forms.each(names, forms.one_of("way", WAYS), origin)


def _read_screens(value: object, origin: forms.Origin) -> tuple[tuple[str, str], ...]:
    given = forms.mapping(value, "{officer: [guard]}")
    lists = {
        name: [ids] if forms.is_single(ids) else forms.listed(ids, "[guard]")
        for name, ids in given.items()
    }
    return tuple((forms.text(name), forms.text(screen)) for name in lists for screen in lists[name])


def lies_between(card: Fact, view: View) -> Fact:
    return (card - view.source.location) * (card - view.target.location) < 0


def check_on_track(pair: Pair) -> None:
    for key, end in ("source", pair.source), ("target", pair.target):
        if end.location == OFF_THE_TRACK:
            raise BadValue(
                f"{end.name} is on no card. Put it in a region that has a location.", key
            )


class TrackSight(Sight):
    _rules: "Warfighter"

    @fact
    def blockers(self) -> list[str]:
        """Obstructed cards, then screens."""
        return [
            name
            for name, blocks in [
                *self._rules.obstructions(self._pair),
                *self._rules.screens(self._pair),
            ]
            if blocks
        ]

    @fact
    def warnings(self) -> list[Caution]:
        pair, rules = self._pair, self._rules
        ends = sorted([pair.source.location, pair.target.location])
        cards = [
            r for r in pair.regions if r.obstructed and ends[0] <= (r.location or 0) <= ends[1]
        ]
        keywords = ["obstructed"] * bool(cards and ends[0] != ends[1])
        keywords += ["screened"] * any(name == pair.target.name for name, _ in rules.screened_by)
        ways = (
            " or ".join(rules.obstructed_blocks).replace("-", " ") or "neither to, from nor through"
        )
        return [
            Caution(f"assumed-{keyword}", ASSUMED[keyword].format(ways)) for keyword in keywords
        ]


class TrackRange(Range):
    def __init__(self, table: Table, pair: Pair, weapon: Weapon) -> None:
        check_on_track(pair)
        super().__init__(table, pair, weapon)

    @fact
    def locations(self) -> list[int]:
        return [int(self._pair.source.location), int(self._pair.target.location)]


class Attack(Shot):
    def _terms(self) -> Iterator[Term]:
        yield from super()._terms()
        if self._weapon.traits and self.distance:
            yield self._bar(SAME_CARD)
        if self._victim and not can_be_fought(self._victim, self._weapon):
            yield self._bar(NOT_BY_HAND)


class TrackTargets(Targets):
    def _is_in_reach(self, enemy: Model) -> bool:
        is_too_far = self._weapon.traits and self._distance[enemy]
        return not is_too_far and can_be_fought(enemy, self._weapon) and super()._is_in_reach(enemy)


def can_be_fought(enemy: Model, weapon: Weapon) -> bool:
    return "hand-to-hand" not in weapon.traits or not enemy.tags & {"vehicle", "airborne"}


class Closing(Ruling):
    def __init__(self, table: Table, pair: Pair, weapon: Weapon, suppressed: object) -> None:
        super().__init__(table, pair)
        check_on_track(pair)
        self._sight, self._weapon = TrackSight(table, pair), weapon
        with inside("suppressed"):
            self._is_suppressed = forms.flag(suppressed)

    @fact
    def moves(self) -> bool:
        return self._why is CLOSES

    @fact
    def location(self) -> int:
        """Where the hostile ends up."""
        own, theirs = int(self._pair.source.location), int(self._pair.target.location)
        return own + (1 if theirs > own else -1) * self.moves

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
        if distance < self._weapon.min_range:
            return TOO_NEAR
        return (
            HOLDS
            if not distance or (self._weapon.reaches(distance) and self._sight.visible)
            else CLOSES
        )


@dataclass(frozen=True, kw_only=True)
class Warfighter(Rules):
    title = "Warfighter"
    levels = ("clear", "blocked")
    weapon_traits = ("thrown", "hand-to-hand")
    measured_in = "cards"
    measuring = Reason("cards-apart", "Range is the number of Location cards away.", _RANGE)
    shooting_section = _RANGE
    sight_ruling = TrackSight
    range_ruling = TrackRange
    shot_ruling = Attack
    targets_ruling = TrackTargets
    closing_ruling = Closing

    obstructed_blocks: Annotated[tuple[str, ...], forms.Field(_read_ways, {"type": "array"})] = (
        "through",
    )
    screened_by: Annotated[
        tuple[tuple[str, str], ...], forms.Field(_read_screens, {"type": "object"})
    ] = ()

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        yield self.is_off_the_track(view), NO_CARD
        yield from ((blocks, OBSTRUCTED) for _, blocks in self.obstructions(view))
        yield from ((blocks, SCREENED) for _, blocks in self.screens(view))
        yield True, CLEAR

    def obstructions(self, view: View) -> Iterator[tuple[str, Fact]]:
        source, target = view.source.location, view.target.location
        for card in view.regions:
            if card.obstructed and (place := card.location) is not None:
                ways = {
                    "through": lies_between(place, view),
                    "into": (target == place) & (source != place),
                    "out-of": (source == place) & (target != place),
                }
                yield from ((card.id, ways[way]) for way in self.obstructed_blocks)

    def screens(self, view: View) -> Iterator[tuple[str, Fact]]:
        for screened, name in self.screened_by if self.models_block else ():
            with inside("options", "screened_by"):
                screen, is_target = view.model(name), view.target.is_called(screened)
            in_the_way = lies_between(screen.location, view) | (
                screen.location == view.target.location
            )
            is_third = ~view.source.is_called(name) & ~view.source.is_called(screened)
            yield name, is_target & is_third & in_the_way & ~screen.has_tag("casualty")

    def is_off_the_track(self, view: View) -> Fact:
        return (view.source.location == OFF_THE_TRACK) | (view.target.location == OFF_THE_TRACK)

    def distance(self, view: View) -> Fact:
        cards = abs(view.source.location - view.target.location)
        return either(self.is_off_the_track(view), float("inf"), cards)

    def in_contact(self, view: View) -> Fact:
        """On one card, they can fight hand to hand."""
        return self.distance(view) == 0

    def cautions(self, table: Table) -> Iterable[Caution]:
        for model in table.board.models:
            if table.pair(model.id, model.id).source.location == OFF_THE_TRACK:
                yield Caution("off-the-track", f"{model.id} is in no region that has a location.")
