"""Warzone's shots and target priority."""

from collections.abc import Iterator

from geom.games import (
    Clause,
    End,
    Fact,
    FireLane,
    Gaps,
    Lanes,
    Model,
    Priority,
    Reason,
    Referee,
    Shooting,
    Shot,
    Targets,
    either,
    fact,
    lazy,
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
    "The gap between {shot.lane.between[0]} and {shot.lane.between[1]} "
    "is only {shot.lane.width:.2f} in.",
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


def fire_arc(model: Model) -> float:
    return model.arc or (VEHICLE_ARC if "vehicle" in model.tags else ARC)


def is_too_narrow(gaps: Gaps) -> Fact:
    """Only a gap beside a friend counts: to another friend, or to terrain."""

    def is_a_friend(end: End) -> Fact:
        return gaps.shooter.is_friend(end) & ~end.has_tag("casualty")

    return is_a_friend(gaps.one) & is_a_friend(gaps.other) & ~within(LANE, gaps.width)


def in_the_melee(referee: Referee, shooter: Model, victim: Model | None) -> list[Model]:
    return milling_about(referee, victim)


@Warzone.ruling_for(Shooting)
class WarzoneShooting(Shooting):
    def clauses(self) -> Iterator[Clause]:
        source, target = self.source, self.target
        yield from super().clauses()
        yield self.unless_engaged()
        is_askew = ~source.has_pose("standing") & ~self.is_in_arc(PRONE_ARC)
        yield self.bar(is_askew, PRONE_OUT_OF_ARC, arc=PRONE_ARC)
        yield self.within_arc(source.value(fire_arc)).unless(is_askew)
        yield self.bar(self.has_no_lane, NO_LANE)
        if "moving" in self.weapon.traits:
            yield self.add("moving", ON_THE_MOVE * source.has_tag("vehicle"), MOVING)
        yield self.bar(target.has_tag("hidden"), STALKING)
        yield self.add("size", (target.size - MAN_SIZE) * (target.size > MAN_SIZE), LARGE)
        is_low = target.is_model & ~target.has_pose("standing")
        yield self.add("prone", AT_PRONE * (is_low & ~within(self.distance, POINT_BLANK)), PRONE)
        blends_in = target.has_tag("camouflage") & self.has_level("cover")
        yield self.add("camouflage", AT_CAMOUFLAGE * blends_in, CAMOUFLAGED)
        yield self.note(self.count(in_the_melee) > 0, INTO_MELEE, others=in_the_melee)

    @property
    def may_target(self) -> Fact:
        return super().may_target & ~self.target.has_tag("hidden")

    @lazy
    def lanes(self) -> Lanes:
        return Lanes(self.in_view, LANE, is_too_narrow)


@Warzone.ruling_for(Shot)
class WarzoneShot(Shot):
    _shooting: WarzoneShooting

    @fact
    def lane(self) -> FireLane | None:
        """The gap beside a friend that is too narrow to shoot through, if there is one."""
        return self._shooting.lanes.widest_gap

    def _endangered(self) -> list[Model]:
        return milling_about(self._referee, self._victim)


@Warzone.ruling_for(Priority)
class WarzonePriority(Priority):
    def picks(self, targets: Fact) -> Iterator[tuple[Fact, Reason]]:
        """While any enemy is in point blank, no other may be picked."""
        shots, is_close = self.shots, targets & within(self.distance, POINT_BLANK)
        enemies = either(self.any(is_close), is_close, targets)
        yield self.nearest(enemies), NEAREST
        free = enemies & self.of(shots.count(engaged_with_the_target) == 0)
        yield enemies & within(self.distance, self.least(free)), PAST_MELEE
        suits = self.of(shots.target.size >= TANK_SIZE) == ("anti-tank" in self.weapon.traits)
        yield self.nearest(free & suits) & ~self.any(is_close), BY_SIZE
        if "tactical-sense" in self.weapon.traits:
            yield targets, FREE_CHOICE


def engaged_with_the_target(referee: Referee, shooter: Model, victim: Model | None) -> list[Model]:
    return referee.engaged_with(victim) if victim else []


@Warzone.ruling_for(Targets)
class WarzoneTargets(Targets):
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
        is_pressed = any(within(inches, POINT_BLANK) for inches in self._distance.values())
        if is_pressed and "tactical-sense" in self._weapon.traits:
            found.append(PRESSED)
        priority = self._priority
        if self._picks and {*self._picks} <= {
            *self._those(priority.of(priority.shots.has_no_lane))
        }:
            found.append(MASKED.saying(source=self._shooter.id))
        return found
