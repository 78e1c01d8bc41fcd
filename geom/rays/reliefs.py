"""A solid whose top is a grid of heights. It keeps those, and a pyramid of their bounds."""

import numpy as np
from numpy.typing import NDArray

from geom.core.lazy import lazy
from geom.jit.lanes import LANES
from geom.jit.structs import Records, address
from geom.rays.build import FAR
from geom.rays.cells import FIRST_CELL, HeightGrid
from geom.rays.shapes import Floats, Shape, bounds_of
from geom.rays.tree import Node

Boxes = NDArray[np.float32]
"""(rows, columns, 6): low corners, and then high corners negated, so that a union is a minimum."""


class Relief(Shape):
    """Closed, and centred in plan. Where the heights are 0 there is nothing.

    `heights` is (rows, columns) from the north-west, and its outermost values lie on the edges.
    Only its sides and underside are stored as triangles.
    """

    def __init__(self, heights: Floats, length: float, width: float) -> None:
        self._heights = np.ascontiguousarray(heights[::-1], np.float64)
        self._xs = np.linspace(-length / 2, length / 2, heights.shape[1])
        self._ys = np.linspace(-width / 2, width / 2, heights.shape[0])
        super().__init__(np.concatenate([self._sides(), self._underside()]))
        self.count += 2 * int(self._is_raised().sum())

    @property
    def triangles(self) -> Floats:
        """Made afresh each time, since they take eighteen times the memory of the heights."""
        row, column = np.nonzero(self._is_raised())
        corners = (row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)
        return np.concatenate([_quads(*(self._points(*each) for each in corners)), self.stored])

    @property
    def shadow_faces(self) -> Floats:
        return self.stored[~self.stored[..., 2].any(axis=1)]

    @lazy
    def bounds(self) -> Floats:
        return self.bounds_when(np.eye(3))

    def bounds_when(self, rotation: Floats) -> Floats:
        if rotation[2, 2] != 1:
            return super().bounds_when(rotation)
        bounds = bounds_of(self.stored @ rotation.T)
        bounds[1, 2] = self._heights.max()
        return bounds

    @lazy
    def tree(self) -> tuple[Records, Records]:
        """The root has two children: the pyramid, and the tree of the stored triangles."""
        own, leaves = self._stored_tree()
        boxes, count = self._leaf_boxes(), 1 + len(own)
        rows, columns = np.arange(len(boxes))[:, None], np.arange(boxes.shape[1])
        children: NDArray[np.int64] = ~(FIRST_CELL + (rows << self._row_bits | columns))
        own["child"][own["child"] > 0] += 1
        levels = [own]
        while children.size > 1:
            nodes, boxes = _parents(boxes, children)
            children = count + np.arange(len(nodes)).reshape(boxes.shape[:2])
            levels, count = [*levels, nodes], count + len(nodes)
        both = np.stack([boxes[0, 0], (bounds_of(self.stored) * [[1], [-1]]).ravel()])
        root = _parents(both[None].astype(np.float32), np.array([[children.item(), 1]]))[0]
        nodes = Node.zeros(count)
        np.concatenate([each.view(np.uint8) for each in (root, *levels)], out=nodes.view(np.uint8))
        return nodes, leaves

    @lazy
    def grid(self) -> Records:
        grid = HeightGrid.record(
            heights=address(self._heights),
            xs=address(self._xs),
            ys=address(self._ys),
            columns=len(self._xs) - 1,
            rows=len(self._ys) - 1,
            row_bits=self._row_bits,
        )
        return np.array([grid], HeightGrid.dtype)

    @property
    def _row_bits(self) -> int:
        return (len(self._xs) // 2).bit_length()

    def _is_raised(self) -> NDArray[np.bool_]:
        """For each cell."""
        raised = self._heights > 0
        return raised[:-1, :-1] | raised[:-1, 1:] | raised[1:, :-1] | raised[1:, 1:]

    def _points(self, row: NDArray[np.intp], column: NDArray[np.intp]) -> Floats:
        return np.column_stack([self._xs[column], self._ys[row], self._heights[row, column]])

    def _sides(self) -> Floats:
        row, column = np.broadcast_arrays(*np.indices(self._heights.shape, sparse=True))
        edges = np.s_[0, :-1], np.s_[:-1, -1], np.s_[-1, :0:-1], np.s_[:0:-1, 0]
        rim = np.concatenate([self._points(row[edge], column[edge]) for edge in edges])
        following = np.roll(rim, -1, axis=0)
        return _quads(rim * (1, 1, 0), following * (1, 1, 0), following, rim)

    def _underside(self) -> Floats:
        """One rectangle for each run of cells in a row. Large faces make the footprint quick."""
        steps = np.diff(np.pad(self._is_raised(), ((0, 0), (1, 1))).view(np.int8))
        (row, first), (_, last) = np.nonzero(steps > 0), np.nonzero(steps < 0)
        corners = (row, first), (row + 1, first), (row + 1, last), (row, last)
        return _quads(*(self._points(*corner) * (1, 1, 0) for corner in corners))

    def _leaf_boxes(self) -> Boxes:
        """A leaf spans three points each way, or two at the end of an odd number of cells."""
        boxes = np.empty((len(self._ys) // 2, len(self._xs) // 2, 6), np.float32)
        boxes[..., 0], boxes[..., 3] = _least_of_threes(self._xs), _least_of_threes(-self._xs)
        boxes[..., 1] = _least_of_threes(self._ys)[:, None]
        boxes[..., 4] = _least_of_threes(-self._ys)[:, None]
        for side, sign in (2, 1), (5, -1):
            heights = sign * self._heights.astype(np.float32)
            boxes[..., side] = _least_of_threes(_least_of_threes(heights).T).T
        boxes[boxes[..., 5] == 0] = FAR
        return boxes


def _least_of_threes(values: NDArray[np.floating]) -> NDArray[np.floating]:
    """Along the first axis, of items 0 to 2, 2 to 4, and so on."""
    last = np.minimum(np.arange(2, len(values) + 1, 2), len(values) - 1)
    return np.asarray(np.minimum(np.minimum(values[:-1:2], values[1::2]), values[last]))


def _parents(boxes: Boxes, children: NDArray[np.int64]) -> tuple[Records, Boxes]:
    """A node for each block of eight, and the boxes of those nodes. In each, the highest child is
    first, since it blocks most lines, and is where a base rests."""
    rows, columns = children.shape
    down = 1 if rows == 1 else LANES if columns == 1 else 4 if rows > columns else 2
    padding = (0, -rows % down), (0, -columns % (LANES // down))

    def blocks(values: NDArray[np.generic], filler: float) -> NDArray[np.generic]:
        padded = np.pad(values, (*padding, (0, 0)), constant_values=filler)
        split = padded.reshape(len(padded) // down, down, -1, LANES // down, values.shape[2])
        return split.swapaxes(1, 2).reshape(len(split), -1, LANES, values.shape[2])

    lanes = blocks(boxes, FAR)
    order = np.argsort(lanes[..., 5:], axis=2)
    nodes = Node.zeros(lanes.shape[0] * lanes.shape[1])
    nodes["child"] = np.take_along_axis(blocks(children[..., None], 0), order, 2).reshape(-1, LANES)
    nodes["bounds"] = np.take_along_axis(lanes, order, 2).reshape(-1, LANES, 6).swapaxes(1, 2)
    merged = nodes["bounds"].min(axis=2).reshape(*lanes.shape[:2], 6)
    highs = nodes["bounds"][:, 3:]
    highs[highs != FAR] *= -1
    return nodes, merged


def _quads(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    return np.concatenate([np.stack([a, b, c], axis=1), np.stack([a, c, d], axis=1)])
