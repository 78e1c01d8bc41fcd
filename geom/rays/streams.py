"""Many lines at once, each stopped at its first blocker.

One line's walk is a chain of dependent loads and branches that cannot be predicted, so the
processor mostly waits. Here lines wait in lists instead, and each loop takes one step for all of
them. The steps are independent, and a line joins its next list by arithmetic, not by a branch
(after Barringer and Akenine-Moller, "Dynamic ray stream traversal", 2014).
"""

from typing import Annotated

from geom.rays.jit import inline, step
from geom.rays.lanes import ALL_LANES, LANES, lowest_bit
from geom.rays.loops import STACK
from geom.rays.shapes import Solid, aim, exact_blocker, to_local
from geom.rays.solids import Frames, sift_frames
from geom.rays.structs import Byte, Float32, Int32, Pointer, Struct, prefetch
from geom.rays.tree import Node, Probe, Slab, boxes_met, probe, slack
from geom.rays.triangles import ray, sift
from geom.rays.vectors import Vec, in_lanes, minus
from geom.rays.world import World

LINES = 4096
"""So many that each solid meets a good many, and so few that they stay in the cache."""

_WALKERS = 256
_AHEAD = 4

Vec32 = tuple[Float32, Float32, Float32]


class Segment(Struct):
    start: Vec32
    span: Vec32
    slack: Float32


class Walker(Struct):
    """A line on its way through one solid's tree."""

    segment: Segment
    x: Vec32
    y: Vec32
    z: Vec32
    """Each slab's scale, enter and leave."""
    rows: tuple[Byte, Byte, Byte, Byte, Byte, Byte]
    line: Int32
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
    """Fill `starts` and `ends`, call `cast`, and read `blocked`."""

    starts: Annotated[Pointer[Vec], LINES]
    ends: Annotated[Pointer[Vec], LINES]
    blocked: Annotated[Pointer[Byte], LINES]
    segments: Annotated[Pointer[Segment], LINES]
    chosen: Annotated[Pointer[Int32], LINES]
    walkers: Annotated[Pointer[Walker], _WALKERS]
    at_nodes: Annotated[Pointer[Int32], _WALKERS + 1]
    at_leaves: Annotated[Pointer[Int32], _WALKERS + 1]
    found: Annotated[Pointer[Int32], LINES]
    levels: Annotated[Pointer[Level], STACK + 1]


@inline
def cast(world: World, stream: Stream, count: int) -> None:
    """Take the lines down the tree over the solids together, leaving behind those blocked."""
    for line in range(count):
        start, span = stream.starts[line], minus(stream.ends[line], stream.starts[line])
        segment = stream.segments[line]
        segment.start, segment.span = start, span
        segment.slack = slack(start, span, world.solids.size)
        stream.blocked[line], stream.chosen[line] = 0, line
    depth, child = -1, 0
    while True:
        if child < 0:
            _meet_frames(
                world, stream, count, world.solids.frames[~child], stream.levels[depth + 1]
            )
        else:
            depth += 1
            stream.levels[depth].node = child
            _meet_node(stream, count, world.solids.nodes[child], stream.levels[depth])
        while not stream.levels[depth].lanes:
            depth -= 1
            if depth < 0:
                return
        level = stream.levels[depth]
        child = world.solids.nodes[level.node].child[lowest_bit(level.lanes)]
        count = _choose_next(stream, level)


@inline
def _choose_next(stream: Stream, level: Level) -> int:
    """Choose the lines that meet the level's next lane and are not yet blocked. How many?"""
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
        segment = stream.segments[stream.chosen[i]]
        reach = segment.slack, segment.slack, segment.slack
        stream.found[i] = boxes_met(node, probe(segment.start, segment.span, reach))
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
def _meet_frames(world: World, stream: Stream, count: int, frames: Frames, level: Level) -> None:
    blocking = 0
    for lane in range(frames.count):
        blocking |= (world.blocks[frames.solid[lane]] != 0) << lane
    boxes = blocking & frames.boxes
    for i in range(count):
        line = stream.chosen[i]
        segment = stream.segments[line]
        surely, met = sift_frames(
            frames, in_lanes(segment.start), in_lanes(segment.span), segment.slack
        )
        stream.blocked[line] = is_blocked = surely & boxes != 0
        stream.found[i] = met & blocking & is_blocked - 1
    _keep(stream, count, level)
    while level.lanes:
        solid = world.solids.solid[frames.solid[lowest_bit(level.lanes)]]
        count = _choose_next(stream, level)
        for first in range(0, count, _WALKERS):
            _walk_solid(solid, stream, first, min(count - first, _WALKERS))


