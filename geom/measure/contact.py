"""Bodies against terrain: what they touch, what they cut into, and which areas they are in."""

import numpy as np
from numpy.typing import NDArray

from geom.core.tolerances import CONTACT, LIMIT
from geom.ground.plane import keeps_off_line
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.rays.bodies import Body, clip_to_outline
from geom.rays.cuts import radius_round, reaches_into, upright_sweep
from geom.rays.solids import solids_met
from geom.rays.volumes import Volume, covers
from geom.rays.world import World

Bytes = NDArray[np.uint8]

BASE_TOUCHES, CUTS_INTO = 1, 2
"""How a body meets a solid. See `meet_solids`."""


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
        for index in solids_met(world.solids, upright_sweep(world.solids, body, low, high)):
            met[i, index] = reaches_into(world.solids.solid[index], body, grow, low, high)


@kernel
def meet_zones(volumes: Records, batch: Records, within: Bytes) -> None:
    """Fill (bodies, volumes) with OUTSIDE, PARTLY, BY_CENTRE or WHOLLY."""
    for i in range(len(batch)):
        for j in range(len(volumes)):
            within[i, j] = how_far_within(records(batch)[i], records(volumes)[j], CONTACT)


@step
def how_far_within(body: Body, volume: Volume, above: float) -> int:
    """A base more than so far above a volume, or a body wholly below it, is outside it."""
    x, y, z = body.at
    if z > volume.high[2] + above or z + max(body.height - CONTACT, CONTACT) < volume.low[2]:
        return OUTSIDE
    reach = body.reach + CONTACT
    for axis in range(2):
        if not volume.low[axis] - reach <= body.at[axis] <= volume.high[axis] + reach:
            return OUTSIDE
    if covers(volume, x, y):
        return BY_CENTRE if body.reach and rim_meets(volume, body, -LIMIT) else WHOLLY
    return PARTLY if rim_meets(volume, body, LIMIT) else OUTSIDE


@inline
def rim_meets(volume: Volume, body: Body, grow: float) -> bool:
    at, radius = body.at[:2], radius_round(body, grow)
    for i in range(volume.edge_count):
        a, b = volume.edges[i]
        if keeps_off_line((at, at), (a, b), radius):
            continue
        enter, leave = clip_to_outline(body, (a[0], a[1], 0.0), (b[0], b[1], 0.0), grow)
        if enter <= leave:
            return True
    return False
