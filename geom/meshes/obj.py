"""Reads the faces of a Wavefront OBJ.

trimesh cuts every face into a fan, which fills in the doorway of a wall drawn as one concave face.
"""

from collections import defaultdict

import numpy as np
import shapely

from geom.errors import BadMesh, quote
from geom.meshes.primitives import fill
from geom.rays.shapes import Floats


def read_obj(text: str, name: str) -> Floats:
    """(n, 3, 3) triangles."""
    vertices: list[tuple[float, float, float]] = []
    faces: dict[int, list[list[int]]] = defaultdict(list)
    joined = text.replace("\\\n", " ")
    for number, line in enumerate(joined.split("\n"), 1):
        kind, *values = line.partition("#")[0].split() or [""]
        try:
            if kind == "v":
                vertices.append((float(values[0]), float(values[1]), float(values[2])))
            elif kind == "f":
                face = [int(value.partition("/")[0]) for value in values]
                if len(face) < 3 or 0 in face:
                    raise IndexError
                faces[len(face)].append([i - 1 if i > 0 else len(vertices) + i for i in face])
        except (ValueError, IndexError):
            problem = f"is damaged or cut off at line {number}, {quote(line)}"
            raise BadMesh(f"{name} {problem}. Export it again.") from None
    if any(not 0 <= i < len(vertices) for group in faces.values() for f in group for i in f):
        raise BadMesh(f"{name} has faces whose corners it does not list. Export it again.")
    corners = np.array(vertices)
    return np.concatenate([np.empty((0, 3, 3)), *(_cut(corners[f]) for f in faces.values())])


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
        return np.array([corner_at[x, y] for x, y in fill(outline).reshape(-1, 2)]).reshape(
            -1, 3, 3
        )
    except KeyError:  # It crosses itself, so it has no one meaning.
        return fan
