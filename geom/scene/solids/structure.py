"""What walls, buildings and ruins share: walls with openings in them, and storeys."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Annotated, Self

import numpy as np
import pydantic
import shapely

from geom.core import limits, parsing
from geom.core.errors import BadValue, inside
from geom.core.parsing import Field, Form, Many, Origin, Size
from geom.meshes.carving import Block
from geom.scene.openings import Door, Floor, Hatch, OpeningForm, Window
from geom.scene.positions import XY, XY_SCHEMA, in_words, read_xy, written_path
from geom.scene.solids import holes
from geom.scene.solids.holes import Hole, Storey
from geom.scene.solids.solid_form import PlanForm, SolidForm

_MOST_FLOORS = 100
_MANY_BENDS, _BENDS_A_PART = 200, 5
_ROUNDING = 1e-9
_LIST_LIMIT = Many(limits.OPENINGS, "of these", "Split the piece.")
_IN_PLAN = f"within the walls, {holes.FROM_THE_PIECE}"
OPENING_KEYS = "doors", "windows", "hatches"


def _refuse_intricate(corners: int) -> None:
    """Carved solids get fewer corners than prisms, because carving is far slower."""
    limits.check(corners, limits.CARVED_CORNERS, "corners", "Simplify the piece, or split it.")


def _read_path(value: object, origin: Origin) -> tuple[XY, ...]:
    _refuse_intricate(len(listed := parsing.listed(value, "[[x, y], [x, y], ...]")))
    points = parsing.each(listed, read_xy, origin)
    if len(points) < 2 or any(math.dist(*ends) < 0.001 for ends in itertools.pairwise(points)):
        raise BadValue("that is not a path. Give two or more points, none twice running.")
    return points


Path = Annotated[
    tuple[XY, ...], Field(_read_path, parsing.array_schema(XY_SCHEMA, 2), written_path)
]


class Structure(SolidForm):
    thickness: Size = 0.25
    doors: Annotated[tuple[Door, ...], _LIST_LIMIT] = ()
    windows: Annotated[tuple[Window, ...], _LIST_LIMIT] = ()

    def storeys(self) -> list[Storey]:
        raise NotImplementedError

    def holes(self) -> tuple[Hole, ...]:
        return _holes(self)

    def with_open(self, hole: Hole, is_open: bool) -> Self:
        listed = list(getattr(self, hole.key))
        listed[hole.number] = hole.form.model_copy(update={"open": is_open})
        return self.model_copy(update={hole.key: tuple(listed)})

    def listed_openings(self) -> Iterator[tuple[str, int, OpeningForm]]:
        """Each with the key of its list, and its number there."""
        for key in OPENING_KEYS:
            for number, form in enumerate(vars(self).get(key, ())):
                yield key, number, form

    def hole_for(self, key: str, number: int, form: OpeningForm, storeys: list[Storey]) -> Hole:
        """Fit one opening, whatever the others, or refuse it."""
        assert isinstance(form, Door | Window)
        return holes.in_wall(key, number, form, _storey_of(form, storeys))

    def _cuts(self) -> list[Block]:
        return [hole.cut() for hole in self.holes() if hole.form.open]


@functools.lru_cache(maxsize=256)
def _holes(structure: Structure) -> tuple[Hole, ...]:
    fitted, storeys = [], structure.storeys()
    for key, number, form in structure.listed_openings():
        with inside(key, number):
            fitted.append(structure.hole_for(key, number, form, storeys))
    holes.refuse_overlaps(fitted)
    return tuple(fitted)


def _storey_of(form: OpeningForm, storeys: list[Storey]) -> Storey:
    _refuse_missing_floor(form.floor, len(storeys))
    return storeys[form.floor - 1]


def _refuse_missing_floor(floor: int, floors: int) -> None:
    if floor > floors:
        raise BadValue(f"there is no floor {floor}. The top one is {floors}.", "floor")


def wall_outline(path: tuple[XY, ...], thickness: float, ends: str) -> shapely.Geometry:
    """A wall seen from above. Its corners are mitred, even the one that closes a loop."""
    is_ring = path[0] == path[-1] and len(path) > 3
    grown = functools.partial(shapely.buffer, distance=thickness / 2, join_style="mitre")
    if len(path) > _MANY_BENDS and len(bends := _sharp_bends(path)) > _MANY_BENDS:
        # One buffer takes time and memory by the square of how many stretches overlap.
        points = np.array(path + path[1:2] * is_ring)
        for end, other in ((0, 1), (-1, -2)) if ends == "square" and not is_ring else ():
            outward = points[end] - points[other]
            points[end] += outward * thickness / 2 / math.hypot(*outward)
        cuts = itertools.pairwise([1, *bends[_BENDS_A_PART::_BENDS_A_PART], len(points)])
        parts = [shapely.linestrings(points[first - 1 : last + 1]) for first, last in cuts]
        return shapely.union_all(grown(parts, cap_style="flat")).simplify(_ROUNDING)
    line = shapely.linearrings(path) if is_ring else shapely.linestrings(path)
    return grown(line, cap_style=ends)


def _sharp_bends(path: tuple[XY, ...]) -> list[int]:
    """The corners at which it turns by more than a right angle."""
    spans = np.diff(path, axis=0)
    return [*np.flatnonzero((spans[:-1] * spans[1:]).sum(axis=1) < 0) + 1]


class InnerWall(Form):
    path: Path
    floor: Floor | None = None

    @classmethod
    def expand(cls, data: object) -> object:
        return data if isinstance(data, Mapping) else {"path": data}


class Storeyed(Structure, PlanForm):
    """Its plan is the outer face of its walls. The ground floor is the table."""

    floors: Floor = 1
    floor_height: Size = 3.0
    walls: Annotated[tuple[InnerWall, ...], _LIST_LIMIT] = ()
    hatches: Annotated[tuple[Hatch, ...], _LIST_LIMIT] = ()

    @pydantic.model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.floors > _MOST_FLOORS:
            raise BadValue(f"{self.floors} is too many. Give {_MOST_FLOORS} or fewer.", "floors")
        inner = sum(len(wall.path) * (1 if wall.floor else self.floors) for wall in self.walls)
        _refuse_intricate(len(self.outline or ()) * self.floors + inner)
        if self.thickness >= self.floor_height or self._inset(self.thickness).is_empty:
            raise BadValue(
                f"walls and floors {self.thickness:.4g} inches thick leave no room inside. "
                "Give less thickness, a larger plan, or higher floors."
            )
        for number, wall in enumerate(self.walls):
            with inside("walls", number):
                _refuse_missing_floor(wall.floor or 1, self.floors)
                if not self.plan().buffer(self.thickness).covers(shapely.LineString(wall.path)):
                    raise BadValue(f"an inner wall goes outside. Give points {_IN_PLAN}.")
        return self

    def foot(self) -> shapely.Polygon:
        return self.plan()

    def is_roofed(self, floor: int) -> bool:
        return floor < self.floors

    def floor_heights(self) -> list[float]:
        return [self._level(n + 1) for n in range(self.floors + self.is_roofed(self.floors))]

    def storeys(self) -> list[Storey]:
        rings = shapely.get_rings(shapely.get_parts(self._inset(self.thickness / 2)))
        storeys = []
        for floor in range(1, self.floors + 1):
            paths = [*(ring.coords for ring in rings), *self._paths(floor)]
            walls = [wall for path in paths for wall in holes.stretches(path)]
            headroom = self.floor_height - self.thickness * self.is_roofed(floor)
            bottom, top = self._level(floor), self._level(floor + 1)
            storeys.append(Storey(bottom, headroom, top, walls, self.thickness))
        return storeys

    def hole_for(self, key: str, number: int, form: OpeningForm, storeys: list[Storey]) -> Hole:
        if not isinstance(form, Hatch):
            return super().hole_for(key, number, form, storeys)
        below = _storey_of(form, storeys)
        if not self.is_roofed(form.floor):
            raise BadValue(f"floor {form.floor} has no ceiling. Give the floor under the hatch.")
        if not self.plan().contains(shapely.Point(form.at)):
            raise BadValue(f"{in_words(form.at)} is outside. Give a point {_IN_PLAN}.", "at")
        above = storeys[form.floor] if form.floor < self.floors else None
        return holes.in_slab(number, form, below, above)

    def _level(self, floor: int) -> float:
        return round((floor - 1) * self.floor_height, 12)

    def _inset(self, depth: float) -> shapely.Geometry:
        return shapely.orient_polygons(self.plan().buffer(-depth, join_style="mitre"))

    def _paths(self, floor: int) -> list[tuple[XY, ...]]:
        return [wall.path for wall in self.walls if wall.floor in (None, floor)]

    def _air(self) -> Iterator[Block]:
        """The empty space on each floor, to be cut out of the solid."""
        for floor, storey in enumerate(self.storeys(), 1):
            walls = [wall_outline(path, self.thickness, "square") for path in self._paths(floor)]
            top = storey.floor + storey.headroom if self.is_roofed(floor) else storey.ceiling + 1
            yield Block(self._inset(self.thickness) - shapely.union_all(walls), storey.floor, top)
