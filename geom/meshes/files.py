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
from zipfile import ZipFile

import numpy as np

from geom.core import limits
from geom.core.errors import BadMesh, GeomError, TooLarge, quote, suggest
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

AGAIN = "Export or download it again."
_WIDE_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_STL_HEADER = 84
_STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])


def read_mesh(path: Path) -> tuple[Floats, Convention]:
    """(n, 3, 3) triangles as the file has them, and the units and up axis to assume."""
    name, suffix = quote(path.name), path.suffix.lower()
    if suffix not in CONVENTIONS:
        raise BadMesh(f"{name} is not a kind of mesh that geom reads. {suggest('', CONVENTIONS)}")
    data = contents(path)
    triangles, declared = _parse(data, path)
    if not len(triangles):
        raise BadMesh(f"{name} holds no triangles: it is empty, cut off or only points. {AGAIN}")
    if not np.isfinite(triangles).all():
        raise BadMesh(f"{name} has corners that are not numbers. {AGAIN}")
    usual = CONVENTIONS[suffix]
    return triangles, usual._replace(units=declared) if declared and suffix == ".3mf" else usual


def _parse(data: bytes, path: Path) -> tuple[Floats, str | None]:
    name, suffix = quote(path.name), path.suffix.lower()
    if suffix == ".obj" or not data:
        data = plain_text(data)
        _refuse_too_many(data.count(b"\nf "))
        return read_obj(data.decode(), name), None
    if suffix == ".stl":
        if (triangles := _binary_stl(data, name)) is not None:
            return triangles, None
        data = _text_stl(plain_text(data), name)
    elif suffix == ".ply":
        data = _whole_ply(data, name)
    return _through_trimesh(data, path)


def _refuse_too_many(triangles: int) -> None:
    limits.check(triangles, limits.TRIANGLES, "triangles", "Simplify the mesh.")


def _refuse_too_large(size: int) -> None:
    limits.check(size, limits.MESH_BYTES, "bytes of mesh", "Simplify it.")


def _binary_stl(data: bytes, name: str) -> Floats | None:
    """The triangles, or None if the file is text. Reading it here saves importing trimesh, and
    tells a binary file that is cut off from a text one, even if both start with "solid"."""
    if len(data) < _STL_HEADER or data.startswith(_WIDE_MARKS):
        return None
    (promised,) = struct.unpack_from("<I", data, _STL_HEADER - 4)
    held = (len(data) - _STL_HEADER) // _STL_FACET.itemsize
    if held >= promised:
        _refuse_too_many(promised)
        with np.errstate(invalid="ignore"):
            facets = np.frombuffer(data, _STL_FACET, promised, _STL_HEADER)
            return facets["corners"].astype(np.float64)
    if b"\0" in data[:1024]:
        raise BadMesh(f"{name} is cut off: it holds {held:,} of {promised:,} triangles. {AGAIN}")
    return None


def _text_stl(text: bytes, name: str) -> bytes:
    """Refuse a text STL that is cut off. trimesh would silently read just its whole solids."""
    _, end, rest = text.lower().rpartition(b"endsolid")
    if not end or re.search(rb"\n\s*(solid|facet)", rest[:1024]):
        raise BadMesh(f'{name} is cut off, or is not an STL: it lacks its "endsolid". {AGAIN}')
    return text


def _whole_ply(data: bytes, name: str) -> bytes:
    """Refuse a text PLY that is cut off. trimesh would silently read just the faces it has."""
    if faces := re.search(rb"element\s+face\s+(\d{1,18})", data[:4096]):
        _refuse_too_many(int(faces[1]))
    if b"format ascii" not in plain_text(data[:1024]):
        return data
    text = b"".join(row for row in plain_text(data).splitlines(keepends=True) if row.strip())
    header, _, body = text.partition(b"end_header")
    rows = body.strip().splitlines()
    elements = re.findall(rb"(?m)^element\s+\S+\s+(\d{1,18})((?:.*\n(?!element))*.*)", header)
    last = 0
    for count, properties in elements:
        last += int(count)
        if len(rows) < last or (int(count) and _is_short_row(rows[last - 1], properties)):
            raise BadMesh(f"{name} is cut off: it holds less than its header lists. {AGAIN}")
    return text


def _is_short_row(row: bytes, properties: bytes) -> bool:
    values, needed = row.split(), 0
    for kind in re.findall(rb"(?m)^property\s+(\S+)", properties):
        length = values[needed] if kind == b"list" and needed < len(values) else b""
        needed += 1 + (int(length[:18]) if length.isdigit() else 0)
    return len(values) < needed


def _through_trimesh(data: bytes, path: Path) -> tuple[Floats, str | None]:
    import trimesh

    kind = path.suffix.lower()[1:]
    data = plain_text(data) if kind == "gltf" else data
    try:
        if kind == "gltf":
            json.loads(data)  # Given broken JSON, trimesh reads any model.gltf beside it instead.
        if kind == "3mf":
            _refuse_too_large(sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()))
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
                    _refuse_too_many(total)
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
        raise BadMesh(f"{quote(path.name)} {problem}. {AGAIN}") from None


class _Companions:
    """Gives trimesh the files that a glTF refers to, through `assets.find`. It fetches no URL."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, name: str) -> bytes:
        return contents(assets.find(unquote(name), self._folder))

    __getitem__ = get


def contents(path: Path) -> bytes:
    try:
        _refuse_too_large(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise BadMesh(f"cannot read {quote(path.name)}: {error.strerror}.") from None


def plain_text(data: bytes) -> bytes:
    """UTF-8 with Unix line ends and no byte-order mark. Only names and comments go beyond ASCII."""
    text = data.decode("utf-16" if data.startswith(_WIDE_MARKS) else "utf-8-sig", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").encode()
