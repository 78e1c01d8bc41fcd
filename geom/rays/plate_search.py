"""Finds a mesh's plates. Every rectangle that its sections prove is a candidate, and those that
stop the most of some trial lines are kept. The choice affects only speed."""

import functools
import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from geom.jit.decorators import inline, kernel
from geom.jit.lanes import LANES, splat
from geom.jit.structs import Records, Struct, records
from geom.rays.plates import (
    CLEARANCE,
    MOST_PLATES,
    PlateGroup,
    Plates,
    crosses,
    from_plate,
    one_plate,
)
from geom.rays.sections import SIDE, WHOLE_ROW, Cells, Sections, sections_of
from geom.rays.shapes import Floats, Shape, bounds_of
from geom.rays.shells import Shell, shells_of
from geom.rays.vectors import Vec8

_MOST_SHELLS = 24
_SMALLEST_SHELL = 0.04
"""As a share of the largest, by the area of its bounds from the side."""
_APART = math.radians(12)
"""The least angle between two bearings that are tried."""
_NEIGHBOURS = 8
"""Of this many planes in a row, only the best is searched for rectangles."""
_SEED_STRIDE = 5
_FEWEST_CELLS = 40
_TRIALS = 2048
_LEAST_GAIN = 0.004
"""A plate is kept only if it stops this share of the trial lines that no earlier one does."""
_EYE_LEVEL = 3.0
"""Most lines run below this height."""


class Trials(Struct):
    """Eight trial lines."""

    start: Vec8
    end: Vec8


