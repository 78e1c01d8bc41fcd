"""The 25 lines between the five points of one body and the five of another.

They are one bundle, which serves both directions: a row is the lines from one of the first body's
points, and a column is those from one of the second's.
"""

import math

import numpy as np
from numpy.typing import NDArray

from geom.core.tolerances import CONTACT, LIFT
from geom.jit.decorators import inline, kernel, step
from geom.jit.lanes import LANES, count_bits, lowest_bit
from geom.jit.structs import Pointer, Records, records
from geom.measure.gaps import Indices
from geom.rays.bodies import NOBODY, Body, Plan, body_crossing, outermost
from geom.rays.bundles import COLUMN, ENDS, EVERY_LINE, ROW, Bundle, gather, new_bundle, settle
from geom.rays.shapes import Floats
from geom.rays.triangles import MISS
from geom.rays.vectors import Vec, between, dot, minus
from geom.rays.world import World, bodies_beside, body_blocks, first_hit, note_crossings, path_of

POINTS = ("top", "middle", "bottom", "left", "right")


@kernel
def count_blocked(
    worlds: Records, bodies: Records, pairs: Indices, counts: NDArray[np.int8]
) -> None:
    """For (n, 2) pairs, fill (n, 2) counts: the fewest lines blocked from any one point of the
    first to the second, and from the second to the first."""
    world: World = records(worlds)[0]
    bundle: Bundle = new_bundle()[0]
    for i in range(len(pairs)):
        a, b = records(bodies)[pairs[i, 0]], records(bodies)[pairs[i, 1]]
        counts[i, 0] = counts[i, 1] = 0
        if not _are_one(a, b):
            counts[i, 0], counts[i, 1] = _fewest_blocked(world, a, b, bundle, False)


@kernel
def list_stops(
    worlds: Records, bodies: Records, pairs: Indices, point: int, ends: Floats, found: Floats
) -> tuple[int, int]:
    """List what blocks the first pair's lines from one source point; -1 means the first best point.

    Fills (6, 3) `ends` with the five ends and the start, and `found` with a row of (fraction,
    thing, line) per blocker of each line. Returns the rows needed, and a bit for each best point.
    """
    world: World = records(worlds)[0]
    a, b, bundle = records(bodies)[pairs[0, 0]], records(bodies)[pairs[0, 1]], new_bundle()[0]
    _fewest_blocked(world, a, b, bundle, True)
    most, best = -1, 0
    for k in range(ENDS):
        seen = count_bits(bundle.unblocked & ROW << LANES * k)
        if seen >= most:
            most, best = seen, (best if seen == most else 0) | 1 << k
    start, count = bundle.starts[lowest_bit(best) if point < 0 else point], 0
    ends[ENDS, 0], ends[ENDS, 1], ends[ENDS, 2] = start
    for line in range(ENDS):
        ends[line, 0], ends[line, 1], ends[line, 2] = end = bundle.ends[line]
        first = count
        if not _are_one(a, b):
            count = note_crossings(world, start, end, (a.seat, b.seat), math.inf, found, count)
        for row in range(first, min(count, len(found))):
            found[row, 2] = line
    return count, best


@kernel
def count_through_models(
    worlds: Records, bodies: Records, pairs: Indices, counts: NDArray[np.int8]
) -> None:
    """For (n, 2) pairs, fill (n,) counts: the fewest lines that models block, from any point of the
    first that has sight of the second."""
    world: World = records(worlds)[0]
    bundle: Bundle = new_bundle()[0]
    for i in range(len(pairs)):
        a, b = records(bodies)[pairs[i, 0]], records(bodies)[pairs[i, 1]]
        _fewest_blocked(world, a, b, bundle, True)
        counts[i] = ENDS
        for k in range(ENDS):
            if bundle.unblocked & ROW << LANES * k:
                count = 0
                for line in range(ENDS):
                    count += _meets_a_body(world, bundle.starts[k], bundle.ends[line], a, b)
                counts[i] = min(counts[i], count)


