"""Sight between whole bodies. Most of it is settled in plan.

For the rest, an eye is put at each of one body's viewpoints, to look at the other. Each such eye is
a stand-in for the hidden-share kernel, so the same things block as for `seen`.
"""

from collections.abc import Iterator

import numpy as np

from geom.core.tolerances import LIFT
from geom.ground.plane import bearing
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.measure.gaps import Indices
from geom.rays.bodies import Body, Plan
from geom.rays.shapes import Floats, Solid, any_blocker
from geom.rays.solids import solids_met, sweep
from geom.rays.vectors import Vec
from geom.rays.world import World
from geom.scene.packed.body_arrays import joined, taken
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XYZ
from geom.sight.clear_lines import BLOCKED, CLEAR, UNSETTLED, settle_pairs, settle_points
from geom.sight.hidden import SEEN
from geom.sight.looks import Flags, Looks
from geom.sight.panes import Panes
from geom.sight.viewpoints import half_breadth, viewpoints

_PAIRS_AT_ONCE = 256
_SCOUTS = 7
"""One viewpoint in this many looks first, since most pairs are settled by almost any."""


def any_part_seen(packed: PackedScene, looks: Looks, panes: Panes, threads: int | None) -> Flags:
    """(pairs,): whether some line between the two bodies is clear."""
    verdicts = settle_pairs(looks, panes, threads).verdicts
    seen: Flags = verdicts == CLEAR
    if len(rows := np.flatnonzero(verdicts == UNSETTLED)):
        seen[rows] = _seen_by_looking(packed, looks.only(rows), panes, threads)
    return seen


def wholly_seen(packed: PackedScene, looks: Looks, panes: Panes, threads: int | None) -> Flags:
    """(pairs,): whether every viewpoint on the near side of the second body sees the first."""
    found, back = np.empty(len(looks.pairs), bool), looks.reversed()
    for rows in _in_parts(np.arange(len(found))):
        found[rows] = ~_some_viewpoint(packed, back.only(rows), panes, threads, sees=False)
    return found


def clear_line(packed: PackedScene, looks: Looks, panes: Panes) -> tuple[XYZ, XYZ] | None:
    """For one pair, a clear line from the first body to the second, if there is one. A line that
    is found in plan may graze what it passes, so one that an eye finds is preferred."""
    in_plan = [settle_pairs(looks, panes, 1).clear_lines]
    for order, way in (1, looks), (-1, looks.reversed()):
        points, owners = viewpoints(packed, way.caster, way.batch, way.pairs)
        for each in way, _from_points(way, points, owners):
            if len(rows := np.flatnonzero(each.shares(1)[:, SEEN])):
                eye, _, point, _ = each.only(rows[:1]).evidence()[1].tolist()
                start, end = (tuple(eye), tuple(point))[::order]
                return start, end
        in_plan.append(settle_points(way, panes, points, owners, CLEAR, 1).clear_lines[:, ::order])
    return next(((tuple(p), tuple(q)) for p, q in np.concatenate(in_plan).tolist()), None)


def _in_parts(rows: Indices) -> Iterator[Indices]:
    for start in range(0, len(rows), _PAIRS_AT_ONCE):
        yield rows[start : start + _PAIRS_AT_ONCE]


def _seen_by_looking(packed: PackedScene, looks: Looks, panes: Panes, threads: int | None) -> Flags:
    """(pairs,): whether the eye of either body, or one of its viewpoints, sees the other."""
    seen = looks.shares(threads, is_hasty=True)[:, SEEN] > 0
    rows = np.flatnonzero(~seen)
    seen[rows] = looks.only(rows).reversed().shares(threads, is_hasty=True)[:, SEEN] > 0
    settled = seen.copy()
    _settle_by_boxes(looks.caster.world, looks.batch, looks.pairs, settled)
    for way in looks, looks.reversed():
        for rows in _in_parts(np.flatnonzero(~seen & ~settled)):
            seen[rows] = _some_viewpoint(packed, way.only(rows), panes, threads, sees=True)
    return seen


def _some_viewpoint(
    packed: PackedScene, looks: Looks, panes: Panes, threads: int | None, sees: bool
) -> Flags:
    """(pairs,): whether some viewpoint of the first sees the second; or some near one does not."""
    points, owners = viewpoints(packed, looks.caster, looks.batch, looks.pairs, facing=not sees)
    wanted, found = CLEAR if sees else BLOCKED, np.zeros(len(looks.pairs), bool)
    verdicts = settle_points(looks, panes, points, owners, wanted, threads).verdicts
    found[owners[verdicts == wanted]] = True
    unsettled = np.flatnonzero(verdicts == UNSETTLED)
    for rows in unsettled[::_SCOUTS], np.delete(unsettled, np.s_[::_SCOUTS]):
        if len(rows := rows[~found[owners[rows]]]):
            seen = (
                _from_points(looks, points[rows], owners[rows]).shares(threads, is_hasty=True)[
                    :, SEEN
                ]
                > 0
            )
            found[owners[rows[seen == sees]]] = True
    return found


def _from_points(looks: Looks, points: Floats, owners: Indices) -> Looks:
    """A look from each of (m, 3) points, in place of the eye of the pair that owns it."""
    sources = looks.pairs[owners, 0]
    targets, target_rows = np.unique(looks.pairs[owners, 1], return_inverse=True)
    eyes = taken(looks.batch, sources)
    eyes["at"], eyes["eye"], eyes["is_crowded"] = points - (0, 0, LIFT), 0, False
    overlooks = None if looks.overlooks is None else looks.overlooks[np.r_[sources, targets]]
    return looks._replace(
        batch=joined([eyes, taken(looks.batch, targets)]),
        pairs=np.column_stack([np.arange(len(eyes)), len(eyes) + target_rows]),
        overlooks=overlooks,
        drawn=looks.drawn[owners],
    )


@kernel
def _settle_by_boxes(worlds: Records, bodies: Records, pairs: Indices, settled: Flags) -> None:
    """Set `settled` where a single box is proved to block every line between the two."""
    world: World = records(worlds)[0]
    for i in range(len(pairs)):
        if settled[i]:
            continue
        a, b = records(bodies)[pairs[i, 0]], records(bodies)[pairs[i, 1]]
        middles = (a.at[0], a.at[1], a.at[2] + a.top / 2), (b.at[0], b.at[1], b.at[2] + b.top / 2)
        for index in solids_met(world.solids, sweep(world.solids, middles[0], middles[1], 0.0)):
            solid = world.solids.solid[index]
            if world.blocks[index] and solid.is_box and _blocks_corners(solid, a, b):
                settled[i] = True
                break


@step
def _blocks_corners(solid: Solid, a: Body, b: Body) -> bool:
    """A convex solid that blocks each line between the corners of two boxes blocks every line."""
    ahead = bearing(a.at, b)
    for k in range(64):
        if any_blocker(solid, _corner(a, ahead, k % 8), _corner(b, ahead, k // 8))[0] < 0:
            return False
    return True


@inline
def _corner(body: Body, ahead: Plan, which: int) -> Vec:
    """One of the eight corners of a box round the body, square to a direction."""
    along = half_breadth(body, (-ahead[1], ahead[0])) * (1 if which & 1 else -1)
    left = half_breadth(body, ahead) * (1 if which & 2 else -1)
    x, y, z = body.at
    z += LIFT if which & 4 else max(body.top, LIFT)
    return x + along * ahead[0] - left * ahead[1], y + along * ahead[1] + left * ahead[0], z
