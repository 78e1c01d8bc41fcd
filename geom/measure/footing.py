"""Where a base may stand (docs/moves.md, Standing). Every question that needs to know asks here."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Pointer, Records, records
from geom.measure.gaps import Indices, overlap
from geom.measure.ground import CLIMBABLE, IMPASSABLE, Ground, PackedGround, next_underfoot
from geom.measure.surfaces import any_solid, ground_at, highest
from geom.rays.bodies import NOBODY, Body, Plan, outermost
from geom.rays.vectors import Vec
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.packed.standing import look_up
from geom.scene.positions import XY

KERB = 0.25
"""A step this low hinders nobody."""
STEEPEST_SLOPE = 1.75
"""About 60 degrees. Anything steeper is a step."""
HANDHOLD = 0.5
"""A climber needs terrain this near its base."""

_SAMPLES = 8
"""The ground under a base is sampled on a grid with this many points a side."""
_STRIDE = 0.1


class Fault(IntEnum):
    """Why a base may not stand somewhere."""

    NONE = 0
    OFF_TABLE = 1
    CUTS_SOLID = 2
    SEALED_IN = 3
    IMPASSABLE = 4
    IN_THE_AIR = 5
    UNSTABLE = 6
    ON_A_MODEL = 7


class Leeway(NamedTuple):
    """What a game allows beyond standing on open ground."""

    hovers: bool = True
    """An airborne model may stay in the air."""
    hangs: bool = False
    """A model may stop part of the way up a wall."""
    on_climbable: bool = False
    """The top of an impassable piece may be stood on if the piece is climbable."""


def faults_of(packed: PackedScene, table: XY, bodies: Records, leeway: Leeway) -> Indices:
    """(n, 2): each body's `Fault`, and the index in `packed.things` of what to blame, or NOBODY."""

    def list_living() -> Indices:
        return np.flatnonzero(["casualty" not in model.tags for model in packed.models])

    ground, living = PackedGround.of(packed.terrain, table), packed.keep(Fault, list_living)
    found = np.empty((len(bodies), 2), np.int64)
    _find_faults(ground.records, bodies, *leeway, packed.bodies, living, found)
    return found


@kernel
def _find_faults(
    grounds: Records,
    bodies: Records,
    hovers: bool,
    hangs: bool,
    on_climbable: bool,
    others: Records,
    living: Indices,
    found: Indices,
) -> None:
    ground: Ground = records(grounds)[0]
    for i in range(len(bodies)):
        body: Body = records(bodies)[i]
        fault, thing = terrain_fault(ground, body, hovers, hangs, on_climbable)
        for seat in living if fault == Fault.NONE else living[:0]:
            if is_on_model(body, records(others), seat):
                fault, thing = Fault.ON_A_MODEL, ground.first_model + seat
                break
        found[i, 0], found[i, 1] = fault, thing


def supports_of(terrain: PackedTerrain, bodies: Records) -> Indices:
    """The solid that each body rests on, or NOBODY."""
    found = np.empty(len(bodies), np.int64)
    _find_supports(terrain.floors.world, bodies, found)
    return found


@kernel
def _find_supports(worlds: Records, bodies: Records, found: Indices) -> None:
    for i in range(len(bodies)):
        body: Body = records(bodies)[i]
        low, high = body.at[2] - 2 * CONTACT, body.at[2] + CONTACT
        found[i] = highest(records(worlds)[0], body, low, high, CONTACT, math.inf).solid


@inline
def is_on_model(body: Body, others: Pointer[Body], seat: int) -> bool:
    other = others[seat]
    is_near = abs(other.at[0] - body.at[0]) < other.reach + body.reach
    return is_near and seat != body.seat and overlap(body, other)


