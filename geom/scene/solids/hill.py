"""A hill with sloping sides and a flat top."""

import math
from typing import Annotated, Self

import pydantic
import shapely

from geom.core import limits, parsing
from geom.core.errors import BadValue
from geom.core.parsing import Angle, Size
from geom.core.tolerances import GRAZE, LIMIT
from geom.meshes import carving
from geom.meshes.primitives import circle
from geom.rays.shapes import Floats
from geom.scene.positions import XY
from geom.scene.solids.solid_form import PlanForm, SolidForm

_OVAL_SIDES = 48


class Oval(PlanForm):
    @staticmethod
    def sized(size: XY) -> shapely.Polygon:
        return shapely.Polygon(circle(0.5, _OVAL_SIDES) * size)


class Hill(Oval, SolidForm):
    usual_kind = "hill"
    usual_traits = ("smooth",)

    height: Size
    slope: Angle | None = None
    top: Annotated[Oval | None, pydantic.BeforeValidator(lambda top: _named(top))] = None

    @pydantic.model_validator(mode="after")
    def _can_rise(self) -> Self:
        limits.check(len(self.outline or ()), limits.HILL_CORNERS, "corners", "Simplify the hill.")
        if self.top and self.slope is not None:
            raise BadValue("it has both slope and top. Keep one.")
        if self.top:
            self._check_top(self.top.plan())
        elif self.slope is not None:
            self._check_slope(self.slope)
        return self

    def triangles(self) -> Floats:
        if self.top:
            return carving.frustum(self.plan(), self.top.plan(), self.height)
        run = self.height / math.tan(math.radians(self.slope)) if self.slope else self._depth() / 2
        return carving.mound(self.plan(), self.height, run)

    def _depth(self) -> float:
        """How far its innermost point is from the edge."""
        return float(shapely.maximum_inscribed_circle(self.plan(), 10 * GRAZE).length)

    def _check_top(self, top: shapely.Polygon) -> None:
        if not self.plan().buffer(LIMIT).covers(top):
            raise BadValue(
                "its top overhangs the foot. Give a wider hill, or a smaller top.", "top"
            )
        if any(plan.convex_hull.area > plan.area + LIMIT for plan in (self.plan(), top)):
            raise BadValue("with a top, neither outline may bend inward. Give a slope.", "top")

    def _check_slope(self, slope: float) -> None:
        if not 0 < slope < 90:
            raise BadValue(f"{slope:g} is no slope. Give degrees between 0 and 90.", "slope")
        if slope < (least := math.degrees(math.atan2(self.height, self._depth()))) - LIMIT:
            problem = (
                f"at {slope:g} degrees it never reaches its height of {self.height:.4g} inches"
            )
            raise BadValue(f"{problem}. Give {math.ceil(least)} or more, or a wider hill.", "slope")


def _named(top: object) -> object:
    """Turn a bare size or outline into the mapping that it stands for."""
    if not isinstance(top, list | tuple):
        return top
    return {"size" if all(map(parsing.is_single, top)) else "outline": top}
