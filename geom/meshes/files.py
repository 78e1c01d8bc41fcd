"""Reads STL, OBJ, PLY, glTF, GLB and 3MF files into triangles, each with its own reader."""

import functools
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from geom.core.errors import BadMesh, GeomError, quote, suggest
from geom.core.held_files import AnyFile, version_of
from geom.meshes import assets
from geom.meshes.gltf import in_one_file, read_gltf
from geom.meshes.gltf_data import GltfData
from geom.meshes.obj import read_obj
from geom.meshes.ply import read_ply
from geom.meshes.reading import AGAIN, Mesh, contents
from geom.meshes.stl import read_stl
from geom.meshes.three_mf import read_3mf


class Convention(NamedTuple):
    read: Callable[[bytes, AnyFile], Mesh]
    units: str
    up: str


CONVENTIONS = {
    ".stl": Convention(read_stl, "mm", "z"),
    ".ply": Convention(read_ply, "mm", "z"),
    ".obj": Convention(read_obj, "mm", "y"),
    ".glb": Convention(read_gltf, "m", "y"),
    ".gltf": Convention(read_gltf, "m", "y"),
    ".3mf": Convention(read_3mf, "mm", "z"),
}


def read_mesh(path: AnyFile) -> tuple[Mesh, Convention]:
    """The mesh as the file has it, and the units and up axis to assume."""
    name, suffix = quote(path.name), path.suffix.lower()
    if suffix not in CONVENTIONS:
        raise BadMesh(f"{name} is not a kind of mesh that geom reads. {suggest('', CONVENTIONS)}")
    usual, data = CONVENTIONS[suffix], contents(path)
    try:
        with np.errstate(all="ignore"):
            mesh = usual.read(data, path) if data else Mesh(np.empty((0, 3, 3)))
    except GeomError:
        raise
    except Exception as error:  # A damaged file can lead a parser to raise anything.
        detail = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        problem = f"is damaged, or is not {suffix[1:].upper()} ({quote(detail)})"
        raise BadMesh(f"{name} {problem}. {AGAIN}") from None
    if mesh.unread and not np.ptp(mesh.triangles, axis=1).any():
        raise BadMesh(mesh.unread[0].said_of(name))
    if not len(mesh.triangles):
        raise BadMesh(f"{name} holds no triangles: it is empty, cut off or only points. {AGAIN}")
    if not np.isfinite(mesh.triangles).all():
        raise BadMesh(f"{name} has corners that are not numbers. {AGAIN}")
    return mesh, usual._replace(units=mesh.units or usual.units)


def side_files(path: AnyFile) -> list[AnyFile]:
    """The other files that a mesh keeps its data in. Only a glTF has any."""
    found, is_gltf = [], path.suffix.lower() in (".gltf", ".glb")
    for name in _side_paths(path, version_of(path)) if is_gltf else ():
        with suppress(GeomError):  # The geometry may not need it.
            found.append(assets.find(name, path.parent))
    return found


@functools.lru_cache(maxsize=64)
def _side_paths(path: AnyFile, version: object) -> list[str]:
    try:
        return GltfData(contents(path), path).side_paths()
    except Exception:  # `read_mesh` says what is wrong with it.
        return []


def self_contained(path: AnyFile) -> bytes:
    """The content of a file that a scene names, made to need no other."""
    return in_one_file(contents(path), path) if side_files(path) else contents(path)
