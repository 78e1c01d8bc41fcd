"""The lines across gaps that a game forbids a model to go through, though its base would fit."""

import functools
import math
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from geom.core.tolerances import CONTACT, KERB, LIMIT
from geom.ground.plane import NO_WAY, direction, moved, offset_to_outline
from geom.ground.sliding import nearest_point
from geom.jit.decorators import kernel, step
from geom.jit.structs import Records, copy_record, records
from geom.measure.gaps import plan_gap, seats_near
from geom.measure.passages import Passages
from geom.measure.underfoot import HILL, IMPASSABLE, MARKER, Ground, PackedGround
from geom.moves.gap_sides import is_a_joint, share_before_a_wall
from geom.moves.sweep.course import Fence
from geom.moves.sweep.features import Bar
from geom.rays.bodies import NOBODY, Body, Plan, outermost
from geom.rays.shapes import Floats
from geom.rays.solids import solids_met, sweep
from geom.rays.vectors import between, dot, minus
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import taken
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain

_MOST_KEPT = 4096
"""Models' places whose gaps to terrain are remembered."""
_NARROW = Bar.NARROW_GAP.value
_Row = tuple[float, float, float, float, float, float, int, int, int]
"""A `Fence`."""


class GapRule(NamedTuple):
    """The least gap that the mover needs between any two of some models, or beside one of them."""

    counts: Callable[[Model], bool]
    """Which models those are. Casualties never count."""
    within_a_squad: float
    between_squads: float
    to_terrain: float = 0.0
    any_area_counts: bool = False
    """If not, of the areas only an impassable one counts as terrain. A marker is no terrain."""

    def without(self, model: Model) -> "GapRule":
        return self._replace(counts=lambda other: other is not model and self.counts(other))


def fences_for(
    packed: PackedScene,
    models: Records,
    ground: PackedGround,
    rules: Sequence[GapRule],
    size: int,
    bounds: Floats,
) -> Records:
    """Those that a move within (2, 2) bounds in plan might reach. They include one across each door
    and window that is too small for the mover's Size. `models` are the scene's bodies."""
    terrain = packed.terrain
    widest = packed.bodies["reach"].max() if rules else 0.0
    rows = [*terrain.keep((Fence, size), lambda: list(_across_openings(terrain, size)))]
    for rule in rules:
        needs = float(rule.within_a_squad), float(rule.between_squads)
        near = seats_near(models, bounds, max(*needs, rule.to_terrain) + widest)
        seats = [s for s in near[packed.is_living[near]].tolist() if rule.counts(packed.models[s])]
        bodies = taken(models, np.array(seats, int))
        rows += _list_gaps_between(ground.records, bodies, needs, bounds)
        for seat in seats if rule.to_terrain else ():
            body = models[seat : seat + 1].tobytes()
            rows += _to_terrain(
                weakref.ref(ground), weakref.ref(Passages.of(terrain)), body, *rule[3:]
            )
    fences = np.array(rows, Fence.dtype)
    return fences[: _keep_near(fences, bounds)]


@kernel
def _keep_near(fences: Records, bounds: Floats) -> int:
    """Put first those that may meet the bounds, and count them."""
    count = 0
    for i in range(len(fences)):
        fence: Fence = records(fences)[i]
        if _may_meet((fence.x, fence.y), (fence.to_x, fence.to_y), bounds):
            copy_record(records(fences)[count], fence)
            count += 1
    return count


def _across_openings(terrain: PackedTerrain, size: int) -> Iterator[_Row]:
    for index, hole in enumerate(Passages.of(terrain).openings):
        if hole.size < size and hole.kind != "hatch":
            half, z = hole.width / 2, hole.centre[2]
            line = *hole.point(0, -half), *hole.point(0, half)
            yield *line, z - hole.height / 2, z, Bar.SMALL_OPENING, index, NOBODY


@kernel
def _list_gaps_between(
    grounds: Records, bodies: Records, needs: tuple[float, float], bounds: Floats
) -> list[_Row]:
    """From centre to centre of each two models that are closer than is needed, within a squad or
    between squads. Two on a slope flank one gap. Two on different floors do not, and nor does
    either flank what lies beyond a wall from it."""
    ground: Ground = records(grounds)[0]
    rows = []
    for i in range(len(bodies)):
        for j in range(i + 1, len(bodies)):
            one, other = records(bodies)[i], records(bodies)[j]
            (x, y, z), (u, v, w) = one.at, other.at
            needed = needs[int(one.group != other.group)]
            is_near = max(abs(x - u), abs(y - v)) < one.reach + other.reach + needed
            is_near = is_near and _may_meet((x, y), (u, v), bounds)
            width = plan_gap(one, other) if is_near else math.inf
            is_level = abs(z - w) < max(one.height, other.height) + min(width, 2) / 2
            is_shut = is_level and width < needed - LIMIT
            if is_shut and not (needed == math.inf and _has_one_between(bodies, one, other)):
                low, high = min(z, w), max(z + one.height, w + other.height)
                things = ground.first_model + one.seat, ground.first_model + other.seat
                for body, far in (one, other), (other, one):
                    share = share_before_a_wall(ground, body, far.at)
                    to = between(body.at, far.at, share)
                    rows.append((body.at[0], body.at[1], to[0], to[1], low, high, _NARROW, *things))
                    if share == 1:
                        break
    return rows


