"""Many lines at once, checked at the boundary and spread over threads."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geom.errors import BadValue, inside, quote
from geom.rays.jit import kernel
from geom.rays.shapes import Floats
from geom.rays.streams import LINES, Stream, cast
from geom.rays.structs import Records, records
from geom.rays.threads import scratch, spread
from geom.rays.world import Stage
from geom.tolerances import FARTHEST


def blocked(
    stage: Stage, starts: ArrayLike, ends: ArrayLike, threads: int | None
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

    def work(part: slice) -> None:
        stream, count = scratch(Stream), part.stop - part.start
        stream["starts"][0, :count], stream["ends"][0, :count] = first[part], second[part]
        if not _cast_lines(stage.world, stream, count):
            refused.append(part)
        answers[part] = stream["blocked"][0, :count]

    spread(work, len(first), LINES, threads)
    if refused:
        for name, points in ("starts", first), ("ends", second):
            with inside(name):
                check_finite(points)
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
    if len(bad := np.flatnonzero(~(np.abs(points) <= np.float64(FARTHEST)).all(axis=1))):
        remedy = f"Give finite numbers up to {FARTHEST:,.0f} inches."
        raise BadValue(f"{quote(points[bad[0]].tolist())} is not a point. {remedy}", int(bad[0]))


@kernel
def _cast_lines(worlds: Records, streams: Records, count: int) -> bool:
    """False if a point is out of range, which is cheapest to notice here."""
    stream: Stream = records(streams)[0]
    in_range = True
    for i in range(count):
        for x, y, z in stream.starts[i], stream.ends[i]:
            in_range &= (abs(x) <= FARTHEST) & (abs(y) <= FARTHEST) & (abs(z) <= FARTHEST)
    if in_range:
        cast(records(worlds)[0], stream, count)
    return in_range
