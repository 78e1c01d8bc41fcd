"""Warzone's template weapons and deviation."""

import math
from collections.abc import Iterator

from geom.games import (
    XYZ,
    Caution,
    Covered,
    Deviation,
    Effect,
    Fact,
    Flight,
    Model,
    Opening,
    Placements,
    Reason,
    Template,
    Throw,
    View,
    band,
    either,
    fact,
    lazy,
    within,
)
from geom.games.warzone import buildings
from geom.games.warzone.engagement import milling_about
from geom.games.warzone.rules import HEIGHT_BAND, Warzone

POINTS_OF_THE_ROSE = 10
WINDOW_SAVE = 0.5
STAYS_UP, D20 = 10, 20

_INDOORS = "Buildings, Template Weapons"
_FLYERS = "Flying Models, Ranged Combat"
_UPWARDS = "Buildings, Firing Upwards"
WINDOW = Reason("behind-window", "Behind an open window, a model is hit only on 11-20.", _INDOORS)
THROUGH_HATCH = Reason(
    "across-hatch",
    "It is centred on the hatch, and hits only those on the far side.",
    "Buildings, Directly Placed Template Weapons Between Levels",
)
DEVIATES = Reason(
    "deviation",
    "One d20 gives the direction, one the distance: half the range at most.",
    "Deviation",
)
FLIES_PAST = Reason("flies-past", "A shot that misses a flyer flies past.", _FLYERS)
HITS_CEILING = Reason("hits-ceiling", "Direct fire that misses up a hatch is lost.", _UPWARDS)
FROM_THE_HATCH = Reason(
    "from-the-hatch", "It deviates from the hatch: above on 1-10, and below on 11-20.", _UPWARDS
)
ENGAGED = Caution("shooter-engaged", "A direct template may never be used in close combat.")
INTO_MELEE = Caution(
    "target-engaged",
    "The target is in close combat, so dice pick who takes the shot, from the may_hit of shot. "
    "This answer holds only if they pick the target: ask again for whoever they do, or ask odds.",
)


def first_hatch(view: View, among: Fact) -> Opening | None:
    each = zip(view.openings.each, view.openings.is_hatch & among, strict=True)
    return next((hatch for hatch, holds in each if holds), None)


@Warzone.ruling_for(Effect)
class WarzoneTemplate(Effect):
    rules: Warzone
    rule = Reason("touched", "It hits each base that it even partly covers.", "Template Weapons")
    out_of_reach = Reason(
        "out-of-reach",
        "Under it, but out of its reach: {models}.",
        "Flying Models; Buildings; Stalk",
    )
    shelter = Reason("shielded", "Walls keep it from {models}.", _INDOORS)
    known_traits = ("indirect",)
    sheltering_kind = "building"

    @property
    def hatches_shut(self) -> bool:
        """A direct template passes a hatch only if it is fired through it."""
        return self.shape.is_direct

    def placed_at(self, target: XYZ) -> Placements:
        if self.shape.is_direct and (hatch := self._hatch_towards(target)):
            outlet = (*hatch.centre[:2], target[2])
            return self.placed_through(outlet)
        return super().placed_at(target)

    def reaches(self, under: Covered) -> Fact:
        """Nothing hits a stalker (Special Abilities, Stalk)."""
        is_on_its_level = ~self._is_on_another_roof(under) if self.rules.buildings else True
        return self._reaches_height(under) & is_on_its_level & ~under.model.has_tag("hidden")

    def _is_on_another_roof(self, under: Covered) -> Fact:
        """A roof is an area of its own, apart from the street and from roofs at other heights
        (Levels and Areas). Between rooms, walls decide."""
        model, origin = under.model, under.origin
        is_apart = ~within(abs(model.z - under.aimed_z), buildings.LEVEL)
        is_apart &= ~within(abs(model.z - under.origin_z), buildings.LEVEL)
        is_apart &= ~model.has_tag("airborne")
        if not is_apart.any():
            return is_apart
        is_on_a_roof = model.stands_on("building") | origin.stands_on("building")
        return is_apart & is_on_a_roof & (model.room < 0) & (origin.room < 0)

    def _reaches_height(self, under: Covered) -> Fact:
        """Only a ranged template, fired directly, hits flyers, and only in the band where it
        bursts. Centred on a flyer, it hits nobody in another band (Flying Models)."""
        flies = under.model.has_tag("airborne")
        if self.shape.is_direct or "indirect" in self.traits:
            return ~flies & under.is_past_outlet
        in_band = band(under.model.z, HEIGHT_BAND) == band(under.origin_z, HEIGHT_BAND)
        return in_band | ~(flies | under.bursts_on("airborne"))

    def shielded(self, caught: Covered) -> Fact:
        """By a building's walls; or by the floor of any hard piece, since it keeps to its level."""
        if not self.rules.buildings:
            return False
        if (is_floored_off := caught.has_floor_between).any():
            is_floored_off &= caught.is_behind(self.walls(of_any_kind=True))
        return is_floored_off | caught.is_walled_off(self.walls())

    def takes_the_hit(self, target: Model) -> dict[Model, float]:
        """In a close combat, the highest d20 plus twice its Size (Firing into Close Combat). A tie
        is rolled again."""
        bonus = {model: 2 * model.size for model in milling_about(self.referee, target)}

        def ways_to_win(model: Model, roll: int) -> int:
            others = (more for other, more in bonus.items() if other is not model)
            return math.prod(min(max(roll + bonus[model] - more - 1, 0), D20) for more in others)

        wins = {m: sum(ways_to_win(m, roll) for roll in range(1, D20 + 1)) for m in bonus}
        return {m: ways / sum(wins.values()) for m, ways in wins.items()} or {target: 1.0}

    def saves(self, hit: Covered) -> Fact:
        if not (self.rules.buildings and self.referee.openings.is_window.any()):
            return 0.0
        needs_a_window = hit.is_walled_off(self.walls(windows_shut=True))
        return either(needs_a_window, WINDOW_SAVE, 0.0)

    def forbids(self, hit: Covered) -> Iterator[tuple[Fact, Caution]]:
        if self.shape.is_direct:
            yield bool(self.referee.engaged_with(self.shooter)), ENGAGED

    def cautions(self, target: Model) -> Iterator[Caution]:
        if self.referee.engaged_with(target):
            yield INTO_MELEE

    def remarks(self, hit: Covered) -> Iterator[Reason]:
        if hit.where(self.saves(hit) > 0).models:
            yield WINDOW
        if hit.firing.placed.outlet:
            yield THROUGH_HATCH

    def _hatch_towards(self, target: XYZ) -> Opening | None:
        """A hatch that the shooter touches, and that leads to a place near enough to be hit."""
        pair = self.referee.pair(self.shooter.id, target)
        if not (self.rules.buildings and len(pair.openings)):
            return None
        leads_there = buildings.is_between(pair) & pair.joins_their_rooms
        is_near = within(pair.target.openings.distance, self.shape.reach)
        return first_hatch(pair, pair.source.openings.touches & leads_there & is_near)


