"""Every place on a grid where a base may stand, on every floor."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.core import limits
from geom.core.tolerances import CONTACT, LIMIT, SAME_LEVEL
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.jit.threads import spread
from geom.measure.footing import (
    Fault,
    footing_fault,
    greatest_rise,
    height_on_slope,
    is_on_table,
    solid_cut,
)
from geom.measure.gaps import Indices
from geom.measure.ground import Ground, PackedGround
from geom.measure.surfaces import any_solid
from geom.rays.bodies import NOBODY, Body
from geom.rays.shapes import Floats
from geom.scene.packed.body_arrays import copy_of
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.standing import EXACT, highest_ground, look_up
from geom.scene.positions import XY

_CHUNK = 512


class StandingPlaces(NamedTuple):
    """One row for each place, sorted by cell and then by height."""

    at: Floats
    sinks: Floats
    cells: NDArray[np.int32]
    """(n, 2): its row from the south, and its column from the west."""
    shape: tuple[int, int]
    """Rows and columns."""

    def bodies(self, packed: PackedScene, seat: int, rows: slice = slice(None)) -> Records:
        """The model in a seat, at some of the places. Each takes eight times a place's memory."""
        bodies = packed.at_each(seat, self.at[rows], EXACT)
        bodies["at"], bodies["sink"] = self.at[rows], self.sinks[rows]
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
    packed: PackedScene,
    seat: int,
    table: XY,
    cell: float,
    on_climbable: bool,
    threads: int | None,
    bounds: Floats | None = None,
) -> StandingPlaces:
    """Where the terrain lets the model in a seat stand, at the centre of each cell."""
    whole = np.array([(0, 0), np.maximum(table, cell)])
    cells = cells_within(table, cell, whole if bounds is None else bounds, limits.CELLS)
    ground, body = PackedGround.of(packed.terrain, table), packed.bodies[seat : seat + 1]
    found: dict[int, tuple[Floats, Indices]] = {-1: (np.empty((0, 4)), cells[:0])}

    def work(part: slice) -> None:
        rows = standing_at(ground, body, (cells[part, ::-1] + 0.5) * cell, on_climbable)
        found[part.start] = rows[:, :4].copy(), cells[part][rows[:, 4].astype(np.int64)]

    spread(work, len(cells), _CHUNK, threads)
    rows, kept = map(np.concatenate, zip(*(found[start] for start in sorted(found)), strict=True))
    return StandingPlaces(rows[:, :3], rows[:, 3], kept.astype(np.int32), grid_shape(table, cell))


def standing_at(ground: PackedGround, body: Records, points: Floats, on_climbable: bool) -> Floats:
    """A row for each floor over (n, 2) points where one body may stand: its x, y, z and sink, and
    the point's index."""
    rows, body, points = np.empty((2 * len(points), 5)), copy_of(body), np.ascontiguousarray(points)
    while (count := _list_places(ground.records, body, points, on_climbable, rows)) > len(rows):
        rows = np.empty((count, 5))
    return rows[:count]


@kernel
def _list_places(
    grounds: Records, bodies: Records, points: Floats, on_climbable: bool, rows: Floats
) -> int:
    """Fill the rows that there is room for, and return how many there should be."""
    ground: Ground = records(grounds)[0]
    body: Body = records(bodies)[0]
    count = 0
    for i in range(len(points)):
        x, y, floor, last = points[i, 0], points[i, 1], 0.0, -1.0
        body.at = x, y, floor
        if not is_on_table(body, ground.table):
            continue
        while floor < math.inf:
            is_inside, ceiling = look_up(ground.floors, x, y, floor)
            body.at = x, y, floor
            has_room = not is_inside and ceiling - floor >= body.height - LIMIT
            if has_room:
                z = _legal_height(ground, body, on_climbable)
                if last + SAME_LEVEL < z < math.inf:
                    if count < len(rows):
                        rows[count, 0], rows[count, 1], rows[count, 2] = x, y, z
                        rows[count, 3], rows[count, 4] = body.sink, i
                    count, last = count + 1, z
            floor = ceiling
    return count


@step
def _legal_height(ground: Ground, body: Body, on_climbable: bool) -> float:
    """Rest a body on the floor that it is at. The height is infinite if it may not stand there."""
    x, y, floor = body.at
    is_steep = _is_cut_above(ground, body, min(body.half_length, body.half_width))
    if is_steep and _is_cut_above(ground, body, greatest_rise(body)):
        return math.inf
    z = floor if is_steep else highest_ground(ground.floors, body, floor, body.height)
    body.at, body.sink = (x, y, z), 2 * (z - floor)
    is_steep = is_steep or solid_cut(ground, body) != NOBODY
    if is_steep:
        z = height_on_slope(ground, body, floor)
        if z == math.inf:
            return z
        body.at, body.sink = (x, y, z), 2 * (z - floor)
    fault, _ = footing_fault(ground, body, is_steep, False, on_climbable)
    return z if fault == Fault.NONE else math.inf


@inline
def _is_cut_above(ground: Ground, body: Body, rise: float) -> bool:
    """Whether it cuts a solid at any rise up to this one. That saves finding where it rests."""
    low, high = body.at[2] + rise + 2 * CONTACT, body.at[2] + body.height - 2 * CONTACT
    return low < high and any_solid(ground.obstacles, body, low, high, 2 * CONTACT) != NOBODY
