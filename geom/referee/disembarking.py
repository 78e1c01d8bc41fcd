"""How passengers get from a transport to where they have been put."""

import math
from itertools import compress

import numpy as np
import shapely

from geom.core.tolerances import CONTACT
from geom.measure.footing import Fault
from geom.measure.thresholds import within
from geom.moves.search.goals import AgainstModel, AtSpot
from geom.moves.search.routes import best_way
from geom.referee.movement import Movement, Order
from geom.referee.referee import Referee, living
from geom.referee.standing import Standing
from geom.scene.models.model import Model

_ROOM_GRID = 0.25
"""Room for another base in a wreck's footprint is looked for at points this far apart."""
_PACKED = 0.25
"""Survivors this close to each other count as packed together."""


def can_walk_out(referee: Referee, model: Model, transport: Model, allowance: float) -> bool:
    """Whether a legal move, with the base starting just inside the hull, gets it there; or from a
    hull in the air, a straight line.

    The way back to the hull shows where to start from. The way out is then found afresh, since a
    model may drop where it could not climb."""
    if "airborne" in transport.tags and (pair := referee.pair(model.id, transport.id)).seen:
        slant = math.hypot(pair.horizontal + model.base.length, pair.vertical)
        if within(slant, allowance):
            return True
    kind, order = referee.rules.class_for(Movement), Order(allowance)
    back = kind(referee, model, order).mover
    hull = AgainstModel(back, transport, lambda bodies: referee.touch(bodies, transport))
    if transport in referee.touching(model):
        return True
    if not (way := best_way(back, hull)).arrives:
        return False
    at_hull = Referee(referee.rules, referee.scene.move(model.id, at=way.trace.arrivals[-1]))
    out = best_way(
        kind(at_hull, at_hull.packed.by_id[model.id], order).mover, AtSpot(np.array(back.start))
    )
    return out.arrives and bool(within(out.trace.cost + model.base.length, allowance))


def astray_from_wreck(referee: Referee, models: list[Model], wreck: Model) -> list[Model]:
    """Those neither in the wreck's footprint, nor packed round it once that has no room left.

    Any other unit with a model in the footprint was aboard too, and may be packed round."""
    standing = living(other for other in referee.packed.models if other is not wreck)
    centres = referee.bodies_of(standing)["at"]
    are_in = shapely.dwithin(wreck.footprint, shapely.points(centres[:, :2]), CONTACT)
    placed = [wreck, *compress(standing, are_in)]
    squads = {model.squad for model in (*models, *placed[1:])}
    outside = [model for model in compress(standing, ~are_in) if model.squad in squads]
    others = [model for model in outside if not _has_room(referee, model, wreck)]
    for model in placed:
        loose = [other for other in others if other not in placed]
        placed += referee.those(lambda view: within(view.horizontal, _PACKED), model, loose)
    return [model for model in models if model not in placed]


def _has_room(referee: Referee, model: Model, wreck: Model) -> bool:
    """Whether its base could stand wholly within the wreck's footprint."""
    inner = wreck.footprint.buffer(CONTACT - model.base.width / 2)
    if inner.is_empty:
        return False
    west, south, east, north = inner.bounds
    x, y = np.mgrid[west:east:_ROOM_GRID, south:north:_ROOM_GRID].reshape(2, -1)
    points = np.column_stack([x, y])[shapely.intersects_xy(inner, x, y)]
    points = np.vstack([points, shapely.get_coordinates(inner)])
    floor = float(referee.body_of(wreck)["at"][0, 2])
    places = np.column_stack([points, np.zeros(len(points))])
    bodies = referee.packed.at_each(referee.packed.seats[model.id], places, floor)
    return bool((Standing(referee, model).faults(bodies)[:, 0] == Fault.NONE).any())
