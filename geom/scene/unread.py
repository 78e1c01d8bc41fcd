"""Meshes that were read only in part. A scene that holds one gives no ruling."""

from collections.abc import Iterable

from geom.core.errors import BadMesh, quote
from geom.rays.shapes import Shape
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.solids.mesh_file import PartialShape


def refuse_partly_read(packed: PackedScene) -> None:
    if problems := partly_read(packed):
        raise BadMesh(problems[0])


def partly_read(packed: PackedScene) -> list[str]:
    """One sentence for each unread feature of each file, with the first item that uses it."""

    def of_pieces() -> list[str]:
        pieces = packed.terrain.pieces
        return _problems("piece", ((p.id, p.placed.shape) for p in pieces if p.placed))

    def find() -> list[str]:
        figures = ((model.id, model.figure) for model in packed.listed if model.figure)
        return packed.terrain.keep(partly_read, of_pieces) + _problems("model", figures)

    return packed.keep(partly_read, find)


def _problems(kind: str, shapes: Iterable[tuple[str, Shape]]) -> list[str]:
    users: dict[str, str] = {}
    for id, shape in shapes:
        for text in shape.unread if isinstance(shape, PartialShape) else ():
            users.setdefault(text, f"{kind} {quote(id)}")
    return [f"No ruling can be given with {user} in the scene: {t}" for t, user in users.items()]
