"""Reads an STL, binary or text."""

import re
import struct

import numpy as np

from geom.core.errors import BadMesh, quote
from geom.core.held_files import AnyFile
from geom.meshes.polygons import triangulated
from geom.meshes.reading import AGAIN, Mesh, Unread, check_triangles, plain_text

_HEADER = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])
_NAMED = re.compile(r"solid.*")
"""The rest of the line, after `solid` or `endsolid`, is a name."""
_VERTEX = re.compile(r"vertex\s*(\S+)\s+(\S+)\s+(\S+)")
_UNCOUNTED = Unread("more triangles than its header counts", AGAIN)


def read_stl(data: bytes, path: AnyFile) -> Mesh:
    """A binary one may start with "solid" too, so only its length tells the two apart."""
    name = quote(path.name)
    if len(data) < _HEADER:
        return _text(plain_text(data), name)
    (promised,) = struct.unpack_from("<I", data, _HEADER - 4)
    held = (len(data) - _HEADER) // _FACET.itemsize
    is_wide_text = b"s\0o\0l\0i\0d" in data[:_HEADER].lower() and b"f\0a\0c\0e\0t" in data.lower()
    if held >= promised and not is_wide_text:
        return _binary(data, promised)
    if b"\0" in data[:1024] and not is_wide_text:
        raise BadMesh(f"{name} is cut off: it holds {held:,} of {promised:,} triangles. {AGAIN}")
    return _text(plain_text(data), name)


def _binary(data: bytes, count: int) -> Mesh:
    check_triangles(count)
    triangles = np.frombuffer(data, _FACET, count, _HEADER)["corners"].astype(np.float64)
    rest = data[_HEADER + count * _FACET.itemsize :]
    has_more = len(rest) % _FACET.itemsize == 0 and len(set(rest[:1024])) > 2  # Not padding.
    return Mesh(triangles, (_UNCOUNTED,) if has_more else ())


def _text(text: str, name: str) -> Mesh:
    text = _NAMED.sub("solid", text.lower())
    solids, end, rest = text.rpartition("endsolid")
    if not end or re.search(r"\n\s*(solid|facet)", rest[:1024]):
        raise BadMesh(f'{name} is cut off, or is not an STL: it lacks its "endsolid". {AGAIN}')
    check_triangles(solids.count("endfacet"))
    sides = [facet.count("vertex") for facet in solids.split("facet")]
    corners = np.array(_VERTEX.findall(solids), np.float64).reshape(-1, 3)
    if len(corners) != sum(sides) or {1, 2} & set(sides):
        raise ValueError("a facet lacks a corner")
    return Mesh(triangulated(corners, sides))
