"""Eternal War's shots, channelled powers and fire missions."""

from collections.abc import Iterable, Iterator

from geom.games import (
    Caution,
    FireLane,
    Gap,
    Model,
    Reason,
    Referee,
    Shot,
    Term,
    Watch,
    Weapon,
    fact,
    living,
    named,
    rounded_up,
    sight_between,
    within,
)
from geom.games.eternal_war.murk import SIGHTS, is_shrouded, murk_on, unknown_smoke
from geom.games.eternal_war.rules import MINDLESS, EternalWar, EternalWarRange, is_climbing

ARC, MINIMAL_ARC, ALL_ROUND = 180, 90, 360
LANE, SQUAD_GAP = 1, 2
BY_SIZE = (-1, -1, 0, 0, 1, 2)
BY_POSE = {"crouched": -2, "prone": 4}
DARKER_BEYOND = (6, 12, 18)
CAMOUFLAGE, CHAMELEON = -2, -6
POWER_IN_DARKNESS = -1
FIRE_MISSION_RANGE, AN_OBSERVER = 24, 2
AT_A_FLASH = 2
HOVERING = 1

HIDDEN = Reason("target-hidden", "{target} is hidden, and must be spotted first.", "")
HELPLESS = Reason("shooter-prone", "{source} is prone, and helpless.", "Prone")
NO_LANE = Reason(
    "no-firing-lane",
    "There is no lane between {lane.between[0]} and {lane.between[1]}, {lane.width:.2f} in apart.",
    "Firing Through Friendly Models",
)
SIZE = Reason("size", "{target} is Size {size}: {modifier:+}.", "Size Modifiers")
CROUCHED = Reason("minimal-presence", "{target} is in Minimal Presence: -2.", "Minimal Presence")
PRONE = Reason("prone", "{target} is prone: +4.", "Prone")
POSES = {"crouched": CROUCHED, "prone": PRONE}
ALTITUDE = Reason(
    "altitude", "{target} flies at another height: {modifier}.", "Flying Models: Ranged Combat"
)
SPEED = Reason(
    "speed", "{target} flies at MV {speed:g}: {modifier}.", "Flying Models: Ranged Combat"
)
CAMOUFLAGED = Reason("camouflage", "{target} has Camouflage: {modifier}.", "Camouflage")
BLENDS_IN = Reason("chameleon", "{target} has Chameleon: {modifier}.", "Chameleon")
CLIMBING = Reason("shooter-climbing", "{source} is climbing, and can do nothing else.", "Climb")
SENSED = Reason("sense-presence", "{source} needs no sight of {target}.", "Sense Presence")
DARK_TO_POWERS = Reason("darkness", "{target} is in darkness: {modifier}.", "Darkness")
TOO_FAR_TO_CALL = Reason(
    "out-of-range", "A fire mission must be called within 24 in.", "Forward Observer"
)
NO_SPEED = Caution("no-speed", "A flyer's speed makes it harder to hit. Give target_speed.")
OBSERVERS = Reason("observers", "{others} can see it too: {modifier:+}.", "Forward Observer")
FLASH = Reason("muzzle-flash", "{target} has fired tracer rounds: {modifier:+}.", "Tracer Rounds")
SMOKE = Reason("smoke", "The shot crosses smoke: {modifier}.", "Special Rule Functions, Smoke")
DARKNESS = Reason("darkness", "It is dark at that range: {modifier}.", "Darkness")
INTO_MELEE = Reason(
    "target-engaged", "{target} is engaged with {others}: {modifier}.", "Firing into Close Combat"
)


def fire_arc(model: Model) -> float:
    """Models Facing and Fire Arc. A vehicle with an open chassis has an `arc` of 360."""
    arc = model.arc or (ALL_ROUND if "mounted" in model.tags else ARC)
    return min(arc, MINIMAL_ARC) if model.pose == "crouched" else arc


