"""Boxes, cylinders and prisms, resting on z = 0."""

import functools
import math

import numpy as np
import shapely

from geom.core.tolerances import GRAZE
from geom.rays.shapes import Floats


def box(length: float, width: float, height: float) -> Floats:
    """Centred on the origin in plan."""
    return _unit_box() * (length, width, height)


def cylinder(diameter: float, height: float) -> Floats:
    """Centred on the origin, with enough sides to block every line that a true one would."""
    radius = diameter / 2
    sides = 4 * math.ceil(math.pi / 4 / math.acos(1 - min(0.8 * GRAZE / radius, 0.01)))
    corners = circle(radius, sides)
    return _raise(_edges(corners), _fill_convex(corners), height)


def prism(outline: shapely.Geometry, height: float) -> Floats:
    """A polygon, which may have holes or parts, raised to a height."""
    return _raise(edges_of(outline), fill(outline), height)


def circle(radius: float, sides: int) -> Floats:
    """(sides, 2) corners, anticlockwise."""
    angles = np.linspace(0, 2 * math.pi, sides, endpoint=False)
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def edges_of(outline: shapely.Geometry) -> Floats:
    """(n, 2, 2): every edge of a polygon, with the inside on its left."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(outline)))
    return np.concatenate([_edges(shapely.get_coordinates(ring)[:-1]) for ring in rings])


def fill(outline: shapely.Geometry) -> Floats:
    """(n, 3, 2): anticlockwise triangles that tile a polygon."""
    tiles = shapely.orient_polygons(shapely.constrained_delaunay_triangles(outline))
    return np.asarray(shapely.get_coordinates(tiles).reshape(-1, 4, 2)[:, :3])


def at_height(points: Floats, z: float) -> Floats:
    """(..., 2) points as (..., 3)."""
    return np.concatenate([points, np.full((*points.shape[:-1], 1), z)], axis=-1)


@functools.cache
def _unit_box() -> Floats:
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
    return _raise(_edges(corners), _fill_convex(corners), 1.0)


def _edges(corners: Floats) -> Floats:
    return np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)


def _fill_convex(corners: Floats) -> Floats:
    """Cut off every other corner, again and again. A fan would be all slivers."""
    ears = []
    while len(corners) > 2:
        ring = np.concatenate([corners, corners[:1]])
        ears.append(np.stack([ring[:-2:2], ring[1:-1:2], ring[2::2]], axis=1))
        corners = corners[::2]
    return np.concatenate(ears)


def _raise(edges: Floats, tiles: Floats, height: float) -> Floats:
    low, high = at_height(edges, 0.0), at_height(edges, height)
    lower = np.stack([low[:, 0], low[:, 1], high[:, 1]], axis=1)
    upper = np.stack([low[:, 0], high[:, 1], high[:, 0]], axis=1)
    underside, top = at_height(tiles[:, ::-1], 0.0), at_height(tiles, height)
    return np.concatenate([lower, upper, underside, top])
