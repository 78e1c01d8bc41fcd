"""The least height above each place at which a point is seen."""

import math
from typing import NamedTuple

import numpy as np

from geom.core.tolerances import LIFT
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.jit.threads import spread
from geom.rays.bodies import NOBODY, Body, body_crossing
from geom.rays.shapes import Floats
from geom.rays.triangles import MISS
from geom.rays.vectors import Vec
from geom.rays.world import (
    World,
    bodies_beside,
    body_blocks,
    first_hit,
    is_too_deep,
    path_of,
    solids_block,
)
from geom.sight.hidden import eye_of
from geom.sight.skyline import landscape_under, steps_to_clear

HIGHEST = 12.0
_RUNG = 0.25
_HALVINGS = 5
_STRIDE = _RUNG / 2**_HALVINGS


class Watcher(NamedTuple):
    eye: Vec
    seat: int
    landscape: int
    """A solid that is left to `skyline`, or NOBODY."""


def least_heights(world: Records, sources: Records, places: Floats, threads: int | None) -> Floats:
    """(places,): infinity where nothing is seen below the ceiling or HIGHEST."""
    found, places = np.empty(len(places)), np.ascontiguousarray(places)

    def find(part: slice) -> None:
        _find_least_heights(world, sources, places[part], np.empty_like(found[part]), found[part])

    spread(find, len(found), 256 // max(len(sources), 1) + 1, threads)
    return found


@kernel
def _find_least_heights(
    worlds: Records, sources: Records, places: Floats, ceilings: Floats, found: Floats
) -> None:
    world: World = records(worlds)[0]
    for i in range(len(places)):
        x, y, floor = places[i, 0], places[i, 1], places[i, 2]
        hit = first_hit(world, (x, y, floor + LIFT), (x, y, floor + HIGHEST))[0]
        ceilings[i], found[i] = min(hit, 1.0) * HIGHEST, math.inf
    for j in range(len(sources)):
        source: Body = records(sources)[j]
        eye = eye_of(world, source)
        watcher, last, before = Watcher(eye, source.seat, landscape_under(world, eye)), 0.0, 0.0
        for i in range(len(places)):
            place = places[i, 0], places[i, 1], places[i, 2]
            lowest, highest = 0.0, min(ceilings[i], found[i] + _RUNG)
            if watcher.landscape != NOBODY:
                # The places run in rows, so the last two show where the skyline is going.
                guess = 2 * last - before - place[2] if min(last, before) else last - place[2]
                solid, most = world.solids.solid[watcher.landscape], math.ceil(highest / _STRIDE)
                lowest = _STRIDE * steps_to_clear(
                    solid, eye, place, _STRIDE, most, guess - _STRIDE / 2
                )
                last, before = place[2] + lowest if lowest else 0.0, last
            found[i] = min(found[i], _climb(world, watcher, place, lowest, highest))


@inline
def _climb(world: World, watcher: Watcher, place: Vec, lowest: float, highest: float) -> float:
    """A higher point may be hidden again, as above a window, so this climbs, and then bisects."""
    high = _RUNG * math.ceil(lowest / _RUNG)
    while high < highest and not _is_seen(world, watcher, place, high):
        high += _RUNG
    if high >= highest:
        return math.inf
    low = high - _RUNG
    for _ in range(_HALVINGS if high else 0):
        middle = (low + high) / 2
        is_seen = middle >= lowest and _is_seen(world, watcher, place, middle)
        low, high = (low, middle) if is_seen else (middle, high)
    return high


@step
def _is_seen(world: World, watcher: Watcher, place: Vec, height: float) -> bool:
    eye, point = watcher.eye, (place[0], place[1], place[2] + max(height, LIFT))
    if solids_block(world, eye, point, watcher.landscape):
        return False
    for thing in range(world.first_volume, world.first_body):
        volume = world.volumes[thing - world.first_volume]
        if world.blocks[thing] and is_too_deep(world, volume, eye, point):
            return False
    for index in bodies_beside(world, path_of(eye, point, 0.0)):
        counts = body_blocks(world, index, watcher.seat, NOBODY)
        if counts and body_crossing(world.bodies[index], eye, point) != MISS:
            return False
    return True