def is_hidden_from(shooter: Model, target: Model) -> bool:
    return "hidden" in target.tags and "sense-presence" not in shooter.tags


def forward_observers(referee: Referee, friend: Model) -> list[Model]:
    friends = filter(friend.is_friend, living(referee.packed.models))
    return [model for model in friends if "forward-observer" in model.tags]


def senses_through_terrain(shooter: Model, weapon: Weapon) -> bool:
    """Sense Presence gives sight to a power that does not have to travel."""
    is_bodiless = "power" in weapon.traits and "projectile" not in weapon.traits
    return is_bodiless and "sense-presence" in shooter.tags


@EternalWar.ruling_for(Shot)
class EternalWarShot(Shot):
    _rules: EternalWar
    _range: EternalWarRange

    @fact
    def lane(self) -> FireLane | None:
        """A gap that bars the shot: one under an inch wide; or one within an enemy squad, unless
        the shooter is a sniper.

        A gap that the shooter itself stands in is not in front of it."""
        base = self._shooter.base

        def bars(gap: Gap) -> bool:
            if not isinstance(gap.other, Model) or gap.along < min(base.length, base.width) / 2:
                return False
            is_closed = not (self._shooter.is_friend(gap.model) or "sniper" in self._shooter.tags)
            return (is_closed and gap.model.squad == gap.other.squad) or not within(LANE, gap.width)

        return self._narrow_lane(bars, SQUAD_GAP, self._referee.packed.models, terrain=False)

    @fact
    def from_rear(self) -> bool:
        """Whether all the shooter's base is in the target's rear 180 (Vehicles and Damage)."""
        return bool(self._victim) and not within(self._pair.off_target_facing, ARC / 2)

    @fact
    def warnings(self) -> list[Caution]:
        found = [*self._sight.warnings, *self._rules.needs(self._shooter), *self._near_misses]
        if self._weapon.traits & {"power", "fire-mission"}:
            return found
        lacks_speed = self._is_at_an_airborne_model and self._target_speed is None
        return [*found, *unknown_smoke(self._pair), *([NO_SPEED] if lacks_speed else [])]

    def _terms(self) -> Iterator[Term]:
        if "fire-mission" in self._weapon.traits:
            yield from self._of_a_fire_mission()
        elif "power" in self._weapon.traits:
            yield from self._of_a_power()
        else:
            yield from self._of_a_shot()
        if self._shooter.pose == "prone":
            yield self._bar(HELPLESS)
        if is_climbing(self._referee, self._shooter):
            yield self._bar(CLIMBING)
        if self._victim and is_hidden_from(self._shooter, self._victim):
            yield self._bar(HIDDEN)

    def _of_a_fire_mission(self) -> Iterator[Term]:
        """Any point will do, and only other Forward Observers modify the LD test."""
        yield self._sight_alone
        if not within(self.distance, FIRE_MISSION_RANGE):
            yield self._bar(TOO_FAR_TO_CALL)
        referee, victim = self._referee, self._victim
        end = victim.id if victim else self._pair.target.position
        others = [m for m in forward_observers(referee, self._shooter) if m is not self._shooter]
        seeing = [m for m in others if sight_between(referee, referee.pair(m.id, end)).visible]
        bonus = AN_OBSERVER * len(seeing)
        yield from self._add("observers", bonus, OBSERVERS, others=named(seeing))

    def _of_a_power(self) -> Iterator[Term]:
        """It may be at a friend, and takes none of a shot's modifiers (Channeling)."""
        is_sensed = self._victim and senses_through_terrain(self._shooter, self._weapon)
        yield Term(self._say(SENSED), SENSED.code) if is_sensed else self._sight_alone
        is_living = self._victim and "casualty" not in self._victim.tags
        kept = ("out-of-range",) if is_living else ("out-of-range", "not-an-enemy")
        yield from (term for term in super()._terms() if term.reason.code in kept)
        yield from self._within_arc(min(fire_arc(self._shooter), ARC))
        if self.lane and not is_sensed:
            yield self._bar(NO_LANE, lane=self.lane)
        if self._rules.is_dark(self._pair):
            yield from self._add("darkness", POWER_IN_DARKNESS, DARK_TO_POWERS)

    def _of_a_shot(self) -> Iterator[Term]:
        yield from super()._terms()
        yield from self._unless_engaged()
        snap = self._rules.gunslinger_range
        if not (snap and within(self.distance, snap) and self._shooter.pose == "standing"):
            yield from self._within_arc(fire_arc(self._shooter))
        if self.lane:
            yield self._bar(NO_LANE, lane=self.lane)
        if self._victim:
            yield from self._from_the_target(self._victim)
        yield from self._through_the_murk()

    def _through_the_murk(self) -> Iterator[Term]:
        darkness = sum(not within(self.distance, limit) for limit in DARKER_BEYOND)
        murk = murk_on(self._rules, self._pair, darkness, self._relief)
        yield from self._add("smoke", murk.smoke, SMOKE)
        yield from self._add("darkness", murk.darkness, DARKNESS)

    def _from_the_target(self, victim: Model) -> Iterable[Term]:
        yield from self._add("size", BY_SIZE[min(victim.size, 5)], SIZE, size=victim.size)
        if reason := POSES.get(victim.pose):
            yield from self._add(reason.code, BY_POSE[victim.pose], reason)
        if "airborne" in victim.tags:  # For this, the ground counts as band 1.
            own, theirs = (max(each, HOVERING) for each in self._range.height_bands)
            yield from self._add("altitude", -abs(own - theirs), ALTITUDE)
        if self._is_at_an_airborne_model and (speed := self._target_speed):
            yield from self._add("speed", 1 - int(rounded_up(speed / 2)), SPEED, speed=speed)
        if "muzzle-flash" in victim.tags:
            yield from self._add("muzzle-flash", AT_A_FLASH, FLASH)
        if "chameleon" in victim.tags:
            yield from self._add("chameleon", CHAMELEON, BLENDS_IN)
        elif "camouflage" in victim.tags or is_shrouded(self._pair, self._relief):
            yield from self._add("camouflage", CAMOUFLAGE, CAMOUFLAGED)
        friends = self._friends_in_melee
        if any(friend.size >= victim.size for friend in friends):
            yield from self._add("engaged", -len(friends), INTO_MELEE, others=named(friends))

    def _endangered(self) -> list[Model]:
        """A miss threatens the nearest engaged friend in sight (Firing into Close Combat)."""
        referee, friends = self._referee, self._friends_in_melee
        if not friends or self._weapon.traits & {"power", "fire-mission"}:
            return []
        levels = referee.levels(self._shooter, friends)
        seen = [friend for friend in friends if levels[friend] != "blocked"]
        apart = referee.measure(self._rules.distance, self._shooter, friends)
        return sorted(seen, key=apart.__getitem__)[:1]

    @property
    def _relief(self) -> int:
        """From the weapon's best sight."""
        return max((SIGHTS.get(trait, 0) for trait in self._weapon.traits), default=0)

    @property
    def _sight_alone(self) -> Term:
        """Sight, without the modifier for cover."""
        return Term(self._sight.reasons[0], "cover" if self._sight.visible else None)

    @property
    def _is_at_an_airborne_model(self) -> bool:
        """As against one that hovers."""
        is_flyer = self._victim is not None and "airborne" in self._victim.tags
        return is_flyer and self._range.height_bands[1] > HOVERING


@EternalWar.ruling_for(Watch)
class FiringFromWait(Watch):
    section = "Firing from Wait"
    reacts_with_a_shot = True

    def _forbids(self) -> Iterator[Reason]:
        if "necroorganic" in self._watcher.tags:
            yield MINDLESS
