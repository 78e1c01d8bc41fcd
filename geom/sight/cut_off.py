"""Leaves out of a target's outline the parts that poke through terrain."""

import math
from typing import Annotated

from geom.core.tolerances import LIFT, LIMIT
from geom.jit.decorators import inline, step
from geom.jit.lanes import LANES, Float8, lowest_bit, most, root, splat, with_lane
from geom.jit.structs import Pointer, Struct, on_stack
from geom.rays.bodies import Body, through_body
from geom.rays.columns import column, triangles_in
from geom.rays.shapes import world_triangle
from geom.rays.solids import solids_met, sweep
from geom.rays.tree import slack
from geom.rays.triangles import MISS, Leaf, Ray, Triangle, sift_lines
from geom.rays.vectors import Vec, Vec8, between, dot, minus, norm, plus, scaled, with_point
from geom.rays.world import World, first_hit
from geom.sight.canvas import Canvas, point_along
from geom.sight.painting import seen_target

_STEPS_INWARD = 8
_ROOM = 16 * LANES


class Intruders(Struct):
    """The triangles that may reach into a body, measured from its `at`."""

    leaves: Annotated[Pointer[Leaf], _ROOM // LANES]
    count: int
    """If it is over _ROOM, they are not all here."""
    low: float
    high: float
    """Between these heights. A point is cut off along a level line, so none beyond them is."""
    likeliest: int
    """The one that last cut off a whole tile."""


_new_intruders = on_stack(Intruders, 1)


@step
def drop_cut_off(world: World, canvas: Canvas, target: Body) -> None:
    """Move each sample that terrain cuts off from the target's axis inward, or else drop it."""
    seen, near = seen_target(canvas, target), _new_intruders()[0]
    _find_intruders(world, target, near)
    for tile in range(canvas.block_count * LANES):
        block, shift, first = tile // LANES, LANES * (tile % LANES), canvas.depth[tile]
        z = most(canvas.sample[tile][2] * first + canvas.eye[2], target.at[2] + LIFT)
        lanes = (z >= near.low) & (z <= near.high) & canvas.outline[block] >> shift
        leave = through_body(seen, canvas.sample[tile])[1]
        for steps in range(_STEPS_INWARD + 1):
            if not lanes:
                break
            depths = first + most(leave - first, 0.0) * (steps / _STEPS_INWARD)
            spans = scaled(canvas.sample[tile], depths)
            cut, maybe = _sift_cuts(near, canvas, target, spans, lanes)
            rest = lanes & ~cut if steps else maybe
            while rest:
                lane, rest = lowest_bit(rest), rest & (rest - 1)
                stride = max(leave[lane] - first[lane], 0.0) / _STEPS_INWARD
                depth = first[lane] + steps * stride
                point = point_along(canvas, tile, lane, depth)
                if maybe >> lane & 1 and _is_cut_off(world, target, point):
                    cut |= 1 << lane
                else:
                    canvas.depth[tile] = with_lane(canvas.depth[tile], lane, depth)
            lanes = cut
        canvas.outline[block] ^= lanes << shift


@inline
def _find_intruders(world: World, body: Body, near: Intruders) -> None:
    (x, y, z), radius = body.at, body.reach + 3 * LIFT
    bottom, top = z + LIFT / 2, z + body.top + 2 * LIFT
    near.count, near.likeliest, near.low, near.high = 0, 0, math.inf, -math.inf
    for index in solids_met(world.solids, sweep(world.solids, (x, y, bottom), (x, y, top), radius)):
        solid = world.solids.solid[index]
        if not world.blocks[index]:
            continue
        for i in triangles_in(solid, column(solid, x, y, radius, bottom, top)):
            a, b, c = triangle = world_triangle(solid, i)
            near.low = min(near.low, min(a[2], b[2], c[2]) - LIFT)
            near.high = max(near.high, max(a[2], b[2], c[2]) + LIFT)
            if near.count < _ROOM:
                _set_lane(near.leaves[near.count >> 3], near.count & 7, triangle, body.at)
            near.count += 1


@inline
def _set_lane(leaf: Leaf, lane: int, triangle: Triangle, origin: Vec) -> None:
    a, b, c = triangle
    first, second, third = minus(b, a), minus(c, a), minus(c, b)
    longest = math.sqrt(max(dot(first, first), dot(second, second), dot(third, third)))
    leaf.corner = with_point(leaf.corner, lane, minus(a, origin))
    leaf.first_edge = with_point(leaf.first_edge, lane, first)
    leaf.second_edge = with_point(leaf.second_edge, lane, second)
    leaf.longest_edge = with_lane(leaf.longest_edge, lane, longest)


@inline
def _sift_cuts(
    near: Intruders, canvas: Canvas, body: Body, spans: Vec8, lanes: int
) -> tuple[int, int]:
    """Of some points, given from the eye, those that are surely cut off, and others that may be."""
    if near.count > _ROOM:
        return 0, lanes
    eye = minus(canvas.eye, body.at)
    x, y, z = plus(eye, spans)
    out, zero = root(x * x + y * y), splat(0.0)
    # Near the axis a line's direction is unsure, and outside the body it may meet other triangles.
    usable = lanes & (out > 4 * LIFT) & (out < body.reach + LIFT) & (z < body.top + LIFT)
    beyond = 1.0 + LIFT / out
    start, span, cut, maybe = (zero, zero, most(z, LIFT)), (x * beyond, y * beyond, zero), 0, 0
    for turn in range(near.likeliest, near.likeliest + near.count):
        i = turn - near.count * (turn >= near.count)
        leaf = near.leaves[i >> 3]
        doubt: Float8 = splat(slack(eye, eye, 4 * canvas.girth + 2 * leaf.longest_edge[i & 7]))
        found = sift_lines(leaf, i & 7, Ray(start, span, doubt, doubt * (2 * (out + LIFT))))
        cut, maybe = cut | found[0] & usable, maybe | found[1]
        if cut == lanes:
            near.likeliest = i
            break
    return cut, lanes & ~cut & (maybe | ~usable)


@inline
def _is_cut_off(world: World, body: Body, point: Vec) -> bool:
    axis = body.at[0], body.at[1], max(point[2], body.at[2] + LIFT)
    out = max(norm(point[0] - axis[0], point[1] - axis[1]), LIMIT)
    beyond = between(axis, (point[0], point[1], axis[2]), 1 + LIFT / out)
    return first_hit(world, axis, beyond)[0] != MISS
