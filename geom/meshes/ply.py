"""Reads the faces of a PLY, binary or text."""

import re
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.core.errors import BadMesh, quote
from geom.core.held_files import AnyFile
from geom.meshes.polygons import picked, triangulated
from geom.meshes.reading import AGAIN, Mesh, Unread, check_triangles, plain_text

_TYPES = {
    name: code
    for code, names in {
        "b": "char int8",
        "B": "uchar uint8",
        "h": "short int16",
        "H": "ushort uint16",
        "i": "int int32",
        "I": "uint uint32",
        "q": "int64",
        "Q": "uint64",
        "e": "float16",
        "f": "float float32",
        "d": "double float64",
    }.items()
    for name in names.split()
}
_BINARY = re.compile(rb"(?i)[\r\n]\s*format\s+binary_(little|big)_endian")
_END_OF_HEADER = r"[\r\n][ \t]*end_header[ \t]*(?:\r?\n|\r|\Z)"
_STRIPS = Unread("triangle strips (tristrips)", "Export it with plain faces.")


class _Property(NamedTuple):
    name: str
    type: str
    length_type: str | None
    """Only a list has one."""


class _Element(NamedTuple):
    name: str
    rows: int
    properties: list[_Property]


class _Column(NamedTuple):
    """One property of every row: the values end to end, and how many each row has."""

    values: NDArray[Any]
    lengths: NDArray[Any]


_Table = dict[str, _Column]


def read_ply(data: bytes, path: AnyFile) -> Mesh:
    try:
        tables = dict(_tables(data))
    except (EOFError, struct.error):
        problem = "is cut off: it holds less than its header lists"
        raise BadMesh(f"{quote(path.name)} {problem}. {AGAIN}") from None
    unread = (_STRIPS,) if tables.get("tristrips") else ()
    if not (faces := tables.get("face")):
        return Mesh(np.empty((0, 3, 3)), unread)
    points = np.column_stack([tables["vertex"][axis].values for axis in "xyz"]).astype(np.float64)
    named = [faces[name] for name in ("vertex_indices", "vertex_index") if name in faces]
    (indices, sides), *_ = named or faces.values()
    return Mesh(triangulated(picked(points, indices), sides), unread)


def _tables(data: bytes) -> Iterator[tuple[str, _Table]]:
    """Each element that has rows. Whatever follows the last is no part of the mesh."""
    end = re.search(_END_OF_HEADER.encode(), data)
    if end and (binary := _BINARY.search(data, 0, end.start())):
        order, start = "<" if binary[1].lower() == b"little" else ">", end.end()
        for element in _elements(plain_text(data[:start])):
            table, start = _binary_table(data, start, element, order)
            yield element.name, table
        return
    header, *body = re.split(_END_OF_HEADER, plain_text(data), maxsplit=1)
    if not body:
        raise EOFError
    lines, start = [*filter(str.strip, body[0].split("\n"))], 0
    for element in _elements(header):
        yield element.name, _text_table(lines[start : start + element.rows], element)
        start += element.rows


def _elements(header: str) -> list[_Element]:
    elements: list[_Element] = []
    for line in header.split("\n"):
        match line.split():
            case ["element", name, rows]:
                elements.append(_Element(name, int(rows), []))
                check_triangles(int(rows) if name == "face" else 0)
            case ["property", "list", length, kind, name, *_]:
                elements[-1].properties.append(_Property(name, _TYPES[kind], _TYPES[length]))
            case ["property", kind, name, *_]:
                elements[-1].properties.append(_Property(name, _TYPES[kind], None))
    return [element for element in elements if element.rows > 0 and element.properties]


def _text_table(lines: list[str], element: _Element) -> _Table:
    if len(lines) < element.rows:
        raise EOFError
    rows = [line.split() for line in lines]
    words = np.array([word for row in rows for word in row], np.float64)
    widths = np.array([*map(len, rows)])
    ends = np.cumsum(widths)
    places, table = ends - widths, {}
    for name, kind, length_type in element.properties:
        lengths = np.ones(len(rows), np.int64)
        if length_type:
            if (places >= ends).any():
                raise EOFError
            lengths, places = words[places].astype(np.int64), places + 1
        if (lengths > ends - places).any():
            raise EOFError
        firsts = np.repeat(places - (np.cumsum(lengths) - lengths), lengths)
        values = words[firsts + np.arange(len(firsts))]
        table[name] = _Column(values.astype(kind) if kind == "f" else values, lengths)
        places = places + lengths
    return table


def _binary_table(data: bytes, start: int, element: _Element, order: str) -> tuple[_Table, int]:
    """The table, and where it ends. If every row is laid out as the first, it is read at once."""
    first, end = _rows(data, start, element._replace(rows=1), order)
    end = start + (end - start) * element.rows
    fields: list[Any] = []
    for name, kind, length_type in element.properties:
        if length_type:
            fields.append((f"{name} length", order + length_type))
        fields.append((name, order + kind, (len(first[name].values),)))
    lists = [each.name for each in element.properties if each.length_type]
    if end <= len(data):
        rows = np.frombuffer(data, np.dtype(fields), element.rows, start)
        if all((rows[f"{name} length"] == first[name].lengths).all() for name in lists):
            return {
                name: _Column(rows[name].ravel(), lengths.repeat(element.rows))
                for name, (_, lengths) in first.items()
            }, end
    if not lists:
        raise EOFError
    return _rows(data, start, element, order)


def _rows(data: bytes, start: int, element: _Element, order: str) -> tuple[_Table, int]:
    columns: list[tuple[list[float], list[int]]] = [([], []) for _ in element.properties]
    for _ in range(element.rows):
        for each, (values, lengths) in zip(element.properties, columns, strict=True):
            length = 1
            if each.length_type:
                (length,) = struct.unpack_from(order + each.length_type, data, start)
                start += struct.calcsize(order + each.length_type)
            layout = f"{order}{length}{each.type}"
            values += struct.unpack_from(layout, data, start)
            lengths.append(length)
            start += struct.calcsize(layout)
    return {
        each.name: _Column(np.array(values), np.array(lengths))
        for each, (values, lengths) in zip(element.properties, columns, strict=True)
    }, start
