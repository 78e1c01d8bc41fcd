"""Builds the eight-wide tree by the binned surface area heuristic.

See Wald, "On fast construction of SAH-based bounding volume hierarchies" (2007). A box is one
`Float8`, (low x, y, z, minus high x, y, z, area held, 0), so that a union is one instruction.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.jit.decorators import inline, kernel, step
from geom.jit.lanes import LANES, Float8, least, most, splat, with_lane
from geom.jit.structs import Pointer, Records, Struct, on_stack, records
from geom.rays.tree import DEEPEST, Node

Floats = NDArray[np.float64]

_BINS = 16
_SURFACE = 6
FAR = 1e18  # The low corner of an empty box. Times any reciprocal, it is still a float32.
_HALVE_BELOW = DEEPEST - 12  # Halving makes eight equal children, and 8**12 items is plenty.


class Bounds(Struct):
    corners: Float8


class Run(Struct):
    """The items `order[first:last]`, and their box."""

    corners: Float8
    first: int
    last: int
    depth: int
    promise: float


class Bins(Struct):
    corners: Annotated[Pointer[Float8], _BINS]
    count: Annotated[Pointer[int], _BINS]
    cost_above: Annotated[Pointer[float], _BINS]


class Tree(NamedTuple):
    nodes: Records
    leaves: NDArray[np.int32]
    """(leaves, 8): the index of each item in a leaf, or -1 for an empty lane."""


def build_tree(low: Floats, high: Floats, areas: Floats | float = 0) -> Tree:
    """A tree over boxes given by their (n, 3) corners, at most eight to a leaf.

    `areas` are those of the surfaces in the boxes, if they are known.
    """
    count = len(low)
    boxes = Bounds.zeros(count)
    boxes["corners"][:, _SURFACE] = areas
    boxes["corners"][:, :3], boxes["corners"][:, 3:6] = low, -high
    # Only a node with eight children has nodes below it, and any other holds over eight items.
    nodes = Node.zeros(count // 4 + 1)
    leaves = np.empty((count, LANES), np.int32)
    order = np.arange(count, dtype=np.int32)
    node_count, leaf_count = _grow(boxes, order, Run.zeros(len(nodes)), nodes, leaves)
    kept = Node.zeros(node_count)
    kept[:] = nodes[:node_count]
    kept["bounds"][:, 3:] *= -1
    return Tree(kept, leaves[:leaf_count].copy())


_new_runs = on_stack(Run, LANES)
_new_bins = on_stack(Bins, 3)


@kernel
def _grow(
    items: Records,
    order: NDArray[np.int32],
    queue: Records,
    out: Records,
    leaves: NDArray[np.int32],
) -> tuple[int, int]:
    """Fill nodes breadth first: `queue[i]` is the run of items under node `i`."""
    boxes, waiting, nodes, runs = records(items), records(queue), records(out), _new_runs()
    _enclose(waiting[0], boxes, order, 0, len(order))
    done, node_count, leaf_count = 0, 1, 0
    while done < node_count:
        node, parent = nodes[done], waiting[done]
        _copy(parent, runs[0])
        run_count = _divide(runs, boxes, order, parent.depth >= _HALVE_BELOW)
        for row in range(6):
            node.bounds[row] = splat(FAR if row < 3 else -FAR)
        for i in range(run_count):
            runs[i].promise = _promise(runs[i], boxes, order)
        for lane in range(run_count if len(order) else 0):
            run = runs[0]
            for i in range(run_count):
                run = runs[i] if runs[i].promise > run.promise else run
            for row in range(6):
                out[done]["bounds"][row, lane] = run.corners[row]
            if run.last - run.first > LANES:
                _copy(run, waiting[node_count])
                waiting[node_count].depth = parent.depth + 1
                node.child[lane] = node_count
                node_count += 1
            else:
                for slot in range(LANES):
                    held = run.first + slot < run.last
                    leaves[leaf_count, slot] = order[run.first + slot] if held else -1
                node.child[lane] = ~leaf_count
                leaf_count += 1
            run.promise = -1.0
        done += 1
    return node_count, leaf_count


@step
def _promise(run: Run, boxes: Pointer[Bounds], order: NDArray[np.int32]) -> float:
    """A child's priority: the chance that a line through its box is blocked, over the cost of
    testing it. That saves a tenth of the steps on sculpted meshes. If the surface areas are not
    known, it is the box's area."""
    held, box = 0.0, _area(run.corners)
    for i in range(run.first, run.last):
        held += boxes[order[i]].corners[_SURFACE]
    if held == 0 or box == 0:
        return abs(box)
    return (1 - math.exp(-held / box)) / math.log(LANES + run.last - run.first)


