"""The base of the answers that list places on a grid, and can draw an outline round them."""

from typing import Any, ClassVar

import numpy as np
import shapely

from geom.core.errors import inside
from geom.core.tolerances import KERB
from geom.jit.structs import Records
from geom.measure.body_batch import Flags
from geom.measure.contours import outline_of_cells
from geom.moves.grid import standing_at
from geom.referee.answers import plain
from geom.referee.standing import Standing
from geom.rulings import Model, Ruling
from geom.scene.region import read_integer


class AreaRuling(Ruling):
    _summary: ClassVar[tuple[str, ...]] = "cell", "reasons", "warnings"
    """The fields that JSON gives beside an outline."""

    places: Any
    _cell: float
    _model: Model
    """The one that would stand at them."""
    _body: Records

    def outline(self, *, floor: int | str | None = None) -> shapely.Geometry:
        """Its area in plan, which holds the centre of each of its cells and of no other.

        `floor` counts the floors over each point up from 0, or down from -1, or is "all".
        """
        return outline_of_cells(self.places[self._are_on(floor), :2], self._cell)

    def _geojson(self, floor: int | None) -> Any:
        return as_geojson(self.outline(floor=floor))

    def _are_on(self, floor: object) -> Flags:
        """A place in the air counts as a floor of its own."""
        if floor is None or floor == "all":
            return np.ones(len(self.places), bool)
        with inside("floor"):
            number = read_integer(floor)
        ground = Standing(self._referee, self._model).ground
        rows = standing_at(ground, self._body, self.places[:, :2])
        place = rows[:, 3].astype(np.int64)
        below = (self.places[place, 2] - rows[:, 2]) * (1 if number >= 0 else -1)
        passed = np.bincount(place[below > KERB], minlength=len(self.places))
        return np.asarray(passed == (number if number >= 0 else -1 - number))


def as_geojson(area: shapely.Geometry) -> Any:
    return plain(shapely.geometry.mapping(area))
