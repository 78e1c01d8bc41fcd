"""The lines across gaps that a game forbids a model to go through, though its base would fit."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from geom.core.tolerances import CONTACT, LIMIT
from geom.ground.surfaces import KERB, NO_WAY, nearest_point, offset_to_edge
from geom.jit.decorators import inline, kernel
from geom.jit.structs import Records, records
from geom.measure.gaps import plan_gap, seats_near
from geom.measure.passages import Passages
from geom.measure.underfoot import HILL, IMPASSABLE, MARKER, Ground, PackedGround
from geom.moves.sweep.course import Bar, Fence
from geom.rays.bodies import NOBODY, Body, Plan, outermost
from geom.rays.shapes import Floats
from geom.rays.solids import solids_met, sweep
from geom.rays.volumes import covers
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import taken
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain

_MOST_KEPT = 4096
"""Models' places whose gaps to terrain are remembered, for one table."""


class GapRule(NamedTuple):
    """The least gap that the mover needs between any two of some models, or beside one of them."""

    counts: Callable[[Model], bool]
    """Which models those are. Casualties never count."""
    within_a_squad: float
    between_squads: float
    to_terrain: float = 0.0
    any_area_counts: bool = False
    """If not, of the areas only an impassable one counts as terrain. A marker is no terrain."""


def fences_for(
    packed: PackedScene, ground: PackedGround, rule: GapRule, bounds: Floats
) -> Iterator[Records]:
    """Those that a move within (2, 2) bounds in plan might reach."""
    bodies, first_model = packed.bodies, len(ground.traits)

    @functools.cache
    def counts(seat: int) -> bool:
        return "casualty" not in packed.models[seat].tags and rule.counts(packed.models[seat])

    fences = np.empty(len(bodies), Fence.dtype)
    needs = float(rule.within_a_squad), float(rule.between_squads)
    while (count := _list_gaps_between(bodies, needs, bounds, first_model, fences)) > len(fences):
        fences = np.empty(count, Fence.dtype)
    ones, others = ((fences[side][:count] - first_model).tolist() for side in ("thing", "also"))
    are_kept = [counts(one) and counts(other) for one, other in zip(ones, others, strict=True)]
    yield taken(fences, np.flatnonzero(are_kept))
    if rule.to_terrain:
        for seat in filter(counts, seats_near(bodies, bounds, float(rule.to_terrain)).tolist()):
            yield _to_terrain(packed, ground, rule, seat)


def across_openings(terrain: PackedTerrain, size: int) -> Records:
    """A fence across each door and window that is too small for a model of this Size."""
    if (key := (across_openings, size)) not in terrain.kept:
        holes = Passages.of(terrain).records
        holes = holes[small := np.flatnonzero((holes["rating"] < size) & ~holes["is_hatch"])]
        side = holes["heading"][:, ::-1] * (-0.5, 0.5) * holes["width"][:, None]
        fences = np.zeros(len(holes), Fence.dtype)
        fences["start"], fences["end"] = (
            holes["centre"][:, :2] - side,
            holes["centre"][:, :2] + side,
        )
        fences["low"], fences["high"] = (
            holes["centre"][:, 2] - holes["height"] / 2,
            holes["centre"][:, 2],
        )
        fences["bar"], fences["thing"], fences["also"] = Bar.SMALL_OPENING, small, NOBODY
        terrain.kept.setdefault(key, fences)
    kept: Records = terrain.kept[key]
    return kept


@kernel
def _list_gaps_between(
    bodies: Records, needs: tuple[float, float], bounds: Floats, first_model: int, fences: Records
) -> int:
    """From centre to centre of each two models that are closer than is needed, within a squad or
    between squads. Return how many fences there should be."""
    count = 0
    for i in range(len(bodies)):
        one: Body = records(bodies)[i]
        for j in range(i + 1, len(bodies)):
            other: Body = records(bodies)[j]
            needed = needs[0] if one.group == other.group else needs[1]
            if _may_cross(one, other, bounds) and _flank_a_gap(one, other, needed):
                if count < len(fences):
                    fence: Fence = records(fences)[count]
                    fence.start, fence.end = one.at[:2], other.at[:2]
                    fence.low = min(one.at[2], other.at[2])
                    fence.high = max(one.at[2] + one.height, other.at[2] + other.height)
                    fence.bar = Bar.NARROW_GAP.value
                    fence.thing, fence.also = first_model + i, first_model + j
                count += 1
    return count


