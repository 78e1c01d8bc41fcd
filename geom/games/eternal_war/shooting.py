"""Eternal War's shots, channelled powers and fire missions."""

from collections.abc import Iterator

from geom.games import (
    Caution,
    Clause,
    Fact,
    FireLane,
    Gaps,
    Lanes,
    Model,
    Reason,
    Referee,
    Shooting,
    Shot,
    Term,
    Watch,
    fact,
    friends_in_melee,
    lazy,
    least,
    living,
    named,
    rounded_up,
    sight_between,
    within,
)
from geom.games.eternal_war.murk import SIGHTS, is_shrouded, murk_on, unknown_smoke
from geom.games.eternal_war.rules import (
    MINDLESS,
    EternalWar,
    fighting_bands,
    height_band,
    is_climbing,
)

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
    "There is no lane between {shot.lane.between[0]} and {shot.lane.between[1]}, "
    "{shot.lane.width:.2f} in apart.",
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


def size_modifier(model: Model) -> int:
    return BY_SIZE[min(model.size, len(BY_SIZE) - 1)]


def bars_the_shot(gaps: Gaps) -> Fact:
    """One under an inch wide; or one within an enemy squad, unless the shooter is a sniper."""
    is_closed = ~gaps.shooter.is_friend(gaps.one) & ~gaps.shooter.has_tag("sniper")
    is_in_a_squad = is_closed & (gaps.one.squad == gaps.other.squad)
    return ~gaps.is_to_terrain & (is_in_a_squad | ~within(LANE, gaps.width))


def in_the_line_of_fire(referee: Referee, shooter: Model, victim: Model | None) -> list[Model]:
    """The friends that are engaged with the target, unless it is larger than all of them."""
    friends = friends_in_melee(referee, shooter, victim)
    return friends if victim and any(friend.size >= victim.size for friend in friends) else []


@EternalWar.ruling_for(Shooting)
class EternalWarShooting(Shooting):
    rules: EternalWar

    def clauses(self) -> Iterator[Clause]:
        if "fire-mission" in self.weapon.traits:
            yield from self._of_a_fire_mission()
        elif "power" in self.weapon.traits:
            yield from self._of_a_power()
        else:
            yield from self._of_a_shot()
        yield self.bar(self.source.has_pose("prone"), HELPLESS)
        yield self.bar(is_climbing(self.source), CLIMBING)
        yield self.bar(self._is_hidden, HIDDEN)

    @property
    def may_target(self) -> Fact:
        """Models that leave no lane block sight (Firing Through Friendly Models)."""
        is_seen = self.is_seen & ~self._is_hidden & ~self.has_no_lane
        return self.is_in_range & (self._is_sensed | is_seen)

    @lazy
    def lanes(self) -> Lanes:
        return Lanes(self.in_view, SQUAD_GAP, bars_the_shot)

    @lazy
    def is_at_an_airborne_model(self) -> Fact:
        """As against one that hovers."""
        return self.target.has_tag("airborne") & (height_band(self.target) > HOVERING)

    def _of_a_fire_mission(self) -> Iterator[Clause]:
        """Any point will do."""
        yield self.by_the_living()
        yield from self.sight(minds_cover=False)
        yield self.bar(~within(self.distance, FIRE_MISSION_RANGE), TOO_FAR_TO_CALL)

    def _of_a_power(self) -> Iterator[Clause]:
        """It may be at a friend, and takes none of a shot's modifiers (Channeling)."""
        is_sensed, is_living = (
            self._is_sensed,
            self.target.is_model & ~self.target.has_tag("casualty"),
        )
        yield self.by_the_living()
        yield self.note(is_sensed, SENSED)
        yield from (clause.unless(is_sensed) for clause in self.sight(minds_cover=False))
        yield from (clause.unless(is_living) for clause in self.at_an_enemy())
        yield self.within_range()
        yield self.within_arc(least(self.source.value(fire_arc), ARC))
        yield self.bar(self.has_no_lane, NO_LANE).unless(is_sensed)
        yield self.add(
            "darkness", POWER_IN_DARKNESS * self.rules.is_dark(self.view), DARK_TO_POWERS
        )

    def _of_a_shot(self) -> Iterator[Clause]:
        yield from super().clauses()
        yield self.unless_engaged()
        snap = self.rules.gunslinger_range
        is_snap_shot = within(self.distance, snap) & self.source.has_pose("standing") & (snap > 0)
        yield self.within_arc(self.source.value(fire_arc)).unless(is_snap_shot)
        yield self.bar(self.has_no_lane, NO_LANE)
        yield from self._from_the_target()
        darkness = sum(1 * ~within(self.distance, limit) for limit in DARKER_BEYOND)
        murk = murk_on(self.rules, self.view, darkness, self._relief)
        yield self.add("smoke", murk.smoke, SMOKE)
        yield self.add("darkness", murk.darkness, DARKNESS)

    def _from_the_target(self) -> Iterator[Clause]:
        target = self.target
        yield self.add("size", target.value(size_modifier), SIZE, size=target.size)
        for pose, reason in POSES.items():
            yield self.add(reason.code, BY_POSE[pose] * target.has_pose(pose), reason)
        if (flies := target.has_tag("airborne")).any():  # For this, the ground counts as band 1.
            own, theirs = (fighting_bands(end)[0] for end in (self.source, target))
            yield self.add("altitude", -abs(own - theirs) * flies, ALTITUDE)
        if speed := self.target_speed:
            modifier = (1 - int(rounded_up(speed / 2))) * self.is_at_an_airborne_model
            yield self.add("speed", modifier, SPEED, speed=speed)
        yield self.add("muzzle-flash", AT_A_FLASH * target.has_tag("muzzle-flash"), FLASH)
        blends_in = target.has_tag("chameleon")
        yield self.add("chameleon", CHAMELEON * blends_in, BLENDS_IN)
        is_camouflaged = target.has_tag("camouflage") | is_shrouded(self.view, self._relief)
        yield self.add("camouflage", CAMOUFLAGE * is_camouflaged, CAMOUFLAGED).unless(blends_in)
        friends = self.count(in_the_line_of_fire)
        yield self.add("engaged", -friends, INTO_MELEE, others=in_the_line_of_fire)

    @property
    def _is_hidden(self) -> Fact:
        return self.target.has_tag("hidden") & ~self.source.has_tag("sense-presence")

    @property
    def _is_sensed(self) -> Fact:
        """Sense Presence gives sight to a power that does not have to travel."""
        is_bodiless = "power" in self.weapon.traits and "projectile" not in self.weapon.traits
        return self.source.has_tag("sense-presence") & self.target.is_model & is_bodiless

    @property
    def _relief(self) -> int:
        """From the weapon's best sight."""
        return max((SIGHTS.get(trait, 0) for trait in self.weapon.traits), default=0)


