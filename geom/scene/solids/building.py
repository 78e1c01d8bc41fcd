"""A building, with rooms and usually a roof."""

import math
from typing import Self

import pydantic
import shapely

from geom.core.errors import BadValue
from geom.core.parsing import Distance, Flag
from geom.core.tolerances import LIMIT
from geom.meshes.carving import Block, carved
from geom.rays.shapes import Floats
from geom.scene.positions import XY
from geom.scene.solids.structure import Storeyed


class Building(Storeyed):
    usual_kind = "building"

    roof: Flag = True
    parapet: Distance = 0.0

    @pydantic.model_validator(mode="after")
    def _parapet_has_roof(self) -> Self:
        if self.parapet and not self.roof:
            raise BadValue("a parapet needs a roof. Give it one, or no parapet.", "parapet")
        return self

    def is_roofed(self, floor: int) -> bool:
        return self.roof or floor < self.floors

    def triangles(self) -> Floats:
        roof = self._level(self.floors + 1)
        sky = Block(self._inset(self.thickness), roof, roof + self.parapet + 1)
        whole = Block(self.plan(), 0, roof + self.parapet)
        return carved([whole], [*self._air(), sky, *self._cuts()])

    def rooms(self) -> list[Block]:
        return [
            Block(cell, self._level(floor), self._level(floor + 1))
            for floor in range(1, self.floors + 1)
            if self.is_roofed(floor)
            for cell in self._cells(floor)
        ]

    def _cells(self, floor: int) -> list[shapely.Polygon]:
        """The rooms of one floor. Inner walls are lengthened to the middle of those they touch."""
        whole = self._inset(self.thickness / 2)
        lines = [_lengthened(path, self.thickness + LIMIT) for path in self._paths(floor)]
        edges = shapely.get_parts(shapely.union_all([whole.boundary, *lines]))
        air = list(self._air())[floor - 1].outline
        cells = shapely.get_parts(shapely.polygonize(edges))
        return [cell for cell in cells if (cell & air).area > LIMIT]


def _lengthened(path: tuple[XY, ...], by: float) -> shapely.LineString:
    def beyond(end: XY, before: XY) -> XY:
        share = by / math.dist(end, before)
        return end[0] + share * (end[0] - before[0]), end[1] + share * (end[1] - before[1])

    return shapely.LineString([beyond(path[0], path[1]), *path, beyond(path[-1], path[-2])])
