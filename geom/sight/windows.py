"""Where boxes lie in a canvas's window, and which samples are still to be settled there."""

import math
from typing import NamedTuple

from geom.jit.decorators import inline, step
from geom.jit.lanes import (
    LANES,
    Float8,
    choose,
    least,
    lowest_bit,
    most,
    root,
    with_sign,
)
from geom.jit.structs import Pointer, Struct, on_stack
from geom.rays.vectors import Vec8
from geom.sight.canvas import Canvas

Rectangle = tuple[float, float, float, float]
"""Right, left, bottom and top, as fractions of the window."""


class Rectangles(Struct):
    """Bounds on where each of eight things appears."""

    sides: tuple[Float8, Float8, Float8, Float8]
    nearest: Float8
    lanes: int
    """Those that may be in front of the target."""
    node: int


new_rectangles = on_stack(Rectangles, 1)


class Tiles(NamedTuple):
    """A range of rows, and of columns."""

    first_row: int
    last_row: int
    first: int
    last: int


@step
def project(canvas: Canvas, low: Vec8, high: Vec8, found: Rectangles) -> None:
    """The corners of the boxes are measured from the eye: ahead, to the left, and up."""
    (behind, right, below), (ahead, left, above) = low, high
    near_x, near_y = most(most(behind, -ahead), 0.0), most(most(right, -left), 0.0)
    far_x, far_y = most(-behind, ahead), most(-right, left)
    near, far = near_x * near_x + near_y * near_y, far_x * far_x + far_y * far_y
    bottom = below / root(below * below + choose(below < 0.0, near, far))
    top = above / root(above * above + choose(above > 0.0, near, far))

    surrounds = (behind <= 0.0) & (right <= 0.0) & (left >= 0.0)
    x = choose(right > 0.0, ahead, behind)
    first = choose(surrounds, -4.0, _bearing(x, choose(x > 0.0, right, left)))
    x = choose(left < 0.0, ahead, behind)
    last = choose(surrounds, 4.0, _bearing(x, choose(x > 0.0, left, right)))

    (start, width), (foot, height) = canvas.bearings, canvas.rises
    error = 0.007 * min(max(abs(start), abs(start + width)) / 0.7, 1.0) ** 3
    first, last = (first - (start + error)) * (1 / width), (last - (start - error)) * (1 / width)
    bottom, top = (bottom - (foot + 1e-6)) * (1 / height), (top - (foot - 1e-6)) * (1 / height)
    up = most(most(below, -above), 0.0)
    found.sides, found.nearest = (first, last, bottom, top), root(near + up * up)
    right_most, left_most, lowest, highest = canvas.unsettled
    found.lanes = (first <= left_most) & (last >= right_most) & (found.nearest < canvas.far)
    found.lanes &= (bottom <= highest) & (top >= lowest)


@inline
def _bearing(x: Float8, y: Float8) -> Float8:
    """`atan2(y, x)` by a Pade approximant. It is out by 0.0063 at most, and far less near 0."""
    small, large = least(abs(x), abs(y)), most(abs(x), abs(y))
    both = 15.0 * large * large
    angle = small * (both + 4.0 * small * small) / (large * (both + 9.0 * small * small))
    angle = choose(abs(y) > abs(x), math.pi / 2 - angle, angle)
    return with_sign(choose(x < 0.0, math.pi - angle, angle), y)


@inline
def rectangle_of(found: Rectangles, lane: int) -> Rectangle:
    right, left, bottom, top = found.sides
    return right[lane], left[lane], bottom[lane], top[lane]


@inline
def tiles_in(canvas: Canvas, rectangle: Rectangle) -> Tiles:
    (right, left, bottom, top), side = rectangle, canvas.side
    return Tiles(_index(bottom, side), _index(top, side), _index(right, side), _index(left, side))


@inline
def _index(fraction: float, side: int) -> int:
    return int(min(max(fraction * side, 0.0), side - 1.0))


@inline
def seen_tiles(canvas: Canvas, tiles: Tiles, row: int, word: int) -> tuple[int, int]:
    """The block that is this word of a row; and a bit for each of its tiles that is in the range
    and has a sample still seen."""
    block = row * (canvas.side >> 3) + word
    samples = canvas.seen[block]
    samples |= samples >> 4 & 0x0F0F0F0F0F0F0F0F
    samples |= samples >> 2 & 0x0303030303030303
    ones = (samples | samples >> 1) & 0x0101010101010101
    first, last = max(tiles.first - LANES * word, 0), min(tiles.last - LANES * word, LANES - 1)
    return block, ones * 0x0102040810204080 >> 56 & (2 << last) - (1 << first)


@inline
def list_samples(
    canvas: Canvas, rectangle: Rectangle, nearest: float, found: Pointer[int], enough: int
) -> int:
    """List the samples in a rectangle that are still seen, and are beyond `nearest`, until there
    are enough. Up to seven more may be listed."""
    (right, left, bottom, top), tiles, count = rectangle, tiles_in(canvas, rectangle), 0
    for row in range(tiles.first_row, tiles.last_row + 1):
        for word in range(tiles.first >> 3, (tiles.last >> 3) + 1):
            block, lanes = seen_tiles(canvas, tiles, row, word)
            while lanes:
                lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
                tile = block * LANES + lane
                x, y = canvas.in_window[tile]
                samples = (x >= right) & (x <= left) & (y >= bottom) & (y <= top)
                samples &= (canvas.depth[tile] > nearest) & canvas.seen[block] >> LANES * lane
                while samples:
                    found[count] = tile * LANES + lowest_bit(samples)
                    count, samples = count + 1, samples & (samples - 1)
                if count >= enough:
                    return count
    return count


@step
def shrink_window(canvas: Canvas) -> None:
    """Fit `unsettled` round the tiles that have a sample still seen."""
    side = canvas.side
    whole, columns, bottom, top = Tiles(0, side - 1, 0, side - 1), 0, side, 0
    for row in range(side):
        own = 0
        for word in range(side >> 3):
            own |= seen_tiles(canvas, whole, row, word)[1] << LANES * word
        if own:
            columns, bottom, top = columns | own, min(bottom, row), row + 1
    right, left = side, 0
    while columns:
        right, left = min(right, lowest_bit(columns)), lowest_bit(columns) + 1
        columns &= columns - 1
    canvas.unsettled = right / side, left / side, bottom / side, top / side
