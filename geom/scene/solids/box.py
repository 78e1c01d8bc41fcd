"""A box, which a scene file gives as a bare [length, width, height]."""

from typing import Annotated

from geom.core import parsing
from geom.core.parsing import LENGTH_SCHEMA, Field, Origin
from geom.meshes import primitives
from geom.rays.shapes import Floats
from geom.scene.positions import XYZ
from geom.scene.solids.solid_form import SolidForm


class Box(SolidForm):
    size: XYZ

    def triangles(self) -> Floats:
        return primitives.box(*self.size)


def _read_box(value: object, origin: Origin) -> Box:
    sides = parsing.listed(value, "[length, width, height]", 3)
    length, width, height = parsing.each(sides, parsing.size, origin)
    return Box(size=(length, width, height))


_SCHEMA = parsing.array_schema(LENGTH_SCHEMA, 3, 3)
BoxField = Annotated[Box, Field(_read_box, _SCHEMA, lambda box: parsing.written(box.size))]
