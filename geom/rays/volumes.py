"""A volume is an outline raised between two heights. Lines are measured through it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geom.jit.decorators import inline, step
from geom.jit.structs import Pointer, Records, Struct, address
from geom.rays.bodies import Plan, clip_to_range
from geom.rays.shapes import Floats
from geom.rays.vectors import Vec, between, comes_first, dot, minus


class Volume(Struct):
    low: Vec
    high: Vec
    edges: Pointer[tuple[Plan, Plan]]
    edge_count: int


class Extrusion(NamedTuple):
    """(n, 2, 2) edges that each have the inside on their left, which allows holes and islands."""

    edges: Floats
    bottom: float
    top: float


def pack(prisms: Sequence[Extrusion]) -> Records:
    """`Volume` records, valid for as long as the prisms live."""
    rows = []
    for edges, bottom, top in prisms:
        low, high = (*edges.min(axis=(0, 1)), bottom), (*edges.max(axis=(0, 1)), top)
        rows.append(Volume.record(low=low, high=high, edges=address(edges), edge_count=len(edges)))
    return np.array(rows, Volume.dtype)


@step
def covers(volume: Volume, x: float, y: float) -> bool:
    """Whether a point is inside the outline."""
    inside = False
    for i in range(volume.edge_count):
        a, b = volume.edges[i]
        if (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]):
            inside = not inside
    return inside


@inline
def is_near(volume: Volume, start: Vec, end: Vec, radius: float) -> bool:
    """Whether a line, thickened to a radius, meets the volume's bounds."""
    part = 0.0, 1.0
    for axis in range(3):
        low, high = volume.low[axis] - radius, volume.high[axis] + radius
        part = clip_to_range(start[axis], end[axis], low, high, part)
    return part[0] <= part[1]


@step
def depth(volume: Volume, start: Vec, end: Vec) -> float:
    """The length of the line inside the volume, re-entries added up.

    Each edge that the unbounded line crosses adds or takes away its own place along the line,
    so the crossings need no sorting.
    """
    if not comes_first(start, end):
        start, end = end, start
    first, last = clip_to_range(start[2], end[2], volume.low[2], volume.high[2], (0.0, 1.0))
    if first >= last or volume.low[2] == volume.high[2]:
        return 0.0
    span = minus(end, start)
    length, flat = math.sqrt(dot(span, span)), span[0] ** 2 + span[1] ** 2
    if flat == 0:
        return (last - first) * length if covers(volume, start[0], start[1]) else 0.0

    inside = 0.0
    for i in range(volume.edge_count):
        way, t = _across(volume.edges[i], start, span)
        inside += way * min(max(t, first), last)
    return max(inside, 0.0) * length


@inline
def _across(edge: tuple[Plan, Plan], start: Vec, span: Vec) -> tuple[int, float]:
    """-1 if the unbounded line enters by an edge, 1 if it leaves, or else 0; and the fraction."""
    a, b = edge
    a_left = span[0] * (a[1] - start[1]) - span[1] * (a[0] - start[0])
    b_left = span[0] * (b[1] - start[1]) - span[1] * (b[0] - start[0])
    if (a_left > 0) == (b_left > 0):
        return 0, 0.0
    along = a_left / (a_left - b_left)
    x, y = a[0] + along * (b[0] - a[0]) - start[0], a[1] + along * (b[1] - a[1]) - start[1]
    return -1 if a_left > 0 else 1, (x * span[0] + y * span[1]) / (span[0] ** 2 + span[1] ** 2)


@step
def next_boundary(volume: Volume, start: Vec, end: Vec, after: float) -> float:
    """The least fraction beyond `after`, 0 or more, at which a line may enter or leave; or 1."""
    least = 1.0
    for t in clip_to_range(start[2], end[2], volume.low[2], volume.high[2], (0.0, 1.0)):
        least = t if after < t < least else least
    for i in range(volume.edge_count):
        t = _across(volume.edges[i], start, minus(end, start))[1]
        least = t if after < t < least else least
    return least


@step
def reaches_depth(volume: Volume, start: Vec, end: Vec, wanted: float) -> float:
    """The fraction along a line, which must go that deep, at which its depth reaches `wanted`."""
    low, high = 0.0, 1.0
    for _ in range(40):
        t = (low + high) / 2
        if depth(volume, start, between(start, end, t)) < wanted:
            low = t
        else:
            high = t
    return high
