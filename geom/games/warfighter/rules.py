"""Warfighter: a card game on a track. Its Location cards are regions with a `location`.

The rulebook names the keywords Obstructed and Screened but leaves them to a separate sheet. What
they do here is an assumption, and every ruling that rests on one says so.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated

from geom.games import (
    CONTACT,
    Caution,
    Cure,
    Fact,
    Reason,
    Rules,
    Scene,
    Sight,
    Slip,
    Stance,
    Stand,
    Verdict,
    View,
    either,
    fact,
    option_types,
)
from geom.games.warfighter.mission import MissionPath
from geom.games.warfighter.track import Track
from geom.games.words.warfighter import WORDS

WAYS = ("through", "into", "out-of")
MISSIONS = ("standard", "escape", "holding-action", "hold-the-line", "shore")

_RANGE, _CLOSING = "Weapon Cards, Weapon Range", "Hostiles Close Range"
NO_CARD = Verdict(
    "blocked", "off-the-track", "One of them is on no Location card.", "Location Cards"
)
INACTIVE = Verdict(
    "blocked", "inactive", "The Objective is not yet active.", "Activate the Objective Card"
)
OBSTRUCTED = Verdict(
    "blocked", "obstructed", "An Obstructed Location is in the way (assumed).", _CLOSING
)
SCREENED = Verdict("blocked", "screened", "{target} is screened (assumed).", "Hostile Cards")
CLEAR = Verdict("clear", "not-obstructed", "Nothing on the track is in the way.", _RANGE)
OFF_THE_TRACK = Reason(NO_CARD.code, "That is on no Location card.", NO_CARD.section)

_ASSUMED = "The book does not define {}. Assumed: {}."


location_of = Track.location_of


def lies_between(card: Fact, view: View) -> Fact:
    return (card - location_of(view.source)) * (card - location_of(view.target)) < 0


@dataclass(frozen=True, kw_only=True)
class Warfighter(Rules):
    title = "Warfighter"
    words = WORDS
    levels = ("clear", "blocked")
    widest_contact = CONTACT
    weapon_traits = ("thrown", "hand-to-hand", "breaching")
    stance = Stance(is_abstract=True)
    measured_in = "cards"
    measuring = Reason("cards-apart", "Range is the number of Location cards away.", _RANGE)
    shooting_section = _RANGE
    no_rule_for = ("watch",)

    hostile_side: option_types.Name = "hostiles"
    obstructed_blocks: Annotated[tuple[str, ...], option_types.any_of("way", WAYS)] = ("through",)
    screened_by: option_types.IdsById = ()
    entrance_penalties: option_types.CountById = ()
    mission: Annotated[str, option_types.one_of("mission", MISSIONS)] = "standard"
    extracting: option_types.Flag = False
    breached: option_types.Ids = ()
    no_hand_to_hand: option_types.Ids = ()
    k9_movement: option_types.CountById = ()
    search: option_types.IntegersById = ()

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        yield self.is_off_the_track(view), NO_CARD
        yield from ((blocks, INACTIVE) for _, blocks in self.inactive_cards(view))
        yield from ((blocks, OBSTRUCTED) for _, blocks in self.obstructions(view))
        yield from ((blocks, SCREENED) for _, blocks in self.screens(view))
        yield True, CLEAR

    def inactive_cards(self, view: View) -> Iterator[tuple[str, Fact]]:
        source, target = location_of(view.source), location_of(view.target)
        for card in view.regions:
            if card.inactive:
                yield card.id, (target == card.location) & (source != card.location)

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
            with option_types.reading("screened_by"):
                screen, is_target = view.model(name), view.target.is_called(screened)
            if not view.batch.packed.seats.keys() >= {name, screened}:
                continue  # A passenger is out of the fight, and is not its transport.
            card = location_of(screen)
            in_the_way = lies_between(card, view) | (card == location_of(view.target))
            is_third = ~view.source.is_called(name) & ~view.source.is_called(screened)
            yield name, is_target & is_third & in_the_way & ~screen.has_tag("casualty")

    def is_off_the_track(self, view: View) -> Fact:
        source, target = location_of(view.source), location_of(view.target)
        return (source == Track.OFF) | (target == Track.OFF)

    def distance(self, view: View) -> Fact:
        cards = abs(location_of(view.source) - location_of(view.target))
        return either(self.is_off_the_track(view), float("inf"), cards)

    def in_contact(self, view: View) -> Fact:
        """On one card, they can fight hand to hand."""
        return self.distance(view) == 0

    def cautions(self, scene: Scene) -> Iterable[Caution]:
        track = Track.of(self, scene)
        for model in scene.models.values():
            for stray in track.off_the_track([model]):
                yield Slip(*stray, model.id, "This model is on no card.", track.ways_back(model))
        if track.cards:
            yield from MissionPath(track, self.mission).faults()
        for card in scene.regions.values():
            if card.obstructed and card.location is None:
                text = f"{card.id} is obstructed but has no location."
                says = "This zone is Obstructed, but is not a card on the track."
                cure = Cure.setting("Take Obstructed off", "regions", card.id, obstructed=None)
                yield Slip("no-location", text, card.id, says, [cure])


@Warfighter.ruling_for(Sight)
class WarfighterSight(Sight):
    _rules: Warfighter

    @fact
    def blockers(self) -> list[str]:
        """An inactive Objective, then Obstructed cards, then screens."""
        if self._verdict is NO_CARD:
            return []
        rules, pair = self._rules, self._pair
        each = [*rules.inactive_cards(pair), *rules.obstructions(pair), *rules.screens(pair)]
        return list(dict.fromkeys(name for name, blocks in each if blocks))

    @fact
    def warnings(self) -> list[Caution]:
        return Track.strays(self._pair.source, self._pair.target) or [*self._assumptions()]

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


@Warfighter.ruling_for(Stand)
class OnACard(Stand):
    @fact
    def legal(self) -> bool:
        return not Track(self._referee).off_the_track([self._model])

    @fact
    def reasons(self) -> list[Reason]:
        return Stand.reasons.compute(self) if self.legal else [OFF_THE_TRACK]
