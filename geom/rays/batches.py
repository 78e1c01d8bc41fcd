"""Many lines at once, checked at the boundary and spread over threads."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geom.core.errors import BadValue, inside, quote
from geom.core.tolerances import FARTHEST
from geom.jit.decorators import inline, kernel
from geom.jit.lanes import ALL_LANES
from geom.jit.structs import Records, records
from geom.jit.threads import scratch, spread
from geom.rays import plating
from geom.rays.shapes import Floats
from geom.rays.stream_lists import LINES, Stream, set_line
from geom.rays.streams import cast_stream
from geom.rays.vectors import Vec
from geom.rays.world import RayCaster


def blocked(
    caster: RayCaster, starts: ArrayLike, ends: ArrayLike, threads: int | None
) -> NDArray[np.bool_]:
    """(n,): whether a solid blocks each line between (n, 3) starts and ends."""
    with inside("starts"):
        first = as_rows(starts, 3)
    with inside("ends"):
        second = as_rows(ends, 3)
    if len(first) != len(second):
        raise BadValue(
            f"there are {len(first)} starts and {len(second)} ends. Give as many of each."
        )
    answers = np.empty(len(first), np.bool_)
    refused: list[slice] = []
    precision = np.float32 if first.dtype == second.dtype == np.float32 else np.float64

    def work(part: slice) -> None:
        a, b = (np.require(points[part], precision, ["C", "A", "W"]) for points in (first, second))
        if not _cast_lines(caster.world, caster.solids.drums, scratch(Stream), a, b, answers[part]):
            refused.append(part)

    plating.earn(caster.solids, plating.LINE * len(first), threads)
    spread(work, len(first), LINES, threads)
    if refused:
        for name, points in ("starts", first), ("ends", second):
            with inside(name):
                check_finite(points)
    return answers


def blocked_upright(caster: RayCaster, starts: Floats, heights: ArrayLike) -> NDArray[np.bool_]:
    """(n,): whether a solid is met on the way straight up or down from each start to its height."""
    starts = starts.clip(-FARTHEST, FARTHEST)
    ends, answers = starts.copy(), np.empty(len(starts), np.bool_)
    ends[:, 2] = heights
    ends = ends.clip(-FARTHEST, FARTHEST)
    _cast_lines(caster.world, caster.solids.drums, scratch(Stream), starts, ends, answers)
    return answers


def as_rows(points: ArrayLike, *widths: int) -> Floats:
    """Points as an (n, width) array of numbers, copied only if they are not one already."""
    shapes = " or ".join(f"(n, {width})" for width in widths)
    try:
        array = np.asarray(points)
    except ValueError:
        raise BadValue(f"the points differ in length. Give an array of shape {shapes}.") from None
    if array.shape == (0,):
        return np.empty((0, widths[0]))
    if array.dtype.kind not in "fiu":
        raise BadValue(f"{quote(points)} holds more than numbers. Give inches, shaped {shapes}.")
    if array.ndim != 2 or array.shape[1] not in widths:
        raise BadValue(f"the shape is {array.shape}. Give an array of shape {shapes}.")
    return array


def check_finite(points: Floats) -> None:
    """Refuse the first row that is not a point."""
    if len(bad := np.flatnonzero(~(np.abs(points, dtype=np.float64) <= FARTHEST).all(axis=1))):
        remedy = f"Give finite numbers up to {FARTHEST:,.0f} inches."
        raise BadValue(f"{quote(points[bad[0]].tolist())} is not a point. {remedy}", int(bad[0]))


@kernel
def _cast_lines(
    worlds: Records,
    drums: Records,
    streams: Records,
    starts: Floats,
    ends: Floats,
    answers: NDArray[np.bool_],
) -> bool:
    """False if a point is out of range, which is cheapest to notice here."""
    stream: Stream = records(streams)[0]
    for first in range(0, len(answers), LINES):
        count = min(len(answers) - first, LINES)
        for i in range(count):
            a, b = _point(starts, first + i), _point(ends, first + i)
            if (abs(set_line(stream, i, a, b)) < FARTHEST) != ALL_LANES:
                for axis in range(3):
                    if not (abs(a[axis]) <= FARTHEST and abs(b[axis]) <= FARTHEST):
                        return False
        cast_stream(records(worlds)[0], records(drums), len(drums), stream, count)
        for i in range(count):
            answers[first + i] = stream.blocked[i]
    return True


@inline
def _point(points: Floats, row: int) -> Vec:
    return np.float64(points[row, 0]), np.float64(points[row, 1]), np.float64(points[row, 2])
