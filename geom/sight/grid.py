"""Every place on a grid where a body could stand, upper floors too."""

import math
from typing import NamedTuple

import numpy as np

from geom.core import limits
from geom.core.tolerances import CONTACT, LIMIT
from geom.jit.decorators import kernel, step
from geom.jit.structs import Records, records
from geom.jit.threads import spread
from geom.measure.body_batch import BodyBatch
from geom.measure.gaps import Indices
from geom.rays.bodies import Body
from geom.rays.cuts import reaches_into
from geom.rays.shapes import Floats
from geom.rays.solids import solids_met
from geom.rays.world import World
from geom.scene.packed.body_arrays import copy_of, joined, taken
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.standing import look_up, upright_sweep
from geom.scene.positions import XY

_CHUNK = 2048


class Places(NamedTuple):
    """A row for each place, sorted by cell and then by height."""

    bodies: Records
    cells: Indices
    """(n, 2): its row from the south, and its column from the west."""
    shape: tuple[int, int]
    """Rows and columns."""


def places_for(
    packed: PackedScene, seat: int, table: XY, cell: float, threads: int | None
) -> Places:
    """Where the model in a seat fits among the terrain, at the centre of each cell."""
    rows, columns = (max(math.floor(side / cell + LIMIT), 1) for side in table[::-1])
    least = math.ceil(100 * math.sqrt(table[0] * table[1] / limits.CELLS)) / 100
    limits.check(rows * columns, limits.CELLS, "cells", f"Give a cell of {least} or more.", "cell")
    cells = np.indices((rows, columns)).reshape(2, -1).T
    found: dict[int, tuple[Records, Indices]] = {}

    def work(part: slice) -> None:
        found[part.start] = _fitting(packed, seat, table, cells[part], cell)

    spread(work, len(cells), _CHUNK, threads)
    bodies, kept = zip(*(found[start] for start in sorted(found)), strict=True)
    return Places(joined(bodies), np.concatenate(kept), (rows, columns))


def _fitting(
    packed: PackedScene, seat: int, table: XY, cells: Indices, cell: float
) -> tuple[Records, Indices]:
    centres = (cells[:, ::-1] + 0.5) * cell
    floors = np.empty((2 * len(cells), 2))
    world, body = packed.terrain.floors.world, copy_of(packed.bodies[seat : seat + 1])
    while (count := _list_floors(world, body, centres, floors)) > len(floors):
        floors = np.empty((count, 2))
    which, z = floors[:count, 0].astype(np.int64), floors[:count, 1]
    batch = BodyBatch(packed, packed.at_each(seat, np.column_stack([centres[which], z]), z))
    fits = batch.fits_terrain(table)
    return taken(batch.bodies, fits), cells[which[fits]]


@kernel
def _list_floors(worlds: Records, bodies: Records, points: Floats, floors: Floats) -> int:
    """Fill rows of (point, height), and return how many rows there should be."""
    world: World = records(worlds)[0]
    body: Body = records(bodies)[0]
    count = 0
    for i in range(len(points)):
        z = 0.0
        while z < math.inf:
            is_inside, ceiling = look_up(world, points[i, 0], points[i, 1], z)
            body.at = points[i, 0], points[i, 1], z
            if (
                not is_inside
                and ceiling - z >= body.height - LIMIT
                and not _is_in_a_wall(world, body)
            ):
                if count < len(floors):
                    floors[count, 0], floors[count, 1] = i, z
                count += 1
            z = ceiling
    return count


@step
def _is_in_a_wall(world: World, body: Body) -> bool:
    """Whether it cuts a solid at any height it could rest at. This saves standing it."""
    low = body.at[2] + min(body.half_length, body.half_width) + 2 * CONTACT
    high = body.at[2] + body.height - 2 * CONTACT
    for index in solids_met(world.solids, upright_sweep(world, body, low, max(low, high))):
        if (
            world.blocks[index]
            and low < high
            and reaches_into(world.solids.solid[index], body, -2 * CONTACT, low, high)
        ):
            return True
    return False
