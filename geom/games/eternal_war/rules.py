"""Eternal War: any sliver hidden is soft cover, half is hard, and height counts in bands."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from geom.games import (
    CONTACT,
    Blockers,
    Caution,
    Cure,
    End,
    Fact,
    FirstTurn,
    Leeway,
    Model,
    Range,
    Reason,
    Referee,
    Rules,
    Sight,
    Slip,
    Stance,
    TrueSight,
    Verdict,
    View,
    band,
    either,
    fact,
    is_any,
    lazy,
    option_types,
    reaches,
    within,
)
from geom.games.words.eternal_war import WORDS

HALF = 0.5
HEIGHT_BAND = 3
GROUND_LEVEL = 0.25
GROWTH = ("woods", "dense")
SOFT_GROWTH, HARD_GROWTH = 2, 4
SIGHT_IN_DARKNESS, SIGHT_WHEN_DAZZLED = 24, 6
EMPLACEMENTS = ("trench", "sandbags")
WRECK = frozenset({"vehicle", "casualty"})
"""A dead vehicle that stays on the table is terrain (Wrecked Vehicles)."""
TALL, TALLEST = 4, 5
"""These Sizes fight one and two bands above their own (Flying Models: Close Combat)."""

_GROWTH = "Cover and Ranged Combat, Organic Growth"
_THROUGH = "The line runs through {sight.growth:.3g} in of growth: "
_COVER = "General Cover Protection"
RUBBLE_SECTION = "Ruins, Rubble, or Rocky Terrain"
DEAD_GROUND = Verdict("blocked", "dead-ground", "{target} is in dead ground.", "Dead Ground")
TOO_DARK = Verdict("blocked", "too-dark", "In darkness, sight ends at 24 in.", "Darkness")
DAZZLED = Verdict("blocked", "dazzled", "{source} is dazzled, and sees 6 in.", "Nova Flare")
OVERGROWN = Verdict("blocked", "growth-blocks", _THROUGH + "over 4 blocks sight.", _GROWTH)
UNSEEN = Verdict("blocked", "not-seen", "No part of {target} can be seen.", "Line of Sight")
SPOT_SEEN = Verdict("clear", "spot-seen", "{source} can see it.", "Line of Sight")
HALF_HIDDEN = Verdict("hard", "half-hidden", "Hard terrain hides half or more of {target}.", _COVER)
DEEP_GROWTH = Verdict("hard", "deep-growth", _THROUGH + "hard cover.", _GROWTH)
PART_HIDDEN = Verdict(
    "soft", "part-hidden", "Terrain hides {sight.hidden_by_terrain:.0%} of {target}.", _COVER
)
SOME_GROWTH = Verdict("soft", "some-growth", _THROUGH + "soft cover.", _GROWTH)
BEHIND_GROWTH = Verdict("soft", "some-growth", "Growth hides part of {target}.", _GROWTH)
DUG_IN = Verdict(
    "hard",
    "emplacement",
    "{target} is in an emplacement, with a section of it in the way.",
    "Trench Section; Sand Bag Section",
)
LOW_IN_FOXHOLE = Verdict("hard", "foxhole", "{target} keeps low in a foxhole.", "Foxhole")
IN_FOXHOLE = Verdict("soft", "foxhole", "{target} is in a foxhole.", "Foxhole")
ON_RUBBLE = Verdict("soft", "on-rubble", "{target} stands in ruins or rubble.", RUBBLE_SECTION)
IN_THE_OPEN = Verdict("clear", "in-the-open", "No terrain hides {target}.", _COVER)
MINDLESS = Reason(
    "necroorganic", "{source} is Necroorganic, and may not run, jump, spot or wait.", "Necroorganic"
)
TRUE_HEIGHT = Reason(
    "true-height",
    "Measured in plan between the nearest base edges, plus the difference in height.",
    "Height Bands for Terrain",
)


def height_band(end: End) -> Fact:
    return band(end.z, HEIGHT_BAND, GROUND_LEVEL)


def bands_apart(view: View) -> Fact:
    return abs(height_band(view.source) - height_band(view.target))


def is_earthbound(end: End) -> Fact:
    return ~end.has_tag("airborne") | (height_band(end) == 0)


def fighting_bands(end: End) -> tuple[Fact, Fact]:
    """The lowest and the highest band in which it fights. The ground counts as band 1."""
    own = either(height_band(end) > 0, height_band(end), 1)
    more = either(end.size >= TALLEST, 2, end.size >= TALL) * ~end.has_tag("airborne")
    return own, own + more


def bands_of(end: End) -> range:
    """The same, for one model."""
    lowest, highest = fighting_bands(end)
    return range(int(lowest), int(highest) + 1)


def is_climbing(end: End) -> Fact:
    """Part of the way up a wall, where it can do nothing else (Climb)."""
    is_up = ~within(end.z, GROUND_LEVEL) & ~end.has_tag("airborne") & ~end.has_tag("vehicle")
    return is_up & end.is_hanging if is_up.any() else is_up


def is_individual(referee: Referee, model: Model) -> bool:
    """With no tag to say, one that has never had a squadmate."""
    if not model.tags.isdisjoint({"individual", "vehicle", "elite", "support"}):
        return "individual" in model.tags
    packed = referee.packed
    sizes = packed.keep(is_individual, lambda: Counter(each.squad for each in packed.listed))
    return sizes[model.squad] == 1


def is_vtol(model: Model) -> bool:
    """If it flies at all, and is no Flying Vehicle (Flying VTOL Models)."""
    return not model.tags.isdisjoint({"vehicle", "jump-jets"})


def hard_cover_in_place(view: View) -> Iterator[tuple[Fact, Verdict]]:
    """That which the target has for where it stands, however much of it is seen."""
    end = view.target
    yield view.is_behind_own_wall(*EMPLACEMENTS) & is_earthbound(end), DUG_IN
    yield (
        end.wholly_within("foxhole") & is_earthbound(end) & end.has_pose("crouched"),
        LOW_IN_FOXHOLE,
    )


def soft_cover_in_place(view: View) -> Iterator[tuple[Fact, Verdict]]:
    end = view.target
    yield end.wholly_within("foxhole") & is_earthbound(end), IN_FOXHOLE
    yield end.stands_in("ruins") & is_earthbound(end), ON_RUBBLE


@dataclass(frozen=True, kw_only=True)
class EternalWar(Rules):
    title = "Eternal War"
    words = WORDS
    levels = ("clear", "soft", "hard", "blocked")
    widest_contact = CONTACT
    modifiers: ClassVar = {"soft": -2, "hard": -4}
    contact_band = "close-combat"
    leeway = Leeway(hangs=True, on_climbable=True)
    first_turn = FirstTurn(allowance=3, actions=2, range=24)
    stance = Stance(prone_lies_flat=True, flight_step=HEIGHT_BAND, wreck_tags=WRECK)
    measuring = Reason(
        "height-bands",
        "Measured in plan between the nearest base edges, plus 3 in for each height band between.",
        "Height Bands for Terrain; Flying Models: Calculating Range",
    )
    shooting_section = "Line of Sight and Ranged Combat"
    weapon_traits = (
        *("night-sight", "holosight", "tracer-rounds"),
        *("tactical-sense", "elite", "aimed", "aimed-twice"),
        *("power", "projectile", "fire-mission"),
    )

    darkness: option_types.Flag = False
    own_growth_counts: option_types.Flag = True
    true_height: option_types.Flag = False
    coherency_link: option_types.Distance = 2.0
    gunslinger_range: option_types.Distance = 0.0
    wading: option_types.Size = 2.0

    def blockers(self) -> Blockers:
        """Growth is abstract (Organic Growth), water gives no cover (River, Stream, or Pond), and
        hidden models do not block (Line of Sight)."""
        return Blockers(
            ignored_kinds=frozenset({"woods", "water"}), ignored_tags=frozenset({"hidden"})
        )

    def judge(self, view: View) -> Iterator[tuple[Fact, Verdict]]:
        yield self.dead_ground(view), DEAD_GROUND
        if (is_dark := self.is_dark(view)).any():
            yield is_dark & ~within(self.distance(view), SIGHT_IN_DARKNESS), TOO_DARK
        if (is_dazzled := view.source.has_tag("dazzled")).any():
            yield is_dazzled & ~within(self.distance(view), SIGHT_WHEN_DAZZLED), DAZZLED
        growth, is_obscured, _ = self.growth(view)
        yield ~within(growth, HARD_GROWTH), OVERGROWN
        yield ~view.seen, UNSEEN
        yield ~view.target.is_model, SPOT_SEEN
        yield reaches(view.where(view.seen).hidden_by_hard, HALF), HALF_HIDDEN
        yield ~within(growth, SOFT_GROWTH), DEEP_GROWTH
        yield from hard_cover_in_place(view)
        yield is_any(view.where(view.seen).hidden_by_terrain), PART_HIDDEN
        yield ~within(growth, 0), SOME_GROWTH
        yield is_obscured, BEHIND_GROWTH
        yield from soft_cover_in_place(view)
        yield True, IN_THE_OPEN

    def growth(self, view: View) -> Fact:
        return view.thicket(*GROWTH, own=self.own_growth_counts)

    def is_dark(self, view: View) -> Fact:
        """Whether darkness hinders the source: the target is in it, and is not lit (Darkness)."""
        is_dark = view.target.lies_in("darkness") | self.darkness
        if not is_dark.any():
            return is_dark
        return is_dark & ~view.target.lies_in("light") & ~view.source.has_tag("blind-fighting")

    def in_contact(self, view: View) -> Fact:
        """A flyer's contact is in plan, with a model that fights in its band (Flying Models: Close
        Combat). One must see the other, so there is none through a roof or a bridge."""
        if not (has_flyer := view.has_flyer).any():
            return view.bases_touch
        source, target = view.source, view.target
        (low, high), (their_low, their_high) = fighting_bands(source), fighting_bands(target)
        are_level = (high >= their_low) & (their_high >= low)
        meet = within(view.horizontal, CONTACT) & are_level & source.is_model & target.is_model
        if (may_be_parted := meet & has_flyer & ~view.bodies_touch).any():
            meet = meet & (~may_be_parted | view.seen_either_way)
        return either(has_flyer, meet, view.bases_touch)

    def dead_ground(self, view: View) -> Fact:
        """The two are in different height bands, and nearer in plan than in height (Dead Ground).

        It does not apply to a flyer, to a shot up at a flyer (Flying Models: Dead Ground), or on a
        smooth slope."""
        source, target = view.source, view.target
        is_above = source.z > target.z
        binds = ~source.has_tag("airborne") & (is_above | ~target.has_tag("airborne"))
        on_slope = either(is_above, source.stands_on("smooth"), target.stands_on("smooth"))
        is_steep = within(view.horizontal, view.vertical) & ~self.in_contact(view)
        return binds & ~on_slope & (bands_apart(view) > 0) & is_steep

    def distance(self, view: View) -> Fact:
        rise = HEIGHT_BAND * bands_apart(view)
        if self.true_height:
            rise = either(view.has_flyer, rise, view.vertical)
        return view.horizontal + rise * ~self.in_contact(view)

    def linked(self, view: View) -> Fact:
        """Flyers are linked in plan (Squad Structure Coherency). Darkness takes an inch off."""
        gap = either(view.has_flyer, view.horizontal, view.straight)
        is_shorter = self._is_groping(view.source) | self._is_groping(view.target)
        return within(gap, self.coherency_link - is_shorter)

    def _is_groping(self, end: End) -> Fact:
        return (end.lies_in("darkness") | self.darkness) & ~end.has_tag("blind-fighting")

    def arrays(self, view: View) -> dict[str, Fact]:
        return {"hidden": view.hidden}

    def needs(self, model: Model) -> Iterable[Caution]:
        if model.pose == "crouched" and model.tags & {"vehicle", "airborne", "necroorganic"}:
            text = f"{model.id} may not take Minimal Presence."
            cure = Cure.setting("Stand it up", "models", model.id, pose="standing")
            yield Slip("cannot-crouch", text, model.id, "This model may not crouch.", [cure])
        if "mounted" not in model.tags:
            yield from self.needs_facing(model)


@EternalWar.ruling_for(Sight)
class EternalWarSight(TrueSight):
    _rules: EternalWar

    @fact
    def dead_ground(self) -> bool:
        return self._verdict is DEAD_GROUND

    @fact
    def hidden_by_terrain(self) -> float:
        """Models block sight but give no cover, so this share decides the level."""
        return float(self._pair.hidden_by_terrain)

    @fact
    def growth(self) -> float:
        """Inches of organic growth on the clearest line of fire."""
        return float(self._growth.least)

    @fact
    def blockers(self) -> list[str]:
        return list(dict.fromkeys([*self.hidden_by, *(wood.id for wood in self._growth.pieces)]))

    @lazy
    def _growth(self) -> Fact:
        return self._rules.growth(self._pair)


@EternalWar.ruling_for(Range)
class EternalWarRange(Range):
    _rules: EternalWar

    @fact
    def height_bands(self) -> list[int]:
        return [int(height_band(end)) for end in (self._pair.source, self._pair.target)]

    @fact
    def reasons(self) -> list[Reason]:
        by_tape = self._rules.true_height and not self._pair.has_flyer
        return [TRUE_HEIGHT if by_tape else self._rules.measuring]
