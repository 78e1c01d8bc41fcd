"""An upright cylinder."""

from geom.core.parsing import Size
from geom.meshes import primitives
from geom.rays.shapes import Floats
from geom.scene.solids.solid_form import SolidForm


class Cylinder(SolidForm):
    diameter: Size
    height: Size

    def triangles(self) -> Floats:
        return primitives.cylinder(self.diameter, self.height)
