"""A move that a model is made to make, towards a point or away from it."""

import math
from collections.abc import Sequence

from geom.core.errors import BadValue
from geom.core.tolerances import CONTACT
from geom.referee.referee import Referee
from geom.rulings.move import OFF_TABLE, Move, Order, Stop
from geom.scene.models.model import Model
from geom.scene.positions import Position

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
