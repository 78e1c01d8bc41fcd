"""Where a piece comes to rest when it is put down at a point of the plan."""

import itertools
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from geom.core.tolerances import CONTACT
from geom.meshes import frames
from geom.scene.editing.perches import Perch, free_perches, is_buried, nearest, perches_on, spot
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.positions import XY, Position
from geom.scene.resting.ledges import (
    Ledge,
    drawn_in,
    foot_of,
    heights_of,
    ledges_of,
)
from geom.scene.resting.settling import supports_first
from geom.scene.resting.unsound import neighbours, reaches
from geom.scene.terrain import Terrain

HEADROOM = 1.4
"""That a model of the usual height needs."""
_INTO_A_BANK = 0.1
"""The share of a building's foot that must be over a slope, for it to count as dug into that."""
_RINGS, _BEARINGS = 4, range(0, 360, 30)
"""Of the places that a piece may slide to."""


class Footing(NamedTuple):
    """How a piece stood before it was picked up."""

    height: float = 0.0
    """Of the floor that it was on or in. Of its own foot, if it was aloft."""
    dug_into: Perch | None = None
    bottom: float = 0.0
    is_aloft: bool = False
    is_held: bool = False
    """Aloft, by something that it touches."""


def others_than(terrain: PackedTerrain, names: Collection[str]) -> list[Terrain]:
    """Without those pieces, or any that they carry."""
    load = {*names}
    for name in supports_first(terrain.by_id):
        if terrain.by_id[name].rests_on in load:
            load.add(name)
    return [piece for piece in terrain.pieces if piece.id not in load]


def footing_of(piece: Terrain, terrain: PackedTerrain) -> Footing:
    (bottom, top), others = heights_of(piece), others_than(terrain, [piece.id])
    is_given = piece.form.at.z is not None and bool(piece.rests_on or piece.at[2])
    is_given |= piece.kind == "hill" and not piece.rests_on  # It may run into another on purpose.
    if not (is_given or piece.rests_on or bottom > CONTACT):
        return Footing(max(bottom, 0.0))
    perches = free_perches(others, drawn_in(foot_of(piece)), top - bottom)
    if abs(nearest(perches, bottom).height - bottom) <= CONTACT:
        return Footing(bottom)
    for perch in perches if is_given else ():
        if perch.is_lowest and perch.rank < bottom + CONTACT < perch.height:
            return Footing(perch.height, perch, bottom)
    if bottom < 0 or not piece.solid:
        return Footing(bottom, is_aloft=bottom > 0 and is_given)
    is_held = any(reaches(piece, other) for other in neighbours(terrain, piece) if other in others)
    return Footing(bottom, is_aloft=True, is_held=is_held)


def dug_as_before(bottom: float, old: Ledge, new: Ledge) -> float:
    """The height of a foot that was dug into one ledge, on another. One that was dug in just enough
    to sit on a slope still is. Any other is as far below the highest ground as it was."""
    if old.lowest < old.highest - CONTACT and abs(bottom - old.lowest) < 1e-3:
        return new.lowest
    return max(new.highest - (old.highest - bottom), min(bottom, 0.0))


class Place:
    """A piece over a point of the plan, with the floor that it would take there."""

    def __init__(self, piece: Terrain, xy: XY, others: list[Terrain], wanted: float) -> None:
        form = piece.form.model_copy(update={"at": Position(*xy), "rests_on": None})
        self.xy, self.piece = xy, Terrain(form, piece.placed and piece.placed.shape)
        self.bottom, top = heights_of(self.piece)
        self.room = top - self.bottom
        self.perches = free_perches(others, drawn_in(foot_of(self.piece)), self.room)
        self.perch = nearest(self.perches, wanted)

    def fields(self, foot: float | None = None) -> dict[str, Any]:
        """With its foot at a height, or else on its perch."""
        support = self.perch.support
        if foot is None or abs(foot - self.perch.height) < 1e-6:
            if support:
                return self.perch.fields(self.xy)
            foot = 0.0
        z, is_dug_in = round(foot - self.bottom, 6), support and foot < self.perch.height
        at = [*self.xy, z] if z or is_dug_in else [*self.xy]
        return {"at": at, "rests_on": support.id if support and is_dug_in else None}

    @property
    def overhangs(self) -> bool:
        """Whether it needs level ground, and has not got it."""
        (highest, lowest), support = self.perch.ledge, self.perch.support
        if not (support and self.piece.solid and self.piece.is_obstacle):
            return False
        return highest - lowest > CONTACT and (_is_slope(support) or self.piece.is_storeyed)

    def may_be_dug_into(self, perch: Perch) -> bool:
        """Whether, sunk to the lowest ground under it, it would show above a slope and have
        headroom in its doors."""
        (highest, lowest), support = perch.ledge, perch.support
        if not (support and _is_slope(support)) or highest - lowest >= self.room:
            return False
        for door in self.piece.openings:
            if door.kind == "door" and not door.floor:
                ground = ledges_of(support, spot(door.centre[:2]), 0)
                if ground and ground[0].highest - lowest > max(door.height - HEADROOM, CONTACT):
                    return False
        return True

    def misses(self, height: float) -> bool:
        """Whether it is over a piece that has a floor at this height, but cannot have that."""
        support = self.perch.support
        floors = [support.at[2] + z for z in support.floor_heights] if support else []
        is_there = len(floors) > 1 and any(abs(z - height) <= CONTACT for z in floors)
        return is_there and abs(self.perch.height - height) > CONTACT