@EternalWar.ruling_for(Shot)
class EternalWarShot(Shot):
    _shooting: EternalWarShooting

    @fact
    def lane(self) -> FireLane | None:
        """A gap that bars the shot, if there is one."""
        return self._shooting.lanes.widest_gap

    @fact
    def from_rear(self) -> bool:
        """Whether all the shooter's base is in the target's rear 180 (Vehicles and Damage)."""
        return bool(self._victim) and not within(self._pair.off_target_facing, ARC / 2)

    @fact
    def warnings(self) -> list[Caution]:
        found = [*self._sight.warnings, *self._rules.needs(self._shooter), *self._near_misses]
        if self._weapon.traits & {"power", "fire-mission"}:
            return found
        lacks_speed = self._shooting.is_at_an_airborne_model and self._attack.target_speed is None
        return [*found, *unknown_smoke(self._pair), *([NO_SPEED] if lacks_speed else [])]

    @classmethod
    def _adds_terms(cls, shots: Shooting) -> bool:
        has_observers = any("forward-observer" in m.tags for m in shots.referee.packed.models)
        return has_observers and "fire-mission" in shots.weapon.traits

    def _terms(self) -> Iterator[Term]:
        """Other Forward Observers modify the LD test for a fire mission."""
        yield from super()._terms()
        if "fire-mission" in self._weapon.traits:
            referee, shooter = self._referee, self._shooter
            end = self._victim.id if self._victim else self._pair.target.position
            others = [m for m in forward_observers(referee, shooter) if m is not shooter]
            seeing = [m for m in others if sight_between(referee, referee.pair(m.id, end)).visible]
            bonus = AN_OBSERVER * len(seeing)
            yield from self._add("observers", bonus, OBSERVERS, others=named(seeing))

    def _endangered(self) -> list[Model]:
        """A miss threatens the nearest engaged friend in sight (Firing into Close Combat)."""
        referee = self._referee
        friends = friends_in_melee(referee, self._shooter, self._victim)
        if not friends or self._weapon.traits & {"power", "fire-mission"}:
            return []
        levels = referee.levels(self._shooter, friends)
        seen = [friend for friend in friends if levels[friend] != "blocked"]
        apart = referee.measure(self._rules.distance, self._shooter, friends)
        return sorted(seen, key=apart.__getitem__)[:1]


@EternalWar.ruling_for(Watch)
class FiringFromWait(Watch):
    section = "Firing from Wait"
    reacts_with_a_shot = True

    def _forbids(self) -> Iterator[Reason]:
        if "necroorganic" in self._watcher.tags:
            yield MINDLESS
