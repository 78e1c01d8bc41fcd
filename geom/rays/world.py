"""Everything that a line can meet, with a choice of which things block it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.core.tolerances import GRAZE, LIFT, LIMIT
from geom.jit.decorators import inline, kernel, step
from geom.jit.lanes import LANES, Float8, least, lowest_bit, most
from geom.jit.loops import DONE, State, loop
from geom.jit.structs import Byte, Pointer, Records, Struct, address, records
from geom.rays.bodies import NOBODY, Body, Plan, body_crossing
from geom.rays.shapes import any_blocker, next_crossing
from geom.rays.solids import Solids, SolidSet, solids_met, sweep
from geom.rays.tree import LEAST_STEP, slack
from geom.rays.triangles import MISS
from geom.rays.vectors import Vec, dot, minus
from geom.rays.volumes import Volume, depth, reaches_depth

FOREMOST = 2


class Discs(Struct):
    """Eight circles in plan. A lane that is NaN meets nothing."""

    x: Float8
    y: Float8
    radius: Float8


class World(Struct):
    """A `RayCaster` as kernels see it. Its things are numbered: solids, volumes, then bodies."""

    solids: Solids
    volumes: Pointer[Volume]
    bodies: Pointer[Body]
    discs: Pointer[Discs]
    """A bounding circle for each body that blocks."""
    disc_count: int
    first_volume: int
    first_body: int
    thing_count: int
    blocks: Pointer[Byte]
    """Whether each thing blocks: 0, 1, or FOREMOST for one that is also measured apart."""
    opaque_depth: float
    """A volume that blocks does so once a line is this deep in it."""
    groups_clear: Byte
    """Whether a body lets past the lines to and from its own group."""


class Crossing(NamedTuple):
    fraction: float
    thing: int


class RayCaster:
    """Owns the arrays behind a `World` record, which kernels take as `.world`."""

    def __init__(
        self,
        solids: SolidSet,
        volumes: Records,
        bodies: Records,
        blocks: Sequence[int],
        *,
        opaque_depth: float = math.inf,
        groups_clear: bool = False,
    ) -> None:
        self.solids = solids
        self.first_volume = len(solids.placed)
        self.first_body = self.first_volume + len(volumes)
        self.blocks = np.array(blocks, np.uint8).reshape(self.first_body + len(bodies))
        discs = _discs(bodies, self.blocks[self.first_body :])
        self._owned = volumes, bodies, discs
        self.record = World.record(
            solids=solids.record,
            volumes=address(volumes),
            bodies=address(bodies),
            discs=address(discs),
            disc_count=len(discs),
            first_volume=self.first_volume,
            first_body=self.first_body,
            thing_count=len(self.blocks),
            blocks=address(self.blocks),
            opaque_depth=opaque_depth,
            groups_clear=groups_clear,
        )
        self.world: Records = np.array([self.record], World.dtype)

    def crossings(
        self, start: Vec, end: Vec, seats: tuple[int, int] = (NOBODY, NOBODY)
    ) -> list[Crossing]:
        """Every place where something blocks the line, in order. The bodies in `seats` do not."""
        found = np.empty((32, 2))
        while (count := _list_crossings(self.world, start, end, seats, found)) > len(found):
            found = np.empty((count, 2))
        return sorted(Crossing(t, int(thing)) for t, thing in found[:count].tolist())

    def depths(self, start: Vec, end: Vec) -> list[float]:
        """The line's depth in each volume, whether it blocks or not."""
        found = np.empty(self.first_body - self.first_volume)
        _list_depths(self.world, start, end, found)
        return list(found.tolist())


