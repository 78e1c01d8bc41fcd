"""Rulings on a charge: the shortest legal way into contact, on one level."""

from collections.abc import Iterator
from typing import ClassVar

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT
from geom.measure.body_batch import BodyBatch
from geom.measure.thresholds import within
from geom.moves.routes import Obstacles
from geom.referee.answers import Reason, fact
from geom.referee.arguments import Allowance, ModelId
from geom.referee.game import Game
from geom.referee.question import question
from geom.referee.referee import Referee, living
from geom.referee.ruling import Ruling
from geom.rulings.move import KERB, Move, Order, Stop
from geom.scene.models.model import Model
from geom.scene.positions import XY, XYZ, Position
from geom.scene.scene import Scene
from geom.sight.facts import every_pair

CHARGING = "charge"
"""The manner of the move that a charge makes."""

_NOT_AN_ENEMY = Reason("not-an-enemy", "A charge needs an enemy, and {target} is not one.", "")
_UNSEEN = Reason("not-seen", "{source} cannot see {target}.", "")
_NOT_NEAREST = Reason("not-nearest", "{source} must charge {nearer}, which is nearer.", "")
_NO_CONTACT = Reason("no-contact", "There is no way on this level into contact with {target}.", "")
_MOST_DETOURS = 8
_LONGEST_DETOUR = 3  # Times the allowance, or the straight way if that is longer.


