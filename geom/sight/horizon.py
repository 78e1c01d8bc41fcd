"""The least height above each place at which a point is seen."""

import math

import numpy as np

from geom.core.tolerances import LIFT
from geom.jit.decorators import kernel, step
from geom.jit.structs import Records, records
from geom.jit.threads import spread
from geom.rays.bodies import Body, body_crossing, is_beside
from geom.rays.shapes import Floats
from geom.rays.triangles import MISS
from geom.rays.vectors import Vec
from geom.rays.world import World, body_blocks, first_hit, is_too_deep, solids_block
from geom.sight.hidden import eye_of

HIGHEST = 12.0
_RUNG = 0.25
_HALVINGS = 5


def least_heights(world: Records, sources: Records, places: Records, threads: int | None) -> Floats:
    """(places,): infinity where nothing is seen below the ceiling or HIGHEST."""
    found = np.empty(len(places))

    def find(part: slice) -> None:
        _find_least_heights(world, sources, places[part], found[part])

    spread(find, len(found), 256 // max(len(sources), 1) + 1, threads)
    return found


@kernel
def _find_least_heights(worlds: Records, sources: Records, places: Records, found: Floats) -> None:
    """A higher point may be hidden again, as above a window, so this climbs, and then bisects."""
    world: World = records(worlds)[0]
    for i in range(len(places)):
        place: Body = records(places)[i]
        x, y, floor = place.at
        hit = first_hit(world, (x, y, floor + LIFT), (x, y, floor + HIGHEST))[0]
        found[i] = math.inf
        for j in range(len(sources)):
            source: Body = records(sources)[j]
            eye, highest = eye_of(world, source), min(min(hit, 1.0) * HIGHEST, found[i] + _RUNG)
            low, high = 0.0, 0.0
            while high < highest and not _is_seen(world, source, place, eye, high):
                low, high = high, high + _RUNG
            if high < highest:
                for _ in range(_HALVINGS if high else 0):
                    middle = (low + high) / 2
                    is_seen = _is_seen(world, source, place, eye, middle)
                    low, high = (low, middle) if is_seen else (middle, high)
                found[i] = min(found[i], high)


@step
def _is_seen(world: World, source: Body, place: Body, eye: Vec, height: float) -> bool:
    point = place.at[0], place.at[1], place.at[2] + max(height, LIFT)
    if solids_block(world, eye, point):
        return False
    for thing in range(world.first_volume, world.first_body):
        volume = world.volumes[thing - world.first_volume]
        if world.blocks[thing] and is_too_deep(world, volume, eye, point):
            return False
    for index in range(world.thing_count - world.first_body):
        body = world.bodies[index]
        is_near = is_beside(body, eye, point, 0.0) and body_blocks(
            world, index, source.seat, place.seat
        )
        if is_near and body_crossing(body, eye, point) != MISS:
            return False
    return True
