"""Rulings on a move along a path. An adapter's subclass prices it, and says what may be passed."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar, NamedTuple

from geom.core import parsing
from geom.core.errors import BadValue, inside
from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT
from geom.measure.thresholds import rounded_up, within
from geom.moves.stations import Path
from geom.moves.steps import Step
from geom.moves.trace import Course, Trace
from geom.referee.answers import Reason, fact
from geom.referee.arguments import Actions, Allowance, Manner, ModelId, Waypoints
from geom.referee.game import Game
from geom.referee.question import question
from geom.referee.referee import Referee
from geom.referee.ruling import Ruling
from geom.scene.models.model import Model
from geom.scene.positions import XYZ, Position
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain

KERB = 0.25
"""A step this low hinders nobody."""

OFF_TABLE = Reason("off-table", "{source} would leave the table.", "")
_IMPASSABLE = Reason("impassable", "{by} is impassable.", "")
IN_THE_WAY = Reason("obstacle", "{source} does not fit past {by}, which is too tall to cross.", "")
_NO_CLIMB = Reason("cannot-climb", "{source} has nothing there that it may climb.", "")
_MODEL_IN_THE_WAY = Reason("model-in-the-way", "{source} may not pass through {by}.", "")
_ENDS_ON_MODEL = Reason("ends-on-model", "{source} would end on the base of {by}.", "")
_NO_FOOTING = Reason("cannot-stand", "{source} cannot stand where it would end.", "")
_TOO_FAR = Reason("too-far", "It costs {cost:.4g} in of an allowance of {allowance:.4g}.", "")
_TOO_MANY = Reason("too-far", "It takes {needs} actions, and has {has}.", "")
_WITHIN = Reason(
    "within-allowance", "It costs {cost:.4g} in of an allowance of {allowance:.4g}.", ""
)


class Order(NamedTuple):
    """What a player says of a move, but for its way."""

    allowance: float
    """Inches an action."""
    actions: int = 1
    manner: str | None = None

    @staticmethod
    def read(ruling: type["Move"], allowance: object, actions: object, manner: object) -> "Order":
        with inside("allowance"):
            inches = ruling.read_allowance(allowance)
        with inside("actions"):
            if not (count := parsing.count(actions)):
                raise BadValue("0 actions move nothing. Give 1 or more.")
        with inside("manner"):
            way = (
                None
                if manner is None
                else parsing.one_of("manner of moving", ruling.manners)(manner)
            )
        return Order(inches, count, way)


class Stop(NamedTuple):
    """Something that bars the move."""

    along: float
    reason: Reason
    by: Model | Terrain | None = None
    also: Model | Terrain | None = None
    """The other side, if it is a gap."""


class Move(Ruling):
    section: ClassVar[str]
    manners: ClassVar[tuple[str, ...]] = ()
    may_end_climbing: ClassVar[bool] = False
    read_allowance = staticmethod(parsing.size)

    def __init__(
        self,
        referee: Referee,
        model: Model,
        waypoints: Sequence[Position],
        order: Order,
        halted_by: Model | Terrain | None = None,
    ) -> None:
        """`halted_by` is what cut a forced move short, which is legal all the same."""
        self._halted_by = halted_by
        super().__init__(referee)
        self._model, self._order = model, order
        self._allowance, self._height = order.allowance, model.posed_height
        self._trace = Trace(Path(referee.packed, model, waypoints, turning=True))
        if model.base.shape != "round" and any(self._bars()):  # It may fit as it faces now.
            lengthwise, self._trace = (
                self._trace,
                Trace(Path(referee.packed, model, waypoints, turning=False)),
            )
            self._trace = lengthwise if any(self._bars()) else self._trace

    @fact
    def legal(self) -> bool:
        return not self._stops

    @fact
    def length(self) -> float:
        """Along the ground, with any climb or drop that is taller than the model."""
        return self._length(self._course)

    @fact
    def cost(self) -> float:
        """The inches of allowance that it uses."""
        spent = len(self._pauses) - 1
        return spent * self._allowance + self._price(self._trace.course(since=self._pauses[-1]))

    @fact
    def actions(self) -> int:
        """How many it needs."""
        return self._actions_with(self._pauses)

    @fact
    def start(self) -> XYZ:
        return self._trace.point(0)

    @fact
    def path(self) -> list[XYZ]:
        """The waypoints after the start, at the height at which the base reaches each."""
        return self._trace.arrivals

    @fact
    def stopped_at(self) -> XYZ | None:
        """Where it fails, or where its allowance runs out."""
        if self._stops:
            return self._trace.point(self._stops[0].along)
        return self._trace.end if self._halted_by else None

    @fact
    def stopped_by(self) -> str | None:
        by = self._stops[0].by if self._stops else self._halted_by
        return by.id if by else None

    @fact
    def dangerous(self) -> list[str]:
        """The dangerous pieces that it goes onto, in order."""
        return [
            piece.id for _, piece in sorted(self._trace.entering("dangerous"), key=lambda e: e[0])
        ]

    @fact
    def reasons(self) -> list[Reason]:
        """Those that bar it come first, in order along the path."""
        bars = [
            self._say(stop.reason, by=stop.by and stop.by.id, also=stop.also and stop.also.id)
            for stop in self._stops
        ]
        return list(
            dict.fromkeys([*(bars or [self._say(_WITHIN)]), *map(self._say, self._notes())])
        )

    def __str__(self) -> str:
        return f"{self._model.id}: {'may' if self.legal else 'may not'} move {self.length:.4g} in"

    # What an adapter says.

    def _walking(self, course: Course) -> float:
        """The price, less the actions spent on obstacles."""
        raise NotImplementedError

    def _obstacles(self, course: Course) -> list[Step]:
        """The steps that each take one whole action."""
        return []

    def _may_pass(self, other: Model) -> bool:
        return False

    def _may_climb(self, piece: Terrain) -> bool:
        return True

    def _notes(self) -> Iterator[Reason]:
        """Why it costs more than its length."""
        yield from ()

    def _bars(self) -> Iterator[Stop]:
        """What every game forbids."""
        trace = self._trace
        if (along := trace.leaving(self._referee.scene.table)) is not None:
            yield Stop(along, OFF_TABLE)
        for along, piece in () if trace.path.flies else trace.entering("impassable"):
            yield Stop(along, _IMPASSABLE, piece)
        yield from (Stop(along, IN_THE_WAY, piece) for along, piece in trace.barriers)
        for step in self._tall(trace.course()):
            if step.rise > 0:
                if not step.is_meant:
                    yield Stop(step.start, IN_THE_WAY, step.piece)
                elif not (step.piece and self._may_climb(step.piece)):
                    yield Stop(step.start, _NO_CLIMB, step.piece)
        for along, other in trace.passing:
            if not self._may_pass(other):
                yield Stop(along, _MODEL_IN_THE_WAY, other)
        yield from (Stop(trace.plan, _ENDS_ON_MODEL, other) for other in trace.ends_on)
        if not self._has_footing:
            yield Stop(trace.plan, _NO_FOOTING, trace.end_support)

    @property
    def _has_footing(self) -> bool:
        trace = self._trace
        return (
            trace.path.flies or trace.can_stand or (self.may_end_climbing and trace.ends_climbing)
        )

    # What it may use.

    @property
    def _course(self) -> Course:
        return self._trace.course()

    def _length(self, course: Course) -> float:
        return course.ground + sum(abs(step.rise) for step in self._tall(course))

    def _price(self, course: Course) -> float:
        return self._walking(course) + self._allowance * len(self._obstacles(course))

    def _tall(self, course: Course) -> list[Step]:
        """The climbs and drops."""
        return [
            step
            for step in course.steps
            if step.is_straight or not within(abs(step.rise), self._height)
        ]

    def _is_a_jump(self, step: Step) -> bool:
        """Whether it is a drop with somewhere to land."""
        return step.rise < 0 and (step.start < self._trace.plan or self._trace.can_stand)

    def _low(self, course: Course, above: float = KERB) -> list[Step]:
        """The rises that are crossed without a climb, but are taller than some height."""
        tall = self._tall(course)
        return [s for s in course.steps if s not in tall and not within(s.rise, above)]

    def _walls(self, course: Course) -> list[Step]:
        """Those that are walls or fences. The steps of a hill are not."""
        return [s for s in self._low(course) if s.end and not (s.piece and s.piece.kind == "hill")]

    @property
    def _touching_at_the_end(self) -> list[Model]:
        return self._referee.touching_from(self._trace.stations.bodies[-1:])

    @property
    def _met_at_the_end(self) -> list[Model]:
        """The models that it ends in contact with, and did not start so."""
        before = self._referee.touching(self._model)
        return [m for m in self._touching_at_the_end if m not in before]

    def _actions(self, course: Course) -> int:
        """One for each obstacle, and enough for each stretch between them."""
        obstacles = self._obstacles(course)
        prices = [
            0.0,
            *(self._walking(self._trace.course(step.start, course.start)) for step in obstacles),
            self._walking(course),
        ]
        stretches = [after - before for before, after in itertools.pairwise(prices)]
        slop = KERB if obstacles else 0
        return len(obstacles) + sum(
            int(rounded_up(s / self._allowance)) for s in stretches if s > slop
        )

    @lazy
    def _pauses(self) -> list[float]:
        """Where actions start, if rough ground slows some of them and so need not slow all."""
        trace, pauses = self._trace, [0.0]
        if self._course.before_rough is None and not self._low(self._course):
            return pauses
        while self._actions(trace.course(since=pauses[-1])) > 1:
            if (reach := self._reach(pauses[-1], 1)) - pauses[-1] <= KERB:
                break
            pauses.append(reach)
        return min([0.0], pauses, key=self._actions_with)

    def _actions_with(self, pauses: list[float]) -> int:
        last = self._actions(self._trace.course(since=pauses[-1]))
        return len(pauses) - 1 + max(last, 1) if len(pauses) > 1 else last

    def _reach(self, since: float, actions: int) -> float:
        """How far along the path so many actions take it."""
        trace = self._trace
        return _last(
            lambda to: self._actions(trace.course(to, since)) <= actions, since, trace.plan
        )

    def _say(self, reason: Reason, **values: object) -> Reason:
        total = self._allowance * self._order.actions
        said = reason.saying(source=self._model.id, cost=self.cost, allowance=total, **values)
        return said._replace(section=reason.section or self.section)

    @lazy
    def _barring(self) -> list[Stop]:
        """All but its allowance."""
        return list(self._bars())

    @lazy
    def _stops(self) -> list[Stop]:
        stops = list(self._barring)
        if self.actions > self._order.actions:
            has_inches = within(self.cost, self._allowance * self._order.actions)
            actions = _TOO_MANY.saying(needs=self.actions, has=self._order.actions)
            stops.append(Stop(self._furthest(), actions if has_inches else _TOO_FAR))
        # Where the allowance runs out at the foot of a wall, the wall is the better reason.
        return sorted(stops, key=lambda stop: stop.along + CONTACT * (stop not in self._barring))

    def _furthest(self) -> float:
        spent = min(len(self._pauses), self._order.actions) - 1
        return self._reach(self._pauses[spent], self._order.actions - spent)


def _last(holds: Callable[[float], bool], low: float, high: float) -> float:
    """The furthest place at which something still holds."""
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low


FORCED = ("pushed", "pulled")
"""The manners of such a move."""


def forced(
    ruling: type[Move], referee: Referee, model: Model, path: Sequence[Position], order: Order
) -> Move:
    """Along the line of centres, for the whole allowance or until it is stopped."""
    if len(path) > 1:
        raise BadValue(
            f"a model is {order.manner} by one point, not {len(path)}. Give one.", "path"
        )
    x, y = model.at[:2]
    dx, dy = path[0].x - x, path[0].y - y
    if not (apart := math.hypot(dx, dy)):
        raise BadValue(
            "that is where the model is, which gives no direction. Name another.", "path"
        )
    is_pulled = order.manner == "pulled"

    def going(distance: float, stop: Stop | None) -> Move:
        share = distance / apart * (1 if is_pulled else -1)
        end = Position(x + dx * share, y + dy * share)
        return ruling(referee, model, [end], order, stop.by if stop else None)

    whole = order.allowance * order.actions
    move, first = going(min(whole, apart) if is_pulled else whole, None), None
    while move._trace.plan and (stops := [s for s in move._stops if s.reason is not OFF_TABLE]):
        first = first or stops[0]
        move = going(max(min(stops[0].along, move._trace.plan - CONTACT), 0), first)
    return move


@question(example={"source": "marine", "path": [[12, 12]], "allowance": 6})
def ask_move(
    rules: Game,
    scene: Scene,
    source: ModelId,
    path: Waypoints,
    *,
    allowance: Allowance,
    actions: Actions = 1,
    manner: Manner = None,
) -> Move:
    """Whether the source may move along a path, and what it costs."""
    ruling, referee = rules.required(Move, "move"), Referee(rules, scene)
    model, waypoints = referee.model(source, "source"), referee.waypoints(path)
    order = Order.read(ruling, allowance, actions, manner)
    if order.manner in FORCED:
        return forced(ruling, referee, model, waypoints, order)
    return ruling(referee, model, waypoints, order)
