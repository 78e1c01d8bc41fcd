"""Walls, buildings and ruins: the solids that have openings."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Annotated, Self

import pydantic
import shapely
from shapely import affinity

from geom.core import limits, parsing
from geom.core.errors import BadValue, inside, quote
from geom.core.parsing import Distance, Field, Flag, Form, Many, Origin, Size
from geom.core.tolerances import LIMIT
from geom.meshes.carving import Block, carved
from geom.rays.shapes import Floats
from geom.scene.openings import Door, Floor, Hatch, OpeningForm, Window
from geom.scene.positions import XY, XY_SCHEMA, read_xy, written_path
from geom.scene.solids import holes
from geom.scene.solids.holes import Hole, Storey
from geom.scene.solids.simple import Built, Plan

_MOST_FLOORS = 100
_STEPS_A_STOREY = 3
_STUMP = 1 / 6  # Of a storey: what is left of a fallen wall.
_WIDEST, _NARROWEST = 0.9, 0.4  # Of a ruin's plan: what its lowest and its highest step keep.
_SOME = Many(limits.OPENINGS, "of these", "Split the piece.")


def _refuse_intricate(corners: int) -> None:
    """Carving takes far longer for each corner than raising an outline does."""
    limits.check(corners, limits.CARVED_CORNERS, "corners", "Simplify the piece, or split it.")


def _read_path(value: object, origin: Origin) -> tuple[XY, ...]:
    _refuse_intricate(len(listed := parsing.listed(value, "[[x, y], [x, y], ...]")))
    points = parsing.each(listed, read_xy, origin)
    if len(points) < 2 or any(math.dist(*ends) < 0.001 for ends in itertools.pairwise(points)):
        raise BadValue(
            f"{quote(value)} is not a path. Give two or more points, none twice running."
        )
    return points


Path = Annotated[
    tuple[XY, ...], Field(_read_path, parsing.array_schema(XY_SCHEMA, 2), written_path)
]


class Structure(Built):
    thickness: Size = 0.25
    doors: Annotated[tuple[Door, ...], _SOME] = ()
    windows: Annotated[tuple[Window, ...], _SOME] = ()

    def storeys(self) -> list[Storey]:
        raise NotImplementedError

    def holes(self) -> tuple[Hole, ...]:
        return _holes(self)

    def with_open(self, hole: Hole, is_open: bool) -> Self:
        listed = list(getattr(self, hole.key))
        listed[hole.number] = hole.form.model_copy(update={"open": is_open})
        return self.model_copy(update={hole.key: tuple(listed)})

    def _fitted(self, storeys: list[Storey]) -> Iterator[Hole]:
        for key in "doors", "windows":
            for number, form in enumerate(getattr(self, key)):
                with inside(key, number):
                    yield holes.in_wall(key, number, form, _storey_of(form, storeys))

    def _cuts(self) -> list[Block]:
        return [hole.cut() for hole in self.holes() if hole.form.open]


@functools.lru_cache(maxsize=256)
def _holes(structure: Structure) -> tuple[Hole, ...]:
    fitted = tuple(structure._fitted(structure.storeys()))
    holes.refuse_overlaps(fitted)
    return fitted


def _storey_of(form: OpeningForm, storeys: list[Storey]) -> Storey:
    _refuse_missing_floor(form.floor, len(storeys))
    return storeys[form.floor - 1]


def _refuse_missing_floor(floor: int, floors: int) -> None:
    if floor > floors:
        raise BadValue(f"there is no floor {floor}. The top one is {floors}.", "floor")


def _along(path: tuple[XY, ...], thickness: float, ends: str) -> shapely.Geometry:
    """A wall in plan. A path that ends where it began is mitred there too."""
    is_ring = path[0] == path[-1] and len(path) > 3
    line = shapely.LinearRing(path) if is_ring else shapely.LineString(path)
    return line.buffer(thickness / 2, cap_style=ends, join_style="mitre")


class Wall(Structure):
    path: Path
    height: Size

    def storeys(self) -> list[Storey]:
        return [Storey(0.0, self.height, self.height, holes.stretches(self.path), self.thickness)]

    def triangles(self) -> Floats:
        whole = Block(_along(self.path, self.thickness, "flat"), 0, self.height)
        if not len(carved([whole], [hole.cut() for hole in self.holes()])):
            raise BadValue("its openings leave no wall. Make the wall longer or higher.")
        return carved([whole], self._cuts())


class InnerWall(Form):
    path: Path
    floor: Floor | None = None

    @classmethod
    def expand(cls, data: object) -> object:
        return data if isinstance(data, Mapping) else {"path": data}


class Storeyed(Structure, Plan):
    """Its plan is the outer face of its walls. The ground floor is the table."""

    floors: Floor = 1
    floor_height: Size = 3.0
    walls: Annotated[tuple[InnerWall, ...], _SOME] = ()
    hatches: Annotated[tuple[Hatch, ...], _SOME] = ()

    @pydantic.model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.floors > _MOST_FLOORS:
            raise BadValue(f"{self.floors} is too many. Give {_MOST_FLOORS} or fewer.", "floors")
        inner = sum(len(wall.path) * (1 if wall.floor else self.floors) for wall in self.walls)
        _refuse_intricate(len(self.outline or ()) * self.floors + inner)
        if self.thickness >= self.floor_height or self._inset(self.thickness).is_empty:
            raise BadValue(
                f"walls and floors {self.thickness:.4g} inches thick leave no room inside. "
                "Give less thickness, or a larger plan or floor_height."
            )
        for number, wall in enumerate(self.walls):
            with inside("walls", number):
                _refuse_missing_floor(wall.floor or 1, self.floors)
                if not self.plan().buffer(self.thickness).covers(shapely.LineString(wall.path)):
                    raise BadValue(
                        f"{quote([parsing.written(point) for point in wall.path])} goes outside. "
                        "Give points within the plan, relative to the piece's own at."
                    )
        return self

    def is_roofed(self, floor: int) -> bool:
        return floor < self.floors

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

    def _fitted(self, storeys: list[Storey]) -> Iterator[Hole]:
        yield from super()._fitted(storeys)
        for number, form in enumerate(self.hatches):
            with inside("hatches", number):
                below = _storey_of(form, storeys)
                if not self.is_roofed(form.floor):
                    raise BadValue(
                        f"floor {form.floor} has no ceiling. Give the floor under the hatch."
                    )
                if not self.plan().contains(shapely.Point(form.at)):
                    raise BadValue(
                        f"{quote(parsing.written(form.at))} is outside. Give a point within the "
                        "plan, relative to the piece's own at.",
                        "at",
                    )
                above = storeys[form.floor] if form.floor < self.floors else None
                yield holes.in_slab(number, form, below, above)

    def _level(self, floor: int) -> float:
        return round((floor - 1) * self.floor_height, 12)

    def _inset(self, depth: float) -> shapely.Geometry:
        return shapely.orient_polygons(self.plan().buffer(-depth, join_style="mitre"))

    def _paths(self, floor: int) -> list[tuple[XY, ...]]:
        return [wall.path for wall in self.walls if wall.floor in (None, floor)]

    def _air(self) -> Iterator[Block]:
        for floor, storey in enumerate(self.storeys(), 1):
            walls = [_along(path, self.thickness, "square") for path in self._paths(floor)]
            top = storey.floor + storey.headroom if self.is_roofed(floor) else storey.ceiling + 1
            yield Block(self._inset(self.thickness) - shapely.union_all(walls), storey.floor, top)


class Building(Storeyed):
    roof: Flag = True
    parapet: Distance = 0.0

    @pydantic.model_validator(mode="after")
    def _parapet_has_roof(self) -> Self:
        if self.parapet and not self.roof:
            raise BadValue("a parapet needs a roof. Leave out one of the two keys.", "parapet")
        return self

    def is_roofed(self, floor: int) -> bool:
        return self.roof or floor < self.floors

    def triangles(self) -> Floats:
        roof = self._level(self.floors + 1)
        sky = Block(self._inset(self.thickness), roof, roof + self.parapet + 1)
        return carved(
            [Block(self.plan(), 0, roof + self.parapet)], [*self._air(), sky, *self._cuts()]
        )

    def rooms(self) -> list[Block]:
        return [
            Block(cell, self._level(floor), self._level(floor + 1))
            for floor in range(1, self.floors + 1)
            if self.is_roofed(floor)
            for cell in self._cells(floor)
        ]

    def _cells(self, floor: int) -> list[shapely.Polygon]:
        """An inner wall that touches another divides the floor right up to the other's middle."""
        whole = self._inset(self.thickness / 2)
        lines = [_lengthened(path, self.thickness + LIMIT) for path in self._paths(floor)]
        edges = shapely.get_parts(shapely.union_all([whole.boundary, *lines]))
        air = list(self._air())[floor - 1].outline
        cells = shapely.get_parts(shapely.polygonize(edges))
        return [cell for cell in cells if (cell & air).area > LIMIT]


