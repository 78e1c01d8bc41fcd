"""Eternal War's shots and target priority."""

from collections import Counter
from collections.abc import Iterable, Iterator

from geom.games import within
from geom.games.eternal_war.rules import EternalWar, EternalWarRange
from geom.measure.fire_lanes import Gap
from geom.referee.answers import Caution, Reason, fact
from geom.referee.referee import named
from geom.rulings import Model, lazy
from geom.rulings.shot import FireLane, Shot, Term
from geom.rulings.targets import Targets
from geom.scene.terrain import Terrain

ARC, MINIMAL_ARC, ALL_ROUND = 180, 90, 360
LANE, SQUAD_GAP = 1, 2
BY_SIZE = (-1, -1, 0, 0, 1, 2)
BY_POSE = {"crouched": -2, "prone": 4}
DARKER_BEYOND = (6, 12, 18)
THICKEST_MURK = 8
JOINS_SQUAD = 4
MUCH_LARGER = 2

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
SMOKE = Reason("smoke", "The shot crosses smoke: {modifier}.", "Special Rule Functions, Smoke")
DARKNESS = Reason("darkness", "It is dark at that range: {modifier}.", "Darkness")
INTO_MELEE = Reason(
    "target-engaged", "{target} is engaged with {others}: {modifier}.", "Firing into Close Combat"
)

_PRIORITY = "Targeting Priorities"
NEAREST = Reason("nearest", "{source} must pick the nearest model of the nearest squad.", _PRIORITY)
UNCOVERED = Reason("past-cover", "It may pass over that squad's models in cover.", _PRIORITY)
LARGER = Reason(
    "much-larger", "It may pick the nearest enemy two Sizes larger than itself.", _PRIORITY
)


def fire_arc(model: Model) -> float:
    """Models Facing and Fire Arc. A vehicle with an open chassis has an `arc` of 360."""
    arc = model.arc or (ALL_ROUND if "mounted" in model.tags else ARC)
    return min(arc, MINIMAL_ARC) if model.pose == "crouched" else arc


@EternalWar.ruling_for(Shot)
class EternalWarShot(Shot):
    _rules: EternalWar
    _range: EternalWarRange

    @fact
    def lane(self) -> FireLane | None:
        """A gap that bars the shot: one under an inch wide, or one within an enemy squad."""

        def bars(gap: Gap) -> bool:
            if not isinstance(gap.other, Model):
                return False
            is_enemy = not self._shooter.is_friend(gap.model)
            return (is_enemy and gap.model.squad == gap.other.squad) or not within(LANE, gap.width)

        return self._narrow_lane(bars, SQUAD_GAP)

    @fact
    def from_rear(self) -> bool:
        """Whether all the shooter's base is in the target's rear 180 (Vehicles and Damage)."""
        return bool(self._victim) and not within(self._pair.off_target_facing, ARC / 2)

    @fact
    def warnings(self) -> list[Caution]:
        unknown = [cloud.id for cloud in self._clouds if cloud.level is None]
        smoke = [Caution("no-level", f"{n} has no level, and counts for nothing.") for n in unknown]
        return [*self._sight.warnings, *self._rules.needs(self._shooter), *smoke]

    def _terms(self) -> Iterator[Term]:
        yield from super()._terms()
        yield from self._unless_engaged()
        yield from self._within_arc(fire_arc(self._shooter))
        if self._shooter.pose == "prone":
            yield self._bar(HELPLESS)
        if self.lane:
            yield self._bar(NO_LANE, lane=self.lane)
        if self._victim:
            yield from self._from_the_target(self._victim)
        yield from self._through_the_murk()

    def _through_the_murk(self) -> Iterator[Term]:
        """Smoke and darkness add up, under one cap (Darkness)."""
        smoke = min(sum(cloud.level or 0 for cloud in self._clouds), THICKEST_MURK)
        yield from self._add("smoke", -smoke, SMOKE)
        if self._rules.darkness:
            dark = sum(not within(self.distance, limit) for limit in DARKER_BEYOND)
            yield from self._add("darkness", -min(dark, THICKEST_MURK - smoke), DARKNESS)

    @property
    def _clouds(self) -> list[Terrain]:
        return [piece for piece in self._pair.depths if piece.kind == "smoke"]

    def _from_the_target(self, victim: Model) -> Iterable[Term]:
        if "hidden" in victim.tags:
            yield self._bar(HIDDEN)
        yield from self._add("size", BY_SIZE[min(victim.size, 5)], SIZE, size=victim.size)
        if reason := POSES.get(victim.pose):
            yield from self._add(reason.code, BY_POSE[victim.pose], reason)
        if "airborne" in victim.tags:  # For this, the ground counts as band 1.
            own, theirs = (max(each, 1) for each in self._range.height_bands)
            yield from self._add("altitude", -abs(own - theirs), ALTITUDE)
        friends = self._friends_in_melee
        if any(friend.size >= victim.size for friend in friends):
            yield from self._add("engaged", -len(friends), INTO_MELEE, others=named(friends))


@EternalWar.ruling_for(Targets)
class EternalWarTargets(Targets):
    def _is_in_reach(self, enemy: Model) -> bool:
        """Models that leave no lane block sight (Firing Through Friendly Models)."""
        if "hidden" in enemy.tags or not super()._is_in_reach(enemy):
            return False
        pair = self._referee.pair(self._shooter.id, enemy.id)
        return not EternalWarShot(self._referee, pair, self._weapon).lane

    def _choose(self) -> dict[Model, Reason]:
        enemies = self._in_reach
        larger = [enemy for enemy in enemies if enemy.size >= self._shooter.size + MUCH_LARGER]
        picks = dict.fromkeys(self._nearest(larger), LARGER)
        squads = {enemy: self._counts_with(enemy).squad for enemy in enemies}
        for nearest in self._nearest(enemies):
            squad = [enemy for enemy in enemies if squads[enemy] == squads[nearest]]
            uncovered = [enemy for enemy in squad if self._level[enemy] == "clear"]
            picks |= dict.fromkeys(self._nearest(uncovered), UNCOVERED)
        return picks | dict.fromkeys(self._nearest(enemies), NEAREST)

    def _counts_with(self, enemy: Model) -> Model:
        """An Individual close to its own squads counts with whichever is nearest the shooter."""
        if enemy in self._troops:
            return enemy
        friends, distance = [*filter(enemy.is_friend, self._troops)], self._rules.distance
        close = self._referee.those(lambda v: within(distance(v), JOINS_SQUAD), enemy, friends)
        squads = {model.squad for model in close}
        return next(iter(self._nearest([m for m in friends if m.squad in squads])), enemy)

    @lazy
    def _troops(self) -> dict[Model, None]:
        """The enemies that are not Individuals. A squad's last survivor is still a squad."""
        sizes = Counter(model.squad for model in self._referee.packed.models)
        return dict.fromkeys(enemy for enemy in self._enemies if sizes[enemy.squad] > 1)
