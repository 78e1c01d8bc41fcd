"""Where a base may stand (docs/geometry.md, Standing). Every question about that asks here."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Pointer, Records, records
from geom.measure.body_batch import Flags
from geom.measure.gaps import Indices, overlap
from geom.measure.ground import CLIMBABLE, IMPASSABLE, KERB, Ground, PackedGround, next_underfoot
from geom.measure.surfaces import Surface, any_solid, ground_at, highest
from geom.rays.bodies import NOBODY, Body, Plan, is_round, outermost
from geom.rays.columns import triangles_in
from geom.rays.cuts import around_body, highest_point, reaches_into
from geom.rays.shapes import Solid, is_landscape, world_triangle
from geom.rays.solids import solids_met
from geom.rays.vectors import Vec, cross, minus
from geom.rays.world import World
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.packed.standing import highest_ground, look_up, upright_sweep
from geom.scene.positions import XY

STEEPEST_SLOPE = 1.75
"""About 60 degrees. Anything steeper is a step."""
HANDHOLD = 0.5
"""A climber needs terrain this near its base."""

_SAMPLES = 8
"""The ground under a base is sampled on a grid with this many points a side."""
_STRIDE = 0.1
"""Steps are looked for at points this far apart."""
_LEAST_RISER = 0.2
"""A rise of more than this in one stride is a stair, and no slope."""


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


def faults_of(
    packed: PackedScene,
    table: XY,
    bodies: Records,
    leeway: Leeway,
    barred: frozenset[str] = frozenset(),
) -> Indices:
    """(n, 2): each body's `Fault`, and the index in `packed.things` of what to blame, or NOBODY."""

    def list_living() -> Flags:
        return np.array(["casualty" not in model.tags for model in packed.models], np.bool_)

    ground = PackedGround.of(packed.terrain, table, barred=barred)
    is_living = packed.keep(Fault, list_living)
    found = np.empty((len(bodies), 2), np.int64)
    _find_faults(ground.records, bodies, *leeway, packed.bodies, is_living, found)
    return found


@kernel
def _find_faults(
    grounds: Records,
    bodies: Records,
    hovers: bool,
    hangs: bool,
    on_climbable: bool,
    others: Records,
    is_living: Flags,
    found: Indices,
) -> None:
    ground: Ground = records(grounds)[0]
    for i in range(len(bodies)):
        body: Body = records(bodies)[i]
        fault, thing = terrain_fault(ground, body, hovers, hangs, on_climbable)
        needs_room = fault == Fault.NONE and (body.seat == NOBODY or is_living[body.seat])
        for seat in range(len(others) if needs_room else 0):
            if is_living[seat] and is_on_model(body, records(others), seat):
                fault, thing = Fault.ON_A_MODEL, ground.first_model + seat
                break
        found[i, 0], found[i, 1] = fault, thing


def misplacings(packed: PackedScene, table: XY) -> Flags:
    """(models, 3): whether each is off the table, inside a solid that it could stand on, and
    overlapping any model, a casualty too. Unlike faults, none of these hides another."""
    found = np.zeros((len(packed.models), 3), np.bool_)
    _find_misplacings(PackedGround.of(packed.terrain, table).records, packed.bodies, found)
    return found


@kernel
def _find_misplacings(grounds: Records, bodies: Records, found: Flags) -> None:
    ground: Ground = records(grounds)[0]
    for i in range(len(bodies)):
        body: Body = records(bodies)[i]
        x, y, z = body.at
        found[i, 0] = not is_on_table(body, ground.table)
        found[i, 1] = look_up(ground.floors, x, y, z + CONTACT)[0]
        for seat in range(len(bodies)):
            found[i, 2] |= is_on_model(body, records(bodies), seat)


def supports_of(terrain: PackedTerrain, bodies: Records) -> Indices:
    """The solid that each body rests on, or NOBODY."""
    found = np.empty(len(bodies), np.int64)
    _find_supports(terrain.floors.world, bodies, found)
    return found


