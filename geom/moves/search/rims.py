"""The places at which a base just clears a piece, all the way round it."""

import math

import numpy as np
import shapely

from geom.core.tolerances import CONTACT
from geom.moves.search.tiles import SPACING
from geom.rays.shapes import Floats
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.terrain import Terrain

_MOST_TRIANGLES, _LONGEST_RIM = 100, 200
"""A sculpt's outline says little of where a base fits, and is slow to find."""
_CHORDS = 4
"""To a right angle."""


def rims_near(terrain: PackedTerrain, radius: float, bounds: Floats) -> Floats:
    """(n, 3), at the foot of each plain piece that is near (2, 2) bounds."""
    rims = terrain.keep((rims_near, radius), dict[Terrain, Floats])
    west, south, east, north = bounds.ravel().tolist()
    near = terrain.index.near((west, south, east, north), radius)
    for piece in near:
        if piece not in rims:
            rims[piece] = _rim(piece, radius)
    return np.concatenate([np.empty((0, 3)), *(rims[piece] for piece in near)])


def _rim(piece: Terrain, radius: float) -> Floats:
    is_a_sculpt = piece.solid and piece.solid.shape.count > _MOST_TRIANGLES
    if is_a_sculpt or piece.is_marker or piece.footprint.length > _LONGEST_RIM:
        return np.empty((0, 3))
    clear = (radius + CONTACT / 4) / math.cos(math.pi / 4 / _CHORDS)
    rim = piece.footprint.buffer(clear, quad_segs=_CHORDS).boundary.simplify(CONTACT / 8)
    points = shapely.get_coordinates(shapely.segmentize(rim, SPACING))
    return np.column_stack([points, np.full(len(points), piece.bounds[0, 2])])
