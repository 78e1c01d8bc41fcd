"""The places at which a base just clears a piece, in the slim gaps beside it."""

import math

import numpy as np
import shapely

from geom.core.tolerances import CONTACT
from geom.jit.structs import Records
from geom.measure.gaps import pairs_near
from geom.moves.search.tiles import SPACING
from geom.rays.shapes import Floats
from geom.scene.packed.body_arrays import spots_at
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.terrain import Terrain

_MOST_TRIANGLES, _LONGEST_RIM = 100, 200
"""A sculpt's outline says little of where a base fits, and is slow to find."""
_CHORDS = 4
"""To a right angle."""


def slim_gaps(terrain: PackedTerrain, models: Records, radius: float, bounds: Floats) -> Floats:
    """(n, 3), at the foot of the plain pieces near (2, 2) bounds: where another piece, or one of
    some models, may leave a base of this radius no room for the centre of a cell."""
    rims = terrain.keep((slim_gaps, radius), dict[Terrain, Floats])
    west, south, east, north = bounds.ravel().tolist()
    near = [*filter(_is_plain, terrain.index.near((west, south, east, north), radius))]
    for piece in near:
        if piece not in rims:
            rims[piece] = _rim(terrain, piece, radius)
    rows = np.concatenate([np.empty((0, 4)), *(rims[piece] for piece in near)])
    rows[pairs_near(spots_at(rows[:, :3]), models, radius + SPACING)[:, 0], 3] = True
    return rows[rows[:, 3] > 0, :3]


def _is_plain(piece: Terrain) -> bool:
    return not (piece.is_marker or (piece.solid and piece.solid.shape.count > _MOST_TRIANGLES))


def _rim(terrain: PackedTerrain, piece: Terrain, radius: float) -> Floats:
    """(n, 4): places all round it, and whether another piece is close to each."""
    if piece.footprint.length > _LONGEST_RIM:
        return np.empty((0, 4))
    clear = (radius + CONTACT / 4) / math.cos(math.pi / 4 / _CHORDS)
    rim = piece.footprint.buffer(clear, quad_segs=_CHORDS).boundary.simplify(CONTACT / 8)
    points = shapely.get_coordinates(shapely.segmentize(rim, SPACING))
    is_slim = np.zeros(len(points), bool)
    for other in terrain.index.near(rim.bounds, radius + SPACING):
        if other is not piece and not other.is_marker:
            outline = (
                other.footprint if _is_plain(other) else shapely.box(*other.bounds[:, :2].flat)
            )
            is_slim |= shapely.dwithin(outline, shapely.points(points), radius + SPACING)
    return np.column_stack([points, np.full(len(points), piece.bounds[0, 2]), is_slim])
