"""Warzone's shots and target priority."""

from collections.abc import Iterable, Iterator

from geom.games import (
    CONTACT,
    FireLane,
    Gap,
    Model,
    Reason,
    Shot,
    Targets,
    Term,
    fact,
    living,
    within,
)
from geom.games.warzone.engagement import milling_about
from geom.games.warzone.rules import Warzone

POINT_BLANK = 6
ARC, PRONE_ARC, VEHICLE_ARC = 180, 90, 90
LANE = 1
MAN_SIZE, TANK_SIZE = 2, 5
AT_PRONE = AT_CAMOUFLAGE = -1
ON_THE_MOVE = -3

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
MOVING = Reason("moving", "{source} fires as it drives: {modifier}.", "Driving and Firing")
_PRIORITY = "Ranged Combat, Targeting Priority"
NEAREST = Reason("nearest", "{source} must pick the nearest enemy in sight.", _PRIORITY)
PAST_MELEE = Reason("past-melee", "It may pass over enemies in close combat.", _PRIORITY)
BY_SIZE = Reason(
    "suits-weapon", "It may pass over enemies of the wrong Size for its weapon.", _PRIORITY
)
_SENSE = "Special Abilities, Tactical Sense"
FREE_CHOICE = Reason("tactical-sense", "Having passed the test, it may pick any target.", _SENSE)
PRESSED = Reason("enemy-near", "An enemy is within 6 in, so that test is at -4.", _SENSE)
MASKED = Reason(
    "no-firing-lane",
    "Priority goes by sight alone, and {source} has no lane to any that it may pick.",
    NO_LANE.section,
)


@Warzone.ruling_for(Shot)
class WarzoneShot(Shot):
    @fact
    def lane(self) -> FireLane | None:
        """The gap beside a friend that is too narrow to shoot through, if there is one. A shooter
        does not fire through a gap that its own base stands in, as in the middle of a rank."""
        shooter = self._shooter
        own_base = min(shooter.base.length, shooter.base.width) / 2 - CONTACT

        def is_too_narrow(gap: Gap) -> bool:
            return gap.along > own_base and not within(LANE, gap.width)

        friends = filter(shooter.is_friend, living(self._referee.packed.models))
        return self._narrow_lane(is_too_narrow, LANE, friends, terrain=True)

    def _terms(self) -> Iterator[Term]:
        yield from super()._terms()
        yield from self._unless_engaged()
        yield from self._within_its_arc()
        if self.lane:
            yield self._bar(NO_LANE, lane=self.lane)
        if "moving" in self._weapon.traits and "vehicle" in self._shooter.tags:
            yield from self._add("moving", ON_THE_MOVE, MOVING)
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

    @fact
    def reasons(self) -> list[Reason]:
        found: list[Reason] = Targets.reasons.compute(self)
        if self._has_a_free_choice and any(within(d, POINT_BLANK) for d in self._distance.values()):
            found.append(PRESSED)
        if self._picks and all(map(self._is_masked, self._picks)):
            found.append(MASKED.saying(source=self._shooter.id))
        return found

    @property
    def _has_a_free_choice(self) -> bool:
        return "tactical-sense" in self._weapon.traits

    def _is_masked(self, enemy: Model) -> bool:
        pair = self._referee.pair(self._shooter.id, enemy.id)
        return WarzoneShot(self._referee, pair, self._weapon).lane is not None

    def _is_in_reach(self, enemy: Model) -> bool:
        return "hidden" not in enemy.tags and super()._is_in_reach(enemy)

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
        if self._has_a_free_choice:
            picks = dict.fromkeys(self._in_reach, FREE_CHOICE) | picks
        return picks | dict.fromkeys(self._nearest(enemies), NEAREST)
