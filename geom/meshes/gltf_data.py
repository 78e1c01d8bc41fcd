"""The container of a glTF or GLB: its JSON, and the arrays that its accessors describe."""

import base64
import copy
import json
import struct
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from geom.core.errors import BadMesh, GeomError, TooLarge, quote
from geom.core.held_files import AnyFile
from geom.meshes import assets
from geom.meshes.reading import AGAIN, Unread, check_bytes, contents, plain_text
from geom.rays.shapes import Floats

Json = dict[str, Any]

DRACO = "KHR_draco_mesh_compression"
MESHOPT = "EXT_meshopt_compression", "KHR_meshopt_compression"
_COMPONENTS = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def extension(owner: Json, name: str) -> Json:
    return (owner.get("extensions") or {}).get(name) or {}


class GltfData:
    """A buffer is read only if the geometry needs it, and no URL is fetched."""

    def __init__(self, data: bytes, path: AnyFile) -> None:
        self._path, self._name = path, quote(path.name)
        self._is_glb = data.startswith(b"glTF")
        text, *self._chunks = self._split(data) if self._is_glb else [data]
        self.json: Json = json.loads(plain_text(text).rstrip("\0"))
        self._buffers: dict[int, bytes] = {}
        if str(self.json.get("asset", {}).get("version", "2")).startswith("1"):
            raise self._too_old()

    def item(self, kind: str, index: int) -> Json:
        if not 0 <= index < len(self.json.get(kind, ())):
            raise ValueError(f"it lacks {kind}[{index}]")
        found: Json = self.json[kind][index]
        return found

    def accessor(self, index: int) -> Floats:
        """(count, width), with sparse values put in, and normalised integers as fractions."""
        accessor = self.item("accessors", index)
        kind, width = _COMPONENTS[accessor["componentType"]], _WIDTHS[accessor["type"]]
        check_bytes(accessor["count"] * width * np.dtype(kind).itemsize)
        if "bufferView" in accessor:
            values = self._array(accessor, kind, accessor["count"], width).copy()
        else:
            values = np.zeros((accessor["count"], width), kind)
        if sparse := accessor.get("sparse"):
            index_kind = _COMPONENTS[sparse["indices"]["componentType"]]
            rows = self._array(sparse["indices"], index_kind, sparse["count"], 1)[:, 0]
            values[rows] = self._array(sparse["values"], kind, sparse["count"], width)
        return _as_floats(values, accessor)

    def primitive(self, primitive: Json) -> tuple[dict[str, Floats], Floats | None]:
        """The attributes that bear on its shape, and its indices if it has any."""
        wanted = {
            name: index
            for name, index in primitive["attributes"].items()
            if name.startswith(("POSITION", "JOINTS_", "WEIGHTS_"))
        }
        found: dict[str, Floats] = {}
        if packed := extension(primitive, DRACO):
            import DracoPy

            mesh = DracoPy.decode(bytes(self._view(packed["bufferView"])))
            indices = np.asarray(mesh.faces, np.float64)
            for name in wanted.keys() & packed["attributes"].keys():
                values = mesh.get_attribute_by_unique_id(packed["attributes"][name])["data"]
                found[name] = _as_floats(values, self.item("accessors", wanted.pop(name)))
        elif "indices" in primitive:
            indices = self.accessor(primitive["indices"])
        else:
            indices = None
        return found | {name: self.accessor(index) for name, index in wanted.items()}, indices

    def side_paths(self) -> list[str]:
        """Of its buffers that are in files of their own."""
        uris = (each.get("uri") for each in self.json.get("buffers", ()))
        return [unquote(uri) for uri in uris if _is_a_path(uri)]

    def in_one_file(self) -> bytes:
        """The same, with each side file that has been read written into it. No other is, since
        a buffer that the geometry does not need may name any file at all."""
        whole = copy.deepcopy(self.json)
        for index, content in self._buffers.items():
            if _is_a_path((buffer := whole["buffers"][index]).get("uri")):
                encoded = base64.b64encode(content).decode()
                buffer["uri"] = f"data:application/octet-stream;base64,{encoded}"
        text = json.dumps(whole).encode()
        if not self._is_glb:
            return text
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), *((b"BIN", c) for c in self._chunks)]
        body = b"".join(struct.pack("<I4s", len(chunk), kind) + chunk for kind, chunk in chunks)
        return struct.pack("<4s2I", b"glTF", 2, 12 + len(body)) + body

    def _split(self, data: bytes) -> list[bytes]:
        """The chunks of a GLB."""
        _, version, _ = struct.unpack_from("<3I", data)
        if version == 1:
            raise self._too_old()
        chunks: list[bytes] = []
        start = 12
        while start + 8 <= len(data):
            length, kind = struct.unpack_from("<I4s", data, start)
            if not chunks or kind == b"BIN\0":
                if start + 8 + length > len(data):
                    raise BadMesh(f"{self._name} is cut off. {AGAIN}")
                chunks.append(data[start + 8 : start + 8 + length])
            start += 8 + length
        return chunks

    def _too_old(self) -> BadMesh:
        return BadMesh(f"{self._name} is glTF 1, which geom does not read. Export it as glTF 2.")

    def _array(self, place: Json, kind: str, count: int, width: int) -> NDArray[Any]:
        view, size = self._view(place["bufferView"]), np.dtype(kind).itemsize
        stride = self.item("bufferViews", place["bufferView"]).get("byteStride") or size * width
        start = place.get("byteOffset", 0)
        if start < 0 or stride < 0 or start + stride * (count - 1) + size * width > len(view):
            raise ValueError("an accessor reaches beyond its buffer view")
        return np.ndarray((count, width), kind, view, start, (stride, size))

    def _view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        number, start = view["buffer"], view.get("byteOffset", 0)
        uri = self.item("buffers", number).get("uri") or ""
        for name in MESHOPT:
            if extension(view, name) and not uri:
                remedy = "Export it without compression, or with Draco."
                raise BadMesh(Unread(f"meshopt compression ({name})", remedy).said_of(self._name))
        if number not in self._buffers:
            self._buffers[number] = self._fetch(uri) if uri else self._chunk(number)
        held, end = len(self._buffers[number]), start + view["byteLength"]
        if held < end:
            what = f"needs {quote(unquote(uri))}, which is" if _is_a_path(uri) else "is"
            problem = f"{what} cut off: it holds {held:,} bytes of at least {end:,}"
            raise BadMesh(f"{self._name} {problem}. {AGAIN}")
        return memoryview(self._buffers[number])[start:end]

    def _chunk(self, number: int) -> bytes:
        place = sum(not buffer.get("uri") for buffer in self.json["buffers"][:number])
        return self._chunks[place] if place < len(self._chunks) else b""

    def _fetch(self, uri: str) -> bytes:
        if not _is_a_path(uri):
            return base64.b64decode(uri.partition("base64,")[2])
        try:
            return contents(assets.find(unquote(uri), self._path.parent))
        except TooLarge:
            raise
        except GeomError as error:
            needs = f"{self._name} needs another file, {quote(unquote(uri))}"
            error.problem = f"{needs}, but {error.problem}"
            raise


def _is_a_path(uri: str | None) -> bool:
    return bool(uri and "base64," not in uri)


def _as_floats(values: NDArray[Any], accessor: Json) -> Floats:
    if accessor.get("normalized") and values.dtype.kind in "iu":
        return np.asarray(np.maximum(values / np.iinfo(values.dtype).max, -1.0))
    return values.astype(np.float64)
