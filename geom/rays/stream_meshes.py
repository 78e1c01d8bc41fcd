"""Takes some of a stream's lines to one solid: to its box and plates, or through its tree."""

from geom.jit.decorators import inline, step
from geom.jit.lanes import ALL_LANES, LANES, Float8, count_bits, least, lowest_bit, most, root
from geom.jit.structs import Pointer
from geom.rays.boxes import box_gaps
from geom.rays.plates import PlateGroup, Plates, anchor_height, one_plate
from geom.rays.shapes import Solid, exact_blocker, leaf_at, new_leaf
from geom.rays.stream_lists import Stream, Walker, eight_chosen
from geom.rays.tree import LEAST_STEP, Probe, boxes_met, probe, slack
from geom.rays.triangles import ray, sift
from geom.rays.vectors import Vec, Vec8, copies, dot, minus, one_lane, plus, scaled, taxicab, turned

Frame = tuple[tuple[Vec, Vec, Vec], Vec, float]
"""A solid's axes and origin, and a bound on its coordinates in the world."""

_ROOM = 1.5
"""A depth must be this many slacks, since the parts of a way in two axes sum to less."""


@step
def sift_chosen(solid: Solid, plates: Plates, stream: Stream, count: int) -> int:
    """Block the chosen lines that a box or its plates surely stop. Choose those of the rest that
    may touch its bounds, and return how many."""
    group_count = plates.group_count  # Once, since another thread may give it plates.
    _meet_bounds(solid, stream, count, group_count > 0)
    for index in range(min(group_count, 1)):
        _meet_plates(plates.groups[index], stream, count)
    count = _keep_unstopped(stream, count)
    if group_count > 1:
        _meet_bounds(solid, stream, count, True)
        for index in range(1, group_count):
            _meet_plates(plates.groups[index], stream, count)
        count = _keep_unstopped(stream, count)
    return count


@step
def _meet_bounds(solid: Solid, stream: Stream, count: int, has_plates: bool) -> None:
    frame, centre, size, is_box = _frame_of(solid), solid.centre, solid.half, solid.is_box
    for first in range(0, count, LANES):
        eight, (start, span, doubt) = stream.at_plates[first >> 3], _in_frame(frame, stream, first)
        half = scaled(span, 0.5)
        middle = plus(start, half)
        gap, outside = box_gaps(minus(middle, centre), half, size)
        stream.found[first >> 3], eight.slack = gap <= doubt, doubt
        eight.depth = least(-gap, outside) * is_box
        if has_plates:
            eight.middle, eight.half_length = middle, root(dot(half, half))
            eight.way = scaled(half, 1.0 / most(eight.half_length, LEAST_STEP))
            eight.anchor = anchor_height(solid, start, plus(start, span), doubt)


@step
def _meet_plates(group: PlateGroup, stream: Stream, count: int) -> None:
    """The tests of `plates.crosses` and `plates.usable_at`, with less to do for each plate."""
    for lane in range(LANES):
        if not group.half[1][lane] > 0:
            return
        cos, sin, (through, along, up), (thick, wide, tall) = one_plate(group, lane)
        east, north = cos * through - sin * along, sin * through + cos * along
        low, high, is_core = group.sealed[0][lane], group.sealed[1][lane], thick[0] == 0
        for i in range(count + LANES - 1 >> 3):
            eight = stream.at_plates[i]
            (x, y, z), (dx, dy, dz) = eight.middle, eight.way
            apart, onward = cos * x + (sin * y - through), cos * dx + sin * dy
            ends = eight.half_length * abs(onward) - abs(apart)
            sides = wide * abs(onward) - abs((x - east) * dy - (y - north) * dx)
            rims = tall * abs(onward) - abs(apart * dz - (z - up) * onward)
            if is_core:
                ends = least(ends, least(eight.anchor - low, high - eight.anchor))
            else:
                ends, rims = ends - thick, rims - thick * abs(dz)
                sides = sides - thick * abs(cos * dy - sin * dx)
            eight.depth = most(least(least(sides, rims), ends), eight.depth)  # Not if it is NaN.