def _lengthened(path: tuple[XY, ...], by: float) -> shapely.LineString:
    def beyond(end: XY, before: XY) -> XY:
        share = by / math.dist(end, before)
        return end[0] + share * (end[0] - before[0]), end[1] + share * (end[1] - before[1])

    return shapely.LineString([beyond(path[0], path[1]), *path, beyond(path[-1], path[-2])])


class Ruin(Storeyed):
    """A roofless building that stands whole at its first corner, and falls away in steps."""

    floors: Floor = 2

    def triangles(self) -> Floats:
        return carved(self._remains(), [*self._air(), *self._cuts()])

    def _remains(self) -> list[Block]:
        plan, steps = self.plan(), _STEPS_A_STOREY * self.floors
        bounds, corner = shapely.box(*plan.bounds), plan.exterior.coords[0]
        blocks = [Block(plan, 0, _STUMP * self.floor_height)]
        for step in range(steps):
            share = _WIDEST + (_NARROWEST - _WIDEST) * step / (steps - 1)
            kept = plan & affinity.scale(bounds, share, share, origin=corner)
            top = round((step + 1) * self.floor_height / _STEPS_A_STOREY, 12)
            blocks.append(Block(kept, 0, top))
        return blocks

    def _fitted(self, storeys: list[Storey]) -> Iterator[Hole]:
        remains = self._remains()
        for hole in super()._fitted(storeys):
            outline, _, top = hole.block(-LIMIT)
            if not any(left.top >= top and left.outline.covers(outline) for left in remains):
                corner = quote(parsing.written(self.plan().exterior.coords[0]))
                raise BadValue(
                    f"the ruin has fallen there. Move the {hole.form.kind} towards {corner}, the "
                    "corner that stands.",
                    hole.key,
                    hole.number,
                )
            yield hole
