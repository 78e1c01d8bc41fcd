"""The highest point of a heightmap under a base, which may cover thousands of its triangles.

It is a branch and bound. A corner that is under the base shows how high the summit is at least, so
every lower branch is passed over. The triangles left are cut by a disc round the base, eight
at a time. Only the few that may rise higher are cut exactly, the most promising first.
"""

import math

from geom.core.tolerances import SAME_LEVEL
from geom.jit.decorators import inline, step
from geom.jit.lanes import Float8, choose, least, least_lane, lowest_bit, most, root, with_sign
from geom.jit.loops import loop
from geom.jit.structs import Pointer, Struct, on_stack
from geom.rays.bodies import Body, half_axes
from geom.rays.cuts import NOWHERE, highest_point, radius_round
from geom.rays.shapes import Solid, leaf_at, new_leaf, to_local, world_triangle
from geom.rays.tree import LEAST_STEP, Node, slack, walk_by
from geom.rays.triangles import Leaf
from geom.rays.vectors import Vec, Vec8, cross, minus, plus

_ROOM = 64


class Climb(Struct):
    """The search so far. Its places and heights are in the solid's frame."""

    centre: Vec
    inner: float
    outer: float
    """The radii of a disc that the base holds, and of one that holds the base."""
    low: float
    """Nothing lower is worth a look."""
    lowest_sure: float
    highest_sure: float
    """A corner between these is surely between the heights that were asked for."""
    high: float
    slack: float


class Hope(Struct):
    triangle: int
    height: float
    """An upper bound."""


_new_climb, _new_hopes = on_stack(Climb, 1), on_stack(Hope, _ROOM)


@inline
def _worth_a_look(node: Node, climb: Climb) -> int:
    (x, y, _), bounds = climb.centre, node.bounds
    dx = most(most(bounds[0] - x, x - bounds[3]), 0.0)
    dy = most(most(bounds[1] - y, y - bounds[4]), 0.0)
    is_near = dx * dx + dy * dy <= climb.outer**2
    return is_near & (bounds[5] > climb.low) & (bounds[2] <= climb.high)


_leaves = loop(walk_by(_worth_a_look))


@step
def summit(solid: Solid, body: Body, grow: float, low: float, high: float) -> tuple[Vec, int]:
    """As `highest_point`, to within SAME_LEVEL, for all of an upright solid; and its triangle."""
    climb, hopes, count, best = _new_climb()[0], _new_hopes(), 0, (NOWHERE, 0)
    climb.centre, foot = to_local(solid, body.at), solid.origin[2]
    climb.slack = doubt = slack(climb.centre, (0.0, 0.0, 0.0), solid.size)
    climb.inner, climb.outer = min(half_axes(body, grow)) - doubt, radius_round(body, grow) + doubt
    climb.low, climb.high = low - foot - doubt, high - foot + doubt
    climb.lowest_sure, climb.highest_sure = low - foot + doubt, high - foot - doubt
    for index in _leaves(solid.nodes, climb):
        leaf = leaf_at(solid, index, new_leaf())
        rise = most(most(leaf.first_edge[2], leaf.second_edge[2]), 0.0)
        if not leaf.corner[2] + rise > climb.low:  # The climb has risen since its box was tested.
            continue
        sure, hoped = _bounds(leaf, climb)
        lanes, top = hoped > climb.low, -least_lane(-sure)[0]
        if top > climb.low:
            climb.low = top + SAME_LEVEL / 2
            lanes = (hoped > climb.low) | 1 << lowest_bit(sure >= top)
        while lanes:
            lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
            hopes[count].triangle = leaf.triangle[lane]
            hopes[count].height, count = max(hoped[lane], sure[lane]) + foot, count + 1
            if count == _ROOM:
                best, count = _try_hopes(solid, body, (grow, low, high), hopes, count, best), 0
                climb.low = max(climb.low, best[0][2] - foot + SAME_LEVEL / 2)
    return _try_hopes(solid, body, (grow, low, high), hopes, count, best)


@inline
def _bounds(leaf: Leaf, climb: Climb) -> tuple[Float8, Float8]:
    """How high each triangle surely is under the base, and how high it may be."""
    a = minus(leaf.corner, (climb.centre[0], climb.centre[1], 0.0))
    b, c = plus(a, leaf.first_edge), plus(a, leaf.second_edge)
    sure = most(most(_if_under(a, climb), _if_under(b, climb)), _if_under(c, climb))
    hoped = most(most(_along(a, b, climb), _along(b, c, climb)), _along(c, a, climb))
    # If it is highest on no edge, it is highest where the disc reaches farthest up its slope.
    x, y, z = cross(leaf.first_edge, leaf.second_edge)
    steep = root(x * x + y * y)
    reach = with_sign(climb.outer / most(steep, LEAST_STEP), -z)
    is_over = _spans(a[0], b[0], c[0], x * reach) & _spans(a[1], b[1], c[1], y * reach)
    rise = (x * a[0] + y * a[1]) * with_sign(1.0, z) + steep * climb.outer
    top = least(a[2] + rise / abs(z), most(most(a[2], b[2]), c[2]))
    return sure, most(choose(is_over, top, -math.inf), hoped)


@inline
def _spans(a: Float8, b: Float8, c: Float8, place: Float8) -> int:
    return (least(least(a, b), c) <= place) & (most(most(a, b), c) >= place)


@inline
def _along(start: Vec8, end: Vec8, climb: Climb) -> Float8:
    """The highest that an edge is within the outer disc, or minus infinity."""
    x, y, z = minus(end, start)
    size, aside = most(x * x + y * y, LEAST_STEP), start[0] * y - start[1] * x
    middle, half = -(start[0] * x + start[1] * y), root(size * climb.outer**2 - aside * aside)
    enter, leave = most(0.0, (middle - half) / size), least(1.0, (middle + half) / size)
    return choose(enter <= leave, start[2] + most(z * enter, z * leave), -math.inf)


@inline
def _if_under(corner: Vec8, climb: Climb) -> Float8:
    x, y, z = corner
    is_under = (x * x + y * y < climb.inner * abs(climb.inner)) & (z < climb.highest_sure)
    return choose(is_under & (z > climb.lowest_sure), z, -math.inf)


@step
def _try_hopes(
    solid: Solid, body: Body, limits: Vec, hopes: Pointer[Hope], count: int, best: tuple[Vec, int]
) -> tuple[Vec, int]:
    """The limits are `grow`, `low` and `high`."""
    grow, low, high = limits
    for _ in range(count):
        hope = hopes[0]
        for i in range(1, count):
            hope = hopes[i] if hopes[i].height > hope.height else hope
        if hope.height <= best[0][2] + SAME_LEVEL / 2:
            break
        above, hope.height = max(low, best[0][2]), -math.inf
        point = highest_point(world_triangle(solid, hope.triangle), body, grow, above, high)
        best = (point, hope.triangle) if point[2] > best[0][2] else best
    return best
