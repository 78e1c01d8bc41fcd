"""Templates against bases, in plan. Whether a round base is touched is exact."""

import math
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geom.core.tolerances import CONTACT
from geom.measure.body_batch import Flags
from geom.measure.gaps import Indices
from geom.measure.thresholds import within
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.packed.packed_scene import PackedScene
from geom.templates.outlines import TemplateShape
from geom.templates.placements import Placements, stepped, turned


def touched(
    packed: PackedScene, shape: TemplateShape, placed: Placements
) -> tuple[Indices, Indices]:
    """Each placement and model whose template and base touch, as arrays of rows and of seats."""
    rows, seats = _within_reach(packed, shape.reach, placed.origins)
    touches = np.zeros(len(rows), bool)
    if shape.radius:
        centres = stepped(placed.origins, placed.bearings, shape.ahead)[rows]
        touches = within(gaps_to(packed, centres, seats), shape.radius)
    if shape.polygon is not None:
        rest = np.flatnonzero(~touches)
        touches[rest] = _meets_polygon(packed, shape.polygon, placed, rows[rest], seats[rest])
    return rows[touches], seats[touches]


def gaps_to(packed: PackedScene, points: Floats, seats: Indices) -> Floats:
    """(n,): in plan, from each point to the base in each seat."""
    at, bodies = packed.bodies["at"], packed.bodies
    apart = np.hypot(points[:, 0] - at[seats, 0], points[:, 1] - at[seats, 1])
    gaps: Floats = np.maximum(apart - bodies["half_length"][seats], 0)
    for model, own in _not_round(packed, seats):
        gaps[own] = shapely.distance(model.footprint, shapely.points(points[own, :2]))
    return gaps


def shares(
    packed: PackedScene, shape: TemplateShape, placed: Placements, seats: list[int]
) -> list[float]:
    """How much of each base lies under the first placement."""
    whole = shapely.polygons(placed.on_table(0, shape.corners))
    shapely.prepare(whole)

    def share(model: Model) -> float:
        if shape.polygon is None and model.base.shape == "round":
            apart = math.dist(model.at[:2], placed.origins[0, :2].tolist())
            return _lens(model.base.length / 2, shape.radius, apart)
        if whole.contains(base := model.footprint):
            return 1.0
        return min(float(shapely.intersection(whole, base).area / base.area), 1.0)

    return [share(packed.models[seat]) for seat in seats]


def _lens(base: float, disc: float, apart: float) -> float:
    """The share of one circle that another covers, from their radii."""
    if apart <= abs(disc - base):
        return min(disc / base, 1.0) ** 2
    area = 0.0
    for own, other in (base, disc), (disc, base):
        half = math.acos(min(max((apart**2 + own**2 - other**2) / (2 * apart * own), -1), 1))
        area += own**2 * (half - math.sin(2 * half) / 2)
    return area / (math.pi * base**2)


def _within_reach(packed: PackedScene, reach: float, origins: Floats) -> tuple[Indices, Indices]:
    x, y = origins[:, 0], origins[:, 1]
    near = packed.index.near((x.min(), y.min(), x.max(), y.max()), reach + CONTACT)
    seats = np.array([packed.seats[model.id] for model in near], np.int64)
    at, limits = packed.bodies["at"][seats], packed.bodies["reach"][seats] + reach + CONTACT
    columns, rows = np.nonzero(np.abs(x - at[:, :1]) <= limits[:, None])
    is_near = np.abs(y[rows] - at[columns, 1]) <= limits[columns]
    return rows[is_near], seats[columns[is_near]]


def _meets_polygon(
    packed: PackedScene, polygon: shapely.Polygon, placed: Placements, rows: Indices, seats: Indices
) -> Flags:
    """Bases are taken into the template's frame, so that one polygon serves every placement."""
    origins, back = placed.origins[rows, :2], -placed.bearings[rows]
    centres = turned(packed.bodies["at"][seats, :2] - origins, back)
    west, south, east, north = polygon.bounds
    beyond = np.maximum((west, south) - centres, centres - (east, north)).max(axis=1)
    near = np.flatnonzero(within(beyond, packed.bodies["reach"][seats]))
    gaps = np.full(len(rows), np.inf)
    radii = packed.bodies["half_length"][seats[near]]
    gaps[near] = shapely.distance(polygon, shapely.points(centres[near])) - radii
    for model, own in _not_round(packed, seats[near]):
        edge = shapely.get_coordinates(model.footprint) - origins[near[own], None]
        bases = shapely.polygons(turned(edge, back[near[own], None]))
        gaps[near[own]] = shapely.distance(polygon, bases)
    return np.asarray(within(gaps, 0))


def _not_round(packed: PackedScene, seats: Indices) -> list[tuple[Model, NDArray[Any]]]:
    """Each model with an oval or rectangular base, and a mask of its entries in `seats`."""
    is_odd = packed.keep(
        _not_round, lambda: np.array([m.base.shape != "round" for m in packed.models], bool)
    )
    return [(packed.models[seat], seats == seat) for seat in set(seats[is_odd[seats]].tolist())]
