"""Reads the faces of a Wavefront OBJ."""

import re

import numpy as np
from numpy.typing import NDArray

from geom.core.errors import BadMesh, quote
from geom.core.held_files import AnyFile
from geom.meshes.polygons import picked, triangulated
from geom.meshes.reading import AGAIN, Mesh, Unread, check_triangles, plain_text

_COMMENT = re.compile(r"#.*")
_TEXTURE_AND_NORMAL = re.compile(r"(?<=\d)/[-/\d]*")
_UNREAD = {
    "surf": Unread("free-form surfaces (surf)", "Export it as a polygon mesh, not as NURBS."),
    "call": Unread("another file included in it (call)", "Export it as one file."),
}
_CUT_OFF = Unread(
    "the rest of a face that seems cut off at its end",
    f"{AGAIN} If it is whole, add a line break after its last line.",
)


def read_obj(data: bytes, path: AnyFile) -> Mesh:
    text = plain_text(data)
    check_triangles(text.count("\nf "))
    statements = _TEXTURE_AND_NORMAL.sub("", _COMMENT.sub("", text).replace("\\\n", " "))
    coordinates: list[float] = []
    indices: list[int] = []
    sides, unread = [], {}
    for number, line in enumerate(statements.split("\n"), 1):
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
                indices += face
                sides.append(len(face))
            elif kind in _UNREAD:
                unread[kind] = _UNREAD[kind]
        except (ValueError, IndexError):
            problem = f"is damaged or cut off at line {number}, {quote(line)}"
            raise BadMesh(f"{quote(path.name)} {problem}. Export it again.") from None
    points, corners = np.reshape(coordinates, (-1, 3)), np.array(indices, np.int64) - 1
    triangles = triangulated(picked(points, corners), sides)
    if _seems_cut_off(text.rpartition("\n")[2], corners, sides, len(points)):
        unread["f"] = _CUT_OFF
    return Mesh(triangles, tuple(unread.values()))


def _seems_cut_off(last: str, corners: NDArray[np.int64], sides: list[int], points: int) -> bool:
    """OBJ has no end mark, and some whole files lack the last line break, so this takes signs."""
    kind, *values = last.split() or [""]
    if kind != "f" or "#" in last or not sides or len(values) != sides[-1]:
        return False
    if re.sub(r"-?\d+", "0", values[-1]) != re.sub(r"-?\d+", "0", values[-2]):
        return True
    lacks_digit = values[-1].isdigit() and int(values[-1]) * 10 <= points
    lacks_corner = len(sides) > 1 and sides[-1] < sides[-2]
    lacks_faces = len(np.unique(corners)) < points
    return (lacks_digit or lacks_corner or lacks_faces) and _ends_open(corners, sides)


def _ends_open(corners: NDArray[np.int64], sides: list[int]) -> bool:
    """Whether the edge that closes the last face belongs to no other face."""
    ends, following = np.cumsum(sides), np.roll(corners, -1)
    following[ends - 1] = corners[ends - sides]
    edges = np.sort([corners, following], axis=0)
    return bool((edges == edges[:, -1:]).all(axis=0).sum() == 1)
