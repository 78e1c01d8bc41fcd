"""Paints a solid's triangles onto a canvas, passing over those that can cover nothing new.

A triangle covers a direction that is inside the three planes through the eye and its edges (Olano
and Greer, "Triangle scan conversion using 2D homogeneous coordinates", 1997).
"""

import math
from typing import NamedTuple

from geom.core.tolerances import END_ON_PLANE
from geom.jit.decorators import inline, step
from geom.jit.lanes import ALL_LANES, LANES, Float8, choose, least, lowest_bit, root, with_sign
from geom.jit.loops import STACK
from geom.jit.structs import Pointer, Struct, on_stack
from geom.rays.shapes import Solid, any_blocker, around, to_local, world_rows
from geom.rays.tree import Node, Probe, boxes_met, leaves_met
from geom.rays.triangles import Leaf
from geom.rays.vectors import Vec, Vec8, cross, dot, minus, one_lane, plus, scaled, turned
from geom.sight.canvas import Canvas, point_along
from geom.sight.painting import cover

_FEW = 8
"""A leaf that overlaps at most this many tiles is painted on just those."""

_WORTH_SCOUTING = 12
"""A scout pays for itself if it covers this many samples."""

_IDLE_SCOUTS = 4


class Wedges(NamedTuple):
    """Eight triangles as seen from the eye."""

    first: Vec8
    second: Vec8
    third: Vec8
    volume: Float8
    lanes: int
    """The triangles that may be in front of some of the target."""


class Cones(Struct):
    """The directions in which the children of a node lie."""

    axis: Vec8
    radius: Float8
    node: int
    lanes: int


_new_cones = on_stack(Cones, STACK)
_new_tiles = on_stack(int, _FEW + LANES)


@step
def may_hide(canvas: Canvas, solid: Solid) -> bool:
    """Whether any triangle may be in front of the target. This works before samples are placed."""
    eye = to_local(solid, canvas.eye)
    for index in leaves_met(solid.nodes, around(solid, canvas.eye, canvas.aim, canvas.girth)):
        if _wedges(canvas, solid, solid.leaves[index], eye).lanes:
            return True
    return False


@step
def scout_solid(canvas: Canvas, solid: Solid) -> None:
    """Cover much of what the solid hides, cheaply. Most of a sculpted piece's area is in a few of
    its triangles, and a line to a sample is likely to find one of those."""
    eye, idle = to_local(solid, canvas.eye), 0
    for turn in range(canvas.block_count):
        block = turn * 13 % canvas.block_count  # Visits every block, in a scattered order.
        while canvas.seen[block]:
            bit, before = lowest_bit(canvas.seen[block]), canvas.seen_count
            tile, lane = block * LANES + bit // LANES, bit % LANES
            point = point_along(canvas, tile, lane, float(canvas.depth[tile][lane]))
            leaf = any_blocker(solid, canvas.eye, point)[0]
            if leaf >= 0:
                _paint_leaf(canvas, solid, solid.leaves[leaf], eye, False)
            if before - canvas.seen_count < _WORTH_SCOUTING:
                idle += 1
                break
            idle = 0
        if idle == _IDLE_SCOUTS:
            return


@step
def paint_solid(canvas: Canvas, solid: Solid, is_target: bool) -> None:
    """Cover what the solid hides; or, if it is the target, find the samples that are on it."""
    eye, shaft = to_local(solid, canvas.eye), around(solid, canvas.eye, canvas.aim, canvas.girth)
    stack, tiles, top = _new_cones(), _new_tiles(), 0
    _open(stack[0], solid, 0, eye, shaft)
    while top >= 0 and (is_target or canvas.seen_count):
        cones = stack[top]
        if not cones.lanes:
            top -= 1
            continue
        lane = lowest_bit(cones.lanes)
        cones.lanes &= cones.lanes - 1
        child = solid.nodes[cones.node].child[lane]
        enough = _FEW + 1 if child < 0 else 1
        count = _seen_tiles(canvas, one_lane(cones.axis, lane), cones.radius[lane], tiles, enough)
        if not count:
            continue
        if child >= 0:
            top += 1
            _open(stack[top], solid, child, eye, shaft)
        elif count > _FEW:
            _paint_leaf(canvas, solid, solid.leaves[~child], eye, is_target)
        else:
            wedges = _wedges(canvas, solid, solid.leaves[~child], eye)
            _paint_on_tiles(canvas, wedges, tiles, count, is_target)


@inline
def _open(cones: Cones, solid: Solid, index: int, eye: Vec, shaft: Probe) -> None:
    node: Node = solid.nodes[index]
    low = node.bounds[0], node.bounds[1], node.bounds[2]
    half = scaled(minus((node.bounds[3], node.bounds[4], node.bounds[5]), low), 0.5)
    centre = turned(world_rows(solid), minus(plus(low, half), eye))
    scale = 1.0 / root(dot(centre, centre))
    sine = root(dot(half, half)) * scale
    # Up to a sine of a half, the chord is under 1.04 times it. Beyond, take every direction.
    is_narrow = sine < 0.5
    cones.axis = scaled(centre, choose(is_narrow, scale, 0.0))
    cones.radius = choose(is_narrow, sine * 1.04 + 1e-5, 2.0)
    cones.node, cones.lanes = index, boxes_met(node, shaft)


@inline
def _within(directions: Vec8, axis: Vec, radius: float) -> int:
    apart = minus(directions, axis)
    return int(dot(apart, apart) <= radius * radius)


