"""The gaps that lines of fire pass through: between two bases, or a base and terrain.

A line goes through the gap between two models if, in plan, it crosses the line that joins their
centres, and it passes each below its head. Terrain is sliced at the height of the line.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.ground.plane import direction
from geom.ground.surfaces import as_disc, new_body
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.measure import gaps
from geom.measure.gaps import Indices, plan_gap
from geom.rays.bodies import NOBODY, Body, Plan
from geom.rays.columns import column, triangles_in
from geom.rays.cuts import reaches_into, upright_sweep
from geom.rays.shapes import Floats, world_triangle
from geom.rays.solids import solids_met
from geom.rays.triangles import Triangle
from geom.rays.vectors import Vec, between, norm
from geom.rays.world import World
from geom.sight.ends import End, Fact
from geom.sight.facts import View
from geom.sight.hidden import eye_of
from geom.sight.looks import Flags

_CLEAR, _IN_DOUBT, _BARRED = range(3)


class Gaps(NamedTuple):
    """Some gaps, along the last axis of each fact, and the shooters that may have to use them."""

    shooter: End
    one: End
    other: End
    """It is `one` again, for a gap between that model and terrain."""
    width: Fact
    """It is 0 for a gap to terrain, which counts only if it proves narrower than the widest."""
    is_to_terrain: Fact


class FireLane(NamedTuple):
    """A gap that a shot must pass through."""

    width: float
    between: tuple[str, str]


class Lanes:
    """For the pairs of a view, the gaps up to `widest` that `bars` the shooter from firing through.

    A shot has a lane if the line to the right, the middle or the left of what it sees of the target
    avoids them. A gap that the shooter's own base stands in is not in front of it.
    """

    def __init__(self, view: View, widest: float, bars: Callable[[Gaps], Fact]) -> None:
        self._view, self._widest, batch = view, float(widest), view.batch
        key = Lanes, view.caster, widest
        self._sides, self._widths = batch.packed.keep(key, self._list_gaps)
        shooters = np.flatnonzero(np.bincount(batch.seats[view.ordered[..., 0]].ravel()))
        self._row_of = np.zeros(len(batch.packed.models), np.int64)
        self._row_of[shooters] = np.arange(len(shooters))
        one, other = self._sides.T
        ends = End(batch, shooters[:, None]), End(batch, one), End(batch, other)
        self._bars = np.zeros((len(shooters), len(one)), bool)
        self._bars |= bars(Gaps(*ends, self._widths, one == other))

    def are_closed(self, wanted: Fact) -> Fact:
        """Whether each pair has no lane. It is false where it is not `wanted`."""
        view = self._view
        rows, ways = np.nonzero(view.each_way(wanted & view.seen))
        verdicts = self._screened(view.ordered[rows, ways])
        if (in_doubt := verdicts == _IN_DOUBT).any():
            narrowest = self._measured(rows[in_doubt], ways[in_doubt])
            verdicts[in_doubt] = _BARRED * (narrowest[:, 0] < math.inf)
        found = np.zeros(view.ordered.shape[:2], bool)
        found[rows, ways] = verdicts == _BARRED
        return view._pick(found)

    @lazy
    def widest_gap(self) -> FireLane | None:
        """For the first pair, if it has no lane: the gap that comes nearest to being one."""
        if self._screened(self._view.pairs[:1])[0] == _CLEAR:
            return None
        width, one, other = self._measured(*np.zeros((2, 1), np.int64))[0].tolist()
        if width == math.inf:
            return None
        things = self._view.batch.packed.things
        return FireLane(width, (things[int(one)].id, things[int(other)].id))

    def _list_gaps(self) -> tuple[Indices, Floats]:
        """(n, 2) seats and (n,) widths. Each model that blocks is also listed with itself."""
        caster, bodies = self._view.caster, self._view.batch.packed.bodies
        sides = gaps.pairs_near(bodies, bodies, self._widest + LIMIT)
        both_block = caster.blocks[caster.first_body + sides].all(axis=1)
        sides = sides[both_block & (sides[:, 0] <= sides[:, 1])]
        widths = gaps.gaps_between(bodies, sides)[:, gaps.HORIZONTAL]
        is_narrow = widths <= self._widest + LIMIT
        return sides[is_narrow], widths[is_narrow]

    def _screened(self, pairs: Indices) -> Indices:
        view, verdicts = self._view, np.zeros(len(pairs), np.int64)
        is_by_terrain = np.full(len(self._row_of), NOBODY)
        given = self._sides, self._bars, self._row_of, self._widest, is_by_terrain
        _screen(view.caster.world, view.batch.bodies, pairs, *given, verdicts)
        return verdicts

    def _measured(self, rows: Indices, ways: Indices) -> Floats:
        """(n, 3): the width of each pair's `widest_gap`, or infinity; and its two things."""
        view, found = self._view, np.empty((len(rows), 3))
        looks = view._looks(slice(None), view._ways, view.optics.touched_first)
        looks = looks.only(rows * view.ordered.shape[1] + ways)
        given = self._sides, self._widths, self._bars, self._row_of, self._widest
        points = looks.points(view.threads)
        _measure(view.caster.world, view.batch.bodies, looks.pairs, points, *given, found)
        return found


