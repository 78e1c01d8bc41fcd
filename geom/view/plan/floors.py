"""The floors of a table, and what a plan of one of them shows."""

import weakref
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from geom.core import stopping
from geom.meshes import frames
from geom.rays.shapes import Floats
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import Terrain
from geom.view.plan.slices import CUT_HEIGHT, HEADROOM, LEAST_FLOOR, Slices

_ONE_FLOOR = 0.5  # Floors that are this near in height count as one.
_THICKEST_SLAB = 1.0


class Floors:
    def __init__(self, pieces: Sequence[Terrain]) -> None:
        self._storeyed = [piece for piece in pieces if upper_floors(piece)]
        self._overhead = _overhead([piece for piece in pieces if piece.solid])

    @staticmethod
    def of(scene: Scene) -> "Floors":
        if (terrain := packed_scene(scene).terrain) not in _FLOORS:
            _FLOORS[terrain] = Floors(terrain.pieces)
        return _FLOORS[terrain]

    @property
    def heights(self) -> list[float]:
        """Of floors that count as one, the highest is given, since its plan shows them all."""
        heights = [piece.at[2] + rise for piece in self._storeyed for rise in upper_floors(piece)]
        heights += [float(piece.solid_bounds[int(_is_slab(piece)), 2]) for piece in self._overhead]
        floors: list[float] = []
        for z in sorted(heights, reverse=True):
            if z > CUT_HEIGHT and (not floors or z < floors[-1] - _ONE_FLOOR):
                floors.append(round(z, 3))
        return [0.0, *floors[::-1]]

    def cut_away(self, floor: float) -> list[Terrain]:
        """The pieces that hang wholly above this floor."""
        return [each for each in self._overhead if each.solid_bounds[0, 2] > floor + CUT_HEIGHT]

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


def _overhead(solids: list[Terrain]) -> list[Terrain]:
    """Those with open air under them, as a balcony has, and a tower on a hill has not."""
    bounds = np.reshape([piece.solid_bounds for piece in solids], (-1, 2, 3))

    def is_overhead(piece: Terrain) -> bool:
        stopping.check()
        if (bottom := piece.solid_bounds[0, 2]) < HEADROOM or piece.shadow.is_empty:
            return False
        spot = piece.shadow.representative_point()
        under = np.array([spot.x, spot.y, bottom - _THICKEST_SLAB])
        near = np.flatnonzero(((bounds[:, 0] <= under) & (under <= bounds[:, 1])).all(axis=1))
        return not any(solids[i].shadow.intersects(spot) for i in near)

    return [*filter(is_overhead, solids)]


def _is_slab(piece: Terrain) -> bool:
    is_thin = np.ptp(piece.solid_bounds[:, 2]) < _THICKEST_SLAB
    return bool(piece.is_floor and is_thin and piece.shadow.area >= LEAST_FLOOR)


_FLOORS: weakref.WeakKeyDictionary[object, Floors] = weakref.WeakKeyDictionary()
