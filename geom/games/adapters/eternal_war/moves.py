"""Eternal War's moves, runs and charges."""

from collections.abc import Iterator

from geom.games import within
from geom.games.answers import Reason
from geom.games.rulings.charge import CHARGING, Charge
from geom.games.rulings.move import KERB, Move, Stop
from geom.games.table import living
from geom.measure.limits import rounded_up
from geom.moves.steps import Step
from geom.moves.trace import Course
from geom.scene.model import Model

RUN = 1.5
FRIENDLY_GAP, ENEMY_GAP = 1, 4
ANY_GAP = 1000

_TERRAIN = "Terrain and Movement"
ROUGH = Reason("rough", "Rough terrain halves its move, rounded up.", _TERRAIN)
LIMITING = Reason("obstruction", "Each limiting piece or storey takes an action.", _TERRAIN)
THROUGH_FRIENDS = Reason(
    "gap-too-narrow",
    "The gap between {by} and {also} is too narrow.",
    "Moving between Friendly Models",
)
THROUGH_SQUAD = Reason(
    "through-enemy-squad", "{by} and {also} are one enemy squad.", "Moving between Enemy Models"
)
PAST_ENEMIES = Reason(
    "gap-too-narrow",
    "The gap between {by} and {also} is under 4 in.",
    "Moving between Enemy Models",
)
NO_RUN = Reason("cannot-run", "{source} may not run on slopes or rough or limiting terrain.", "Run")
NO_HIDDEN_RUN = Reason("cannot-run", "{source} may not run while hidden or crawling.", "Run")
RUN_INTO_CONTACT = Reason("not-a-charge", "{source} may not run into contact with {by}.", "Run")
UPHILL = Reason("uphill", "{source} may not charge up a hill.", "Mountain or Hill")


class EternalWarMove(Move):
    section = "Move"
    manners = ("run",)

    def _price(self, course: Course) -> float:
        return self._walking(course) + self._allowance * len(self._obstacles(course))

    def _walking(self, course: Course) -> float:
        """A move that is partly rough pays in proportion. A climb is an inch short an action."""
        rough_move = max(rounded_up(self._allowance / 2), 1)
        slowed = course.rough * (max(self._allowance / rough_move, 1) - 1)
        obstacles = self._obstacles(course)
        climbs = sum(s.rise for s in self._tall(course) if s.rise > 0 and s not in obstacles)
        climbing = climbs * self._allowance / (self._allowance - 1) if self._allowance > 1 else 0
        cost = course.ground - course.crossing(obstacles) + slowed + climbing
        return float(cost / RUN if self._runs else cost)

    def _obstacles(self, course: Course) -> list[Step]:
        """Limiting terrain lower than the model, and each storey by a hatch (Buildings)."""
        low = self._walls(course)
        return [s for s in course.steps if s in low or s.is_by_hatch]

    def _may_climb(self, piece: object) -> bool:
        return self._allowance > 1

    def _may_pass(self, other: Model) -> bool:
        return self._model.squad == other.squad and not self._runs

    @property
    def _runs(self) -> bool:
        return self._order.manner == "run"

    def _bars(self) -> Iterator[Stop]:
        yield from super()._bars()
        yield from self._gaps()
        if self._runs:
            yield from self._running()
        if self._order.manner == CHARGING and (along := self._trace.climbs("hill")) is not None:
            yield Stop(along, UPHILL)

    def _gaps(self) -> Iterator[Stop]:
        model, trace = self._model, self._trace
        others = living(self._table.board.models)
        friends = [m for m in others if model.is_friend(m) and m.squad != model.squad]
        for along, gap in trace.gaps(friends, FRIENDLY_GAP):
            if not within(FRIENDLY_GAP, gap.width):
                yield Stop(along, THROUGH_FRIENDS, gap.model, gap.other)
        enemies = [m for m in others if not model.is_friend(m)]
        for along, gap in trace.gaps(enemies, ENEMY_GAP, to_terrain=ENEMY_GAP):
            if not within(ENEMY_GAP, gap.width):
                yield Stop(along, PAST_ENEMIES, gap.model, gap.other)
        for squad in {enemy.squad for enemy in enemies if enemy.unit}:
            for along, gap in trace.gaps([m for m in enemies if m.squad == squad], ANY_GAP):
                yield Stop(along, THROUGH_SQUAD, gap.model, gap.other)

    def _running(self) -> Iterator[Stop]:
        course, trace = self._course, self._trace
        if "hidden" in self._model.tags or self._model.pose != "standing":
            yield Stop(0, NO_HIDDEN_RUN)
        for along in course.before_rough, None if trace.path.flies else trace.changes_level(KERB):
            if along is not None:
                yield Stop(along, NO_RUN)
        yield from (
            Stop(trace.plan, RUN_INTO_CONTACT, m)
            for m in self._met_at_the_end
            if not self._model.is_friend(m)
        )

    def _notes(self) -> Iterator[Reason]:
        yield from [ROUGH] * (self._course.before_rough is not None)
        yield from [LIMITING] * bool(self._obstacles(self._course))


class EternalWarCharge(Charge):
    section = "Charge"
    move_ruling = EternalWarMove
    passes_over_engaged = True
    goes_round = False
