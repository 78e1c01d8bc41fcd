"""The lattice that a search runs on: places to stand, the middles of tight gaps, and handholds.

It is built a tile at a time, when first needed, and kept for the terrain and the size of body.
"""

import functools
import itertools
import math
import weakref

import numpy as np

from geom.core.tolerances import CONTACT, INSET, KERB, LIMIT
from geom.ground.plane import NO_WAY, direction, moved
from geom.ground.sliding import nearest
from geom.ground.surfaces import (
    TOO_HIGH,
    any_solid,
    as_disc,
    ground_near,
    head_of,
    highest,
    new_body,
    ride_up,
)
from geom.jit.decorators import kernel, step
from geom.jit.structs import Records, records
from geom.measure.underfoot import Ground, PackedGround
from geom.moves.grid import NO_PLACE, Row, add_places, grid_shape
from geom.rays.bodies import NOBODY, Body, Plan
from geom.rays.insides import look_up
from geom.rays.shapes import Floats
from geom.rays.vectors import Vec, norm
from geom.rays.world import World
from geom.scene.packed.body_arrays import copy_of, spots_at

SPACING = 0.5
TILE = 6
"""Cells a side."""
MOST_TILES = 16_384
"""Of all tables together, the last used are kept. One takes about 1.5 kB for each floor."""

TO_STAND, TO_PASS, TO_HOLD = 1.0, 0.0, -1.0
"""What a place is for. One to hold is in the air, just off the open edge of an upper floor."""

_SIDE = SPACING * TILE


def places_near(
    ground: PackedGround, radius: float, height: float, bounds: Floats, foci: Floats, length: float
) -> Floats:
    """(n, 4): x, y, z, and what the place is for, to a round base.

    They are those that a way of that length between (2, 2) foci could visit, within some bounds.
    """
    (one, other), key = foci.tolist(), (weakref.ref(ground), radius, height)
    (west, south), (east, north) = (bounds // _SIDE).astype(int).tolist()
    tiles, longest = [np.empty((0, 4))], length + _SIDE * math.sqrt(2)
    for x, y in itertools.product(range(west, east + 1), range(south, north + 1)):
        centre = (x + 0.5) * _SIDE, (y + 0.5) * _SIDE
        if math.dist(one, centre) + math.dist(centre, other) <= longest:
            tiles.append(_tile(*key, x, y))
    places = np.concatenate(tiles)
    return places[by_way_of(places, foci) <= length]


def places_over(ground: PackedGround, body: Records, points: Floats) -> Floats:
    """(n, 3): for a flyer, over those of some points that are near terrain, just clear of it."""
    disc = copy_of(upright_disc(float(body["reach"][0]) + SPACING, 1.0))
    places = np.column_stack([points, np.zeros(len(points))])
    _lift_clear(ground.records, disc, places)
    return places[places[:, 2] > CONTACT]


@kernel
def _lift_clear(grounds: Records, bodies: Records, places: Floats) -> None:
    world, body = records(grounds)[0].barriers, records(bodies)[0]
    for i in range(len(places)):
        body.at = places[i, 0], places[i, 1], 0.0
        places[i, 2] = highest(world, body, 0.0, 2 * world.solids.size, 0.0, math.inf).point[2]


def by_way_of(points: Floats, foci: Floats) -> Floats:
    """The length in plan from one focus to the other, by way of each point."""
    flat, (one, other) = points[:, 0] + 1j * points[:, 1], foci.tolist()
    return np.asarray(abs(flat - complex(*one)) + abs(flat - complex(*other)))


@functools.lru_cache(256)
def upright_disc(radius: float, height: float) -> Records:
    body = spots_at([(0, 0, 0)])
    body["half_length"] = body["half_width"] = body["reach"] = radius
    body["height"] = body["top"] = height
    return body


@functools.lru_cache(MOST_TILES)
def _tile(owner: weakref.ref[PackedGround], radius: float, height: float, x: int, y: int) -> Floats:
    ground = owner()
    assert ground
    west, south, (rows, columns) = x * TILE, y * TILE, grid_shape(ground.table, SPACING)
    cells = west, min(west + TILE, columns), south, min(south + TILE, rows)
    return _list_tile(ground.records, copy_of(upright_disc(radius, height)), cells)


@kernel
def _list_tile(grounds: Records, bodies: Records, cells: tuple[int, int, int, int]) -> Floats:
    """The places to stand, to pass and to hold, in a range of columns and one of rows."""
    ground: Ground = records(grounds)[0]
    body: Body = records(bodies)[0]
    stands, others = [NO_PLACE], [(0.0, 0.0, -math.inf, 0.0)]
    for column in range(cells[0], cells[1]):
        for row in range(cells[2], cells[3]):
            at, floor = ((column + 0.5) * SPACING, (row + 0.5) * SPACING), 0.0
            while floor < math.inf:
                body.at = (*at, floor)
                is_inside, ceiling = look_up(ground.floors, body.at, True)
                if not is_inside:
                    add_places(ground, body, floor, ceiling, column * TILE + row, stands)
                if not is_inside and ceiling - floor >= body.height - LIMIT:
                    _add_gap(ground.obstacles, body, at, floor, others)
                floor = ceiling
    found = [NO_PLACE]
    for i in range(1, len(stands)):
        x, y, z, cell = stands[i]
        found.append((x, y, z, TO_STAND))
        if cell == stands[i - 1][3]:
            _add_holds(ground.barriers, body, (x, y, z), others)
    for i in range(1, len(others)):
        found.append(others[i])
    return np.array(found)[1:]


@step
def _add_gap(world: World, body: Body, at: Plan, floor: float, rows: list[Row]) -> None:
    """Near a point on a floor, find any gap too tight for the lattice to be sure of. Add its
    middle, and a place either side of that from which to go straight through."""
    middle, through = _middle_of_gap(world, body, at, floor)
    for out in (0.0, -SPACING, SPACING):
        x, y, _ = body.at = (*moved(middle, through, out), floor)
        if through != NO_WAY and _is_new(rows, body.at):
            z = ride_up(world, body, floor, INSET, floor + body.half_width).point[2]
            if z != TOO_HIGH:
                rows.append((x, y, z, TO_PASS))


@step
def _add_holds(world: World, body: Body, at: Vec, rows: list[Row]) -> None:
    """Round a place that has another under it. A walk to it from below would only go under it."""
    z = at[2]
    for way in ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)):
        if ground_near(world, moved(at, way, SPACING), CONTACT, z - body.height, z + KERB) < 0:
            for out in np.arange(body.half_width, 2 * body.half_width + SPACING, SPACING / 4):
                x, y, _ = body.at = (*moved(at, way, out), z)
                if any_solid(world, body, z + KERB, z + head_of(body), INSET) != NOBODY:
                    break
                if any_solid(world, body, z - body.height, z + KERB, 0.0) == NOBODY:
                    if _is_new(rows, body.at):
                        rows.append((x, y, z, TO_HOLD))
                    break


