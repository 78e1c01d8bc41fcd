"""The open doors, windows and hatches as a base meets them. Every move asks here."""

import numpy as np

from geom.core.tolerances import CONTACT, KERB
from geom.jit.decorators import inline
from geom.jit.structs import Struct
from geom.meshes.frames import heading
from geom.rays.bodies import Body, Plan
from geom.rays.vectors import Vec
from geom.scene.openings import Opening
from geom.scene.packed.packed_terrain import PackedTerrain


class Passage(Struct):
    """Its sizes are as in `Opening`."""

    centre: Vec
    heading: Plan
    length: float
    width: float
    height: float
    floor: float
    rating: int
    is_hatch: bool
    is_door: bool
    is_shut: bool
    """Whether it must first be opened."""


class Passages:
    def __init__(self, terrain: PackedTerrain) -> None:
        self.openings = [each for each in terrain.openings.values() if each.open]
        rows = [(*_record(each), each.id in terrain.yet_to_open) for each in self.openings]
        self.records = np.array(rows, Passage.dtype)
        solids = {piece.id: index for index, piece in enumerate(terrain.solid_pieces)}
        posts = [
            (*door.point(0, side), *door.point(0, -side), door.floor, solids[door.piece])
            for door in self.openings
            for side in ((door.width / 2, -door.width / 2) if door.kind == "door" else ())
        ]
        self.doorposts = np.array(posts, float).reshape(-1, 6)
        """For each: its x and y, those of the post opposite, its floor, and its solid's index."""

    @staticmethod
    def of(terrain: PackedTerrain) -> "Passages":
        return terrain.keep(Passages, lambda: Passages(terrain))


def _record(hole: Opening) -> tuple[object, ...]:
    sizes = hole.length, hole.width, hole.height, hole.floor, hole.size
    return hole.centre, heading(hole.facing), *sizes, hole.kind == "hatch", hole.kind == "door"


@inline
def is_in_passage(passage: Passage, at: Plan, beyond: float) -> bool:
    """Whether a point is in the opening in plan, or up to so far `beyond` either end of it."""
    (cos, sin), x, y = passage.heading, at[0] - passage.centre[0], at[1] - passage.centre[1]
    is_in_line = abs(y * cos - x * sin) <= passage.width / 2 + CONTACT
    return is_in_line and abs(x * cos + y * sin) <= passage.length / 2 + beyond


@inline
def is_a_squeeze(door: Passage, body: Body, z: float, height: float, size: int) -> bool:
    """Whether it is a door on this floor that passes a model by its Size, but not by its body."""
    is_tight = door.width < 2 * body.half_width - CONTACT or door.height < height
    return door.is_door and is_tight and size <= door.rating and abs(z - door.floor) <= 2 * KERB


@inline
def goes_through_hatch(passage: Passage, at: Plan, z: float, to_z: float, beyond: float) -> bool:
    """Whether it is a hatch that lies between two heights over a point."""
    is_between = (z - passage.centre[2]) * (to_z - passage.centre[2]) < 0
    return passage.is_hatch and is_between and is_in_passage(passage, at, beyond)
