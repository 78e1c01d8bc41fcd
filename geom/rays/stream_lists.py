"""The lists in which the lines of a stream wait. See `streams`."""

from typing import Annotated, Any

from geom.jit.decorators import inline
from geom.jit.lanes import LANES, Float8, splat, with_lane
from geom.jit.loops import STACK
from geom.jit.structs import Byte, Int32, Pointer, Struct
from geom.rays.drums import DEPTHS
from geom.rays.tree import Probe
from geom.rays.vectors import Vec, Vec8, minus

LINES = 4096
"""Lines in a stream: enough that each solid meets many, and few enough to stay in CPU cache."""

WALKERS = 256
PUT_OFF = 4 * LINES


class Packet(Struct):
    """Eight lines, each as an upright rectangle that holds it with room for rounding."""

    way: tuple[Float8, Float8]
    """Of length one, in plan."""
    middle: Vec8
    half: Vec8
    """Like the middle, these are measured along the way, to its left, and upward."""


class Pack(Struct):
    """Some of a stream's lines, eight at a time. Spare lanes hold any line."""

    packets: Annotated[Pointer[Packet], LINES // LANES]
    lines: Annotated[Pointer[Int32], LINES]
    count: int
    stopped: int
    """The stream's count, when this was filled."""
    padding: Annotated[Pointer[int], 6]
    """To a whole cache line."""


class Segments(Struct):
    """Eight lines in a solid's frame, prepared for its plates."""

    middle: Vec8
    way: Vec8
    """Of length one."""
    half_length: Float8
    anchor: Float8
    slack: Float8
    depth: Float8
    """The most that a box or a plate could shrink, and still stop each."""


class Walker(Struct):
    """A line on its way through one solid's tree."""

    child: Int32
    """The node that it will test next, or the leaf `~child`."""
    top: Int32
    stack: Annotated[Pointer[int], STACK + 1]


class Aimed(Struct):
    """Eight lines in a solid's frame, prepared for its tree."""

    start: Vec8
    span: Vec8
    slack: Float8
    boxes: Probe


class Stream(Struct):
    """Give it each line by `set_line`, call `cast_stream`, and read `blocked`."""

    starts: Annotated[Pointer[Vec], LINES]
    ends: Annotated[Pointer[Vec], LINES]
    rounded: Annotated[Pointer[Float8], LINES]
    """Each line's start, and then its end."""
    blocked: Annotated[Pointer[Byte], LINES]
    packs: Annotated[Pointer[Pack], DEPTHS]
    """The lines that have come to the group at each depth."""
    at_plates: Annotated[Pointer[Segments], LINES // LANES]
    in_solid: Annotated[Pointer[Aimed], WALKERS // LANES]
    chosen: Annotated[Pointer[Int32], LINES + LANES]
    walkers: Annotated[Pointer[Walker], WALKERS]
    at_nodes: Annotated[Pointer[Int32], WALKERS + 1]
    at_leaves: Annotated[Pointer[Int32], WALKERS + 1]
    found: Annotated[Pointer[Int32], LINES // LANES]
    put_off: Annotated[Pointer[int], PUT_OFF]
    """Each is a solid's index times LINES, plus a line that must walk its tree. They wait for the
    end of the group, since another solid's plate may stop them first."""
    put_off_count: int
    stopped: int
    """How many lines are blocked."""


@inline
def set_line(stream: Stream, line: int, start: Vec, end: Vec) -> Float8:
    """Return its `rounded` form."""
    row = splat(0.0)
    for axis in range(3):
        row = with_lane(with_lane(row, axis, start[axis]), axis + 4, end[axis])
    stream.starts[line], stream.ends[line], stream.rounded[line] = start, end, row
    stream.blocked[line], stream.chosen[line] = 0, line
    return row


@inline
def eight_chosen(stream: Stream, first: int) -> tuple[Vec8, Vec8]:
    """The starts and spans of eight of the chosen lines."""
    row, at = stream.rounded, stream.chosen
    low = row[at[first]], row[at[first + 1]], row[at[first + 2]], row[at[first + 3]]
    high = row[at[first + 4]], row[at[first + 5]], row[at[first + 6]], row[at[first + 7]]
    start = _column(low, high, 0), _column(low, high, 1), _column(low, high, 2)
    return start, minus(
        (_column(low, high, 4), _column(low, high, 5), _column(low, high, 6)), start
    )


@inline
def _column(low: Any, high: Any, lane: int) -> Float8:
    column = splat(0.0)
    for i in range(4):
        column = with_lane(with_lane(column, i, low[i][lane]), i + 4, high[i][lane])
    return column