@step
def _divide(
    runs: Pointer[Run], boxes: Pointer[Bounds], order: NDArray[np.int32], halve: bool
) -> int:
    """Split `runs[0]`, largest part first, into eight parts or into leaves. Return how many."""
    for count in range(1, LANES):
        index = _longest(runs, count) if halve else _largest(runs, count)
        if index < 0 or runs[index].last - runs[index].first <= LANES:
            return count
        run = runs[index]
        first, last = run.first, run.last
        middle = first if halve else _partition(boxes, order, first, last)
        if middle == first:
            middle = (first + last) // 2
        _enclose(run, boxes, order, first, middle)
        _enclose(runs[count], boxes, order, middle, last)
    return LANES


@step
def _partition(boxes: Pointer[Bounds], order: NDArray[np.int32], first: int, last: int) -> int:
    """Reorder the run about its cheapest plane, and return where the second part starts."""
    lows, highs, bins = splat(math.inf), splat(-math.inf), _new_bins()
    for i in range(first, last):
        centre = _centre(boxes[order[i]])
        lows, highs = least(lows, centre), most(highs, centre)
    low = np.float64(lows[0]), np.float64(lows[1]), np.float64(lows[2])
    scale = _scale(low[0], highs[0]), _scale(low[1], highs[1]), _scale(low[2], highs[2])
    for axis in range(3):
        for b in range(_BINS):
            bins[axis].corners[b], bins[axis].count[b] = splat(FAR), 0
    for i in range(first, last):
        centre, corners = _centre(boxes[order[i]]), boxes[order[i]].corners
        for axis in range(3):
            b = int((centre[axis] - low[axis]) * scale[axis])
            bins[axis].corners[b] = least(bins[axis].corners[b], corners)
            bins[axis].count[b] += 1
    best_cost, best_axis, best_bin = math.inf, 0, 0
    for axis in range(3):
        cost, split = _cheapest_split(bins[axis])
        if scale[axis] and cost < best_cost:
            best_cost, best_axis, best_bin = cost, axis, split

    middle, start, stretch = first, low[best_axis], scale[best_axis]
    for i in range(first, last):
        item = order[i]
        order[i], order[middle] = order[middle], item
        middle += int((_centre(boxes[item])[best_axis] - start) * stretch < best_bin)
    return middle


@inline
def _scale(low: float, high: float) -> float:
    return (_BINS - 0.01) / (high - low) if high > low else 0.0


@inline
def _cheapest_split(bins: Bins) -> tuple[float, int]:
    """The least cost, and the first bin above the plane. The end bins are never empty."""
    corners, count = splat(FAR), 0
    for b in range(_BINS - 1, 0, -1):
        corners, count = least(corners, bins.corners[b]), count + bins.count[b]
        bins.cost_above[b] = _cost(corners, count)
    best_cost, best_bin = math.inf, 0
    corners, count = splat(FAR), 0
    for b in range(1, _BINS):
        corners, count = least(corners, bins.corners[b - 1]), count + bins.count[b - 1]
        cost = _cost(corners, count) + bins.cost_above[b]
        if cost < best_cost:
            best_cost, best_bin = cost, b
    return best_cost, best_bin


@inline
def _cost(corners: Float8, count: int) -> float:
    """A leaf costs the same to test whether it holds one item or eight."""
    return _area(corners) * ((count + LANES - 1) // LANES)


@inline
def _area(corners: Float8) -> float:
    x, y, z = corners[0] + corners[3], corners[1] + corners[4], corners[2] + corners[5]
    return float(x * y + y * z + z * x)


@inline
def _centre(box: Bounds) -> Float8:
    """Twice the centre, which sorts the same, in the first three lanes."""
    corners = high = box.corners
    for axis in range(3):
        high = with_lane(high, axis, corners[axis + 3])
    return corners - high


@step
def _largest(runs: Pointer[Run], count: int) -> int:
    """The run with the largest box among those too long for a leaf, or -1."""
    best, best_area = -1, -1.0
    for i in range(count):
        if runs[i].last - runs[i].first > LANES and _area(runs[i].corners) > best_area:
            best, best_area = i, _area(runs[i].corners)
    return best


@step
def _longest(runs: Pointer[Run], count: int) -> int:
    best = 0
    for i in range(count):
        if runs[i].last - runs[i].first > runs[best].last - runs[best].first:
            best = i
    return best


@step
def _enclose(
    run: Run, boxes: Pointer[Bounds], order: NDArray[np.int32], first: int, last: int
) -> None:
    corners = splat(FAR)
    for i in range(first, last):
        corners = least(corners, boxes[order[i]].corners)
    run.corners, run.first, run.last = corners, first, last


@inline
def _copy(source: Run, target: Run) -> None:
    target.corners, target.first, target.last = source.corners, source.first, source.last
