"""A sculpted figure in place of a model's plain body."""

import functools
import math

import numpy as np
import shapely

from geom.core.errors import BadValue
from geom.meshes import frames
from geom.meshes.footprints import footprint, without_holes
from geom.rays.shapes import Floats, Shape, bounds_of
from geom.scene.models.bases import Base
from geom.scene.solids.mesh_file import Axis, MeshFile

_SOLE = 0.02  # The share of a figure's height that it stands on.


class Figure(MeshFile):
    """A mesh that is turned to face +x, and centred on the part that it stands on."""

    front: Axis | None = None

    def turn(self, up: str) -> Floats:
        upright = frames.upright(up)
        x, y, z = upright @ frames.AXES[self.front or ("+z" if up[1] == "y" else "+y")]
        if z:
            raise BadValue(
                f"{self.front} is its up axis. Name the one that it faces along.", "front"
            )
        return frames.rotation(0, 0, -math.degrees(math.atan2(y, x))) @ upright

    def centre(self, triangles: Floats) -> Floats:
        return frames.rested(triangles, on=_sole(triangles))


@functools.lru_cache(maxsize=64)
def base_of(figure: Shape) -> Base:
    """The base that fits the plate under a figure, or its whole hull if it has no plate."""
    corners = hull_of(figure)
    hull = _plate(figure) if corners is None else shapely.multipoints(corners)
    length, width = (2 * np.abs(np.reshape(hull.bounds, (2, 2))).max(axis=0)).clip(0.001).tolist()
    if hull.convex_hull.area > 0.85 * length * width:
        return Base("rect", length, width)
    if math.isclose(length, width, rel_tol=0.02):
        return Base("round", max(length, width), max(length, width))
    return Base("oval", length, width)


@functools.lru_cache(maxsize=64)
def hull_of(figure: Shape) -> Floats | None:
    """(n, 2): the corners of its convex outline in plan, unless it stands on a plate."""
    plate = _plate(figure)
    if plate.area >= 0.9 * plate.convex_hull.area:
        return None
    hull = shapely.multipoints(figure.triangles[..., :2].reshape(-1, 2)).convex_hull
    return np.ascontiguousarray(shapely.get_coordinates(hull))


def on_its_side(body: Shape) -> Shape:
    """Lying along +x, head first, over the origin."""
    turn = frames.rotation(90, 0, 90)
    return Shape(frames.rested(frames.transformed(body.triangles, turn)))


@functools.lru_cache(maxsize=64)
def extent_of(figure: Shape) -> tuple[float, float]:
    """Its radius in plan, and its top."""
    radii = np.hypot(figure.triangles[..., 0], figure.triangles[..., 1])
    return float(radii.max()), float(figure.bounds[1, 2])


@functools.lru_cache(maxsize=64)
def lower_half(figure: Shape, height: float) -> Shape:
    """The part of a figure below a height, which is all that counts when it crouches."""
    lower = Shape(frames.cut_at(figure.triangles, height))
    return lower if len(lower.triangles) else figure


def _plate(figure: Shape) -> shapely.Geometry:
    return without_holes(footprint(_sole(figure.triangles)))


def _sole(triangles: Floats) -> Floats:
    low, high = bounds_of(triangles)[:, 2]
    return frames.cut_at(triangles, low + _SOLE * (high - low))
