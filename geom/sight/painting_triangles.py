"""Paints the eight triangles of a leaf onto a canvas.

A triangle covers a direction that is inside the three planes through the eye and its edges (Olano
and Greer, "Triangle scan conversion using 2D homogeneous coordinates", 1997). Each plane is moved
out by more than rounding could move it in, so no sample slips between two triangles. That is why a
plate covers no sample that the triangles would not.
"""

import math

from geom.core.tolerances import END_ON_PLANE
from geom.jit.decorators import inline, step
from geom.jit.lanes import (
    LANES,
    Float8,
    choose,
    least,
    least_lane,
    lowest_bit,
    most,
    root,
    splat,
    with_sign,
)
from geom.jit.structs import Pointer, Struct
from geom.rays.shapes import Solid, to_local, world_rows
from geom.rays.tree import slack
from geom.rays.triangles import Leaf
from geom.rays.vectors import (
    AnyVec,
    Vec8,
    copies,
    cross,
    dot,
    in_lanes,
    minus,
    plus,
    scaled,
    taxicab,
    turned,
)
from geom.sight.canvas import FAR, Canvas
from geom.sight.painting import cover
from geom.sight.windows import (
    Rectangles,
    new_rectangles,
    project,
    rectangle_of,
    seen_tiles,
    tiles_in,
)

_ROUNDING = 8 * 2.0**-24
"""As a share of the distance from the eye. It is capped, to keep far shares accurate."""


class Outlook(Struct):
    """The eye and its bearings, in one solid's frame."""

    eye: Vec8
    world: tuple[Vec8, Vec8, Vec8]
    """East, north and up."""
    sighted: tuple[Vec8, Vec8, Vec8]
    """Ahead, left and up."""
    slack: Float8
    seam: Float8


class Wedges(Struct):
    """Eight triangles as seen from the eye. One that is edge on has an infinite `volume`."""

    planes: tuple[Vec8, Vec8, Vec8]
    margins: Vec8
    normal: Vec8
    volume: Float8


@inline
def look_at(canvas: Canvas, solid: Solid, outlook: Outlook) -> None:
    eye, (east, north, up), (x, y) = to_local(solid, canvas.eye), world_rows(solid), canvas.ahead
    ahead, left = plus(scaled(east, x), scaled(north, y)), minus(scaled(north, x), scaled(east, y))
    outlook.eye = in_lanes(eye)
    outlook.world = in_lanes(east), in_lanes(north), in_lanes(up)
    outlook.sighted = in_lanes(ahead), in_lanes(left), in_lanes(up)
    outlook.slack = splat(slack(eye, (0.0, 0.0, 0.0), solid.size))
    outlook.seam = splat(min(_ROUNDING * (taxicab(eye) + solid.size), END_ON_PLANE))


@step
def make_wedges(outlook: Outlook, leaf: Leaf, wedges: Wedges) -> None:
    rows = outlook.world
    a = turned(rows, minus(leaf.corner, outlook.eye))
    ab, ac = turned(rows, leaf.first_edge), turned(rows, leaf.second_edge)
    normal, bc = cross(ab, ac), minus(ac, ab)
    volume, sign = abs(dot(a, normal)), with_sign(1.0, dot(a, normal))
    b, a = scaled(plus(a, ab), sign), scaled(a, sign)
    wedges.planes = cross(a, ab), cross(ac, a), cross(b, bc)
    wedges.margins = scaled((taxicab(ab), taxicab(ac), taxicab(bc)), outlook.seam)
    wedges.normal = scaled(normal, sign)
    wedges.volume = choose(volume > root(dot(normal, normal)) * END_ON_PLANE, volume, math.inf)


@inline
def _depths(planes: AnyVec, margins: AnyVec, normal: AnyVec, volume: Float8, way: Vec8) -> Float8:
    """How far along each direction it meets each triangle, or else at least FAR."""
    u, v, w = plus(turned(planes, way), margins)
    closing = dot(normal, way)
    return choose(least(least(u, v), least(w, closing)) > 0.0, volume / closing, FAR)


