"""The base class of every solid, and the size or outline that several of them take."""

import functools
from typing import Annotated, ClassVar, Self

import pydantic
import shapely

from geom.core import parsing
from geom.core.errors import BadValue, MissingValue
from geom.core.parsing import Form
from geom.meshes.carving import Block
from geom.rays.shapes import Floats, Shape
from geom.scene.positions import XY, Outline
from geom.scene.solids.holes import Hole


class SolidForm(Form):
    """A solid as a scene file gives it. Coordinates are relative to the piece, in inches.

    A subclass declares its keys as fields, defines `triangles`, and gets a field on `TerrainForm`.
    """

    usual_kind: ClassVar[str] = "hard"
    """The kind of a piece that does not give one."""
    usual_traits: ClassVar[tuple[str, ...]] = ()
    """Traits that the piece has besides those of its kind, unless it turns them off."""

    def triangles(self) -> Floats:
        """(n, 3, 3): its surface."""
        raise NotImplementedError

    def shape(self) -> Shape:
        """Its triangles, ready for casting rays. Equal solids share one shape."""
        return _shape(self)

    def holes(self) -> tuple[Hole, ...]:
        """Its doors, then its windows, then its hatches."""
        return ()

    def floor_heights(self) -> list[float]:
        """Of its ground floor, and of the top of each ceiling. So a flat roof is the last."""
        return [0.0]

    def rooms(self) -> list[Block]:
        return []

    def foot(self) -> shapely.Geometry | None:
        """The outline by which it rests on another piece. None means that of its lowest part."""
        return None

    def area_outline(self) -> shapely.Polygon | None:
        """The outline of the piece's area, if its kind has one. None means the solid's shadow."""
        return None


@functools.lru_cache(maxsize=256)
def _shape(solid: SolidForm) -> Shape:
    return Shape(solid.triangles())


class PlanForm(Form):
    """A shape seen from above: an outline, or a size that is centred on the origin."""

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
        """A rectangle, whose first corner is the south-west one."""
        x, y = size[0] / 2, size[1] / 2
        return shapely.Polygon([(-x, -y), (x, -y), (x, y), (-x, y)])