class Charge(Ruling):
    section: ClassVar[str]
    needs_nearest_seen: ClassVar[bool] = True
    passes_over_engaged: ClassVar[bool] = False
    goes_round: ClassVar[bool] = True

    def __init__(self, referee: Referee, model: Model, target: Model, allowance: float) -> None:
        super().__init__(referee)
        self._model, self._target = model, target
        self._field = Obstacles(referee.packed, model)
        self._order = Order(allowance, manner=CHARGING)

    @fact
    def legal(self) -> bool:
        return self._move.legal and not self._bars

    @fact
    def length(self) -> float:
        return self._move.length

    @fact
    def cost(self) -> float:
        return self._move.cost

    @fact
    def start(self) -> XYZ:
        return self._move.start

    @fact
    def path(self) -> list[XYZ]:
        """The waypoints after the start, which `move` would take."""
        return self._move.path

    @fact
    def stopped_at(self) -> XYZ | None:
        return self._move.stopped_at

    @fact
    def stopped_by(self) -> str | None:
        return self._move.stopped_by

    @fact
    def dangerous(self) -> list[str]:
        return self._move.dangerous

    @fact
    def reasons(self) -> list[Reason]:
        return [*self._bars, *self._move.reasons]

    def __str__(self) -> str:
        outcome = "may" if self.legal else "may not"
        return f"{self._model.id} {outcome} charge {self._target.id}, {self.length:.4g} in"

    @lazy
    def _bars(self) -> list[Reason]:
        ends = {"source": self._model.id, "target": self._target.id}
        bars = self._forbids() + ([] if self._arrives(self._move) else [_NO_CONTACT])
        if self._model.is_friend(self._target):
            bars.append(_NOT_AN_ENEMY)
        elif self.needs_nearest_seen:
            seen = self._seen_enemies()
            if self._target not in seen:
                bars.append(_UNSEEN)
            elif nearer := [
                m
                for m in seen
                if not within(seen[self._target], seen[m]) and not self._is_skipped(m)
            ]:
                bars.append(_NOT_NEAREST)
                ends["nearer"] = min(nearer, key=seen.__getitem__).id
        return [bar.saying(**ends)._replace(section=bar.section or self.section) for bar in bars]

    def _forbids(self) -> list[Reason]:
        """The game's own bars."""
        return []

    def _seen_enemies(self) -> dict[Model, float]:
        """The target and those no further off that are in sight, with their distances."""
        referee, rules = self._referee, self._rules
        enemies = [
            m
            for m in living(referee.enemies_of(self._model))
            if not m.tags & rules._optics.blockers.ignored_tags
        ]
        apart = referee.measure(lambda view: view.straight, self._model, enemies)
        near = [m for m in enemies if within(apart[m], apart.get(self._target, 0))]
        return {
            m: apart[m]
            for m, level in referee.levels(self._model, near).items()
            if level != rules.levels[-1]
        }

    def _is_skipped(self, enemy: Model) -> bool:
        return self.passes_over_engaged and bool(self._referee.engaged_with(enemy))

    @lazy
    def _move(self) -> Move:
        """The cheapest way that nothing bars; failing that, the straight one."""
        tried = [self._moving([])]
        if self.goes_round and not (
            self._is_open(tried[0]) and within(tried[0].cost, tried[0].length)
        ):
            tried += self._detours(tried[0])
        return min(
            filter(self._is_open, tried),
            key=lambda move: (not move.legal, move.cost),
            default=tried[0],
        )

    def _detours(self, straight: Move) -> Iterator[Move]:
        """Round only what cannot be crossed; then low obstacles too; then rough ground too."""
        referee, field = self._referee, self._field
        others = [m for m in living(referee.packed.models) if m not in (self._model, self._target)]
        fixed = field.round_models([m for m in others if not straight._may_pass(m)])
        longest = _LONGEST_DETOUR * max(self._order.allowance, straight.length)
        tallest = self._model.posed_height - 2 * CONTACT
        for above, labels in (
            (tallest, ["impassable"]),
            (KERB, ["impassable"]),
            (KERB, ["impassable", "rough"]),
        ):
            terrain = field.round_terrain(above + CONTACT / 2, labels)
            for _ in range(_MOST_DETOURS):
                way = field.way_to(self._target, terrain + fixed, referee.scene.table, longest)
                if way is None:
                    return
                yield (move := self._moving(way))
                stops = [stop for stop in move._barring if _can_go_round(stop)]
                fixed += [field.across(s.by, s.also) for s in stops if isinstance(s.by, Model)]
                if not stops:
                    break
            if stops or (self._is_open(move) and within(move.cost, move.length)):
                return

    def _moving(self, way: list[XY]) -> Move:
        """Along these waypoints, and then straight at the target until it touches."""
        referee = self._referee
        here = way[-1] if way else self._model.at[:2]
        if (end := self._field.closing_on(self._target, here)) != here or not way:
            way = [*way, end]
        return self._rules.class_for(Move)(
            referee, self._model, [Position(*point) for point in way], self._order
        )

    def _arrives(self, move: Move) -> bool:
        """Bases are kept level, so on a slope, where real ones tilt and meet, bodies will do."""
        referee, end = self._referee, move._trace.stations.bodies[-1:]
        if self._target in referee.touching_from(end):
            return True
        seats = referee.packed.seats
        pairs = every_pair([len(seats)], [seats[self._target.id]])
        view = referee.view(BodyBatch.of(referee.packed).joined_by(end), pairs, 1)
        is_sloping = view.source.touches("smooth") | view.target.touches("smooth")
        is_flying = "airborne" in self._model.tags | self._target.tags
        return not is_flying and bool(view.outward(view.bodies_touch & is_sloping)[0])

    def _is_open(self, move: Move) -> bool:
        return self._arrives(move) and not move._barring


def _can_go_round(stop: Stop) -> bool:
    """A gap beside a model, or a model that it may pass but not end on."""
    return stop.also is not None or stop.reason.code == "ends-on-model"


@question(example={"source": "marine", "target": "legionnaire", "allowance": 6})
def ask_charge(
    rules: Game, scene: Scene, source: ModelId, target: ModelId, *, allowance: Allowance
) -> Charge:
    """The shortest legal way into contact, and whether the allowance covers it."""
    ruling, referee = rules.required(Charge, "charge"), Referee(rules, scene)
    inches = Order.read(rules.class_for(Move), allowance, 1, None).allowance
    return ruling(referee, referee.model(source, "source"), referee.model(target, "target"), inches)
