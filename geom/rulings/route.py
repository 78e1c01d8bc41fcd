"""Rulings on the cheapest way to a spot, or into contact with a piece or a model."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from geom.core import limits, parsing
from geom.core.errors import BadValue, UnknownId, inside, quote, suggest
from geom.moves.paths import Jump, Via, waypoints_for
from geom.moves.search.goals import AgainstModel, AgainstPiece, AtSpot, Goal
from geom.moves.search.routes import Way, best_way, straight_way
from geom.moves.sweep.course import SAME_FLOOR
from geom.referee.answers import Reason, fact
from geom.referee.doors import Doors
from geom.referee.movement import Movement
from geom.rulings import Game, Scene
from geom.rulings.move import Move, movement_of
from geom.scene.openings import Opening
from geom.scene.positions import Position, read_position

_NO_ROUTE = Reason("no-route", "There is no way there for {source}.", "")


class Route(Move):
    """With no way there, it is the straight one, and says what bars that."""

    def __init__(self, movement: Movement, way: Way) -> None:
        super().__init__(movement, way.trace)
        self._way = way

    @staticmethod
    def straight_to(movement: Movement, target: object) -> Way:
        return straight_way(movement.mover, _checked_goal(movement, target))

    @classmethod
    def to(cls, movement: Movement, target: object) -> "Route":
        goal = _checked_goal(movement, target)
        if movement.bans:
            return cls(movement, straight_way(movement.mover, goal))
        way, models = best_way(movement.mover, goal), movement.referee.packed.models
        other = models[goal.seat] if isinstance(goal, AgainstModel) else None
        if other and not movement.may_touch_at_once(other) and not way.takes_one_action:
            charge = best_way(movement.mover, goal, goes_straight=True)
            way = charge if charge.takes_one_action else way
        return cls(movement, way)

    @fact
    def legal(self) -> bool:
        return self._way.arrives and Move.legal.compute(self)

    @fact
    def waypoints(self) -> list[Any]:
        """The path to give to `move`."""
        return written(self._way.path)

    @fact
    def reasons(self) -> list[Reason]:
        own = Move.reasons.compute(self)
        if self._way.arrives or self._bans:
            return own
        return [self._say(_NO_ROUTE)._replace(section=self._movement.section), *without_leave(own)]


def without_leave(reasons: list[Reason]) -> list[Reason]:
    """Less the one that says that a move is within its allowance, for a ruling against it."""
    return [reason for reason in reasons if reason.code != "within-allowance"]


def written(path: Sequence[Via]) -> list[Any]:
    """As plain data that `move` takes."""
    return [
        via.id
        if isinstance(via, Opening)
        else {"jump": list(via.to[:3])}
        if isinstance(via, Jump)
        else list(via[:3])
        for via in path
    ]


def check_search(movement: Movement) -> None:
    order = movement.order
    if movement.is_forced:
        raise BadValue(f"a model that is {order.manner} has no choice of way. Ask move.", "manner")
    remedy = "Give a smaller allowance, or fewer actions."
    limits.check(
        order.allowance * order.actions, limits.SEARCH_INCHES, "inches", remedy, "allowance"
    )


def _checked_goal(movement: Movement, target: object) -> Goal:
    check_search(movement)
    if movement.referee.passenger(target):
        movement.referee.model(target, "target")  # Refuses it, as every question does.
    with inside("target"):
        return _goal(movement, target)


def _goal(movement: Movement, target: object) -> Goal:
    mover, referee = movement.mover, movement.referee
    if not parsing.is_single(target):
        spot: Position = read_position(target)
        if mover.flies and not mover.leeway.hovers and spot[2:] == (None, None):
            spot = spot._replace(near=0.0)
        (waypoint,), _ = waypoints_for(mover, [spot])
        level = mover.altitude if mover.leeway.hovers else waypoint["floor"]
        height = level if np.isnan(waypoint["height"]) else waypoint["height"]
        is_on_floor = not mover.flies and abs(height - waypoint["floor"]) <= SAME_FLOOR
        return AtSpot(np.array([spot.x, spot.y, waypoint["floor"] if is_on_floor else height]))
    name, packed = parsing.text(target), referee.packed
    # The region first, since a game may have made a piece of a counter.
    if piece := packed.regions.get(name) or packed.terrain.by_id.get(name):
        return AgainstPiece(mover, piece)
    if name not in packed.seats:
        known = [*packed.terrain.by_id, *packed.regions, *packed.seats]
        raise UnknownId(f"there is no piece, region or model {quote(name)}. {suggest(name, known)}")
    if (other := packed.by_id[name]) is movement.model:
        raise BadValue(f"{quote(name)} is the model that moves. Name another, a piece or a spot.")
    altitude = movement.altitude_to_meet(other)
    return AgainstModel(mover, other, lambda bodies: referee.touch(bodies, other), altitude)


def ask_route(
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
) -> Route:
    doors = Doors.read(scene, open_doors, locked)
    order = allowance, actions, manner
    movement = movement_of(rules, doors.ajar(scene), "route", source, *order, avoid=avoid)
    route = rules.class_for(Route).to(movement, target)
    route._doors = doors
    return route
