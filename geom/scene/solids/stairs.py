"""A straight flight of stairs."""

import math

import shapely

from geom.core import limits
from geom.meshes.carving import Block
from geom.rays.shapes import Floats
from geom.scene.solids.walkway import Walkway

_TALLEST_RISER = 0.24
"""Under the kerb of docs/moves.md, so that no game takes a step for an obstacle."""
_MOST_STEPS = 1_000


class Stairs(Walkway):
    """They rise from the first point of the path to the second, at 45 degrees or less."""

    usual_kind = "hill"
    usual_traits = ("smooth",)

    @property
    def least_length(self) -> float:
        limits.check(self._steps(), _MOST_STEPS, "steps", "Give less height.", "height")
        return max(self.height, self._steps() * _TALLEST_RISER)

    def triangles(self) -> Floats:
        steps, corners = self._steps(), [(self.length, self.height), (self.length, 0.0)]
        for step in range(steps):
            along = self.length * step / steps
            corners += [(along, self.height * (each / steps)) for each in (step, step + 1)]
        return self._along_the_path([Block(shapely.Polygon(corners), *self._across())])

    def _steps(self) -> int:
        return math.ceil(self.height / _TALLEST_RISER)
