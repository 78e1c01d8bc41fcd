"""Turns the path that a caller gives into waypoints for the kernels."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from geom.core import limits
from geom.core.tolerances import CONTACT
from geom.jit.structs import Records
from geom.measure.footing import supports_of
from geom.moves.mover import Mover
from geom.moves.sweep.course import SAME_FLOOR, STRIDE, Leg, Waypoint
from geom.rays.bodies import NOBODY
from geom.scene.openings import Opening
from geom.scene.packed.floor_finding import LOWEST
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
            z = next(s.to.near or s.to.z or 0.0 for s in steps[::-1] if s.to[2:] != (None, None))
            steps += _through(mover, via, steps[-1].to[:2], z)
        else:
            steps.append(_Step(via.to, Leg.JUMP) if isinstance(via, Jump) else _Step(via))
        ends.append(len(steps) - 2)
    points = [step.to for step in steps]
    heights = [point.z for point in points if point.z is not None]
    total = sum(math.dist(a[:2], b[:2]) + STRIDE for a, b in pairwise(points))
    total += sum(abs(b - a) for a, b in pairwise(heights))
    limits.check(total, limits.PATH_INCHES, "inches", "Give a shorter path.", "path")

    usual = mover.start[2] if mover.flies else LOWEST
    wishes = [usual if p[2:] == (None, None) else p.z or p.near or 0.0 for p in points[1:]]
    floors = mover.floors_at(np.array([point[:2] for point in points[1:]]), wishes).tolist()
    rows, climbs_to, makes_for = [], -math.inf, (mover.start, False)
    for i in reversed(range(1, len(steps))):
        (to, leg, window), floor, is_last = steps[i], floors[i - 1], i == len(steps) - 1
        if to.z is not None and abs(to.z - floor) > SAME_FLOOR and _stands_at(mover, *to[:2], to.z):
            floor = to.z  # Though there is none under its very centre.
        goes_on = not is_last and _goes_on(*points[i - 1 : i + 2])
        height = _height(mover, to, floor, is_last, goes_on)
        top = floor if math.isnan(height) else height
        climbs_to = max(top, climbs_to) if goes_on else top
        if not (goes_on and math.isnan(height)):
            makes_for = (to.x, to.y, height), abs(height - floor) > SAME_FLOOR
        opening = mover.openings.index(window) if window else NOBODY
        rows.append((to[:2], height, floor, climbs_to, *makes_for, leg, opening, True, False))
    return np.array(rows[::-1], Waypoint.dtype), ends


def _stands_at(mover: Mover, *at: float) -> bool:
    return not (mover.flies or mover.faults(mover.bodies_at(np.array([at])))[0, 0])


def _height(mover: Mover, to: Position, floor: float, is_last: bool, goes_on: bool) -> float:
    """The height that a waypoint sends the model to, or NaN. A flight that may not end in the air
    comes down wherever it stops going straight on."""
    must_land = mover.flies and not (mover.leeway.hovers or goes_on)
    if to.z is None:
        return floor if to.near is not None or must_land else math.nan
    if not mover.flies or ((is_last or must_land) and _lands(mover, to.x, to.y, to.z, floor)):
        return to.z
    if abs(to.z - mover.altitude) <= CONTACT:  # One that starts under a roof may stay that low.
        return to.z
    return float(mover.packed.altitudes(mover.model, np.array([to[:3]]))[0])


def _lands(mover: Mover, x: float, y: float, z: float, floor: float) -> bool:
    """On a steep slope, a level base rests above the height at which one is put down."""
    if abs(z - floor) <= 2 * CONTACT:
        return True
    bodies = mover.bodies_at(np.array([(x, y, z)]))
    is_supported = supports_of(mover.packed.terrain, bodies)[0] != NOBODY
    return bool(is_supported and not mover.faults(bodies)[0, 0])


def _goes_on(before: Position, here: Position, after: Position) -> bool:
    """Whether the path goes straight on at a point."""
    ax, ay, bx, by = here.x - before.x, here.y - before.y, after.x - here.x, after.y - here.y
    return abs(ax * by - ay * bx) <= 1e-3 * (ax * bx + ay * by)


def _through(mover: Mover, opening: Opening, start: XY, z: float) -> Iterator[_Step]:
    """To the opening, through it, and on to where the base touches its far side."""
    radius, (x, y, middle) = mover.model.base.length / 2, opening.centre
    if opening.kind == "hatch":
        to_z = middle + opening.height / 2 if z < middle else opening.floor
        yield _Step(Position(x, y, to_z))
        yield _Step(_beside_hatch(mover, opening, start, to_z))
        return
    near, far = sorted(opening.either_side(radius), key=lambda side: math.dist(side, start))
    if opening.kind == "door" or not opening.open:
        yield from (_Step(Position(*near)), _Step(Position(*far)))
        return
    if math.hypot(*opening.gaps_to(start)) > radius + CONTACT:
        yield _Step(Position(*near))
    yield _Step(Position(*far, near=opening.floor), Leg.WINDOW, opening)


def _beside_hatch(mover: Mover, hatch: Opening, start: XY, z: float) -> Position:
    """Of the hatch's four sides, the furthest from the start that has room for the base."""
    ahead, aside = ((size + mover.model.base.length) / 2 for size in (hatch.length, hatch.width))
    sides = [(*hatch.point(*at), z) for at in ((ahead, 0), (0, aside), (-ahead, 0), (0, -aside))]
    sides.sort(key=lambda side: -math.dist(side[:2], start))
    faults = mover.faults(mover.bodies_at(np.array(sides)))
    return Position(*sides[int((faults[:, 0] != 0).argmin())])
