"""The triangles of a grid of heights, which are made as they are needed and never stored.

Each cell is cut from its south-west corner to its north-east. Four cells make a leaf.
"""

import math

from geom.jit.decorators import inline, step
from geom.jit.lanes import LANES, choose, most, root, splat, with_lane
from geom.jit.structs import Pointer, Struct
from geom.rays.triangles import Leaf, Triangle
from geom.rays.vectors import dot, minus

FIRST_CELL = 1 << 29
"""Leaves and triangles from this index on are a grid's. Counting from here, triangle 8 i + j is
lane j of leaf i."""

_EAST, _NORTH, _UPPER = 0b11001100, 0b11110000, 0b10101010
"""The lanes of a leaf's eastern cells, of its northern ones, and of each one's second triangle."""


class HeightGrid(Struct):
    heights: Pointer[float]
    """By row from the south. A cell whose four corners are 0 is a gap."""
    xs: Pointer[float]
    ys: Pointer[float]
    columns: int
    rows: int
    """Of cells."""
    row_bits: int
    """A leaf's index is its row, shifted by this much, and then its column."""


@inline
def cell_triangle(grid: HeightGrid, index: int) -> Triangle:
    row, column = _first_cell(grid, index >> 3)
    return _triangle_of(grid, row + (index >> 2 & 1), column + (index >> 1 & 1), index & 1)


@inline
def index_of(grid: HeightGrid, row: int, column: int, upper: int) -> int:
    """Of one of a cell's two triangles."""
    leaf = (row >> 1) << grid.row_bits | column >> 1
    return FIRST_CELL + (leaf << 3 | (row & 1) << 2 | (column & 1) << 1 | upper)


@inline
def _triangle_of(grid: HeightGrid, row: int, column: int, upper: int) -> Triangle:
    one, other = (row + upper, column + 1), (row + 1, column + 1 - upper)
    return (
        _corner(grid, row, column),
        _corner(grid, one[0], one[1]),
        _corner(grid, other[0], other[1]),
    )


@inline
def _corner(grid: HeightGrid, row: int, column: int) -> tuple[float, float, float]:
    return grid.xs[column], grid.ys[row], grid.heights[row * (grid.columns + 1) + column]


@inline
def _first_cell(grid: HeightGrid, leaf: int) -> tuple[int, int]:
    return 2 * (leaf >> grid.row_bits), 2 * (leaf & (1 << grid.row_bits) - 1)


@step
def fill_leaf(grid: HeightGrid, index: int, leaf: Leaf) -> None:
    row, column = _first_cell(grid, index)
    here = across = beside = highest = splat(0.0)
    for lane in range(LANES):
        cell = (
            min(row + (lane >> 2), grid.rows - 1),
            min(column + (lane >> 1 & 1), grid.columns - 1),
        )
        first, stride = cell[0] * (grid.columns + 1) + cell[1], grid.columns + 1
        here = with_lane(here, lane, grid.heights[first])
        across = with_lane(across, lane, grid.heights[first + stride + 1])
        beside = with_lane(beside, lane, grid.heights[first + (stride if lane & 1 else 1)])
        highest = with_lane(highest, lane, grid.heights[first + (1 if lane & 1 else stride)])
        leaf.triangle[lane] = FIRST_CELL + LANES * index + lane
    lanes = most(most(here, across), most(beside, highest)) > 0.0
    lanes &= ~(_EAST * (column + 1 == grid.columns) | _NORTH * (row + 1 == grid.rows))
    width, depth = grid.xs[1] - grid.xs[0], grid.ys[1] - grid.ys[0]
    x, y = choose(_EAST, width, 0.0) + grid.xs[column], choose(_NORTH, depth, 0.0) + grid.ys[row]
    leaf.corner = choose(lanes, x, math.nan), y, here
    leaf.first_edge = diagonal = splat(width), splat(depth), across - here
    leaf.second_edge = side = choose(_UPPER, 0.0, width), choose(_UPPER, depth, 0.0), beside - here
    third = minus(diagonal, side)
    leaf.longest_edge = root(
        most(most(dot(diagonal, diagonal), dot(side, side)), dot(third, third))
    )
