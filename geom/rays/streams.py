"""Many lines at once, each stopped at its first blocker.

One line's walk is a chain of dependent loads and branches that cannot be predicted, so the
processor mostly waits. Here lines wait in lists instead, and each loop takes one step for all of
them. The steps are independent, and a line joins its next list by arithmetic, not by a branch
(after Barringer and Akenine-Moller, "Dynamic ray stream traversal", 2014).

Solids are met a group at a time, and those in a group one by one. Eight lines at once are tried on
an upright cylinder round each, which for as many as a table has is quicker than a tree.
"""

import math

from geom.jit.decorators import inline, step
from geom.jit.lanes import LANES, choose, lowest_bit, most, root, splat
from geom.jit.structs import Pointer
from geom.rays.shapes import Solid, is_upright, world_rows
from geom.rays.solids import Group
from geom.rays.stream_lists import LINES, PUT_OFF, WALKERS, Pack, Stream, eight_chosen
from geom.rays.stream_meshes import sift_chosen, walk_tree
from geom.rays.tree import LEAST_STEP, slack
from geom.rays.vectors import Vec, dot, norm, plus, scaled, turned
from geom.rays.world import World

_WORD = 64
_PACKING = 10
"""To pack a line again costs about as much as to try it on this many cylinders."""


@step
def cast_stream(
    world: World, groups: Pointer[Group], group_count: int, stream: Stream, count: int
) -> None:
    stream.put_off_count = 0
    _pack(world, stream, stream.every, count)
    for index in range(group_count):
        group = groups[index]
        if group_count > 1:
            radius = norm(group.half[0], group.half[1])
            count = _choose_near(stream, stream.every, group.centre, radius, group.half[2])
            _pack(world, stream, stream.in_group, count)
        _meet_group(world, group, stream, stream.in_group if group_count > 1 else stream.every)
    _walk_meshes(world, stream)


@step
def _pack(world: World, stream: Stream, pack: Pack, count: int) -> None:
    """Fill a pack with the chosen lines."""
    for first in range(0, count, LANES):
        packet, (start, span) = pack.packets[first >> 3], eight_chosen(stream, first)
        (x, y, z), doubt = plus(start, scaled(span, 0.5)), slack(start, span, world.solids.size)
        length = root(span[0] * span[0] + span[1] * span[1])
        scale = 1.0 / most(length, LEAST_STEP)
        east, north = span[0] * scale, span[1] * scale
        east, north = (
            choose(length > LEAST_STEP, east, 1.0),
            choose(length > LEAST_STEP, north, 0.0),
        )
        packet.way, packet.middle = (east, north), (x * east + y * north, y * east - x * north, z)
        packet.half = length * 0.5 + doubt, doubt, abs(span[2]) * 0.5 + doubt
    for i in range(count):
        pack.lines[i] = stream.chosen[i]
    pack.count, stream.stopped = count, 0


@inline
def _meet_group(world: World, group: Group, stream: Stream, pack: Pack) -> None:
    """Stop the lines that boxes and plates can, and put off those that must walk a tree."""
    for turn in range(group.count if pack.count else 0):
        index = group.solid[turn]
        if not world.blocks[index]:
            continue
        if stream.stopped * (group.count - turn) > _PACKING * pack.count:
            count = 0
            for i in range(pack.count):
                stream.chosen[count] = line = pack.lines[i]
                count += not stream.blocked[line]
            _pack(world, stream, pack, count)
        if stream.put_off_count + pack.count > PUT_OFF:
            _walk_meshes(world, stream)
        solid = world.solids.solid[index]
        count = _choose_near(stream, pack, *_cylinder_round(solid))
        count = sift_chosen(solid, world.solids.plates[index][0], stream, count)
        for i in range(count):
            stream.put_off[stream.put_off_count + i] = index * LINES + stream.chosen[i]
        stream.put_off_count += count


@inline
def _cylinder_round(solid: Solid) -> tuple[Vec, float, float]:
    """Its centre, its radius and half its height."""
    rows, half = world_rows(solid), solid.half
    radius = norm(half[0], half[1]) if is_upright(solid) else math.sqrt(dot(half, half))
    up = abs(rows[2][0]), abs(rows[2][1]), abs(rows[2][2])
    return plus(solid.origin, turned(rows, solid.centre)), radius, dot(half, up)


@step
def _choose_near(stream: Stream, pack: Pack, centre: Vec, radius: float, half_height: float) -> int:
    """Choose the unblocked lines that may touch an upright cylinder, and return how many."""
    count, total, x, y = 0, pack.count, splat(centre[0]), splat(centre[1])
    for first in range(0, total, _WORD):
        near = 0
        for i in range(_WORD // LANES):
            packet = pack.packets[(first >> 3) + i]
            (east, north), (along, left, up), half = packet.way, packet.middle, packet.half
            along, left = x * east + (y * north - along), y * east - (x * north + left)
            apart = most(abs(along) - half[0], abs(left) - half[1])
            near |= (
                (apart <= radius) & (abs(up - centre[2]) - half[2] <= half_height)
            ) << LANES * i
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
        walk_tree(world.solids.solid[index], stream, count)
