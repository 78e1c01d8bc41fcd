"""An eight-wide tree of boxes, and the walk that finds the leaves near a line.

The tree knows nothing of what its leaves hold: triangles in one use, placed shapes in another.
"""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from geom.core.tolerances import END_ON_PLANE, GRAZE
from geom.jit.decorators import inline
from geom.jit.lanes import ALL_LANES, LANES, Float8, least, lowest_bit, most, with_sign
from geom.jit.loops import DONE, STACK, State, loop
from geom.jit.structs import Int32, Pointer, Struct
from geom.rays.vectors import AnyVec, Vec8, in_lanes, minus, plus, taxicab, times

T = TypeVar("T")

DEEPEST = STACK - 1
"""No tree is built deeper, so a walk's stack cannot overflow."""

LEAST_STEP = 1e-12
"""Stands in for a direction's zero components, to keep their reciprocals finite."""

# Summing the first-order bounds of each float32 operation in the longest chain, the third edge
# function of the triangle test, gives about 45 unit roundoffs of the largest coordinate.
_ROUNDING = 64 * 2.0**-24
_MARGIN = max(GRAZE, END_ON_PLANE)


class Node(Struct):
    """Eight boxes: rows of low x, y, z and high x, y, z. A child below zero is leaf `~child`.

    An empty lane is a far-off point that no finite line meets, so lines must be finite.
    """

    bounds: Annotated[Pointer[Float8], 6]
    child: Annotated[Pointer[Int32], LANES]
    padding: Float8
    """To four whole cache lines."""


Probe = tuple[Vec8, Vec8, Vec8]
"""A line's scale, low and high. On each axis it is inside a box between the fractions
`box's low * scale + low` and `box's high * scale + high`."""


@inline
def slack(start: AnyVec, span: AnyVec, size: float) -> Any:
    """How far off float32 may place a line among things within `size` of the origin, plus the
    contract's margins. Whatever it passes by more than this, it surely does not touch."""
    return _MARGIN + _ROUNDING * (taxicab(start) + taxicab(span) + size)


@inline
def reciprocal(span: Float8) -> Float8:
    return with_sign(1.0 / most(abs(span), LEAST_STEP), span)


@inline
def probe(start: AnyVec, span: AnyVec, reach: AnyVec) -> Probe:
    """Prepare to find the boxes within `reach`, above zero on each axis, of a line."""
    x, y, z = in_lanes(span)
    scale = reciprocal(x), reciprocal(y), reciprocal(z)
    low, high = minus((0.0, 0.0, 0.0), plus(start, reach)), minus(reach, start)
    return scale, times(scale, low), times(scale, high)


@inline
def _slab(node: Node, line: Probe, axis: int) -> tuple[Float8, Float8]:
    scale, low, high = line
    one = node.bounds[axis] * scale[axis] + low[axis]
    other = node.bounds[axis + 3] * scale[axis] + high[axis]
    return least(one, other), most(one, other)


@inline
def boxes_met(node: Node, line: Probe) -> int:
    x, y, z = _slab(node, line, 0), _slab(node, line, 1), _slab(node, line, 2)
    return most(most(x[0], y[0]), most(z[0], 0.0)) <= least(least(x[1], y[1]), least(z[1], 1.0))


def walk_by(
    met_by: Callable[[Node, T], int],
) -> Callable[[Pointer[Node], T, Pointer[int], State], tuple[int, State]]:
    """Make the step of a walk from its test of a node's eight boxes."""

    @inline
    def advance(
        nodes: Pointer[Node], line: T, stack: Pointer[int], state: State
    ) -> tuple[int, State]:
        """Walk on to the next leaf. The state starts with the stack's height; the leaf ends it.

        A stack entry is a node and the bits of its children still to visit. Entries are written
        whether or not they are kept, since a branch on that would often be mispredicted.
        """
        top = state[0]
        if top < 0:
            stack[0] = met = met_by(nodes[0], line)
            top = int(met != 0)
        while top:
            entry = stack[top - 1]
            child = int(nodes[entry >> LANES].child[lowest_bit(entry)])
            stack[top - 1] = entry = entry & (entry - 1)
            top -= entry & ALL_LANES == 0
            if child < 0:
                return ~child, (top, 0, ~child)
            met = met_by(nodes[child], line)
            stack[top] = child << LANES | met
            top += met != 0
        return DONE, state

    return advance


next_leaf = walk_by(boxes_met)
leaves_met = loop(next_leaf)
"""In compiled code, the index of each leaf whose box the probe meets."""
