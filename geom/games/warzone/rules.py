"""Warzone, 2nd edition: true line of sight, half hidden is obscured, dead ground is half."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from geom.games import (
    CONTACT,
    Blockers,
    Caution,
    End,
    Fact,
    FirstTurn,
    Leeway,
    Model,
    Optics,
    Range,
    Reason,
    Referee,
    Rules,
    Sight,
    TrueSight,
    Verdict,
    View,
    band,
    either,
    fact,
    option_types,
    reaches,
    within,
)
from geom.games.warzone import buildings, engagement
from geom.games.words.warzone import WORDS

HALF = 0.5
HEIGHT_BAND = 3
HARD_COVER_DAMAGE = -2

_SHARE = "{sight.hidden:.0%} of {target} is hidden"
_SIGHT, _COVER, _DEAD = "Line of Sight", "Ranged Combat, Cover", "Ranged Combat, Dead Ground"
DEAD_GROUND = Verdict("blocked", "dead-ground", "{target} is in dead ground.", _DEAD)
UNSEEN = Verdict("blocked", "not-seen", "No part of {target} can be seen.", _SIGHT)
TINY_PART = Verdict("blocked", "too-little-seen", "Too little of {target} can be seen.", _SIGHT)
IN_COVER = Verdict("cover", "in-cover", _SHARE + ", by terrain that it touches.", _COVER)
OBSCURED = Verdict("obscured", "obscured", _SHARE + ": obscured.", _COVER)
CLEAR = Verdict("clear", "mostly-seen", _SHARE + ", which is under half.", _COVER)

HARD_COVER = Reason("hard-cover", "The cover is hard: -2 damage.", _COVER)


def height_band(end: End) -> Fact:
    return band(end.z, HEIGHT_BAND)


def gives_the_cover(share: Fact, view: View) -> Fact:
    """Whether some pieces hide half of what terrain hides, and half of what it takes to obscure."""
    is_enough = reaches(share, HALF / 2)
    return is_enough & reaches(share, view.where(is_enough).hidden_by_terrain / 2)


@dataclass(frozen=True, kw_only=True)
class Warzone(Rules):
    title = "Warzone"
    words = WORDS
    levels = ("clear", "obscured", "cover", "blocked")
    widest_contact, widest_wall = CONTACT, engagement.WIDEST_WALL
    modifiers: ClassVar = {"obscured": -1, "cover": -2}
    bands: ClassVar = {"point-blank": 6, "short": 12, "medium": 24, "long": 36, "extreme": 48}
    contact_band = "close-combat"
    leeway = Leeway(hangs=True)
    first_turn = FirstTurn(allowance=3, actions=2, range=24)
    weapon_traits = ("anti-tank", "tactical-sense", "moving")
    measuring = Reason(
        "base-to-base",
        "Measured between the nearest base edges; with a flyer, in plan plus 3 in a height band.",
        "Measuring",
    )
    shooting_section = "Ranged Combat, Firing Conditions"

    least_seen: option_types.Share = 0.0
    flyer_full_dead_ground: option_types.Flag = False
    buildings: option_types.Flag = True
    range_between_levels: option_types.Distance = 3.0

    def blockers(self) -> Blockers:
        """A stalker is not really where its model stands (Special Abilities, Stalk)."""
        return Blockers(ignored_tags=frozenset({"hidden"}))

    def optics(self) -> Optics:
        """Models in one's dead ground may be shot over (Ranged Combat, Dead Ground)."""
        shuts = buildings.shuts if self.buildings else None
        return Optics(self.blockers(), touched_first=True, overlooks=self.dead_ground, shuts=shuts)

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        indoors = self.buildings and len(view.openings)
        if indoors:
            yield from buildings.judge_hatches(view)
        yield self.dead_ground(view), DEAD_GROUND
        yield ~view.seen, UNSEEN
        yield 1 - view.hidden < self.least_seen, TINY_PART
        if indoors:
            yield buildings.are_shut_apart(view), buildings.OTHER_AREA
            yield from buildings.judge_windows(view)
        is_obscured, seen = reaches(view.hidden, HALF), view.where(view.seen)
        yield is_obscured & gives_the_cover(seen.hidden_by_touched, seen), IN_COVER
        yield is_obscured, OBSCURED
        yield True, CLEAR

    def dead_ground(self, view: View) -> Fact:
        """Too steep a shot: within half the height difference (Ranged Combat, Dead Ground). With
        a flyer it binds only the flyer, shooting down (Flying Models, Ranged Combat)."""
        source, target = view.source, view.target
        is_above, flies = source.z > target.z, source.has_tag("airborne")
        share = either(flies & self.flyer_full_dead_ground, 1, HALF)
        is_high = ~within(view.vertical, either(is_above, target.height, source.height))
        binds = either(view.has_flyer, flies & is_above, True)
        return binds & is_high & within(view.horizontal, view.vertical * share)

    def distance(self, view: View) -> Fact:
        rise = HEIGHT_BAND * abs(height_band(view.source) - height_band(view.target))
        distance = either(view.has_flyer, view.horizontal + rise, view.straight)
        if self.buildings and len(view.openings):
            across_hatch = buildings.at_one_hatch(view).any(axis=-1)
            return either(across_hatch, self.range_between_levels, distance)
        return distance

    def in_contact(self, view: View) -> Fact:
        """Bodies will do where bases cannot meet (Close Combat), but never in the air (Flying
        Units in Close Combat)."""
        return view.bodies_touch & ~view.has_flyer

    def fights_across(self, referee: Referee, model: Model) -> Iterable[Model]:
        return engagement.across_walls(referee, model)

    def arrays(self, view: View) -> dict[str, Fact]:
        return {"hidden": view.hidden}

    def needs(self, model: Model) -> Iterable[Caution]:
        return self.needs_facing(model)


@Warzone.ruling_for(Sight)
class WarzoneSight(TrueSight):
    _rules: Warzone
    _warns_of_smoke = _rewards_touching = True

    @fact
    def dead_ground(self) -> bool:
        return self._verdict is DEAD_GROUND

    @fact
    def damage_modifier(self) -> int:
        """Hard cover is that of a window, or of hard pieces, whoever else is in the way."""
        if self.level not in ("obscured", "cover"):
            return 0
        pair, is_at_window = self._pair, self._verdict in buildings.AT_WINDOWS
        is_hard_cover = is_at_window or gives_the_cover(pair.hidden_by_hard, pair)
        return HARD_COVER_DAMAGE if is_hard_cover else 0

    @fact
    def areas(self) -> list[str | None]:
        """The source's, then the target's. None is the tabletop."""
        pair = self._pair
        return list(buildings.areas_of(pair))

    @fact
    def reveals(self) -> list[str]:
        """The covered areas that the source reveals from where it stands."""
        return buildings.revealed(self._pair)

    @fact
    def reasons(self) -> list[Reason]:
        return [self._why, HARD_COVER] if self.damage_modifier else [self._why]

    @property
    def _bonus(self) -> str:
        return f"{self.damage_modifier} damage" if self.damage_modifier else ""


@Warzone.ruling_for(Range)
class WarzoneRange(Range):
    @fact
    def height_bands(self) -> list[int]:
        return [int(height_band(end)) for end in (self._pair.source, self._pair.target)]
