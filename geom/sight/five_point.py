"""The 25 lines between the five points of one body and the five of another.

The same lines serve both directions. Line (i, j), from point i of the first body to point j of the
second, is bit 5 i + j of a mask. Things are culled once, for the shaft between the two bodies.
"""

import math

import numpy as np
from numpy.typing import NDArray

from geom.measure.gaps import Indices
from geom.rays.bodies import NOBODY, Body, Plan, body_crossing, is_beside, outermost
from geom.rays.jit import kernel, step
from geom.rays.lanes import count_bits, lowest_bit
from geom.rays.shapes import Floats, Solid, blocking_leaf, to_local
from geom.rays.solids import solids_met, sweep
from geom.rays.structs import Pointer, Records, on_stack, records
from geom.rays.triangles import MISS
from geom.rays.vectors import Vec, between, dot, minus
from geom.rays.volumes import is_near
from geom.rays.world import World, body_blocks, first_hit, is_too_deep, note_crossings
from geom.tolerances import CONTACT, LIFT

POINTS = ("top", "middle", "bottom", "left", "right")

_ALL = (1 << 25) - 1
_ROW = 0b11111
_COLUMN = sum(1 << 5 * i for i in range(5))

_new_points = on_stack(Vec, 10)


@kernel
def count_blocked(worlds: Records, cast: Records, pairs: Indices, counts: NDArray[np.int8]) -> None:
    """For (n, 2) pairs, fill (n, 2) counts: the fewest lines blocked from any one point of the
    first to the second, and from the second to the first."""
    world: World = records(worlds)[0]
    points = _new_points()
    for i in range(len(pairs)):
        a, b = records(cast)[pairs[i, 0]], records(cast)[pairs[i, 1]]
        _place_points(world, a, b, points)
        clear = _ALL if a.seat == b.seat != NOBODY else _clear_lines(world, a, b, points)
        forth = back = 0
        for k in range(5):
            forth = max(forth, count_bits(clear & _ROW << 5 * k))
            back = max(back, count_bits(clear & _COLUMN << k))
        counts[i, 0], counts[i, 1] = 5 - forth, 5 - back


@kernel
def list_points(worlds: Records, cast: Records, pairs: Indices, found: Floats) -> None:
    """Fill (10, 3) with the points of the first pair, each body's in the order of POINTS."""
    points = _new_points()
    _place_points(
        records(worlds)[0], records(cast)[pairs[0, 0]], records(cast)[pairs[0, 1]], points
    )
    for i in range(10):
        found[i, 0], found[i, 1], found[i, 2] = points[i]


@kernel
def list_stops(
    worlds: Records, cast: Records, pairs: Indices, point: int, ends: Floats, found: Floats
) -> tuple[int, int]:
    """The evidence for the first pair, from one of the source's points, or with -1 from the first
    of its best. Fills (6, 3) `ends`, and rows of (fraction, thing, line) where each thing first
    blocks each line. Returns how many rows there should be, and a bit for each best point."""
    world: World = records(worlds)[0]
    a, b, points = records(cast)[pairs[0, 0]], records(cast)[pairs[0, 1]], _new_points()
    _place_points(world, a, b, points)
    clear, most, best = _clear_lines(world, a, b, points), -1, 0
    for k in range(5):
        seen = count_bits(clear & _ROW << 5 * k)
        if seen >= most:
            most, best = seen, (best if seen == most else 0) | 1 << k
    start, count = points[lowest_bit(best) if point < 0 else point], 0
    ends[5, 0], ends[5, 1], ends[5, 2] = start
    for line in range(5):
        ends[line, 0], ends[line, 1], ends[line, 2] = end = points[5 + line]
        first, count = (
            count,
            note_crossings(world, start, end, (a.seat, b.seat), math.inf, found, count),
        )
        for row in range(first, min(count, len(found))):
            found[row, 2] = line
    return count, best


