"""How far the lines between two bodies run through each area."""

import math

import numpy as np
from numpy.typing import NDArray

from geom.core.tolerances import LIFT, LIMIT
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.measure.gaps import Indices
from geom.rays.bodies import Body, clip_to_outline, clip_to_range, outermost
from geom.rays.shapes import Floats
from geom.rays.vectors import Vec, between
from geom.rays.volumes import depth, is_near, next_boundary

_ACROSS = 5
"""A fan has this many lines across the target, at each of three heights."""
_SPREAD = 0.96
"""The share of the target's width and height that a fan spans. It leaves out slivers."""


@kernel
def measure_depths(volumes: Records, batch: Records, pairs: Indices, depths: Floats) -> None:
    """Fill (pairs, volumes) with the length of each pair's line that is inside each volume."""
    for i in range(len(pairs)):
        start, end = _edge_to_edge(records(batch)[pairs[i, 0]], records(batch)[pairs[i, 1]])
        for j in range(len(volumes)):
            volume = records(volumes)[j]
            depths[i, j] = depth(volume, start, end) if is_near(volume, start, end, 0.0) else 0.0


@kernel
def measure_joint_depths(
    volumes: Records, batch: Records, pairs: Indices, chosen: NDArray[np.bool_], depths: Floats
) -> None:
    """Fill (pairs,) with the depth in any of the (pairs, volumes) chosen. Overlaps count once."""
    for i in range(len(pairs)):
        start, end = _edge_to_edge(records(batch)[pairs[i, 0]], records(batch)[pairs[i, 1]])
        depths[i] = _joint_depth(volumes, chosen[i], start, end)


@kernel
def measure_fans(
    volumes: Records,
    batch: Records,
    pairs: Indices,
    tops: Floats,
    least: Floats,
    crossed: NDArray[np.bool_],
) -> None:
    """Draw a fan of lines from the eye of the first of each pair to all parts of the second.

    `tops`, (pairs, volumes), is the height that each volume has for each pair, or NaN if it does
    not count. `volumes` is changed to suit, so pass a copy. Fill `least`, (pairs,), with the depth
    of the clearest line, and set `crossed`, (pairs, volumes) and all false, where any line enters.
    """
    near, met = np.zeros(len(volumes), np.bool_), np.zeros(len(volumes), np.bool_)
    for i in range(len(pairs)):
        a: Body = records(batch)[pairs[i, 0]]
        b: Body = records(batch)[pairs[i, 1]]
        eye, is_any_near = (a.at[0], a.at[1], a.at[2] + max(a.eye, LIFT)), False
        for j in range(len(volumes)):
            volume, near[j] = records(volumes)[j], False
            if not math.isnan(tops[i, j]):
                volume.high = volume.high[0], volume.high[1], tops[i, j]
                near[j] = is_near(volume, eye, _middle(b), max(b.reach, b.height / 2))
                is_any_near |= near[j]
        least[i] = math.inf if is_any_near else 0.0
        for line in range(3 * _ACROSS if is_any_near else 0):
            start, end = _line_of_fan(a, b, eye, line)
            total, count = 0.0, 0
            for j in range(len(volumes)):
                inches = depth(records(volumes)[j], start, end) if near[j] else 0.0
                met[j] = inches > LIMIT
                if met[j]:
                    total, count, crossed[i, j] = total + inches, count + 1, True
            if count > 1 and least[i] > 0:
                total = _joint_depth(volumes, met, start, end)
            least[i] = min(least[i], total)


@step
def _line_of_fan(a: Body, b: Body, eye: Vec, line: int) -> tuple[Vec, Vec]:
    """The part outside both bodies of a line to the feet of `b`, to its head, or to as near the
    eye's level as it reaches."""
    x, y, _ = b.at
    east, north = x - eye[0], y - eye[1]
    if b.reach > 0 and (east != 0 or north != 0):
        side = outermost(b, (-north, east), 0.0)
        share = _SPREAD * (2 * (line % _ACROSS) / (_ACROSS - 1) - 1)
        x, y = x + (side[0] - x) * share, y + (side[1] - y) * share
    margin = b.height * (1 - _SPREAD) / 2
    feet, head = b.at[2] + max(margin, LIFT), b.at[2] + max(b.height - margin, LIFT)
    end = x, y, (feet, min(max(eye[2], feet), head), head)[line // _ACROSS]
    first = min(clip_to_outline(a, eye, end, 0.0)[1], _until_out(a, eye, end))
    last = max(clip_to_outline(b, eye, end, 0.0)[0], 1 - _until_out(b, end, eye))
    return between(eye, end, first), between(eye, end, max(first, last))


@inline
def _until_out(body: Body, start: Vec, end: Vec) -> float:
    """The fraction at which a line from inside a body is above or below it; or 1."""
    low, high = body.at[2], body.at[2] + max(body.height, LIFT)
    return max(clip_to_range(start[2], end[2], low, high, (0.0, 1.0))[1], 0.0)


@step
def _joint_depth(volumes: Records, chosen: NDArray[np.bool_], start: Vec, end: Vec) -> float:
    first, total = 0.0, 0.0
    while first < 1:
        last, deepest = 1.0, 0.0
        for j in range(len(volumes)):
            if chosen[j]:
                last = min(last, next_boundary(records(volumes)[j], start, end, first))
        a, b = between(start, end, first), between(start, end, last)
        for j in range(len(volumes)):
            if chosen[j]:
                deepest = max(deepest, depth(records(volumes)[j], a, b))
        first, total = last, total + deepest
    return total


@step
def _edge_to_edge(a: Body, b: Body) -> tuple[Vec, Vec]:
    """The part of the line between the bodies' middles that is outside both."""
    start, end = _middle(a), _middle(b)
    first, last = clip_to_outline(a, start, end, 0.0)[1], clip_to_outline(b, start, end, 0.0)[0]
    if first >= last:  # One is over the other, so the line leaves by a top or an underside.
        rise = max(abs(end[2] - start[2]), 1e-12)
        first, last = min(a.height / 2 / rise, 1.0), 1 - b.height / 2 / rise
    return between(start, end, first), between(start, end, max(first, last))


@inline
def _middle(body: Body) -> Vec:
    return body.at[0], body.at[1], body.at[2] + max(body.height / 2, LIFT)
