"""Warsurge's moves. A charge is only a move into contact."""

from collections.abc import Iterator

from geom.games.answers import Reason
from geom.games.rulings.charge import Charge
from geom.games.rulings.move import Move
from geom.measure.limits import rounded_up
from geom.moves.trace import Course
from geom.scene.model import Model
from geom.scene.terrain import Terrain

DIFFICULT_SHARE, LEAST_LOSS = 1 / 3, 1

DIFFICULT = Reason(
    "rough", "Difficult ground takes a third off its whole move.", "4.5 Difficult Ground"
)


class WarsurgeMove(Move):
    section = "4.1 Moving Units; 4.7 Impassable Ground"

    def _price(self, course: Course) -> float:
        distance = course.ground + sum(abs(step.rise) for step in self._tall(course))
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

    def _notes(self) -> Iterator[Reason]:
        yield from [DIFFICULT] * self._is_difficult(self._course)


class WarsurgeCharge(Charge):
    section = "4.3 Melee: Engaging in Close Combat"
    move_ruling = WarsurgeMove
    needs_nearest_seen = False
