"""Splits a mesh into shells, the sets of triangles that are joined by their corners."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.jit.decorators import inline, kernel
from geom.rays.shapes import Floats

_LOWEST_DOORWAY = 1.0
_MIXER = 0x165667B19E3779F9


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
    """(m, 3) points and (n, 3) indices. Only corners that are exactly equal become one point."""
    corners = triangles.reshape(-1, 3) + 0.0  # So that minus zero has the bits of zero.
    faces, slots = np.empty(len(corners), np.int64), np.full(2 * len(corners), -1, np.int32)
    return corners[: _merge(corners.view(np.int64), slots, faces)], faces.reshape(-1, 3)


@kernel
def _merge(bits: NDArray[np.int64], slots: NDArray[np.int32], faces: NDArray[np.int64]) -> int:
    """Move the distinct rows to the front, by a hash table, and return how many there are."""
    count = 0
    for i in range(len(bits)):
        x, y, z, mixed = bits[i, 0], bits[i, 1], bits[i, 2], 0
        for word in (x, y, z):
            mixed = (mixed ^ mixed >> 29 ^ word ^ word >> 32) * _MIXER
        slot = (mixed >> 32 & 0xFFFFFFFF) * len(slots) >> 32
        k = slots[slot]
        while k >= 0 and (bits[k, 0] != x or bits[k, 1] != y or bits[k, 2] != z):
            slot = (slot + 1) % len(slots)
            k = slots[slot]
        if k < 0:
            slots[slot], bits[count, 0], bits[count, 1], bits[count, 2] = count, x, y, z
            count += 1
        faces[i] = slots[slot]
    return count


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
