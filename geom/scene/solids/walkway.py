"""What stairs, ramps and bridges share: a side view, given a width along a straight path."""

import math
from collections.abc import Iterable
from typing import Annotated, Self

import numpy as np
import pydantic

from geom.core import parsing
from geom.core.errors import BadValue
from geom.core.parsing import Field, Origin, Size
from geom.meshes import frames
from geom.meshes.carving import Block, carved
from geom.rays.shapes import Floats
from geom.scene.positions import XY, XY_SCHEMA, read_xy, written_path
from geom.scene.solids.solid_form import SolidForm


def _read_ends(value: object, origin: Origin) -> tuple[XY, ...]:
    ends = parsing.each(parsing.listed(value, "[[x, y], [x, y]]", 2), read_xy, origin)
    if math.dist(*ends) < 0.001:
        raise BadValue("it has no length. Give two different points.")
    return ends


Ends = Annotated[
    tuple[XY, ...], Field(_read_ends, parsing.array_schema(XY_SCHEMA, 2, 2), written_path)
]


class Walkway(SolidForm):
    path: Ends
    """The middles of its two ends."""
    width: Size = 2.0
    height: Size

    @property
    def length(self) -> float:
        return math.dist(*self.path)

    @property
    def least_length(self) -> float:
        """For its height."""
        return self.height

    @pydantic.model_validator(mode="after")
    def _can_be_walked(self) -> Self:
        if self.length < self.least_length - 1e-9:
            enough = math.ceil(round(self.least_length * 100, 6)) / 100
            raise BadValue(
                f"{self.length:.4g} inches is too short to rise {self.height:.4g}. "
                f"Make it {enough:g} or longer, or give less height.",
                "path",
            )
        return self

    def _across(self) -> tuple[float, float]:
        return -self.width / 2, self.width / 2

    def _along_the_path(self, side_views: Iterable[Block]) -> Floats:
        """A block's outline is in inches along the path and up. Its heights are across the path."""
        start, end = np.array(self.path)
        east, north = (end - start) / self.length
        turn = np.array([[east, 0, north], [north, 0, -east], [0, 1, 0]])
        return np.asarray(frames.transformed(carved(side_views, []), turn) + np.append(start, 0))
