"""The terrain as one model meets it: what stops it, what holds it up, and what it is in or on."""

import functools
import math
from typing import NamedTuple

import numpy as np

from geom.core.tolerances import CONTACT, INSET, KERB, LIMIT
from geom.ground.stability import CORE, spans_half, support_of
from geom.ground.surfaces import FLOORS_ONLY, as_disc, new_body
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Pointer, Records, Struct, fill, records
from geom.measure.contact import (
    BY_CENTRE,
    OUTSIDE,
    PARTLY,
    Bytes,
    how_far_within,
    rim_meets,
)
from geom.measure.emplacements import walls_round
from geom.measure.open_ways import with_paths_joined
from geom.measure.passages import Passage, Passages
from geom.rays.bodies import NOBODY, Body, Plan
from geom.rays.cuts import reaches_into, upright_sweep
from geom.rays.solids import solids_met
from geom.rays.volumes import Volume
from geom.rays.world import World
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.positions import XY
from geom.scene.terrain import Terrain

IMPASSABLE, CLOSED, DANGEROUS, ROUGH, WATER, CLIMBABLE, HILL, FREE_STANDING = (
    1 << bit for bit in range(8)
)
IGNORED, MARKER, EDGED, PATH, AVOIDED = (1 << bit for bit in range(8, 13))
"""The bits of a piece's traits. The model may not stand on what is IMPASSABLE, nor go over what is
CLOSED. One that is IGNORED costs it nothing to step over. The edge of an EDGED area is a wall.
No ground is rough for a base that is wholly on a PATH. What is AVOIDED is closed by the caller."""
FIRST_PRICED = 16
PRICED = -1 << FIRST_PRICED
"""From here up, each bit is one of the kinds of ground that have a price."""

_BARRED, _ENDLESS = IMPASSABLE | CLOSED, (math.inf, math.inf)
_BITS = {"impassable": _BARRED, "dangerous": DANGEROUS, "rough": ROUGH, "water": WATER}
_BITS |= {"climbable": CLIMBABLE, "hill": HILL, "smooth": HILL}
_BITS |= {"hard": FREE_STANDING, "soft": FREE_STANDING}


class Going(NamedTuple):
    """What the terrain is to one model. Kinds and traits are called labels."""

    barred: frozenset[str] = frozenset()
    """The labels that are impassable to it, though not to all."""
    on_climbable: bool = False
    wobbles: bool = False
    size: int = 0
    """As in `Gait`. Where it may stand depends on no more than these four."""
    priced: tuple[str, ...] = ()
    """A piece has the bit of the first of these labels that it has."""
    belts: frozenset[str] = frozenset()
    """Those of them that are paid for as a whole, steps and all, and only once they are entered."""
    ignores: frozenset[str] = frozenset()
    passes_through: frozenset[str] = frozenset()
    edged: frozenset[str] = frozenset()
    paths: frozenset[str] = frozenset()
    by_touch: bool = False
    steps_over_impassable: bool = False
    closed: frozenset[str] = frozenset()
    """The priced labels on which it has no move. It may go up to them."""
    avoided: frozenset[str] = frozenset()
    """The ids of the pieces that it is to keep off."""

    @property
    def standing(self) -> "Going":
        return Going(self.barred, self.on_climbable, self.wobbles, self.size)


class Ground(Struct):
    """Things are numbered as in `PackedScene.things`: solids, then areas, then models."""

    obstacles: World
    floors: World
    barriers: World
    """The obstacles that stop this model as it moves."""
    supports: World
    """Those, and the floors of the rest."""
    has_open_walls: bool
    """Whether there is any such rest."""
    areas: Pointer[Volume]
    first_area: int
    first_model: int
    traits: Pointer[int]
    sorts: Pointer[int]
    """Of each solid and area. Pieces of one kind, with the same traits, are of one sort."""
    solid_traits: int
    area_traits: int
    """The bits that any solid has, and any area."""
    touched: int
    by_touch: bool
    """The bits that count once a base touches an area; and whether that goes for solids too."""
    rough: int
    """The bits that a PATH takes away."""
    wobbles: bool
    size: int
    passages: Pointer[Passage]
    passage_count: int
    table: Plan


