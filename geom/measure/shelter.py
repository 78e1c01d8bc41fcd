"""What a place is under, and what it is inside. Every question about roofs asks here."""

from itertools import compress

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geom.core.tolerances import CONTACT, FARTHEST
from geom.jit.structs import Records
from geom.measure.access import Openings
from geom.measure.body_batch import BodyBatch, Flags, first_zone
from geom.measure.contact import BY_CENTRE
from geom.meshes.footprints import without_holes
from geom.rays.batches import blocked_upright
from geom.rays.shapes import Floats
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.positions import XYZ
from geom.scene.terrain import Terrain


def roofs_over(terrain: PackedTerrain, at: XYZ) -> list[Terrain]:
    """The pieces whose solids lie straight above a point, lowest first."""
    x, y, z = at
    met = terrain.bare.crossings((x, y, z + CONTACT), (x, y, FARTHEST))
    return list(dict.fromkeys(terrain.solid_pieces[index] for _, index in met))


def are_under_hard_cover(terrain: PackedTerrain, places: Floats, up_to: ArrayLike) -> Flags:
    """(n,): whether a solid that stops a bullet is straight above each place, up to a height."""
    tops = np.maximum(up_to, places[:, 2]) + 2 * CONTACT
    return blocked_upright(terrain.hard, np.add(places, (0, 0, CONTACT)), tops)


def buildings_round(terrain: PackedTerrain, places: Floats) -> list[str | None]:
    """For each of (n, 3) places, the id of the first building whose outer walls are round it."""
    found, plan = np.full(len(places), None), places[:, :2]
    for piece in terrain.index.near((*plan.min(axis=0), *plan.max(axis=0)), 0)[::-1]:
        if piece.kind == "building":
            found[shapely.intersects_xy(without_holes(piece.shadow), plan)] = piece.id
    return list(found)


def pieces_round(packed: PackedScene, body: Records) -> list[Terrain]:
    """The pieces that one body's centre is inside: in the area, in a room, or under the roof."""
    terrain, batch, (x, y, z) = packed.terrain, BodyBatch(packed, body), body["at"][0].tolist()
    areas = compress(terrain.area_pieces, batch.within[0] >= BY_CENTRE)
    room = None
    if "building" in terrain.labels:
        openings = Openings.of(packed)
        room = openings.room_owners[first_zone(openings.rooms, body)[0]]
    return [*filter(None, dict.fromkeys([*areas, room, *roofs_over(terrain, (x, y, z))]))]
