"""Cuts a shell with a row of upright planes, and says of each cell of each plane what is there.

A plane's cells are SIDE words, one for each row from the bottom, with a bit for each column.
Whatever comes within CLEARANCE of a cell marks it, so a cell that is not marked is surely clear.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.jit.decorators import inline, kernel, step
from geom.rays.cuts import height_at, new_corners, slice_between
from geom.rays.plates import CLEARANCE
from geom.rays.shapes import Floats, bounds_of
from geom.rays.shells import Shell
from geom.rays.triangles import Triangle
from geom.rays.vectors import Vec

Cells = NDArray[np.int64]

SIDE = 60
WHOLE_ROW = (1 << SIDE) - 1

_MOST_PLANES = 160
_LEAST_SPACING = 0.025
_IN_CELL = 0.5 + math.e / 1000, 0.5 + math.pi / 1000
"""Where each cell is probed: off its centre, which would often lie on an edge of a mesh."""


class Sections(NamedTuple):
    """The grid's axes are columns, rows and planes. Each set of cells is (planes, SIDE)."""

    origin: Floats
    spacing: Floats
    clear: Cells
    """Those that no triangle touches."""
    inside: Cells
    """Those with an odd number of triangles between them and the first plane, which is outside."""
    leaky: Cells
    """Those with an open edge between them and the next plane."""


def sections_of(shell: Shell, bearing: float) -> Sections:
    """Across a bearing. The cells stop just short of the bounds, where a flat side or foot lies."""
    cos, sin = math.cos(bearing), math.sin(bearing)
    axes = np.array([(-sin, cos, 0), (0, 0, 1), (cos, sin, 0)])
    low, high = _bounds_along(shell.triangles, cos, sin)
    steps = min(math.ceil((high[2] - low[2]) / _LEAST_SPACING) + 1, _MOST_PLANES)
    inset = np.array([1, 1, -2]) * 1.1 * CLEARANCE
    origin = low + inset
    spacing = np.maximum(high - inset - origin, CLEARANCE) / (SIDE, SIDE, steps)
    touched, crossed, leaky = np.zeros((3, steps + 1, SIDE), np.int64)
    frame = np.column_stack([axes, -origin, np.full(3, CLEARANCE)]) / spacing[:, None]
    _mark_all(
        shell.triangles, shell.open_edges[:, [0, 1, 1]].copy(), frame, touched, crossed, leaky
    )
    return Sections(
        origin, spacing, WHOLE_ROW & ~touched, np.bitwise_xor.accumulate(crossed), leaky
    )


def _bounds_along(triangles: Floats, cos: float, sin: float) -> Floats:
    x, y, z = triangles.reshape(-1, 3).T
    return bounds_of(np.stack([y * cos - x * sin, z, x * cos + y * sin]).T)


@kernel
def _mark_all(
    triangles: Floats, edges: Floats, frame: Floats, touched: Cells, crossed: Cells, leaky: Cells
) -> None:
    """A row of `frame` gives one axis of the grid: three factors, an offset, and the clearance.
    Each edge is given as a triangle with no width."""
    margin = frame[0, 4], frame[1, 4], frame[2, 4]
    for i in range(len(triangles)):
        triangle = _in_grid(triangles, i, frame)
        _mark(triangle, margin, 0, touched)
        _mark_crossings(triangle, crossed)
    for i in range(len(edges)):
        _mark(_in_grid(edges, i, frame), margin, 1, leaky)


@inline
def _in_grid(triangles: Floats, i: int, frame: Floats) -> Triangle:
    return (
        _corner(triangles, i, 0, frame),
        _corner(triangles, i, 1, frame),
        _corner(triangles, i, 2, frame),
    )


@inline
def _corner(triangles: Floats, i: int, corner: int, frame: Floats) -> Vec:
    x, y, z = triangles[i, corner, 0], triangles[i, corner, 1], triangles[i, corner, 2]
    return (
        frame[0, 0] * x + frame[0, 1] * y + frame[0, 3],
        frame[1, 2] * z + frame[1, 3],
        frame[2, 0] * x + frame[2, 1] * y + frame[2, 3],
    )


@inline
def _extent(triangle: Triangle, axis: int) -> tuple[float, float]:
    a, b, c = triangle[0][axis], triangle[1][axis], triangle[2][axis]
    return min(a, b, c), max(a, b, c)


@step
def _mark(triangle: Triangle, margin: Vec, depth: int, cells: Cells) -> None:
    """On each plane, mark the bounds of the triangle's part from there to `depth` planes on."""
    (near, far), corners = _extent(triangle, 2), new_corners()
    first, last = math.ceil(near - margin[2]) - depth, math.floor(far + margin[2])
    (left, right), (bottom, top) = _extent(triangle, 0), _extent(triangle, 1)
    is_small = right - left < 1 and top - bottom < 1
    for plane in range(max(first, 0), min(last + 1, len(cells))):
        if not is_small:
            left, right, bottom, top = SIDE + 1.0, -1.0, SIDE + 1.0, -1.0
            low, high = plane - margin[2], plane + depth + margin[2]
            for i in range(slice_between(triangle, low, high, corners)):
                x, y, _ = corners[i]
                left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
        start, stop = _covered(left - margin[0], right + margin[0])
        columns = (1 << stop) - (1 << start) if start < stop else 0
        start, stop = _covered(bottom - margin[1], top + margin[1])
        for row in range(start, stop):
            cells[plane, row] |= columns


@inline
def _covered(low: float, high: float) -> tuple[int, int]:
    """The range of cells that an interval touches."""
    return max(math.floor(low), 0), min(math.floor(high) + 1, SIDE)


@inline
def _mark_crossings(triangle: Triangle, crossed: Cells) -> None:
    """Flip each cell whose probe meets the triangle, on the first plane beyond it."""
    (left, right), (bottom, top) = _extent(triangle, 0), _extent(triangle, 1)
    first_column, last_column = _covered(left + 1 - _IN_CELL[0], right - _IN_CELL[0])
    first_row, last_row = _covered(bottom + 1 - _IN_CELL[1], top - _IN_CELL[1])
    for row in range(first_row, last_row):
        for column in range(first_column, last_column):
            plane = height_at(triangle, column + _IN_CELL[0], row + _IN_CELL[1])
            if plane > -math.inf:
                crossed[math.ceil(plane), row] ^= 1 << column
