"""A straight ramp."""

import shapely

from geom.meshes.carving import Block
from geom.rays.shapes import Floats
from geom.scene.solids.walkway import Walkway


class Ramp(Walkway):
    """It rises from the first point of its path to the second, at 45 degrees or less."""

    usual_kind = "hill"
    usual_traits = ("smooth",)

    def triangles(self) -> Floats:
        wedge = shapely.Polygon([(0, 0), (self.length, 0), (self.length, self.height)])
        return self._along_the_path([Block(wedge, *self._across())])
