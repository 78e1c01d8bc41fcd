"""A shape is a set of triangles in its own frame, with its tree. A solid is a placed shape.

Copies of a mesh share one shape, and moving a solid changes only its frame. Frames are rigid, so
tolerances mean the same inside them.
"""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geom.core.lazy import lazy, without_lazy
from geom.core.tolerances import NO_AREA
from geom.jit.decorators import inline, step
from geom.jit.lanes import LANES, lowest_bit
from geom.jit.structs import Byte, Pointer, Records, Struct, address, on_stack
from geom.jit.threads import spread
from geom.rays.build import build_tree
from geom.rays.cells import FIRST_CELL, HeightGrid, cell_triangle, fill_leaf
from geom.rays.tree import Node, Probe, leaves_met, probe, slack
from geom.rays.triangles import MISS, Leaf, Ray, Triangle, crossing, ray, sift
from geom.rays.vectors import Vec, minus, plus, turned

Floats = NDArray[np.float64]

_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])
"""The other two axes, in turn."""
_DETAILED = 200
_LARGE = 2000
"""The triangle counts above which a shape is scouted before painting, and built on a thread."""


class Solid(Struct):
    """`axes` are the shape's x, y and z in the world; `size` bounds its own coordinates."""

    axes: tuple[Vec, Vec, Vec]
    origin: Vec
    size: float
    centre: Vec
    half: Vec
    """The centre and half-sizes of its bounding box, in its own frame."""
    is_box: Byte
    is_detailed: Byte
    has_grid: Byte
    is_room: Byte
    nodes: Pointer[Node]
    leaves: Pointer[Leaf]
    triangles: Pointer[Triangle]
    """Read these two through `leaf_at` and `triangle_at`."""
    grid: Pointer[HeightGrid]


class Shape:
    """(n, 3, 3) triangles. Those with no area are dropped. The tree is built when first needed."""

    is_room = False
    """Whether it is one skin round a space, and no solid. See `shells.is_room`."""

    def __init__(self, triangles: ArrayLike) -> None:
        corners = np.asarray(triangles, np.float64).reshape(-1, 3, 3)
        _, longest, twice_area = _measured(_by_coordinate(corners))
        self.stored: Floats = corners.compress(twice_area > NO_AREA * longest**2, axis=0)
        self.stored.flags.writeable = False
        self.count = len(self.stored)
        """Of its triangles, stored or not."""

    __getstate__ = without_lazy

    @property
    def triangles(self) -> Floats:
        return self.stored

    @property
    def shadow_faces(self) -> Floats:
        """Enough of its triangles to give its whole outline from above."""
        return self.stored

    @lazy
    def grid(self) -> Records | None:
        """The `HeightGrid` that gives the triangles which are not stored."""
        return None

    @lazy
    def bounds(self) -> Floats:
        """(2, 3): the low and high corners."""
        return bounds_of(self.stored)

    def bounds_when(self, rotation: Floats) -> Floats:
        return bounds_of(self.triangles @ rotation.T)

    @lazy
    def tree(self) -> tuple[Records, Records]:
        """The nodes and the leaves."""
        return self._stored_tree()

    def _stored_tree(self) -> tuple[Records, Records]:
        corners = _by_coordinate(self.stored)
        edges, longest, twice_area = _measured(corners)
        low, high = np.minimum.reduce(corners), np.maximum.reduce(corners)
        nodes, members = build_tree(low.T, high.T, twice_area / 2)
        rows = np.empty((len(longest) + 1, 10), np.float32)
        rows[-1] = np.nan  # Member -1 picks this row.
        rows[:-1, :3], rows[:-1, 3:9], rows[:-1, 9] = corners[0].T, edges.T, longest
        by_lane = rows.take(members, axis=0).transpose(0, 2, 1)
        leaves = Leaf.zeros(len(members))
        leaves["corner"], leaves["first_edge"] = by_lane[:, :3], by_lane[:, 3:6]
        leaves["second_edge"], leaves["longest_edge"] = by_lane[:, 6:9], by_lane[:, 9]
        leaves["triangle"] = members
        return nodes, leaves

    @lazy
    def is_box(self) -> bool:
        """Whether it is just the faces of its bounds, each cut along a diagonal."""
        if not self.count == len(self.stored) == 12:
            return False
        low, high = self.stored == self.bounds[0], self.stored == self.bounds[1]
        return np.count_nonzero(low ^ high) == high.size and _tiles_a_box(high.tobytes())

    @lazy
    def solid(self) -> bytes:
        """A `Solid` with its frame unset. As bytes, since those are the quickest to join."""
        (west, south, bottom), (east, north, top) = self.bounds.tolist()
        nodes, leaves = self.tree
        solid = np.zeros(1, Solid.dtype)
        solid["size"] = max(-west, east) + max(-south, north) + max(-bottom, top)
        solid["centre"] = (west + east) / 2, (south + north) / 2, (bottom + top) / 2
        solid["half"] = (east - west) / 2, (north - south) / 2, (top - bottom) / 2
        solid["is_box"], solid["is_detailed"] = self.is_box, self.count > _DETAILED
        solid["nodes"], solid["leaves"] = address(nodes), address(leaves)
        solid["triangles"], solid["is_room"] = address(self.stored), self.is_room
        if self.grid is not None:
            solid["has_grid"], solid["grid"] = True, address(self.grid)
        return solid.tobytes()


