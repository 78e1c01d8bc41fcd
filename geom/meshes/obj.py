"""Reads the faces of a Wavefront OBJ.

trimesh cuts every face into a fan, which fills in the doorway of a wall drawn as one concave face.
"""

import re
from collections import defaultdict

import numpy as np
import shapely

from geom.core.errors import BadMesh, quote
from geom.meshes.primitives import fill
from geom.rays.shapes import Floats

_NOT_NEEDED = re.compile(r"#.*|(?<=\d)/[-/\d]*")
"""Comments, and the numbers of textures and normals."""


def read_obj(text: str, name: str) -> Floats:
    """(n, 3, 3) triangles."""
    coordinates: list[float] = []
    faces: dict[int, list[int]] = defaultdict(list)  # By number of sides, end to end.
    for number, line in enumerate(_NOT_NEEDED.sub("", text.replace("\\\n", " ")).split("\n"), 1):
        kind, *values = line.split() or [""]
        try:
            if kind == "v":
                coordinates += float(values[0]), float(values[1]), float(values[2])
            elif kind == "f":
                face = [*map(int, values)]
                if len(face) < 3 or 0 in face:
                    raise IndexError
                if "-" in line:
                    face = [i if i > 0 else len(coordinates) // 3 + i + 1 for i in face]
                faces[len(face)] += face
        except (ValueError, IndexError):
            problem = f"is damaged or cut off at line {number}, {quote(line)}"
            raise BadMesh(f"{name} {problem}. Export it again.") from None
    corners = np.reshape(coordinates, (-1, 3))
    if any(min(group) < 1 or max(group) > len(corners) for group in faces.values()):
        raise BadMesh(f"{name} has faces whose corners it does not list. Export it again.")
    groups = (corners[np.reshape(group, (-1, sides)) - 1] for sides, group in faces.items())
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
