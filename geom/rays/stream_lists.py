"""The lists in which the lines of a stream wait. See `streams`."""

from typing import Annotated

from geom.jit.decorators import inline
from geom.jit.lanes import LANES, Float8
from geom.jit.loops import STACK
from geom.jit.structs import Byte, Int32, Pointer, Struct
from geom.rays.tree import Probe, probe, slack
from geom.rays.vectors import (
    Vec,
    Vec8,
    copies,
    one_lane,
)

LINES = 4096
"""Lines in a stream: enough that each solid meets many, and few enough to stay in CPU cache."""

WALKERS = 256

PUT_OFF = 16


class Packet(Struct):
    """Eight lines, prepared together."""

    start: Vec8
    span: Vec8
    slack: Float8
    boxes: Probe


class Segments(Struct):
    """Eight lines in a solid's frame, prepared for its plates."""

    start: Vec8
    end: Vec8
    slack: Float8
    anchor: Float8


class Walker(Struct):
    """A line on its way through one solid's tree."""

    child: Int32
    """The node that it will test next, or the leaf `~child`."""
    top: Int32
    stack: Annotated[Pointer[int], STACK + 1]


class Level(Struct):
    """The lines that have come to one node of the tree over the solids."""

    node: int
    lanes: int
    """The children that are still to visit."""
    count: int
    entries: Annotated[Pointer[Int32], LINES]
    """Each is a line's index, and then a bit for each child that it meets."""


class Stream(Struct):
    """Fill `starts` and `ends`, call `cast_stream`, and read `blocked`.

    A last packet's spare lanes hold whatever was there before. They are prepared, but never used.
    """

    starts: Annotated[Pointer[Vec], LINES]
    ends: Annotated[Pointer[Vec], LINES]
    blocked: Annotated[Pointer[Byte], LINES]
    in_world: Annotated[Pointer[Packet], LINES // LANES]
    in_solid: Annotated[Pointer[Packet], WALKERS // LANES]
    at_plates: Annotated[Pointer[Segments], WALKERS // LANES]
    chosen: Annotated[Pointer[Int32], LINES]
    walkers: Annotated[Pointer[Walker], WALKERS]
    at_nodes: Annotated[Pointer[Int32], WALKERS + 1]
    at_leaves: Annotated[Pointer[Int32], WALKERS + 1]
    found: Annotated[Pointer[Int32], LINES]
    levels: Annotated[Pointer[Level], STACK + 1]
    put_off: Annotated[Pointer[Level], PUT_OFF]
    """Lines that may meet meshes. They walk last, since another's plate may stop them first."""


@inline
def prepare(packet: Packet, start: Vec8, span: Vec8, size: float) -> None:
    packet.start, packet.span = start, span
    packet.slack = doubt = slack(start, span, size)
    packet.boxes = probe(start, span, (doubt, doubt, doubt))


@inline
def probe_of(packets: Pointer[Packet], index: int) -> Probe:
    (scale, low, high), lane = packets[index >> 3].boxes, index & 7
    return (
        copies(scale, lane),
        copies(low, lane),
        copies(high, lane),
    )


@inline
def segment_of(packets: Pointer[Packet], index: int) -> tuple[Vec, Vec, float]:
    packet, lane = packets[index >> 3], index & 7
    return one_lane(packet.start, lane), one_lane(packet.span, lane), packet.slack[lane]
