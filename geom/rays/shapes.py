"""A shape is a set of triangles in its own frame, with its tree. A solid is a placed shape.

Copies of a mesh share one shape, and moving a solid changes only its frame. Frames are rigid, so
tolerances mean the same inside them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geom.lazy import lazy, without_lazy
from geom.rays.build import build_tree
from geom.rays.jit import inline, step
from geom.rays.lanes import lowest_bit
from geom.rays.structs import Pointer, Records, Struct, address
from geom.rays.tree import Node, Probe, leaves_met, probe, slack
from geom.rays.triangles import MISS, Leaf, Ray, Triangle, crossing, ray, sift
from geom.rays.vectors import Vec, minus, plus, turned
from geom.tolerances import NO_AREA

Floats = NDArray[np.float64]


class Solid(Struct):
    """`axes` are the shape's x, y and z in the world; `size` bounds its own coordinates."""

    axes: tuple[Vec, Vec, Vec]
    origin: Vec
    size: float
    nodes: Pointer[Node]
    leaves: Pointer[Leaf]
    triangles: Pointer[Triangle]


class Shape:
    """(n, 3, 3) triangles, less those without area. The tree is built when first needed."""

    def __init__(self, triangles: ArrayLike) -> None:
        corners = np.asarray(triangles, np.float64).reshape(-1, 3, 3)
        first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
        has_area = _lengths(np.cross(first, second)) > NO_AREA * _longest(first, second) ** 2
        self.triangles: Floats = np.ascontiguousarray(corners[has_area])
        self.triangles.flags.writeable = False

    __getstate__ = without_lazy

    @lazy
    def bounds(self) -> Floats:
        """(2, 3): the low and high corners."""
        return bounds_of(self.triangles)

    @lazy
    def tree(self) -> tuple[Records, Records]:
        """The nodes and the leaves."""
        a, b, c = self.triangles.transpose(1, 0, 2)
        nodes, members = build_tree(
            np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        )
        rows = np.full((len(a) + 1, 10), np.nan, np.float32)  # Member -1 picks the last row.
        rows[:-1, :3], rows[:-1, 3:6], rows[:-1, 6:9] = a, b - a, c - a
        rows[:-1, 9] = _longest(b - a, c - a)
        by_lane = rows[members].transpose(0, 2, 1)
        leaves = Leaf.zeros(len(members))
        leaves["corner"], leaves["first_edge"] = by_lane[:, :3], by_lane[:, 3:6]
        leaves["second_edge"], leaves["longest_edge"] = by_lane[:, 6:9], by_lane[:, 9]
        leaves["triangle"] = members
        return nodes, leaves

    @lazy
    def fields(self) -> tuple[float, int, int, int]:
        """The fields of a `Solid` that every copy shares."""
        size = float(np.abs(self.bounds).max(axis=0).sum())
        return size, *map(address, self.tree), address(self.triangles)  # type: ignore[return-value]


class Placed(NamedTuple):
    """A shape whose point p is at `rotation @ p + origin`."""

    shape: Shape
    rotation: Floats
    origin: Floats

    def record(self) -> tuple[object, ...]:
        """As a `Solid`, which is valid for as long as the shape lives."""
        return self.rotation.T, self.origin, *self.shape.fields

    def triangles(self) -> Floats:
        return self.shape.triangles @ self.rotation.T + self.origin


def bounds_of(points: Floats) -> Floats:
    """(2, 3): the low and high corners of (..., 3) points."""
    columns = points.reshape(-1, 3).T
    return np.array([[axis.min() for axis in columns], [axis.max() for axis in columns]])


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))


def _longest(first: Floats, second: Floats) -> Floats:
    return np.maximum(np.maximum(_lengths(first), _lengths(second)), _lengths(second - first))


@inline
def to_local(solid: Solid, point: Vec) -> Vec:
    return turned(solid.axes, minus(point, solid.origin))


@inline
def world_rows(solid: Solid) -> tuple[Vec, Vec, Vec]:
    """The matrix that turns the shape's directions into the world's."""
    x, y, z = solid.axes
    return (x[0], y[0], z[0]), (x[1], y[1], z[1]), (x[2], y[2], z[2])


@inline
def world_triangle(solid: Solid, index: int) -> Triangle:
    rows, origin = world_rows(solid), solid.origin
    a, b, c = solid.triangles[index]
    return (
        plus(turned(rows, a), origin),
        plus(turned(rows, b), origin),
        plus(turned(rows, c), origin),
    )


@inline
def aim(solid: Solid, start: Vec, end: Vec, radius: float) -> tuple[Probe, Ray]:
    """Prepare a line, given in the solid's frame, for its boxes and for its triangles."""
    span = minus(end, start)
    doubt = slack(start, span, solid.size)
    reach = radius + doubt
    return probe(start, span, (reach, reach, reach)), ray(start, span, doubt)


@inline
def leaf_blocks(solid: Solid, leaf: Leaf, line: Ray, start: Vec, end: Vec) -> bool:
    surely, maybe = sift(leaf, line)
    if surely:
        return True
    while maybe:
        if crossing(solid.triangles[leaf.triangle[lowest_bit(maybe)]], start, end) != MISS:
            return True
        maybe &= maybe - 1
    return False


@inline
def blocking_leaf(solid: Solid, start: Vec, end: Vec, hint: int) -> int:
    """A leaf that blocks the line, given in the solid's frame, or -1. Tries leaf `hint` first."""
    boxes, line = aim(solid, start, end, 0.0)
    if hint >= 0 and leaf_blocks(solid, solid.leaves[hint], line, start, end):
        return hint
    for leaf in leaves_met(solid.nodes, boxes):
        if leaf_blocks(solid, solid.leaves[leaf], line, start, end):
            return leaf
    return -1


@step
def next_crossing(solid: Solid, start: Vec, end: Vec, after: float) -> float:
    """The least fraction beyond `after` at which the solid blocks a line in the world, or MISS."""
    start, end = to_local(solid, start), to_local(solid, end)
    boxes, line = aim(solid, start, end, 0.0)
    first = MISS
    for index in leaves_met(solid.nodes, boxes):
        leaf = solid.leaves[index]
        maybe = sift(leaf, line)[1]
        while maybe:
            t = crossing(solid.triangles[leaf.triangle[lowest_bit(maybe)]], start, end)
            if after < t < first:
                first = t
            maybe &= maybe - 1
    return first


@inline
def around(solid: Solid, start: Vec, end: Vec, radius: float) -> Probe:
    """Prepare a thick line in the world for the solid's boxes."""
    return aim(solid, to_local(solid, start), to_local(solid, end), radius)[0]
