"""Warzone Eternal's moves, charges and ambushes."""

from collections.abc import Iterator

from geom.core.tolerances import CONTACT
from geom.games import Fact, View, within
from geom.games.warzone_eternal.rules import WarzoneEternal
from geom.measure.thresholds import rounded_up
from geom.moves.steps import Step
from geom.moves.trace import Course
from geom.referee.answers import Reason, fact
from geom.rulings.charge import Charge
from geom.rulings.move import FORCED, IN_THE_WAY, Move, Stop
from geom.rulings.watch import Watch
from geom.scene.models.model import Model
from geom.scene.terrain import Terrain

REPOSITION, ROUGH_REPOSITION = 2, 1
FALL_DAMAGE_AN_INCH = 3
AT_A_FLYER = -4
NO_WALK = 3 * CONTACT
"""So short a way to a wall, or on from its top, is part of the climb."""

ROUGH = Reason(
    "rough", "It touches rough terrain, which halves its allowance.", "Terrain Traits, Rough"
)
CLIMB = Reason(
    "climb",
    "A climb is an action of its own, at half speed unless the piece is climbable.",
    "Movement, Climbing",
)
NOT_TO_TERRAIN = Reason(
    "not-to-terrain", "A reposition must end against terrain.", "Movement, Reposition"
)
ENGAGED = Reason(
    "engaged", "{source} is engaged with {by}, and may not reposition.", "Movement, Reposition"
)

ALREADY_ENGAGED = Reason("engaged", "{source} is already engaged with {target}.", "Actions, Charge")


def half(inches: float) -> float:
    """Half of 5 is 3 (Gameplay Basics, Rounding Up)."""
    return min(float(rounded_up(inches / 2)), inches)


@WarzoneEternal.ruling_for(Move)
class WarzoneEternalMove(Move):
    section = "Movement"
    manners = ("reposition", *FORCED)
    may_end_climbing = True

    @fact
    def fall_damage(self) -> int:
        """What it suffers if it falls down its greatest drop, and does not jump (Falling).

        The allowance of a forced move is not the model's own, so no fall is taken to be safe.
        """
        drop = rounded_up(max([0, *(-step.rise for step in self._course.steps)]))
        safe = 0 if self._is_forced else half(self._allowance)
        return 0 if within(drop, safe) else FALL_DAMAGE_AN_INCH * int(drop)

    @property
    def _is_forced(self) -> bool:
        return self._order.manner in FORCED

    def _walking(self, course: Course) -> float:
        """In allowance, so that all of a halved allowance costs the whole one."""
        if self._is_forced:  # It goes the full distance, and a fall is not movement.
            return course.plan
        *earlier, last = [share for share in self._walks_and_climbs(course) if share] or [0]
        return float(sum(map(rounded_up, earlier)) + last) * self._allowance

    def _walks_and_climbs(self, course: Course) -> Iterator[float]:
        """The actions that each takes, by turns. What is left of a climb may only be used to
        fit the base on top (Climbing)."""
        walks, climbs = self._trace.split(course, self._is_climb)
        walked = self._walked(walks[0])
        for before, climb, after in zip(walks, climbs, walks[1:], strict=False):
            yield walked / self._walking_reach(before) if walked > NO_WALK else 0
            reach, height = self._climbing_reach(climb), abs(climb.rise)
            spare = rounded_up(height / reach) * reach - height
            landing = min(spare, self._model.base.length, self._walked(after))
            yield (height + landing) / reach
            walked = self._walked(after) - landing
        yield walked / self._walking_reach(walks[-1]) if walked > NO_WALK or not climbs else 0

    def _is_climb(self, step: Step) -> bool:
        """Any way up, and a way down that is too deep to jump or has no landing (Jumping)."""
        is_jump = self._is_a_jump(step) and within(-step.rise, self._allowance)
        return step in self._tall(self._course) and not is_jump

    def _walked(self, walk: Course) -> float:
        """A jump down costs its depth (Jumping)."""
        return walk.ground - sum(jump.rise for jump in self._tall(walk))

    def _walking_reach(self, walk: Course) -> float:
        if self._order.manner == "reposition":
            return ROUGH_REPOSITION if self._is_rough(walk) else REPOSITION
        return half(self._allowance) if self._is_rough(walk) else self._allowance

    def _climbing_reach(self, climb: Step) -> float:
        piece, foot = climb.piece, self._trace.course(climb.start, climb.start)
        is_rough = foot.before_rough is not None or (piece and piece.is_a("rough"))
        movement = half(self._allowance) if is_rough else self._allowance
        return movement if piece and piece.is_a("climbable") else half(movement)

    def _may_climb(self, piece: Terrain) -> bool:
        return self._order.manner is None

    def _is_rough(self, course: Course) -> bool:
        """Also any piece over half the model's height (Move Action)."""
        return course.before_rough is not None or bool(self._low(course, above=self._height / 2))

    def _may_pass(self, other: Model) -> bool:
        """Only friends on bases no larger than its own (Move Action); anyone in flight (Fly)."""
        if self._trace.path.flies:
            return True
        own, theirs = self._model.base, other.base
        return self._model.is_friend(other) and within(
            theirs.length * theirs.width, own.length * own.width
        )

    def _bars(self) -> Iterator[Stop]:
        flies_over = self._trace.path.flies and not self._trace.ends_in_solid
        yield from (s for s in super()._bars() if not (flies_over and s.reason is IN_THE_WAY))
        if self._order.manner == "reposition":
            yield from (
                Stop(0, ENGAGED, enemy) for enemy in self._referee.engaged_with(self._model)
            )
            if not self._trace.ends_against_terrain:
                yield Stop(self._trace.plan, NOT_TO_TERRAIN)

    def _notes(self) -> Iterator[Reason]:
        if not self._is_forced:
            yield from [ROUGH] * self._is_rough(self._course)
            yield from [CLIMB] * any(map(self._is_climb, self._course.steps))


@WarzoneEternal.ruling_for(Charge)
class WarzoneEternalCharge(Charge):
    section = "Movement, Charge Action"

    def _is_skipped(self, enemy: Model) -> bool:
        return enemy in self._referee.engaged_with(self._model)

    def _forbids(self) -> list[Reason]:
        return [ALREADY_ENGAGED] * self._is_skipped(self._target)


@WarzoneEternal.ruling_for(Watch)
class Ambush(Watch):
    section = "Reactions, Ambush"

    def _judge(self, view: View) -> tuple[Fact, Fact]:
        """A flying model is in clear sight at -4, except from an enclosed piece (Actions, Fly)."""
        levels, modifiers = super()._judge(view)
        if "airborne" not in self._mover.tags:
            return levels, modifiers
        if self._referee.is_inside(self._watcher, "enclosed"):
            return levels * 0 + self._rules.levels.index("blocked"), modifiers * 0
        return levels * 0, modifiers * 0 + AT_A_FLYER
