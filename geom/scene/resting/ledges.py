"""The heights at which something can rest on a piece."""

import itertools
import weakref
from typing import NamedTuple

import numpy as np
import shapely

from geom.core.tolerances import CONTACT, LIMIT, SAME_LEVEL
from geom.meshes import frames
from geom.meshes.footprints import footprint, sliced
from geom.rays.insides import ASIDE
from geom.rays.shapes import Floats, Shape, bounds_of
from geom.scene.solids.heightmap import Landform
from geom.scene.solids.structure import Structure
from geom.scene.terrain import Terrain

_FOOT_HEIGHT = 0.1
_FEET: weakref.WeakKeyDictionary[Shape, shapely.Geometry] = weakref.WeakKeyDictionary()


class Ledge(NamedTuple):
    """Unbroken ground under an outline. On a slope, its two heights differ."""

    highest: float
    lowest: float
    """Where the outline overhangs the piece, this is the piece's own foot."""


def foot_of(piece: Terrain) -> shapely.Geometry:
    """The outline on the table by which a piece stands."""
    if not (piece.solid and piece.is_obstacle):
        return piece.area.outline if piece.area else piece.shadow
    if any(piece.rotation[:2]):
        return _lowest_part(piece.solid.triangles())
    if own := piece.solid_form.foot():
        return piece.on_table(own)
    if (shape := piece.solid.shape) not in _FEET:
        _FEET[shape] = _lowest_part(shape.shadow_faces)
    return piece.on_table(_FEET[shape])


def heights_of(piece: Terrain) -> tuple[float, float]:
    """Of its foot and its top. A wall that is all open doorway still has its foot at the sill."""
    bottom, top = (piece.solid_bounds if piece.solid else piece.bounds)[:, 2].tolist()
    is_upright_wall = isinstance(piece.solid_form, Structure) and not any(piece.rotation[:2])
    return piece.at[2] if is_upright_wall else bottom, top


def _lowest_part(triangles: Floats) -> shapely.Geometry:
    return footprint(frames.cut_at(triangles, triangles[..., 2].min() + _FOOT_HEIGHT))


def drawn_in(outline: shapely.Geometry) -> shapely.Geometry:
    """Without the rim by which it only touches its neighbours, unless it is all rim."""
    return outline.buffer(-CONTACT, join_style="mitre") or outline


def faces_near(piece: Terrain, outline: shapely.Geometry) -> Floats:
    """(n, 3, 3): the piece's triangles that are over or under an outline, and a few beside it."""
    assert piece.placed
    (shape, rotation, origin), (west, south, east, north) = piece.placed, outline.bounds
    column = np.array([*itertools.product((west, east), (south, north), piece.solid_bounds[:, 2])])
    low, high = bounds_of((column - origin) @ rotation) + np.array([[-LIMIT], [LIMIT]])
    faces = shape.triangles_over(low, high) if isinstance(shape, Landform) else shape.triangles
    for axis in range(2):
        a, b, c = faces[..., axis].T
        is_beside = (a < low[axis]) & (b < low[axis]) & (c < low[axis])
        is_beside |= (a > high[axis]) & (b > high[axis]) & (c > high[axis])
        faces = faces[~is_beside]
    return np.asarray(faces @ rotation.T + origin)


def meets(faces: Floats, outline: shapely.Geometry, bottom: float, top: float) -> bool:
    """Whether any of (n, 3, 3) faces is within an outline, between two heights."""
    faces = frames.cut_at(frames.cut_at(faces, top) * [1, 1, -1], -bottom)
    plans = shapely.convex_hull(shapely.linestrings(faces[..., :2]))
    shapely.prepare(outline)
    return bool(shapely.intersects(outline, plans).any())


def ledges_of(support: Terrain, outline: shapely.Geometry, room: float) -> list[Ledge]:
    """From the lowest up, each ledge under an outline that has so much room above it. A building's
    ground floor is one. There is none if the outline is not over the piece."""
    faces, foot = faces_near(support, outline), float(support.solid_bounds[0, 2])
    patches = _patches(faces, outline)
    if _has_ground_floor(support) and foot_of(support).intersects(outline):
        patches = np.vstack([patches, [foot, foot, outline.area]])
    if not len(patches):
        return []
    lows, highs, areas = patches[np.argsort(patches[:, 0])].T
    highs = np.maximum.accumulate(highs)
    starts = np.flatnonzero(np.append(True, lows[1:] > highs[:-1] + SAME_LEVEL)).tolist()
    ledges, skins = [], int(bool(support.placed and support.placed.shape.is_room))
    for start, end in itertools.pairwise([*starts, len(lows)]):
        top = float(highs[end - 1])
        is_open = end == len(lows) or (
            lows[end] - top >= room - LIMIT and _is_empty(faces, outline, top + room / 2, skins)
        )
        if is_open:
            is_whole = areas[start:end].sum() >= 0.999 * outline.area
            ledges.append(Ledge(round(top, 9), float(lows[start]) if is_whole else foot))
    return ledges


def _has_ground_floor(piece: Terrain) -> bool:
    return piece.is_storeyed and not any(piece.rotation[:2])


def _patches(faces: Floats, outline: shapely.Geometry) -> Floats:
    """(n, 3): the least height, greatest height and area of each face's part over an outline.
    Upright faces are left out."""
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    is_sloping = np.abs(normals[:, 2]) > LIMIT * np.abs(normals[:, :2]).sum(axis=1)
    faces, normals = faces[is_sloping], normals[is_sloping]
    shapely.prepare(outline)
    plans = shapely.polygons(faces[..., :2])
    is_met = shapely.intersects(outline, plans)
    faces, normals, plans = faces[is_met], normals[is_met], plans[is_met]
    is_cut = ~shapely.contains(outline, plans)
    plans[is_cut] = shapely.intersection(plans[is_cut], outline)
    corners, face = shapely.get_coordinates(plans, return_index=True)
    heights = _heights(faces[face], normals[face], corners)
    lows, highs = np.full(len(faces), np.inf), np.full(len(faces), -np.inf)
    np.minimum.at(lows, face, heights)
    np.maximum.at(highs, face, heights)
    return np.column_stack([lows, highs, shapely.area(plans)])[lows <= highs]


def _heights(faces: Floats, normals: Floats, points: Floats) -> Floats:
    """Of each face's plane, over its point."""
    fall = ((points - faces[:, 0, :2]) * normals[:, :2]).sum(axis=1) / normals[:, 2]
    return np.asarray(faces[:, 0, 2] - fall)


def _is_empty(faces: Floats, outline: shapely.Geometry, height: float, skins: int) -> bool:
    """Whether at this height the outline meets no wall, and is not inside the solid. `skins` is 1
    if that is a room, whose ceiling is a single face."""
    walls = sliced(faces, faces[..., 2] - height)[..., :2]
    if shapely.intersects(outline, shapely.linestrings(walls)).any():
        return False
    point = shapely.get_coordinates(outline.point_on_surface())[0] + ASIDE
    over = faces[shapely.contains_xy(shapely.polygons(faces[..., :2]), *point)]
    normals = np.cross(over[:, 1] - over[:, 0], over[:, 2] - over[:, 0])
    # As many faces above it must leave the solid as enter it.
    return np.sign(normals[_heights(over, normals, point) > height, 2]).sum() in (0, -skins)