def put_piece(
    piece: Terrain, was: Footing, others: list[Terrain], xy: XY, near: float | None, snap: float
) -> dict[str, Any]:
    """Its `at` and `rests_on`, on the floor nearest `near`, or else nearest its own."""
    wanted = was.height if near is None else near
    if was.is_held:
        stays_aloft = _is_held_at(piece, xy, was.height, others)
    else:
        stays_aloft = was.is_aloft and near is None
    if stays_aloft:
        place = Place(piece, xy, others, was.height)
        is_inside = is_buried(was.height, place.perches, place.room)
        if not is_inside and abs(place.perch.height - was.height) > CONTACT:
            return place.fields(was.height) | {"rests_on": None}
        return place.fields()
    place = Place(piece, xy, others, wanted)
    if not place.perch.support:
        if (snap or piece.form.at.z == 0) and (dug_in := _in_a_bank(place, others)):
            return dug_in
        is_sunk = piece.at[2] + place.bottom < 0 and not piece.rests_on and was.height <= 0
        return place.fields(piece.at[2] + place.bottom if is_sunk else None)
    if dug := was.dug_into:
        is_same = dug.support and dug.support.id == place.perch.support.id
        foot = dug_as_before(was.bottom, dug.ledge, place.perch.ledge)
        is_kept = place.perch.is_lowest and (is_same or _is_slope(place.perch.support))
        if is_kept and not (snap and foot == place.perch.ledge.lowest < place.perch.height):
            return place.fields(foot)
    return (
        _seated(place, _around(piece, xy, snap, others, wanted), wanted) if snap else place.fields()
    )


def _is_held_at(piece: Terrain, xy: XY, foot: float, others: list[Terrain]) -> bool:
    at = Position(*xy, piece.at[2] + foot - heights_of(piece)[0])
    form = piece.form.model_copy(update={"at": at, "rests_on": None})
    there = Terrain(form, piece.placed and piece.placed.shape)
    return any(other.solid and reaches(there, other) for other in others)


def _in_a_bank(place: Place, others: list[Terrain]) -> dict[str, Any] | None:
    """A building that is mostly on the table is dug into the slope under the rest of it."""
    if not place.piece.is_storeyed:
        return None
    foot = drawn_in(foot_of(place.piece))
    slopes = (other for other in others if other.solid and other.is_obstacle and _is_slope(other))
    banks = (slope for slope in slopes if (slope.shadow & foot).area > _INTO_A_BANK * foot.area)
    for perch in perches_on(banks, foot, place.room):
        if not perch.ledge.lowest and place.may_be_dug_into(perch):
            return {"at": [*place.xy, 0], "rests_on": perch.support and perch.support.id}
    return None


def _seated(place: Place, around: Iterable[Place], wanted: float) -> dict[str, Any]:
    """Slid clear of a wall or onto level ground, or else dug into its slope."""
    if not (place.overhangs or place.misses(wanted)):
        return place.fields()
    near, again = itertools.tee(p for p in around if p.perch.support is place.perch.support)
    if level := next((p for p in near if not (p.overhangs or p.misses(wanted))), None):
        return level.fields()
    dug = next((p for p in (place, *again) if p.overhangs and p.may_be_dug_into(p.perch)), None)
    return dug.fields(dug.perch.ledge.lowest) if dug else place.fields()


def _around(
    piece: Terrain, xy: XY, snap: float, others: list[Terrain], wanted: float
) -> Iterator[Place]:
    for ring, (east, north) in itertools.product(range(_RINGS), map(frames.heading, _BEARINGS)):
        far = snap * (ring + 1) / _RINGS
        yield Place(
            piece, (round(xy[0] + far * east, 3), round(xy[1] + far * north, 3)), others, wanted
        )


def _is_slope(piece: Terrain) -> bool:
    return piece.kind == "hill" or piece.is_a("smooth")
