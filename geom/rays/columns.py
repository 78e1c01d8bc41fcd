"""Finds a solid's triangles in an upright cylinder, such as the space that a model takes up."""

import math
from typing import NamedTuple

from geom.jit.decorators import inline
from geom.jit.lanes import Float8, least, lowest_bit, most, root
from geom.jit.loops import DONE, State, loop
from geom.jit.structs import Pointer
from geom.rays.shapes import Solid, is_upright, leaf_at, new_leaf, to_local, triangle_in, world_rows
from geom.rays.tree import Node, Probe, boxes_met, probe, slack, walk_by
from geom.rays.triangles import Leaf
from geom.rays.vectors import Vec, cross, dot, minus

PATIENCE = 4
"""A search for the highest point starts again after this many triangles, in a smaller column.
It waits twice as long each time."""


class Column(NamedTuple):
    """In a solid's frame, with room for rounding."""

    boxes: Probe
    foot: Vec
    radius: float
    height: float
    slack: float
    in_plan: float
    """Its radius if the solid is upright, and otherwise infinite."""


@inline
def column(solid: Solid, x: float, y: float, radius: float, low: float, high: float) -> Column:
    foot, up = to_local(solid, (x, y, low)), world_rows(solid)[2]
    span = up[0] * (high - low), up[1] * (high - low), up[2] * (high - low)
    doubt = slack(foot, span, solid.size)
    reach = (
        disc_reach(radius, up[0]) + doubt,
        disc_reach(radius, up[1]) + doubt,
        disc_reach(radius, up[2]) + doubt,
    )
    below = to_local(solid, (x, y, low - doubt))
    in_plan = radius + doubt if is_upright(solid) else math.inf
    return Column(
        probe(foot, span, reach), below, radius + doubt, high - low + 2 * doubt, doubt, in_plan
    )


@inline
def disc_reach(radius: float, up: float) -> float:
    """How far a level disc reaches along an axis that has this much of up in it."""
    return radius * math.sqrt(max(1 - up * up, 0.0))


@inline
def spans(leaf: Leaf, foot: Vec, axis: Vec) -> tuple[Float8, Float8]:
    """The least and the greatest of each triangle along an axis, from a point."""
    corner, first, second = (
        dot(minus(leaf.corner, foot), axis),
        dot(leaf.first_edge, axis),
        dot(leaf.second_edge, axis),
    )
    return corner + least(least(first, second), 0.0), corner + most(most(first, second), 0.0)


@inline
def _lanes_within(solid: Solid, leaf: Leaf, space: Column) -> int:
    east, north, up = world_rows(solid)
    x, y, z = (
        spans(leaf, space.foot, east),
        spans(leaf, space.foot, north),
        spans(leaf, space.foot, up),
    )
    dx, dy = most(most(x[0], -x[1]), 0.0), most(most(y[0], -y[1]), 0.0)
    lanes = (dx * dx + dy * dy <= space.radius**2) & (z[0] <= space.height) & (z[1] >= 0.0)
    # On a slope, many triangles have bounds that meet the column, and planes that do not.
    normal, half = cross(leaf.first_edge, leaf.second_edge), space.height / 2
    a, b, c = dot(normal, east), dot(normal, north), dot(normal, up)
    apart = abs(dot(normal, minus(leaf.corner, space.foot)) - c * half)
    doubt = leaf.longest_edge * leaf.longest_edge * (2 * space.slack)
    return lanes & int(apart <= root(a * a + b * b) * space.radius + abs(c) * half + doubt)


@inline
def _boxes_within(node: Node, space: Column) -> int:
    """The probe is square in plan. So for an upright solid, its corners are cut off too."""
    (x, y, _), bounds = space.foot, node.bounds
    dx, dy = (
        most(most(bounds[0] - x, x - bounds[3]), 0.0),
        most(most(bounds[1] - y, y - bounds[4]), 0.0),
    )
    return boxes_met(node, space.boxes) & (dx * dx + dy * dy <= space.in_plan**2)


_next_leaf = walk_by(_boxes_within)


@inline
def _next_triangle(
    solid: Solid, space: Column, stack: Pointer[int], state: State
) -> tuple[int, State]:
    while not state[1]:
        leaf, state = _next_leaf(solid.nodes, space, stack, state)
        if leaf == DONE:
            return DONE, state
        state = state[0], _lanes_within(solid, leaf_at(solid, leaf, new_leaf()), space), leaf
    top, lanes, leaf = state
    return triangle_in(solid, leaf, lowest_bit(lanes)), (top, lanes & (lanes - 1), leaf)


triangles_in = loop(_next_triangle)
"""In compiled code, the index of each triangle that may meet a column."""
