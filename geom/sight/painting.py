"""Paints bodies and triangles onto a canvas: the target's outline, and then what covers it."""

import math

from geom.rays.bodies import Body, half_axes, in_unit_frame
from geom.rays.jit import inline, step
from geom.rays.lanes import (
    ALL_LANES,
    LANES,
    Float8,
    choose,
    count_bits,
    least,
    lowest_bit,
    most,
    root,
    with_sign,
)
from geom.rays.shapes import Solid, around, to_local, world_rows
from geom.rays.tree import LEAST_STEP, leaves_met
from geom.rays.vectors import Vec, Vec8, cross, dot, minus, plus, turned
from geom.sight.canvas import Canvas
from geom.tolerances import CONTACT, END_ON_PLANE, LIFT


@inline
def _between_planes(start: float, along: Float8, low: float, high: float) -> tuple[Float8, Float8]:
    scale = with_sign(1.0 / most(abs(along), LEAST_STEP), along)
    one, other = scale * (low - start), scale * (high - start)
    return least(one, other), most(one, other)


@inline
def through_body(
    body: Body, eye: Vec, sample: Vec8, grow: float, lift: float
) -> tuple[Float8, Float8]:
    """How far along each direction it enters and leaves a plain body. It misses unless in order."""
    (cos, sin), (length, width) = body.heading, half_axes(body, grow)
    x, y = in_unit_frame(body, eye, grow)
    dx = sample[0] * (cos / length) + sample[1] * (sin / length)
    dy = sample[1] * (cos / width) - sample[0] * (sin / width)
    if body.is_square:
        along, across = _between_planes(x, dx, -1.0, 1.0), _between_planes(y, dy, -1.0, 1.0)
        enter, leave = most(along[0], across[0]), least(along[1], across[1])
    else:
        size, aside = most(dx * dx + dy * dy, LEAST_STEP), dy * x - dx * y
        spare, scale = size - aside * aside, 1.0 / size
        middle, half = -(dx * x + dy * y) * scale, with_sign(root(abs(spare)), spare) * scale
        enter, leave = middle - half, middle + half
    below, above = _between_planes(eye[2], sample[2], body.at[2] + lift, body.at[2] + body.height)
    return most(most(enter, below), 0.0), least(leave, above)


@step
def outline_body(canvas: Canvas, target: Body) -> None:
    """Find the samples that are on a plain target, whose side is drawn in."""
    eye = canvas.eye
    for tile in range(canvas.block_count * LANES):
        enter, leave = through_body(target, eye, canvas.sample[tile], -CONTACT, LIFT)
        canvas.depth[tile] = enter
        canvas.outline[tile // LANES] |= (enter < leave) << LANES * (tile % LANES)


@step
def paint_body(canvas: Canvas, body: Body) -> None:
    eye = canvas.eye
    for block in range(canvas.block_count):
        seen, covered = canvas.seen[block], 0
        for lane in range(LANES if seen else 0):
            tile = block * LANES + lane
            enter, leave = through_body(body, eye, canvas.sample[tile], 0.0, 0.0)
            surface = choose(enter > 0.0, enter, leave)
            covered |= ((enter < leave) & (surface < canvas.depth[tile])) << LANES * lane
        cover(canvas, block, covered)


@inline
def cover(canvas: Canvas, block: int, samples: int) -> None:
    canvas.seen_count -= count_bits(canvas.seen[block] & samples)
    canvas.seen[block] &= ~samples


@step
def paint_solid(canvas: Canvas, solid: Solid, is_target: bool) -> bool:
    """Cover what the solid hides; or, if it is the target, find the samples that are on it.

    Before the samples are placed, only say whether it may hide any. A triangle covers a direction
    that is inside the three planes through the eye and its edges (Olano and Greer, 1997).
    """
    eye, rows = to_local(solid, canvas.eye), world_rows(solid)
    axis = minus(canvas.aim, canvas.eye)
    for index in leaves_met(solid.nodes, around(solid, canvas.eye, canvas.aim, canvas.girth)):
        leaf = solid.leaves[index]
        a = turned(rows, minus(leaf.corner, eye))
        ab, ac = turned(rows, leaf.first_edge), turned(rows, leaf.second_edge)
        normal = cross(ab, ac)
        volume = dot(a, normal)
        sign = with_sign(1.0, volume)
        first, second = _signed(cross(a, ab), sign), _signed(cross(ac, a), sign)
        third = minus(_signed(normal, sign), plus(first, second))
        volume, area = abs(volume), root(dot(normal, normal))
        lanes = (volume > area * END_ON_PLANE) & (
            dot(_signed(normal, sign), axis) + area * canvas.girth > volume
        )
        lanes &= _reaches(first, axis, canvas.girth) & _reaches(second, axis, canvas.girth)
        lanes &= _reaches(third, axis, canvas.girth)
        if lanes and canvas.total < 0 and not is_target:
            return True
        while lanes:
            i = lowest_bit(lanes)
            lanes &= lanes - 1
            _paint_triangle(
                canvas, (_lane(first, i), _lane(second, i), _lane(third, i)), volume[i], is_target
            )
            if canvas.seen_count == 0 and not is_target:
                return False
    return False


@inline
def _signed(a: Vec8, sign: Float8) -> Vec8:
    return a[0] * sign, a[1] * sign, a[2] * sign


@inline
def _lane(a: Vec8, i: int) -> Vec:
    return a[0][i], a[1][i], a[2][i]


@inline
def _reaches(plane: Vec8, centre: Vec, radius: float) -> int:
    """The lanes in which a ball is not wholly outside the plane."""
    return int(dot(plane, centre) + root(dot(plane, plane)) * radius >= 0.0)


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
            if not is_target and not canvas.seen[block]:
                continue
            tiles, covered = _near(planes, sizes, canvas.tile_centre[block], canvas.tile_radius), 0
            while tiles:
                lane = lowest_bit(tiles)
                tiles &= tiles - 1
                tile = block * LANES + lane
                u, v, w = turned(planes, canvas.sample[tile])
                nearer = (least(least(u, v), w) >= 0.0) & (
                    (u + v + w) * canvas.depth[tile] > volume
                )
                covered |= nearer << LANES * lane
                if is_target:
                    canvas.depth[tile] = choose(nearer, volume / (u + v + w), canvas.depth[tile])
            if is_target:
                canvas.outline[block] |= covered
            else:
                cover(canvas, block, covered)
