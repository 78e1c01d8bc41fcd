"""Warzone, 2nd edition: true line of sight, half hidden is obscured, dead ground is half."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from geom.core.parsing import Distance, Flag, Share
from geom.games import Fact, Rules, Verdict, View, reaches, within
from geom.games.warzone import buildings
from geom.measure.fire_lanes import Gap
from geom.measure.footing import Leeway
from geom.measure.thresholds import band, either
from geom.referee.answers import Caution, Reason, fact
from geom.rulings.coherency import Coherency
from geom.rulings.range import Range
from geom.rulings.shot import FireLane, Shot, Term, needs_facing
from geom.rulings.sight import Sight, TrueSight
from geom.rulings.targets import Targets
from geom.scene.models.model import Model
from geom.sight.ends import End
from geom.sight.facts import Optics

HALF = 0.5
HEIGHT_BAND = 3
POINT_BLANK = COMMAND_DISTANCE = 6
ARC, PRONE_ARC = 180, 90
LANE = 1
HARD_COVER_DAMAGE = -2
MAN_SIZE, TANK_SIZE = 2, 5
AT_PRONE = -1

_SHARE = "{sight.hidden:.0%} of {target} is hidden"
_SIGHT, _COVER, _DEAD = "Line of Sight", "Ranged Combat, Cover", "Ranged Combat, Dead Ground"
DEAD_GROUND = Verdict("blocked", "dead-ground", "{target} is in dead ground.", _DEAD)
UNSEEN = Verdict("blocked", "not-seen", "No part of {target} can be seen.", _SIGHT)
TINY_PART = Verdict("blocked", "too-little-seen", "Too little of {target} can be seen.", _SIGHT)
IN_COVER = Verdict("cover", "in-cover", _SHARE + ", by terrain that it touches.", _COVER)
OBSCURED = Verdict("obscured", "obscured", _SHARE + ": obscured.", _COVER)
CLEAR = Verdict("clear", "mostly-seen", _SHARE + ", which is under half.", _COVER)

HARD_COVER = Reason("hard-cover", "The cover is hard: -2 damage.", _COVER)
LARGE = Reason("size", "{target} is large: {modifier:+}.", "Ranged Combat, Targeting Large Models")
PRONE = Reason("prone", "{target} is prone, beyond point blank: -1.", "Ranged Combat, Prone")
NO_LANE = Reason(
    "no-firing-lane",
    "The gap between {lane.between[0]} and {lane.between[1]} is only {lane.width:.2f} in.",
    "Ranged Combat, Firing Between Friendly Models",
)
_PRIORITY = "Ranged Combat, Targeting Priority"
NEAREST = Reason("nearest", "{source} must pick the nearest enemy in sight.", _PRIORITY)
PAST_MELEE = Reason("past-melee", "It may pass over enemies in close combat.", _PRIORITY)
BY_SIZE = Reason(
    "suits-weapon", "It may pass over enemies of the wrong Size for its weapon.", _PRIORITY
)


def height_band(end: End) -> Fact:
    return band(end.z, HEIGHT_BAND)


@dataclass(frozen=True, kw_only=True)
class Warzone(Rules):
    title = "Warzone"
    levels = ("clear", "obscured", "cover", "blocked")
    modifiers: ClassVar = {"obscured": -1, "cover": -2}
    bands: ClassVar = {"point-blank": 6, "short": 12, "medium": 24, "long": 36, "extreme": 48}
    contact_band = "close-combat"
    leeway = Leeway(hangs=True)
    weapon_traits = ("anti-tank",)
    measuring = Reason(
        "base-to-base",
        "Measured between the nearest base edges; with a flyer, in plan plus 3 in a height band.",
        "Measuring",
    )
    shooting_section = "Ranged Combat, Firing Conditions"

    least_seen: Share = 0.0
    flyer_full_dead_ground: Flag = False
    buildings: Flag = True
    range_between_levels: Distance = 3.0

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
            yield from buildings.judge_windows(view)
        is_obscured = reaches(view.hidden, HALF)
        yield is_obscured & reaches(view.hidden_by_touched, view.hidden / 2), IN_COVER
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

    def arrays(self, view: View) -> dict[str, Fact]:
        return {"hidden": view.hidden}

    def needs(self, model: Model) -> Iterable[Caution]:
        return needs_facing(model)


@Warzone.ruling_for(Sight)
class WarzoneSight(TrueSight):
    _rules: Warzone

    @fact
    def dead_ground(self) -> bool:
        return self._verdict is DEAD_GROUND

    @fact
    def damage_modifier(self) -> int:
        """Hard cover is that of a window, or of a hard piece that hides more than anything else."""
        if self.level not in ("obscured", "cover"):
            return 0
        piece = self._referee.scene.terrain.get(next(iter(self.hidden_by), ""))
        is_hard_cover = self._verdict in buildings.AT_WINDOWS or (piece and piece.is_hard)
        return HARD_COVER_DAMAGE if is_hard_cover else 0

    @fact
    def reasons(self) -> list[Reason]:
        return [self._why, HARD_COVER] if self.damage_modifier else [self._why]


@Warzone.ruling_for(Range)
class WarzoneRange(Range):
    @fact
    def height_bands(self) -> list[int]:
        return [int(height_band(end)) for end in (self._pair.source, self._pair.target)]


@Warzone.ruling_for(Shot)
class WarzoneShot(Shot):
    @fact
    def lane(self) -> FireLane | None:
        """The gap beside a friend that is too narrow to shoot through, if there is one."""

        def is_too_narrow(gap: Gap) -> bool:
            models = [side for side in (gap.model, gap.other) if isinstance(side, Model)]
            return all(map(self._shooter.is_friend, models)) and not within(LANE, gap.width)

        return self._narrow_lane(is_too_narrow, LANE)

    def _terms(self) -> Iterator[Term]:
        shooter, victim = self._shooter, self._victim
        yield from super()._terms()
        yield from self._unless_engaged()
        arc = shooter.arc or ARC
        yield from self._within_arc(arc if shooter.pose == "standing" else min(arc, PRONE_ARC))
        if self.lane:
            yield self._bar(NO_LANE, lane=self.lane)
        if victim:
            yield from self._add("size", max(victim.size - MAN_SIZE, 0), LARGE)
        if victim and victim.pose != "standing" and not within(self.distance, POINT_BLANK):
            yield from self._add("prone", AT_PRONE, PRONE)


@Warzone.ruling_for(Targets)
class WarzoneTargets(Targets):
    def _choose(self) -> dict[Model, Reason]:
        """While any enemy is in point blank, no other may be picked."""
        in_point_blank = [m for m in self._in_reach if within(self._distance[m], POINT_BLANK)]
        enemies = in_point_blank or self._in_reach
        free = [enemy for enemy in enemies if not self._referee.engaged_with(enemy)]
        limit = self._distance[free[0]] if free else float("inf")
        picks = {enemy: PAST_MELEE for enemy in enemies if within(self._distance[enemy], limit)}
        if not in_point_blank:
            wants_tanks = "anti-tank" in self._weapon.traits
            suited = [enemy for enemy in free if (enemy.size >= TANK_SIZE) == wants_tanks]
            picks = dict.fromkeys(self._nearest(suited), BY_SIZE) | picks
        return picks | dict.fromkeys(self._nearest(enemies), NEAREST)


@Warzone.ruling_for(Coherency)
class CommandDistance(Coherency):
    _rules: Warzone
    rule = Reason(
        "command-distance",
        "Each model must be within 6 in of the leader; across an opening, both within 3 in of it.",
        "Squad Leaders and Command Distance",
    )

    def _together(self) -> list[Model]:
        return self._referee.those(self._in_command, self._leader, self._members)

    def _in_command(self, view: View) -> Fact:
        is_near = within(self._rules.distance(view), COMMAND_DISTANCE)
        if not self._rules.buildings:
            return is_near
        return either(view.source.room == view.target.room, is_near, buildings.in_command(view))
