"""A solid raised from a grid of heights."""

import numpy as np
from numpy.typing import NDArray

from geom.meshes.primitives import at_height
from geom.rays.shapes import Floats


def relief(heights: Floats, length: float, width: float) -> Floats:
    """Closed, and centred on the origin in plan. Where the height is 0 there is nothing.

    `heights` is (rows, columns) from the north-west, and its outermost values lie on the edges.
    """
    rows, columns = heights.shape
    x, y = np.meshgrid(
        np.linspace(-length / 2, length / 2, columns), np.linspace(-width / 2, width / 2, rows)
    )
    points = np.stack([x, y, heights[::-1]], axis=-1)
    corners = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    is_raised = np.any([corner[..., 2] > 0 for corner in corners], axis=0)
    top = _quads(*(corner[is_raised] for corner in corners))
    return np.concatenate([top, _sides(points), _underside(points, is_raised)])


def _sides(points: Floats) -> Floats:
    rim = np.concatenate([points[0, :-1], points[:-1, -1], points[-1, :0:-1], points[:0:-1, 0]])
    following = np.roll(rim, -1, axis=0)
    return _quads(_floored(rim), _floored(following), following, rim)


def _underside(points: Floats, is_raised: NDArray[np.bool_]) -> Floats:
    """One rectangle for each run of cells in a row. Large faces make the footprint quick."""
    steps = np.diff(is_raised.astype(np.int8), prepend=0, append=0)
    (row, first), (_, last) = np.nonzero(steps > 0), np.nonzero(steps < 0)
    corners = (row, first), (row + 1, first), (row + 1, last), (row, last)
    return _quads(*(_floored(points[corner]) for corner in corners))


def _floored(points: Floats) -> Floats:
    return at_height(points[:, :2], 0.0)


def _quads(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    return np.concatenate([np.stack([a, b, c], axis=1), np.stack([a, c, d], axis=1)])
