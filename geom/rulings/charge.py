"""Rulings on a charge: the cheapest legal way into contact."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Self

import numpy as np

from geom.core import parsing
from geom.core.errors import inside
from geom.core.tolerances import CONTACT
from geom.jit.structs import Records
from geom.measure.body_batch import Flags
from geom.measure.thresholds import within
from geom.moves.search.goals import AgainstModel
from geom.moves.search.routes import Way, WayFinder, way_by
from geom.moves.trace import Trace
from geom.referee.answers import Caution, Reason, fact
from geom.referee.avoiding import Avoid
from geom.referee.movement import CHARGING, Movement, Order
from geom.referee.unit_pairs import best_pair
from geom.rulings import Game, Model, Referee, Ruling, Scene, lazy
from geom.rulings.move import Move
from geom.rulings.route import written
from geom.scene.positions import XYZ, Position
from geom.sight.ends import Fact
from geom.sight.facts import View

_NOT_AN_ENEMY = Reason(
    "not-an-enemy", "A charge needs a living enemy, and {target} is not one.", ""
)
_UNSEEN = Reason("not-seen", "{source} cannot see {target}.", "")
_NOT_NEAREST = Reason("not-nearest", "{source} must charge {nearer}, which is nearer.", "")
_NO_CONTACT = Reason("no-contact", "There is no way into contact with {target}.", "")


class Charge(Ruling):
    section: ClassVar[str]
    needs_nearest_seen: ClassVar[bool] = True
    goes_round: ClassVar[bool] = True
    forbids_by_melee_alone: ClassVar[bool] = False
    """Whether, on the ground, its hooks go by nothing about where the target is but whom it is in
    close combat with. If its `Movement` says so too, `threat_at` need not ask at each position."""
    _has_passed_test = False
    _sees_target = False
    """Whether that is so by another rule, whatever is in the way."""

    def __init__(self, movement: Movement, target: Model) -> None:
        super().__init__(movement.referee)
        self._movement, self._model, self._target = movement, movement.model, target

    @classmethod
    def _lacking(cls) -> Iterator[str]:
        if not hasattr(cls, "section"):
            yield "`section`, the name of its part of the book"

    @fact
    def legal(self) -> bool:
        if self._are_too_far(self._referee.body_of(self._target))[0] or self._is_banned:
            return False
        if not self._is_plain:
            return self._way.arrives and self._move.legal
        return self._finder.straight.is_legal or self._finder.within_reach.is_legal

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
        """Where the base is at each waypoint."""
        return self._move.path

    @fact
    def waypoints(self) -> list[Any]:
        """The path to give to `move`, with the manner `charge`."""
        return written(self._way.path)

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
    def pair(self) -> list[str]:
        return [self._model.id, self._target.id]

    @fact
    def reasons(self) -> list[Reason]:
        is_short = not (self._way.arrives or self._way.trace.is_barred or self._bans)
        return [*self._bans, *([self._say(_NO_CONTACT)] if is_short else []), *self._move.reasons]

    @fact
    def warnings(self) -> list[Caution]:
        return self._move.warnings

    def __str__(self) -> str:
        outcome = "may" if self.legal else "may not"
        return (
            f"{self._model.id} {outcome} charge {self._target.id}, {round(self.length, 3):.4g} in"
        )

    # What a game says.

    def _forbids(self) -> Iterator[Reason]:
        """The game's own rules that bar the charge whatever its way."""
        yield from ()

    def _may_pass_over(self, enemy: Model) -> bool:
        """Whether it may charge the target though this enemy is nearer."""
        return False

    @property
    def _senses_all(self) -> bool:
        """Whether every enemy counts as being in its sight."""
        return False

    def _touches(self, bodies: Records) -> Flags:
        return self._referee.touch(bodies, self._target)

    @property
    def _altitude(self) -> float | None:
        """The height at which a flyer meets its target, if it does not land."""
        return self._movement.altitude_to_meet(self._target)

    @property
    def _first_goes_to(self) -> XYZ | None:
        """A place that it must go straight to, before it makes for the target."""
        return None

    @property
    def _may_stay(self) -> bool:
        """Whether it may make the charge from where it is, if it has no way into contact."""
        return False

    @property
    def _is_plain(self) -> bool:
        """Whether any legal way into contact will do. A game that uses the four hooks above on the
        ground, or rules on where a charge ends, must say when not, wherever the target is."""
        movement, target = self._movement, self._target
        has_flyer = movement.flies or "airborne" in self._model.tags | target.tags
        may_touch = movement.may_end_touching(target) and movement.may_touch_at_once(target)
        return may_touch and not (has_flyer or movement.has_rules_for_endings)

    # The rest.

    def _are_too_far(self, targets: Records) -> Flags:
        """Whether the gap in plan alone rules it out, for each of some bodies of its target."""
        mover, at = self._movement.mover, targets["at"]
        bases = mover.body["reach"][0] + targets["reach"] + self._rules.widest_contact
        apart = np.hypot(at[:, 0] - mover.start[0], at[:, 1] - mover.start[1])
        return np.asarray(apart - bases > mover.furthest)

    @lazy
    def _is_banned(self) -> bool:
        return bool(self._bans or self._movement.bans)

    @property
    def _attackers(self) -> set[Model]:
        """Itself, and each enemy that the target already touches."""
        return {self._model, *self._referee.engaged_with(self._target)}

    def _may_end_as(self, bodies: Records) -> Flags:
        """Whether it may go straight to each body's place; or that is where its own way ends."""
        may_end = self._touches(bodies).copy()
        for i in may_end.nonzero()[0]:
            at = Position(*bodies["at"][i].tolist())
            may_end[i] = not self._is_banned and (
                Trace.fitted(self._movement.mover, [at]).is_legal
                or (self.legal and math.dist(self.path[-1], bodies["at"][i]) <= CONTACT)
            )
        return may_end

    def _say(self, reason: Reason, **values: object) -> Reason:
        said = reason.saying(source=self._model.id, target=self._target.id, **values)
        return said._replace(section=reason.section or self.section)

    @lazy
    def _bans(self) -> list[Reason]:
        bans = [*self._outright_bans]
        if self.needs_nearest_seen and self._is_at_an_enemy:
            apart = self._apart.get(self._target, 0.0)
            seen = self._seen_enemies(apart)
            if self._target not in seen:
                bans.append(self._say(_UNSEEN))
            elif nearer := [m for m in self._rivals(seen) if not within(apart, seen[m])]:
                bans.append(self._say(_NOT_NEAREST, nearer=min(nearer, key=seen.__getitem__).id))
        return bans

    @lazy
    def _outright_bans(self) -> list[Reason]:
        """Those that do not go by sight."""
        bans = [*self._forbids(), *([] if self._is_at_an_enemy else [_NOT_AN_ENEMY])]
        return [*map(self._say, bans)]

    @property
    def _is_at_an_enemy(self) -> bool:
        return not (self._model.is_friend(self._target) or "casualty" in self._target.tags)

    @lazy
    def _apart(self) -> dict[Model, float]:
        """How far off each enemy is that it could ever see."""
        unseen = frozenset() if self._senses_all else self._rules._optics.blockers.ignored_tags
        enemies = [enemy for enemy in self._movement.enemies if not enemy.tags & unseen]
        return self._referee.measure(self._distance, self._model, enemies)

    def _seen_enemies(self, inches: float) -> dict[Model, float]:
        """Of the enemies within a distance, those in sight, with their distances."""
        near, levels = (
            {m: d for m, d in self._apart.items() if within(d, inches)},
            self._rules.levels,
        )
        if self._senses_all or not near:
            return near
        found = self._referee.levels(self._model, [*near])
        found |= {self._target: levels[0]} if self._sees_target else {}
        return {enemy: apart for enemy, apart in near.items() if found[enemy] != levels[-1]}

    def _rivals(self, seen: Iterable[Model]) -> list[Model]:
        """Those that it must charge in place of the target, if they are nearer."""
        return [m for m in seen if m is not self._target and not self._may_pass_over(m)]

    def _may_pick(self, view: View) -> Flags:
        """As `_bans` rules on sight and on nearer enemies, from it to stand-ins for the target."""
        if not self.needs_nearest_seen or self._target not in self._apart:
            return np.full(len(view.pairs), not self.needs_nearest_seen)
        apart = view.outward(self._distance(view))
        seen = self._seen_enemies(apart.max())
        may_pick: Flags = within(
            apart, min(map(seen.__getitem__, self._rivals(seen)), default=math.inf)
        )
        if may_pick.any() and not self._senses_all:
            near = self._referee.view(view.batch, view.pairs[may_pick], view.threads)
            may_pick[may_pick] = self._rules._judged(near)[0][:, 0] != len(self._rules.levels) - 1
        return may_pick

    def _distance(self, view: View) -> Fact:
        """How it is judged which enemy is nearest."""
        return self._rules.distance(view)

    @lazy
    def _way(self) -> Way:
        """A charge that is barred outright is only shown straight, with no search."""
        return self._finder.straight if self._is_banned else self._cheapest_way

    @lazy
    def _finder(self) -> WayFinder:
        return WayFinder(self._movement.mover, self._goal, goes_straight=not self.goes_round)

    @lazy
    def _cheapest_way(self) -> Way:
        mover = self._movement.mover
        if first := self._first_goes_to:
            rest = self._on(self._referee.moved(self._model, first))._cheapest_way
            return way_by(mover, self._goal, [Position(*first), *rest.path])
        way = self._finder.best
        if not way.arrives and self._may_stay:
            return way_by(mover, self._goal, [Position(*mover.start)])._replace(arrives=True)
        return way

    def _on(self, referee: Referee) -> Self:
        """The same charge, on a table that has changed."""
        models, movement = referee.packed.by_id, self._movement
        again = type(movement)(referee, models[self._model.id], movement.order)
        return type(self)(again, models[self._target.id])

    @property
    def _goal(self) -> AgainstModel:
        return AgainstModel(self._movement.mover, self._target, self._touches, self._altitude)

    @lazy
    def _move(self) -> Move:
        return self._rules.class_for(Move)(self._movement, self._way.trace)


