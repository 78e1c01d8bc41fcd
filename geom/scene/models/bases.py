"""The outline of a model's base."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

import numpy as np
import shapely

from geom.core import parsing, units
from geom.core.errors import BadValue, inside, quote
from geom.core.parsing import LENGTH_SCHEMA, Field, Origin
from geom.meshes.primitives import circle
from geom.scene.positions import XY_SCHEMA

_SURELY_MILLIMETRES = 18


class Base(NamedTuple):
    """`shape` is round, oval or rect. The length lies along the model's facing."""

    shape: str
    length: float
    width: float

    def written(self) -> object:
        if self.shape == "round":
            return _written_size(self.length)
        return {self.shape: [_written_size(self.length), _written_size(self.width)]}

    def outline(self, sides: int = 128) -> shapely.Polygon:
        """About the origin, facing +x. For pictures and overlays: rulings use the exact curve."""
        square = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
        unit = square if self.shape == "rect" else circle(1, sides)
        return shapely.Polygon(unit * [self.length / 2, self.width / 2])


def model_size(value: object, origin: Origin, what: str, way: str) -> float:
    """Read a size of a model. A large number with no unit is refused: it must mean millimetres."""
    inches = parsing.size(value, origin)
    if inches > _SURELY_MILLIMETRES and units.is_bare(value):
        typed = f"{units.number(value):g}"
        raise BadValue(f"a {what} of {typed} is {inches:.4g} inches {way}. Did you mean {typed}mm?")
    return inches


def _written_size(inches: float) -> float | str:
    """A size for saving, with a unit if `model_size` would refuse it without one."""
    size = units.written(inches)
    return f"{size}in" if inches > _SURELY_MILLIMETRES and units.is_bare(size) else size


def _read_base(value: object, origin: Origin) -> Base:
    def across(value: object, origin: Origin) -> float:
        return model_size(value, origin, "base", "wide")

    shapes = "a diameter, {oval: [length, width]} or {rect: [length, width]}"
    if isinstance(value, list | tuple):
        raise BadValue(f"{quote(value)} does not say its shape. Give {shapes}.")
    if not isinstance(value, Mapping):
        return Base("round", across(value, origin), across(value, origin))
    if len(given := parsing.keyed(value, ("oval", "rect"))) != 1:
        raise BadValue(f"{quote(value)} is not a base. Give {shapes}.")
    ((shape, sides),) = given.items()
    with inside(shape):
        sides = parsing.listed(sides, "[length, width]", 2)
        return Base(shape, *parsing.each(sides, across, origin))


_SHAPED = {"type": "object", "properties": {"oval": XY_SCHEMA, "rect": XY_SCHEMA}}
BaseField = Annotated[Base, Field(_read_base, {"anyOf": [LENGTH_SCHEMA, _SHAPED]}, Base.written)]
Height = Annotated[
    float,
    Field(lambda v, origin: model_size(v, origin, "height", "tall"), LENGTH_SCHEMA, _written_size),
]