@step
def _meets_a_body(world: World, start: Vec, end: Vec, a: Body, b: Body) -> bool:
    for index in bodies_beside(world, path_of(start, end, 0.0)):
        counts = body_blocks(world, index, a.seat, b.seat)
        if counts and body_crossing(world.bodies[index], start, end) != MISS:
            return True
    return False


@inline
def _are_one(a: Body, b: Body) -> bool:
    """Nothing comes between a model and itself."""
    return a.seat == b.seat != NOBODY


@step
def _fewest_blocked(
    world: World, a: Body, b: Body, bundle: Bundle, cast_all: bool
) -> tuple[int, int]:
    """Only the best row and the best column matter, so those that look best are cast first."""
    _draw(world, a, b, bundle)
    gather(world, bundle, a.seat, b.seat)
    if not bundle.unblocked:
        return ENDS, ENDS
    if bundle.unblocked == EVERY_LINE and not bundle.unsettled:
        return 0, 0
    while True:
        row, column = _best(bundle, ROW, LANES), _best(bundle, COLUMN, 1)
        waiting = bundle.unsettled & (EVERY_LINE if cast_all else row | column)
        if not waiting:
            return count_bits(row & ~bundle.unblocked), count_bits(column & ~bundle.unblocked)
        settle(world, bundle, waiting)


@inline
def _best(bundle: Bundle, first: int, stride: int) -> int:
    """The row or column with most lines unblocked; of those, the one with fewest left to cast."""
    best = 0
    for k in range(ENDS):
        lines = first << stride * k
        score = 8 * count_bits(bundle.unblocked & lines) - count_bits(bundle.unsettled & lines)
        best = max(best, score << 3 | 7 - k)
    return first << stride * (7 - (best & 7))


@inline
def _draw(world: World, a: Body, b: Body, bundle: Bundle) -> None:
    x, y = b.at[0] - a.at[0], b.at[1] - a.at[1]
    is_overhead = x * x + y * y < 1e-12
    _place_points(world, a, a.heading if is_overhead else (x, y), bundle.starts)
    _place_points(world, b, b.heading if is_overhead else (-x, -y), bundle.ends)
    bundle.axis, bundle.reach = (bundle.starts[1], bundle.ends[1]), max(a.reach, b.reach)
    bundle.radius = max(bundle.reach, a.height / 2, b.height / 2)


@inline
def _place_points(world: World, body: Body, ahead: Plan, points: Pointer[Vec]) -> None:
    """In the order of POINTS. Left and right are the body's own, as it faces the other."""
    x, y, floor = body.at
    top, bottom = head_height(world, body), floor + max(body.base_height, LIFT)
    middle = x, y, (top + bottom) / 2
    points[0], points[1], points[2] = (x, y, top), middle, (x, y, bottom)
    east, north = outermost(body, (-ahead[1], ahead[0]), -CONTACT) if body.reach else (x, y)
    points[3], points[4] = (east, north, middle[2]), (2 * x - east, 2 * y - north, middle[2])
    for side in range(3, ENDS if body.is_crowded else 0):
        points[side] = _pulled_back(world, middle, points[side])


@step
def head_height(world: World, body: Body) -> float:
    """The height of the body's top, kept just under any ceiling so that it cannot see through."""
    x, y, floor = body.at
    top = floor + body.height
    if body.is_crowded:
        low, high = max(top - CONTACT - LIFT, floor + LIFT), top + LIFT
        hit = first_hit(world, (x, y, low), (x, y, high))[0]
        if hit != MISS:
            top = low + hit * (high - low) - LIFT
    return max(top, floor + LIFT)


@step
def _pulled_back(world: World, middle: Vec, point: Vec) -> Vec:
    """A point on a body's side, moved short of any surface between it and the axis."""
    length = math.sqrt(dot(minus(point, middle), minus(point, middle)))
    hit = first_hit(world, middle, between(middle, point, 1 + LIFT / length))[0]
    if hit == MISS:
        return point
    return between(middle, point, max(hit * (length + LIFT) - CONTACT, 0.0) / length)
