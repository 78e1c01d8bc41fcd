"""Warfighter: a card game on a track. Its Location cards are regions with a `location`.

The rulebook names the keywords Obstructed and Screened but leaves them to a separate sheet. What
they do here is an assumption, and every ruling that rests on one says so.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Annotated

from geom.core import parsing
from geom.core.errors import inside
from geom.core.parsing import Field
from geom.games import Fact, Rules, Verdict, View
from geom.measure.thresholds import either
from geom.referee.answers import Caution, Reason, fact
from geom.rulings import Referee, Scene
from geom.rulings.sight import Sight
from geom.sight.ends import End
from geom.sight.pair import Who

WAYS = ("through", "into", "out-of")

OFF_THE_TRACK = -1
_LOCATION = attrgetter("location")

_RANGE, _CLOSING = "Weapon Cards, Weapon Range", "Hostiles Close Range"
NO_CARD = Verdict(
    "blocked", "off-the-track", "One of them is on no Location card.", "Location Cards"
)
OBSTRUCTED = Verdict(
    "blocked", "obstructed", "An Obstructed Location is in the way (assumed).", _CLOSING
)
SCREENED = Verdict("blocked", "screened", "{target} is screened (assumed).", "Hostile Cards")
CLEAR = Verdict("clear", "not-obstructed", "Nothing on the track is in the way.", _RANGE)

_ASSUMED = "The book does not define {}. Assumed: {}."


def _read_ways(value: object, origin: parsing.Origin) -> tuple[str, ...]:
    names = parsing.one_or_more(value, "[through, into, out-of]")
    return parsing.each(names, parsing.one_of("way", WAYS), origin)


def _read_penalties(value: object, origin: parsing.Origin) -> tuple[tuple[str, int], ...]:
    given = parsing.mapping(value, "{machine-gun: 2}")
    return tuple((parsing.text(name), parsing.count(penalty)) for name, penalty in given.items())


def _read_screens(value: object, origin: parsing.Origin) -> tuple[tuple[str, str], ...]:
    given = parsing.mapping(value, "{officer: [guard]}")
    lists = {name: parsing.one_or_more(ids, "[guard]") for name, ids in given.items()}
    pairs = ((name, screen) for name in lists for screen in lists[name])
    return tuple((parsing.text(name), parsing.text(screen)) for name, screen in pairs)


Ways = Annotated[tuple[str, ...], Field(_read_ways, {"type": "array"})]
Screens = Annotated[tuple[tuple[str, str], ...], Field(_read_screens, {"type": "object"})]
Penalties = Annotated[tuple[tuple[str, int], ...], Field(_read_penalties, {"type": "object"})]


def location_of(end: End) -> Fact:
    """The number of the card that it is on."""
    return end.in_regions(_LOCATION)


def lies_between(card: Fact, view: View) -> Fact:
    return (card - location_of(view.source)) * (card - location_of(view.target)) < 0


def strays(ends: Iterable[Who]) -> list[Caution]:
    names = dict.fromkeys(end.name for end in ends if location_of(end) == OFF_THE_TRACK)
    return [Caution("off-the-track", f"{n} is in no region that has a location.") for n in names]


@dataclass(frozen=True, kw_only=True)
class Warfighter(Rules):
    title = "Warfighter"
    levels = ("clear", "blocked")
    weapon_traits = ("thrown", "hand-to-hand")
    measured_in = "cards"
    measuring = Reason("cards-apart", "Range is the number of Location cards away.", _RANGE)
    shooting_section = _RANGE
    no_rule_for = ("watch",)

    obstructed_blocks: Ways = ("through",)
    screened_by: Screens = ()
    entrance_penalties: Penalties = ()

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        yield self.is_off_the_track(view), NO_CARD
        yield from ((blocks, OBSTRUCTED) for _, blocks in self.obstructions(view))
        yield from ((blocks, SCREENED) for _, blocks in self.screens(view))
        yield True, CLEAR

    def obstructions(self, view: View) -> Iterator[tuple[str, Fact]]:
        source, target = location_of(view.source), location_of(view.target)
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
            card = location_of(screen)
            in_the_way = lies_between(card, view) | (card == location_of(view.target))
            is_third = ~view.source.is_called(name) & ~view.source.is_called(screened)
            yield name, is_target & is_third & in_the_way & ~screen.has_tag("casualty")

    def is_off_the_track(self, view: View) -> Fact:
        source, target = location_of(view.source), location_of(view.target)
        return (source == OFF_THE_TRACK) | (target == OFF_THE_TRACK)

    def distance(self, view: View) -> Fact:
        cards = abs(location_of(view.source) - location_of(view.target))
        return either(self.is_off_the_track(view), float("inf"), cards)

    def in_contact(self, view: View) -> Fact:
        """On one card, they can fight hand to hand."""
        return self.distance(view) == 0

    def cautions(self, scene: Scene) -> Iterable[Caution]:
        referee = Referee(self, scene)
        ends = [referee.pair(name, name).source for name in scene.models]
        yield from strays(ends)
        for card in referee.packed.regions.values():
            if card.obstructed and card.location is None:
                yield Caution("no-location", f"{card.id} is obstructed but has no location.")


@Warfighter.ruling_for(Sight)
class WarfighterSight(Sight):
    _rules: Warfighter

    @fact
    def blockers(self) -> list[str]:
        """Obstructed cards, then screens."""
        if self._verdict is NO_CARD:
            return []
        each = [*self._rules.obstructions(self._pair), *self._rules.screens(self._pair)]
        return list(dict.fromkeys(name for name, blocks in each if blocks))

    @fact
    def warnings(self) -> list[Caution]:
        return strays([self._pair.source, self._pair.target]) or [*self._assumptions()]

    def _assumptions(self) -> Iterator[Caution]:
        """Each keyword that, read another way, could change the ruling."""
        pair, rules = self._pair, self._rules
        low, high = sorted([location_of(pair.source), location_of(pair.target)])
        places = [c.location for c in pair.regions if c.obstructed and c.location is not None]
        if any(low <= place <= high for place in places):
            ways = " or ".join(rules.obstructed_blocks).replace("-", " ")
            effect = f"it blocks attacks {ways} the card" if ways else "it blocks no attack"
            yield Caution("assumed-obstructed", _ASSUMED.format("Obstructed", effect))
        if rules.models_block and pair.target.name in dict(rules.screened_by):
            effect = "a screen blocks from the target's card, or one between"
            yield Caution("assumed-screened", _ASSUMED.format("Screened", effect))
