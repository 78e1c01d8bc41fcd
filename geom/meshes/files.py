"""Reads STL, OBJ, PLY, glTF, GLB and 3MF files into triangles, with node transforms applied."""

import codecs
import io
import json
import re
import struct
import warnings
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from geom import limits
from geom.errors import BadMesh, GeomError, TooLarge, quote, suggest
from geom.meshes import assets
from geom.meshes.obj import read_obj
from geom.rays.shapes import Floats


class Convention(NamedTuple):
    units: str
    up: str


CONVENTIONS = {
    ".stl": Convention("mm", "z"),
    ".ply": Convention("mm", "z"),
    ".obj": Convention("mm", "y"),
    ".glb": Convention("m", "y"),
    ".gltf": Convention("m", "y"),
    ".3mf": Convention("mm", "z"),
}

_AGAIN = "Export or download it again."
_STL_HEADER = 84
_STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])


def read_mesh(path: Path) -> tuple[Floats, Convention]:
    """(n, 3, 3) triangles as the file has them, and the units and up axis to assume."""
    name, suffix = quote(path.name), path.suffix.lower()
    if suffix not in CONVENTIONS:
        raise BadMesh(f"{name} is not a kind of mesh that geom reads. {suggest('', CONVENTIONS)}")
    data = _contents(path)
    triangles, declared = _parse(data, path)
    if not len(triangles):
        raise BadMesh(f"{name} holds no triangles: it is empty, cut off or only points. {_AGAIN}")
    if not np.isfinite(triangles).all():
        raise BadMesh(f"{name} has corners that are not numbers. {_AGAIN}")
    usual = CONVENTIONS[suffix]
    return triangles, usual._replace(units=declared) if declared and suffix == ".3mf" else usual


def _parse(data: bytes, path: Path) -> tuple[Floats, str | None]:
    name, suffix = quote(path.name), path.suffix.lower()
    if suffix == ".obj" or not data:
        return read_obj(_plain_text(data).decode(), name), None
    if suffix == ".stl" and (triangles := _binary_stl(data, name)) is not None:
        return triangles, None
    if suffix == ".ply" and _is_short_text_ply(data):
        raise BadMesh(f"{name} is cut off: it holds less than its header lists. {_AGAIN}")
    return _through_trimesh(data, path)


def _binary_stl(data: bytes, name: str) -> Floats | None:
    """None if the file is text. Reading it here spares the import of trimesh, and lets a file
    that is cut off be told from one whose header starts with "solid"."""
    if len(data) < _STL_HEADER or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return None
    (promised,) = struct.unpack_from("<I", data, _STL_HEADER - 4)
    held = (len(data) - _STL_HEADER) // _STL_FACET.itemsize
    if held >= promised:
        with np.errstate(invalid="ignore"):
            facets = np.frombuffer(data, _STL_FACET, promised, _STL_HEADER)
            return facets["corners"].astype(np.float64)
    if b"\0" in data[:1024]:
        raise BadMesh(f"{name} is cut off: it holds {held:,} of {promised:,} triangles. {_AGAIN}")
    if data.lower().count(b"endsolid") == 0:
        raise BadMesh(f'{name} is cut off, or is not an STL: it has no "endsolid". {_AGAIN}')
    return None


def _is_short_text_ply(data: bytes) -> bool:
    """trimesh would read the faces that are there, and say nothing of the rest."""
    header, _, body = data.partition(b"end_header")
    promised = sum(map(int, re.findall(rb"(?m)^element\s+\S+\s+(\d{1,18})", header)))
    return b"format ascii" in header and len(body.strip().splitlines()) < promised


def _through_trimesh(data: bytes, path: Path) -> tuple[Floats, str | None]:
    import trimesh

    kind = path.suffix.lower()[1:]
    data = _plain_text(data) if kind in ("stl", "gltf") else data
    try:
        if kind == "gltf":
            json.loads(data)  # Given broken JSON, trimesh reads any model.gltf beside it instead.
        with warnings.catch_warnings(action="ignore"):
            scene: Any = trimesh.load_scene(
                io.BytesIO(data),
                file_type=kind,
                resolver=_Companions(path.parent),  # type: ignore[arg-type]
                process=False,
                skip_materials=True,
            )
            parts, total = [np.empty((0, 3, 3))], 0
            for node in scene.graph.nodes_geometry:
                transform, key = scene.graph[node]
                if isinstance(mesh := scene.geometry[key], trimesh.Trimesh):
                    total += len(mesh.faces)
                    limits.check(total, limits.TRIANGLES, "triangles", "Simplify the mesh.")
                    corners = trimesh.transform_points(mesh.vertices, transform)
                    parts.append(corners[mesh.faces].reshape(-1, 3, 3))
            return np.concatenate(parts), scene.units
    except TooLarge:
        raise
    except GeomError as error:
        error.problem = f"{quote(path.name)} needs another file, but {error.problem}"
        raise
    except Exception as error:  # trimesh's parsers raise whatever a damaged file leads them to.
        problem = f"is damaged, or is not {kind.upper()} ({quote(str(error))})"
        raise BadMesh(f"{quote(path.name)} {problem}. {_AGAIN}") from None


class _Companions:
    """Gives trimesh the files that a glTF refers to, found as any other is. Nothing is fetched."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, name: str) -> bytes:
        return _contents(assets.find(unquote(name), self._folder))

    __getitem__ = get


def _contents(path: Path) -> bytes:
    try:
        limits.check(path.stat().st_size, limits.MESH_BYTES, "bytes of mesh", "Simplify it.")
        return path.read_bytes()
    except OSError as error:
        raise BadMesh(f"cannot read {quote(path.name)}: {error.strerror}.") from None


def _plain_text(data: bytes) -> bytes:
    """UTF-8 with no byte-order mark. Only names and comments are beyond ASCII."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_wide else "utf-8-sig", "replace").encode()
