"""Many lines at once, each stopped at its first blocker.

One line's walk is a chain of dependent loads and branches that cannot be predicted, so the
processor mostly waits. Here lines wait in lists instead, and each loop takes one step for all of
them. The steps are independent, and a line joins its next list by arithmetic, not by a branch
(after Barringer and Akenine-Moller, "Dynamic ray stream traversal", 2014).

Eight lines at once are tried on a drum round each solid, which for as many as a table has is
quicker than a tree.
"""

from geom.jit.decorators import inline, step
from geom.jit.lanes import LANES, choose, lowest_bit, most, root
from geom.jit.structs import Pointer
from geom.rays.drums import GROUP, Drum
from geom.rays.stream_lists import LINES, PUT_OFF, WALKERS, Pack, Stream, eight_chosen
from geom.rays.stream_meshes import sift_chosen, walk_tree
from geom.rays.tree import LEAST_STEP, slack
from geom.rays.vectors import plus, scaled
from geom.rays.world import World

_WORD = 64
_PACKING = 10
"""To pack a line again costs about as much as to try it on this many drums."""


@step
def cast_stream(
    world: World, drums: Pointer[Drum], drum_count: int, stream: Stream, count: int
) -> None:
    stream.put_off_count = stream.stopped = index = 0
    _pack(world, stream, stream.packs[0], count)
    while index < drum_count:
        drum, index = drums[index], index + 1
        pack = stream.packs[drum.depth]
        if drum.solid == GROUP:
            _walk_meshes(world, stream)
        if (stream.stopped - pack.stopped) * drum.to_come > _PACKING * pack.count:
            _pack(world, stream, pack, _choose_unblocked(stream, pack))
        if drum.solid != GROUP and not world.blocks[drum.solid]:
            continue
        count = _choose_near(stream, pack, drum)
        if not count:
            index += drum.held
        elif drum.solid == GROUP:
            _pack(world, stream, stream.packs[drum.depth + 1], count)
        else:
            _meet_solid(world, stream, drum.solid, count)
    _walk_meshes(world, stream)


@step
def _pack(world: World, stream: Stream, pack: Pack, count: int) -> None:
    """Fill a pack with the chosen lines."""
    for first in range(0, count, LANES):
        packet, (start, span) = pack.packets[first >> 3], eight_chosen(stream, first)
        (x, y, z), doubt = plus(start, scaled(span, 0.5)), slack(start, span, world.solids.size)
        length = root(span[0] * span[0] + span[1] * span[1])
        scale = 1.0 / most(length, LEAST_STEP)
        east = choose(length > LEAST_STEP, span[0] * scale, 1.0)
        north = choose(length > LEAST_STEP, span[1] * scale, 0.0)
        packet.way, packet.middle = (east, north), (x * east + y * north, y * east - x * north, z)
        packet.half = length * 0.5 + doubt, doubt, abs(span[2]) * 0.5 + doubt
    for i in range(count):
        pack.lines[i] = stream.chosen[i]
    pack.count, pack.stopped = count, stream.stopped


@inline
def _meet_solid(world: World, stream: Stream, index: int, count: int) -> None:
    """Stop the chosen lines that a box or plates can, and put off those that must walk its tree."""
    count = sift_chosen(world.solids.solid[index], world.solids.plates[index][0], stream, count)
    for i in range(count):
        stream.put_off[stream.put_off_count + i] = index * LINES + stream.chosen[i]
    stream.put_off_count += count
    if stream.put_off_count > PUT_OFF - LINES:
        _walk_meshes(world, stream)


@inline
def _choose_unblocked(stream: Stream, pack: Pack) -> int:
    count = 0
    for i in range(pack.count):
        stream.chosen[count] = line = pack.lines[i]
        count += not stream.blocked[line]
    return count


@inline
def _choose_near(stream: Stream, pack: Pack, drum: Drum) -> int:
    """Choose the unblocked lines that may touch a drum, and return how many."""
    (x, y, z), radius, half_height = drum.centre, drum.radius, drum.half_height
    count, total = 0, pack.count
    for first in range(0, total, _WORD):
        near = 0
        for i in range(_WORD // LANES):
            packet = pack.packets[(first >> 3) + i]
            (east, north), (along, left, up), half = packet.way, packet.middle, packet.half
            along, left = east * x + (north * y - along), east * y - (north * x + left)
            lanes = most(abs(along) - half[0], abs(left) - half[1]) <= radius
            near |= (lanes & (abs(up - z) - half[2] <= half_height)) << LANES * i
        near &= ~(-2 << min(total - first, _WORD) - 1)
        while near:
            stream.chosen[count] = line = pack.lines[first + lowest_bit(near)]
            count, near = count + (not stream.blocked[line]), near & (near - 1)
    return count


@step
def _walk_meshes(world: World, stream: Stream) -> None:
    i, total, stream.put_off_count = 0, stream.put_off_count, 0
    while i < total:
        index, count = stream.put_off[i] // LINES, 0
        while i < total and stream.put_off[i] // LINES == index and count < WALKERS:
            stream.chosen[count] = line = stream.put_off[i] % LINES
            i, count = i + 1, count + (not stream.blocked[line])
        if count:
            walk_tree(world.solids.solid[index], stream, count)
