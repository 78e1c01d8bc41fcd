"""Splits a mesh into shells, the sets of triangles that are joined by their corners."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.jit.decorators import inline, kernel
from geom.rays.shapes import Floats

_LOWEST_DOORWAY = 1.0
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)


class Shell(NamedTuple):
    triangles: Floats
    open_edges: Floats
    """(n, 2, 3): those that an odd number of its triangles share."""


def shells_of(triangles: Floats) -> Iterator[Shell]:
    """Greatest area first."""
    points, faces = _welded(triangles)
    roots = np.arange(len(points))
    _join(faces, roots)
    following = np.roll(faces, 1, axis=1)
    keys = np.minimum(faces, following) * len(points) + np.maximum(faces, following)
    keys, counts = np.unique(keys, return_counts=True)
    edges = np.column_stack(np.divmod(keys[counts % 2 == 1], len(points)))
    a, b, c = triangles.transpose(1, 0, 2)
    shell_of = roots[faces[:, 0]]
    areas = np.bincount(shell_of, np.linalg.norm(np.cross(b - a, c - a), axis=1))
    for root in np.argsort(-areas)[: np.count_nonzero(areas)]:
        yield Shell(triangles[shell_of == root], points[edges[roots[edges[:, 0]] == root]])


def is_room(triangles: Floats) -> bool:
    """Whether a mesh is the skin of a room: it faces inward, and has a floor and a way in.

    Without the last two it is a solid that is inside out, as a mirrored export often is.
    """
    volume, facing_up, facing_down = _measured(triangles)
    if volume >= 0 or facing_up < facing_down / 2:
        return False
    heights = next(shells_of(triangles)).open_edges[..., 2]
    return bool(heights.size and np.ptp(heights) >= _LOWEST_DOORWAY)


@kernel
def _measured(triangles: Floats) -> tuple[float, float, float]:
    """The volume, which is negative if it is wound inward; and the areas in plan that face up and
    down. It is measured from the lowest corner's level, so a missing underside changes nothing."""
    foot, volume, up, down = math.inf, 0.0, 0.0, 0.0
    for i in range(len(triangles)):
        x, y = triangles[i, 1, 0] - triangles[i, 0, 0], triangles[i, 1, 1] - triangles[i, 0, 1]
        u, v = triangles[i, 2, 0] - triangles[i, 0, 0], triangles[i, 2, 1] - triangles[i, 0, 1]
        a, b, c = triangles[i, 0, 2], triangles[i, 1, 2], triangles[i, 2, 2]
        area, foot = (x * v - y * u) / 2, min(foot, a, b, c)
        volume, up, down = volume + area * (a + b + c) / 3, up + max(area, 0), down - min(area, 0)
    return volume - foot * (up - down), up, down


def _welded(triangles: Floats) -> tuple[Floats, NDArray[np.int64]]:
    """(m, 3) points and (n, 3) indices. Only corners that are exactly equal become one point.

    They are sorted by a hash, many times faster than by rows. A clash could only part equal ones.
    """
    corners = triangles.reshape(-1, 3) + 0.0  # So that minus zero has the bits of zero.
    bits = corners.view(np.uint64)
    order = np.argsort((bits ^ bits >> 32) @ _MIXERS)
    ordered = corners[order]
    is_new = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
    faces = np.empty(len(corners), np.int64)
    faces[order] = np.cumsum(is_new) - 1
    return ordered[is_new], faces.reshape(-1, 3)


@kernel
def _join(faces: NDArray[np.int64], roots: NDArray[np.int64]) -> None:
    """Union-find: give all the points of a shell the same root."""
    for i in range(len(faces)):
        for corner in range(1, 3):
            roots[_root(roots, faces[i, corner])] = _root(roots, faces[i, 0])
    for point in range(len(roots)):
        roots[point] = _root(roots, point)


@inline
def _root(roots: NDArray[np.int64], point: int) -> int:
    while roots[point] != point:
        roots[point] = roots[roots[point]]
        point = roots[point]
    return point
