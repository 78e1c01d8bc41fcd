"""Bodies against terrain: what they touch, what they cut into, and which areas they are in."""

import numpy as np
from numpy.typing import NDArray

from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.measure.gaps import overlap
from geom.rays.bodies import Body, Plan, clip_to_outline, outermost
from geom.rays.cuts import reaches_into
from geom.rays.solids import solids_met
from geom.rays.volumes import Volume, covers
from geom.rays.world import World
from geom.scene.packed.standing import look_up, upright_sweep

Bytes = NDArray[np.uint8]

BASE_TOUCHES, CUTS_INTO = 1, 2
"""How a body meets a solid. See `meet_solids`."""

OFF_TABLE, BURIED, ON_A_MODEL = 1, 2, 4

OUTSIDE, PARTLY, BY_CENTRE, WHOLLY = range(4)
"""How far a base is within an area. Each implies those before it."""


@kernel
def meet_solids(worlds: Records, batch: Records, how: int, met: NDArray[np.bool_]) -> None:
    """Set `met`, (bodies, solids) and all false, where a body meets a solid as `how` says."""
    world: World = records(worlds)[0]
    for i in range(len(batch)):
        body: Body = records(batch)[i]
        grow = -CONTACT - LIMIT if how == CUTS_INTO else CONTACT + LIMIT
        low = body.at[2] - grow
        high = body.at[2] + (body.base_height if how == BASE_TOUCHES else body.height) + grow
        for index in solids_met(world.solids, upright_sweep(world, body, low, high)):
            met[i, index] = reaches_into(world.solids.solid[index], body, grow, low, high)


@kernel
def meet_areas(volumes: Records, batch: Records, within: Bytes) -> None:
    """Fill (bodies, volumes) with OUTSIDE, PARTLY, BY_CENTRE or WHOLLY."""
    for i in range(len(batch)):
        for j in range(len(volumes)):
            within[i, j] = _how_far_within(records(batch)[i], records(volumes)[j])


@step
def _how_far_within(body: Body, volume: Volume) -> int:
    """A base above an area's top, or a body wholly below its bottom, is outside it."""
    x, y, z = body.at
    if z > volume.high[2] + CONTACT or z + max(body.height - CONTACT, CONTACT) < volume.low[2]:
        return OUTSIDE
    reach = body.reach + CONTACT
    for axis in range(2):
        if not volume.low[axis] - reach <= body.at[axis] <= volume.high[axis] + reach:
            return OUTSIDE
    if covers(volume, x, y):
        return BY_CENTRE if body.reach and _rim_meets(volume, body, -LIMIT) else WHOLLY
    return PARTLY if _rim_meets(volume, body, LIMIT) else OUTSIDE


@inline
def _rim_meets(volume: Volume, body: Body, grow: float) -> bool:
    for i in range(volume.edge_count):
        a, b = volume.edges[i]
        enter, leave = clip_to_outline(body, (a[0], a[1], 0.0), (b[0], b[1], 0.0), grow)
        if enter <= leave:
            return True
    return False


@kernel
def find_trouble(
    worlds: Records, others: Records, batch: Records, table: Plan, trouble: Bytes
) -> None:
    """Fill (bodies,) with the bits OFF_TABLE, BURIED and ON_A_MODEL, where they apply."""
    world: World = records(worlds)[0]
    for i in range(len(batch)):
        body: Body = records(batch)[i]
        x, y, z = body.at
        trouble[i] = 0 if _is_on_table(body, table) else OFF_TABLE
        if look_up(world, x, y, z + CONTACT)[0]:
            trouble[i] |= BURIED
        for seat in range(len(others)):
            other: Body = records(others)[seat]
            is_near = abs(other.at[0] - x) < other.reach + body.reach
            if is_near and seat != body.seat and overlap(body, other):
                trouble[i] |= ON_A_MODEL


@kernel
def find_off_table(batch: Records, table: Plan, off: NDArray[np.bool_]) -> None:
    for i in range(len(batch)):
        off[i] = not _is_on_table(records(batch)[i], table)


@inline
def _is_on_table(body: Body, table: Plan) -> bool:
    for axis in range(2):
        way = 1.0 - axis, float(axis)
        half = outermost(body, way, -CONTACT)[axis] - body.at[axis]
        if not half <= body.at[axis] <= table[axis] - half:
            return False
    return True
