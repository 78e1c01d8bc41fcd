"""A ruined building."""

import functools

import shapely
from shapely import affinity

from geom.core.errors import BadValue
from geom.core.tolerances import LIMIT
from geom.meshes.carving import Block, carved
from geom.rays.shapes import Floats
from geom.scene.openings import Floor, OpeningForm
from geom.scene.positions import in_words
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
        remains = _remains(self.plan(), self.floors, self.floor_height)
        return carved(remains, [*self._air(), *self._cuts()])

    def area_outline(self) -> shapely.Polygon:
        return self.plan()

    def hole_for(self, key: str, number: int, form: OpeningForm, storeys: list[Storey]) -> Hole:
        hole = super().hole_for(key, number, form, storeys)
        (outline, _, top), plan = hole.block(-LIMIT), self.plan()
        remains = _remains(plan, self.floors, self.floor_height)
        if not any(left.top >= top and left.outline.covers(outline) for left in remains):
            corner = in_words(plan.exterior.coords[0])
            remedy = f"Move the {form.kind} towards {corner}, the corner that stands."
            raise BadValue(f"the ruin has fallen there. {remedy}")
        return hole


@functools.lru_cache(maxsize=16)
def _remains(plan: shapely.Polygon, floors: int, floor_height: float) -> list[Block]:
    bounds, corner = shapely.box(*plan.bounds), plan.exterior.coords[0]
    blocks, steps = [Block(plan, 0, _STUMP * floor_height)], _STEPS_A_STOREY * floors
    for step in range(steps):
        share = _WIDEST + (_NARROWEST - _WIDEST) * step / (steps - 1)
        kept = plan & affinity.scale(bounds, share, share, origin=corner)
        blocks.append(Block(kept, 0, round((step + 1) * floor_height / _STEPS_A_STOREY, 12)))
    return blocks