class PackedGround:
    """Owns the arrays behind a `Ground` record."""

    def __init__(self, terrain: PackedTerrain, table: XY, going: Going) -> None:
        solids, areas, sorts = terrain.solid_pieces, terrain.area_pieces, dict[object, int]()
        self._sorts = np.array([sorts.setdefault(p.labels, len(sorts)) for p in (*solids, *areas)])
        of_solids = np.array([_traits_of_solid(piece, going) for piece in solids], np.int64)
        of_areas = np.array([_traits_of_area(piece, going, terrain) for piece in areas], np.int64)
        for traits, pieces in ((of_solids, solids), (of_areas, areas)) if going.avoided else ():
            traits[[piece.id in going.avoided for piece in pieces]] |= AVOIDED
        self.table, self.traits = table, np.concatenate([of_solids, of_areas])
        barriers = supports = terrain.obstacles
        if has_open_walls := bool(going.passes_through & terrain.labels):
            is_open = np.array([bool(p.labels & going.passes_through) for p in solids], bool)
            barriers = terrain.caster(barriers.blocks * ~is_open)
            floors = terrain.floors.blocks * FLOORS_ONLY
            supports = terrain.caster(np.where(is_open, floors, barriers.blocks))
        zones = with_paths_joined(terrain, going.paths) if going.paths & terrain.labels else terrain
        self._owned = terrain.obstacles, terrain.floors, barriers, supports, terrain.volumes, zones
        entered = going.belts | going.closed
        paced = sum(1 << i for i, label in enumerate(going.priced) if label not in entered)
        self.records = np.zeros(1, Ground.dtype)
        put = functools.partial(fill, self.records[0])
        put(obstacles=terrain.obstacles.record, floors=terrain.floors.record, table=table)
        put(barriers=barriers.record, supports=supports.record, has_open_walls=has_open_walls)
        put(areas=zones.volumes, first_area=len(solids), first_model=len(self.traits))
        put(traits=self.traits, solid_traits=np.bitwise_or.reduce(of_solids), sorts=self._sorts)
        put(
            area_traits=np.bitwise_or.reduce(of_areas),
            by_touch=going.by_touch,
            wobbles=going.wobbles,
        )
        self._passages = passages = Passages.of(terrain).records
        put(size=going.size, passages=passages, passage_count=len(passages))
        rough = (1 << i for i, label in enumerate(going.priced, FIRST_PRICED) if label == "rough")
        put(rough=ROUGH | sum(rough))
        put(touched=paced << FIRST_PRICED | (DANGEROUS | AVOIDED) * going.by_touch)

    @staticmethod
    def of(terrain: PackedTerrain, table: XY = _ENDLESS, going: Going = Going()) -> "PackedGround":
        return terrain.keep((Ground, table, going), lambda: PackedGround(terrain, table, going))


@functools.lru_cache(1024)
def _traits_of(labels: frozenset[str], going: Going) -> int:
    """To ignore `rough` is to ignore just that. To ignore any other is to ignore the piece."""
    bits = sum({_BITS.get(label, 0) for label in labels - (going.ignores & {"rough"})})
    if labels & (going.ignores - {"rough"}):
        return bits & ~ROUGH | IGNORED
    for index, label in enumerate(going.priced, FIRST_PRICED):
        if label in labels - going.ignores:
            return bits | 1 << index | IGNORED * (label in going.belts)
    return bits


def _traits_of_solid(piece: Terrain, going: Going) -> int:
    bits = _traits_of(piece.labels, going)
    bits &= ~_BARRED if going.on_climbable and bits & CLIMBABLE else -1
    bits &= ~CLOSED if going.steps_over_impassable else -1
    return bits | _BARRED * bool(piece.labels & going.barred)


def _traits_of_area(piece: Terrain, going: Going, terrain: PackedTerrain) -> int:
    bits, barred = _traits_of(piece.labels, going), piece.labels & going.barred
    if piece.walled_traits and walls_round(terrain, piece):
        barred -= piece.walled_traits  # Its walls are what bars a model, and not the inside.
    elif piece.labels & going.edged and not bits & IGNORED:
        bits |= EDGED
    bits |= PATH * bool(piece.labels & going.paths)
    return bits | _BARRED * bool(barred) | MARKER * piece.is_marker


