"""Sifts a solid's triangles, eight at a time in float32, for the few that an exact test must see.

Every bound here leaves room for rounding, so no triangle that matters is passed over.
"""

import math

from geom.jit.decorators import inline
from geom.jit.lanes import Float8, choose, least, most, root, with_sign
from geom.jit.loops import loop
from geom.jit.structs import Struct, on_stack
from geom.rays.bodies import Interval, Plan
from geom.rays.shapes import Solid, is_upright, leaf_at, new_leaf, to_local, world_rows
from geom.rays.tree import Node, reciprocal, slack, walk_by
from geom.rays.vectors import Vec, Vec8, cross, dot, minus, plus, scaled, taxicab, turned

Corners = tuple[Vec8, Vec8, Vec8]
_TINY = 1e-20
_SHORT = 0.1
"""An edge whose square is under this share of the disc's adds little to that."""
ANY_WAY = (0.0, 0.0)


class Shaft(Struct):
    """The space that a level disc passes through as it slides along x, between two heights. It is
    measured from `foot`, along `axes`, both in a solid's frame. A search shrinks it as it goes."""

    foot: Vec
    axes: tuple[Vec, Vec, Vec]
    is_turned: bool
    """Whether the axes differ from the solid's own."""
    radius: float
    length: float
    low: float
    high: float
    side: float
    front: float
    """Nothing counts that is further to the side than this, or further along x."""
    doubt: float
    """The most that rounding moves a point. The other fields do not include it."""


new_shaft = on_stack(Shaft, 1)


@inline
def sink(
    shaft: Shaft, solid: Solid, at: Plan, heights: Interval, radius: float, way: Plan, length: float
) -> Shaft:
    """Set up a shaft from `new_shaft`. With ANY_WAY it has no length, and is quicker."""
    (east, north, up), (cos, sin) = world_rows(solid), way if way != ANY_WAY else (1.0, 0.0)
    ahead = plus(scaled(east, cos), scaled(north, sin))
    shaft.axes = ahead, minus(scaled(north, cos), scaled(east, sin)), up
    shaft.foot = to_local(solid, (at[0], at[1], 0.0))
    shaft.is_turned = way != ANY_WAY or not is_upright(solid)
    shaft.radius, shaft.length, (shaft.low, shaft.high) = radius, length, heights
    shaft.side = shaft.front = math.inf
    shaft.doubt = slack(shaft.foot, (radius, length, 0.0), solid.size)
    return shaft


@inline
def _meeting(shaft: Shaft, low: Vec8, high: Vec8) -> int:
    """Which of some boxes, on the shaft's own axes, meet it."""
    x, y = most(most(low[0] - shaft.length, -high[0]), 0.0), most(most(low[1], -high[1]), 0.0)
    doubt = shaft.doubt
    lanes = (x * x + y * y <= (shaft.radius + doubt) ** 2) & (y <= shaft.side + doubt)
    lanes &= low[0] <= shaft.front + doubt
    return lanes & (low[2] <= shaft.high + doubt) & (high[2] >= shaft.low - doubt)


@inline
def _boxes_in(node: Node, shaft: Shaft) -> int:
    low = minus((node.bounds[0], node.bounds[1], node.bounds[2]), shaft.foot)
    high = minus((node.bounds[3], node.bounds[4], node.bounds[5]), shaft.foot)
    if not shaft.is_turned:
        return _meeting(shaft, low, high)
    middle, half = turned(shaft.axes, scaled(plus(low, high), 0.5)), scaled(minus(high, low), 0.5)
    x, y, z = shaft.axes
    reach = dot(half, _sizes(x)), dot(half, _sizes(y)), dot(half, _sizes(z))
    return _meeting(shaft, minus(middle, reach), plus(middle, reach))


@inline
def _sizes(axis: Vec) -> Vec:
    return abs(axis[0]), abs(axis[1]), abs(axis[2])


leaves_in = loop(walk_by(_boxes_in))
"""In compiled code, the index of each leaf that may meet a shaft, in the tree's own order."""


@inline
def sift(solid: Solid, index: int, shaft: Shaft) -> tuple[int, Corners]:
    """Those of a leaf's triangles whose bounds meet a shaft; and the corners of all, as it
    measures them."""
    leaf = leaf_at(solid, index, new_leaf())
    a, first, second = minus(leaf.corner, shaft.foot), leaf.first_edge, leaf.second_edge
    if shaft.is_turned:
        axes = shaft.axes
        a, first, second = turned(axes, a), turned(axes, first), turned(axes, second)
    b, c = plus(a, first), plus(a, second)
    x, y, z = _span(a[0], b[0], c[0]), _span(a[1], b[1], c[1]), _span(a[2], b[2], c[2])
    return _meeting(shaft, (x[0], y[0], z[0]), (x[1], y[1], z[1])), (a, b, c)


@inline
def _span(a: Float8, b: Float8, c: Float8) -> tuple[Float8, Float8]:
    return least(least(a, b), c), most(most(a, b), c)


@inline
def _plan_size(a: Vec8, b: Vec8) -> Float8:
    x, y, _ = minus(b, a)
    return most(x * x + y * y, _TINY)


