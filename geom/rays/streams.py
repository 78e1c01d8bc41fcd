"""Many lines at once, each stopped at its first blocker.

One line's walk is a chain of dependent loads and branches that cannot be predicted, so the
processor mostly waits. Here lines wait in lists instead, and each loop takes one step for all of
them. The steps are independent, and a line joins its next list by arithmetic, not by a branch
(after Barringer and Akenine-Moller, "Dynamic ray stream traversal", 2014).
"""

from typing import Annotated

from geom.jit.decorators import inline, step
from geom.jit.lanes import ALL_LANES, LANES, Float8, lowest_bit, splat
from geom.jit.loops import STACK
from geom.jit.structs import Byte, Int32, Pointer, Struct
from geom.rays.plates import Plates, anchor_height, crosses, every_plate, from_plate, usable_at
from geom.rays.shapes import Solid, exact_blocker, leaf_at, new_leaf
from geom.rays.solids import sift_frames
from geom.rays.tree import Node, Probe, boxes_met, probe, slack
from geom.rays.triangles import ray, sift
from geom.rays.vectors import (
    Vec,
    Vec8,
    copies,
    in_lanes,
    minus,
    one_lane,
    plus,
    taxicab,
    turned,
    with_point,
)
from geom.rays.world import World

LINES = 4096
"""Lines in a stream: enough that each solid meets many, and few enough to stay in CPU cache."""

