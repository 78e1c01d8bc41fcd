"""What the readers of mesh files share."""

from pathlib import Path
from typing import NamedTuple

from geom.core import limits
from geom.core.errors import BadMesh, quote
from geom.core.held_files import AnyFile
from geom.core.text import UNICODE, decoded
from geom.rays.shapes import Floats

AGAIN = "Export or download it again."


class Unread(NamedTuple):
    """Something in a file that bears on its shape, and that is not read."""

    feature: str
    remedy: str

    def said_of(self, name: str) -> str:
        return f"{name} has {self.feature}, which geom does not read. {self.remedy}"


class Mesh(NamedTuple):
    triangles: Floats
    """(n, 3, 3), in the file's own units and axes."""
    unread: tuple[Unread, ...] = ()
    units: str | None = None
    """If the file declares them."""


def contents(path: AnyFile) -> bytes:
    try:
        if isinstance(path, Path):  # A zip checks its own.
            check_bytes(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise BadMesh(f"cannot read {quote(path.name)}: {error.strerror}.") from None


def plain_text(data: bytes) -> str:
    """With Unix line ends. Only names and comments go beyond ASCII, so no byte is an error."""
    return decoded(data, UNICODE, "replace").replace("\r\n", "\n").replace("\r", "\n")


def check_triangles(count: int) -> None:
    limits.check(count, limits.TRIANGLES, "triangles", "Simplify the mesh.")


def check_bytes(count: int) -> None:
    limits.check(count, limits.MESH_BYTES, "bytes of mesh", "Simplify it.")
