"""Takes some of a stream's lines to one mesh: to its plates, or through its tree."""

from geom.jit.decorators import inline, step
from geom.jit.lanes import ALL_LANES, LANES, lowest_bit, splat
from geom.jit.structs import Pointer
from geom.rays.plates import Plates, anchor_height, crosses, every_plate, from_plate, usable_at
from geom.rays.shapes import Solid, exact_blocker, leaf_at, new_leaf
from geom.rays.stream_lists import Stream, Walker, prepare, probe_of, segment_of
from geom.rays.tree import boxes_met, slack
from geom.rays.triangles import ray, sift
from geom.rays.vectors import (
    Vec8,
    copies,
    in_lanes,
    minus,
    plus,
    taxicab,
    turned,
    with_point,
)


@step
def try_plates(solid: Solid, plates: Plates, stream: Stream, first: int, count: int) -> None:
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


@step
def walk_tree(solid: Solid, stream: Stream, first: int, count: int) -> None:
    """Walk some of the chosen lines through a solid's tree, a step each by turns."""
    _set_out(solid, stream, first, count)
    at_nodes, at_leaves = count, 0
    while at_nodes | at_leaves:
        for i in range(at_nodes):
            index = stream.at_nodes[i]
            node = solid.nodes[stream.walkers[index].child]
            stream.found[i] = boxes_met(node, probe_of(stream.in_solid, index))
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
        line = segment_of(stream.in_world, stream.chosen[first + lane])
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
        prepare(stream.in_solid[i >> 3], start, span, solid.size + taxicab(solid.origin))


@inline
def _is_stopped(solid: Solid, stream: Stream, index: int, choice: int) -> bool:
    leaf = leaf_at(solid, ~stream.walkers[index].child, new_leaf())
    surely, maybe = sift(leaf, ray(*segment_of(stream.in_solid, index)))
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
