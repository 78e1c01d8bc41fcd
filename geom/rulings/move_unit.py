"""Rulings on how a whole unit gets as near as it can to a place, and keeps together."""

import math
from typing import Any, NamedTuple

import numpy as np
import shapely

from geom.core import parsing
from geom.core.errors import no_rule
from geom.core.tolerances import CONTACT
from geom.measure.landmarks import Landmark
from geom.rays.shapes import Floats
from geom.referee.answers import Caution, Reason, fact
from geom.referee.avoiding import Avoid
from geom.referee.doors import Doors
from geom.referee.movement import Movement, Order
from geom.referee.referee import living, named
from geom.rulings import Game, Model, Referee, Ruling, Scene, lazy
from geom.rulings.coherency import Coherency
from geom.rulings.move import Move
from geom.rulings.reach import Reach
from geom.rulings.route import Route
from geom.scene.positions import XYZ, Position
from geom.scene.region import Region

_CELL = 0.5
_PLACES_TRIED = 8
_HALVINGS = 3
_FURTHER_ON = 0.5
"""A model makes for the point of its way that is this much beyond where it can get to."""

_MOVES = Reason("unit-moves", "{moved} of {count} models move.", "")
_HELD = Reason("cannot-move", "These have no legal move: {models}.", "")
_APART = Reason("not-coherent", "No such move leaves {unit} in coherency.", "")


class ModelMove(NamedTuple):
    id: str
    waypoints: list[Any]
    """The path to give to `move`."""
    at: XYZ
    facing: float


class _Aim(NamedTuple):
    at: XYZ
    left: float
    """How far the model is from the target now, by its own way there."""


class _Plan(NamedTuple):
    moves: list[tuple[ModelMove, Move]]
    held: list[Model]
    """Those that have no legal move."""
    after: Referee