def find_plates(shape: Shape) -> Records:
    """One `Plates` record."""
    found = [
        _rectangles_in(shell, bearing)
        for shell, share in _large_shells(shape.triangles)
        for bearing in islice(_bearings(shell.triangles), math.ceil(share * MOST_PLATES))
    ]
    candidates = np.concatenate([np.empty((0, 10)), *found])
    stops = np.zeros((len(candidates), _TRIALS // LANES), np.uint8)
    _try_all(_grouped(candidates), _trial_lines(shape.bounds), stops)
    groups, plates = _grouped(candidates[[*_best(stops.view(np.uint64))]]), Plates.zeros(1)
    plates["groups"][0, : len(groups)], plates["group_count"] = groups, len(groups)
    return plates


def _large_shells(triangles: Floats) -> list[tuple[Shell, float]]:
    """Each with its share of the whole, from the side."""
    shells = list(islice(shells_of(triangles), _MOST_SHELLS))
    x, y, z = np.transpose([np.ptp(bounds_of(shell.triangles), axis=0) for shell in shells])
    sides = np.hypot(x, y) * z
    large = np.flatnonzero(sides > _SMALLEST_SHELL * max(sides))
    return [(shells[i], sides[i] / sides[large].sum()) for i in large]


def _bearings(triangles: Floats) -> Iterator[float]:
    """Those that most of the shell's upright area faces, either way."""
    a, b, c = triangles.transpose(1, 0, 2)
    x, y, _ = np.cross(b - a, c - a).T
    bearings, areas = np.arctan2(y, x) % math.pi, np.hypot(x, y)
    degrees = np.rint(np.degrees(bearings)).astype(int) % 180
    faced, gap = np.bincount(degrees, areas, 180), round(math.degrees(_APART))
    while faced.sum() > 0.05 * areas.sum():
        most = int(faced.argmax())
        yield float(bearings[np.argmax(areas * (degrees == most))])
        faced[np.arange(most - gap, most + gap + 1) % 180] = 0


def _rectangles_in(shell: Shell, bearing: float) -> Floats:
    """(n, 10): plates that face one way, each with the fields of a `PlateGroup` in order."""
    sections = sections_of(shell, bearing)
    origin, spacing = sections.origin, sections.spacing
    heights = np.sort(shell.open_edges[..., 2], axis=1) + np.array([-CLEARANCE, CLEARANCE])
    planes, depths, cells = map(np.concatenate, zip(*_proved(sections, heights), strict=True))
    boxes = np.empty((len(cells) * (SIDE // _SEED_STRIDE) ** 2, 5), np.int64)
    which, left, right, bottom, top = boxes[: _list_rectangles(cells, boxes)].T
    low = np.column_stack([left, bottom, planes[which]]) * spacing + origin
    high = np.column_stack([right, top, planes[which] + depths[which]]) * spacing + origin
    feet, heads = np.sort(heights, axis=0).T
    below = np.append(-np.inf, heads)[np.searchsorted(heads, low[:, 1], "right")]
    above = np.append(feet, np.inf)[np.searchsorted(feet, high[:, 1])]
    facing = np.tile([math.cos(bearing), math.sin(bearing)], (len(which), 1))
    centre, half = (np.roll(corner, 1, axis=1) for corner in ((high + low) / 2, (high - low) / 2))
    return np.column_stack([facing, centre, half, below, above])


def _proved(sections: Sections, open_heights: Floats) -> Iterator[tuple[Cells, Cells, Cells]]:
    """First planes, depths in planes, and the cells that a plate there may use: those of cores,
    and then, if the shell has open edges, of thicker and thicker plates."""
    clear, inside, leaky = sections.clear, sections.inside, sections.leaky
    rows = sections.origin[1] + sections.spacing[1] * np.arange(SIDE + 1)
    is_open = ((open_heights[:, :1] < rows[1:]) & (open_heights[:, 1:] > rows[:-1])).any(axis=0)
    yield _fullest(clear & inside & np.where(is_open, 0, WHOLE_ROW), 0)
    depth = 1
    while is_open.any() and depth < len(clear):
        faces = clear[:-depth] & clear[depth:] & (inside[:-depth] ^ inside[depth:])
        yield _fullest(faces & ~leaky[: len(faces)], depth)
        leaky, depth = leaky[:-depth] | leaky[depth:], 2 * depth


def _fullest(cells: Cells, depth: int) -> tuple[Cells, Cells, Cells]:
    counts = np.pad(np.bitwise_count(cells).sum(axis=1), (0, -len(cells) % _NEIGHBOURS))
    planes = counts.reshape(-1, _NEIGHBOURS).argmax(axis=1) + np.arange(0, len(cells), _NEIGHBOURS)
    return planes, np.full(len(planes), depth), cells[planes]


@kernel
def _list_rectangles(cells: Cells, boxes: Cells) -> int:
    """Grow a rectangle from each seed that none covers yet. Fill rows of the section's index and
    the rectangle's left, right, bottom and top edges, and return how many."""
    count = 0
    for i in range(len(cells)):
        first = count
        for row in range(_SEED_STRIDE // 2, SIDE, _SEED_STRIDE):
            seeds = cells[i, row]
            for box in range(first, count):
                if boxes[box, 3] <= row < boxes[box, 4]:
                    seeds &= ~_columns(boxes[box, 1], boxes[box, 2])
            for column in range(_SEED_STRIDE // 2, SIDE, _SEED_STRIDE):
                if seeds >> column & 1:
                    left, right, bottom, top = _grown(cells, i, row, column)
                    seeds &= ~_columns(left, right)
                    boxes[count, 0], boxes[count, 1], boxes[count, 2] = i, left, right
                    boxes[count, 3], boxes[count, 4] = bottom, top
                    count += (right - left) * (top - bottom) >= _FEWEST_CELLS
    return count


@inline
def _columns(left: int, right: int) -> int:
    return (1 << right) - (1 << left)


@inline
def _grown(cells: Cells, i: int, row: int, column: int) -> tuple[int, int, int, int]:
    """Push each side out by turns, until none can move."""
    left, right, bottom, top, free, size = column, column + 1, row, row + 1, cells[i, row], 0
    while size < right - left + top - bottom:
        size = right - left + top - bottom
        left -= (free << 1) >> left & 1
        right += free >> right & 1
        if bottom > 0 and not _columns(left, right) & ~cells[i, bottom - 1]:
            bottom, free = bottom - 1, free & cells[i, bottom - 1]
        if top < SIDE and not _columns(left, right) & ~cells[i, top]:
            top, free = top + 1, free & cells[i, top]
    return left, right, bottom, top


def _grouped(plates: Floats) -> Records:
    rows = np.pad(plates, ((0, -len(plates) % LANES), (0, 0)), constant_values=np.nan)
    by_lane = np.ascontiguousarray(rows.reshape(-1, LANES, 10).swapaxes(1, 2), np.float32)
    return by_lane.reshape(-1).view(PlateGroup.dtype)


def _trial_lines(bounds: Floats) -> Records:
    """Nearly level, from every side, and mostly low."""
    bearing, aside, up, slope = _dice()
    (_, _, floor), (x, y, height) = bounds[0], bounds[1] - bounds[0]
    cos, sin = np.cos(2 * math.pi * bearing), np.sin(2 * math.pi * bearing)
    aside = (aside - 0.5) * (x * abs(sin) + y * abs(cos))
    up = floor + up * np.where(np.arange(_TRIALS) % 8, min(height, _EYE_LEVEL), height)
    middle = np.column_stack([bounds[:, :2].mean(axis=0) + np.c_[-sin, cos] * aside[:, None], up])
    span = np.column_stack([cos, sin, (slope - 0.5) * 0.3]) * math.hypot(x, y)
    ends = np.hstack([middle - span, middle + span]).reshape(-1, LANES, 6).swapaxes(1, 2)
    return np.ascontiguousarray(ends, np.float32).reshape(-1).view(Trials.dtype)


@functools.cache
def _dice() -> Floats:
    return np.random.default_rng(0).random((4, _TRIALS))


@kernel
def _try_all(groups: Records, trials: Records, stops: NDArray[np.uint8]) -> None:
    """Give each candidate a bit for each trial line that it stops."""
    for i in range(len(stops)):
        plate = one_plate(records(groups)[i // LANES], i % LANES)
        for j in range(len(trials)):
            lines: Trials = records(trials)[j]
            start, end = from_plate(plate, lines.start), from_plate(plate, lines.end)
            stops[i, j] = crosses(plate, start, end, splat(0.0))


def _best(stops: NDArray[np.uint64]) -> Iterator[int]:
    """Greedily, the candidate that stops the most lines not yet stopped."""
    rows, least = np.arange(len(stops)), _LEAST_GAIN * _TRIALS
    for _ in range(MOST_PLATES):
        gains = np.bitwise_count(stops).sum(axis=1)
        if gains.max(initial=0) < least:
            return
        yield int(rows[gains.argmax()])
        rows, stops = rows[gains >= least], stops[gains >= least] & ~stops[gains.argmax()]
