"""Where each model of a unit makes for: one target for all, or a spot of its own in a region."""

import math
from collections.abc import Iterable, Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geom.core import parsing
from geom.core.errors import BadValue, UnknownId, inside, quote, suggest
from geom.core.tolerances import CONTACT
from geom.measure.landmarks import Landmark
from geom.measure.thresholds import within
from geom.rays.shapes import Floats
from geom.referee.movement import Movement
from geom.referee.radii import to_far_sides
from geom.referee.referee import living
from geom.referee.unit_pairs import members
from geom.rulings import Model, Referee
from geom.scene.positions import Position, read_position
from geom.scene.region import Region
from geom.scene.terrain import Terrain

_CELL = 0.25
_SPARE = 0.15
"""Inches from a base to the region's edge or the next base: more than is worth a move."""

Goals = dict[Model, object]
"""Each as `route` takes it."""


def goals_of(referee: Referee, alone: dict[Model, Movement], target: object) -> Iterator[Goals]:
    """The best first; then others, for those that get none or have no way to it. The last is the
    same for all. `alone` has each model's movement with no others about."""
    if isinstance(target, str) and (region := referee.packed.regions.get(target)):
        if all(are_in_region(referee, [*alone], target)):
            yield {model: Position(*referee.position_of(model)) for model in alone}
        yield from _in_region(region, referee, alone)
    yield dict.fromkeys(alone, target)


def read_target(referee: Referee, unit: list[Model], target: object) -> object:
    """A spot, or an id. Another unit stands for its nearest model."""
    packed, middle = referee.packed, _middle(referee, living(unit) or unit)
    with inside("target"):
        if not parsing.is_single(target):
            return read_position(target)
        given = parsing.text(target)
    if given in packed.regions:
        return given
    names = members(referee, given, "target")
    name = min(names, key=lambda id: math.dist(referee.scene.position(id), middle), default=given)
    if referee.passenger(name):
        referee.model(name, "target")  # Refuses it, as every question does.
    if name not in packed.seats and name not in packed.terrain.by_id:
        units = (model.unit for model in packed.models if model.unit)
        known = dict.fromkeys([*packed.terrain.by_id, *packed.regions, *packed.seats, *units])
        problem = f"there is no piece, region, model or unit {quote(name)}"
        raise UnknownId(f"{problem}. {suggest(name, known)}", "target")
    if packed.by_id.get(name) in unit:
        problem = f"{quote(given)} is {'of ' * (given == name)}the unit that moves"
        raise BadValue(f"{problem}. To gather it, give a position.", "target")
    return name


def are_in_region(referee: Referee, models: list[Model], target: object) -> list[bool]:
    """Whether each is wholly in the target, if that is a region."""
    if not (region := isinstance(target, str) and referee.packed.regions.get(target)):
        return [False] * len(models)
    landmark = Landmark.of(region, referee.packed.terrain)
    return [*within(to_far_sides(referee, landmark, models), 0)]


def _middle(referee: Referee, models: Iterable[Model]) -> Floats:
    return np.asarray(np.mean([referee.position_of(model) for model in models], axis=0))


def _in_region(region: Region, referee: Referee, alone: dict[Model, Movement]) -> Iterator[Goals]:
    """Spots anywhere in it, and then on its open ground alone."""
    packed, outline, middle = referee.packed, region.footprint, _middle(referee, alone)[:2]
    floor = Landmark.of(region, packed.terrain).bottom
    pieces = packed.terrain.index.near(outline.bounds, 0)
    free = _without(outline, (model for model in packed.models if model not in alone))
    free = _without(free, (piece for piece in pieces if piece.is_a("impassable")))
    free = free.intersection(shapely.box(0, 0, *referee.scene.table))
    yield _spots_in(free, floor, alone, middle)
    if solids := [piece for piece in pieces if piece.solid]:
        yield _spots_in(_without(free, solids), floor, alone, middle)


def _without(area: BaseGeometry, things: Iterable[Model | Terrain]) -> BaseGeometry:
    return area.difference(shapely.union_all([each.footprint for each in things]))


def _spots_in(
    free: BaseGeometry, floor: float, alone: dict[Model, Movement], middle: Floats
) -> Goals:
    """As near as may be to where each would be if the unit went in as it stands."""
    if (core := free.buffer(-_SPARE)).is_empty:
        return {}
    room = math.sqrt(sum(model.base.length**2 for model in alone))
    deepest = shapely.maximum_inscribed_circle(core, CONTACT).length + _SPARE
    shift = _nearest(free.buffer(-min(room, 0.9 * deepest)), middle) - middle
    steps, goals = np.arange(-room, room, _CELL), Goals()
    grid = np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2)
    for model, movement in alone.items():
        mover, wish = movement.mover, movement.mover.start[:2] + shift
        radius = float(mover.body["reach"][0])
        inner = free.buffer(-radius - _SPARE) or free.buffer(-radius - CONTACT)
        if inner.is_empty:
            continue
        points = grid + (nearest := _nearest(inner, wish))
        points = np.vstack([nearest, points[shapely.contains_xy(inner, *points.T)]])
        places = np.column_stack([points, mover.floors_at(points, floor)])
        if len(places := places[mover.faults(mover.bodies_at(places))[:, 0] == 0]):
            best = places[np.hypot(*(places[:, :2] - wish).T).argmin()]
            goals[model] = Position(*best.tolist())
            free = free.difference(shapely.Point(best[:2]).buffer(radius))
    return goals


def _nearest(area: BaseGeometry, point: Floats) -> Floats:
    return np.array(shapely.shortest_line(area, shapely.Point(point)).coords[0])