@kernel
def _find_supports(worlds: Records, bodies: Records, found: Indices) -> None:
    for i in range(len(bodies)):
        body: Body = records(bodies)[i]
        found[i] = _support(records(worlds)[0], body, body.at[2]).solid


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
    if not is_on_table(body, ground.table):
        return Fault.OFF_TABLE, NOBODY
    cut = solid_cut(ground, body)
    if cut != NOBODY and not _is_dug_into_a_slope(ground, body):
        return Fault.CUTS_SOLID, cut
    return footing_fault(ground, body, hovers or cut != NOBODY, hangs, on_climbable)


@step
def footing_fault(
    ground: Ground, body: Body, is_held: bool, hangs: bool, on_climbable: bool
) -> tuple[Fault, int]:
    """The rest of `terrain_fault`, for a body that is on the table and cuts no solid. One that
    `is_held` flies, or is already known to be stable."""
    (x, y, z), sky = body.at, ground.obstacles.solids.size
    if look_up(ground.obstacles, x, y, z + CONTACT)[0]:
        return Fault.SEALED_IN, any_solid(ground.obstacles, body, z, sky, CONTACT)
    thing = next_underfoot(ground, body, IMPASSABLE, NOBODY, -CONTACT, False)
    while on_climbable and 0 <= thing < ground.first_area and ground.traits[thing] & CLIMBABLE:
        thing = next_underfoot(ground, body, IMPASSABLE, thing, -CONTACT, False)
    if thing != NOBODY:
        return Fault.IMPASSABLE, thing
    if is_held or z <= 2 * CONTACT:
        return Fault.NONE, NOBODY
    under = _support(ground.floors, body, z)
    if under.solid != NOBODY and _is_stable(ground, body, under):
        return Fault.NONE, NOBODY
    if under.solid != NOBODY:
        return Fault.UNSTABLE, under.solid
    soft = any_solid(ground.obstacles, body, z - 2 * CONTACT, z + CONTACT, CONTACT)
    if soft != NOBODY:
        return Fault.UNSTABLE, soft
    if hangs and _has_handhold(ground, body):
        return Fault.NONE, NOBODY
    return Fault.IN_THE_AIR, NOBODY


@inline
def solid_cut(ground: Ground, body: Body) -> int:
    """A solid that reaches into the body by more than contact allows, or NOBODY."""
    return _cut_at(ground, body, body.at[2])


@inline
def _cut_at(ground: Ground, body: Body, z: float) -> int:
    inset = CONTACT + LIMIT
    return any_solid(ground.obstacles, body, z + inset, z + body.height - inset, inset)


@inline
def greatest_rise(body: Body) -> float:
    """How far above the ground at its centre a base may rest."""
    length, width = body.half_length, body.half_width
    size = math.hypot(length, width) if body.is_square else max(length, width)
    return STEEPEST_SLOPE * size + KERB


@step
def height_on_slope(ground: Ground, body: Body, floor: float) -> float:
    """The height at which a base is clear of the steep slope or stairs that rise from the floor
    under its centre. It is infinite if the base would be unstable there, or still cut a solid."""
    high = floor + greatest_rise(body)
    peak = highest(ground.floors, body, floor, high, CONTACT, math.inf)
    z = peak.point[2]
    if peak.solid == NOBODY or _cut_at(ground, body, z) != NOBODY:
        return math.inf
    return z if _is_stable(ground, body, _support(ground.floors, body, z)) else math.inf


@inline
def _support(floors: World, body: Body, z: float) -> Surface:
    """The point that a base rests on, if it is at this height."""
    return highest(floors, body, z - 2 * CONTACT, z + CONTACT, CONTACT, math.inf)


@step
def _is_dug_into_a_slope(ground: Ground, body: Body) -> bool:
    """`[x, y]` raises a base by half its width at most, so on steep ground its uphill rim digs in.
    A real base would tilt, so that is no fault if the base could rest clear of the slope."""
    x, y, z = body.at
    low = z - min(body.half_length, body.half_width) - 2 * CONTACT
    floor = ground_at(ground.floors, x, y, low, z + CONTACT)
    if floor == -math.inf or height_on_slope(ground, body, floor) == math.inf:
        return False
    return abs(highest_ground(ground.floors, body, floor, body.height) - z) <= 2 * CONTACT