@inline
def _seen_tiles(canvas: Canvas, axis: Vec, radius: float, found: Pointer[int], enough: int) -> int:
    """List the tiles that have an uncovered sample in a cone, until there are enough."""
    count = 0
    for group in range(canvas.block_count // LANES):
        blocks = _within(canvas.block_centre[group], axis, radius + canvas.block_radius)
        while blocks:
            block = group * LANES + lowest_bit(blocks)
            blocks &= blocks - 1
            seen = canvas.seen[block]
            tiles = _within(canvas.tile_centre[block], axis, radius + canvas.tile_radius)
            tiles &= _tiles_of(seen)
            while tiles:
                lane = lowest_bit(tiles)
                tiles &= tiles - 1
                found[count] = tile = block * LANES + lane
                count += _within(canvas.sample[tile], axis, radius) & seen >> LANES * lane != 0
            if count >= enough:
                return count
    return count


@inline
def _tiles_of(samples: int) -> int:
    """A bit for each byte of a block's word that is not zero."""
    samples |= samples >> 4 & 0x0F0F0F0F0F0F0F0F
    samples |= samples >> 2 & 0x0303030303030303
    ones = (samples | samples >> 1) & 0x0101010101010101
    return ones * 0x0102040810204080 >> 56 & ALL_LANES


@inline
def _wedges(canvas: Canvas, solid: Solid, leaf: Leaf, eye: Vec) -> Wedges:
    rows, axis = world_rows(solid), minus(canvas.aim, canvas.eye)
    a = turned(rows, minus(leaf.corner, eye))
    ab, ac = turned(rows, leaf.first_edge), turned(rows, leaf.second_edge)
    normal = cross(ab, ac)
    sign = with_sign(1.0, dot(a, normal))
    normal = scaled(normal, sign)
    first, second = scaled(cross(a, ab), sign), scaled(cross(ac, a), sign)
    third = minus(normal, plus(first, second))
    volume, area = dot(a, normal), root(dot(normal, normal))
    lanes = (volume > area * END_ON_PLANE) & (dot(normal, axis) + area * canvas.girth > volume)
    lanes &= _reaches(first, axis, canvas.girth) & _reaches(second, axis, canvas.girth)
    return Wedges(first, second, third, volume, lanes & _reaches(third, axis, canvas.girth))


@inline
def _reaches(plane: Vec8, centre: Vec, radius: float) -> int:
    """The lanes in which a ball is not wholly outside the plane."""
    return int(dot(plane, centre) + root(dot(plane, plane)) * radius >= 0.0)


@inline
def _planes(wedges: Wedges, lane: int) -> tuple[Vec, Vec, Vec]:
    return one_lane(wedges.first, lane), one_lane(wedges.second, lane), one_lane(wedges.third, lane)


@inline
def _paint_on_tiles(
    canvas: Canvas, wedges: Wedges, tiles: Pointer[int], count: int, is_target: bool
) -> None:
    volumes = choose(wedges.lanes, wedges.volume, math.inf)
    for i in range(count if wedges.lanes else 0):
        tile, covered = tiles[i], 0
        for lane in range(LANES):
            covered |= _paint_tile(canvas, _planes(wedges, lane), volumes[lane], tile, is_target)
        _mark(canvas, tile // LANES, covered << LANES * (tile % LANES), is_target)


@step
def _paint_leaf(canvas: Canvas, solid: Solid, leaf: Leaf, eye: Vec, is_target: bool) -> None:
    wedges = _wedges(canvas, solid, leaf, eye)
    lanes = wedges.lanes
    while lanes and (is_target or canvas.seen_count):
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        _paint_triangle(canvas, _planes(wedges, lane), wedges.volume[lane], is_target)


@inline
def _near(planes: tuple[Vec, Vec, Vec], sizes: Vec, centres: Vec8, radius: float) -> int:
    """The lanes in which a cone of directions is not wholly outside any of three planes."""
    lanes = ALL_LANES
    for i in range(3):
        lanes &= dot(centres, planes[i]) >= -radius * sizes[i]
    return lanes


@inline
def _paint_triangle(
    canvas: Canvas, planes: tuple[Vec, Vec, Vec], volume: float, is_target: bool
) -> None:
    a, b, c = planes
    sizes = math.sqrt(dot(a, a)), math.sqrt(dot(b, b)), math.sqrt(dot(c, c))
    for group in range(canvas.block_count // LANES):
        blocks = _near(planes, sizes, canvas.block_centre[group], canvas.block_radius)
        while blocks:
            block = group * LANES + lowest_bit(blocks)
            blocks &= blocks - 1
            if not canvas.seen[block]:
                continue
            tiles, covered = _near(planes, sizes, canvas.tile_centre[block], canvas.tile_radius), 0
            tiles &= _tiles_of(canvas.seen[block])
            while tiles:
                lane = lowest_bit(tiles)
                tiles &= tiles - 1
                tile = block * LANES + lane
                covered |= _paint_tile(canvas, planes, volume, tile, is_target) << LANES * lane
            _mark(canvas, block, covered, is_target)


@inline
def _paint_tile(
    canvas: Canvas, planes: tuple[Vec, Vec, Vec], volume: float, tile: int, is_target: bool
) -> int:
    """The samples in which the triangle is nearer than the target so far."""
    u, v, w = turned(planes, canvas.sample[tile])
    nearer = (least(least(u, v), w) >= 0.0) & ((u + v + w) * canvas.depth[tile] > volume)
    if is_target:
        canvas.depth[tile] = choose(nearer, volume / (u + v + w), canvas.depth[tile])
    return int(nearer)


@inline
def _mark(canvas: Canvas, block: int, samples: int, is_target: bool) -> None:
    if is_target:
        canvas.outline[block] |= samples
    else:
        cover(canvas, block, samples)
