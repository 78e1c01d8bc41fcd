"""The lattice that a search runs on: places to stand, and places on the middle line of tight gaps.

It is built a tile at a time, when first needed, and kept for the terrain and the size of body.
"""

import functools
import math
import weakref

import numpy as np

from geom.core.tolerances import CONTACT, LIMIT
from geom.ground.surfaces import (
    INSET,
    KERB,
    NO_WAY,
    TOO_HIGH,
    any_solid,
    as_disc,
    nearest,
    new_body,
    ride_up,
)
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.measure.underfoot import Ground, PackedGround
from geom.moves.grid import grid_shape, standing_at
from geom.rays.bodies import NOBODY, Body, Plan
from geom.rays.insides import look_up
from geom.rays.shapes import Floats
from geom.rays.vectors import Vec, norm
from geom.scene.packed.body_arrays import spots_at

SPACING = 0.5
TILE = 6
"""Cells a side."""
MOST_TILES = 16_384
"""Of all tables together, the last used are kept. One takes about 1.5 kB for each floor."""

_SIDE = SPACING * TILE


def places_near(
    ground: PackedGround, radius: float, height: float, foci: Floats, length: float
) -> Floats:
    """(n, 4): x, y, z, and 1 where a round base may stand or 0 where it may only pass.

    They are those that a way of that length between (2, 2) foci could visit.
    """
    middle, table = foci.mean(axis=0), ground.table
    low = (np.maximum(middle - length / 2, 0) // _SIDE).astype(int)
    high = (np.minimum(middle + length / 2, table) // _SIDE).astype(int) + 1
    tiles = np.indices(np.maximum(high - low, 0).tolist()).reshape(2, -1).T + low
    tiles = tiles[by_way_of((tiles + 0.5) * _SIDE, foci) <= length + _SIDE * math.sqrt(2)]
    key = weakref.ref(ground), radius, height
    rows = np.concatenate([np.empty((0, 4)), *(_tile(*key, *tile) for tile in tiles.tolist())])
    return rows[by_way_of(rows, foci) <= length]


def by_way_of(points: Floats, foci: Floats) -> Floats:
    """The length in plan from one focus to the other, by way of each point."""
    x, y = points[:, 0], points[:, 1]
    (a, b), (c, d) = foci.tolist()
    return np.asarray(np.hypot(x - a, y - b) + np.hypot(x - c, y - d))


def upright_disc(radius: float, height: float) -> Records:
    body = spots_at([(0, 0, 0)])
    body["half_length"] = body["half_width"] = body["reach"] = radius
    body["height"] = body["top"] = height
    return body


@functools.lru_cache(MOST_TILES)
def _tile(owner: weakref.ref[PackedGround], radius: float, height: float, x: int, y: int) -> Floats:
    ground, disc = owner(), upright_disc(radius, height)
    assert ground
    cells = np.indices((TILE, TILE)).reshape(2, -1).T + np.array([x, y]) * TILE
    is_on_table = (cells < grid_shape(ground.table, SPACING)[::-1]).all(axis=1)
    points = (cells[is_on_table] + 0.5) * SPACING
    stands, gaps = standing_at(ground, disc, points), np.zeros((4 * TILE**2, 4))
    stands[:, 3] = 1
    return np.concatenate([stands, gaps[: _list_gaps(ground.records, disc, points, gaps)]])


@kernel
def _list_gaps(grounds: Records, bodies: Records, points: Floats, rows: Floats) -> int:
    """Near each point, on each floor, find any gap too tight for the lattice to be sure of. List
    its middle, and a place either side of that from which to go straight through."""
    ground: Ground = records(grounds)[0]
    body: Body = records(bodies)[0]
    count = 0
    for i in range(len(points)):
        x, y, floor = points[i, 0], points[i, 1], 0.0
        while floor < math.inf:
            is_inside, ceiling = look_up(ground.floors, (x, y, floor), True)
            if not is_inside and ceiling - floor >= body.height - LIMIT:
                middle, through = _middle_of_gap(ground, body, (x, y, floor))
                for out in (0.0, -SPACING, SPACING):
                    at = middle[0] + through[0] * out, middle[1] + through[1] * out, floor
                    if through != NO_WAY and count < len(rows) and _is_new(rows, count, at):
                        body.at = at
                        z = ride_up(
                            ground.obstacles, body, floor, INSET, floor + body.half_width
                        ).point[2]
                        rows[count, 0], rows[count, 1], rows[count, 2] = at[0], at[1], z
                        count += z != TOO_HIGH
            floor = ceiling
    return count


@step
def _is_new(rows: Floats, count: int, at: Vec) -> bool:
    for i in range(count):
        is_near = norm(rows[i, 0] - at[0], rows[i, 1] - at[1]) < SPACING / 3
        if is_near and abs(rows[i, 2] - at[2]) < 1:
            return False
    return True


@step
def _middle_of_gap(ground: Ground, body: Body, at: Vec) -> tuple[Plan, Plan]:
    """The middle of the tight gap that a point is in, and the way through; or else NO_WAY."""
    radius, (x, y, z), through, width = body.half_width, at, NO_WAY, 0.0
    if _has_solid_within(ground, body, at, radius - SPACING * 0.75):
        return (x, y), NO_WAY
    for _ in range(3):
        near, one = _nearest(ground, body, (x, y, z), radius + SPACING / 2, NO_WAY)
        if not max(radius - SPACING * 0.75, LIMIT) < near < math.inf:
            return (x, y), NO_WAY
        side = (one[0] - x) / near, (one[1] - y) / near
        if _is_open_behind(ground, body, (x, y, z), side, 2 * radius + SPACING * 1.2 - near):
            return (x, y), NO_WAY
        far, other = _nearest(ground, body, (x, y, z), 2 * radius + SPACING * 1.2 - near, side)
        width = norm(other[0] - one[0], other[1] - one[1])
        if far == math.inf or width < 0.9 * (near + far) or width < 2 * (radius - CONTACT):
            return (x, y), NO_WAY
        x, y = (one[0] + other[0]) / 2, (one[1] + other[1]) / 2
        through = (one[1] - other[1]) / width, (other[0] - one[0]) / width
    return (x, y), through


@inline
def _is_open_behind(ground: Ground, body: Body, at: Vec, side: Plan, reach: float) -> bool:
    """A quick sign that nothing within reach faces the wall on one side. It looks in a circle that
    holds the wedge opposite, and so passes over the wall's own triangles."""
    middle = at[0] - side[0] * 0.6 * reach, at[1] - side[1] * 0.6 * reach, at[2]
    return not _has_solid_within(ground, body, middle, 0.7 * reach)


@step
def _has_solid_within(ground: Ground, body: Body, at: Vec, radius: float) -> bool:
    disc, low, high = (
        as_disc(new_body()[0], at, radius),
        at[2] + KERB,
        at[2] + body.height - CONTACT,
    )
    return radius > 0 and low < high and any_solid(ground.obstacles, disc, low, high, 0.0) != NOBODY


@inline
def _nearest(
    ground: Ground, body: Body, at: Vec, radius: float, not_towards: Plan
) -> tuple[float, Plan]:
    low, height = (
        at[2] + min(KERB, body.height / 2),
        max(body.height - KERB - CONTACT, body.height / 4),
    )
    return nearest(ground.obstacles, (at[0], at[1], low), height, radius, not_towards)
