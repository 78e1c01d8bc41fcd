"""Rulings on how a whole unit gets as near as it can to a place, and keeps together."""

import math
from typing import Any, NamedTuple

import numpy as np
import shapely

from geom.core import parsing
from geom.core.errors import no_rule
from geom.core.tolerances import CONTACT
from geom.measure.landmarks import Landmark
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
_ROUND_THE_BEND = 1.0
"""The unit makes for the first bend of its way that is this much beyond where it can get to."""

_MOVES = Reason("unit-moves", "{moved} of {count} models move.", "")
_HELD = Reason("cannot-move", "These have no legal move: {models}.", "")
_APART = Reason("not-coherent", "No such move leaves {unit} in coherency.", "")


class ModelMove(NamedTuple):
    id: str
    waypoints: list[Any]
    """The path to give to `move`."""
    at: XYZ
    facing: float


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
        self._aim = self._aim_for(target) if self._models else referee.position_of(unit[0])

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
        if self._is_coherent((eager := self._making_for(self._aim)).after):
            return eager
        ends = np.array([eager.after.position_of(model) for model in self._models])
        apart = np.linalg.norm(ends - self._aim, axis=1)
        rear, front = ends[apart.argmax()], ends[apart.argmin()]
        best, share = None, 0.5
        for halving in range(2, _HALVINGS + 2):
            plan = self._making_for(tuple(rear + share * (front - rear)))
            is_together = self._is_coherent(plan.after)
            best, share = plan if is_together else best, share + (2 * is_together - 1) / 2**halving
        return best or self._last_resort(tuple(rear))

    def _last_resort(self, rear: XYZ) -> _Plan:
        """Round its rearmost model; or else it stays, if it is together as it is."""
        plan = self._making_for(rear)
        if self._is_coherent(plan.after) or not self._is_coherent(self._referee):
            return plan
        return _Plan([], plan.held, self._referee)

    def _making_for(self, aim: XYZ) -> _Plan:
        """Each in turn goes as near as it can, the nearest first, which clears the way."""
        referee, moves, held = self._referee, [], []
        for model in sorted(self._models, key=lambda m: math.dist(referee.position_of(m), aim)):
            reach = Reach(movement := self._movement(referee, model), _CELL)
            held += [model] * (not len(reach.places))
            apart = np.linalg.norm(reach.places - aim, axis=1)
            best = np.lexsort((reach.cost, apart.round(6)))[:_PLACES_TRIED]
            for place in best[apart[best] < math.dist(movement.mover.start, aim) - CONTACT]:
                path = reach.path(place)
                if (
                    move := self._rules.class_for(Move).along(movement, referee.path(path), None)
                ).legal:
                    moves.append((ModelMove(model.id, path, move.path[-1], move.facing), move))
                    referee = referee.moved(model, move.path[-1], move.facing)
                    break
        return _Plan(moves, held, referee)

    def _aim_for(self, target: object) -> XYZ:
        """A point on the way round the terrain, which models would only get in the way of."""
        referee, name = self._referee, parsing.text(target) if parsing.is_single(target) else ""
        places = np.array([referee.position_of(model) for model in self._models])
        middle = places.mean(axis=0)
        guide = self._models[np.linalg.norm(places - middle, axis=1).argmin()]
        if name in referee.packed.regions:
            target = self._spot_in(referee.packed.regions[name], middle)
        others = [m.id for m in referee.packed.listed if m is not guide and m.id != name]
        alone = referee.scene if referee.passenger(target) else referee.scene._without(others)
        way = Route.to(self._movement(Referee(self._rules, alone), guide), target)._way
        points = np.array([way.trace.mover.start, *way.trace.arrivals])
        along = np.hypot(*np.diff(points[:, :2], axis=0).T).cumsum()
        beyond = np.flatnonzero(along > way.trace.ran_out_at + _ROUND_THE_BEND)
        x, y, z = points[1 + beyond[0] if len(beyond) else -1].tolist()
        return x, y, z

    def _spot_in(self, region: Region, middle: Any) -> Position:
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
