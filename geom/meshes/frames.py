"""Turning and centring triangles."""

import math

import numpy as np

from geom.rays.shapes import Floats, bounds_of

AXES = {
    sign + name: np.eye(3)[i] * (-1 if sign == "-" else 1)
    for i, name in enumerate("xyz")
    for sign in "+-"
}

_UPRIGHT = {
    "+z": (0, 0, 0),
    "-z": (180, 0, 0),
    "+y": (90, 0, 0),
    "-y": (-90, 0, 0),
    "+x": (0, -90, 0),
    "-x": (0, 90, 0),
}


def heading(degrees: float) -> tuple[float, float]:
    """Cosine and sine, exact at right angles."""
    quarters, rest = divmod(degrees % 360, 90)
    cos, sin = math.cos(math.radians(rest)), math.sin(math.radians(rest))
    return ((cos, sin), (-sin, cos), (-cos, -sin), (sin, -cos))[int(quarters) % 4]


def rotation(about_x: float, about_y: float, about_z: float) -> Floats:
    """The matrix that turns about x, then y, then z."""
    (cx, sx), (cy, sy), (cz, sz) = heading(about_x), heading(about_y), heading(about_z)
    return np.array(
        [
            [cz * cy, cz * sy * sx - sz * cx, cz * sy * cx + sz * sx],
            [sz * cy, sz * sy * sx + cz * cx, sz * sy * cx - cz * sx],
            [-sy, cy * sx, cy * cx],
        ]
    )


def upright(up: str) -> Floats:
    """The matrix that turns a file's up axis, such as "+y", to +z."""
    return rotation(*_UPRIGHT[up])


def transformed(triangles: Floats, matrix: Floats) -> Floats:
    """A reflection keeps each face turned the way that it was, outward or inward."""
    moved = (triangles.reshape(-1, 3) @ matrix.T).reshape(-1, 3, 3)
    return np.ascontiguousarray(moved[:, ::-1]) if np.linalg.det(matrix) < 0 else moved


def rested(triangles: Floats, on: Floats | None = None) -> Floats:
    """The triangles, centred and resting on z = 0. Given `on`, that part is centred instead."""
    low, high = bounds_of(triangles if on is None else on)
    return np.asarray(triangles - [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, low[2]])


def cut_at(triangles: Floats, height: float) -> Floats:
    """The part at or below a height."""
    above = triangles[..., 2] > height
    kept = [triangles[~above.any(axis=1)]]
    for count in 1, 2:
        # Bring first the corner that is alone on its side of the cut.
        chosen = above.sum(axis=1) == count
        first = (above[chosen] == (count == 1)).argmax(axis=1)
        order = (first[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(triangles[chosen], order[..., None], 1).transpose(1, 0, 2)
        ab, ac = (a + (p - a) * ((height - a[:, 2:]) / (p[:, 2:] - a[:, 2:])) for p in (b, c))
        parts = [(ab, b, c), (ab, c, ac)] if count == 1 else [(a, ab, ac)]
        kept += [np.stack(part, axis=1) for part in parts]
    return np.concatenate(kept)
