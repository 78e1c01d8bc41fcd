"""A bridge: a level deck that is open underneath, with a ramp at each end."""

from typing import Self

import pydantic
import shapely

from geom.core.errors import BadValue
from geom.core.parsing import Distance, Size
from geom.meshes.carving import Block
from geom.rays.shapes import Floats
from geom.scene.solids.walkway import Walkway

_THICKNESS = 0.25
"""Of its deck and its parapets."""


class Bridge(Walkway):
    width: Size = 3.0
    height: Size = 2.0
    """Of the top of its deck."""
    parapet: Distance = 0.0

    @property
    def least_length(self) -> float:
        return 3 * self.height

    @property
    def deck_width(self) -> float:
        """Between any parapets."""
        return self.width - 2 * _THICKNESS * bool(self.parapet)

    @pydantic.model_validator(mode="after")
    def _has_a_deck(self) -> Self:
        if self.deck_width <= 0:
            problem = f"{self.width:.4g} inches leaves no deck between the parapets"
            raise BadValue(f"{problem}. Give over {2 * _THICKNESS:g}.", "width")
        return self

    def triangles(self) -> Floats:
        left, right = self._across()
        blocks = [Block(self._side_view(0), left, right)]
        if self.parapet:
            wall = self._side_view(self.parapet)
            blocks += [Block(wall, left, left + _THICKNESS), Block(wall, right - _THICKNESS, right)]
        return self._along_the_path(blocks)

    def _side_view(self, above_the_deck: float) -> shapely.Geometry:
        length, ramp = self.length, min(self.length / 3, 2 * self.height)
        top = [(0, 0), (ramp, self.height), (length - ramp, self.height), (length, 0)]
        whole = shapely.Polygon([(0, 0), *((x, z + above_the_deck) for x, z in top), (length, 0)])
        clearance = self.height - min(_THICKNESS, self.height / 2)
        return whole - shapely.box(ramp, -1, length - ramp, clearance)
