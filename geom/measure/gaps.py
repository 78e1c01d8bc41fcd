"""The gap between two bases, edge to edge, on their exact outlines."""

import math

import numpy as np
from numpy.typing import NDArray

from geom.core.tolerances import CONTACT, INSET, LIMIT
from geom.ground.plane import NO_WAY, leftward, offset_to_edge
from geom.ground.stability import dip_of, support_of, underside_over
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.rays.bodies import NOBODY, Body, Plan, is_round, outermost
from geom.rays.shapes import Floats
from geom.rays.world import World
from geom.scene.packed.packed_terrain import PackedTerrain

Indices = NDArray[np.int64]

HORIZONTAL, VERTICAL, BASE_GAP, BODY_GAP = range(4)
_CLOSE_ENOUGH = 1e-10


def gaps_between(bodies: Records, pairs: Indices, terrain: PackedTerrain | None = None) -> Floats:
    """(n, 4) gaps for (n, 2) pairs of bodies: in plan; between the undersides of the bases; and in
    space, between the bases and between the bodies. The last two are infinite for spots.

    Given the terrain, bases that meet in plan are taken to lie on it, tilted, as real ones do.
    """
    found = np.empty((len(pairs), 4))
    if _measure_gaps(bodies, pairs, found) and terrain:
        is_smooth = np.array(["smooth" in piece.traits for piece in terrain.solid_pieces], bool)
        _lay_on_slopes(terrain.floors.world, is_smooth, bodies, pairs, found)
    return found


def seats_near(bodies: Records, bounds: Floats, within: float) -> Indices:
    """The bodies that may come within a distance of (2, 2) bounds in plan, in order."""
    found = np.empty(len(bodies), np.int64)
    return found[: _list_near(bodies, bounds, within, found)]


def pairs_near(ones: Records, others: Records, within: float) -> Indices:
    """(n, 2): each of the ones with each of the others that may be within a distance in plan."""
    found, count = np.empty((0, 2), np.int64), 4 * len(ones)
    while count > len(found):
        found = np.empty((count, 2), np.int64)
        count = _list_pairs_near(ones, others, within, found)
    return found[:count]


@kernel
def _list_pairs_near(ones: Records, others: Records, within: float, found: Indices) -> int:
    count = 0
    for i in range(len(ones)):
        for j in range(len(others)):
            a, b = records(ones)[i], records(others)[j]
            x, y = a.at[0] - b.at[0], a.at[1] - b.at[1]
            if x * x + y * y <= (a.reach + b.reach + within) ** 2:
                if count < len(found):
                    found[count, 0], found[count, 1] = i, j
                count += 1
    return count


@kernel
def _list_near(bodies: Records, bounds: Floats, within: float, found: Indices) -> int:
    count = 0
    for i in range(len(bodies)):
        body: Body = records(bodies)[i]
        east = max(bounds[0, 0] - body.at[0], body.at[0] - bounds[1, 0], 0.0)
        north = max(bounds[0, 1] - body.at[1], body.at[1] - bounds[1, 1], 0.0)
        if east * east + north * north <= (body.reach + within) ** 2:
            found[count], count = i, count + 1
    return count


@kernel
def _measure_gaps(batch: Records, pairs: Indices, gaps: Floats) -> bool:
    """Return whether any two models meet in plan, with one base above the other."""
    bodies, is_any_above = records(batch), False
    for i in range(len(pairs)):
        a, b = bodies[pairs[i, 0]], bodies[pairs[i, 1]]
        across, rise = plan_gap(a, b), b.at[2] - a.at[2]
        gaps[i, HORIZONTAL], gaps[i, VERTICAL] = across, abs(rise)
        if a.seat == NOBODY or b.seat == NOBODY:
            across = math.inf
        gaps[i, BASE_GAP] = _in_space(across, rise, a.base_height, b.base_height)
        gaps[i, BODY_GAP] = _in_space(across, rise, a.height, b.height)
        is_any_above |= across <= INSET < gaps[i, BASE_GAP]
    return is_any_above