@inline
def _may_cross(one: Body, other: Body, bounds: Floats) -> bool:
    (x, y, _), (u, v, _) = one.at, other.at
    is_across = min(x, u) <= bounds[1, 0] and max(x, u) >= bounds[0, 0]
    return bool(is_across and min(y, v) <= bounds[1, 1] and max(y, v) >= bounds[0, 1])


@inline
def _flank_a_gap(one: Body, other: Body, needed: float) -> bool:
    """Two on a slope flank one gap. Two on different floors do not."""
    width, rise = plan_gap(one, other), abs(one.at[2] - other.at[2])
    return width < needed - LIMIT and rise < max(one.height, other.height) + min(width, 2) / 2


def _to_terrain(packed: PackedScene, ground: PackedGround, rule: GapRule, seat: int) -> Records:
    body = packed.bodies[seat : seat + 1]
    kept: dict[object, Records] = packed.terrain.kept.setdefault(GapRule, {})
    if (fences := kept.get(key := (body.tobytes(), rule[3:], ground.traits.tobytes()))) is None:
        fences = np.zeros(32, Fence.dtype)
        while (count := _list_gaps_to_terrain(ground.records, body, *rule[3:], fences)) > len(
            fences
        ):
            fences = np.zeros(count, Fence.dtype)
        if len(kept) >= _MOST_KEPT:
            kept.clear()
        fences = kept[key] = fences[:count].copy()
    return fences


@kernel
def _list_gaps_to_terrain(
    grounds: Records, bodies: Records, needed: float, any_area_counts: bool, fences: Records
) -> int:
    """From a model to the nearest point of each piece near it, on up to three sides. A hill is no
    side of a gap. Return how many fences there should be."""
    ground: Ground = records(grounds)[0]
    body: Body = records(bodies)[0]
    world, (x, y, z), radius, count = ground.obstacles, body.at, needed + body.reach, 0
    foot, height = (x, y, z + KERB + CONTACT), max(body.height - KERB - 2 * CONTACT, CONTACT)
    for index in solids_met(
        world.solids, sweep(world.solids, foot, (x, y, z + body.height), radius)
    ):
        ways = NO_WAY, NO_WAY, NO_WAY
        for _ in range(3 if world.blocks[index] and not ground.traits[index] & HILL else 0):
            apart, point = nearest_point(world.solids.solid[index], foot, height, radius, ways)
            if not LIMIT < apart < math.inf:
                break
            ways = ((point[0] - x) / apart, (point[1] - y) / apart), ways[0], ways[1]
            count = _add_if_narrow(ground, body, point, index, needed, fences, count)
    for thing in range(ground.first_area, ground.first_model):
        area, apart, point = ground.areas[thing - ground.first_area], radius, (x, y)
        is_level = area.low[2] - KERB <= z <= area.high[2] + KERB
        traits = ground.traits[thing]
        counts = traits & IMPASSABLE != 0 or (any_area_counts and traits & MARKER == 0)
        for i in range(area.edge_count if is_level and counts and not covers(area, x, y) else 0):
            a, b = area.edges[i]
            east, north = offset_to_edge((x, y), (a[0], a[1], 0.0), (b[0], b[1], 0.0))
            if math.hypot(east, north) < apart:
                apart, point = math.hypot(east, north), (x + east, y + north)
        if LIMIT < apart < radius:
            count = _add_if_narrow(ground, body, point, thing, needed, fences, count)
    return count


@inline
def _add_if_narrow(
    ground: Ground, body: Body, point: Plan, thing: int, needed: float, fences: Records, count: int
) -> int:
    x, y, z = body.at
    apart = math.hypot(point[0] - x, point[1] - y)
    way = (point[0] - x) / apart, (point[1] - y) / apart
    edge = outermost(body, way, 0.0)
    if (point[0] - edge[0]) * way[0] + (point[1] - edge[1]) * way[1] >= needed - LIMIT:
        return count
    if count < len(fences):
        fence: Fence = records(fences)[count]
        fence.start, fence.end, fence.low, fence.high = (x, y), point, z, z + body.height
        fence.bar, fence.thing, fence.also = (
            Bar.NARROW_GAP.value,
            ground.first_model + body.seat,
            thing,
        )
    return count + 1
