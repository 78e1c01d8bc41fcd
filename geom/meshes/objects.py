"""Takes a mesh from trimesh or pyvista, as a PLY file that the scene holds."""

import hashlib
import sys
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from geom.core.errors import BadMesh
from geom.core.held_files import HeldFile
from geom.meshes.reading import check_triangles

_KINDS = ("trimesh", "Trimesh"), ("trimesh", "Scene"), ("pyvista", "PolyData")
_HELD = WeakValueDictionary[str, HeldFile]()
"""So that many pieces which are given one mesh share one copy."""


def is_mesh_object(value: object) -> bool:
    """A library that has not been imported has made no object, and is slow to import."""
    kinds = (getattr(sys.modules.get(module), name, ()) for module, name in _KINDS)
    return isinstance(value, tuple(kinds))


def refuse_other_objects(value: object) -> None:
    if type(value).__module__.partition(".")[0] in dict(_KINDS):
        kinds = ", ".join(map(".".join, _KINDS))
        raise BadMesh(f"a {type(value).__name__} will not do as a mesh. Give one of {kinds}.")


def held_copy(mesh: Any) -> HeldFile:
    import trimesh

    points, faces = _points_and_faces(mesh)
    if not len(faces):
        raise BadMesh(f"this {type(mesh).__name__} has no faces. Give a mesh that has a surface.")
    check_triangles(len(faces))
    name = f"files/mesh-{hashlib.sha256(points.tobytes() + faces.tobytes()).hexdigest()[:16]}.ply"
    if not (held := _HELD.get(name)):
        content = trimesh.exchange.ply.export_ply(trimesh.Trimesh(points, faces, process=False))
        held = _HELD[name] = HeldFile({name: content}, name)
    return held


def _points_and_faces(mesh: Any) -> tuple[Any, Any]:
    if hasattr(mesh, "triangulate"):
        mesh = mesh.triangulate()
        return np.asarray(mesh.points, np.float64), np.asarray(mesh.regular_faces, np.int64)
    mesh = mesh.to_mesh() if hasattr(mesh, "graph") else mesh
    return np.asarray(mesh.vertices, np.float64), np.asarray(mesh.faces, np.int64)
