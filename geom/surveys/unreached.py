"""The places where a base could stand, but to which it finds no way."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from geom.core.tolerances import KERB
from geom.meshes.footprints import without_holes
from geom.moves.search.tiles import SPACING
from geom.rays.shapes import Floats
from geom.scene.positions import XYZ
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain
from geom.surveys.roaming import Roaming
from geom.surveys.sampling import Troopers
from geom.surveys.zones import Camp

_FEWEST_CELLS = 4
"""Fewer are a perch, and not a place."""
_MUCH = 0.6
"""Once this share of the places is reached, short searches find the rest sooner."""


class CutOff(NamedTuple):
    piece: str | None
    """The piece that it is on or in."""
    at: XYZ
    area: float
    """The square inches that the base could cover there."""


def cut_off(troopers: Troopers, camps: list[Camp]) -> list[CutOff]:
    """From anywhere in any zone. The largest is first."""
    roaming = Roaming(troopers)
    places, zones = roaming.places, shapely.union_all([camp.area for camp in camps])
    is_start, is_reached = shapely.intersects_xy(zones, *places.T[:2]), np.zeros(len(places), bool)
    while (~is_reached & ~is_start).any() and len(left := np.flatnonzero(is_start & ~is_reached)):
        start = int(left[places[left, 2].argmin()])
        is_much_known = is_reached.mean() > _MUCH
        is_reached = (
            roaming.also_reached_from(start, is_reached)
            if is_much_known
            else is_reached | roaming.reached_from(start)
        )
    lost = places[~is_reached & ~is_start]
    return sorted(_areas(troopers, lost), key=lambda each: -round(each.area, 3))


def _areas(troopers: Troopers, places: Floats) -> Iterator[CutOff]:
    """Neighbouring cells are one area, if they are on the same floor of the same piece."""
    floors: dict[tuple[Terrain | None, int], list[Floats]] = {}
    for place, piece in zip(places, troopers.supports(places), strict=True):
        storey = np.searchsorted(piece.floor_heights, place[2] - piece.at[2] + KERB) if piece else 0
        floors.setdefault((piece, int(storey)), []).append(place)
    for (piece, _), rows in floors.items():
        centres = shapely.points(np.array(rows)[:, :2])
        for part in shapely.get_parts(
            shapely.union_all(shapely.buffer(centres, 0.8 * SPACING, quad_segs=2))
        ):
            if (is_in := shapely.contains(part, centres)).sum() >= _FEWEST_CELLS:
                cells = np.array(rows)[is_in]
                x, y, z = cells[
                    np.linalg.norm(cells - cells.mean(axis=0), axis=1).argmin()
                ].tolist()
                holder = piece or _round_about(troopers.scene, x, y, z)
                covered = part.buffer(troopers.radius - 0.8 * SPACING + SPACING / 2)
                area = (covered & piece.shadow if piece else covered).area
                yield CutOff(holder.id if holder else None, (x, y, z), area)


def _round_about(scene: Scene, x: float, y: float, z: float) -> Terrain | None:
    """The smallest solid that stands round a place."""
    solids = (p for p in scene.terrain.values() if p.solid and p.bounds[0, 2] <= z + KERB)
    outlines = {piece: without_holes(piece.shadow) for piece in solids}
    around = [piece for piece in outlines if shapely.intersects_xy(outlines[piece], x, y)]
    return min(around, key=lambda piece: outlines[piece].area, default=None)