@inline
def paint_samples(
    canvas: Canvas, wedges: Wedges, samples: Pointer[int], count: int, is_target: bool
) -> None:
    """Try all eight triangles on each of a few samples."""
    for i in range(count):
        tile, lane = samples[i] >> 3, samples[i] & 7
        way = copies(canvas.sample[tile], lane)
        depths = _depths(wedges.planes, wedges.margins, wedges.normal, wedges.volume, way)
        if is_target:
            settled = _draw_nearer(canvas, tile, choose(1 << lane, least_lane(depths), FAR))
        else:
            settled = ((depths < canvas.depth[tile][lane]) != 0) << lane
        cover(canvas, tile >> 3, settled << LANES * (tile & 7))


@inline
def _draw_nearer(canvas: Canvas, tile: int, depths: Float8) -> int:
    """Note where some samples meet the target, and return those that need no nearer depth."""
    canvas.depth[tile] = least(canvas.depth[tile], depths)
    return (depths < FAR) & (canvas.sample[tile][2] * depths > canvas.any_depth_above)


@step
def in_view(canvas: Canvas, outlook: Outlook, leaf: Leaf, wedges: Wedges, found: Rectangles) -> int:
    """The triangles that may be in front of some of the target. This needs no samples."""
    a = turned(outlook.sighted, minus(leaf.corner, outlook.eye))
    b, c = turned(outlook.sighted, leaf.first_edge), turned(outlook.sighted, leaf.second_edge)
    x, y, z = (
        _span(a[0], b[0], c[0], outlook.slack),
        _span(a[1], b[1], c[1], outlook.slack),
        _span(a[2], b[2], c[2], outlook.slack),
    )
    project(canvas, (x[0], y[0], z[0]), (x[1], y[1], z[1]), found)
    lanes = found.lanes & (_reach(canvas, wedges.normal) > wedges.volume)
    for i in range(3):
        lanes &= _reach(canvas, wedges.planes[i]) >= 0.0
    return lanes


@inline
def _span(corner: Float8, one: Float8, other: Float8, slack: Float8) -> tuple[Float8, Float8]:
    low, high = least(least(one, other), 0.0), most(most(one, other), 0.0)
    return corner + low - slack, corner + high + slack


@inline
def _reach(canvas: Canvas, way: Vec8) -> Float8:
    """How far from the eye the upright cylinder that holds the target reaches along each way."""
    x, y, z = way
    radius, half_height = canvas.extent
    middle: Float8 = dot(way, minus(canvas.aim, canvas.eye))
    return middle + root(x * x + y * y) * radius + abs(z) * half_height


@step
def paint_tiles(
    canvas: Canvas, outlook: Outlook, leaf: Leaf, wedges: Wedges, is_target: bool
) -> None:
    """Try each triangle on the tiles that are near it."""
    found = new_rectangles()[0]
    lanes = in_view(canvas, outlook, leaf, wedges, found)
    while lanes and (is_target or canvas.seen_count):
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        first, second, third = wedges.planes
        planes = copies(first, lane), copies(second, lane), copies(third, lane)
        margins, normal = copies(wedges.margins, lane), copies(wedges.normal, lane)
        volume, tiles = splat(wedges.volume[lane]), tiles_in(canvas, rectangle_of(found, lane))
        sizes = _length(planes[0]), _length(planes[1]), _length(planes[2])
        reaches = plus(scaled(sizes, canvas.tile_radius), margins)
        for row in range(tiles.first_row, tiles.last_row + 1):
            for word in range(tiles.first >> 3, (tiles.last >> 3) + 1):
                block, near = seen_tiles(canvas, tiles, row, word)
                u, v, w = plus(turned(planes, canvas.tile_centre[block]), reaches)
                near, covered = near & (least(least(u, v), w) >= 0.0), 0
                while near:
                    place, near = lowest_bit(near), near & (near - 1)
                    tile = block * LANES + place
                    depths = _depths(planes, margins, normal, volume, canvas.sample[tile])
                    if is_target:
                        covered |= _draw_nearer(canvas, tile, depths) << LANES * place
                    else:
                        covered |= (depths < canvas.depth[tile]) << LANES * place
                cover(canvas, block, covered)


@inline
def _length(vector: Vec8) -> Float8:
    return root(dot(vector, vector))