@step
def _is_new(rows: list[Row], at: Vec) -> bool:
    for x, y, z, _ in rows:
        if norm(x - at[0], y - at[1]) < SPACING / 3 and abs(z - at[2]) < 1:
            return False
    return True


@step
def _middle_of_gap(world: World, body: Body, at: Plan, z: float) -> tuple[Plan, Plan]:
    """The middle of the tight gap that a point is in, and the way through; or else NO_WAY."""
    radius, through, least = body.half_width, NO_WAY, max(body.half_width - SPACING * 0.75, LIMIT)
    low, height = z + min(KERB, body.height / 2), max(body.height - KERB - CONTACT, body.height / 4)
    if least > LIMIT and _has_solid_within(world, (*at, low), height, least):
        return at, NO_WAY
    for _ in range(3):
        near, one = nearest(world, (*at, low), height, radius + SPACING / 2, NO_WAY)
        side, reach = direction(at, one)[0], 2 * radius + SPACING * 1.2 - near
        # It is quicker to look first in a circle that holds the wedge opposite, but not this wall.
        behind = (*moved(at, side, -0.6 * reach), low)
        if not (least < near < math.inf and _has_solid_within(world, behind, height, 0.7 * reach)):
            return at, NO_WAY
        far, other = nearest(world, (*at, low), height, reach, side)
        across, width = direction(one, other)
        if far == math.inf or width < 0.9 * (near + far) or width < 2 * (radius - CONTACT):
            return at, NO_WAY
        at, through = moved(one, across, width / 2), (-across[1], across[0])
    return at, through


@step
def _has_solid_within(world: World, at: Vec, height: float, radius: float) -> bool:
    disc = as_disc(new_body()[0], at, radius)
    return any_solid(world, disc, at[2], at[2] + height, 0.0) != NOBODY
