"""Lets a move open the doors, shutters and trapdoors that are in its way."""

import functools
from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely

from geom.core import parsing
from geom.core.errors import BadValue, UnknownId, inside, quote, suggest
from geom.core.tolerances import CONTACT, INSET
from geom.moves.trace import Trace, facings_of
from geom.scene.openings import Opening
from geom.scene.packed.extra_pieces import marked_out
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.positions import Position
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import Area, Terrain, TerrainForm

SHUT_DOOR = "x-shut-door"
"""The trait of the ground in a doorway whose door must first be opened."""
_MOST_KEPT = 8
"""Sets of doors, for each terrain."""


class Doors(NamedTuple):
    """The closed openings that a model may open."""

    each: tuple[Opening, ...] = ()

    @staticmethod
    def read(scene: Scene, open_doors: object, locked: object) -> "Doors":
        with inside("open_doors"):
            may_open = parsing.flag(open_doors)
        if not may_open and locked is None:
            return Doors()
        known = scene.openings
        with inside("locked"):
            if not may_open:
                raise BadValue("without open_doors, no door is opened. Give both, or neither.")
            names = [*map(parsing.text, parsing.one_or_more(locked or (), "[gate]"))]
            for name in names:
                if name not in known:
                    raise UnknownId(f"there is no door {quote(name)}. {suggest(name, known)}")
        closed = (each for each in known.values() if not each.open and each.id not in names)
        return Doors(tuple(each for each in closed if not is_stood_on(packed_scene(scene), each)))

    def ajar(self, scene: Scene) -> Scene:
        """The scene with each of them open to a base, but not yet to sight."""
        if not self.each:
            return scene
        packed = packed_scene(scene)
        make = functools.partial(_ajar, packed.terrain)
        terrain = packed.terrain.keep(Doors, lambda: functools.lru_cache(_MOST_KEPT)(make))(self)
        return scene._with(_packed=PackedScene(terrain, packed.listed, packed.regions))

    def opened_by(self, trace: Trace, until: float) -> list[str]:
        """Those that the base goes into, in order, before it is so far along its path."""
        if not self.each:
            return []
        at = np.vstack([trace.mover.start, trace.track["at"]])
        legs = shapely.linestrings(np.stack([at[:-1, :2], at[1:, :2]], axis=1))
        starts, (z, to_z) = np.append(0, trace.track["along"][:-1]), (at[:-1, 2], at[1:, 2])
        reach, first = trace.mover.model.base.width / 2 - INSET, {}
        x, y, _ = at[-1].tolist()
        facing = float(facings_of(trace.end["heading"])[0])
        end = trace.mover.model.moved(Position(x, y), facing).footprint.buffer(-INSET)
        for door in self.each:
            is_level = (door.floor - INSET <= to_z) & (to_z < door.centre[2] + door.height / 2)
            if door.kind == "hatch":
                is_level = (z - door.centre[2]) * (to_z - door.centre[2]) < 0
            if (are_in := is_level & (shapely.distance(legs, door.footprint()) < reach)).any():
                leg = are_in.argmax()
                beyond = door.footprint().distance(shapely.Point(at[leg, :2])) - reach
                first[door.id] = starts[leg] + max(beyond, 0)
            elif is_level[-1:].any() and door.footprint().intersects(end):  # With just its nose.
                first[door.id] = trace.plan
        return sorted((name for name in first if first[name] <= until), key=first.__getitem__)


def is_stood_on(packed: PackedScene, hatch: Opening) -> bool:
    if hatch.kind != "hatch":
        return False
    are_level = abs(packed.bodies["at"][:, 2] - hatch.centre[2]) <= hatch.height / 2 + CONTACT
    inner = hatch.footprint().buffer(-2 * CONTACT)
    return any(inner.intersects(model.footprint) for model in compress(packed.models, are_level))


def _ajar(terrain: PackedTerrain, doors: Doors) -> PackedTerrain:
    pieces, more = dict(terrain.by_id), []
    for door in doors.each:
        pieces[door.piece] = pieces[door.piece].with_open(door, True)
        more.append(_curtain(door))
        if door.kind == "door":
            doorway = Area(door.footprint(), door.floor, door.centre[2])
            more.append(marked_out(f"the doorway of {door.id}", doorway, SHUT_DOOR))
    ajar = PackedTerrain([*pieces.values(), *more])
    ajar.yet_to_open = frozenset(door.id for door in doors.each)
    return ajar


def _curtain(door: Opening) -> Terrain:
    (x, y, z), box = door.centre, [door.length, door.width, door.height]
    place = {"at": [x, y, z - door.height / 2], "rotation": door.facing}
    given = {"id": f"the closed {door.id}", "box": box, "traits": ["passable"], **place}
    return Terrain(TerrainForm.read(given))
