"""Warzone's moves on foot, charges and interruptions."""

from collections.abc import Iterator
from itertools import pairwise

from geom.games import within
from geom.games.warzone.rules import HEIGHT_BAND, Warzone
from geom.measure.thresholds import band, rounded_up
from geom.moves.steps import Step
from geom.moves.trace import Course
from geom.referee.answers import Reason
from geom.referee.referee import living
from geom.rulings.charge import CHARGING, Charge
from geom.rulings.move import KERB, Move, Stop
from geom.rulings.watch import Watch
from geom.scene.models.model import Model

LEAST_MOVE = 1
WITHIN_A_SQUAD, BETWEEN_SQUADS, SQUAD_TO_TERRAIN = 2, 4, 2
CLIMB_AN_ACTION = 1

ROUGH = Reason("rough", "Rough terrain halves what is left of its move.", "Terrain, Rough")
ASCENT = Reason("ascent", "Each inch that it gains in height costs an inch.", "Movement")
CLIMB = Reason("climb", "Each inch climbed takes an action.", "Climbing")
OBSTRUCTION = Reason(
    "obstruction", "Each obstruction takes an action to cross.", "Terrain Obstructions"
)
PRONE = Reason("prone", "{source} is prone, which halves its move.", "Ranged Combat, Prone")
ALTITUDE = Reason(
    "altitude", "Each height band up or down takes an action.", "Flying Models, Movement"
)
_LEVELS = "Buildings, Movement Between Adjoining Levels"
HATCH = Reason("hatch", "Going through a hatch takes an action.", _LEVELS)
NOT_BY_HATCH = Reason("cannot-climb", "A mount or a vehicle may not use a hatch.", _LEVELS)
ENGAGED = Reason(
    "engaged", "{source} is in close combat, and must break away first.", "Initiating Close Combat"
)
NARROW_GAP = Reason("gap-too-narrow", "The gap between {by} and {also} is too narrow.", "Movement")
INTO_CONTACT = Reason("not-a-charge", "Only a charge may end in contact with {by}.", "Movement")


@Warzone.ruling_for(Move)
class WarzoneMove(Move):
    _rules: Warzone
    section = "Movement"
    may_end_climbing = True

    def _walking(self, course: Course) -> float:
        if self._trace.path.flies:
            return course.plan + self._allowance * self._bands_changed(course)
        distance = course.plan - course.crossing(self._walls(course)) + self._ascent(course)
        halved = 0 if course.before_rough is None else course.plan - course.before_rough
        cost = (distance + halved) * (2 if self._is_prone else 1)
        if within(course.plan, min(LEAST_MOVE, self._allowance)):
            cost = min(cost, self._allowance)
        climbs = (rounded_up(abs(step.rise) / CLIMB_AN_ACTION) for step in self._climbs(course))
        return cost + self._allowance * float(sum(climbs))

    @property
    def _is_prone(self) -> bool:
        return self._model.pose != "standing" and not self._trace.path.flies

    def _bands_changed(self, course: Course) -> int:
        bands = [band(z, HEIGHT_BAND) for z in self._trace.heights(course)]
        return int(sum(abs(after - before) for before, after in pairwise(bands)))

    def _climbs(self, course: Course) -> list[Step]:
        hatches = self._hatches(course)
        return [s for s in self._tall(course) if not (self._is_a_jump(s) or s in hatches)]

    def _hatches(self, course: Course) -> list[Step]:
        return [s for s in course.steps if s.is_by_hatch and self._rules.buildings]

    def _ascent(self, course: Course) -> float:
        """The height gained on slopes and stairs."""
        walls = self._walls(course)
        return course.ascent + sum(s.rise for s in self._low(course, above=0) if s not in walls)

    def _obstacles(self, course: Course) -> list[Step]:
        return sorted({*self._walls(course), *self._hatches(course)}, key=course.steps.index)

    def _may_pass(self, other: Model) -> bool:
        return self._model.is_friend(other)

    def _bars(self) -> Iterator[Stop]:
        yield from super()._bars()
        if self._model.tags & {"mounted", "vehicle"}:
            yield from (Stop(s.start, NOT_BY_HATCH, s.piece) for s in self._hatches(self._course))
        enemies = living(self._referee.enemies_of(self._model))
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
        course, flies = self._course, self._trace.path.flies
        yield from [ROUGH] * (course.before_rough is not None)
        yield from [PRONE] * self._is_prone
        yield from [ALTITUDE] * (flies and self._bands_changed(course) > 0)
        yield from [ASCENT] * (not flies and self._ascent(course) > KERB)
        yield from [CLIMB] * bool(self._climbs(course))
        yield from [OBSTRUCTION] * bool(self._walls(course))
        yield from [HATCH] * bool(self._hatches(course))


@Warzone.ruling_for(Charge)
class WarzoneCharge(Charge):
    section = "Charging into Close Combat"
    passes_over_engaged = True

    def _forbids(self) -> list[Reason]:
        return [ENGAGED] * bool(self._referee.engaged_with(self._model))


@Warzone.ruling_for(Watch)
class Waiting(Watch):
    section = "Waiting"
