"""Where each model of a unit makes for: one target for all, or a spot of its own in a region."""

import math

import numpy as np
import shapely

from geom.core import parsing
from geom.core.errors import BadValue, UnknownId, inside, quote, suggest
from geom.core.tolerances import CONTACT
from geom.measure.landmarks import Landmark
from geom.measure.thresholds import within
from geom.rays.shapes import Floats
from geom.referee.movement import Movement
from geom.referee.radii import to_far_sides
from geom.referee.unit_pairs import members
from geom.rulings import Model, Referee
from geom.scene.positions import Position
from geom.scene.region import Region

_CELL = 0.25
_SPARE = 0.15
"""Inches from a base to the region's edge or the next base: more than is worth a move."""

Goals = dict[Model, object]
"""Each as `route` takes it."""


def goals_of(referee: Referee, alone: dict[Model, Movement], target: object) -> Goals:
    """`alone` has each model's movement with no others about. A unit stands for its nearest."""
    if not parsing.is_single(target):
        return dict.fromkeys(alone, target)
    packed, models = referee.packed, [*alone]
    middle = np.mean([referee.position_of(model) for model in models], axis=0)
    with inside("target"):
        name = parsing.text(target)
    if referee.passenger(name):
        referee.model(name, "target")  # Refuses it, as every question does.
    if region := packed.regions.get(name):
        return _spots_in(region, referee, alone, middle[:2])
    names = members(referee, name, "target")
    name = min(names, key=lambda id: math.dist(referee.scene.position(id), middle), default=name)
    if name not in packed.seats and name not in packed.terrain.by_id:
        units = (model.unit for model in packed.models if model.unit)
        known = dict.fromkeys([*packed.terrain.by_id, *packed.regions, *packed.seats, *units])
        problem = f"there is no piece, region, model or unit {quote(name)}"
        raise UnknownId(f"{problem}. {suggest(name, known)}", "target")
    if packed.by_id.get(name) in alone:
        problem = f"{quote(name)} is of the unit that moves"
        raise BadValue(f"{problem}. To gather round it, give its position.", "target")
    return dict.fromkeys(alone, name)


def _spots_in(
    region: Region, referee: Referee, alone: dict[Model, Movement], middle: Floats
) -> Goals:
    """As near as may be to where each would be if the unit went in as it stands."""
    landmark, models = Landmark.of(region, referee.packed.terrain), [*alone]
    if within(to_far_sides(referee, landmark, models), 0).all():
        return {model: Position(*referee.position_of(model)) for model in models}
    room = math.sqrt(sum(model.base.length**2 for model in models))
    centre = _nearest_with_room(region, middle, room)
    steps = np.arange(-(half := math.ceil(2 * room / _CELL)), half + 1)
    grid = ((centre / _CELL).round() + np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2)) * _CELL
    others = [model.footprint for model in referee.packed.models if model not in alone]
    free, goals = region.footprint.difference(shapely.union_all(others)), Goals()
    for model, movement in alone.items():
        mover, wish = movement.mover, referee.position_of(model)[:2] + centre - middle
        radius = float(mover.body["reach"][0])
        points = grid[shapely.contains_xy(free.buffer(-radius - _SPARE), *grid.T)]
        places = np.column_stack([points, mover.floors_at(points, landmark.bottom)])
        places = places[mover.faults(mover.bodies_at(places))[:, 0] == 0]
        goals[model] = Position(float(centre[0]), float(centre[1]), near=landmark.bottom)
        if len(places):
            best = places[np.hypot(*(places[:, :2] - wish).T).argmin()]
            goals[model] = Position(*best.tolist())
            free = free.difference(shapely.Point(best[:2]).buffer(radius))
    return goals


def _nearest_with_room(region: Region, point: Floats, room: float) -> Floats:
    """The nearest point that is so far inside, as far as any is."""
    deepest = shapely.maximum_inscribed_circle(region.footprint, CONTACT).length
    inner = region.footprint.buffer(-min(room, 0.9 * deepest))
    return np.array(shapely.shortest_line(inner, shapely.Point(point)).coords[0])