@step
def _walk_solid(solid: Solid, stream: Stream, first: int, count: int) -> None:
    """Walk some of the chosen lines through a solid's tree, a step each by turns."""
    for i in range(count):
        _set_out(stream.walkers[i], solid, stream, stream.chosen[first + i])
        stream.at_nodes[i] = i
    at_nodes, at_leaves = count, 0
    while at_nodes | at_leaves:
        for i in range(at_nodes):
            ahead = solid.nodes[
                stream.walkers[stream.at_nodes[min(i + _AHEAD, at_nodes - 1)]].child
            ]
            for offset in range(0, 256, 64):
                prefetch(ahead, offset)
            walker = stream.walkers[stream.at_nodes[i]]
            stream.found[i] = boxes_met(solid.nodes[walker.child], _probe_of(walker))
        for i in range(at_nodes):
            walker, met = stream.walkers[stream.at_nodes[i]], stream.found[i]
            walker.stack[walker.top + 1] = walker.child << LANES | met
            stream.found[i] = _next_child(walker, solid, walker.top + (met != 0))
        at_nodes, at_leaves = _send_on(solid, stream, stream.at_nodes, at_nodes, 0, at_leaves)

        for i in range(at_leaves):
            leaf = solid.leaves[
                ~stream.walkers[stream.at_leaves[min(i + _AHEAD, at_leaves - 1)]].child
            ]
            for offset in range(0, 320, 64):
                prefetch(leaf, offset)
            walker = stream.walkers[stream.at_leaves[i]]
            stream.found[i] = _is_stopped(walker, solid, stream)
        for i in range(at_leaves):
            walker, is_blocked = stream.walkers[stream.at_leaves[i]], stream.found[i]
            stream.blocked[walker.line] = is_blocked
            stream.found[i] = _next_child(walker, solid, walker.top & is_blocked - 1)
        at_nodes, at_leaves = _send_on(solid, stream, stream.at_leaves, at_leaves, at_nodes, 0)


@inline
def _set_out(walker: Walker, solid: Solid, stream: Stream, line: int) -> None:
    start, end = to_local(solid, stream.starts[line]), to_local(solid, stream.ends[line])
    (x, y, z), local = aim(solid, start, end, 0.0)
    segment = walker.segment
    segment.start, segment.span, segment.slack = start, minus(end, start), local.slack[0]
    walker.x, walker.y = (x.scale, x.enter, x.leave), (y.scale, y.enter, y.leave)
    walker.z = z.scale, z.enter, z.leave
    walker.rows = x.row, x.far_row, y.row, y.far_row, z.row, z.far_row
    walker.line, walker.child, walker.top = line, 0, 0
    walker.stack[0] = 1  # Read when the stack is empty, and then not used.


@inline
def _probe_of(walker: Walker) -> Probe:
    rows, x, y, z = walker.rows, walker.x, walker.y, walker.z
    return (
        Slab(rows[0], rows[1], x[0], x[1], x[2]),
        Slab(rows[2], rows[3], y[0], y[1], y[2]),
        Slab(rows[4], rows[5], z[0], z[1], z[2]),
    )


@inline
def _is_stopped(walker: Walker, solid: Solid, stream: Stream) -> bool:
    leaf, segment = solid.leaves[~walker.child], walker.segment
    surely, maybe = sift(leaf, ray(segment.start, segment.span, segment.slack))
    if maybe > surely << LANES:  # Some lane is in doubt and none is sure, as one rare branch.
        start, end = stream.starts[walker.line], stream.ends[walker.line]
        return exact_blocker(solid, leaf, maybe, to_local(solid, start), to_local(solid, end)) >= 0
    return surely != 0


@inline
def _next_child(walker: Walker, solid: Solid, top: int) -> int:
    """Take the next child off its stack. 0, which is the root, if the stack is empty."""
    entry = walker.stack[top]
    walker.child = child = solid.nodes[entry >> LANES].child[lowest_bit(entry)]
    walker.stack[top] = entry = entry & (entry - 1)
    walker.top = top - (entry & ALL_LANES == 0)
    return child & -int(top > 0)


@inline
def _send_on(
    solid: Solid, stream: Stream, walkers: Pointer[int], count: int, at_nodes: int, at_leaves: int
) -> tuple[int, int]:
    """List each walker for the child that was found for it. Return the lengths of the lists."""
    for i in range(count):
        child = stream.found[i]
        stream.at_nodes[at_nodes] = stream.at_leaves[at_leaves] = walkers[i]
        at_nodes, at_leaves = at_nodes + (child > 0), at_leaves + (child < 0)
    return at_nodes, at_leaves