class _Line(NamedTuple):
    start: Vec
    ahead: Plan
    length: float
    """In plan."""
    rise: float


@inline
def _line(start: Vec, end: Vec) -> _Line:
    ahead, length = direction(start, end)
    return _Line(start, ahead, length, end[2] - start[2])


@inline
def _along_and_left(line: _Line, point: Vec) -> Plan:
    x, y = point[0] - line.start[0], point[1] - line.start[1]
    return x * line.ahead[0] + y * line.ahead[1], y * line.ahead[0] - x * line.ahead[1]


@inline
def _height(line: _Line, along: float) -> float:
    return line.start[2] + line.rise * min(max(along / line.length, 0.0), 1.0)


@inline
def _own_base(shooter: Body) -> float:
    return min(shooter.half_length, shooter.half_width) - CONTACT


@inline
def _is_an_end(one: int, other: int, shooter: Body, target: Body) -> bool:
    return one in (shooter.seat, target.seat) or other in (shooter.seat, target.seat)


@kernel
def _screen(
    worlds: Records,
    bodies: Records,
    pairs: Indices,
    sides: Indices,
    bars: Flags,
    row_of: Indices,
    widest: float,
    is_by_terrain: Indices,
    verdicts: Indices,
) -> None:
    """Settle the pairs for which it does not matter what part of the target is seen."""
    world: World = records(worlds)[0]
    for i in range(len(pairs)):
        shooter, target = records(bodies)[pairs[i, 0]], records(bodies)[pairs[i, 1]]
        line, half = _line(eye_of(world, shooter), target.at), target.reach + 2 * LIFT
        for gap in range(len(sides)):
            one, other = sides[gap, 0], sides[gap, 1]
            if not bars[row_of[shooter.seat], gap] or _is_an_end(one, other, shooter, target):
                continue
            a, b = world.bodies[one], world.bodies[other]
            (to_a, a_left), (to_b, b_left) = (
                _along_and_left(line, a.at),
                _along_and_left(line, b.at),
            )
            near = half if one != other else half + widest + a.reach
            if min(a_left, b_left) > near or max(a_left, b_left) < -near:
                continue
            if max(to_a, to_b) < -near or min(to_a, to_b) > line.length + near:
                continue
            if one == other and is_by_terrain[one] == NOBODY:
                is_by_terrain[one] = _is_by_terrain(world, a, widest)
            if one != other or is_by_terrain[one]:
                verdicts[i] = _IN_DOUBT
            is_astride = a_left * b_left < 0 and min(to_a, to_b) > _own_base(shooter)
            if is_astride and _flanks_all(line, a, target) and _flanks_all(line, b, target):
                verdicts[i] = _BARRED
                break


@inline
def _flanks_all(line: _Line, model: Body, target: Body) -> bool:
    """Whether every line to the target passes a model on the same side, and below its head."""
    (along, left), half = _along_and_left(line, model.at), target.reach + 2 * LIFT
    near, eye = line.length - half, line.start[2]
    if along >= near or abs(left) * near <= half * along:
        return False
    share = min(norm(along, left) / near, 1.0)
    low = eye + share * min(target.at[2] - 2 * LIFT - eye, 0.0)
    high = eye + share * max(target.at[2] + target.top + 2 * LIFT - eye, 0.0)
    return model.at[2] <= low and high <= model.at[2] + model.height


@step
def _is_by_terrain(world: World, model: Body, widest: float) -> bool:
    disc = as_disc(new_body()[0], model.at, model.reach + widest)
    low, high = model.at[2] + LIMIT, model.at[2] + model.height + LIMIT
    for index in solids_met(world.solids, upright_sweep(world.solids, disc, low, high)):
        if world.blocks[index] and reaches_into(world.solids.solid[index], disc, 0.0, low, high):
            return True
    return False


