"""Cuts faces of any number of sides into triangles.

A plain fan would fill in the doorway of a wall that is drawn as one concave face.
"""

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geom.meshes.primitives import fill
from geom.meshes.reading import check_triangles
from geom.rays.shapes import Floats


def picked(points: Floats, indices: ArrayLike) -> Floats:
    """`points[indices]`, except that a negative index is an error too."""
    numbers = np.asarray(indices, np.int64)
    if numbers.size and not 0 <= numbers.min() <= numbers.max() < len(points):
        raise ValueError("it has faces whose corners it does not list")
    return points[numbers]


def triangulated(corners: Floats, sides: ArrayLike) -> Floats:
    """(n, 3, 3), from the (m, 3) corners of faces laid end to end, and each face's count."""
    counts = np.asarray(sides, np.int64)
    check_triangles(int((counts - 2).clip(0).sum()))
    starts = np.cumsum(counts) - counts
    sizes = np.unique(counts[counts >= 3])
    groups = (corners[starts[counts == size, None] + np.arange(size)] for size in sizes)
    return np.concatenate([np.empty((0, 3, 3)), *map(_cut, groups)])


def _cut(faces: Floats) -> Floats:
    """Triangles from (n, sides, 3) faces."""
    fan = [(0, i, i + 1) for i in range(1, faces.shape[1] - 1)]
    triangles = faces[:, fan]
    with np.errstate(invalid="ignore", over="ignore"):
        spokes = triangles[:, :, 1:] - triangles[:, :, :1]
        normals = np.cross(spokes[:, :, 0], spokes[:, :, 1])
        overall = normals.sum(axis=1)
        folds_back = (np.einsum("nti,ni->nt", normals, overall) < 0).any(axis=1)
    concave = map(_cut_concave, faces[folds_back], overall[folds_back], triangles[folds_back])
    return np.concatenate([triangles[~folds_back].reshape(-1, 3, 3), *concave])


def _cut_concave(face: Floats, normal: Floats, fan: Floats) -> Floats:
    flat = np.delete(face, np.abs(normal).argmax(), axis=1)
    if not np.isfinite(flat).all():
        return fan
    # Mending also opens the keyhole cut by which one face goes round a window.
    outline = shapely.make_valid(shapely.Polygon(flat), method="structure", keep_collapsed=False)
    corner_at = {tuple(point): corner for point, corner in zip(flat.tolist(), face, strict=True)}
    try:
        corners = [corner_at[x, y] for x, y in fill(outline).reshape(-1, 2)]
    except KeyError:  # It crosses itself, so it has no one meaning.
        return fan
    return np.reshape(corners, (-1, 3, 3))
