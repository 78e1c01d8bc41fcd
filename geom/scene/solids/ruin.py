"""A ruined building."""

from collections.abc import Iterator

import shapely
from shapely import affinity

from geom.core import parsing
from geom.core.errors import BadValue, quote
from geom.core.tolerances import LIMIT
from geom.meshes.carving import Block, carved
from geom.rays.shapes import Floats
from geom.scene.openings import Floor
from geom.scene.solids.holes import Hole, Storey
from geom.scene.solids.structure import Storeyed

_STEPS_A_STOREY = 3
_STUMP = 1 / 6  # The height of a fallen wall, as a share of a storey.
_WIDEST, _NARROWEST = 0.9, 0.4  # The share of the plan left at the lowest and highest step.


class Ruin(Storeyed):
    """A roofless building that stands whole at its first corner, and falls away in steps."""

    usual_kind = "ruins"

    floors: Floor = 2

    def triangles(self) -> Floats:
        return carved(self._remains(), [*self._air(), *self._cuts()])

    def area_outline(self) -> shapely.Polygon:
        return self.plan()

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
                remedy = f"Move the {hole.form.kind} towards {corner}, the corner that stands."
                raise BadValue(f"the ruin has fallen there. {remedy}", hole.key, hole.number)
            yield hole
