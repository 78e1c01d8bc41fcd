"""Where a base may stand (docs/geometry.md, Standing). Every question about that asks here."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from geom.core.tolerances import CONTACT, INSET, KERB, LIFT, LIMIT
from geom.ground.plane import moved
from geom.ground.stability import floor_of_slope, greatest_rise, is_stable, spans_half, support_of
from geom.ground.surfaces import (
    TOO_HIGH,
    any_solid,
    as_disc,
    ground_near,
    has_steep_face,
    head_of,
    new_body,
    ride_up,
)
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Pointer, Records, records
from geom.measure.body_batch import Flags
from geom.measure.gaps import Indices, overlap
from geom.measure.passages import Passage, is_a_squeeze, is_in_passage
from geom.measure.underfoot import (
    CLIMBABLE,
    HILL,
    IMPASSABLE,
    Ground,
    PackedGround,
    first_underfoot,
)
from geom.rays.bodies import NOBODY, Body, Plan, extent, outermost
from geom.rays.cuts import reaches_into, upright_sweep
from geom.rays.insides import look_up
from geom.rays.solids import solids_met
from geom.scene.packed.floor_finding import highest_ground
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.positions import XY

HANDHOLD = 0.5 + LIMIT
"""A climber needs terrain this near its base."""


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
    wobbles: bool = False
    """A base may be half on a step of a hill, up to half the model's height, and not balance."""


def faults_of(
    packed: PackedScene, ground: PackedGround, bodies: Records, leeway: Leeway
) -> Indices:
    """(n, 2): each body's `Fault`, and the index in `packed.things` of what to blame, or NOBODY."""
    found = np.empty((len(bodies), 2), np.int64)
    _find_faults(ground.records, bodies, *leeway[:2], packed.bodies, packed.is_living, found)
    return found


@kernel
def _find_faults(
    grounds: Records,
    bodies: Records,
    hovers: bool,
    hangs: bool,
    others: Records,
    is_living: Flags,
    found: Indices,
) -> None:
    ground: Ground = records(grounds)[0]
    for i in range(len(bodies)):
        body: Body = records(bodies)[i]
        fault, thing = terrain_fault(ground, body, hovers, hangs)
        needs_room = fault == Fault.NONE and (body.seat == NOBODY or is_living[body.seat])
        for seat in range(len(others) if needs_room else 0):
            if is_living[seat] and is_on_model(ground, body, records(others), seat):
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
        found[i, 1] = look_up(ground.floors, (x, y, z + CONTACT), True)[0]
        for seat in range(len(bodies)):
            found[i, 2] |= is_on_model(ground, body, records(bodies), seat)


def supports_of(terrain: PackedTerrain, bodies: Records) -> Indices:
    """The solid that each body rests on, or NOBODY."""
    found = np.empty(len(bodies), np.int64)
    _find_supports(terrain.floors.world, bodies, found)
    return found


@kernel
def _find_supports(worlds: Records, bodies: Records, found: Indices) -> None:
    for i in range(len(bodies)):
        found[i] = support_of(records(worlds)[0], records(bodies)[i]).solid


@inline
def is_on_model(ground: Ground, body: Body, others: Pointer[Body], seat: int) -> bool:
    other = others[seat]
    is_near = abs(other.at[0] - body.at[0]) < other.reach + body.reach
    return is_near and seat != body.seat and overlap(ground.floors, body, other)


@step
def terrain_fault(ground: Ground, body: Body, hovers: bool, hangs: bool) -> tuple[Fault, int]:
    """The first thing wrong with where a body is, other models aside, and the thing to blame."""
    if not is_on_table(body, ground.table):
        return Fault.OFF_TABLE, NOBODY
    (x, y, z), cut = body.at, solid_cut(ground, body)
    if cut != NOBODY and ground.size and _is_in_a_doorway(ground, body):
        cut = NOBODY
    if cut != NOBODY and height_on_slope(ground, body) == math.inf:
        return Fault.CUTS_SOLID, cut
    if look_up(ground.obstacles, (x, y, z + CONTACT), True)[0]:
        sky = ground.obstacles.solids.size
        return Fault.SEALED_IN, any_solid(ground.obstacles, body, z, sky, INSET)
    thing = first_underfoot(ground, body, IMPASSABLE)
    if thing != NOBODY:
        return Fault.IMPASSABLE, thing
    if hovers or cut != NOBODY or z <= 2 * CONTACT:
        return Fault.NONE, NOBODY
    under = support_of(ground.floors, body)
    if under.solid != NOBODY and is_stable(ground.floors, body, under.point[2]):
        return Fault.NONE, NOBODY
    may_wobble = ground.wobbles and under.solid != NOBODY and ground.traits[under.solid] & HILL
    if may_wobble and _has_a_step_below(ground, body):
        return Fault.NONE, NOBODY
    thing = max(under.solid, support_of(ground.obstacles, body).solid)
    if thing != NOBODY:
        return Fault.UNSTABLE, thing
    return Fault.NONE if hangs and _has_handhold(ground, body) else Fault.IN_THE_AIR, NOBODY