@Warzone.ruling_for(Template)
class RevealingTemplate(Template):
    @fact
    def reveals(self) -> list[str]:
        """The covered area that it is aimed into, if any (Concealed Models)."""
        return [room] if (room := self._pair.target.room_name) else []


@Warzone.ruling_for(Deviation)
class WarzoneDeviation(Deviation):
    rules: Warzone
    takes = ("rolls",)

    @lazy
    def rule(self) -> Reason:
        if self.pair.target.has_tag("airborne"):
            return FLIES_PAST
        if self._hatch and self.pair.target.z > self.pair.source.z:
            return FROM_THE_HATCH if "indirect" in self.traits else HITS_CEILING
        return DEVIATES

    @property
    def dice(self) -> tuple[str, ...]:
        usual = "direction", "distance"
        return ("level", *usual) if self.rule is FROM_THE_HATCH else usual

    def throw(self, rolls: tuple[int, ...]) -> Throw | None:
        """Point 1 of the rose is straight away from the shooter, and the rest run clockwise."""
        if self.rule is FLIES_PAST or self.rule is HITS_CEILING:
            return None
        start, (direction, distance) = self.start, rolls[-2:]
        if self._hatch and self.rule is FROM_THE_HATCH:
            level = self.start[2] if rolls[0] <= STAYS_UP else self._shooter_z
            start = (*self._hatch.centre[:2], level)
        turn = (math.ceil(direction / 2) - 1) * 360 / POINTS_OF_THE_ROSE
        return Throw(start, min(distance, self._half_range), self.away - turn)

    @property
    def flight(self) -> Flight:
        """Terrain stops it. Between areas, that is on the line from a shooter who does not touch
        the opening (Deviation Between Adjacent Areas)."""
        terrain = self.referee.packed.caster(self.pair.optics.blockers._replace(models=False))
        if self._hatch:
            return Flight(terrain, keeps_height=True)
        source, target = self.pair.source, self.pair.target
        are_apart = self._has_openings and source.room != target.room
        if are_apart and not (self.pair.joins_their_rooms & source.openings.touches).any():
            return Flight(terrain, traced_from=(source.position, float(source.eye)))
        return Flight(terrain)

    @lazy
    def _half_range(self) -> float:
        return float(self.rules.distance(self.pair)) / 2

    @lazy
    def _shooter_z(self) -> float:
        return float(self.pair.source.z)

    @lazy
    def _has_openings(self) -> bool:
        return self.rules.buildings and len(self.pair.openings) > 0

    @lazy
    def _hatch(self) -> Opening | None:
        """The hatch that the shot goes through, if any."""
        if not (self._has_openings and self.pair.openings.is_hatch.any()):
            return None
        return first_hatch(self.pair, buildings.at_one_hatch(self.pair))
