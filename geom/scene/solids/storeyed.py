"""What buildings and ruins share: floors, inner walls and hatches."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Self

import pydantic
import shapely

from geom.core import parsing
from geom.core.errors import BadValue, inside, quote
from geom.core.parsing import Form, Size
from geom.meshes.carving import Block
from geom.scene.openings import Floor, Hatch
from geom.scene.positions import XY
from geom.scene.solids import holes
from geom.scene.solids.holes import Hole, Storey
from geom.scene.solids.solid_form import PlanForm
from geom.scene.solids.structure import (
    LIMITED,
    Path,
    Structure,
    refuse_intricate,
    refuse_missing_floor,
    storey_of,
    wall_outline,
)

_MOST_FLOORS = 100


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
    walls: Annotated[tuple[InnerWall, ...], LIMITED] = ()
    hatches: Annotated[tuple[Hatch, ...], LIMITED] = ()

    @pydantic.model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.floors > _MOST_FLOORS:
            raise BadValue(f"{self.floors} is too many. Give {_MOST_FLOORS} or fewer.", "floors")
        inner = sum(len(wall.path) * (1 if wall.floor else self.floors) for wall in self.walls)
        refuse_intricate(len(self.outline or ()) * self.floors + inner)
        if self.thickness >= self.floor_height or self._inset(self.thickness).is_empty:
            raise BadValue(
                f"walls and floors {self.thickness:.4g} inches thick leave no room inside. "
                "Give less thickness, or a larger plan or floor_height."
            )
        for number, wall in enumerate(self.walls):
            with inside("walls", number):
                refuse_missing_floor(wall.floor or 1, self.floors)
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
                below = storey_of(form, storeys)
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
        """The empty space on each floor, to be cut out of the solid."""
        for floor, storey in enumerate(self.storeys(), 1):
            walls = [wall_outline(path, self.thickness, "square") for path in self._paths(floor)]
            top = storey.floor + storey.headroom if self.is_roofed(floor) else storey.ceiling + 1
            yield Block(self._inset(self.thickness) - shapely.union_all(walls), storey.floor, top)