_WALKERS = 256
_PUT_OFF = 16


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
    in_solid: Annotated[Pointer[Packet], _WALKERS // LANES]
    at_plates: Annotated[Pointer[Segments], _WALKERS // LANES]
    chosen: Annotated[Pointer[Int32], LINES]
    walkers: Annotated[Pointer[Walker], _WALKERS]
    at_nodes: Annotated[Pointer[Int32], _WALKERS + 1]
    at_leaves: Annotated[Pointer[Int32], _WALKERS + 1]
    found: Annotated[Pointer[Int32], LINES]
    levels: Annotated[Pointer[Level], STACK + 1]
    put_off: Annotated[Pointer[Level], _PUT_OFF]
    """Lines that may meet meshes. They walk last, since another's plate may stop them first."""


@step
def cast_stream(world: World, stream: Stream, count: int) -> None:
    """Take the lines down the tree over the solids together, leaving behind those blocked."""
    for first in range(0, count, LANES):
        start = span = in_lanes((0.0, 0.0, 0.0))
        for lane in range(LANES):
            line = first + lane
            start = with_point(start, lane, stream.starts[line])
            span = with_point(span, lane, minus(stream.ends[line], stream.starts[line]))
            stream.blocked[line], stream.chosen[line] = 0, line
        _prepare(stream.in_world[first >> 3], start, span, world.solids.size)
    depth, child, waiting = -1, 0, 0
    while True:
        if child < 0:
            stream.put_off[waiting].node = ~child
            _meet_frames(world, stream, count, stream.put_off[waiting])
            waiting += stream.put_off[waiting].lanes != 0
        else:
            depth += 1
            stream.levels[depth].node = child
            _meet_node(stream, count, world.solids.nodes[child], stream.levels[depth])
        while depth >= 0 and not stream.levels[depth].lanes:
            depth -= 1
        if depth < 0 or waiting == _PUT_OFF:
            for i in range(waiting):
                _walk_meshes(world, stream, stream.put_off[i])
            waiting = 0
        if depth < 0:
            return
        level = stream.levels[depth]
        child = world.solids.nodes[level.node].child[lowest_bit(level.lanes)]
        count = _choose_next(stream, level)


@inline
def _prepare(packet: Packet, start: Vec8, span: Vec8, size: float) -> None:
    packet.start, packet.span = start, span
    packet.slack = doubt = slack(start, span, size)
    packet.boxes = probe(start, span, (doubt, doubt, doubt))


@inline
def _probe_of(packets: Pointer[Packet], index: int) -> Probe:
    (scale, low, high), lane = packets[index >> 3].boxes, index & 7
    return (
        copies(scale, lane),
        copies(low, lane),
        copies(high, lane),
    )


@inline
def _segment_of(packets: Pointer[Packet], index: int) -> tuple[Vec, Vec, float]:
    packet, lane = packets[index >> 3], index & 7
    return one_lane(packet.start, lane), one_lane(packet.span, lane), packet.slack[lane]


@inline
def _choose_next(stream: Stream, level: Level) -> int:
    """Choose the unblocked lines that meet the level's next lane, and return how many."""
    lane, count = lowest_bit(level.lanes), 0
    level.lanes &= level.lanes - 1
    for i in range(level.count):
        entry = level.entries[i]
        stream.chosen[count] = entry >> LANES
        count += entry >> lane & 1 & ~stream.blocked[entry >> LANES]
    return count


@inline
def _meet_node(stream: Stream, count: int, node: Node, level: Level) -> None:
    for i in range(count):
        stream.found[i] = boxes_met(node, _probe_of(stream.in_world, stream.chosen[i]))
    _keep(stream, count, level)


@inline
def _keep(stream: Stream, count: int, level: Level) -> None:
    """Of the chosen lines, keep those for which some lanes were found."""
    lanes = kept = 0
    for i in range(count):
        met = stream.found[i]
        level.entries[kept] = stream.chosen[i] << LANES | met
        lanes, kept = lanes | met, kept + (met != 0)
    level.lanes, level.count = lanes, kept


@inline
def _meet_frames(world: World, stream: Stream, count: int, level: Level) -> None:
    """Stop the lines that boxes and plates can, and leave in the level those that must walk."""
    frames, blocking = world.solids.frames[level.node], 0
    for lane in range(frames.count):
        blocking |= (world.blocks[frames.solid[lane]] != 0) << lane
    boxes = blocking & frames.boxes
    for i in range(count):
        line = stream.chosen[i]
        start, span, doubt = _segment_of(stream.in_world, line)
        surely, met = sift_frames(frames, in_lanes(start), in_lanes(span), doubt)
        stream.blocked[line] = is_blocked = surely & boxes != 0
        stream.found[i] = met & blocking & is_blocked - 1
    _keep(stream, count, level)
    lanes = level.lanes
    while level.lanes:
        index = frames.solid[lowest_bit(level.lanes)]
        plates = world.solids.plates[index][0]
        if not plates.group_count:
            level.lanes &= level.lanes - 1
            continue
        count = _choose_next(stream, level)
        for first in range(0, count, _WALKERS):
            _try_plates(
                world.solids.solid[index], plates, stream, first, min(count - first, _WALKERS)
            )
    level.lanes = lanes


@step
def _try_plates(solid: Solid, plates: Plates, stream: Stream, first: int, count: int) -> None:
    """Try eight plates at a time on some of the chosen lines, leaving behind those stopped."""
    for i in range(0, count, LANES):
        start, span = _in_frame(solid, stream, first + i)
        eight = stream.at_plates[i >> 3]
        eight.start, eight.end = start, plus(start, span)
        eight.slack = slack(start, span, solid.size + taxicab(solid.origin))
        eight.anchor = anchor_height(solid, start, eight.end, eight.slack)
        for lane in range(LANES):
            stream.at_nodes[i + lane] = i + lane
    for index in range(plates.group_count):
        group, kept = plates.groups[index], 0
        plate = every_plate(group)
        for i in range(count):
            eight, lane = stream.at_plates[stream.at_nodes[i] >> 3], stream.at_nodes[i] & 7
            near = from_plate(plate, copies(eight.start, lane))
            far, doubt = from_plate(plate, copies(eight.end, lane)), eight.slack[lane]
            lanes = crosses(plate, near, far, splat(doubt))
            stream.found[i] = lanes & usable_at(group, eight.anchor[lane], doubt)
        for i in range(count):
            stream.at_nodes[kept] = line = stream.at_nodes[i]
            stream.blocked[stream.chosen[first + line]] = is_stopped = stream.found[i] != 0
            kept += not is_stopped
        count = kept


@inline
def _walk_meshes(world: World, stream: Stream, level: Level) -> None:
    frames, kept = world.solids.frames[level.node], 0
    for i in range(level.count):
        level.entries[kept] = entry = level.entries[i]
        kept += not stream.blocked[entry >> LANES]
    level.count = kept
    while level.lanes:
        solid = world.solids.solid[frames.solid[lowest_bit(level.lanes)]]
        count = _choose_next(stream, level)
        for first in range(0, count, _WALKERS):
            _walk_solid(solid, stream, first, min(count - first, _WALKERS))


@step
def _walk_solid(solid: Solid, stream: Stream, first: int, count: int) -> None:
    """Walk some of the chosen lines through a solid's tree, a step each by turns."""
    _set_out(solid, stream, first, count)
    at_nodes, at_leaves = count, 0
    while at_nodes | at_leaves:
        for i in range(at_nodes):
            index = stream.at_nodes[i]
            node = solid.nodes[stream.walkers[index].child]
            stream.found[i] = boxes_met(node, _probe_of(stream.in_solid, index))
        for i in range(at_nodes):
            walker, met = stream.walkers[stream.at_nodes[i]], stream.found[i]
            walker.stack[walker.top + 1] = walker.child << LANES | met
            stream.found[i] = _next_child(walker, solid, walker.top + (met != 0))
        at_nodes, at_leaves = _send_on(stream, stream.at_nodes, at_nodes, 0, at_leaves)

        for i in range(at_leaves):
            index = stream.at_leaves[i]
            stream.found[i] = _is_stopped(solid, stream, index, first + index)
        for i in range(at_leaves):
            index, is_blocked = stream.at_leaves[i], stream.found[i]
            stream.blocked[stream.chosen[first + index]] = is_blocked
            walker = stream.walkers[index]
            stream.found[i] = _next_child(walker, solid, walker.top & is_blocked - 1)
        at_nodes, at_leaves = _send_on(stream, stream.at_leaves, at_leaves, at_nodes, 0)


@inline
def _in_frame(solid: Solid, stream: Stream, first: int) -> tuple[Vec8, Vec8]:
    """The starts and spans of eight of the chosen lines, in the solid's frame."""
    start = span = in_lanes((0.0, 0.0, 0.0))
    for lane in range(LANES):
        line = _segment_of(stream.in_world, stream.chosen[first + lane])
        start, span = with_point(start, lane, line[0]), with_point(span, lane, line[1])
    return turned(solid.axes, minus(start, solid.origin)), turned(solid.axes, span)


@inline
def _set_out(solid: Solid, stream: Stream, first: int, count: int) -> None:
    """Start the chosen lines at the root, with slack for float32 rounding."""
    for i in range(0, count, LANES):
        for lane in range(LANES):
            walker, stream.at_nodes[i + lane] = stream.walkers[i + lane], i + lane
            walker.child = walker.top = 0
            walker.stack[0] = 1  # Read when the stack is empty, and then not used.
        start, span = _in_frame(solid, stream, first + i)
        _prepare(stream.in_solid[i >> 3], start, span, solid.size + taxicab(solid.origin))


@inline
def _is_stopped(solid: Solid, stream: Stream, index: int, choice: int) -> bool:
    leaf = leaf_at(solid, ~stream.walkers[index].child, new_leaf())
    surely, maybe = sift(leaf, ray(*_segment_of(stream.in_solid, index)))
    if maybe > surely << LANES:  # Some lane is in doubt and none is sure, as one rare branch.
        line = stream.chosen[choice]
        return exact_blocker(solid, leaf, maybe, stream.starts[line], stream.ends[line]) >= 0
    return surely != 0


@inline
def _next_child(walker: Walker, solid: Solid, top: int) -> int:
    """Pop the next child from the walker's stack. Return 0, the root, if the stack is empty."""
    entry = walker.stack[top]
    walker.child = child = solid.nodes[entry >> LANES].child[lowest_bit(entry)]
    walker.stack[top] = entry = entry & (entry - 1)
    walker.top = top - (entry & ALL_LANES == 0)
    return child & -int(top > 0)


@inline
def _send_on(
    stream: Stream, walkers: Pointer[int], count: int, at_nodes: int, at_leaves: int
) -> tuple[int, int]:
    """List each walker for the child that was found for it. Return the lengths of the lists."""
    for i in range(count):
        child = stream.found[i]
        stream.at_nodes[at_nodes] = stream.at_leaves[at_leaves] = walkers[i]
        at_nodes, at_leaves = at_nodes + (child > 0), at_leaves + (child < 0)
    return at_nodes, at_leaves