@kernel
def _lay_on_slopes(
    worlds: Records, is_smooth: NDArray[np.bool_], batch: Records, pairs: Indices, gaps: Floats
) -> None:
    """The upper base dips on its downhill side. On a smooth slope, bodies that touch will do."""
    world: World = records(worlds)[0]
    for i in range(len(pairs)):
        across, a, b = gaps[i, HORIZONTAL], records(batch)[pairs[i, 0]], records(batch)[pairs[i, 1]]
        if across <= INSET < gaps[i, BASE_GAP] < math.inf:
            lower, upper = (a, b) if a.at[2] < b.at[2] else (b, a)
            spanned = lower.base_height + dip_of(world, upper)
            gap = _in_space(across, gaps[i, VERTICAL], spanned, 0.0)
            under, over = support_of(world, lower).solid, support_of(world, upper).solid
            are_down = over != NOBODY and (under != NOBODY or lower.at[2] <= 2 * CONTACT)
            is_on_smooth = are_down and (is_smooth[over] or (under != NOBODY and is_smooth[under]))
            gaps[i, BASE_GAP] = min(gap, gaps[i, BODY_GAP]) if is_on_smooth else gap
            gaps[i, BODY_GAP] = min(gap, gaps[i, BODY_GAP])


@inline
def _in_space(across: float, rise: float, lower_height: float, upper_height: float) -> float:
    return math.sqrt(across**2 + max(rise - lower_height, -rise - upper_height, 0.0) ** 2)


@step
def overlap(floors: World, a: Body, b: Body) -> bool:
    """Whether two bodies take up the same space by more than contact allows."""
    if plan_gap(a, b, -CONTACT / 2 - LIMIT) > 0:
        return False
    lower, upper = (a, b) if a.at[2] < b.at[2] else (b, a)
    head = lower.at[2] + lower.height - CONTACT
    return upper.at[2] < head or underside_over(floors, upper, lower) < head


@step
def plan_gap(a: Body, b: Body, grow: float = 0.0) -> float:
    """The gap between two bases, seen from above. It is never negative, and is symmetric."""
    x, y = a.at[0] - b.at[0], a.at[1] - b.at[1]
    if is_round(a) and is_round(b):
        return max(math.sqrt(x * x + y * y) - (a.half_length + b.half_length + 2 * grow), 0.0)
    x, y = way_to(b, a, grow) if x < 0 or (x == 0 and y < 0) else way_to(a, b, grow)
    return math.hypot(x, y)


@step
def way_to(a: Body, b: Body, grow: float) -> Plan:
    """The shortest line in plan from one grown base to another, or zeros if they overlap.

    Gilbert, Johnson and Keerthi (1988): close in on the point of A - B nearest the origin.
    """
    near = one = other = a.at[0] - b.at[0], a.at[1] - b.at[1]
    for _ in range(200):
        upper = math.hypot(near[0], near[1])
        if upper <= _CLOSE_ENOUGH:
            return 0.0, 0.0
        on_a, on_b = _rim(a, (-near[0], -near[1]), grow), _rim(b, near, grow)
        new = on_a[0] - on_b[0], on_a[1] - on_b[1]
        if upper - (new[0] * near[0] + new[1] * near[1]) / upper <= _CLOSE_ENOUGH:
            break
        turns = leftward(one, other), leftward(other, new), leftward(new, one)
        if min(turns) > 0 or max(turns) < 0:
            return 0.0, 0.0
        by_one, by_other = offset_to_edge(NO_WAY, one, new), offset_to_edge(NO_WAY, other, new)
        if math.hypot(by_other[0], by_other[1]) < math.hypot(by_one[0], by_one[1]):
            one, by_one = other, by_other
        if math.hypot(by_one[0], by_one[1]) >= upper:
            break
        near, other = by_one, new
    return -near[0], -near[1]


@step
def _rim(body: Body, towards: Plan, grow: float) -> Plan:
    """The farthest point in a direction, of its hull if it has one, or else of its base."""
    if not body.hull_count:
        return outermost(body, towards, grow)
    (cos, sin), best, farthest = body.heading, (0.0, 0.0), -math.inf
    for i in range(body.hull_count):
        x, y = body.hull[i]
        x, y = x * cos - y * sin, x * sin + y * cos
        if x * towards[0] + y * towards[1] > farthest:
            best, farthest = (x, y), x * towards[0] + y * towards[1]
    out = grow / math.hypot(towards[0], towards[1])
    return body.at[0] + best[0] + out * towards[0], body.at[1] + best[1] + out * towards[1]
