"""The solids that a scene file can describe in a few numbers."""

import functools

import shapely

from geom.forms import Form, Size
from geom.meshes import primitives
from geom.rays.shapes import Floats, Shape
from geom.scene.places import XYZ, Outline


class Built(Form):
    """A solid made from its own fields. Equal ones share a shape."""

    def triangles(self) -> Floats:
        raise NotImplementedError

    def shape(self) -> Shape:
        return _shape(self)


@functools.lru_cache(maxsize=256)
def _shape(solid: Built) -> Shape:
    return Shape(solid.triangles())


class Box(Built):
    size: XYZ

    def triangles(self) -> Floats:
        return primitives.box(*self.size)


class Cylinder(Built):
    diameter: Size
    height: Size

    def triangles(self) -> Floats:
        return primitives.cylinder(self.diameter, self.height)


class Prism(Built):
    outline: Outline
    height: Size

    def triangles(self) -> Floats:
        return primitives.prism(shapely.Polygon(self.outline), self.height)
