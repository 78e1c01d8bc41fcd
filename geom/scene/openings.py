"""Doors, windows and hatches: as a scene file gives them, and as the scene knows them."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, NamedTuple

import shapely

from geom.core import parsing
from geom.core.errors import BadValue, quote
from geom.core.parsing import Angle, Distance, Field, Flag, Form, Origin, Size, Text
from geom.core.tolerances import LIMIT
from geom.meshes.frames import heading
from geom.scene.positions import XY, XY_SCHEMA, XYZ, read_xy

_LARGEST_SIZE = 6


class Opening(NamedTuple):
    """A door, a window or a hatch, where it is on the table."""

    id: str
    kind: str
    piece: str
    centre: XYZ
    """The middle of the hole, halfway through the wall or the slab."""
    facing: float
    """The bearing through the wall, out of a building. For a hatch, that of its length."""
    length: float
    """Along `facing`: the wall's thickness, or the hatch's length."""
    width: float
    height: float
    """For a hatch, the slab's thickness."""
    floor: float
    ceiling: float
    """A base between `floor` and this height is on its level. A hatch's level spans two storeys."""
    size: int
    open: bool

    def point(self, ahead: float, aside: float = 0.0) -> XY:
        """In plan, so far from its centre along its `facing`, and to the left of that."""
        (x, y, _), (east, north) = self.centre, heading(self.facing)
        return x + east * ahead - north * aside, y + north * ahead + east * aside

    def footprint(self, deeper: float = 0.0) -> shapely.Polygon:
        """From above, reaching so much `deeper` out of each face of its wall."""
        ahead, aside = self.length / 2 + deeper, self.width / 2
        corners = (ahead, -aside), (ahead, aside), (-ahead, aside), (-ahead, -aside)
        return shapely.Polygon([self.point(*corner) for corner in corners])

    def is_crossed(self, start: XYZ, end: XYZ) -> bool:
        """Whether a line goes through the middle of its wall within it, seen from above."""
        across = shapely.LineString([self.point(0, side * self.width / 2) for side in (-1, 1)])
        return bool(across.intersects(shapely.LineString([start[:2], end[:2]])))

    def either_side(self, radius: float) -> list[XY]:
        """Where a base touches a door or a window squarely, behind it and in front."""
        return [self.point(side * (self.length / 2 + radius)) for side in (-1, 1)]

    def gaps_to(self, point: XY) -> XY:
        """How far a point is beyond it in plan: along its `facing`, and to one side."""
        east, north = heading(self.facing)
        x, y = point[0] - self.centre[0], point[1] - self.centre[1]
        ahead, aside = abs(x * east + y * north), abs(y * east - x * north)
        return max(ahead - self.length / 2, 0.0), max(aside - self.width / 2, 0.0)


def _read_size(value: object, origin: Origin) -> int:
    if not 1 <= (size := parsing.count(value)) <= _LARGEST_SIZE:
        raise BadValue(f"{quote(value)} is not a Size. Give 1 to {_LARGEST_SIZE}, or a width.")
    return size


def _read_floor(value: object, origin: Origin) -> int:
    if (floor := parsing.count(value)) < 1:
        raise BadValue(f"{quote(value)} is too low. Floors count from 1, the ground floor.")
    return floor


_SIZE_SCHEMA = {"type": "integer", "minimum": 1, "maximum": _LARGEST_SIZE}
Rating = Annotated[int, Field(_read_size, _SIZE_SCHEMA)]
Floor = Annotated[int, Field(_read_floor, {"type": "integer", "minimum": 1})]


class OpeningForm(Form):
    kind: ClassVar[str]
    width_per_size: ClassVar[float] = 0.5
    usual_size: ClassVar[int] = 3

    id: Text | None = None
    at: Annotated[XY, Field(read_xy, XY_SCHEMA, parsing.written)]
    floor: Floor = 1
    width: Size | None = None
    size: Rating | None = None
    open: Flag = False

    @classmethod
    def expand(cls, data: object) -> object:
        return data if isinstance(data, Mapping) else {"at": data}

    @property
    def span(self) -> float:
        """Its width: as given, or else from its Size."""
        return self.width or self.width_per_size * (self.size or self.usual_size)

    @property
    def rating(self) -> int:
        """Its Size: as given, or else the largest that its width allows."""
        return self.size or min(max(int(self.span / self.width_per_size + LIMIT), 1), _LARGEST_SIZE)


class Door(OpeningForm):
    kind = "door"
    usual_height: ClassVar[float] = 2.0

    height: Size | None = None


class Window(OpeningForm):
    kind = "window"
    width_per_size = 0.25
    usual_size = 4
    usual_height: ClassVar[float] = 1.0

    height: Size | None = None
    sill: Distance = 0.75
    open: Flag = True


class Hatch(OpeningForm):
    """It is in the ceiling of its `floor`."""

    kind = "hatch"

    length: Size | None = None
    rotation: Angle = 0.0