@step
def terrain_fault(
    ground: Ground, body: Body, hovers: bool, hangs: bool, on_climbable: bool
) -> tuple[Fault, int]:
    """The first thing wrong with where a body is, other models aside, and the thing to blame."""
    x, y, z = body.at
    if not _is_on_table(body, ground.table):
        return Fault.OFF_TABLE, NOBODY
    cut = solid_cut(ground, body)
    if cut != NOBODY:
        return Fault.CUTS_SOLID, cut
    if look_up(ground.obstacles, x, y, z + CONTACT)[0]:
        return Fault.SEALED_IN, any_solid(
            ground.obstacles, body, z, ground.obstacles.solids.size, CONTACT
        )
    thing = next_underfoot(ground, body, IMPASSABLE, NOBODY, -CONTACT, False)
    while on_climbable and 0 <= thing < ground.first_area and ground.traits[thing] & CLIMBABLE:
        thing = next_underfoot(ground, body, IMPASSABLE, thing, -CONTACT, False)
    if thing != NOBODY:
        return Fault.IMPASSABLE, thing
    if hovers or z <= 2 * CONTACT:
        return Fault.NONE, NOBODY
    under = highest(ground.floors, body, z - 2 * CONTACT, z + CONTACT, CONTACT, math.inf)
    if under.solid != NOBODY and _is_stable(ground, body, under.point):
        return Fault.NONE, NOBODY
    if under.solid != NOBODY:
        return Fault.UNSTABLE, under.solid
    soft = any_solid(ground.obstacles, body, z - 2 * CONTACT, z + CONTACT, CONTACT)
    if soft != NOBODY:
        return Fault.UNSTABLE, soft
    if hangs and any_solid(ground.obstacles, body, z + CONTACT, z + body.height, -HANDHOLD) >= 0:
        return Fault.NONE, NOBODY
    return Fault.IN_THE_AIR, NOBODY


@inline
def solid_cut(ground: Ground, body: Body) -> int:
    """A solid that reaches into the body by more than contact allows, or NOBODY."""
    z, inset = body.at[2], CONTACT + LIMIT
    return any_solid(ground.obstacles, body, z + inset, z + body.height - inset, inset)


@inline
def half_extent(body: Body, axis: int) -> float:
    """How far the base reaches along x or y, less what contact allows."""
    return outermost(body, (1.0 - axis, float(axis)), -CONTACT)[axis] - body.at[axis]


@inline
def _is_on_table(body: Body, table: Plan) -> bool:
    for axis in range(2):
        if not half_extent(body, axis) <= body.at[axis] <= table[axis] - half_extent(body, axis):
            return False
    return True


@step
def _is_stable(ground: Ground, body: Body, peak: Vec) -> bool:
    """Whether ground lies under its centre and under half of it. It rests on the point `peak`."""
    x, y, z = body.at
    size = max(body.half_length, body.half_width)
    floor = ground_at(ground.floors, x, y, z - STEEPEST_SLOPE * size - KERB, z + CONTACT)
    if floor == -math.inf or (z - floor > KERB and _hangs_by_its_rim(ground, body, peak, floor)):
        return False
    # On a slope, the ground falls away on one side about as far as it rises on the other.
    low, (cos, sin) = floor - 2 * (z - floor) - KERB, body.heading
    total = _SAMPLES**2 if body.is_square else 52
    held = missed = 0
    for i in range(_SAMPLES**2):
        u, v = (2 * (i // _SAMPLES) + 1) / _SAMPLES - 1, (2 * (i % _SAMPLES) + 1) / _SAMPLES - 1
        if body.is_square or u * u + v * v <= 1:
            u, v = u * body.half_length, v * body.half_width
            there = ground_at(
                ground.floors, x + u * cos - v * sin, y + u * sin + v * cos, low, z + CONTACT
            )
            held, missed = held + (there >= low), missed + (there < low)
            if 2 * held >= total or 2 * missed > total:
                break
    return 2 * held >= total


@step
def _hangs_by_its_rim(ground: Ground, body: Body, peak: Vec, floor: float) -> bool:
    """Whether a sheer step lies between the peak and the floor under the centre. On stairs, which
    go on down behind it, that does no harm."""
    x, y, z = body.at
    apart = max(math.hypot(peak[0] - x, peak[1] - y), LIMIT)
    east, north = (peak[0] - x) / apart, (peak[1] - y) / apart
    count, last, is_sheer = math.ceil(apart / _STRIDE), floor, False
    for i in range(1, count + 1):
        out = apart * i / count
        there = ground_at(ground.floors, x + east * out, y + north * out, last - KERB, z + CONTACT)
        there = z if i == count else max(there, last)
        is_sheer, last = is_sheer or there - last > KERB, there
    if not is_sheer:
        return False
    out = 1.5 * min(body.half_length, body.half_width)
    low = floor - 3 * (z - floor)
    behind = ground_at(ground.floors, x - east * out, y - north * out, low, z + CONTACT)
    return not low <= behind <= floor - (z - floor) / 4
