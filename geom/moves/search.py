"""An A* search over the outward corners of obstacles, along their common tangents."""

import math

import numpy as np

from geom.jit.decorators import inline, kernel, step
from geom.measure.gaps import Indices
from geom.rays.shapes import Floats

NO_WAY = -1


@kernel
def search(
    corners: Floats, to_go: Floats, walls: Floats, longest: float, came_from: Indices
) -> int:
    """From corner 0 to any with nothing `to_go`: that corner, with `came_from` filled; or NO_WAY.

    `corners` is (n, 3, 2): each, and its two neighbours, which for an end of the way are itself.
    `to_go` never overstates what is left. `walls` is (m, 2, 2), and touches no corner.
    """
    count = len(corners)
    gone, is_done = np.full(count, math.inf), np.zeros(count, np.bool_)
    gone[0] = 0.0
    while True:
        here, least = NO_WAY, longest
        for i in range(count):
            if not is_done[i] and gone[i] + to_go[i] < least:
                here, least = i, gone[i] + to_go[i]
        if here == NO_WAY or to_go[here] == 0:
            return here
        is_done[here] = True
        x, y = corners[here, 0, 0], corners[here, 0, 1]
        for i in range(count):
            dx, dy = corners[i, 0, 0] - x, corners[i, 0, 1] - y
            if is_done[i] or not (
                _is_tangent(corners, here, dx, dy) and _is_tangent(corners, i, dx, dy)
            ):
                continue
            further = gone[here] + math.sqrt(dx * dx + dy * dy)
            if further < min(gone[i], longest - to_go[i]) and not _meets(walls, x, y, dx, dy):
                gone[i], came_from[i] = further, here


@inline
def _is_tangent(corners: Floats, i: int, dx: float, dy: float) -> bool:
    """Whether a corner's two neighbours are on one side of a line through it."""
    x, y = corners[i, 0, 0], corners[i, 0, 1]
    before = dx * (corners[i, 1, 1] - y) - dy * (corners[i, 1, 0] - x)
    after = dx * (corners[i, 2, 1] - y) - dy * (corners[i, 2, 0] - x)
    return bool(before * after >= -1e-12)


@step
def _meets(walls: Floats, x: float, y: float, dx: float, dy: float) -> bool:
    for i in range(len(walls)):
        ax, ay, bx, by = (
            walls[i, 0, 0] - x,
            walls[i, 0, 1] - y,
            walls[i, 1, 0] - x,
            walls[i, 1, 1] - y,
        )
        a, b = dx * ay - dy * ax, dx * by - dy * bx
        if (a > 0) != (b > 0) and 0 <= (ax * by - ay * bx) / (b - a) <= 1:
            return True
    return False