@inline
def _keep_unstopped(stream: Stream, count: int) -> int:
    kept = stopped = 0
    for first in range(0, count, LANES):
        eight, used = stream.at_plates[first >> 3], (1 << min(count - first, LANES)) - 1
        surely = used & (eight.depth > eight.slack * _ROOM)
        maybe = used & stream.found[first >> 3] & ~surely
        stopped += count_bits(surely)
        for lane in range(LANES):
            stream.chosen[kept] = line = stream.chosen[first + lane]
            stream.blocked[line] |= surely >> lane & 1
            kept += maybe >> lane & 1
    stream.stopped += stopped
    return kept


@step
def walk_tree(solid: Solid, stream: Stream, count: int) -> None:
    """Walk the chosen lines through a solid's tree, a step each by turns."""
    _set_out(solid, stream, count)
    at_nodes, at_leaves = count, 0
    while at_nodes | at_leaves:
        for i in range(at_nodes):
            index = stream.at_nodes[i]
            node = solid.nodes[stream.walkers[index].child]
            stream.found[i] = boxes_met(node, _probe_of(stream, index))
        for i in range(at_nodes):
            walker, met = stream.walkers[stream.at_nodes[i]], stream.found[i]
            walker.stack[walker.top + 1] = walker.child << LANES | met
            stream.found[i] = _next_child(walker, solid, walker.top + (met != 0))
        at_nodes, at_leaves = _send_on(stream, stream.at_nodes, at_nodes, 0, at_leaves)

        for i in range(at_leaves):
            index = stream.at_leaves[i]
            stream.found[i] = _is_stopped(solid, stream, index)
        for i in range(at_leaves):
            index, is_blocked = stream.at_leaves[i], stream.found[i]
            stream.blocked[stream.chosen[index]] = is_blocked
            stream.stopped += is_blocked
            walker = stream.walkers[index]
            stream.found[i] = _next_child(walker, solid, walker.top & is_blocked - 1)
        at_nodes, at_leaves = _send_on(stream, stream.at_leaves, at_leaves, at_nodes, 0)


@inline
def _frame_of(solid: Solid) -> Frame:
    """Read once, so that it is not rounded again for every eight lines."""
    return solid.axes, solid.origin, solid.size + taxicab(solid.origin)


@inline
def _in_frame(frame: Frame, stream: Stream, first: int) -> tuple[Vec8, Vec8, Float8]:
    """The starts and spans of eight of the chosen lines in a solid's frame, and their slack."""
    (axes, origin, size), (start, span) = frame, eight_chosen(stream, first)
    start, span = turned(axes, minus(start, origin)), turned(axes, span)
    return start, span, slack(start, span, size)


@inline
def _set_out(solid: Solid, stream: Stream, count: int) -> None:
    """Start the chosen lines at the root."""
    frame = _frame_of(solid)
    for i in range(0, count, LANES):
        for lane in range(LANES):
            walker, stream.at_nodes[i + lane] = stream.walkers[i + lane], i + lane
            walker.child = walker.top = 0
            walker.stack[0] = 1  # Read when the stack is empty, and then not used.
        eight, (start, span, doubt) = stream.in_solid[i >> 3], _in_frame(frame, stream, i)
        eight.start, eight.span, eight.slack = start, span, doubt
        eight.boxes = probe(start, span, (doubt, doubt, doubt))


@inline
def _probe_of(stream: Stream, index: int) -> Probe:
    (scale, low, high), lane = stream.in_solid[index >> 3].boxes, index & 7
    return copies(scale, lane), copies(low, lane), copies(high, lane)


@inline
def _is_stopped(solid: Solid, stream: Stream, index: int) -> bool:
    leaf = leaf_at(solid, ~stream.walkers[index].child, new_leaf())
    eight, lane = stream.in_solid[index >> 3], index & 7
    aimed = ray(one_lane(eight.start, lane), one_lane(eight.span, lane), eight.slack[lane])
    surely, maybe = sift(leaf, aimed)
    if maybe > surely << LANES:  # Some lane is in doubt and none is sure, as one rare branch.
        line = stream.chosen[index]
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
