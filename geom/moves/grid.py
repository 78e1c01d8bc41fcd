"""Every place on a grid where a base may stand, on every floor."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.core import limits
from geom.core.tolerances import INSET, KERB, LIMIT, SAME_LEVEL
from geom.ground.stability import bridged_floor, greatest_rise
from geom.ground.surfaces import TOO_HIGH, head_of, ride_up
from geom.jit.decorators import kernel, step
from geom.jit.structs import Records, records
from geom.jit.threads import spread
from geom.measure.footing import Fault, is_on_table, terrain_fault
from geom.measure.gaps import Indices
from geom.measure.underfoot import Ground, PackedGround
from geom.rays.bodies import Body
from geom.rays.insides import look_up
from geom.rays.shapes import Floats
from geom.scene.packed.body_arrays import copy_of
from geom.scene.packed.floor_finding import EXACT
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XY

_CHUNK = 512
Row = tuple[float, float, float, float]
NO_PLACE = (0.0, 0.0, 0.0, -1.0)


class StandingPlaces(NamedTuple):
    """One row for each place, sorted by cell and then by height."""

    at: Floats
    cells: NDArray[np.int32]
    """(n, 2): its row from the south, and its column from the west."""
    shape: tuple[int, int]
    """Rows and columns."""

    def bodies(self, packed: PackedScene, seat: int, rows: slice = slice(None)) -> Records:
        """The model in a seat, at some of the places. Each takes eight times a place's memory."""
        bodies = packed.at_each(seat, self.at[rows], EXACT)
        bodies["at"] = self.at[rows]
        return bodies


def grid_shape(table: XY, cell: float) -> tuple[int, int]:
    rows, columns = (max(math.floor(side / cell + LIMIT), 1) for side in table[::-1])
    return rows, columns


def cells_within(table: XY, cell: float, bounds: Floats, most: int) -> Indices:
    """(n, 2): the row and column of each cell whose centre is within (2, 2) bounds in plan."""
    low = np.clip(np.ceil(bounds[0, ::-1] / cell - 0.5), 0, None)
    high = np.minimum(np.floor(bounds[1, ::-1] / cell - 0.5) + 1, grid_shape(table, cell))
    rows, columns = np.maximum(high - low, 0).tolist()
    least = math.ceil(100 * cell * math.sqrt(rows * columns / most)) / 100
    limits.check(rows * columns, most, "cells", f"Give a cell of {least} or more.", "cell")
    return np.indices((int(rows), int(columns))).reshape(2, -1).T + low.astype(np.int64)


def places_for(
    ground: PackedGround, body: Records, cell: float, threads: int | None, box: Floats | None = None
) -> StandingPlaces:
    """Where the terrain lets one body stand, at the centre of each cell within any bounds."""
    whole = np.array([(0, 0), np.maximum(ground.table, cell)])
    cells = cells_within(ground.table, cell, whole if box is None else box, limits.CELLS)
    found: dict[int, tuple[Floats, Indices]] = {-1: (np.empty((0, 3)), cells[:0])}

    def work(part: slice) -> None:
        rows = standing_at(ground, body, (cells[part, ::-1] + 0.5) * cell)
        found[part.start] = rows[:, :3].copy(), cells[part][rows[:, 3].astype(np.int64)]

    spread(work, len(cells), _CHUNK, threads)
    at, kept = map(np.concatenate, zip(*(found[start] for start in sorted(found)), strict=True))
    return StandingPlaces(at, kept.astype(np.int32), grid_shape(ground.table, cell))


def standing_at(ground: PackedGround, body: Records, points: Floats) -> Floats:
    """A row for each floor over (n, 2) points where one body may stand: its x, y and z, and the
    point's index. They are sorted by point, and then upward."""
    return _list_places(ground.records, copy_of(body), np.ascontiguousarray(points))


@kernel
def _list_places(grounds: Records, bodies: Records, points: Floats) -> Floats:
    ground: Ground = records(grounds)[0]
    body: Body = records(bodies)[0]
    rows = [NO_PLACE]
    for i in range(len(points)):
        x, y, floor = body.at = points[i, 0], points[i, 1], 0.0
        while floor < math.inf:
            is_inside, ceiling = look_up(ground.floors, (x, y, floor), True)
            if not is_inside:
                add_places(ground, body, floor, ceiling, i, rows)
            floor = ceiling
    return np.array(rows)[1:]


@step
def add_places(
    ground: Ground, body: Body, floor: float, ceiling: float, index: int, rows: list[Row]
) -> None:
    """As `standing_at`, in one open space over the body's point. The rows start with NO_PLACE."""
    world = ground.floors
    high = min(ceiling - head_of(body), world.solids.size + floor)
    if floor <= high and is_on_table(body, ground.table):
        z = ride_up(world, body, floor, INSET, floor + greatest_rise(body)).point[2]
        low = floor + KERB if z == TOO_HIGH else z + head_of(body)
        while z > -math.inf:
            _add_if_legal(ground, body, z, index, rows)
            z = bridged_floor(world, body, low, high)
            high = z - body.height


@step
def _add_if_legal(ground: Ground, body: Body, z: float, index: int, rows: list[Row]) -> None:
    """In order of height among the rows of its point, unless that height is there already."""
    (x, y, _), row = body.at, len(rows)
    while rows[row - 1][3] == index and rows[row - 1][2] > z + SAME_LEVEL:
        row -= 1
    if z < TOO_HIGH and (rows[row - 1][3] != index or rows[row - 1][2] < z - SAME_LEVEL):
        body.at = x, y, z
        if terrain_fault(ground, body, False, False)[0] == Fault.NONE:
            rows.insert(row, (x, y, z, float(index)))