@step
def _place_points(world: World, a: Body, b: Body, points: Pointer[Vec]) -> None:
    """Left and right are each body's own, as it faces the other."""
    x, y = b.at[0] - a.at[0], b.at[1] - a.at[1]
    is_overhead = x * x + y * y < 1e-12
    for first, body, sign in ((0, a, 1.0), (5, b, -1.0)):
        ahead = body.heading if is_overhead else (sign * x, sign * y)
        top = head_height(world, body)
        bottom = body.at[2] + max(body.base_height, LIFT)
        middle = body.at[0], body.at[1], (top + bottom) / 2
        points[first] = body.at[0], body.at[1], top
        points[first + 1] = middle
        points[first + 2] = body.at[0], body.at[1], bottom
        points[first + 3] = _side_point(world, body, middle, (-ahead[1], ahead[0]))
        points[first + 4] = _side_point(world, body, middle, (ahead[1], -ahead[0]))


@step
def head_height(world: World, body: Body) -> float:
    """Held just under a ceiling that it touches, so that it is neither in it nor sees through."""
    x, y, floor = body.at
    top = floor + body.height
    if body.is_crowded:
        low, high = max(top - CONTACT - LIFT, floor + LIFT), top + LIFT
        hit = first_hit(world, (x, y, low), (x, y, high))[0]
        if hit != MISS:
            top = low + hit * (high - low) - LIFT
    return max(top, floor + LIFT)


@step
def _side_point(world: World, body: Body, middle: Vec, towards: Plan) -> Vec:
    """Drawn in from the base's edge, and pulled back short of any surface that cuts it off."""
    if body.reach == 0:
        return middle
    x, y = outermost(body, towards, -CONTACT)
    point = x, y, middle[2]
    if body.is_crowded:
        length = math.sqrt(dot(minus(point, middle), minus(point, middle)))
        hit = first_hit(world, middle, between(middle, point, 1 + LIFT / length))[0]
        if hit != MISS:
            return between(middle, point, max(hit * (length + LIFT) - CONTACT, 0.0) / length)
    return point


@step
def _clear_lines(world: World, a: Body, b: Body, points: Pointer[Vec]) -> int:
    start, end = points[1], points[6]
    reach = max(a.reach, b.reach)
    radius = max(reach, a.height / 2, b.height / 2)
    clear = _ALL
    for index in solids_met(world.solids, sweep(world.solids, start, end, radius)):
        if world.blocks[index]:
            clear = _past_solid(world.solids.solid[index], points, clear)
            if not clear:
                return 0
    for index in range(world.thing_count - world.first_body):
        body = world.bodies[index]
        if is_beside(body, start, end, reach) and body_blocks(world, index, a.seat, b.seat):
            clear = _past_body(body, points, clear)
            if not clear:
                return 0
    for index in range(world.first_body - world.first_volume):
        volume = world.volumes[index]
        if world.blocks[world.first_volume + index] and is_near(volume, start, end, radius):
            for line in range(25):
                if clear >> line & 1 and is_too_deep(
                    world, volume, points[line // 5], points[5 + line % 5]
                ):
                    clear ^= 1 << line
    return clear


@step
def _past_solid(solid: Solid, points: Pointer[Vec], clear: int) -> int:
    local = _new_points()
    for i in range(10):
        local[i] = to_local(solid, points[i])
    waiting, hint = clear, -1
    while waiting:
        line = lowest_bit(waiting)
        waiting &= waiting - 1
        leaf = blocking_leaf(solid, local[line // 5], local[5 + line % 5], hint)
        if leaf >= 0:
            clear, hint = clear ^ 1 << line, leaf
    return clear


@step
def _past_body(body: Body, points: Pointer[Vec], clear: int) -> int:
    if body.has_figure:
        return _past_solid(body.figure, points, clear)
    waiting = clear
    while waiting:
        line = lowest_bit(waiting)
        waiting &= waiting - 1
        start, end = points[line // 5], points[5 + line % 5]
        if is_beside(body, start, end, 0.0) and body_crossing(body, start, end) != MISS:
            clear ^= 1 << line
    return clear
