"""The places where a base could stand, but to which it finds no way."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from geom.meshes.footprints import without_holes
from geom.moves.search.tiles import SPACING
from geom.rays.shapes import Floats
from geom.scene.positions import XYZ
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain
from geom.surveys.sampling import RUNNER, Troopers
from geom.surveys.zones import Camp

_FEWEST_CELLS = 4
"""Fewer are a perch, and not a place."""
_WELL_WITHIN = 0.75
"""A search goes on from each place that takes more than this share of its actions."""
_LEVEL = 0.25
_KEY_STEPS = np.array([1 << 40, 1 << 20, 1])


class CutOff(NamedTuple):
    piece: str | None
    """The piece that it is on or in."""
    at: XYZ
    area: float
    """The square inches that the base could cover there."""


def cut_off(troopers: Troopers, camps: list[Camp]) -> list[CutOff]:
    """From every zone. The largest is first."""
    starts = [camp.in_the_open for camp in camps]
    places = troopers.rules.places(troopers.with_runner(starts[0]), RUNNER, cell=SPACING).places
    lost = places[~_reached(troopers, starts, places)]
    return sorted(_areas(troopers, lost), key=lambda each: -round(each.area, 3))


def _reached(troopers: Troopers, starts: list[list[float]], places: Floats) -> NDArray[np.bool_]:
    """One search goes only so far, so a large table takes several."""
    keys, actions = _keys(places), troopers.most_actions
    is_reached, is_passed = np.zeros((2, len(places)), bool)

    def search(start: list[float]) -> None:
        scene = troopers.with_runner(start)
        found = troopers.rules.reach(
            scene, RUNNER, allowance=troopers.allowance, actions=actions, cell=SPACING
        )
        near = _keys(found.places)[:, None] + (-1, 0, 1)  # Its heights may round the other way.
        is_reached[np.isin(keys, near)] = True
        is_passed[np.isin(keys, near[found.actions <= _WELL_WITHIN * actions])] = True

    for start in starts:
        if not is_reached[np.linalg.norm(places - start, axis=1) <= SPACING].any():
            search(start)
    while not is_reached.all() and len(frontier := np.flatnonzero(is_reached & ~is_passed)):
        is_passed[frontier[0]] = True
        search(places[frontier[0]].tolist())
    return np.asarray(is_reached)


def _keys(places: Floats) -> NDArray[np.int64]:
    return np.asarray(np.floor(places / (SPACING, SPACING, _LEVEL)).astype(np.int64) @ _KEY_STEPS)


def _areas(troopers: Troopers, places: Floats) -> Iterator[CutOff]:
    """Neighbouring cells are one area, if they are on the same floor of the same piece."""
    floors: dict[tuple[Terrain | None, int], list[Floats]] = {}
    for place, piece in zip(places, troopers.supports(places), strict=True):
        storey = (
            np.searchsorted(piece.floor_heights, place[2] - piece.at[2] + _LEVEL) if piece else 0
        )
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
                area = part.buffer(troopers.radius - 0.8 * SPACING + SPACING / 2).area
                yield CutOff(holder.id if holder else None, (x, y, z), area)


def _round_about(scene: Scene, x: float, y: float, z: float) -> Terrain | None:
    """The smallest solid that stands round a place."""
    solids = (p for p in scene.terrain.values() if p.solid and p.bounds[0, 2] <= z + _LEVEL)
    outlines = {piece: without_holes(piece.shadow) for piece in solids}
    around = [piece for piece in outlines if shapely.intersects_xy(outlines[piece], x, y)]
    return min(around, key=lambda piece: outlines[piece].area, default=None)
