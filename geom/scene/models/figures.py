"""A sculpted figure in place of a model's plain body."""

import functools
import math

import numpy as np
import shapely

from geom.core.errors import BadValue
from geom.meshes import frames
from geom.meshes.footprints import footprint, sliced, without_holes
from geom.rays.shapes import Floats, Shape, bounds_of
from geom.scene.models.bases import Base
from geom.scene.solids.mesh_file import Axis, MeshFile

_SOLE = 0.02  # The share of a figure's height that it stands on.
_STRUT_LEVELS = 0.04, 0.08, 0.12  # Shares of its height that lie between a raft and the feet.
_STRUT_WIDTH = 0.06  # The most, as a share of its height.
_FEWEST_STRUTS = 6
_HAIR = 0.001  # Inches. It joins the ends of segments that rounding has parted.
_LEGS = 0.2  # The share of its height whose width is its stance: shins, or wheels.
_OVERHANG = 1.8  # How many times as wide as its stance a figure may be.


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


@functools.lru_cache(maxsize=64)
def stands_on_supports(figure: Shape) -> bool:
    """Whether it rises on many thin struts, from anything but a round base."""
    if hull_of(figure) is None and base_of(figure).shape == "round":
        return False
    low, high = figure.bounds[:, 2]
    for share in _STRUT_LEVELS:
        widths = _widths_at(figure, low + share * (high - low))
        if (widths < _STRUT_WIDTH * (high - low)).sum() >= _FEWEST_STRUTS:
            return True
    return False


@functools.lru_cache(maxsize=64)
def reaches_far_out(figure: Shape) -> bool:
    """Whether it has no plate, and the base that holds all of it is far wider than its stance."""
    if hull_of(figure) is None:
        return False
    low, high = figure.bounds[:, 2]
    legs = frames.cut_at(figure.triangles, low + _LEGS * (high - low))
    base, stance = base_of(figure), np.ptp(bounds_of(legs), axis=0)[:2].max()
    return bool(max(base.length, base.width) > _OVERHANG * stance)


def _widths_at(figure: Shape, height: float) -> Floats:
    """The width of each separate part that crosses a height."""
    segments = sliced(figure.triangles, figure.triangles[..., 2] - height)[..., :2]
    joined = shapely.buffer(shapely.linestrings(segments), _HAIR, quad_segs=1)
    boxes = shapely.bounds(shapely.get_parts(shapely.union_all(joined))).reshape(-1, 4)
    return np.asarray((boxes[:, 2:] - boxes[:, :2]).max(axis=1))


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
