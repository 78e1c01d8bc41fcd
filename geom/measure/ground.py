"""The terrain as a base meets it: what stops it, what holds it up, and what is underfoot."""

from collections.abc import Set

import numpy as np

from geom.core.tolerances import CONTACT
from geom.jit.decorators import inline, step
from geom.jit.structs import Pointer, Struct, address
from geom.measure.contact import rim_meets
from geom.measure.emplacements import WALLED, walls_round
from geom.rays.bodies import NOBODY, Body, Plan
from geom.rays.cuts import reaches_into
from geom.rays.plumb import plumb
from geom.rays.solids import solids_met, sweep
from geom.rays.volumes import Volume, covers
from geom.rays.world import World
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.packed.standing import upright_sweep
from geom.scene.positions import XY
from geom.scene.terrain import Terrain

ROUGH, IMPASSABLE, DANGEROUS, CLIMBABLE, WATER, HILL, FREE_STANDING, IGNORED = (
    1 << bit for bit in range(8)
)
BARRED, MARKER, WIRE, DUGOUT = (1 << bit for bit in range(8, 12))
"""The bits of a piece's traits. A piece that is IGNORED costs the mover nothing to step over. One
that is BARRED is impassable to this mover, even if it can step over or climb such pieces. A
DUGOUT is an emplacement whose only wall is the edge of its area."""

KERB = 0.25
"""A step this low hinders nobody."""

_BITS = {
    "rough": ROUGH,
    "impassable": IMPASSABLE,
    "dangerous": DANGEROUS,
    "climbable": CLIMBABLE,
    "water": WATER,
    "wire": WIRE,
    "hill": HILL,
    "smooth": HILL,
    "hard": FREE_STANDING,
    "soft": FREE_STANDING,
}


class Ground(Struct):
    """Things are numbered as in `PackedScene.things`: solids, then areas, then models."""

    obstacles: World
    floors: World
    areas: Pointer[Volume]
    first_area: int
    first_model: int
    traits: Pointer[int]
    """Of each solid and area."""
    solid_traits: int
    area_traits: int
    """The bits that any solid has, and any area."""
    table: Plan


class PackedGround:
    """Owns the arrays behind a `Ground` record, for a mover that `ignores` some kinds and traits
    of ground, and is `barred` from others. The solids at the indices in `rough` are rough to it,
    whatever their traits."""

    def __init__(
        self,
        terrain: PackedTerrain,
        table: XY,
        ignores: Set[str],
        barred: Set[str],
        rough: Set[int] = frozenset(),
    ) -> None:
        first_area = len(terrain.solid_pieces)
        pieces = (*terrain.solid_pieces, *terrain.area_pieces)
        self.traits = np.array([_traits_of(piece, ignores, barred) for piece in pieces], np.int64)
        for index in rough:
            if "rough" not in ignores and not self.traits[index] & (HILL | IGNORED):
                self.traits[index] |= ROUGH
        for index, piece in enumerate(terrain.area_pieces, first_area):
            if not piece.traits & WALLED:
                continue
            if walls_round(terrain, piece):  # They are what bars a mover, and not the inside.
                self.traits[index] = _traits_of(piece, ignores, barred - WALLED)
            elif not self.traits[index] & IGNORED:
                self.traits[index] |= DUGOUT
        self._owned = terrain.obstacles, terrain.floors, terrain.volumes
        row = Ground.record(
            obstacles=terrain.obstacles.record,
            floors=terrain.floors.record,
            areas=address(terrain.volumes),
            first_area=first_area,
            first_model=len(pieces),
            traits=address(self.traits),
            solid_traits=np.bitwise_or.reduce(self.traits[:first_area], initial=0),
            area_traits=np.bitwise_or.reduce(self.traits[first_area:], initial=0),
            table=table,
        )
        self.records = np.array([row], Ground.dtype)

    @staticmethod
    def of(
        terrain: PackedTerrain,
        table: XY,
        ignores: Set[str] = frozenset(),
        barred: Set[str] = frozenset(),
        rough: Set[int] = frozenset(),
    ) -> "PackedGround":
        given = table, ignores, barred, rough
        if (found := terrain.kept.get(key := (PackedGround, *given))) is None:
            found = terrain.kept.setdefault(key, PackedGround(terrain, *given))
        ground: PackedGround = found
        return ground