@inline
def _edge_heights(a: Vec8, b: Vec8, square: Float8) -> tuple[Float8, Float8]:
    """The lowest and highest of an edge's points within the root of `square` of the axis."""
    (x, y, z), scale = minus(b, a), 1.0 / _plan_size(a, b)
    middle = -(a[0] * x + a[1] * y) * scale
    east, north = a[0] + x * middle, a[1] + y * middle
    half = root((square - east * east - north * north) * scale)
    enter, leave = most(0.0, middle - half), least(1.0, middle + half)
    one, other, lanes = a[2] + z * enter, a[2] + z * leave, enter <= leave
    return choose(lanes, least(one, other), math.inf), choose(lanes, most(one, other), -math.inf)


@inline
def most_heights(corners: Corners, lanes: int, shaft: Shaft) -> Float8:
    """How high some triangles may get in a shaft of no length; or minus infinity.

    If a triangle's highest point in the disc is on none of its edges, then the level line through
    that point is square to the radius, and meets an edge within half the longest. So it is enough
    to look at the edges in a disc that is that much larger. The same goes for its lowest point.
    """
    (a, b, c), radius = corners, shaft.radius + shaft.doubt
    longest = most(most(_plan_size(a, b), _plan_size(b, c)), _plan_size(c, a))
    square = longest * 0.25 + radius * radius
    if lanes & (longest > _SHORT * radius * radius):
        square = least(square, _wide_enough(corners, root(longest), shaft))
    u, v, w = _edge_heights(a, b, square), _edge_heights(b, c, square), _edge_heights(c, a, square)
    bottom, top = _span(u[0], v[0], w[0])[0], _span(u[1], v[1], w[1])[1]
    return choose(bottom <= shaft.high + shaft.doubt, top + shaft.doubt, -math.inf)


@inline
def _wide_enough(corners: Corners, longest: Float8, shaft: Shaft) -> Float8:
    """Another such disc, as its radius squared. An edge is never further off than a triangle is
    wide. And both points are on edges, unless it is over the disc's uphill or downhill end."""
    (a, b, c), radius, doubt = corners, shaft.radius + shaft.doubt, shaft.doubt
    first, second = minus(b, a), minus(c, a)
    east, north, up = cross(first, second)
    steepness, error = root(east * east + north * north), (taxicab(first) + taxicab(second)) * doubt
    end = east * (radius / steepness), north * (radius / steepness)
    margin = longest * (2 * doubt + 2 * radius * error / steepness)
    u, v, w = (
        _sides(a, b, end, up, margin),
        _sides(b, c, end, up, margin),
        _sides(c, a, end, up, margin),
    )
    misses_both = (u[0] | v[0] | w[0]) & (u[1] | v[1] | w[1]) & (abs(up) > error)
    wider = choose(misses_both, 0.0, abs(up) / longest + doubt) + radius
    return wider * wider


@inline
def _sides(
    a: Vec8, b: Vec8, point: tuple[Float8, Float8], up: Float8, margin: Float8
) -> tuple[int, int]:
    """Whether a point is well outside an edge; and whether the point opposite it is."""
    (x, y, _), sign = minus(b, a), with_sign(1.0, up)
    middle, off = (x * a[1] - y * a[0]) * sign - margin, (x * point[1] - y * point[0]) * sign
    return middle > off, middle > -off


@inline
def _edge_distance(a: Vec8, b: Vec8) -> tuple[Float8, int]:
    """Squared, from the axis; and whether the edge goes anticlockwise round that."""
    x, y, _ = minus(b, a)
    share = least(most(-(a[0] * x + a[1] * y) / _plan_size(a, b), 0.0), 1.0)
    east, north = a[0] + x * share, a[1] + y * share
    return east * east + north * north, a[0] * y > a[1] * x


@inline
def least_distances(corners: Corners, shaft: Shaft) -> Float8:
    """In plan, from the shaft's axis to each triangle."""
    a, b, c = corners
    u, v, w = _edge_distance(a, b), _edge_distance(b, c), _edge_distance(c, a)
    is_beside = (u[1] ^ v[1]) | (v[1] ^ w[1])
    return choose(is_beside, root(least(least(u[0], v[0]), w[0])), 0.0) - shaft.doubt


@inline
def _edge_slides(a: Vec8, b: Vec8, shaft: Shaft) -> tuple[Float8, Float8]:
    """How far the disc slides before it meets an edge, and before it leaves it. It touches the
    edge's line first and last at two points that are equally far to either side."""
    (x, y, _), radius = minus(b, a), shaft.radius + shaft.doubt
    aside, scale = x * with_sign(radius, y) / root(_plan_size(a, b)), reciprocal(y)
    first = least(most((-aside - a[1]) * scale, 0.0), 1.0)
    last = least(most((aside - a[1]) * scale, 0.0), 1.0)
    one, other = a[1] + y * first, a[1] + y * last
    enter = a[0] + x * first - root(most(radius * radius - one * one, 0.0))
    leave = a[0] + x * last + root(most(radius * radius - other * other, 0.0))
    lanes = abs(one) <= radius + shaft.doubt
    return choose(lanes, enter, math.inf), choose(lanes, leave, -math.inf)


@inline
def least_slides(corners: Corners, shaft: Shaft) -> Float8:
    """Before the disc meets each triangle, in plan. It is infinite for one that is behind it."""
    a, b, c = corners
    u, v, w = _edge_slides(a, b, shaft), _edge_slides(b, c, shaft), _edge_slides(c, a, shaft)
    return choose(most(most(u[1], v[1]), w[1]) >= 0.0, least(least(u[0], v[0]), w[0]), math.inf)
