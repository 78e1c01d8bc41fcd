"""A batch of bodies in a scene, and how each meets the terrain."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, KERB, STEEPEST_SLOPE
from geom.jit.structs import Records
from geom.measure import contact
from geom.measure.gaps import Indices
from geom.measure.underfoot import PackedGround, meet_areas
from geom.rays.batches import blocked_upright
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.scene.packed.body_arrays import joined
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import Zones
from geom.scene.region import Region
from geom.scene.terrain import Area

Flags = NDArray[np.bool_]
RegionNumber = Callable[[Region], int | None]


class BodyBatch:
    """The bodies that one question is about. Unlike a `PackedScene`, it may hold supposed ones.

    The scene's models come first, in order. Then come spots, and copies of models put elsewhere.
    """

    def __init__(self, packed: PackedScene, bodies: Records) -> None:
        self.packed = packed
        self.bodies = bodies
        self._kept: dict[object, NDArray[Any]] = {}

    @staticmethod
    def of(packed: PackedScene) -> "BodyBatch":
        """Just the scene's models. It is cached, so each fact is worked out once for a scene."""
        return packed.keep(BodyBatch, lambda: BodyBatch(packed, packed.bodies))

    def joined_by(self, *more: Records) -> "BodyBatch":
        return BodyBatch(self.packed, joined([self.bodies, *more]))

    @lazy
    def seats(self) -> Indices:
        """Like the next two, a copy, which is several times quicker to index than a field."""
        return self.bodies["seat"].copy()

    @lazy
    def floors(self) -> Floats:
        return self.bodies["at"][:, 2].copy()

    @lazy
    def heights(self) -> Floats:
        return self.bodies["height"].copy()

    @lazy
    def is_crowded(self) -> Flags:
        return self.bodies["is_crowded"] > 0

    @lazy
    def within(self) -> contact.Bytes:
        """(bodies, area pieces): how far each base is within each area."""
        terrain = self.packed.terrain
        within = np.zeros((len(self.bodies), len(terrain.area_pieces)), np.uint8)
        if within.size:
            meet_areas(PackedGround.of(terrain).records, self.bodies, within)
        return within

    def in_any(self, how_far: int, label: str) -> Flags:
        """(bodies,): whether each is at least `how_far` within an area of this kind or trait."""
        if (key := (how_far, label)) not in self._kept:
            chosen = [piece.is_a(label) for piece in self.packed.terrain.area_pieces]
            within = self.within[:, np.array(chosen, bool)]
            self._kept[key] = within.max(axis=1, initial=contact.OUTSIDE) >= how_far
        return self._kept[key]

    def models_in_any(self, how_far: int, label: str) -> Flags:
        """The same, but never for a spot."""
        if (key := (how_far, label, NOBODY)) not in self._kept:
            self._kept[key] = self.in_any(how_far, label) & (self.seats != NOBODY)
        return self._kept[key]

    def touching_any(self, label: str) -> Flags:
        """(bodies,): whether each base touches the solid of any piece with this kind or trait."""
        chosen = np.array([piece.is_a(label) for piece in self.packed.terrain.solid_pieces], bool)
        if not chosen.any():
            return np.zeros(len(self.bodies), bool)
        return np.asarray(self._bases_touch[:, chosen].any(axis=1))

    def standing_on_any(self, label: str) -> Flags:
        """(bodies,): whether each base touches such a piece, and has it just under its centre."""
        found, terrain = self.touching_any(label), self.packed.terrain
        if found.any():
            chosen = [piece.is_a(label) for piece in terrain.solid_pieces]
            caster = terrain.keep((BodyBatch, label), lambda: terrain.caster(chosen))
            starts = self.bodies["at"][found] + (0, 0, CONTACT)
            depths = STEEPEST_SLOPE * self.bodies["reach"][found] + KERB
            found[found] = blocked_upright(caster, starts, starts[:, 2] - depths)
        return found

    @lazy
    def _bases_touch(self) -> Flags:
        return self.meeting(contact.BASE_TOUCHES, slice(None))

    def in_regions(self, number: RegionNumber) -> Indices:
        """(bodies,): the number of the first numbered region that holds each centre, or -1."""

        def numbered() -> tuple[Zones, Indices]:
            regions = [each for each in self.packed.regions.values() if number(each) is not None]
            zones = Zones([Area(each.footprint, 0, math.inf) for each in regions])
            return zones, np.array([*map(number, regions), -1])

        if number not in self._kept:
            zones, numbers = self.packed.keep(number, numbered)
            self._kept[number] = numbers[first_zone(zones, self.bodies)]
        return self._kept[number]

    def meeting(self, how: int, rows: slice) -> Flags:
        """(rows, solid pieces): whether each body meets each solid as `how` says."""
        terrain, bodies = self.packed.terrain, self.bodies[rows]
        met = np.zeros((len(bodies), len(terrain.solid_pieces)), np.bool_)
        contact.meet_solids(terrain.bare.world, bodies, how, met)
        return met


def first_zone(zones: Zones, bodies: Records) -> Indices:
    """(bodies,): the first zone that holds each centre, or -1."""
    holds = _how_far_within(zones.volumes, bodies) >= contact.BY_CENTRE
    return np.asarray(np.column_stack([~holds.any(axis=1), holds]).argmax(axis=1) - 1)


def wholly_within(zones: Zones, bodies: Records) -> Flags:
    """(bodies,): whether all of each base is in one of the zones."""
    return np.asarray((_how_far_within(zones.volumes, bodies) == contact.WHOLLY).any(axis=1))


def _how_far_within(volumes: Records, bodies: Records) -> contact.Bytes:
    within = np.zeros((len(bodies), len(volumes)), np.uint8)
    if len(volumes):
        contact.meet_zones(volumes, bodies, within)
    return within
