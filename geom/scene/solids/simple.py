"""The solids that a scene file can describe in a few numbers."""

import functools
from typing import Annotated, Self

import pydantic
import shapely

from geom.core import parsing
from geom.core.errors import BadValue, MissingValue
from geom.core.parsing import Form, Size
from geom.meshes import primitives
from geom.rays.shapes import Floats, Shape
from geom.scene.positions import XY, XYZ, Outline


class Built(Form):
    """A solid made from its own fields. Equal ones share a shape."""

    def triangles(self) -> Floats:
        raise NotImplementedError

    def shape(self) -> Shape:
        return _shape(self)


@functools.lru_cache(maxsize=256)
def _shape(solid: Built) -> Shape:
    return Shape(solid.triangles())


class Plan(Form):
    """An outline, or a size that is centred on the origin."""

    size: Annotated[XY, parsing.sizes("[length, width]", 2)] | None = None
    outline: Outline | None = None

    @pydantic.model_validator(mode="after")
    def _one_plan(self) -> Self:
        if self.size and self.outline:
            raise BadValue("it has both size and outline. Keep one.")
        if not (self.size or self.outline):
            raise MissingValue("it has no plan. Give size: [length, width], or an outline.")
        return self

    def plan(self) -> shapely.Polygon:
        if self.size:
            return self.sized(self.size)
        return shapely.remove_repeated_points(shapely.Polygon(self.outline))

    @staticmethod
    def sized(size: XY) -> shapely.Polygon:
        """A rectangle, from its south-west corner."""
        x, y = size[0] / 2, size[1] / 2
        return shapely.Polygon([(-x, -y), (x, -y), (x, y), (-x, y)])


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
