"""Leaves out of a target's outline the parts that poke through terrain."""

import math

from geom.core.tolerances import LIFT, LIMIT
from geom.jit.decorators import inline, step
from geom.jit.lanes import LANES, choose, lowest_bit, most, splat
from geom.rays.bodies import Body, through_body
from geom.rays.columns import column, triangles_in
from geom.rays.shapes import world_triangle
from geom.rays.solids import solids_met, sweep
from geom.rays.triangles import MISS
from geom.rays.vectors import Vec, between, norm
from geom.rays.world import World, first_hit
from geom.sight.canvas import Canvas, point_along
from geom.sight.painting import seen_target

_STEPS_INWARD = 8


@step
def drop_cut_off(world: World, canvas: Canvas, target: Body) -> None:
    """Move each sample that terrain cuts off from the target's axis inward, or else drop it."""
    seen, (low, high) = seen_target(canvas, target), _heights_reached(world, target)
    for tile in range(canvas.block_count * LANES):
        block, shift = tile // LANES, LANES * (tile % LANES)
        z = most(canvas.sample[tile][2] * canvas.depth[tile] + canvas.eye[2], target.at[2] + LIFT)
        lanes = (z >= low) & (z <= high) & canvas.outline[block] >> shift
        leave = through_body(seen, canvas.sample[tile])[1]
        while lanes:
            lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
            first = float(canvas.depth[tile][lane])
            stride = max(leave[lane] - first, 0.0) / _STEPS_INWARD
            for steps in range(_STEPS_INWARD + 1):
                depth = first + steps * stride
                if not _is_cut_off(world, target, point_along(canvas, tile, lane, depth)):
                    canvas.depth[tile] = choose(1 << lane, splat(depth), canvas.depth[tile])
                    break
            else:
                canvas.outline[block] ^= 1 << shift + lane


@inline
def _heights_reached(world: World, body: Body) -> tuple[float, float]:
    """Between which terrain may reach into the body. A point is cut off along a level line, so
    none above or below these is."""
    (x, y, z), radius = body.at, body.reach + 3 * LIFT
    bottom, top, low, high = z + LIFT / 2, z + body.top + 2 * LIFT, math.inf, -math.inf
    for index in solids_met(world.solids, sweep(world.solids, (x, y, bottom), (x, y, top), radius)):
        solid = world.solids.solid[index]
        for i in triangles_in(solid, column(solid, x, y, radius, bottom, top)):
            a, b, c = world_triangle(solid, i)
            low, high = min(low, a[2], b[2], c[2]), max(high, a[2], b[2], c[2])
    return low - LIFT, high + LIFT


@inline
def _is_cut_off(world: World, body: Body, point: Vec) -> bool:
    axis = body.at[0], body.at[1], max(point[2], body.at[2] + LIFT)
    out = max(norm(point[0] - axis[0], point[1] - axis[1]), LIMIT)
    beyond = between(axis, (point[0], point[1], axis[2]), 1 + LIFT / out)
    return first_hit(world, axis, beyond)[0] != MISS
