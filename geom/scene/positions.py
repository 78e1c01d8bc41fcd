"""Positions and outlines, as scene files and questions give them."""

from collections.abc import Iterable, Mapping
from typing import Annotated, NamedTuple

from geom.core import limits, parsing, units
from geom.core.errors import BadValue, MissingValue, inside
from geom.core.parsing import IN_PYTHON, LENGTH_SCHEMA, Field, Origin, array_schema
from geom.core.tolerances import CONTACT

XY = tuple[float, float]
XYZ = tuple[float, float, float]


class Position(NamedTuple):
    """A point at height `z`, or on the floor nearest the height `near`, or on the lowest floor."""

    x: float
    y: float
    z: float | None = None
    near: float | None = None

    def written(self) -> object:
        if self.near is not None:
            return {"xy": parsing.written(self[:2]), "near": units.written(self.near)}
        return parsing.written((self.x, self.y) if self.z is None else (self.x, self.y, self.z))


def read_xy(value: object, origin: Origin = IN_PYTHON) -> XY:
    x, y = parsing.each(parsing.listed(value, "[x, y]", 2), parsing.length, origin)
    return x, y


def read_point(value: object, origin: Origin = IN_PYTHON) -> Position:
    """Any of the three forms of a position, even one below the table."""
    if isinstance(value, Position):
        return value
    if not isinstance(value, Mapping):
        items = parsing.listed(value, "[x, y], [x, y, z] or {xy: [x, y], near: z}", 2, 3)
        return Position(*parsing.each(items, parsing.length, origin))
    parts = parsing.keyed(value, ("xy", "near"))
    if "xy" not in parts:
        raise MissingValue('"xy" is missing. Write {xy: [x, y], near: z}.')
    with inside("xy"):
        x, y = read_xy(parts["xy"], origin)
    with inside("near"):
        near = parsing.length(parts["near"], origin) if "near" in parts else None
    return Position(x, y, near=near)


def read_position(value: object, origin: Origin = IN_PYTHON) -> Position:
    """Where a model or a spot is."""
    position = read_point(value, origin)
    if position.z is not None and position.z < -CONTACT:
        remedy = "Give a z of 0 or more, or leave it out."
        raise BadValue(f"a z of {position.z:g} is below the table. {remedy}")
    return position


def read_outline(value: object, origin: Origin = IN_PYTHON) -> tuple[XY, ...]:
    import shapely

    listed = parsing.listed(value, "[[x, y], [x, y], [x, y], ...]")
    if parsing.is_shapely(value) and len(listed) > 3 and listed[0] == listed[-1]:
        listed = listed[:-1]
    limits.check(len(listed), limits.CORNERS, "corners", "Simplify the outline.")
    corners = parsing.each(listed, read_xy, origin)
    if len(set(corners)) < 3 or shapely.MultiPoint(corners).convex_hull.area < 1e-9:
        remedy = "Give three or more corners, not in a line."
        raise BadValue(f"its outline encloses nothing. {remedy}")
    if not (polygon := shapely.Polygon(corners)).is_valid:
        where = shapely.is_valid_reason(polygon).partition("[")[2].rstrip("]").replace(" ", ", ")
        raise BadValue(f"it crosses itself at ({where}). Keep the corners in order round the edge.")
    return corners


def in_words(point: Iterable[float]) -> str:
    """For a message.

    >>> in_words((2.0, -0.0625))
    '(2, -0.0625)'
    """
    return f"({', '.join(f'{round(n, 4) + 0.0:g}' for n in point)})"


def written_path(points: tuple[XY, ...]) -> object:
    return [parsing.written(point) for point in points]


XY_SCHEMA = array_schema(LENGTH_SCHEMA, 2, 2)
OFFSET_SCHEMA = array_schema(LENGTH_SCHEMA, 2, 3)
_NEAR_KEYS = {"xy": XY_SCHEMA, "near": LENGTH_SCHEMA}
_NEAR_SCHEMA = {"type": "object", "properties": _NEAR_KEYS, "required": ["xy"]}
POSITION_SCHEMA = {"anyOf": [OFFSET_SCHEMA, _NEAR_SCHEMA]}

At = Annotated[Position, Field(read_position, POSITION_SCHEMA, Position.written)]
PieceAt = Annotated[Position, Field(read_point, POSITION_SCHEMA, Position.written)]
Outline = Annotated[tuple[XY, ...], Field(read_outline, array_schema(XY_SCHEMA, 3), written_path)]
