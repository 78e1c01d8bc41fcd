"""Moves a base into contact with a base or a wall that is near it."""

import numpy as np
import shapely

from geom.core.tolerances import CONTACT
from geom.meshes import frames
from geom.meshes.footprints import sliced
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XY
from geom.scene.resting.ledges import faces_near
from geom.scene.terrain import Terrain

_DETAIL = CONTACT / 4
"""How far the outline of a sculpted wall may be smoothed."""
_ANGLES = (np.arange(512) + 0.5) * np.pi / 256
_WAYS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


def snapped(scene: PackedScene, model: Model, xy: XY, floor: float, within: float) -> XY:
    """The nearest place at which the base touches something and overlaps nothing, if that is
    `within` so far. Otherwise, `xy`. Curves are polygons here, true to well within CONTACT."""
    rim, point = _rim(model), shapely.Point(xy)
    around = point.buffer(within + float(np.hypot(*rim.T).max()) + CONTACT)
    barred = shapely.union_all(
        [*_by_bases(scene, model, rim, around, floor), *_by_walls(scene, model, rim, around, floor)]
    )
    if barred.is_empty or not shapely.dwithin(barred.boundary, point, within):
        return xy
    x, y = shapely.shortest_line(barred.boundary, point).coords[0]
    return round(x, 3), round(y, 3)


def _rim(model: Model) -> Floats:
    """The base's outline about its centre, which is the same when turned half round."""
    corners = shapely.get_coordinates(model.base.outline())
    return np.asarray(corners @ frames.rotation(0, 0, model.facing)[:2, :2].T)


def _by_bases(
    scene: PackedScene, model: Model, rim: Floats, around: shapely.Polygon, floor: float
) -> list[shapely.Geometry]:
    """For each model on this level, where a centre would make the two bases overlap."""
    barred = []
    for other in scene.index.near(around.bounds, 0):
        z = scene.bodies["at"][scene.seats[other.id], 2]
        if other.id != model.id and floor - other.posed_height < z < floor + model.posed_height:
            sums = _farthest(rim) + _farthest(_rim(other)) + other.at[:2]
            barred.append(shapely.linestrings(sums).convex_hull)
    return barred


def _farthest(corners: Floats) -> Floats:
    """The farthest corner in each direction."""
    return np.asarray(corners[(corners @ _WAYS).argmax(axis=0)])


def _by_walls(
    scene: PackedScene, model: Model, rim: Floats, around: shapely.Polygon, floor: float
) -> list[shapely.Geometry]:
    """For each stretch of solid at the base's height, where a centre would make it cut in."""
    barred, level = [], floor + max(model.base_height / 2, CONTACT)
    for piece in filter(_has_walls, scene.terrain.index.near(around.bounds, 0)):
        faces = faces_near(piece, around)
        cuts = sliced(faces, faces[..., 2] - level)[..., :2].round(5)
        walls = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(cuts)))
        corners, line = shapely.get_coordinates(
            shapely.get_parts(walls.simplify(_DETAIL, preserve_topology=False)), return_index=True
        )
        ends = np.stack([corners[:-1], corners[1:]], axis=1)[line[:-1] == line[1:]]
        ends = ends[shapely.intersects(shapely.linestrings(ends), around)]
        swept = (ends[:, :, None] + rim).reshape(len(ends), 2 * len(rim), 2)
        barred += [*shapely.convex_hull(shapely.linestrings(swept))]
    return barred


def _has_walls(piece: Terrain) -> bool:
    is_slope = piece.kind == "hill" or "smooth" in piece.traits
    return bool(piece.solid) and piece.is_obstacle and not is_slope
