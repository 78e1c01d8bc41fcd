"""Many lines at once, checked at the boundary and spread over threads."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from geom.errors import BadValue, inside, quote
from geom.rays.jit import kernel
from geom.rays.shapes import Floats
from geom.rays.structs import Records, records
from geom.rays.threads import spread
from geom.rays.world import Stage, World, solids_block
from geom.tolerances import FARTHEST

_CHUNK = 8192  # Small enough that its float64 copy stays in cache.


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
        lines = np.empty((2, part.stop - part.start, 3))
        lines[0], lines[1] = first[part], second[part]
        if not _cast_lines(stage.world, lines, answers[part]):
            refused.append(part)

    spread(work, len(first), _CHUNK, threads)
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
def _cast_lines(worlds: Records, lines: Floats, answers: NDArray[np.bool_]) -> bool:
    """Answer for (2, n, 3) ends. False if one is out of range, which is cheapest to notice here."""
    world: World = records(worlds)[0]
    in_range = True
    for value in lines.reshape(-1):
        in_range &= abs(float(value)) <= FARTHEST
    for i in range(len(answers) if in_range else 0):
        start = lines[0, i, 0], lines[0, i, 1], lines[0, i, 2]
        end = lines[1, i, 0], lines[1, i, 1], lines[1, i, 2]
        answers[i] = solids_block(world, start, end)
    return in_range