@step
def underfoot(ground: Ground, body: Body, wanted: int, blamed: int, after: int) -> tuple[int, int]:
    """Which of the `wanted` traits a base has under it; and the first thing after another that
    gives it one of those that are `blamed`, or NOBODY."""
    found, first, world, z = 0, ground.first_model, ground.floors, body.at[2]
    for thing in range(ground.first_area, ground.first_model if ground.area_traits & wanted else 0):
        bits, area = ground.traits[thing] & wanted, ground.areas[thing - ground.first_area]
        how_far = how_far_in_area(ground, thing, body) if bits else OUTSIDE
        if how_far == PARTLY and bits & ~ground.touched and not rim_meets(area, body, -INSET):
            bits &= ground.touched
        if bits & PATH and (how_far < BY_CENTRE or rim_meets(area, body, -INSET)):
            bits &= ~PATH
        if how_far != OUTSIDE:
            found |= bits
            first = thing if bits & blamed and after < thing < first else first
    if ground.solid_traits & wanted:
        high = z + body.base_height + 2 * CONTACT
        for index in solids_met(world.solids, upright_sweep(world.solids, body, z - CONTACT, high)):
            if ground.traits[index] & wanted & (~found | blamed):  # It may add something.
                bits = _given_by_solid(ground, int(index), body) & wanted
                found |= bits
                first = index if bits & blamed and after < index < first else first
    found &= ~(ground.rough | PATH) if found & PATH else -1
    return found, first if first < ground.first_model and found & blamed else NOBODY


@inline
def first_underfoot(ground: Ground, body: Body, trait: int) -> int:
    return underfoot(ground, body, trait | PATH * (trait == ROUGH), trait, NOBODY)[1]


@step
def _given_by_solid(ground: Ground, index: int, body: Body) -> int:
    """Its traits, if the base is in it or on it. A floor that is flush with its top, such as a
    bridge over a river's tile, takes away those that the floor lacks."""
    world, z, bits = ground.floors, body.at[2], ground.traits[index]
    solid, high = world.solids.solid[index], z + body.base_height + CONTACT
    if reaches_into(solid, body, -INSET, z + CONTACT, z + 2 * CONTACT):
        return bits
    is_touched = ground.by_touch and reaches_into(solid, body, INSET, z + CONTACT, high + LIMIT)
    touched = bits & ground.touched if is_touched else 0
    low, high = z - CONTACT, z + CONTACT
    if not reaches_into(solid, body, -INSET, low, high):
        return touched
    if bits & PRICED and bits & (IGNORED | WATER) == IGNORED:  # A belt, such as stairs, is no tile.
        return bits
    for other in solids_met(world.solids, upright_sweep(world.solids, body, low, high)):
        floor, differs = world.solids.solid[other], bits & ~ground.traits[other]
        if differs and world.blocks[other] and reaches_into(floor, body, -INSET, low, high):
            goes_on_up = reaches_into(floor, body, -INSET, high, high + CONTACT)
            bits &= -1 if goes_on_up else ground.traits[other]
    return bits | touched


@step
def how_far_in_area(ground: Ground, thing: int, body: Body) -> int:
    """As `how_far_within`, but minding floors. A base is not in an area if it is on a floor that
    is over it, cracks and all, or is flush with its top and of another sort. One with only its rim
    on such a floor is."""
    area, z = ground.areas[thing - ground.first_area], body.at[2]
    how_far, top, world = how_far_within(body, area, KERB + LIMIT), area.high[2], ground.floors
    if how_far == OUTSIDE or not is_at_its_top(area, z):
        return how_far
    core, low = as_disc(new_body()[0], body.at, CORE), max(top - CONTACT, area.low[2] + CONTACT)
    is_above, is_centred = z > top + CONTACT, how_far >= BY_CENTRE or rim_meets(area, core, 0.0)
    if is_above and not (is_centred and support_of(world, body).solid != NOBODY):
        return OUTSIDE
    for index in solids_met(world.solids, upright_sweep(world.solids, core, low, z + CONTACT)):
        counts = world.blocks[index] and (is_above or ground.sorts[index] != ground.sorts[thing])
        if counts and reaches_into(world.solids.solid[index], core, 0.0, low, z + CONTACT):
            return OUTSIDE
    is_bridged = is_above and spans_half(world, body, top + CONTACT, z + CONTACT)
    return OUTSIDE if is_bridged else how_far


@inline
def is_at_its_top(area: Volume, z: float) -> bool:
    """Whether it takes a look at the floor to tell if a base at this height is in the area."""
    return max(area.high[2] - CONTACT, area.low[2] + CONTACT) < z <= area.high[2] + KERB + LIMIT


@kernel
def meet_areas(grounds: Records, batch: Records, within: Bytes) -> None:
    """Fill (bodies, areas) with how far each base is in each."""
    ground: Ground = records(grounds)[0]
    for i in range(len(batch)):
        for j in range(within.shape[1]):
            within[i, j] = how_far_in_area(ground, ground.first_area + j, records(batch)[i])
