"""Warnings of meshes that were read only in part. They bear on every ruling in their scene."""

from geom.referee.answers import Caution
from geom.scene.scene import Scene, packed_scene
from geom.scene.solids.mesh_file import PartialShape


def partly_read(scene: Scene) -> list[Caution]:
    """One for each unread feature of each file, however many pieces and models use it."""
    packed = packed_scene(scene)

    def find() -> list[Caution]:
        shapes = [piece.placed.shape for piece in packed.terrain.pieces if piece.placed]
        figures = [model.figure for model in packed.listed]
        partial = (each for each in (*shapes, *figures) if isinstance(each, PartialShape))
        texts = dict.fromkeys(text for each in partial for text in each.unread)
        return [Caution("partly-read", text) for text in texts]

    return packed.keep(partly_read, find)
