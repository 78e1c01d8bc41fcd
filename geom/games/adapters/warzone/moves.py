"""Warzone's moves on foot, charges and interruptions."""

from collections.abc import Iterator

from geom.games import within
from geom.games.answers import Reason
from geom.games.rulings.charge import CHARGING, Charge
from geom.games.rulings.move import KERB, Move, Stop
from geom.games.rulings.watch import Watch
from geom.games.table import living
from geom.moves.steps import Step
from geom.moves.trace import Course
from geom.scene.model import Model

LEAST_MOVE = 1
WITHIN_A_SQUAD, BETWEEN_SQUADS, SQUAD_TO_TERRAIN = 2, 4, 2
CLIMB_AN_ACTION = 1

ROUGH = Reason("rough", "Rough terrain halves what is left of its move.", "Terrain, Rough")
ASCENT = Reason("ascent", "Each inch that it gains in height costs an inch.", "Movement")
CLIMB = Reason("climb", "Each inch climbed takes an action.", "Climbing")
OBSTRUCTION = Reason(
    "obstruction", "Each obstruction takes an action to cross.", "Terrain Obstructions"
)
NARROW_GAP = Reason("gap-too-narrow", "The gap between {by} and {also} is too narrow.", "Movement")
INTO_CONTACT = Reason("not-a-charge", "Only a charge may end in contact with {by}.", "Movement")


class WarzoneMove(Move):
    section = "Movement"

    def _price(self, course: Course) -> float:
        return self._walking(course) + self._allowance * len(self._obstacles(course))

    def _walking(self, course: Course) -> float:
        if self._trace.path.flies:
            return course.ground
        obstacles = self._obstacles(course)
        climbs = sum(step.rise for step in self._tall(course) if step.rise > 0)
        distance = course.plan - course.crossing(obstacles) + self._ascent(course)
        halved = 0 if course.before_rough is None else course.plan - course.before_rough
        cost = distance + halved + climbs / CLIMB_AN_ACTION * self._allowance
        is_least_move = within(course.plan, min(LEAST_MOVE, self._allowance)) and not climbs
        return min(cost, self._allowance) if is_least_move else cost

    def _ascent(self, course: Course) -> float:
        """The height gained on slopes and stairs."""
        walls = self._walls(course)
        return course.ascent + sum(s.rise for s in self._low(course, above=0) if s not in walls)

    def _obstacles(self, course: Course) -> list[Step]:
        return self._walls(course)

    def _may_pass(self, other: Model) -> bool:
        return self._model.is_friend(other)

    def _bars(self) -> Iterator[Stop]:
        yield from super()._bars()
        enemies = living(self._table.enemies_of(self._model))
        for along, gap in self._trace.gaps(enemies, BETWEEN_SQUADS, to_terrain=SQUAD_TO_TERRAIN):
            if not isinstance(gap.other, Model):
                needed = SQUAD_TO_TERRAIN
            else:
                needed = WITHIN_A_SQUAD if gap.model.squad == gap.other.squad else BETWEEN_SQUADS
            if not within(needed, gap.width):
                yield Stop(along, NARROW_GAP, gap.model, gap.other)
        if self._order.manner != CHARGING:
            yield from (
                Stop(self._trace.plan, INTO_CONTACT, m)
                for m in self._met_at_the_end
                if m in enemies
            )

    def _notes(self) -> Iterator[Reason]:
        course = self._course
        yield from [ROUGH] * (course.before_rough is not None)
        yield from [ASCENT] * (self._ascent(course) > KERB and not self._trace.path.flies)
        yield from [CLIMB] * any(step.rise > 0 for step in self._tall(course))
        yield from [OBSTRUCTION] * bool(self._obstacles(course))


class WarzoneCharge(Charge):
    section = "Charging into Close Combat"
    move_ruling = WarzoneMove
    passes_over_engaged = True


class Waiting(Watch):
    section = "Waiting"
