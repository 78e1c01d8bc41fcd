"""Warzone Eternal's moves, charges and ambushes."""

from collections.abc import Iterator

from geom.games import Fact, View, within
from geom.games.answers import Reason, fact
from geom.games.rulings.charge import CHARGING, Charge
from geom.games.rulings.forced import FORCED
from geom.games.rulings.move import IN_THE_WAY, Move, Stop
from geom.games.rulings.watch import Watch
from geom.measure.limits import rounded_up
from geom.moves.steps import Step
from geom.moves.trace import Course
from geom.scene.model import Model
from geom.scene.terrain import Terrain

REPOSITION, ROUGH_REPOSITION = 2, 1
FALL_DAMAGE_AN_INCH = 3
AT_A_FLYER = -4

ROUGH = Reason(
    "rough", "It touches rough terrain, which halves its allowance.", "Terrain Traits, Rough"
)
CLIMB = Reason(
    "climb", "Each inch climbed costs two, unless the piece is climbable.", "Movement, Climbing"
)
NOT_TO_TERRAIN = Reason(
    "not-to-terrain", "A reposition must end against terrain.", "Movement, Reposition"
)
ENGAGED = Reason(
    "engaged", "{source} is engaged with {by}, and may not reposition.", "Movement, Reposition"
)


class EternalMove(Move):
    section = "Movement"
    manners = ("reposition", *FORCED)

    @fact
    def fall_damage(self) -> int:
        """What it suffers if it falls down its greatest drop, and does not jump (Falling).

        The allowance of a forced move is not the model's own, so no fall is taken to be safe.
        """
        drop = rounded_up(max([0, *(-step.rise for step in self._course.steps)]))
        safe = 0 if self._is_forced else self._allowance / 2
        return 0 if within(drop, safe) else FALL_DAMAGE_AN_INCH * int(drop)

    @property
    def _is_forced(self) -> bool:
        return self._order.manner in FORCED

    def _price(self, course: Course) -> float:
        """In allowance, so that all of a halved allowance costs the whole one."""
        if self._is_forced:  # It goes the full distance, and a fall is not movement.
            return course.plan
        heights = sum(map(self._height_price, self._tall(course)))
        is_rough = self._is_rough(course)
        if self._order.manner == "reposition":
            reach: float = ROUGH_REPOSITION if is_rough else REPOSITION
        else:
            halved = min(rounded_up(self._allowance / 2), self._allowance)
            reach = halved if is_rough else self._allowance
        return float((course.ground + heights) * self._allowance / reach)

    def _may_climb(self, piece: Terrain) -> bool:
        return self._order.manner in (None, CHARGING)

    def _is_rough(self, course: Course) -> bool:
        """Also any piece over half the model's height (Move Action)."""
        return course.before_rough is not None or bool(self._low(course, above=self._height / 2))

    def _height_price(self, step: Step) -> float:
        """A jump down costs its depth (Jumping)."""
        is_easy = step.rise < 0 or (step.piece and step.piece.is_a("climbable"))
        return abs(step.rise) * (1 if is_easy else 2)

    def _may_pass(self, other: Model) -> bool:
        """Only friends on bases no larger than its own (Move Action); anyone in flight (Fly)."""
        if self._trace.path.flies:
            return True
        own, theirs = self._model.base, other.base
        return self._model.is_friend(other) and within(
            theirs.length * theirs.width, own.length * own.width
        )

    @property
    def _has_footing(self) -> bool:
        """A climb may end part of the way up (Climbing)."""
        return super()._has_footing or self._trace.ends_climbing

    def _bars(self) -> Iterator[Stop]:
        flies_over = self._trace.path.flies and not self._trace.ends_in_solid
        yield from (s for s in super()._bars() if not (flies_over and s.reason is IN_THE_WAY))
        if self._order.manner == "reposition":
            yield from (Stop(0, ENGAGED, enemy) for enemy in self._table.engaged_with(self._model))
            if not self._trace.ends_against_terrain:
                yield Stop(self._trace.plan, NOT_TO_TERRAIN)

    def _notes(self) -> Iterator[Reason]:
        yield from [ROUGH] * (self._is_rough(self._course) and not self._is_forced)
        yield from [CLIMB] * any(step.rise > 0 for step in self._tall(self._course))


class EternalCharge(Charge):
    section = "Movement, Charge Action"
    move_ruling = EternalMove


class Ambush(Watch):
    section = "Reactions, Ambush"

    def _judge(self, view: View) -> tuple[Fact, Fact]:
        """A flying model is in clear sight at -4, except from an enclosed piece (Actions, Fly)."""
        levels, modifiers = super()._judge(view)
        if "airborne" not in self._mover.tags:
            return levels, modifiers
        if self._table.is_inside(self._watcher, "enclosed"):
            return levels * 0 + self._table.rules.levels.index("blocked"), modifiers * 0
        return levels * 0, modifiers * 0 + AT_A_FLYER
