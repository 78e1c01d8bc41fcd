"""An outline raised to a height."""

import shapely

from geom.core.parsing import Size
from geom.meshes import primitives
from geom.rays.shapes import Floats
from geom.scene.positions import Outline
from geom.scene.solids.solid_form import SolidForm


class Prism(SolidForm):
    outline: Outline
    height: Size

    def triangles(self) -> Floats:
        return primitives.prism(shapely.Polygon(self.outline), self.height)