class MoveUnit(Ruling):
    def __init__(
        self, referee: Referee, unit: list[Model], target: object, order: Order, doors: Doors
    ) -> None:
        super().__init__(referee)
        self._name, self._models = unit[0].unit or unit[0].id, living(unit)
        self._order, self._doors, self._squad = order, doors, unit[0]
        self._aims = self._aims_for(target) if self._models else {}

    @fact
    def legal(self) -> bool:
        """Whether any of it may move at all. It need not get all the way."""
        return len(self._plan.held) < len(self._models)

    @fact
    def coherent(self) -> bool:
        """Once the moves are made."""
        return self._is_coherent(self._plan.after)

    @fact
    def moves(self) -> list[ModelMove]:
        """In the order to make them. A model that is best left where it is has none."""
        return [each for each, _ in self._plan.moves]

    @fact
    def opened(self) -> list[str]:
        """The doors that it opens, in order."""
        each = (self._doors.opened_by(move._trace, math.inf) for _, move in self._plan.moves)
        return [*dict.fromkeys(name for names in each for name in names)]

    @fact
    def reasons(self) -> list[Reason]:
        plan, section = self._plan, self._rules.class_for(Movement).section
        found = [_HELD.saying(models=named(plan.held))] * bool(plan.held)
        found += [_APART.saying(unit=self._name)] * (not self.coherent)
        found.append(_MOVES.saying(moved=len(plan.moves), count=len(self._models)))
        return [reason._replace(section=section) for reason in found]

    @fact
    def warnings(self) -> list[Caution]:
        return [*dict.fromkeys(each for _, move in self._plan.moves for each in move.warnings)]

    def __str__(self) -> str:
        outcome = (
            f"moves {len(self.moves)} of {len(self._models)}" if self.legal else "may not move"
        )
        return f"{self._name} {outcome}{'' if self.coherent else ', and is not coherent'}"

    @lazy
    def _plan(self) -> _Plan:
        """If to go as far as each can strings it out, it gathers between its rear and its front."""
        if self._is_coherent((eager := self._making_for(self._aims)).after):
            return eager
        left = {model.id: aim.left for model, aim in self._aims.items()}
        left |= {made.id: left[made.id] - move._trace.plan for made, move in eager.moves}
        first, last = (pick(self._models, key=lambda m: left[m.id]) for pick in (min, max))
        front, rear = (np.array(eager.after.position_of(model)) for model in (first, last))
        best, share = None, 0.5
        for halving in range(2, _HALVINGS + 2):
            plan = self._making_for(
                self._round(rear + share * (front - rear)) | {last: self._aims[last]}
            )
            is_together = self._is_coherent(plan.after)
            best, share = plan if is_together else best, share + (2 * is_together - 1) / 2**halving
        return best or self._last_resort(rear)

    def _last_resort(self, rear: Floats) -> _Plan:
        """Round its rearmost model; or else it stays, if it is together as it is."""
        plan = self._making_for(self._round(rear))
        if self._is_coherent(plan.after) or not self._is_coherent(self._referee):
            return plan
        return _Plan([], plan.held, self._referee)

    def _round(self, point: Floats) -> dict[Model, _Aim]:
        at, position_of = tuple(point.tolist()), self._referee.position_of
        return {model: _Aim(at, math.dist(position_of(model), at)) for model in self._models}

    def _making_for(self, aims: dict[Model, _Aim]) -> _Plan:
        """Each goes as near to its aim as it can. The foremost goes first, to clear the way."""
        referee, moves, held = self._referee, [], []
        for model in sorted(aims, key=lambda model: aims[model].left):
            reach = Reach(movement := self._movement(referee, model), _CELL)
            held += [model] * (not len(reach.places))
            if found := self._nearest_move(movement, reach, aims[model].at):
                moves.append(found)
                referee = referee.moved(model, found[0].at, found[0].facing)
        return _Plan(moves, held, referee)

    def _nearest_move(
        self, movement: Movement, reach: Reach, aim: XYZ
    ) -> tuple[ModelMove, Move] | None:
        """None if the model is best left where it is."""
        apart = np.linalg.norm(reach.places - aim, axis=1)
        best = np.lexsort((reach.cost, apart.round(6)))[:_PLACES_TRIED]
        for place in best[apart[best] < math.dist(movement.mover.start, aim) - CONTACT]:
            path = reach.path(place)
            move = self._rules.class_for(Move).along(movement, movement.referee.path(path), None)
            if move.legal:
                return ModelMove(movement.model.id, path, move.path[-1], move.facing), move
        return None

    def _aims_for(self, target: object) -> dict[Model, _Aim]:
        """By the way that each would go round the terrain, with no models there. Once one is found
        to have no way, the rest are spared the long search that proves it."""
        referee, name = self._referee, parsing.text(target) if parsing.is_single(target) else ""
        if referee.passenger(target):
            referee.model(target, "target")  # Refuses it, as every question does.
        if name in referee.packed.regions:
            middle = np.mean([referee.position_of(model) for model in self._models], axis=0)
            target = self._spot_in(referee.packed.regions[name], middle)
        aims = dict[Model, _Aim]()
        for model in self._models:
            others = [m.id for m in referee.packed.listed if m is not model and m.id != name]
            movement = self._movement(Referee(self._rules, referee.scene._without(others)), model)
            trace = (way := Route.to(movement, target)._way).trace
            if not (way.arrives or any(movement.forbids())):
                return self._round(np.array(trace.arrivals[-1])) | aims
            along = np.array([min(trace.ran_out_at + _FURTHER_ON, trace.plan)])
            aims[model] = _Aim(tuple(trace.points(along)[0].tolist()), trace.plan)
        return aims

    def _spot_in(self, region: Region, middle: Floats) -> Position:
        """The nearest that has room round it for the unit, as far as any has."""
        room = math.sqrt(sum(model.base.length**2 for model in self._models))
        deepest = shapely.maximum_inscribed_circle(region.footprint, CONTACT).length
        inner = region.footprint.buffer(-min(room, 0.9 * deepest))
        x, y = shapely.shortest_line(inner, shapely.Point(middle[:2])).coords[0]
        return Position(x, y, near=Landmark.of(region, self._referee.packed.terrain).bottom)

    def _movement(self, referee: Referee, model: Model) -> Movement:
        return self._rules.class_for(Movement).of(
            referee, referee.packed.by_id[model.id], self._order
        )

    def _is_coherent(self, referee: Referee) -> bool:
        kind = self._rules.class_for(Coherency)
        return kind is Coherency or kind(referee, referee.squad_of(self._squad)).coherent


def ask_move_unit(
    rules: Game,
    scene: Scene,
    source: object,
    target: object,
    *,
    allowance: object,
    actions: object,
    manner: object,
    open_doors: object,
    locked: object,
    avoid: object,
) -> MoveUnit:
    kind = rules.required(Movement, "move_unit")
    if rules.measured_in != "in":
        raise no_rule(rules.title, "move_unit")
    doors = Doors.read(scene, open_doors, locked)
    referee = Referee(rules, doors.ajar(scene))
    order = kind.read_order(allowance, actions, manner)._replace(avoid=Avoid.read(referee, avoid))
    return MoveUnit(referee, referee.unit(source, "source"), target, order, doors)
