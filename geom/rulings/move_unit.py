"""Rulings on how a whole unit gets as near as it can to a place, and keeps together."""

import math
from typing import NamedTuple

from geom.core.errors import no_rule
from geom.referee.answers import Caution, Reason, fact
from geom.referee.avoiding import Avoid
from geom.referee.doors import Doors
from geom.referee.movement import Movement, Order
from geom.referee.referee import living, named
from geom.rulings import Game, Model, Referee, Ruling, Scene, lazy
from geom.rulings.advance import WORTH_A_MOVE, Advance, ModelMove, OwnWay
from geom.rulings.coherency import Coherency
from geom.rulings.route import Route
from geom.rulings.unit_goals import Goals, goals_of
from geom.scene.positions import Position

_HALVINGS = 3

_MOVES = Reason("unit-moves", "{moved} of {count} models move.", "")
_HELD = Reason("cannot-move", "These have no legal move: {models}.", "")
_NO_ROUTE = Reason("no-route", "There is no way there for {models}.", "")
_WAITS = Reason("kept-together", "Some hold back, to keep {unit} in coherency.", "")
_APART = Reason("not-coherent", "No such move leaves {unit} in coherency.", "")


class _Plan(NamedTuple):
    advances: dict[Model, Advance]
    after: Referee


class MoveUnit(Ruling):
    def __init__(
        self, referee: Referee, unit: list[Model], target: object, order: Order, doors: Doors
    ) -> None:
        super().__init__(referee)
        self._name, self._models = unit[0].unit or unit[0].id, living(unit)
        self._order, self._doors, self._squad = order, doors, unit[0]
        self._ways = self._ways_to(target) if self._models else {}

    @fact
    def legal(self) -> bool:
        """Whether any of it may move at all. It need not get all the way."""
        return len(self._held) < len(self._models)

    @fact
    def coherent(self) -> bool:
        """Once the moves are made."""
        return self._is_coherent(self._plan.after)

    @fact
    def moves(self) -> list[ModelMove]:
        """In the order to make them. A model that is best left where it is has none."""
        return [each.made for each in self._plan.advances.values()]

    @fact
    def distance(self) -> float:
        """How much further its foremost model has to go: by its own way, if any has one."""
        left = self._left(self._plan)
        by_a_way = [left[model] for model in left if model not in self._lost]
        return max(min(by_a_way or left.values(), default=0.0), 0.0)

    @fact
    def rammed(self) -> list[str]:
        """The models that it runs into, in order."""
        moves = (each.move for each in self._plan.advances.values())
        return [*dict.fromkeys(name for move in moves for name in move.rammed)]

    @fact
    def opened(self) -> list[str]:
        """The doors that it opens, in order."""
        traces = (each.move._trace for each in self._plan.advances.values())
        return [
            *dict.fromkeys(n for trace in traces for n in self._doors.opened_by(trace, math.inf))
        ]

    @fact
    def reasons(self) -> list[Reason]:
        found = [_HELD.saying(models=named(self._held))] * bool(self._held)
        found += [_NO_ROUTE.saying(models=named(self._lost))] * bool(self._lost)
        if not self.coherent or self._plan is not self._eager:
            found.append((_WAITS if self.coherent else _APART).saying(unit=self._name))
        found.append(_MOVES.saying(moved=len(self.moves), count=len(self._models)))
        return [each._replace(section=self._rules.class_for(Movement).section) for each in found]

    @fact
    def warnings(self) -> list[Caution]:
        moves = (each.move for each in self._plan.advances.values())
        return [*dict.fromkeys(caution for move in moves for caution in move.warnings)]

    def __str__(self) -> str:
        outcome = (
            f"moves {len(self.moves)} of {len(self._models)}" if self.legal else "may not move"
        )
        return f"{self._name} {outcome}{'' if self.coherent else ', and is not coherent'}"

    @lazy
    def _held(self) -> list[Model]:
        """Those that the game bars from any move."""
        return [m for m in self._models if self._movement(self._referee, m).bans]

    @lazy
    def _lost(self) -> list[Model]:
        """Those that may move, but have no way there."""
        return [m for m, own in self._ways.items() if not (own.way.arrives or m in self._held)]

    @lazy
    def _eager(self) -> _Plan:
        return self._along(self._ways)

    @lazy
    def _plan(self) -> _Plan:
        if self._is_coherent(self._eager.after):
            return self._eager
        return self._held_back() or self._following()

    def _held_back(self) -> _Plan | None:
        """With none further ahead of the rearmost than the longest lead that keeps it together."""
        left, best, share = self._left(self._eager).values(), None, 0.5
        for halving in range(2, _HALVINGS + 2):
            plan = self._along(self._ways, short_by=max(left) - share * (max(left) - min(left)))
            is_together = self._is_coherent(plan.after)
            best, share = plan if is_together else best, share + (2 * is_together - 1) / 2**halving
        if best is None and self._is_coherent((plan := self._along(self._ways, max(left))).after):
            best = plan
        return best if best and best.advances else None

    def _following(self) -> _Plan:
        """Where their ways part, the rest make for where one gets to: the bulkiest, or else the
        rearmost. If that parts it too, it stays; or if it is apart as it is, it gathers there."""
        left = self._left(self._eager)
        guide = max(self._models, key=lambda m: (m in self._held, m.base.width, left[m]))
        movement, way = self._movement(self._referee, guide), self._ways[guide]
        most = way.length - left[guide]
        for share in 1, 0.5, 0:
            step = way.advance(movement, share * most)
            if step is None and self._is_coherent(self._referee):
                break
            at = step.made.at if step else self._referee.position_of(guide)
            plan = self._along(self._ways_to(Position(*at)))
            if step is None or (self._is_coherent(plan.after) and self._is_worth_making(plan)):
                return plan
        return _Plan({}, self._referee)

    def _is_worth_making(self, plan: _Plan) -> bool:
        gains = (self._ways[model].shortened_by(each.made) for model, each in plan.advances.items())
        return not self._is_coherent(self._referee) or sum(gains) >= WORTH_A_MOVE

    def _along(self, ways: dict[Model, OwnWay], short_by: float = 0.0) -> _Plan:
        """The foremost goes first, which clears the way for the rest."""
        referee, advances = self._referee, {}
        for model in sorted(ways, key=lambda model: ways[model].length):
            way = ways[model]
            if found := way.advance(self._movement(referee, model), way.length - short_by):
                advances[model] = found
                referee = referee.moved(model, found.made.at, found.made.facing)
        return _Plan(advances, referee)

    def _left(self, plan: _Plan) -> dict[Model, float]:
        """How far each is from the end of its own way."""
        moves = {model: each.move for model, each in plan.advances.items()}
        return {
            model: way.length - way.progress_of(moves.get(model))
            for model, way in self._ways.items()
        }

    def _ways_to(self, target: object) -> dict[Model, OwnWay]:
        ways, lost = dict[Model, OwnWay](), self._models
        for goals in goals_of(self._referee, {m: self._alone(m, None) for m in lost}, target):
            ways |= self._searched({model: goals[model] for model in lost if model in goals})
            if not (lost := [m for m in lost if m not in ways or not ways[m].way.arrives]):
                break
        return {model: ways[model].or_after(ways.values()) for model in self._models}

    def _searched(self, goals: Goals) -> dict[Model, OwnWay]:
        """To prove that there is no way takes long. So the furthest, whose search is the widest,
        goes first, and speaks for those like it that can walk straight to it."""
        alone = {model: self._alone(model, goal) for model, goal in goals.items()}
        straight = {m: Route.straight_to(alone[m], goal) for m, goal in goals.items()}
        ways: dict[Model, OwnWay] = {}
        for model in sorted(goals, key=lambda model: -straight[model].trace.plan):
            movement, way = alone[model], straight[model]
            alike = (ways[m] for m in ways if _are_alike(m, model) and m not in self._held)
            if way.arrives or not any(each.is_lost_with(movement) for each in alike):
                way = Route.to(movement, goals[model])._way
            ways[model] = OwnWay(movement, goals[model], way)
        return ways

    def _alone(self, model: Model, target: object) -> Movement:
        """With no other models about but wrecks and its target."""
        packed = self._referee.packed
        kept = {model.id, target if isinstance(target, str) else None}
        others = (m.id for m in packed.listed if not (m.id in kept or packed.stance.is_wreck(m)))
        return self._movement(Referee(self._rules, self._referee.scene._without(others)), model)

    def _movement(self, referee: Referee, model: Model) -> Movement:
        return self._rules.class_for(Movement).of(
            referee, referee.packed.by_id[model.id], self._order
        )

    def _is_coherent(self, referee: Referee) -> bool:
        kind = self._rules.class_for(Coherency)
        return kind is Coherency or kind(referee, referee.squad_of(self._squad)).coherent


def _are_alike(a: Model, b: Model) -> bool:
    return (a.base, a.size, a.tags - {"leader"}) == (b.base, b.size, b.tags - {"leader"})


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
