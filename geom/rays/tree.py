"""An eight-wide tree of boxes, and the walk that finds the leaves near a line.

The tree knows nothing of what its leaves hold: triangles in one use, placed shapes in another.
"""

from typing import Annotated, NamedTuple

from geom.rays.jit import inline
from geom.rays.lanes import ALL_LANES, LANES, Float8, least, lowest_bit, most, splat, with_sign
from geom.rays.loops import DONE, STACK, State, loop
from geom.rays.structs import Int32, Pointer, Struct
from geom.rays.vectors import Vec, taxicab
from geom.tolerances import END_ON_PLANE, GRAZE

DEEPEST = STACK - 1
"""No tree is built deeper, so a walk's stack cannot overflow."""

LEAST_STEP = 1e-12
"""Stands in for a direction's zero components, to keep their reciprocals finite."""

# Summing the first-order bounds of each float32 operation in the longest chain, the third edge
# function of the triangle test, gives about 45 unit roundoffs of the largest coordinate.
_ROUNDING = 64 * 2.0**-24
_MARGIN = max(GRAZE, END_ON_PLANE)


class Node(Struct):
    """Eight boxes: rows of low x, y, z and high x, y, z. A child below zero is leaf `~child`."""

    bounds: Annotated[Pointer[Float8], 6]
    child: Annotated[Pointer[Int32], LANES]
    padding: Float8


class Slab(NamedTuple):
    """A line along one axis: it is inside a box from `bounds[row] * scale + enter`."""

    row: int
    far_row: int
    scale: float
    enter: float
    leave: float


Probe = tuple[Slab, Slab, Slab]


@inline
def slack(start: Vec, span: Vec, size: float) -> float:
    """How far off float32 may place a line among things within `size` of the origin, plus the
    contract's margins. Whatever it passes by more than this, it surely does not touch."""
    return _MARGIN + _ROUNDING * (taxicab(start) + taxicab(span) + size)


@inline
def _slab(axis: int, start: float, span: float, radius: float) -> Slab:
    scale = with_sign(1.0 / most(abs(splat(span)), LEAST_STEP), span)
    middle, width = scale * -start, abs(scale) * radius
    flip = (scale < 0.0) & 3
    return Slab(axis + flip, axis + 3 - flip, scale[0], (middle - width)[0], (middle + width)[0])


@inline
def probe(start: Vec, span: Vec, reach: Vec) -> Probe:
    """Prepare to find the boxes within `reach`, above zero on each axis, of a line."""
    return (
        _slab(0, start[0], span[0], reach[0]),
        _slab(1, start[1], span[1], reach[1]),
        _slab(2, start[2], span[2], reach[2]),
    )


@inline
def boxes_met(node: Node, line: Probe) -> int:
    x, y, z = line
    bounds = node.bounds
    enter = most(
        most(bounds[x.row] * x.scale + x.enter, bounds[y.row] * y.scale + y.enter),
        most(bounds[z.row] * z.scale + z.enter, 0.0),
    )
    leave = least(
        least(bounds[x.far_row] * x.scale + x.leave, bounds[y.far_row] * y.scale + y.leave),
        least(bounds[z.far_row] * z.scale + z.leave, 1.0),
    )
    return enter <= leave


@inline
def next_leaf(
    nodes: Pointer[Node], line: Probe, stack: Pointer[int], state: State
) -> tuple[int, State]:
    """Walk on to the next leaf. The state starts with the stack's height, and ends with the leaf.

    A stack entry is a node and the bits of its children still to visit. Entries are written
    whether or not they are kept, since a branch on that would often be mispredicted.
    """
    top = state[0]
    if top < 0:
        stack[0] = met = boxes_met(nodes[0], line)
        top = int(met != 0)
    while top:
        entry = stack[top - 1]
        child = int(nodes[entry >> LANES].child[lowest_bit(entry)])
        stack[top - 1] = entry = entry & (entry - 1)
        top -= entry & ALL_LANES == 0
        if child < 0:
            return ~child, (top, 0, ~child)
        met = boxes_met(nodes[child], line)
        stack[top] = child << LANES | met
        top += met != 0
    return DONE, state


leaves_met = loop(next_leaf)
"""In compiled code, the index of each leaf whose box the probe meets."""
