"""Shapes that stand for things with no mesh of their own.

Each is 1 tall and within a square 1 across, rests on the origin, and faces +x.
"""

import functools
import itertools

import numpy as np
import shapely
from manifold3d import Manifold

from geom.meshes import primitives
from geom.rays.shapes import Floats, Shape
from geom.scene.positions import XYZ

_BALL_SIDES, _DISC_SIDES = 12, 48


@functools.cache
def cube() -> Shape:
    return Shape(primitives.box(1, 1, 1))


@functools.cache
def disc() -> Shape:
    return Shape(_drum((0, 0, 0), 0.5, 1, _DISC_SIDES))


@functools.cache
def fir() -> Shape:
    tiers = (0.19, 0.42), (0.39, 0.34), (0.58, 0.24)
    cones = [_drum((0, 0, z), radius, 0.42, 8, top=0) for z, radius in tiers]
    return _joined(_drum((0, 0, 0), 0.06, 0.19, 8), *cones)


@functools.cache
def tank() -> tuple[Shape, Shape]:
    """Its armour and its kit."""
    hull, turret = (
        _box((-0.42, -0.36, 0.12), (0.42, 0.36, 0.6)),
        _drum((-0.08, 0, 0.6), 0.24, 0.4, 16),
    )
    tracks = [_box((-0.46, y, 0), (0.46, y + 0.2, 0.42)) for y in (-0.48, 0.28)]
    return _joined(hull, turret), _joined(*tracks, _limb((0.1, 0, 0.82), (0.45, 0, 0.82), 0.045))


@functools.cache
def aircraft() -> tuple[Shape, Shape]:
    """Its skin and its kit."""
    plan = [(0.2, 0), (-0.1, 0.48), (-0.22, 0.44), (-0.2, 0), (-0.22, -0.44), (-0.1, -0.48)]
    wings = primitives.prism(shapely.Polygon(plan), 0.08) + np.array([0, 0, 0.35])
    fuselage, fin = (
        _ball((0, 0, 0.35), (1, 0.34, 0.7)),
        _box((-0.47, -0.015, 0.4), (-0.33, 0.015, 1)),
    )
    engines = [_limb((-0.2, y, 0.3), (0.05, y, 0.3), 0.06) for y in (-0.27, 0.27)]
    return _joined(fuselage, wings, fin), _joined(_ball((0.2, 0, 0.58), (0.3, 0.18, 0.4)), *engines)


@functools.cache
def trooper() -> tuple[Shape, Shape, Shape]:
    """Its armour, its kit and its helmet."""
    armour = _joined(
        _limb((0.14, 0.14, 0.07), (0.09, 0.11, 0.28), 0.07),
        _limb((0.09, 0.11, 0.28), (0, 0.07, 0.48), 0.08),
        _limb((-0.14, -0.15, 0.07), (0, -0.07, 0.48), 0.078),
        _limb((0, 0, 0.52), (0.01, 0, 0.66), 0.15),
        _limb((0, -0.17, 0.72), (0, 0.17, 0.72), 0.1),
        _limb((0, 0.2, 0.68), (0.27, 0.02, 0.6), 0.055),
        _limb((0, -0.22, 0.68), (0.13, -0.13, 0.56), 0.055),
    )
    kit = _joined(
        _box((0.04, -0.08, 0.58), (0.36, -0.01, 0.67)),
        _limb((0.3, -0.045, 0.64), (0.47, -0.045, 0.64), 0.022),
        _box((-0.25, -0.12, 0.52), (-0.1, 0.12, 0.8)),
        _limb((0.08, -0.04, 0.89), (0.08, 0.04, 0.89), 0.04),
    )
    return armour, kit, Shape(_ball((0.01, 0, 0.895), (0.21, 0.21, 0.21)))


def _joined(*surfaces: Floats) -> Shape:
    return Shape(np.concatenate(surfaces))


def _box(low: XYZ, high: XYZ) -> Floats:
    return _hull(np.array([*itertools.product(*zip(low, high, strict=True))]))


def _drum(foot: XYZ, radius: float, height: float, sides: int, top: float = 1) -> Floats:
    """`top` is the radius there, as a share of that at the foot."""
    ring = primitives.circle(radius, sides)
    rings = primitives.at_height(ring, 0), primitives.at_height(ring * top, height)
    return _hull(np.vstack(rings) + foot)


def _ball(centre: XYZ, size: XYZ) -> Floats:
    return _hull(_sphere() * size / 2 + centre)


def _limb(start: XYZ, end: XYZ, radius: float) -> Floats:
    return _hull(np.vstack([_sphere() * radius + start, _sphere() * radius + end]))


@functools.cache
def _sphere() -> Floats:
    """(n, 3) points, 1 from the origin."""
    return np.array(Manifold.sphere(1, _BALL_SIDES).to_mesh64().vert_properties)


def _hull(points: Floats) -> Floats:
    mesh = Manifold.hull_points(np.asarray(points, float)).to_mesh64()
    return np.asarray(mesh.vert_properties[mesh.tri_verts])
