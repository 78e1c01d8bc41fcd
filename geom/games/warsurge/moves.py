"""Warsurge's moves. A charge is only a move into contact."""

from collections.abc import Iterator

from geom.games import within
from geom.games.warsurge.rules import Warsurge
from geom.measure.thresholds import rounded_up
from geom.moves.trace import Course
from geom.referee.answers import Reason
from geom.referee.referee import living
from geom.rulings.charge import Charge
from geom.rulings.move import Move, Stop
from geom.scene.models.model import Model
from geom.scene.terrain import Terrain

DIFFICULT_SHARE, LEAST_LOSS = 1 / 3, 1

DIFFICULT = Reason(
    "rough", "Difficult ground takes a third off its whole move.", "4.5 Difficult Ground"
)
BOGGED = Reason("too-far", "Difficult ground leaves {source} no move.", "4.5 Difficult Ground")
LOCKED = Reason(
    "engaged",
    "{source} is the last of its unit in contact with {by}, and may not leave the melee.",
    "4.4 Melee: Effects on Movement",
)


@Warsurge.ruling_for(Move)
class WarsurgeMove(Move):
    section = "4.1 Moving Units; 4.7 Impassable Ground"

    def _walking(self, course: Course) -> float:
        distance = self._length(course)
        if not self._is_difficult(course):
            return distance
        loss = max(self._allowance * DIFFICULT_SHARE, LEAST_LOSS)
        left = self._allowance - loss
        return distance + loss * (max(float(rounded_up(distance / left)), 1) if left > 0 else 1)

    def _is_difficult(self, course: Course) -> bool:
        return course.before_rough is not None or bool(self._low(course, above=self._height / 2))

    def _may_climb(self, piece: Terrain) -> bool:
        """Tall terrain is impassable, unless the players agree otherwise (4.8)."""
        return piece.is_a("climbable")

    def _may_pass(self, other: Model) -> bool:
        return self._model.squad == other.squad

    def _bars(self) -> Iterator[Stop]:
        yield from super()._bars()
        course = self._trace.course()
        if within(self._allowance, LEAST_LOSS) and course.plan and self._is_difficult(course):
            yield Stop(course.before_rough or 0, BOGGED)
        if (enemies := self._referee.engaged_with(self._model)) and not self._keeps_contact():
            yield Stop(0, LOCKED, enemies[0])

    def _keeps_contact(self) -> bool:
        """Whether it or a squadmate touches an enemy once it has moved."""
        referee, model = self._referee, self._model
        mates = [mate for mate in living(referee.squad_of(model)) if mate is not model]
        touched = living(self._touching_at_the_end)
        return any(map(referee.engaged_with, mates)) or not all(map(model.is_friend, touched))

    def _notes(self) -> Iterator[Reason]:
        yield from [DIFFICULT] * self._is_difficult(self._course)


@Warsurge.ruling_for(Charge)
class WarsurgeCharge(Charge):
    section = "4.3 Melee: Engaging in Close Combat"
    needs_nearest_seen = False
