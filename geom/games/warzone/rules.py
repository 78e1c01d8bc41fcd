"""Warzone, 2nd edition: true line of sight, half hidden is obscured, dead ground is half."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from geom.games import (
    CONTACT,
    Blockers,
    Caution,
    Coherency,
    End,
    Fact,
    FireLane,
    FirstTurn,
    Gap,
    Leeway,
    Model,
    Optics,
    Range,
    Reason,
    Referee,
    Rules,
    Shot,
    Sight,
    Targets,
    Term,
    TrueSight,
    Verdict,
    View,
    band,
    either,
    fact,
    living,
    option_types,
    reaches,
    within,
)
from geom.games.warzone import buildings

HALF = 0.5
HEIGHT_BAND = 3
POINT_BLANK = COMMAND_DISTANCE = 6
ARC, PRONE_ARC, VEHICLE_ARC = 180, 90, 90
LANE = 1
WIDEST_WALL = 1.02
"""That models may fight over: an inch, and what contact allows."""
HARD_COVER_DAMAGE = -2
MAN_SIZE, TANK_SIZE = 2, 5
AT_PRONE = AT_CAMOUFLAGE = -1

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
PRONE_OUT_OF_ARC = Reason(
    "out-of-arc", "{target} is outside the 90 degree arc of {source}, who is prone.", PRONE.section
)
CAMOUFLAGED = Reason(
    "camouflage", "{target} is camouflaged and in cover: -1.", "Special Abilities, Camouflage"
)
STALKING = Reason(
    "target-hidden", "{target} is stalking, and cannot be targeted.", "Special Abilities, Stalk"
)
INTO_MELEE = Reason(
    "target-engaged",
    "A hit falls on whichever of {others} rolls highest, adding twice its Size.",
    "Ranged Combat, Firing into Close Combat",
)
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


def milling_about(referee: Referee, target: Model | None) -> list[Model]:
    """A target in close combat, and each model that touches it (Firing into Close Combat), but
    for stalkers, whom no weapon affects."""
    if not (target and referee.engaged_with(target)):
        return []
    return [target, *(m for m in living(referee.touching(target)) if "hidden" not in m.tags)]


def is_in_close_combat(rules: "Warzone", referee: Referee, model: Model) -> bool:
    """In contact, or across a wall (Close Combat Over Terrain Obstructions)."""
    if referee.engaged_with(model):
        return True
    near = [m for m in living(referee.models_near(model, WIDEST_WALL)) if not model.is_friend(m)]
    blows = (rules.melee(referee.scene, enemy.id, model.id) for enemy in near)
    return any(reason.code == "across-obstruction" for blow in blows for reason in blow.reasons)


def gives_the_cover(share: Fact, view: View) -> Fact:
    """Whether some pieces hide half of what terrain hides, and half of what it takes to obscure."""
    return reaches(share, view.hidden_by_terrain / 2) & reaches(share, HALF / 2)


@dataclass(frozen=True, kw_only=True)
class Warzone(Rules):
    title = "Warzone"
    levels = ("clear", "obscured", "cover", "blocked")
    widest_contact = CONTACT
    modifiers: ClassVar = {"obscured": -1, "cover": -2}
    bands: ClassVar = {"point-blank": 6, "short": 12, "medium": 24, "long": 36, "extreme": 48}
    contact_band = "close-combat"
    leeway = Leeway(hangs=True)
    first_turn = FirstTurn(allowance=3, actions=2, range=24)
    weapon_traits = ("anti-tank",)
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
        is_obscured = reaches(view.hidden, HALF)
        yield is_obscured & gives_the_cover(view.hidden_by_touched, view), IN_COVER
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


@Warzone.ruling_for(Shot)
class WarzoneShot(Shot):
    @fact
    def lane(self) -> FireLane | None:
        """The gap beside a friend that is too narrow to shoot through, if there is one. A shooter
        does not fire through a gap that its own base stands in, as in the middle of a rank."""
        shooter = self._shooter
        own_base = min(shooter.base.length, shooter.base.width) / 2 - CONTACT

        def is_too_narrow(gap: Gap) -> bool:
            models = [side for side in (gap.model, gap.other) if isinstance(side, Model)]
            are_friends = all(map(shooter.is_friend, models)) and living(models) == models
            return are_friends and gap.along > own_base and not within(LANE, gap.width)

        return self._narrow_lane(is_too_narrow, LANE)

    def _terms(self) -> Iterator[Term]:
        yield from super()._terms()
        yield from self._unless_engaged()
        yield from self._within_its_arc()
        if self.lane:
            yield self._bar(NO_LANE, lane=self.lane)
        if self._victim:
            yield from self._for_target(self._victim)

    def _within_its_arc(self) -> Iterable[Term]:
        shooter = self._shooter
        if shooter.pose != "standing" and not self._is_in_arc(PRONE_ARC):
            return [self._bar(PRONE_OUT_OF_ARC)]
        return self._within_arc(shooter.arc or (VEHICLE_ARC if "vehicle" in shooter.tags else ARC))

    def _for_target(self, victim: Model) -> Iterator[Term]:
        if "hidden" in victim.tags:
            yield self._bar(STALKING)
        yield from self._add("size", max(victim.size - MAN_SIZE, 0), LARGE)
        if victim.pose != "standing" and not within(self.distance, POINT_BLANK):
            yield from self._add("prone", AT_PRONE, PRONE)
        if "camouflage" in victim.tags and self.level == "cover":
            yield from self._add("camouflage", AT_CAMOUFLAGE, CAMOUFLAGED)
        if self.may_hit:
            yield Term(self._say(INTO_MELEE, others=", ".join(self.may_hit)), "melee")

    def _endangered(self) -> list[Model]:
        return milling_about(self._referee, self._victim)


@Warzone.ruling_for(Targets)
class WarzoneTargets(Targets):
    _rules: Warzone

    @fact
    def aimed_priority(self) -> list[str]:
        """Those that it may pick after one action of aiming. A sniper may then take the nearest
        of any unit, and after two, any of the `targets` (Special Abilities, Sniper)."""
        tags, enemies, picks = self._shooter.tags, self._in_reach, set(self._picks)
        if "sniper" in tags and "panicked" not in tags:
            for squad in {enemy.squad for enemy in enemies}:
                picks.update(self._nearest([enemy for enemy in enemies if enemy.squad == squad]))
        return [enemy.id for enemy in enemies if enemy in picks]

    def _is_in_reach(self, enemy: Model) -> bool:
        return "hidden" not in enemy.tags and super()._is_in_reach(enemy)

    def _choose(self) -> dict[Model, Reason]:
        """While any enemy is in point blank, no other may be picked."""
        in_point_blank = [m for m in self._in_reach if within(self._distance[m], POINT_BLANK)]
        enemies = in_point_blank or self._in_reach
        free = [
            enemy for enemy in enemies if not is_in_close_combat(self._rules, self._referee, enemy)
        ]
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
        return self._referee.those(self._link, self._leader, self._members)

    def _deputy(self) -> Model:
        """The model nearest to where the leader fell."""
        fallen = next((model for model in self._unit if "leader" in model.tags), None)
        if fallen is None:
            return super()._deputy()
        apart = self._referee.measure(self._rules.distance, fallen, self._members)
        return min(self._members, key=apart.__getitem__)

    def _anchors(self) -> list[Model]:
        return [self._leader]

    def _link(self, view: View) -> Fact:
        is_near = within(self._rules.distance(view), COMMAND_DISTANCE)
        if not self._rules.buildings:
            return is_near
        return either(view.source.room == view.target.room, is_near, buildings.in_command(view))