@step
def _is_in_a_doorway(ground: Ground, body: Body) -> bool:
    """One that passes it by Size. Within that wall's thickness, only its core need be clear."""
    for i in range(ground.passage_count):
        door = ground.passages[i]
        is_near = is_in_passage(door, body.at[:2], body.reach)
        if is_near and is_a_squeeze(door, body, body.at[2], body.height, ground.size):
            core = as_disc(new_body()[0], body.at, min(body.half_width, door.width / 4))
            core.height = min(body.height, door.height - KERB)
            has_room = _has_room_beyond(ground, body, door, 1.0)
            has_room &= _has_room_beyond(ground, body, door, -1.0)
            if has_room and solid_cut(ground, core) == NOBODY:
                return True
    return False


@step
def _has_room_beyond(ground: Ground, body: Body, door: Passage, side: float) -> bool:
    """Whether nothing cuts both the body and the box round its part beyond one face of the wall."""
    (x, y, z), out = body.at, (door.heading[0] * side, door.heading[1] * side)
    face = door.length / 2 - (x - door.centre[0]) * out[0] - (y - door.centre[1]) * out[1]
    depth = extent(body, out, 0.0)
    if depth - face <= 2 * INSET:
        return True
    middle = moved((x, y), out, (face + depth) / 2)
    box = as_disc(new_body()[0], (middle[0], middle[1], z), (depth - face) / 2)
    chord = math.sqrt(body.reach**2 - max(face, 0.0) ** 2)
    box.half_width = max(min(chord, extent(body, (-out[1], out[0]), 0.0)), 2 * INSET)
    box.heading, box.height, box.is_square = out, body.height, 1
    box.reach = math.hypot(box.half_length, box.half_width)
    world, low, high = ground.obstacles, z + INSET, z + body.height - INSET
    has_room = True
    for index in solids_met(world.solids, upright_sweep(world.solids, box, low, high)):
        solid = world.solids.solid[index]
        if world.blocks[index] and reaches_into(solid, box, -INSET, low, high):
            has_room &= not reaches_into(solid, body, -INSET, low, high)
    return has_room


@step
def _has_a_step_below(ground: Ground, body: Body) -> bool:
    """Whether open ground that is no more than half its height down would hold it."""
    (x, y, z), world = body.at, ground.floors
    low, high = z - body.height / 2, z + CONTACT
    floor = ground_near(world, (x, y), LIFT, low, high)
    if floor < 0 or not (low <= 0 or spans_half(world, body, low, high)):
        return False
    centre = as_disc(new_body()[0], (x, y, floor), 2 * INSET)
    centre.height = body.height
    return first_underfoot(ground, centre, IMPASSABLE) == NOBODY


@inline
def solid_cut(ground: Ground, body: Body) -> int:
    """A solid that reaches into the body by more than contact allows, or NOBODY."""
    z = body.at[2]
    return any_solid(ground.obstacles, body, z + INSET, z + body.height - INSET, INSET)


@step
def height_on_slope(ground: Ground, body: Body) -> float:
    """`[x, y]` raises a base by half its width at most, so on steep ground its uphill rim digs in.
    A real base would tilt. For such a body, this is the height at which a level one is clear and
    stable. For one that cuts a solid in any other way, it is infinite."""
    (x, y, z), world = body.at, ground.floors
    floor = ground_near(world, (x, y), LIFT, z - body.reach - INSET, z + CONTACT)
    peak = ride_up(world, body, z, INSET, floor + greatest_rise(body)).point[2]
    if floor < 0 or peak == TOO_HIGH or floor_of_slope(world, body, peak) > z + CONTACT:
        return math.inf
    if z < highest_ground(world, body, floor, body.height) - 2 * CONTACT:
        return math.inf
    cut = any_solid(ground.obstacles, body, peak + INSET, peak + head_of(body), INSET)
    return peak if cut == NOBODY and is_stable(world, body, peak) else math.inf


@step
def _has_handhold(ground: Ground, body: Body) -> bool:
    """Whether a face that is too steep to walk up, and may be climbed, is beside the body."""
    world, low, high = ground.floors, body.at[2] + CONTACT, body.at[2] + body.height
    for index in solids_met(world.solids, upright_sweep(world.solids, body, low, high, HANDHOLD)):
        may_climb = ground.traits[index] & (IMPASSABLE | CLIMBABLE) != IMPASSABLE
        if may_climb and has_steep_face(world, int(index), body, HANDHOLD, (low, high)):
            return True
    return False


@inline
def half_extent(body: Body, axis: int) -> float:
    """How far the base reaches along x or y, less what contact allows."""
    return outermost(body, (1.0 - axis, float(axis)), -INSET)[axis] - body.at[axis]


@inline
def is_on_table(body: Body, table: Plan) -> bool:
    for axis in range(2):
        if not half_extent(body, axis) <= body.at[axis] <= table[axis] - half_extent(body, axis):
            return False
    return True
