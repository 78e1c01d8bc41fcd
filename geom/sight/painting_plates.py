"""Covers the tiles that lie wholly behind a plate, so that no triangle need be tried on them."""

import math

import numpy as np

from geom.jit.decorators import inline, step
from geom.rays.plates import Plates, beam, from_plate, plate_at, plates_in
from geom.rays.shapes import Solid, to_local
from geom.rays.tree import slack
from geom.rays.vectors import dot, minus, norm, one_lane, plus, scaled
from geom.sight.canvas import Canvas
from geom.sight.painting import cover

_SAMPLES_OF = (255 * np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little")).view("<i8")
"""For each set of a block's tiles, all their samples."""


@step
def paint_plates(canvas: Canvas, solid: Solid, plates: Plates) -> None:
    eye, aim = to_local(solid, canvas.eye), to_local(solid, canvas.aim)
    doubt = 2 * slack(eye, minus(aim, eye), solid.size + 2 * canvas.girth)
    (x, y, z), blur = solid.axes, canvas.tile_radius
    for index in plates_in(plates, beam(solid, eye, doubt, aim, canvas.girth + doubt, 1.0)):
        if not canvas.seen_count:
            return
        plate = plate_at(plates, index)
        (through, along, up), half = one_lane(from_plate(plate, eye), 0), one_lane(plate.half, 0)
        near, far = abs(through) - half[0] - doubt, abs(through) + half[0] + doubt
        right, left = _slopes(along, half[1] - doubt, near, far)
        low, high = _slopes(up, half[2] - doubt, near, far)
        if near <= 0 or right >= left or low >= high:
            continue
        cos, sin = float(plate.cos[0]), float(plate.sin[0])
        onward = scaled(plus(scaled(x, cos), scaled(y, sin)), -math.copysign(1.0, through))
        sideways = minus(scaled(y, cos), scaled(x, sin))
        radius, half_height = canvas.extent
        front = dot(onward, minus(canvas.aim, canvas.eye))
        front -= norm(onward[0], onward[1]) * radius + abs(onward[2]) * half_height
        least_onward = 0.0 if front > far else far / canvas.near + blur
        to_right, to_left = blur * norm(1.0, right), blur * norm(1.0, left)
        to_low, to_high = blur * norm(1.0, low), blur * norm(1.0, high)
        for block in range(canvas.block_count):
            if not canvas.seen[block]:
                continue
            ways = canvas.tile_centre[block]
            on, aside, rise = dot(ways, onward), dot(ways, sideways), dot(ways, z)
            tiles = (aside - on * right > to_right) & (on * left - aside > to_left)
            tiles &= (rise - on * low > to_low) & (on * high - rise > to_high)
            cover(canvas, block, _SAMPLES_OF[tiles & (on > least_onward)])


@inline
def _slopes(eye: float, half: float, near: float, far: float) -> tuple[float, float]:
    """On one axis, the least and greatest slopes of a line from the eye through both faces."""
    low, high = -half - eye, half - eye
    return max(low / near, low / far), min(high / near, high / far)
