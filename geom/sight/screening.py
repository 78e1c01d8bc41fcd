"""Proves that a target is wholly hidden, before any sample is placed.

Every line from the eye to the target passes through one upright rectangle just in front of it,
which is cut into patches. The lines from an eye that a box or a plate stops make a convex set. So
if it stops the lines to a patch's four corners, it hides the whole patch.
"""

import math
from typing import NamedTuple

from geom.jit.decorators import inline, step
from geom.jit.lanes import ALL_LANES, LANES, lane_numbers, splat
from geom.rays.bodies import Body
from geom.rays.boxes import sift_boxes
from geom.rays.plates import Plates, anchor_height, beam, crosses, from_plate, plate_at, plates_in
from geom.rays.shapes import Solid, to_local
from geom.rays.tree import slack
from geom.rays.vectors import Vec, Vec8, in_lanes, minus, norm, plus, scaled, turned
from geom.rays.world import path_of
from geom.sight.canvas import Canvas
from geom.sight.in_the_way import Look, bodies_near, body_at

EVERY_PATCH = sum((ALL_LANES >> 1) << LANES * row for row in range(LANES - 1))
"""Corner (row, column) is bit `8 row + column`, and a patch has the bit of its first corner."""

_STRIPS = 9
"""Upright strips to each column of patches. All of them are the bits of one word."""


class Screen(NamedTuple):
    """The corners of the patches."""

    lowest: Vec8
    rise: float
    """From one row to the next. It is 0 if the eye is too near for a screen."""
    centre: Vec
    radius: float
    distance: float
    half_width: float


@inline
def screen_before(canvas: Canvas, target: Body) -> Screen:
    (x, y, z), (east, north), reach = canvas.eye, canvas.ahead, target.reach
    apart = math.sqrt((target.at[0] - x) ** 2 + (target.at[1] - y) ** 2)
    near, far = max(apart - reach, 0.0), apart + reach
    half = reach * math.sqrt(near / far)
    below, above = target.at[2] - z, target.at[2] + target.top - z
    low, high = z + min(below, below * near / far), z + max(above, above * near / far)
    left, x, y = lane_numbers() * (2 * half / (LANES - 1)) - half, x + east * near, y + north * near
    rise = (high - low) / (LANES - 1) if near > 0 else 0.0
    lowest = x - north * left, y + east * left, splat(low)
    return Screen(lowest, rise, (x, y, (low + high) / 2), norm(half, (high - low) / 2), near, half)


@inline
def patches_behind_bodies(look: Look, canvas: Canvas, screen: Screen) -> int:
    """The patches that plain bodies surely hide between them."""
    doubt, strips, columns = slack(canvas.eye, screen.centre, 3 * screen.radius), 0, 0
    for index in bodies_near(look, path_of(canvas.eye, screen.centre, screen.half_width)):
        strips |= _strips_behind(body_at(look, index), canvas, screen, doubt)
    for column in range(LANES - 1):
        columns |= (~strips >> _STRIPS * column & (1 << _STRIPS) - 1 == 0) << column
    return columns * (EVERY_PATCH // (ALL_LANES >> 1))


@inline
def _strips_behind(body: Body, canvas: Canvas, screen: Screen, doubt: float) -> int:
    """Those hidden from top to bottom by the widest cylinder that a plain body holds."""
    (x, y, z), (east, north) = minus(body.at, canvas.eye), canvas.ahead
    ahead, left, reach = x * east + y * north, y * east - x * north, body.reach + doubt
    radius = min(body.half_length, body.half_width) - doubt
    if body.has_figure or radius <= 0 or not reach < ahead < screen.distance - reach:
        return 0
    middle, half_height = screen.centre[2] - canvas.eye[2], screen.rise * (LANES - 1) / 2
    for share in (ahead - reach) / screen.distance, (ahead + reach) / screen.distance:
        low, high = (middle - half_height) * share, (middle + half_height) * share
        if low < z + doubt or high > z + body.height - doubt:
            return 0
    # Where the two tangents meet the screen, in strips from its right edge.
    count, spread = _STRIPS * (LANES - 1), radius * math.sqrt(x * x + y * y - radius * radius)
    scale = count / 2 * screen.distance / (screen.half_width * (ahead * ahead - radius * radius))
    first = math.ceil(min(max(count / 2 + (ahead * left - spread) * scale, 0.0), count))
    last = math.floor(min(max(count / 2 + (ahead * left + spread) * scale, 0.0), count))
    return ~(-1 << last) & -1 << first


@step
def patches_behind(solid: Solid, plates: Plates, eye: Vec, screen: Screen) -> int:
    """The patches that a solid surely hides, if it is a box or has plates."""
    if not (solid.is_box or plates.group_count):
        return 0
    doubt = slack(minus(eye, solid.origin), minus(screen.centre, eye), solid.size)
    doubt += slack(screen.centre, solid.origin, 3 * screen.radius)
    eye, centre = to_local(solid, eye), to_local(solid, screen.centre)
    lowest = turned(solid.axes, minus(screen.lowest, solid.origin))
    rise = turned(solid.axes, (0.0, 0.0, screen.rise))
    if solid.is_box:
        return _behind_box(solid, eye, lowest, rise, doubt)
    patches = 0
    for index in plates_in(plates, beam(solid, eye, doubt, centre, screen.radius + doubt, 1.0)):
        plate, corners = plate_at(plates, index), 0
        start = from_plate(plate, eye)
        for row in range(LANES):
            ends = from_plate(plate, plus(lowest, scaled(rise, row)))
            corners |= crosses(plate, start, ends, splat(doubt)) << LANES * row
        patches |= _patches(corners)
        if patches == EVERY_PATCH:
            break
    return patches


@inline
def _behind_box(solid: Solid, eye: Vec, lowest: Vec8, rise: Vec, doubt: float) -> int:
    """Only from outside it. From inside, the lines that it stops are those that leave."""
    offset, corners = minus(solid.centre, eye), 0
    if math.isnan(anchor_height(solid, eye, eye, doubt)[0]):
        return 0
    for row in range(LANES):
        spans = minus(plus(lowest, scaled(rise, row)), eye)
        stopped = sift_boxes(in_lanes(offset), spans, in_lanes(solid.half), splat(doubt))[0]
        corners |= stopped << LANES * row
    return _patches(corners)


@inline
def _patches(corners: int) -> int:
    sides = corners & corners >> 1
    return sides & sides >> LANES & EVERY_PATCH
