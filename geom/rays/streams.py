"""Many lines at once, each stopped at its first blocker.

One line's walk is a chain of dependent loads and branches that cannot be predicted, so the
processor mostly waits. Here lines wait in lists instead, and each loop takes one step for all of
them. The steps are independent, and a line joins its next list by arithmetic, not by a branch
(after Barringer and Akenine-Moller, "Dynamic ray stream traversal", 2014).
"""

from geom.jit.decorators import inline, step
from geom.jit.lanes import LANES, lowest_bit
from geom.rays.solids import sift_frames
from geom.rays.stream_lists import PUT_OFF, WALKERS, Level, Stream, prepare, probe_of, segment_of
from geom.rays.stream_meshes import try_plates, walk_tree
from geom.rays.tree import Node, boxes_met
from geom.rays.vectors import (
    in_lanes,
    minus,
    with_point,
)
from geom.rays.world import World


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
        prepare(stream.in_world[first >> 3], start, span, world.solids.size)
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
        if depth < 0 or waiting == PUT_OFF:
            for i in range(waiting):
                _walk_meshes(world, stream, stream.put_off[i])
            waiting = 0
        if depth < 0:
            return
        level = stream.levels[depth]
        child = world.solids.nodes[level.node].child[lowest_bit(level.lanes)]
        count = _choose_next(stream, level)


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
        stream.found[i] = boxes_met(node, probe_of(stream.in_world, stream.chosen[i]))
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
        start, span, doubt = segment_of(stream.in_world, line)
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
        for first in range(0, count, WALKERS):
            try_plates(
                world.solids.solid[index], plates, stream, first, min(count - first, WALKERS)
            )
    level.lanes = lanes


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
        for first in range(0, count, WALKERS):
            walk_tree(solid, stream, first, min(count - first, WALKERS))