@step
def _has_one_between(bodies: Records, one: Body, other: Body) -> bool:
    """Whether a squadmate is nearer to each of two models than they are to each other. A squad that
    has no gap wide enough is closed only between the others: its relative neighbours (Toussaint,
    1980). So the mouth of a crescent is open."""
    span = minus(one.at, other.at)
    for i in range(len(bodies)):
        third = records(bodies)[i]
        a, b = minus(third.at, one.at), minus(third.at, other.at)
        is_nearer = max(dot(a, a), dot(b, b)) < dot(span, span) - CONTACT
        is_level = abs(a[2]) < max(third.height, one.height)
        is_level &= abs(b[2]) < max(third.height, other.height)
        if is_nearer and is_level and third.group == one.group == other.group:
            return True
    return False


@step
def _may_meet(start: Plan, end: Plan, bounds: Floats) -> bool:
    """Whether the box round a line meets (2, 2) bounds in plan."""
    for axis in range(2):
        low, high = min(start[axis], end[axis]), max(start[axis], end[axis])
        if high < bounds[0, axis] - CONTACT or low > bounds[1, axis] + CONTACT:
            return False
    return True


@functools.lru_cache(_MOST_KEPT)
def _to_terrain(
    owner: weakref.ref[PackedGround],
    doors: weakref.ref[Passages],
    body: bytes,
    needed: float,
    any_area: bool,
) -> list[_Row]:
    ground, bodies = owner(), np.frombuffer(bytearray(body), Body.dtype)
    passages = doors()
    assert ground
    assert passages
    return _list_gaps_to_terrain(
        ground.records, passages.doorposts, bodies, float(needed), any_area
    )


@kernel
def _list_gaps_to_terrain(
    grounds: Records, doorposts: Floats, bodies: Records, needed: float, any_area: bool
) -> list[_Row]:
    """From a model to the nearest point of each piece near it, on up to three sides, and to each
    doorpost that faces it. A hill is no side of a gap, nor is a piece behind a wall."""
    ground: Ground = records(grounds)[0]
    body: Body = records(bodies)[0]
    world, (x, y, z), radius = ground.obstacles, body.at, needed + body.reach
    foot, height = (x, y, z + KERB + CONTACT), max(body.height - KERB - 2 * CONTACT, CONTACT)
    points, head = [], (x, y, z + body.height)
    for index in solids_met(world.solids, sweep(world.solids, foot, head, radius)):
        ways = NO_WAY, NO_WAY, NO_WAY
        for _ in range(3 if world.blocks[index] and not ground.traits[index] & HILL else 0):
            apart, point = nearest_point(world.solids.solid[index], foot, height, radius, ways)
            if not LIMIT < apart < math.inf:
                break
            ways = direction(body.at, point)[0], ways[0], ways[1]
            if not is_a_joint(ground, body, point):
                points.append((int(index), point))
    for i in range(len(doorposts)):
        u, v, opposite_u, opposite_v, floor, solid = doorposts[i]
        faces_it = (opposite_u - u) * (x - u) + (opposite_v - v) * (y - v) > 0
        if faces_it and abs(floor - z) <= 2 * KERB:
            points.append((int(solid), (u, v)))
    for thing in range(ground.first_area, ground.first_model):
        area, traits = ground.areas[thing - ground.first_area], ground.traits[thing]
        counts = traits & IMPASSABLE != 0 or (any_area and traits & MARKER == 0)
        if counts and area.low[2] - KERB <= z <= area.high[2] + KERB:
            points.append((thing, moved(body.at, offset_to_outline((x, y), area), 1.0)))
    rows, model = [], ground.first_model + body.seat
    for thing, (u, v) in points:
        way, apart = direction(body.at, (u, v))
        edge = outermost(body, way, 0.0)
        is_near = apart > LIMIT and (u - edge[0]) * way[0] + (v - edge[1]) * way[1] < needed - LIMIT
        if is_near and share_before_a_wall(ground, body, (u, v, z)) * apart > apart - KERB:
            rows.append((x, y, u, v, z, head[2], _NARROW, model, thing))
    return rows
