"""Eternal War's moves, runs and charges."""

from collections.abc import Iterator
from itertools import pairwise

from geom.games import within
from geom.games.eternal_war.rules import EternalWar
from geom.measure.thresholds import rounded_up
from geom.moves.steps import Step
from geom.moves.trace import Course
from geom.referee.answers import Reason
from geom.referee.referee import living
from geom.rulings.charge import CHARGING, Charge
from geom.rulings.move import KERB, Move, Stop
from geom.scene.models.model import Model
from geom.scene.terrain import Terrain

RUN, CRAWL, LEAST_MOVE = 1.5, 0.5, 1
CLIMB_LOSS = 1
FRIENDLY_GAP, ENEMY_GAP = 1, 4
ANY_GAP = 1000
CROWD = 4
FREE_STANDING = ("hard", "soft")

_TERRAIN = "Terrain and Movement"
ROUGH = Reason("rough", "Rough terrain halves its move, rounded up.", _TERRAIN)
LIMITING = Reason("obstruction", "Each limiting piece or storey takes an action.", _TERRAIN)
CRAWLING = Reason("crawl", "In Minimal Presence it crawls, at half its move.", "Minimal Presence")
CLIMB = Reason("climb", "A climb starts a new action, and each goes an inch short.", "Climb")
JUMP = Reason("jump", "A jump down starts a new action.", "Jumping Down")
BREAK_AWAY = Reason("break-away", "{source} is engaged, and must roll to get away.", "Break Away")
ENGAGED = Reason(
    "engaged", "{source} is engaged with {by}, and may not run or charge.", "Break Away"
)
HELPLESS = Reason("must-stand", "{source} is prone, and must first get up.", "Prone")
NO_JUMP = Reason(
    "cannot-jump", "A vehicle may not jump down from {by}.", "Vehicles: General Movement Rules"
)
CROWDED = Reason("crowded", "There is no room for {source} to fight {by}.", "Size and Close Combat")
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


@EternalWar.ruling_for(Move)
class EternalWarMove(Move):
    section = "Move"
    manners = ("run",)

    def _walking(self, course: Course) -> float:
        """Each stretch pays its share of an action, at the pace that it allows."""
        pace, climbing_pace = self._pace, self._allowance - CLIMB_LOSS
        rough_pace = min(max(rounded_up(pace / 2), LEAST_MOVE), pace)
        climbs = [self._onto(step) for step in self._faces(course) if step.rise > 0]
        clear = course.ground - course.crossing(self._obstacles(course) + climbs) - course.rough
        climbing = sum(step.rise for step in climbs) / climbing_pace if climbing_pace > 0 else 0
        return float(self._allowance * (clear / pace + course.rough / rough_pace + climbing))

    @property
    def _pace(self) -> float:
        """Inches an action, on normal terrain."""
        if self._model.pose == "crouched":
            return min(max(self._allowance * CRAWL, LEAST_MOVE), self._allowance)
        return self._allowance * (RUN if self._runs else 1)

    def _actions(self, course: Course) -> int:
        """A climb starts an action, and so does a jump, from the last footing before it."""
        if not (faces := self._faces(course)):
            return super()._actions(course)
        starts = [course.start]
        for face in faces:
            starts.append(max(face.start - self._model.base.length * (face.rise < 0), starts[-1]))
        legs = [self._trace.course(until, since) for since, until in pairwise(starts)]
        legs = [leg for leg in legs if leg.steps or not within(leg.plan, KERB)]
        end = course.start + course.plan
        last = self._trace.course(None if within(self._trace.plan, end) else end, starts[-1])
        return sum(map(super()._actions, [*legs, last]))

    def _onto(self, step: Step) -> Step:
        """A rise, with the way on until all the base is on top."""
        return step._replace(end=step.start + self._model.base.length)

    def _faces(self, course: Course) -> list[Step]:
        """What it climbs up or jumps down."""
        return [step for step in self._tall(course) if not step.is_by_hatch]

    def _obstacles(self, course: Course) -> list[Step]:
        """Limiting terrain lower than the model, and each storey by a hatch (Buildings)."""
        walls, blocks = self._walls(course), self._blocks
        return [
            self._onto(step) if step in blocks else step
            for step in course.steps
            if step in walls or step in blocks or step.is_by_hatch
        ]

    @property
    def _blocks(self) -> list[Step]:
        """Rises onto free-standing pieces too thick to be walls. Several close together are
        stairs (Free Standing 'Hardened' Terrain)."""
        rises = [step for step in self._low(self._trace.course()) if step.end is None]
        tread = self._model.base.length
        stairs = [
            s for two in pairwise(rises) if within(two[1].start, two[0].start + tread) for s in two
        ]
        return [s for s in rises if s not in stairs and s.piece and s.piece.kind in FREE_STANDING]

    def _may_climb(self, piece: Terrain) -> bool:
        return self._allowance > CLIMB_LOSS and "vehicle" not in self._model.tags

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
        if self._order.manner == CHARGING:
            yield from self._charging()
        if self._order.manner is not None:
            yield from (
                Stop(0, ENGAGED, enemy) for enemy in self._referee.engaged_with(self._model)
            )
        if self._model.pose == "prone":
            yield Stop(0, HELPLESS)
        if "vehicle" in self._model.tags:
            drops = [face for face in self._faces(self._trace.course()) if face.rise < 0]
            yield from (Stop(drop.start, NO_JUMP, drop.piece) for drop in drops)

    def _charging(self) -> Iterator[Stop]:
        if (along := self._trace.climbs("hill")) is not None:
            yield Stop(along, UPHILL)
        for enemy in self._enemies_met:
            attackers = [self._model, *self._referee.engaged_with(enemy)]
            if sum(model.size for model in attackers) > CROWD * enemy.size:
                yield Stop(self._trace.plan, CROWDED, enemy)

    @property
    def _enemies_met(self) -> list[Model]:
        return [model for model in living(self._met_at_the_end) if not self._model.is_friend(model)]

    def _gaps(self) -> Iterator[Stop]:
        model, trace = self._model, self._trace
        others = living(self._referee.packed.models)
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
        yield from (Stop(trace.plan, RUN_INTO_CONTACT, enemy) for enemy in self._enemies_met)

    def _notes(self) -> Iterator[Reason]:
        course, is_plain = self._course, self._order.manner is None
        yield from [BREAK_AWAY] * (is_plain and bool(self._referee.engaged_with(self._model)))
        yield from [CRAWLING] * (self._model.pose == "crouched")
        yield from [ROUGH] * (course.before_rough is not None)
        yield from [LIMITING] * bool(self._obstacles(course))
        yield from (CLIMB if face.rise > 0 else JUMP for face in self._faces(course))


@EternalWar.ruling_for(Charge)
class EternalWarCharge(Charge):
    section = "Charge"
    passes_over_engaged = True
    goes_round = False
