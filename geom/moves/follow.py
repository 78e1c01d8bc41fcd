"""Slides a base along a row of stations, riding up over whatever is in its way.

Nothing stops it. A wall, or a doorway too small for it, shows as a step in its height, which a game
then allows, prices or refuses.
"""

import math

import numpy as np
from numpy.typing import NDArray

from geom.core.tolerances import CONTACT, LIFT
from geom.jit.decorators import kernel, step
from geom.jit.structs import Records, records
from geom.measure.gaps import Indices, overlap
from geom.rays.bodies import NOBODY, Body
from geom.rays.columns import triangles_in
from geom.rays.cuts import around_body, highest_point
from geom.rays.shapes import Floats, world_triangle
from geom.rays.solids import solids_met
from geom.rays.world import World
from geom.scene.packed.standing import upright_sweep


@kernel
def follow(worlds: Records, cast: Records, held: int, supports: Indices) -> None:
    """Set each body's height from that of the one before, and note the solid that it rests on.

    The first `held` bodies keep hold of a wall or a ladder: they do not drop until they have had a
    footing. A base that starts a little way into a wall is let slide out of it.
    """
    world: World = records(worlds)[0]
    first: Body = records(cast)[0]
    z, inset = first.at[2], CONTACT + LIFT
    while _intruder(world, first, z, inset)[1] != NOBODY and inset < first.half_width / 2:
        inset += CONTACT
    for i in range(len(cast)):
        body: Body = records(cast)[i]
        if inset > CONTACT + LIFT and _intruder(world, body, z, CONTACT + LIFT)[1] == NOBODY:
            inset = CONTACT + LIFT
        top, support = _intruder(world, body, z, inset)
        if support == NOBODY:
            top, support = _highest(world, body, 0.0, z + LIFT, inset)
            if i < held and top < z - CONTACT:
                top = z
            else:
                held = 0
            z = max(top, 0.0)
        while top > z:
            z, held = top, 0
            top, higher = _intruder(world, body, z, inset)
            support = support if higher == NOBODY else higher
        body.at, supports[i] = (body.at[0], body.at[1], z), support


@kernel
def find_solids(worlds: Records, cast: Records, spans: Floats, grow: float, found: Indices) -> None:
    """For each body, a solid in its grown outline between (n, 2) heights, or NOBODY."""
    for i in range(len(cast)):
        found[i] = _highest(records(worlds)[0], records(cast)[i], spans[i, 0], spans[i, 1], -grow)[
            1
        ]


@kernel
def find_overlaps(others: Records, cast: Records, found: NDArray[np.bool_]) -> None:
    """Fill (bodies, others): which take up the same space, other than a body and its own seat."""
    for i in range(len(cast)):
        body: Body = records(cast)[i]
        for seat in range(len(others)):
            other: Body = records(others)[seat]
            is_near = abs(other.at[0] - body.at[0]) < other.reach + body.reach
            found[i, seat] = is_near and seat != body.seat and overlap(body, other)


@step
def _intruder(world: World, body: Body, z: float, inset: float) -> tuple[float, int]:
    return _highest(world, body, z + LIFT, z + body.height - CONTACT, inset)


@step
def _highest(world: World, body: Body, low: float, high: float, inset: float) -> tuple[float, int]:
    """The highest surface inside the drawn-in outline between two heights, and its solid."""
    best, which = -math.inf, NOBODY
    for index in solids_met(world.solids, upright_sweep(world, body, low, high, -inset)):
        if world.blocks[index]:
            solid = world.solids.solid[index]
            for i in triangles_in(solid, around_body(solid, body, -inset, low, high)):
                z = highest_point(
                    world_triangle(solid, i), body, -inset, max(low, best + 1e-9), high
                )[2]
                if z > best:
                    best, which = z, index
                    if best >= high:
                        return best, which
    return best, which
