"""Where each body is in relation to each door, window and hatch, and which room it is in."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.jit.structs import Records
from geom.measure import gaps
from geom.measure.arcs import measure_arcs
from geom.measure.body_batch import BodyBatch, first_zone
from geom.meshes.frames import heading
from geom.scene.openings import Opening
from geom.scene.packed.body_arrays import copy_of, joined, spots_at
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import Zones
from geom.scene.terrain import Area


class Access(NamedTuple):
    """Where bodies are in relation to the openings. The last axis of each field is the opening."""

    touches: Any
    """Whether its base is on the opening's level, and against it."""
    distance: Any
    """From its base to the opening's centre in plan. Infinite if it is on another level."""
    off_axis: Any
    """The angle between the opening's axis, on either side, and the nearest part of its base."""
    is_in_front: Any
    """Whether it is on the side that a door or window faces, or above a hatch."""
    east: Any
    north: Any
    """With `east`, the offset of its centre from the opening's."""


class Openings:
    """The open doors, windows and hatches of a scene's buildings. Arrays have a value for each."""

    def __init__(self, packed: PackedScene) -> None:
        pieces = [piece for piece in packed.terrain.pieces if piece.kind == "building"]
        self._open_or_not = [hole for piece in pieces for hole in piece.openings]
        self.each = found = [hole for hole in self._open_or_not if hole.open]
        self.size = np.array([hole.size for hole in found], int)
        self.is_hatch = np.array([hole.kind == "hatch" for hole in found], bool)
        self.is_window = np.array([hole.kind == "window" for hole in found], bool)
        self.screens = _bodies(found, thin=True)
        """A thin body across each opening, which blocks sight where a rule treats it as shut."""

        storeys = [room for piece in pieces for room in piece.rooms]
        drawn = [region for region in packed.regions.values() if region.kind == "room"]
        # A model on the floor above must not be in the room below.
        rooms = [room._replace(top=room.top - 2 * CONTACT) for room in storeys]
        self.rooms = Zones([*rooms, *(Area(each.footprint, 0.0, math.inf) for each in drawn)])
        built = [f"{p.id}.room{n}" for p in pieces for n, _ in enumerate(p.rooms, 1)]
        self.room_names = [*built, *(region.id for region in drawn)]
        self._built = len(built)
        self.room_owners = [*(p for p in pieces for _ in p.rooms), *(None for _ in drawn), None]
        """For each room, and last for outdoors, the building that it is in."""
        self.is_walled = np.array([bool(piece and piece.is_opaque) for piece in self.room_owners])
        """For each of those, whether walls that stop sight go all round it."""
        self.between = first_zone(self.rooms, _either_side(found)).reshape(-1, 2).T
        """(2, openings): the rooms on its two sides, where -1 is outdoors."""

    @staticmethod
    def of(packed: PackedScene) -> "Openings":
        return packed.keep(Openings, lambda: Openings(packed))

    def __len__(self) -> int:
        return len(self.each)

    def access(self, batch: BodyBatch, rows: gaps.Indices) -> Access:
        """Fields of shape (rows, openings)."""
        return access_to(self.each, batch, rows)

    @lazy
    def largest_to_enter(self) -> dict[int, int]:
        """For each room of a building, the greatest Size that could get there from outdoors, once
        all its doors, windows and hatches were open."""
        sides = first_zone(self.rooms, _either_side(self._open_or_not)).reshape(-1, 2).tolist()
        ways = [
            (room, beyond, hole.size)
            for hole, (one, other) in zip(self._open_or_not, sides, strict=True)
            for room, beyond in ((one, other), (other, one))
        ]
        largest = dict.fromkeys(range(self._built), 0)
        for _ in range(self._built):
            for room, beyond, size in ways:
                if room in largest:
                    largest[room] = max(largest[room], min(size, largest.get(beyond, size)))
        return largest


def access_to(openings: Sequence[Opening], batch: BodyBatch, rows: gaps.Indices) -> Access:
    """Fields of shape (rows, openings). These may be closed."""
    holes, count, first = _bodies(openings, thin=False), len(openings), len(batch.bodies)
    backs, centres = copy_of(holes), spots_at([hole.centre for hole in openings])
    backs["heading"] *= -1
    bodies = joined([batch.bodies, holes, backs, centres])
    pairs = np.stack(np.meshgrid(first + np.arange(3 * count), rows), axis=-1).reshape(-1, 2)
    apart, angles = gaps.gaps_between(bodies, pairs), np.empty((len(pairs), 2))
    measure_arcs(bodies, pairs, angles)
    gap, _, distance = apart[:, gaps.HORIZONTAL].reshape(len(rows), 3, count).swapaxes(0, 1)

    at = batch.bodies["at"][rows, None]
    east, north, up = np.moveaxis(at - centres["at"], -1, 0)
    floors, ceilings = np.reshape([(h.floor, h.ceiling) for h in openings], (-1, 2)).T
    is_level = (at[..., 2] >= floors - CONTACT) & (at[..., 2] < ceilings - CONTACT)
    ahead = east * holes["heading"][:, 0] + north * holes["heading"][:, 1]
    is_hatch = np.array([hole.kind == "hatch" for hole in openings], bool)
    return Access(
        touches=is_level & (gap <= CONTACT + LIMIT),
        distance=np.where(is_level, distance, np.inf),
        off_axis=angles[:, 0].reshape(len(rows), 3, count)[:, :2].min(axis=1),
        is_in_front=np.where(is_hatch, up, ahead) > 0,
        east=east,
        north=north,
    )


def _bodies(holes: Sequence[Opening], *, thin: bool) -> Records:
    """A box for each. A thin one reaches a little into the wall, so that its rim cannot leak."""
    bodies = spots_at([hole.centre for hole in holes])
    for body, hole in zip(bodies, holes, strict=True):
        margin = CONTACT if thin else 0.0
        length, width, height = hole.length + margin, hole.width + margin, hole.height + margin
        if thin:
            length, height = (length, LIFT) if hole.kind == "hatch" else (LIFT, height)
        body["at"][2] -= height / 2
        body["heading"], body["is_square"] = heading(hole.facing), True
        body["half_length"], body["half_width"] = length / 2, width / 2
        body["height"], body["top"], body["reach"] = height, height, math.hypot(length, width) / 2
    return bodies


def _either_side(holes: Sequence[Opening]) -> Records:
    points = []
    for hole in holes:
        (x, y, z), up = hole.centre, hole.height / 2 + 4 * CONTACT
        beside = [(*side, z) for side in hole.either_side(4 * CONTACT)]
        points += [(x, y, z - up), (x, y, z + up)] if hole.kind == "hatch" else beside
    return spots_at(points)
