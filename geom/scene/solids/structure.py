"""What walls, buildings and ruins share: walls along paths, with doors and windows in them."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Annotated, Self

import shapely

from geom.core import limits, parsing
from geom.core.errors import BadValue, inside, quote
from geom.core.parsing import Field, Many, Origin, Size
from geom.meshes.carving import Block
from geom.scene.openings import Door, OpeningForm, Window
from geom.scene.positions import XY, XY_SCHEMA, read_xy, written_path
from geom.scene.solids import holes
from geom.scene.solids.holes import Hole, Storey
from geom.scene.solids.solid_form import SolidForm

LIMITED = Many(limits.OPENINGS, "of these", "Split the piece.")


def refuse_intricate(corners: int) -> None:
    """Carved solids get fewer corners than prisms, because carving is far slower."""
    limits.check(corners, limits.CARVED_CORNERS, "corners", "Simplify the piece, or split it.")


def _read_path(value: object, origin: Origin) -> tuple[XY, ...]:
    refuse_intricate(len(listed := parsing.listed(value, "[[x, y], [x, y], ...]")))
    points = parsing.each(listed, read_xy, origin)
    if len(points) < 2 or any(math.dist(*ends) < 0.001 for ends in itertools.pairwise(points)):
        raise BadValue(
            f"{quote(value)} is not a path. Give two or more points, none twice running."
        )
    return points


Path = Annotated[
    tuple[XY, ...], Field(_read_path, parsing.array_schema(XY_SCHEMA, 2), written_path)
]


class Structure(SolidForm):
    thickness: Size = 0.25
    doors: Annotated[tuple[Door, ...], LIMITED] = ()
    windows: Annotated[tuple[Window, ...], LIMITED] = ()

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
                    yield holes.in_wall(key, number, form, storey_of(form, storeys))

    def _cuts(self) -> list[Block]:
        return [hole.cut() for hole in self.holes() if hole.form.open]


@functools.lru_cache(maxsize=256)
def _holes(structure: Structure) -> tuple[Hole, ...]:
    fitted = tuple(structure._fitted(structure.storeys()))
    holes.refuse_overlaps(fitted)
    return fitted


def storey_of(form: OpeningForm, storeys: list[Storey]) -> Storey:
    refuse_missing_floor(form.floor, len(storeys))
    return storeys[form.floor - 1]


def refuse_missing_floor(floor: int, floors: int) -> None:
    if floor > floors:
        raise BadValue(f"there is no floor {floor}. The top one is {floors}.", "floor")


def wall_outline(path: tuple[XY, ...], thickness: float, ends: str) -> shapely.Geometry:
    """A wall seen from above. Its corners are mitred, even the one that closes a loop."""
    is_ring = path[0] == path[-1] and len(path) > 3
    line = shapely.LinearRing(path) if is_ring else shapely.LineString(path)
    return line.buffer(thickness / 2, cap_style=ends, join_style="mitre")