def _traits_of(piece: Terrain, ignores: Set[str], barred: Set[str]) -> int:
    labels = {piece.kind, *piece.traits}
    bits = sum({_BITS.get(label, 0) for label in labels})
    if ignored := labels & ignores:
        bits = bits & ~ROUGH if ignored == {"rough"} else bits & ~(ROUGH | WIRE) | IGNORED
    if labels & barred:
        bits |= IMPASSABLE | BARRED
    return bits | MARKER if piece.is_marker else bits


@step
def next_underfoot(
    ground: Ground, body: Body, trait: int, after: int, grow: float, by_touch: bool
) -> int:
    """The first thing after another that has a trait, and that the grown base is in or rests on.

    With `by_touch`, touching the side of a solid counts too. It is NOBODY if there is none.
    """
    found, world, z = ground.first_model, ground.floors, body.at[2]
    if ground.solid_traits & trait and after + 1 < ground.first_area:
        reach, top = (CONTACT * 1.0001, z + body.base_height) if by_touch else (-CONTACT, z)
        for index in solids_met(
            world.solids, upright_sweep(world, body, z - CONTACT, top + CONTACT)
        ):
            if after < index < found and ground.traits[index] & trait:
                solid = world.solids.solid[index]
                if reaches_into(solid, body, reach, z - CONTACT, top + CONTACT) and (
                    reaches_into(solid, body, reach, z + CONTACT, top + 2 * CONTACT)
                    or not _is_floored_over(ground, body, trait)
                ):
                    found = index
    for index in range(
        max(after + 1, ground.first_area), found if ground.area_traits & trait else 0
    ):
        area = ground.areas[index - ground.first_area]
        if ground.traits[index] & trait and _is_in(ground, area, body, grow, trait):
            return index
    return found if found < ground.first_model else NOBODY


@inline
def _is_in(ground: Ground, area: Volume, body: Body, grow: float, trait: int) -> bool:
    """A floor over an area, even flush with its top, is not in it. A base that has only its rim on
    a low floor, and its centre over the area, is."""
    x, y, z = body.at
    if z > area.high[2] + KERB or z + max(body.height - CONTACT, CONTACT) < area.low[2]:
        return False
    for axis in range(2):
        reach = body.reach + CONTACT
        if not area.low[axis] - reach <= body.at[axis] <= area.high[axis] + reach:
            return False
    is_over, top = covers(area, x, y), area.high[2]
    if not (is_over or rim_meets(area, body, grow)):
        return False
    if z < top - CONTACT or z <= area.low[2] + CONTACT:
        return True
    if is_over:
        return not _has_floor(
            ground,
            x,
            y,
            max(top - CONTACT, area.low[2] + CONTACT),
            z + CONTACT,
            trait,
            z > top + CONTACT,
        )
    return z <= top + CONTACT and not _is_floored_over(ground, body, trait)


@step
def _has_floor(
    ground: Ground, x: float, y: float, low: float, high: float, trait: int, any_will_do: bool
) -> bool:
    """Whether a floor without the trait lies over a point between two heights."""
    world = ground.floors
    for index in solids_met(world.solids, sweep(world.solids, (x, y, low), (x, y, high), 0.0)):
        counts = world.blocks[index] and (any_will_do or not ground.traits[index] & trait)
        if counts and plumb(world.solids.solid[index], x, y, low, high, True).surfaces:
            return True
    return False


@step
def _is_floored_over(ground: Ground, body: Body, trait: int) -> bool:
    """Whether the base rests on a floor without the trait, such as a bridge flush with a river."""
    world, low, high = ground.floors, body.at[2] - CONTACT, body.at[2] + CONTACT
    for index in solids_met(world.solids, upright_sweep(world, body, low, high)):
        is_plain = world.blocks[index] and not ground.traits[index] & trait
        if is_plain and reaches_into(world.solids.solid[index], body, -CONTACT, low, high):
            return True
    return False