def _discs(bodies: Records, blocks: NDArray[np.uint8]) -> NDArray[np.float32]:
    rows = np.full((-(-len(bodies) // LANES) * LANES * blocks.any(), 3), np.nan, np.float32)
    if len(rows):
        rows[: len(bodies), :2] = bodies["at"][:, :2]
        rows[: len(bodies), 2] = np.where(blocks, bodies["reach"], np.nan)
    return rows.reshape(-1, LANES, 3).swapaxes(1, 2).copy()


class Corridor(NamedTuple):
    """A line in plan, thickened to a radius."""

    start: Plan
    span: Plan
    along: Plan
    """An offset from the start, dotted with this, is a fraction of the way."""
    radius: float


@inline
def path_of(start: Vec, end: Vec, radius: float) -> Corridor:
    x, y, _ = span = minus(end, start)
    scale = 1 / max(x * x + y * y, LEAST_STEP)
    radius += 2 * GRAZE + slack(start, span, radius)
    return Corridor((start[0], start[1]), (x, y), (x * scale, y * scale), radius)


@inline
def is_on_path(body: Body, path: Corridor) -> bool:
    x, y = body.at[0] - path.start[0], body.at[1] - path.start[1]
    t = min(max(x * path.along[0] + y * path.along[1], 0.0), 1.0)
    return (x - t * path.span[0]) ** 2 + (y - t * path.span[1]) ** 2 <= (
        body.reach + path.radius
    ) ** 2


@inline
def next_body(world: World, path: Corridor, stack: Pointer[int], state: State) -> tuple[int, State]:
    group, lanes = state[0], state[1]
    while not lanes:
        group += 1
        if group == world.disc_count:
            return DONE, state
        discs = world.discs[group]
        x, y = discs.x - path.start[0], discs.y - path.start[1]
        t = least(most(x * path.along[0] + y * path.along[1], 0.0), 1.0)
        x, y, reach = x - t * path.span[0], y - t * path.span[1], discs.radius + path.radius
        lanes = x * x + y * y <= reach * reach
    return group * LANES + lowest_bit(lanes), (group, lanes & (lanes - 1), 0)


bodies_beside = loop(next_body)
"""In compiled code, the index of each body that blocks and may be on a path."""


@step
def solids_block(world: World, start: Vec, end: Vec, but: int) -> bool:
    """Whether any solid but one, which may be NOBODY, blocks the line."""
    for index in solids_met(world.solids, sweep(world.solids, start, end, 0.0)):
        counts = world.blocks[index] and index != but
        if counts and any_blocker(world.solids.solid[index], start, end)[0] >= 0:
            return True
    return False


@step
def first_hit(world: World, start: Vec, end: Vec) -> tuple[float, int]:
    """The least fraction at which a solid blocks the line, and which; or MISS and NOBODY."""
    first, which = MISS, NOBODY
    for index in solids_met(world.solids, sweep(world.solids, start, end, 0.0)):
        if world.blocks[index]:
            t = next_crossing(world.solids.solid[index], start, end, -1.0)
            if t < first:
                first, which = t, index
    return first, which


@inline
def body_blocks(world: World, index: int, one_seat: int, other_seat: int) -> bool:
    """Whether a body counts against the lines between the bodies in two seats."""
    if index in (one_seat, other_seat) or not world.blocks[world.first_body + index]:
        return False
    if world.groups_clear:
        for seat in (one_seat, other_seat):
            if seat != NOBODY and world.bodies[seat].group == world.bodies[index].group:
                return False
    return True


@inline
def is_too_deep(world: World, volume: Volume, start: Vec, end: Vec) -> bool:
    return depth(volume, start, end) >= world.opaque_depth - LIMIT


@kernel
def _list_crossings(
    worlds: Records, start: Vec, end: Vec, seats: tuple[int, int], found: np.ndarray
) -> int:
    """Fill rows of (fraction, thing), and return how many rows there should be."""
    return note_crossings(records(worlds)[0], start, end, seats, LIFT, found, 0)


@step
def note_crossings(
    world: World,
    start: Vec,
    end: Vec,
    seats: tuple[int, int],
    apart: float,
    found: np.ndarray,
    count: int,
) -> int:
    """Add rows of (fraction, thing) after the first `count`, and return the new count. Crossings of
    one solid closer than `apart` count once, as where a line meets an edge between triangles."""
    apart /= math.sqrt(dot(minus(end, start), minus(end, start)))
    for index in solids_met(world.solids, sweep(world.solids, start, end, 0.0)):
        after = -1.0
        while world.blocks[index] and after < 1:
            t = next_crossing(world.solids.solid[index], start, end, after)
            if t == MISS:
                break
            count, after = _note(found, count, t, index), t + apart
    for thing in range(world.first_volume, world.first_body):
        volume = world.volumes[thing - world.first_volume]
        if world.blocks[thing] and is_too_deep(world, volume, start, end):
            t = reaches_depth(volume, start, end, world.opaque_depth - LIMIT)
            count = _note(found, count, t, thing)
    for index in bodies_beside(world, path_of(start, end, 0.0)):
        if body_blocks(world, index, seats[0], seats[1]):
            t = body_crossing(world.bodies[index], start, end)
            if t != MISS:
                count = _note(found, count, t, world.first_body + index)
    return count


@step
def _note(found: np.ndarray, count: int, fraction: float, thing: int) -> int:
    if count < len(found):
        found[count, 0], found[count, 1] = fraction, thing
    return count + 1


@kernel
def _list_depths(worlds: Records, start: Vec, end: Vec, found: np.ndarray) -> None:
    world: World = records(worlds)[0]
    for index in range(len(found)):
        found[index] = depth(world.volumes[index], start, end)
