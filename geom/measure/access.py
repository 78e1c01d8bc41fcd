"""Where each body is in relation to each door, window and hatch, and which room it is in."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.ground.plane import bearing, radians_between
from geom.jit.decorators import inline, kernel
from geom.jit.structs import Records, records
from geom.measure.arcs import breadth
from geom.measure.body_batch import BodyBatch, Flags, first_zone
from geom.measure.gaps import Indices, plan_gap
from geom.meshes.frames import heading
from geom.rays.bodies import Body, half_axes, is_round
from geom.rays.shapes import Floats
from geom.scene.openings import Opening
from geom.scene.packed.body_arrays import spots_at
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

    def access(self, batch: BodyBatch, rows: Indices) -> Access:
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


def access_to(openings: Sequence[Opening], batch: BodyBatch, rows: Indices) -> Access:
    """Fields of shape (rows, openings). These may be closed."""
    holes, at = _bodies(openings, thin=False), batch.bodies["at"][rows, None]
    centres = spots_at([hole.centre for hole in openings])
    east, north, up = (at[..., axis] - centres["at"][:, axis] for axis in range(3))
    floors, ceilings = np.reshape([(h.floor, h.ceiling) for h in openings], (-1, 2)).T
    is_level = (at[..., 2] >= floors - CONTACT) & (at[..., 2] < ceilings - CONTACT)
    touches, (distance, off_axis) = np.empty_like(is_level), np.empty((2, *is_level.shape))
    _measure_access(batch.bodies, rows, holes, centres, is_level, touches, distance, off_axis)
    ahead = east * holes["heading"][:, 0] + north * holes["heading"][:, 1]
    is_hatch = np.array([hole.kind == "hatch" for hole in openings], bool)
    return Access(touches, distance, off_axis, np.where(is_hatch, up, ahead) > 0, east, north)


@kernel
def _measure_access(
    bodies: Records,
    rows: Indices,
    holes: Records,
    centres: Records,
    is_level: Flags,
    touches: Flags,
    distance: Floats,
    off_axis: Floats,
) -> None:
    for i in range(len(rows)):
        for k in range(len(holes)):
            body, hole = records(bodies)[rows[i]], records(holes)[k]
            distance[i, k] = plan_gap(records(centres)[k], body) if is_level[i, k] else math.inf
            is_near = distance[i, k] < hole.reach + 2 * CONTACT
            touches[i, k] = is_near and plan_gap(hole, body) <= CONTACT + LIMIT
            off_axis[i, k] = math.degrees(_off_axis(hole, body))


@inline
def _off_axis(hole: Body, body: Body) -> float:
    """In radians. A round base needs only one arctangent: that of its nearer tangent."""
    if is_round(body):
        (cos, sin), radius = hole.heading, half_axes(body, 0.0)[0]
        x, y = body.at[0] - hole.at[0], body.at[1] - hole.at[1]
        along, aside = abs(x * cos + y * sin), abs(y * cos - x * sin)
        if aside <= radius:
            return 0.0
        length = math.sqrt(max(x * x + y * y - radius * radius, 0.0))
        return math.atan((aside * length - along * radius) / (along * length + aside * radius))
    ahead = bearing(hole.at, body)
    right, left = breadth(body, hole.at, ahead, 0.0)
    turn = (radians_between(ahead, hole.heading) - (right + left) / 2) % math.pi
    return max(min(turn, math.pi - turn) - (left - right) / 2, 0.0)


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