def charging(rules: Game, allowance: object) -> Order:
    return rules.class_for(Movement).read_order(allowance, 1, None)._replace(manner=CHARGING)


def charge_of(
    rules: Game,
    scene: Scene,
    source: object,
    target: object,
    allowance: object,
    avoid: object = None,
) -> Charge:
    ruling, referee = rules.required(Charge, "charge"), Referee(rules, scene)
    order = charging(rules, allowance)._replace(avoid=Avoid.read(referee, avoid))
    movement = rules.class_for(Movement).of(referee, referee.model(source, "source"), order)
    return ruling(movement, referee.model(target, "target"))


def ask_charge(
    rules: Game,
    scene: Scene,
    source: object,
    target: object,
    *,
    allowance: object,
    passed_test: object,
    avoid: object,
) -> Charge:
    with inside("passed_test"):
        has_passed = parsing.flag(passed_test)

    def rule(one: object, other: object) -> Charge:
        charge = charge_of(rules, scene, one, other, allowance, avoid)
        charge._has_passed_test = has_passed
        return charge

    def rank(charge: Charge) -> tuple[object, ...]:
        """With no legal charge, the nearest two show why."""
        apart = charge._referee.pair(*charge.pair).straight
        return not charge.legal, charge.cost if charge.legal else apart

    rules.required(Charge, "charge")
    return best_pair(Referee(rules, scene), source, target, rule, rank)
