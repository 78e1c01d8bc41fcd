"""Lets a move open the doors that are in its way."""

import math
from itertools import pairwise
from typing import NamedTuple

import shapely

from geom.core import parsing
from geom.core.errors import BadValue, UnknownId, inside, quote, suggest
from geom.core.tolerances import INSET
from geom.moves.trace import Trace
from geom.scene.openings import Opening
from geom.scene.packed.extra_pieces import marked_out
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import Area

SHUT_DOOR = "x-shut-door"
"""The trait of the ground in a doorway whose door must first be opened."""


class Doors(NamedTuple):
    """The closed doors that a model may open."""

    each: tuple[Opening, ...] = ()

    @staticmethod
    def read(scene: Scene, open_doors: object, locked: object) -> "Doors":
        with inside("open_doors"):
            may_open = parsing.flag(open_doors)
        if not may_open and locked is None:
            return Doors()
        doors = {name: each for name, each in scene.openings.items() if each.kind == "door"}
        with inside("locked"):
            if not may_open:
                raise BadValue("without open_doors, no door is opened. Give both, or neither.")
            names = [*map(parsing.text, parsing.one_or_more(locked or (), "[gate]"))]
            for name in names:
                if name not in doors:
                    raise UnknownId(f"there is no door {quote(name)}. {suggest(name, doors)}")
        return Doors(tuple(d for d in doors.values() if not d.open and d.id not in names))

    def ajar(self, scene: Scene) -> Scene:
        """The scene with each of them open, and a SHUT_DOOR in its place."""
        if not self.each:
            return scene
        packed = packed_scene(scene)
        terrain = packed.terrain.keep(self, lambda: self._ajar(packed.terrain))
        return scene._with(_packed=PackedScene(terrain, packed.listed, packed.regions))

    def opened_by(self, trace: Trace) -> list[str]:
        """Those whose doorways the base goes into, in order."""
        if not self.each:
            return []
        at = [trace.mover.start, *trace.track["at"].tolist()]
        legs = shapely.linestrings([(start[:2], end[:2]) for start, end in pairwise(at)])
        reach, first = trace.mover.model.base.width / 2 - INSET, {}
        for door in self.each:
            are_near = shapely.distance(legs, door.footprint()) < reach
            are_level = [door.floor - INSET <= z < door.floor + door.height for _, _, z in at[1:]]
            if (are_in := are_near & are_level).any():
                first[door.id] = are_in.argmax(), math.dist(at[are_in.argmax()], door.centre)
        return sorted(first, key=first.__getitem__)

    def _ajar(self, terrain: PackedTerrain) -> PackedTerrain:
        pieces = dict(terrain.by_id)
        for door in self.each:
            pieces[door.piece] = pieces[door.piece].with_open(door, True)
            doorway = Area(door.footprint(), door.floor, door.floor + door.height / 2)
            pieces[door.id] = marked_out(door.id, doorway, SHUT_DOOR)
        return PackedTerrain([*pieces.values()])