@kernel
def _measure(
    worlds: Records,
    bodies: Records,
    pairs: Indices,
    points: Floats,
    sides: Indices,
    widths: Floats,
    bars: Flags,
    row_of: Indices,
    widest: float,
    found: Floats,
) -> None:
    world: World = records(worlds)[0]
    for i in range(len(pairs)):
        shooter, target = records(bodies)[pairs[i, 0]], records(bodies)[pairs[i, 1]]
        eye, best = (points[i, 0, 0], points[i, 0, 1], points[i, 0, 2]), (-1.0, NOBODY, NOBODY)
        for k in range(1, 4):
            line = _line(eye, (points[i, k, 0], points[i, k, 1], points[i, k, 2]))
            least = math.inf, NOBODY, NOBODY
            for gap in range(len(sides) if line.length > 0 and best[0] < math.inf else 0):
                one, other = sides[gap, 0], sides[gap, 1]
                if bars[row_of[shooter.seat], gap] and not _is_an_end(one, other, shooter, target):
                    met = _gap_met(world, line, shooter, (one, other), widths[gap], widest)
                    least = met if met[0] < least[0] else least
            best = least if least[0] > best[0] else best
        found[i, 0], found[i, 1], found[i, 2] = best


@inline
def _gap_met(
    world: World, line: _Line, shooter: Body, seats: tuple[int, int], width: float, widest: float
) -> tuple[float, int, int]:
    """Its width, or infinity if the line does not go through it; and its things, left first."""
    a, b, first = world.bodies[seats[0]], world.bodies[seats[1]], _own_base(shooter)
    one, other = world.first_body + seats[0], world.first_body + seats[1]
    if one == other:
        width, solid = _gap_to_terrain(world, line, a, first, widest)
        return width, one, solid
    width = width if _goes_between(line, a, b, first) else math.inf
    return (width, other, one) if _along_and_left(line, a.at)[1] < 0 else (width, one, other)


@inline
def _is_level(line: _Line, model: Body, along: float) -> bool:
    return model.at[2] <= _height(line, along) <= model.at[2] + model.height


@inline
def _goes_between(line: _Line, a: Body, b: Body, first: float) -> bool:
    """Beyond the `first` inches of the line."""
    (to_a, a_left), (to_b, b_left) = _along_and_left(line, a.at), _along_and_left(line, b.at)
    if (a_left < 0) == (b_left < 0):
        return False
    along = to_a + (to_b - to_a) * a_left / (a_left - b_left)
    return first < along < line.length and _is_level(line, a, to_a) and _is_level(line, b, to_b)


@step
def _gap_to_terrain(
    world: World, line: _Line, model: Body, first: float, widest: float
) -> tuple[float, int]:
    """From a model's base to the nearest solid across the line, and which; or infinity."""
    (along, left), least = _along_and_left(line, model.at), (widest - LIMIT, NOBODY)
    is_beside = first < along < line.length and abs(left) < widest + model.reach
    if not (is_beside and _is_level(line, model, along)):
        return math.inf, NOBODY
    (x, y, _), z, side = model.at, _height(line, along), -math.copysign(1.0, left)
    for index in solids_met(world.solids, upright_sweep(world.solids, model, z, z, widest)):
        solid = world.solids.solid[index]
        if world.blocks[index]:
            for each in triangles_in(solid, column(solid, x, y, model.reach + widest, z, z)):
                gap = _gap_to_slice(model, world_triangle(solid, each), z, line, side)
                least = (gap, index) if gap < least[0] else least
    return (math.inf, NOBODY) if least[1] == NOBODY else least


@step
def _gap_to_slice(model: Body, triangle: Triangle, z: float, line: _Line, side: float) -> float:
    """To the part of a triangle at one height that is abreast of the line, on one side."""
    start, end, count = triangle[0], triangle[0], 0
    for i in range(3):
        a, b = triangle[i], triangle[(i + 1) % 3]
        if (a[2] > z) != (b[2] > z):
            start, end, count = end, between(a, b, (z - a[2]) / (b[2] - a[2])), count + 1
    one, other, enter, leave = _along_and_left(line, start), _along_and_left(line, end), 0.0, 1.0
    beyond = line.length - one[0], line.length - other[0]
    for near, far in (one[0], other[0]), beyond, (side * one[1], side * other[1]):
        if near < 0 or far < 0:
            t = math.inf if near < 0 and far < 0 else near / (near - far)
            enter, leave = (max(enter, t), leave) if near < 0 else (enter, min(leave, t))
    if not count or enter > leave:
        return math.inf
    edge = as_disc(new_body()[0], between(start, end, (enter + leave) / 2), 0.0)
    heading, length = direction(start, end)
    if length * (leave - enter) > 0:
        edge.heading, edge.half_length, edge.is_square = heading, length * (leave - enter) / 2, 1
    return plan_gap(model, edge, 0.0) + LIMIT  # No outline is thinner than that.
