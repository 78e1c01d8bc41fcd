"""A line against triangles.

`crossing`, in float64, is the one definition of what blocks. `sift` looks at eight triangles at
once in float32 and answers only where rounding cannot matter, so it never changes a result.
"""

import math
from typing import Annotated, NamedTuple

from geom.core.tolerances import END_ON_PLANE, GRAZE
from geom.jit.decorators import inline, step
from geom.jit.lanes import LANES, Float8, least, most, splat
from geom.jit.structs import Int32, Pointer, Struct
from geom.rays.vectors import (
    Vec,
    Vec8,
    between,
    comes_first,
    copies,
    cross,
    dot,
    in_lanes,
    minus,
    one_lane,
    taxicab,
)

MISS = math.inf
"""The fraction along a line at which it meets nothing."""

Triangle = tuple[Vec, Vec, Vec]


class Leaf(Struct):
    """Up to eight triangles, by coordinate. Empty lanes are NaN, which fails every comparison."""

    corner: Vec8
    first_edge: Vec8
    second_edge: Vec8
    longest_edge: Float8
    triangle: Annotated[Pointer[Int32], LANES]


class Ray(NamedTuple):
    start: Vec8
    span: Vec8
    slack: Float8
    slack_by_length: Float8


@inline
def ray(start: Vec, span: Vec, slack: float) -> Ray:
    return Ray(in_lanes(start), in_lanes(span), splat(slack), splat(slack * taxicab(span)))


@inline
def sift(leaf: Leaf, line: Ray) -> tuple[int, int]:
    """Of eight triangles, those that surely block one line, and those that may."""
    return _sift(leaf.corner, leaf.first_edge, leaf.second_edge, leaf.longest_edge, line)


@inline
def sift_lines(leaf: Leaf, lane: int, lines: Ray) -> tuple[int, int]:
    """Of eight lines, those that one triangle surely blocks, and those that it may."""
    corner = copies(leaf.corner, lane)
    first, second = one_lane(leaf.first_edge, lane), one_lane(leaf.second_edge, lane)
    longest = splat(leaf.longest_edge[lane])
    return _sift(corner, in_lanes(first), in_lanes(second), longest, lines)


@inline
def _sift(corner: Vec8, first: Vec8, second: Vec8, longest: Float8, line: Ray) -> tuple[int, int]:
    """The lanes that surely block, and those that may.

    Seen along the line, each edge function is the line's distance from an edge, times at most the
    lengths of both (Moller and Trumbore, 1997). If one is clearly positive and another clearly
    negative, the line passes outside by more than the slack, whichever way the triangle faces.
    """
    offset = minus(corner, line.start)
    normal = cross(first, second)
    twist = cross(offset, line.span)
    closing = dot(normal, line.span)
    u, v = dot(twist, second), -dot(twist, first)
    w = closing - u - v
    inside = most(least(least(u, v), w), -most(most(u, v), w))

    from_start = dot(normal, offset)
    from_end = from_start - closing
    straddle = least(most(from_start, from_end), -least(from_start, from_end))

    edge_doubt = line.slack_by_length * longest
    plane_doubt = line.slack * longest * longest
    surely = (inside > edge_doubt) & (straddle > plane_doubt)
    return surely, (inside >= -edge_doubt) & (straddle >= -plane_doubt)


@step
def crossing(triangle: Triangle, start: Vec, end: Vec) -> float:
    """The fraction of the way from `start` at which the triangle blocks the line, or MISS."""
    forward = comes_first(start, end)
    t = _ordered_crossing(triangle, start if forward else end, end if forward else start)
    return t if forward or t == MISS else 1.0 - t


@inline
def _ordered_crossing(triangle: Triangle, start: Vec, end: Vec) -> float:
    a, b, c = triangle
    normal = cross(minus(b, a), minus(c, a))
    from_start, from_end = dot(normal, minus(start, a)), dot(normal, minus(end, a))
    on_plane = END_ON_PLANE * math.sqrt(dot(normal, normal))
    if min(from_start, from_end) >= -on_plane or max(from_start, from_end) <= on_plane:
        return MISS

    t: float = from_start / (from_start - from_end)
    point, inside = between(start, end, t), True
    for i in range(3):
        edge = minus(triangle[(i + 1) % 3], triangle[i])
        inside &= dot(cross(edge, minus(point, triangle[i])), normal) > 0
    if inside:
        return t
    # True distances to the edges, since widening the edge tests would lengthen a sliver's tip.
    t = MISS
    for i in range(3):
        t = min(t, _graze(start, end, triangle[i], triangle[(i + 1) % 3]))
    return t


@inline
def _graze(start: Vec, end: Vec, a: Vec, b: Vec) -> float:
    """Where the line comes within GRAZE of the edge from `a` to `b`, or MISS.

    Both ends are more than GRAZE from the triangle's plane, so the nearest point is between them.
    """
    span = minus(end, start)
    offset, edge = cross(minus(a, start), span), cross(minus(b, a), span)
    size = dot(edge, edge)
    along = min(max(-dot(offset, edge) / size, 0.0), 1.0) if size > 0 else 0.0
    nearest = between(a, b, along)
    t = min(max(dot(minus(nearest, start), span) / dot(span, span), 0.0), 1.0)
    gap = minus(nearest, between(start, end, t))
    return t if dot(gap, gap) <= GRAZE * GRAZE else MISS