@step
def _has_handhold(ground: Ground, body: Body) -> bool:
    """Whether a face that is too steep to walk up, and may be climbed, is beside the body."""
    world, low, high = ground.floors, body.at[2] + CONTACT, body.at[2] + body.height
    for index in solids_met(world.solids, upright_sweep(world, body, low, high, HANDHOLD)):
        if not world.blocks[index] or ground.traits[index] & (IMPASSABLE | CLIMBABLE) == IMPASSABLE:
            continue
        solid = world.solids.solid[index]
        for i in triangles_in(solid, around_body(solid, body, HANDHOLD, low, high)):
            a, b, c = triangle = world_triangle(solid, i)
            east, north, up = cross(minus(b, a), minus(c, a))
            is_steep = math.hypot(east, north) > STEEPEST_SLOPE * abs(up)
            if is_steep and highest_point(triangle, body, HANDHOLD, low, high)[2] >= low:
                return True
    return False


@inline
def half_extent(body: Body, axis: int) -> float:
    """How far the base reaches along x or y, less what contact allows."""
    return outermost(body, (1.0 - axis, float(axis)), -CONTACT)[axis] - body.at[axis]


@inline
def is_on_table(body: Body, table: Plan) -> bool:
    for axis in range(2):
        if not half_extent(body, axis) <= body.at[axis] <= table[axis] - half_extent(body, axis):
            return False
    return True


@step
def _is_stable(ground: Ground, body: Body, under: Surface) -> bool:
    """Whether ground lies under its centre and under half of it. It rests on `under`."""
    peak = under.point
    x, y, z = body.at[0], body.at[1], peak[2]
    floor = ground_at(ground.floors, x, y, z - greatest_rise(body), z + CONTACT)
    if floor == -math.inf or (z - floor > KERB and _hangs_by_its_rim(ground, body, peak, floor)):
        return False
    # On a slope, the ground falls away on one side about as far as it rises on the other.
    low = floor - 2 * (z - floor) - KERB
    if low <= 0 or _is_all_above(ground.floors.solids.solid[under.solid], body, low):
        return True
    cos, sin = (1.0, 0.0) if is_round(body) else body.heading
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


@inline
def _is_all_above(support: Solid, body: Body, low: float) -> bool:
    """A landscape is all of a piece. If it is nowhere at this height under the base that it holds
    up, it is everywhere higher."""
    is_unbroken = is_landscape(support) and support.origin[2] < low
    return is_unbroken and not reaches_into(support, body, 0.0, low - CONTACT, low)


@step
def _hangs_by_its_rim(ground: Ground, body: Body, peak: Vec, floor: float) -> bool:
    """Whether a sheer step lies between the peak and the floor under the centre. On stairs, which
    go on down behind it, that does no harm."""
    x, y, z = body.at[0], body.at[1], peak[2]
    if _tallest_step(ground, (x, y, floor), peak) <= KERB:
        return False
    # The peak may be anywhere on a level tread, so it says only roughly which way is down.
    away, rise = math.atan2(y - peak[1], x - peak[0]), z - floor
    out = 2 * max(min(body.half_length, body.half_width), math.hypot(x - peak[0], y - peak[1]))
    for turn in (0, -30, 30, -60, 60, -90, 90):
        way = away + math.radians(turn)
        tail_x, tail_y = x + out * math.cos(way), y + out * math.sin(way)
        behind = ground_at(ground.floors, tail_x, tail_y, floor - 4 * rise, z + CONTACT)
        if -math.inf < behind <= floor - rise / 4:
            riser = _tallest_step(ground, (tail_x, tail_y, behind), (x, y, floor))
            if _LEAST_RISER < riser <= 2 * rise:
                return False
    return True


@step
def _tallest_step(ground: Ground, foot: Vec, top: Vec) -> float:
    """The most that the ground rises in one stride, on the way up from one point to another."""
    east, north, _ = minus(top, foot)
    count, last, tallest = max(math.ceil(math.hypot(east, north) / _STRIDE), 1), foot[2], 0.0
    for i in range(1, count):
        x, y = foot[0] + east * i / count, foot[1] + north * i / count
        there = max(ground_at(ground.floors, x, y, last - KERB, top[2] + CONTACT), last)
        tallest, last = max(tallest, there - last), there
    return max(tallest, top[2] - last)