class Placed(NamedTuple):
    """A shape whose point p is at `rotation @ p + origin`."""

    shape: Shape
    rotation: Floats
    origin: Floats

    def record(self) -> Records:
        return pack_solids([self])

    def triangles(self) -> Floats:
        return self.shape.triangles @ self.rotation.T + self.origin


def pack_solids(placed: Sequence[Placed]) -> Records:
    """`Solid` records, valid for as long as the shapes live."""
    solids = np.frombuffer(bytearray().join(each.shape.solid for each in placed), Solid.dtype)
    if placed:
        solids["axes"] = [each.rotation.T for each in placed]
        solids["origin"] = [each.origin for each in placed]
    return solids


def build_trees(shapes: Iterable[Shape]) -> None:
    """Build the missing trees of the large shapes, on every core."""
    waiting = [s for s in shapes if s.count > _LARGE and "tree" not in vars(s)]
    waiting.sort(key=lambda shape: -shape.count)

    def build(part: slice) -> None:
        for shape in waiting[part]:
            _ = shape.tree

    spread(build, len(waiting), 1, None)


def bounds_of(points: Floats) -> Floats:
    """(2, 3): the low and high corners of (..., 3) points."""
    rows = points.reshape(-1, 3)  # Unlike `reduce`, `reduceat` runs down each column in turn.
    return np.concatenate([np.minimum.reduceat(rows, [0]), np.maximum.reduceat(rows, [0])])


def _by_coordinate(triangles: Floats) -> Floats:
    """(3 corners, 3 axes, n), so that numpy's inner loops are long."""
    return np.ascontiguousarray(triangles.transpose(1, 2, 0))


def _measured(corners: Floats) -> tuple[Floats, Floats, Floats]:
    """The (6, n) two edges from each first corner; the longest edge; and twice the area."""
    vectors = np.empty((4, *corners.shape[1:]))
    first, second, third, normal = vectors[0], vectors[1], vectors[2], vectors[3]
    np.subtract(corners[1:], corners[0], vectors[:2])
    np.subtract(second, first, third)
    np.multiply(first.take(_NEXT, 0), second.take(_LAST, 0), normal)
    normal -= first.take(_LAST, 0) * second.take(_NEXT, 0)
    lengths = np.sqrt(np.einsum("van,van->vn", vectors, vectors))
    return vectors[:2].reshape(6, -1), np.maximum.reduce(lengths[:3]), lengths[3]


