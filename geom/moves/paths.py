"""Turns the path that a caller gives into waypoints for the kernels."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from geom.core import limits
from geom.core.tolerances import CONTACT
from geom.jit.structs import Records
from geom.meshes.frames import heading
from geom.moves.course import STRIDE, Leg, Waypoint
from geom.moves.mover import Mover
from geom.rays.bodies import NOBODY
from geom.scene.openings import Opening
from geom.scene.packed.standing import LOWEST
from geom.scene.positions import XY, Position


class Jump(NamedTuple):
    to: Position


Via = Position | Jump | Opening
"""One step of a caller's path."""


class _Step(NamedTuple):
    to: Position
    leg: Leg = Leg.PLAIN
    window: Opening | None = None


def waypoints_for(mover: Mover, path: Sequence[Via]) -> tuple[Records, list[int]]:
    """The waypoints, and for each step of the path the index of its last one."""
    x, y, z = mover.start
    steps, ends = [_Step(Position(x, y, z))], []
    for via in path:
        if isinstance(via, Opening):
            z = next(
                step.to.near or step.to.z or 0.0
                for step in reversed(steps)
                if any(v is not None for v in step.to[2:])
            )
            steps += _through(mover, via, steps[-1].to[:2], z)
        else:
            steps.append(_Step(via.to, Leg.JUMP) if isinstance(via, Jump) else _Step(via))
        ends.append(len(steps) - 2)
    points = [step.to for step in steps]
    heights = [point.z for point in points if point.z is not None]
    total = sum(math.dist(a[:2], b[:2]) + STRIDE for a, b in pairwise(points))
    total += sum(abs(b - a) for a, b in pairwise(heights))
    limits.check(total, limits.PATH_INCHES, "inches", "Give a shorter path.", "path")

    wishes = [LOWEST if p[2:] == (None, None) else p.z or p.near or 0.0 for p in points[1:]]
    floors = mover.floors_at(np.array([point[:2] for point in points[1:]]), wishes).tolist()
    rows, climbs_to = [], -math.inf
    for i in reversed(range(1, len(steps))):
        (to, leg, window), floor, is_last = steps[i], floors[i - 1], i == len(steps) - 1
        height = _height(mover, to, floor, is_last)
        top = floor if math.isnan(height) else height
        climbs_to = max(top, climbs_to) if not is_last and _goes_on(*points[i - 1 : i + 2]) else top
        opening = mover.openings.index(window) if window else NOBODY
        rows.append(
            Waypoint.record(
                at=to[:2],
                height=height,
                floor=floor,
                climbs_to=climbs_to,
                leg=leg,
                opening=opening,
                may_go_straight_up=True,
                is_pulled_tight=False,
            )
        )
    return np.array(rows[::-1], Waypoint.dtype), ends


def _height(mover: Mover, to: Position, floor: float, is_last: bool) -> float:
    """The height that a waypoint sends the model to, or NaN. A flight that may not end in the air
    comes down at its last."""
    must_land = is_last and mover.prices.flies and not mover.prices.hovers
    if to.z is None:
        return floor if to.near is not None or must_land else math.nan
    if not mover.prices.flies or (is_last and abs(to.z - floor) <= 2 * CONTACT):
        return to.z
    return float(mover.packed.stance.altitude(mover.model, np.array(to.z)))


def _goes_on(before: Position, here: Position, after: Position) -> bool:
    """Whether the path goes straight on at a point."""
    ax, ay, bx, by = here.x - before.x, here.y - before.y, after.x - here.x, after.y - here.y
    return abs(ax * by - ay * bx) <= 1e-3 * (ax * bx + ay * by)


def either_side(opening: Opening, radius: float) -> list[XY]:
    """Where a base touches a door or a window squarely, behind it and in front."""
    (x, y, _), (east, north), out = (
        opening.centre,
        heading(opening.facing),
        opening.length / 2 + radius,
    )
    return [(x + east * out * side, y + north * out * side) for side in (-1, 1)]


def _through(mover: Mover, opening: Opening, start: XY, z: float) -> Iterator[_Step]:
    """To the opening, through it, and on to where the base touches its far side."""
    radius, (x, y, middle) = mover.model.base.length / 2, opening.centre
    if opening.kind == "hatch":
        to_z = middle + opening.height / 2 if z < middle else opening.floor
        yield _Step(Position(x, y, to_z))
        yield _Step(_beside_hatch(mover, opening, start, to_z))
        return
    near, far = sorted(either_side(opening, radius), key=lambda side: math.dist(side, start))
    if opening.kind == "door" or not opening.open:
        yield from (_Step(Position(*near)), _Step(Position(*far)))
        return
    east, north = heading(opening.facing)
    ahead, aside = np.abs(np.array([[east, north], [-north, east]]) @ np.subtract(start, (x, y)))
    gap = math.hypot(max(ahead - opening.length / 2, 0), max(aside - opening.width / 2, 0))
    if gap > radius + CONTACT:
        yield _Step(Position(*near))
    yield _Step(Position(*far, near=opening.floor), Leg.WINDOW, opening)


def _beside_hatch(mover: Mover, hatch: Opening, start: XY, z: float) -> Position:
    """Of the hatch's four sides, the furthest from the start that has room for the base."""
    radius, (x, y, _) = mover.model.base.length / 2, hatch.centre
    sides = []
    for turn, size in enumerate([hatch.length, hatch.width] * 2):
        east, north = heading(hatch.facing + 90 * turn)
        sides.append((x + east * (size / 2 + radius), y + north * (size / 2 + radius), z))
    sides.sort(key=lambda side: -math.dist(side[:2], start))
    faults = mover.faults(mover.bodies_at(np.array(sides)))
    return Position(*sides[int((faults[:, 0] != 0).argmin())])
