"""The outlines of templates. Each lies about its own origin, and points along +x."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import shapely

from geom.core import parsing
from geom.core.errors import BadValue, UnknownName, inside, quote, suggest
from geom.meshes.primitives import circle
from geom.rays.shapes import Floats
from geom.scene.positions import read_outline

_KINDS = ("blast", "beam", "teardrop", "outline")
_FORMS = "{blast: radius}, {beam: length}, {teardrop: [length, width]} or {outline: [[x, y], ...]}"
_RIM = circle(1, 128)


class TemplateShape(NamedTuple):
    """A polygon, a true disc whose centre is `ahead` of the origin, or both."""

    polygon: shapely.Polygon | None
    radius: float
    ahead: float
    is_direct: bool
    """Whether its origin is on the edge of the shooter's base, and not on the target."""
    corners: Floats
    """(n, 2): its edge, with any curve as short sides."""

    @property
    def reach(self) -> float:
        """The radius about its origin that holds it."""
        return max(float(np.hypot(*self.corners.T).max()), self.ahead + self.radius)

    @property
    def length(self) -> float:
        """How far ahead of its origin it ends."""
        return float(self.corners[:, 0].max())

    @property
    def middle(self) -> float:
        """How far ahead of its origin the middle of its length is."""
        return float(self.corners[:, 0].min() + self.corners[:, 0].max()) / 2


def blast(radius: float) -> TemplateShape:
    return TemplateShape(None, radius, 0.0, False, _RIM * radius)


def outline(corners: object, *, is_direct: bool = True) -> TemplateShape:
    points = np.array(corners, float)
    return TemplateShape(shapely.polygons(points), 0.0, 0.0, is_direct, points)


def beam(length: float, width: float) -> TemplateShape:
    return outline([(0, -width / 2), (length, -width / 2), (length, width / 2), (0, width / 2)])


def teardrop(length: float, width: float) -> TemplateShape:
    """From a point, along both tangents, to a disc of that width."""
    if length <= width:
        raise BadValue(f"a length of {length:g} is not over {width:g}. Give [length, width].")
    radius, ahead = width / 2, length - width / 2
    turns = np.linspace(-1, 1, 65) * math.acos(-radius / ahead)
    arc = np.column_stack([ahead + radius * np.cos(turns), radius * np.sin(turns)])
    cone = shapely.polygons([(0, 0), arc[0], arc[-1]])
    return TemplateShape(cone, radius, ahead, True, np.vstack([(0, 0), arc]))


def read_shape(value: object, named: Mapping[str, object], beam_width: float) -> TemplateShape:
    """A shape as a question gives it."""
    if parsing.is_single(value):
        shapes = {key.strip().upper(): shape for key, shape in named.items()}
        if (name := parsing.text(value).strip().upper()) in shapes:
            return read_shape(shapes[name], {}, beam_width)
        remedy = f"{suggest(name, named)} Or give" if named else "Give"
        raise UnknownName(f"this game names no template {quote(value)}. {remedy} {_FORMS}.")
    given = parsing.keyed(parsing.mapping(value, _FORMS), (*_KINDS, "from"))
    anchor = given.pop("from", "source") if "outline" in given else "source"
    if len(given) != 1 or "from" in given:
        raise BadValue(f"{quote(value)} is not one shape. Give {_FORMS}.")
    with inside("from"):
        is_direct = parsing.one_of("end", ("source", "target"))(anchor) == "source"
    ((kind, size),) = given.items()
    with inside(kind):
        if kind == "outline":
            return outline(read_outline(size), is_direct=is_direct)
        if kind == "teardrop":
            sides = parsing.listed(size, "[length, width]", 2)
            return teardrop(*parsing.each(sides, parsing.size, parsing.IN_PYTHON))
        length = parsing.size(size)
        return blast(length) if kind == "blast" else beam(length, beam_width)