@functools.lru_cache(maxsize=256)
def _tiles_a_box(is_high: bytes) -> bool:
    """For twelve triangles, given as whether each coordinate is the high one or the low."""
    high = np.frombuffer(is_high, np.bool_).reshape(12, 3, 3)
    faces = [high[side[..., axis].all(axis=1)] for side in (~high, high) for axis in range(3)]
    return all(
        len(face) == 2 and np.count_nonzero(face.sum(axis=(0, 1)) == 3) == 2 for face in faces
    )


new_leaf = on_stack(Leaf, 1)


@inline
def leaf_at(solid: Solid, index: int, room: Pointer[Leaf]) -> Leaf:
    """A grid's leaf is made in the room, which comes from `new_leaf`."""
    if index < FIRST_CELL:
        return solid.leaves[index]
    fill_leaf(solid.grid[0], index - FIRST_CELL, room[0])
    return room[0]


@inline
def triangle_in(solid: Solid, leaf: int, lane: int) -> int:
    """Its index."""
    if leaf < FIRST_CELL:
        return int(solid.leaves[leaf].triangle[lane])
    return FIRST_CELL + LANES * (leaf - FIRST_CELL) + lane


@inline
def triangle_at(solid: Solid, index: int) -> Triangle:
    if index < FIRST_CELL:
        return solid.triangles[index]
    return cell_triangle(solid.grid[0], index - FIRST_CELL)


@inline
def is_upright(solid: Solid) -> bool:
    return solid.axes[2][2] == 1


@inline
def is_landscape(solid: Solid) -> bool:
    """Whether it is a grid of heights that is not tilted, so that nothing of it overhangs."""
    return solid.has_grid != 0 and is_upright(solid)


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
    a, b, c = triangle_at(solid, index)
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


@step
def exact_blocker(solid: Solid, leaf: Leaf, lanes: int, start: Vec, end: Vec) -> int:
    """One of these lanes whose triangle blocks a line in the world, or -1."""
    start, end = to_local(solid, start), to_local(solid, end)
    while lanes:
        if crossing(triangle_at(solid, leaf.triangle[lowest_bit(lanes)]), start, end) != MISS:
            return lowest_bit(lanes)
        lanes &= lanes - 1
    return -1


@step
def any_blocker(solid: Solid, start: Vec, end: Vec) -> tuple[int, int]:
    """The leaf and lane of a triangle that blocks a line in the world, or -1 for both."""
    boxes, line = aim(solid, to_local(solid, start), to_local(solid, end), 0.0)
    return aimed_blocker(solid, boxes, line, start, end)


@inline
def aimed_blocker(solid: Solid, boxes: Probe, line: Ray, start: Vec, end: Vec) -> tuple[int, int]:
    """As `any_blocker`, for a line that has been prepared in the solid's frame."""
    for index in leaves_met(solid.nodes, boxes):
        leaf = leaf_at(solid, index, new_leaf())
        surely, maybe = sift(leaf, line)
        if maybe:
            lane = lowest_bit(surely) if surely else exact_blocker(solid, leaf, maybe, start, end)
            if lane >= 0:
                return index, lane
    return -1, -1


@step
def next_crossing(solid: Solid, start: Vec, end: Vec, after: float) -> float:
    """The least fraction beyond `after` at which the solid blocks a line in the world, or MISS."""
    start, end = to_local(solid, start), to_local(solid, end)
    boxes, line = aim(solid, start, end, 0.0)
    first = MISS
    for index in leaves_met(solid.nodes, boxes):
        leaf = leaf_at(solid, index, new_leaf())
        maybe = sift(leaf, line)[1]
        while maybe:
            t = crossing(triangle_at(solid, leaf.triangle[lowest_bit(maybe)]), start, end)
            if after < t < first:
                first = t
            maybe &= maybe - 1
    return first


@inline
def around(solid: Solid, start: Vec, end: Vec, radius: float) -> Probe:
    """Prepare a thick line in the world for the solid's boxes."""
    return aim(solid, to_local(solid, start), to_local(solid, end), radius)[0]
