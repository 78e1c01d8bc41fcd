"""Rulings on how a whole unit gets as near as it can to a place, and keeps together."""

import math
from itertools import product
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
from geom.rulings.move import Move
from geom.rulings.route import without_leave
from geom.rulings.unit_goals import are_in_region, read_target
from geom.rulings.unit_ways import ways_to
from geom.scene.positions import XYZ, Position

_HALVINGS = 3

_MOVES = Reason("unit-moves", "{moved} of {count} models move.", "")
_HELD = Reason("cannot-move", "These have no legal move: {models}.", "")
_NO_ROUTE = Reason("no-route", "No way there was found for {models}.", "")
_STUCK = Reason("no-nearer", "No move was found that brings these any nearer: {models}.", "")
_WAITS = Reason("kept-together", "Some hold back or close up, to keep {unit} in coherency.", "")
_APART = Reason("not-coherent", "No such move leaves {unit} in coherency.", "")


class _Plan(NamedTuple):
    advances: dict[Model, Advance]
    after: Referee


class MoveUnit(Ruling):
    def __init__(
        self, referee: Referee, unit: list[Model], target: object, order: Order, doors: Doors
    ) -> None:
        super().__init__(referee)
        self._name, self._models = unit[0].unit or unit[0].id, living(unit) or unit
        self._order, self._doors, self._squad = order, doors, unit[0]
        self._ways, self._target = ways_to(referee, unit, order, target), target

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
        after, left = self._plan.after, self._left(self._plan)
        if any(are_in_region(after, [after.packed.by_id[m.id] for m in left], self._target)):
            return 0.0
        by_a_way = [left[model] for model in left if model not in self._lost]
        return max(min(by_a_way or left.values()), 0.0)

    @fact
    def cost(self) -> float:
        """The inches of allowance that its dearest move uses."""
        return max((move.cost for move in self._rulings), default=0.0)

    @fact
    def dangerous(self) -> list[str]:
        """The dangerous pieces that any of it goes onto, in order."""
        return [*dict.fromkeys(name for move in self._rulings for name in move.dangerous)]

    @fact
    def fall_damage(self) -> int:
        """The most that any of it would suffer from a drop."""
        return max((move.fall_damage for move in self._rulings), default=0)

    @fact
    def rammed(self) -> list[str]:
        """The models that it runs into, in order."""
        return [*dict.fromkeys(name for move in self._rulings for name in move.rammed)]

    @fact
    def opened(self) -> list[str]:
        """The doors that it opens, in order."""
        traces = (move._trace for move in self._rulings)
        return [
            *dict.fromkeys(n for trace in traces for n in self._doors.opened_by(trace, math.inf))
        ]

    @fact
    def reasons(self) -> list[Reason]:
        """Its own, and then what is said of its models' moves, such as a roll that one needs."""
        lists = {_HELD: self._held, _NO_ROUTE: self._lost, _STUCK: self._stuck}
        found = [reason.saying(models=named(those)) for reason, those in lists.items() if those]
        if not self.coherent or self._plan is not self._eager:
            found.append((_WAITS if self.coherent else _APART).saying(unit=self._name))
        found.append(_MOVES.saying(moved=len(self.moves), count=len(self._models)))
        section = self._rules.class_for(Movement).section
        of_moves = (reason for move in self._rulings for reason in move.reasons)
        return [
            *(r._replace(section=section) for r in found),
            *without_leave([*dict.fromkeys(of_moves)]),
        ]

    @fact
    def warnings(self) -> list[Caution]:
        return [*dict.fromkeys(caution for move in self._rulings for caution in move.warnings)]

    def __str__(self) -> str:
        outcome = (
            f"moves {len(self.moves)} of {len(self._models)}" if self.legal else "may not move"
        )
        return f"{self._name} {outcome}{'' if self.coherent else ', and is not coherent'}"

    @property
    def _rulings(self) -> list[Move]:
        """On each of its `moves`."""
        return [each.move for each in self._plan.advances.values()]

    @lazy
    def _held(self) -> list[Model]:
        """Those that the game bars from any move."""
        return [m for m in self._models if self._movement(self._referee, m).bans]

    @lazy
    def _lost(self) -> list[Model]:
        """Those that may move, but have no way there."""
        return [m for m, own in self._ways.items() if not (own.way.arrives or m in self._held)]

    @lazy
    def _stuck(self) -> list[Model]:
        """If none can advance and none has arrived, those that have a way."""
        if self._eager.advances or self.distance < WORTH_A_MOVE:
            return []
        return [model for model in self._models if model not in self._held + self._lost]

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
        """Where their ways part, the rest make for where one of the bulkiest gets to: the
        rearmost, or else the foremost. If that parts it too, they gather round that one."""
        left, is_together = self._left(self._eager), self._is_coherent(self._referee)
        rearmost = max(self._models, key=lambda m: (m in self._held, m.base.width, left[m]))
        foremost = max(self._models, key=lambda m: (m in self._held, m.base.width, -left[m]))
        for guide, share in product(dict.fromkeys([rearmost, foremost]), (1, 0.5)):
            way = self._ways[guide]
            most = share * (way.length - left[guide])
            if step := way.advance(self._movement(self._referee, guide), most):
                plan = self._gathering_at(step.made.at)
                if self._is_coherent(plan.after) and (not is_together or self._gains(plan)):
                    return plan
        if not is_together:
            return self._gathering_at(self._referee.position_of(rearmost))
        if self._ways[foremost].length >= WORTH_A_MOVE:
            plan = self._gathering_at(self._referee.position_of(foremost))
            if self._is_coherent(plan.after):
                return plan
        return _Plan({}, self._referee)

    def _gathering_at(self, at: XYZ) -> _Plan:
        return self._along(ways_to(self._referee, self._models, self._order, Position(*at)))

    def _gains(self, plan: _Plan) -> bool:
        """Whether its ways are shorter in all, or the shortest is."""
        before = [way.length for way in self._ways.values()]
        after = [
            way.length - (way.shortened_by(plan.advances[m].made) if m in plan.advances else 0.0)
            for m, way in self._ways.items()
        ]
        return max(sum(before) - sum(after), min(before) - min(after)) >= WORTH_A_MOVE

    def _along(self, ways: dict[Model, OwnWay], short_by: float = 0.0) -> _Plan:
        """The foremost goes first, which clears the way for the rest."""
        referee, advances = self._referee, {}
        for model in sorted(ways, key=lambda model: ways[model].length):
            way = ways[model]
            if found := way.advance(self._movement(referee, model), way.length - short_by):
                advances[model] = found
                referee = referee.moved(model, found.made.at, found.made.facing)
                if found.shuts_the_rest_out:
                    break
        return _Plan(advances, referee)

    def _left(self, plan: _Plan) -> dict[Model, float]:
        """How far each is from the end of its own way."""
        moves = {model: each.move for model, each in plan.advances.items()}
        return {
            model: way.length - way.progress_of(moves.get(model))
            for model, way in self._ways.items()
        }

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
    unit = referee.unit(source, "source")
    target = read_target(referee, unit, target)
    order = order._replace(shuns=_bystanders(referee, unit, target))
    return MoveUnit(referee, unit, target, order, doors)


def _bystanders(referee: Referee, unit: list[Model], target: object) -> frozenset[str]:
    """The ids of the enemies whose units it is neither sent to nor fighting."""
    enemies = referee.enemies_of(unit[0])
    foes = [foe for model in living(unit) for foe in referee.engaged_with(model)]
    meant = {each.squad for each in enemies if each.id == target or each in foes}
    return frozenset(each.id for each in enemies if each.squad not in meant)
