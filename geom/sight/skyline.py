"""The least height over a place from which a line to an eye clears a landscape.

A landscape is solid all the way down. So if it stops the line to one height, it stops every lower
one, and the height can be bisected for. The search starts from a guess, and takes two lines when
that is right.
"""

import math

from geom.core.tolerances import LIFT
from geom.jit.decorators import inline, step
from geom.rays.bodies import NOBODY
from geom.rays.plumb import plumb
from geom.rays.shapes import Solid, any_blocker, is_landscape
from geom.rays.vectors import Vec
from geom.rays.world import World


@inline
def landscape_under(world: World, eye: Vec) -> int:
    """The first landscape that blocks, rests on the table and does not hold the eye; or NOBODY."""
    x, y, z = eye
    for index in range(world.first_volume):
        solid = world.solids.solid[index]
        is_grounded = world.blocks[index] and is_landscape(solid) and solid.origin[2] <= 0
        if is_grounded and not plumb(solid, x, y, z, z + solid.size, True).surfaces:
            return index
    return NOBODY


@step
def steps_to_clear(
    landscape: Solid, eye: Vec, place: Vec, stride: float, most: int, guess: float
) -> int:
    """The fewest strides above the place from which the line is clear; `most` if it needs more."""
    blocked, clear, leap = -1, most, 1
    steps = min(max(math.ceil(guess / stride), 0), most - 1)
    while clear - blocked > 1:
        point = place[0], place[1], place[2] + max(steps * stride, LIFT)
        if any_blocker(landscape, eye, point)[0] >= 0:
            blocked, steps = steps, min(steps + leap, (steps + clear + 1) // 2)
        else:
            clear, steps = steps, max(steps - leap, (steps + blocked) // 2)
        leap *= 2
    return clear
