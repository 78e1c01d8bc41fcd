"""The floors of a table, and what a plan of one of them shows."""

import functools
import weakref
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from geom.core import stopping
from geom.core.lazy import lazy
from geom.meshes import frames
from geom.rays.shapes import Floats
from geom.scene.resting.ledges import heights_of
from geom.scene.resting.unsound import SLACK
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import Terrain
from geom.view.plan.slices import CUT_HEIGHT, HEADROOM, LEAST_FLOOR, Slices

_ONE_FLOOR = 0.5  # Floors that are this near in height count as one.
_THICKEST_SLAB = 1.0
_MOST_KEPT = 16


class Floors:
    def __init__(self, pieces: Sequence[Terrain]) -> None:
        self.pieces = _in_order(pieces)
        """In the order in which to draw them."""
        self.pieces_at = functools.lru_cache(_MOST_KEPT)(self._pieces_at)
        self._storeyed = [piece for piece in pieces if upper_floors(piece)]
        self._overhead = _overhead([piece for piece in pieces if piece.solid])

    @staticmethod
    def of(scene: Scene) -> "Floors":
        if (terrain := packed_scene(scene).terrain) not in _FLOORS:
            _FLOORS[terrain] = Floors(terrain.pieces)
        return _FLOORS[terrain]

    @lazy
    def heights(self) -> list[float]:
        """Of floors that count as one, the highest is given, since its plan shows them all."""
        heights = [piece.at[2] + rise for piece in self._storeyed for rise in upper_floors(piece)]
        heights += [
            float(p.solid_bounds[1, 2]) if _is_slab(p) else heights_of(p)[0] for p in self._overhead
        ]
        floors: list[float] = []
        for z in sorted(heights, reverse=True):
            if z > CUT_HEIGHT and (not floors or z < floors[-1] - _ONE_FLOOR):
                floors.append(round(z, 3))
        return [0.0, *floors[::-1]]

    def _pieces_at(self, floor: float) -> list[tuple[Terrain, float, bool]]:
        """Each piece, its own floor that is shown, and whether it is on this floor of the table.
        One from below is, if some of it is not covered."""
        samples = np.reshape([_samples(piece, floor) for piece in self.pieces], (-1, 5, 3))
        shows = self.shows(samples.reshape(-1, 3), floor).reshape(-1, 5)
        is_above = samples[:, 0, 2] > floor + CUT_HEIGHT
        is_shown = np.where(is_above, shows[:, 0], shows.any(axis=1)).tolist()
        cut_away = {each for each in self._overhead if heights_of(each)[0] > floor + CUT_HEIGHT}
        return [
            (piece, floor_at(piece, floor), shown and piece not in cut_away)
            for piece, shown in zip(self.pieces, is_shown, strict=True)
        ]

    def shows(self, places: Floats, floor: float) -> NDArray[np.bool_]:
        """Which of (n, 3) places are neither on what is cut away, nor under a floor that is not."""
        is_hidden, plan = np.zeros(len(places), bool), places[:, :2]
        for piece in self._storeyed:
            own = (places - piece.at) @ frames.rotation(0, 0, piece.rotation[2])
            shown = floor_at(piece, floor)
            for rise in upper_floors(piece):
                is_up = own[:, 2] + CUT_HEIGHT >= rise
                if rise > shown:
                    is_hidden |= is_up & shapely.intersects_xy(piece.shadow, plan)
                else:
                    deck = Slices.of(piece).deck(rise)
                    is_hidden |= ~is_up & shapely.intersects_xy(deck, own[:, :2])
        for piece in filter(_is_slab, self._overhead):
            bottom = piece.solid_bounds[0, 2]
            is_up, is_cut_away = places[:, 2] + CUT_HEIGHT >= bottom, bottom > floor + CUT_HEIGHT
            is_hidden |= (is_up == is_cut_away) & shapely.intersects_xy(piece.shadow, plan)
        return ~is_hidden


def upper_floors(piece: Terrain) -> list[float]:
    """Their heights from its `at`, lowest first. A building's roof is one."""
    stopping.check()
    form = piece.form
    if not piece.solid or any(piece.rotation[:2]):
        return []
    if piece.is_floor and piece.kind != "hill" and (form.mesh or form.bridge):
        return Slices.of(piece).upper_floors
    return piece.floor_heights[1:]


def floor_at(piece: Terrain, height: float) -> float:
    """The highest of its floors that is not above a height on the table, from its `at`."""
    reach = height + CUT_HEIGHT - piece.at[2]
    return max((rise for rise in upper_floors(piece) if rise <= reach), default=0.0)


def _in_order(pieces: Sequence[Terrain]) -> list[Terrain]:
    """By the heights of their tops, but with what is inside a building after it."""
    bounds = np.reshape([piece.bounds for piece in pieces], (-1, 2, 3))
    tops = bounds[:, 1, 2]
    roofs, is_indoors = tops.copy(), np.zeros(len(pieces), bool)
    for i, piece in enumerate(pieces):
        if piece.form.building or piece.form.ruin or upper_floors(piece):
            is_in = ((bounds >= bounds[i, 0] - SLACK) & (bounds <= bounds[i, 1] + SLACK)).all(
                (1, 2)
            )
            is_in[i] = False
            roofs[is_in] = np.maximum(roofs[is_in], tops[i])
            is_indoors |= is_in
    return [pieces[i] for i in np.lexsort((tops, is_indoors, roofs))]


def _samples(piece: Terrain, floor: float) -> Floats:
    """(5, 3): its middle, and near its corners, at the one of its heights that is nearest a floor.
    A tall crate does not reach the floor over it, as stairs do."""
    bottom, top = heights_of(piece)[0], piece.bounds[1, 2]
    may_reach = piece.form.stairs or piece.form.ramp or upper_floors(piece)
    z = min(max(floor, bottom), top) if may_reach or top > floor + CUT_HEIGHT else bottom
    rim = shapely.get_coordinates(shapely.oriented_envelope(piece.footprint))
    corners = np.resize(rim if len(rim) else piece.at[:2], (4, 2))
    middle = corners.mean(axis=0)
    return np.insert(np.vstack([middle, 0.9 * corners + 0.1 * middle]), 2, z, axis=1)


def _overhead(solids: list[Terrain]) -> list[Terrain]:
    """Those with open air under them, as a balcony has, and a tower on a hill has not."""
    bounds = np.reshape([piece.solid_bounds for piece in solids], (-1, 2, 3))

    def is_overhead(piece: Terrain) -> bool:
        stopping.check()
        if (bottom := heights_of(piece)[0]) < HEADROOM or piece.shadow.is_empty:
            return False
        spot = piece.shadow.representative_point()
        under = np.array([spot.x, spot.y, bottom - _THICKEST_SLAB])
        near = np.flatnonzero(((bounds[:, 0] <= under) & (under <= bounds[:, 1])).all(axis=1))
        return not any(solids[i].shadow.intersects(spot) for i in near)

    return [*filter(is_overhead, solids)]


def _is_slab(piece: Terrain) -> bool:
    is_thin = piece.solid_bounds[1, 2] - heights_of(piece)[0] < _THICKEST_SLAB
    return bool(piece.is_floor and is_thin and piece.shadow.area >= LEAST_FLOOR)


_FLOORS: weakref.WeakKeyDictionary[object, Floors] = weakref.WeakKeyDictionary()
