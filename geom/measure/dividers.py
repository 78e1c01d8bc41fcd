"""A wall that stands between two bases, and that both touch."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geom.core.tolerances import CONTACT, LIFT
from geom.ground.plane import NO_WAY
from geom.ground.sliding import nearest_point
from geom.jit.decorators import kernel
from geom.jit.structs import Records, records
from geom.rays.bodies import Body, outermost
from geom.rays.shapes import Floats
from geom.rays.world import World
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.positions import XY
from geom.scene.terrain import Terrain


class Divider(NamedTuple):
    piece: Terrain
    width: float
    """Between the two bases, square to the face that the first touches."""
    offset: XY
    """How far the first would slide along that face, east and north, to be opposite the second."""


def dividers(
    terrain: PackedTerrain, pieces: list[Terrain], one: Records, other: Records
) -> Iterator[Divider]:
    """Of some solid pieces that both bodies touch, those with one body on each side."""
    found = np.empty(3)
    for piece in pieces:
        _measure(terrain.bare.world, terrain.solid_pieces.index(piece), one, other, found)
        width, east, north = found.tolist()
        if width > 0:
            yield Divider(piece, width, (east, north))


def layers(terrain: PackedTerrain, one: Records, other: Records) -> list[Terrain]:
    """The solid pieces on the line from one base to the other, in order, up to the first gap."""
    (x, y, z), (to_x, to_y, to_z) = one["at"][0].tolist(), other["at"][0].tolist()
    level, length = max(z, to_z) + CONTACT + LIFT, math.hypot(to_x - x, to_y - y)
    spans: dict[int, list[float]] = {}
    for share, index in terrain.bare.crossings((x, y, level), (to_x, to_y, level)):
        spans.setdefault(index, []).append(share * length)
    found: list[Terrain] = []
    far_side = 0.0
    for index, faces in spans.items():
        if found and faces[0] > far_side + 2 * CONTACT:
            break
        found.append(terrain.solid_pieces[index])
        far_side = max(far_side, faces[-1])
    return found


@kernel
def _measure(worlds: Records, index: int, ones: Records, others: Records, found: Floats) -> None:
    """Fill in a `Divider`'s width and offset. The width is 0 or less if it is not between them."""
    world: World = records(worlds)[0]
    one: Body = records(ones)[0]
    other: Body = records(others)[0]
    (x, y, z), ways = one.at, (NO_WAY, NO_WAY, NO_WAY)
    foot, reach = (x, y, z + CONTACT + LIFT), one.reach + 2 * CONTACT
    apart, point = nearest_point(world.solids.solid[index], foot, one.base_height, reach, ways)
    found[0] = 0.0
    if 0 < apart < math.inf:
        east, north = (point[0] - x) / apart, (point[1] - y) / apart
        far = outermost(other, (-east, -north), 0.0)
        along = (other.at[1] - y) * east - (other.at[0] - x) * north
        found[0] = (far[0] - point[0]) * east + (far[1] - point[1]) * north
        found[1], found[2] = -north * along, east * along
