"""Where each piece goes, as someone with a tape would measure it."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from geom.core import stopping
from geom.measure.symmetries import Symmetry
from geom.rays.shapes import Floats
from geom.scene.positions import XY
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain
from geom.view.plan.plan_pieces import size_of
from geom.view.plan.slices import DETAIL
from geom.view.sheet.measures import bends_of
from geom.view.sheet.twins import halves_of

_FOR_A_RIGHT_ANGLE = 0.2
"""A square corner is worth this share of the distance to the other, since it is easy to find."""
_OFF_THE_TABLE = 0.25
"""What is left of the worth of a corner that hangs over the edge."""
_ASKEW = 1.2


class Placing(NamedTuple):
    number: str
    piece: Terrain
    outline: shapely.Geometry
    corners: Floats
    """(2, 2); or (1, 2) for the middle of a cylinder."""
    size: tuple[float, float, float]
    """Its length, its width and its height."""


class Layout(NamedTuple):
    scene: Scene
    measured: list[Placing]
    symmetry: Symmetry | None
    twins: dict[str, Placing]
    """By the number of the measured piece that each is the image of."""

    @property
    def placings(self) -> list[Placing]:
        """Each measured piece, and then its twin."""
        pairs = ((each, self.twins.get(each.number)) for each in self.measured)
        return [placing for pair in pairs for placing in pair if placing]


def layout_of(scene: Scene) -> Layout:
    symmetry, pairs = halves_of(scene)
    layout = Layout(scene, [], symmetry, {})
    for number, (piece, twin) in enumerate(pairs, 1):
        stopping.check()
        outline = _outline_of(piece)
        corners = _corners(piece, outline, scene.table)
        layout.measured.append(
            own := Placing(str(number), piece, outline, corners, _size(piece, outline))
        )
        if symmetry and twin:
            layout.twins[own.number] = Placing(
                f"{number}'", twin, _outline_of(twin), symmetry.image_of(corners), own.size
            )
    return layout


def _outline_of(piece: Terrain) -> shapely.Geometry:
    """An upright mesh with no thickness has no footprint, and so is given a sliver."""
    if piece.footprint.area or not piece.placed:
        return piece.footprint
    line = shapely.multipoints(piece.placed.triangles()[..., :2].reshape(-1, 2)).convex_hull
    return line.buffer(DETAIL / 10, cap_style="square", join_style="mitre")


def _corners(piece: Terrain, outline: shapely.Geometry, table: XY) -> Floats:
    """Far apart, so that a slip of the tape turns the piece little. The first is the southern, or
    a ruin's tallest, since its outline does not show which way it faces."""
    if piece.form.cylinder and not piece.form.area and not any(piece.rotation[:2]):
        return np.array([piece.at[:2]])
    points = shapely.get_coordinates(outline.convex_hull.simplify(DETAIL / 100))[:-1]
    spots = points @ (1, 1j)
    bends = np.minimum(bends_of(points) / (np.pi / 2), 1)
    worth = abs(spots - spots[:, None]) * (1 + _FOR_A_RIGHT_ANGLE * (bends + bends[:, None]))
    is_on = shapely.dwithin(shapely.box(0, 0, *table), shapely.points(points), DETAIL)
    worth *= np.where(is_on, 1, _OFF_THE_TABLE) * np.where(is_on, 1, _OFF_THE_TABLE)[:, None]
    if piece.form.ruin:
        first = piece.on_table(shapely.Point(piece.form.ruin.plan().exterior.coords[0]))
        tallest = shapely.distance(first, shapely.points(points)).argmin()
        return np.asarray(points[[tallest, worth[tallest].argmax()]])
    pair = points[[*np.unravel_index(worth.round(6).argmax(), worth.shape)]]
    return np.asarray(pair[np.lexsort(pair.round(6).T)])


def _size(piece: Terrain, outline: shapely.Geometry) -> tuple[float, float, float]:
    """Square to its own axes, if it was made on some, or else to its longest side. But one that
    lies askew of those, as a zigzag does, has the smallest rectangle round it."""
    is_tilted = any(piece.rotation[:2])
    has_axes = piece.form.cylinder or piece.form.mesh or getattr(piece.solid_form, "size", None)
    turn = np.radians(piece.rotation[2]) if has_axes and not is_tilted else _lie_of(outline)
    sides, least = _extents(outline, turn), _extents(outline, _lie_of(outline.oriented_envelope))
    width, length = sorted(least if math.prod(sides) > _ASKEW * math.prod(least) else sides)
    height = float(np.ptp(piece.bounds[:, 2])) if is_tilted else size_of(piece)[2]
    return length, width, max(height, piece.form.area.height if piece.form.area else 0)


def _lie_of(outline: shapely.Geometry) -> float:
    """The bearing of its longest side, in radians."""
    rings = shapely.get_rings(shapely.get_parts(outline.simplify(DETAIL)))
    sides = np.concatenate([np.diff(shapely.get_coordinates(ring) @ (1, 1j)) for ring in rings])
    return float(np.angle(sides[abs(sides).argmax()]))


def _extents(outline: shapely.Geometry, turn: float) -> list[float]:
    spots = shapely.get_coordinates(outline) @ (1, 1j) / np.exp(1j * turn)
    return [float(np.ptp(spots.real)), float(np.ptp(spots.imag))]
