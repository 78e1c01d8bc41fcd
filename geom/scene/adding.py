"""Puts new items on a board, within the limits and each with an id of its own."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from geom.core import limits
from geom.core.errors import DuplicateId, inside, quote
from geom.rays.shapes import Shape
from geom.scene.contents import SPLIT, SceneForm
from geom.scene.item import ItemForm
from geom.scene.models.model import Model
from geom.scene.models.sides import refuse_near_misses
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.region import Region
from geom.scene.terrain import Terrain, TerrainForm

_FEW_TRIANGLES = limits.TRIANGLES // limits.PIECES  # Pieces this plain need no counting.

F = TypeVar("F", bound=ItemForm)
T = TypeVar("T")


def added(packed: PackedScene, form: SceneForm) -> PackedScene:
    """With the form's pieces, models and regions after its own."""
    _refuse_too_many(packed, form)
    terrain = packed.terrain
    old: list[Model | Region] = [*packed.models, *packed.regions.values()]
    refuse_near_misses([item.form for item in old], form.models, form.regions)
    taken = {*terrain.by_id, *packed.seats, *packed.regions}
    taken |= {opening.id for piece in terrain.pieces for opening in piece.openings}
    shapes = {piece.placed.shape for piece in terrain.pieces if piece.placed}
    pieces = _made("terrain", form.terrain, partial(_counted, shapes), taken)
    _claim_openings(pieces, taken)
    models = _made("models", form.models, Model, taken)
    regions = _made("regions", form.regions, Region, taken)
    return PackedScene(
        PackedTerrain([*terrain.pieces, *pieces]) if pieces else terrain,
        [*packed.models, *models],
        {**packed.regions, **{region.id: region for region in regions}},
    )


def _refuse_too_many(packed: PackedScene, form: SceneForm) -> None:
    for key, count, most in (
        ("terrain", len(packed.terrain.pieces) + len(form.terrain), limits.PIECES),
        ("models", len(packed.models) + len(form.models), limits.MODELS),
        ("regions", len(packed.regions) + len(form.regions), limits.REGIONS),
    ):
        limits.check(count, most, "items", SPLIT, key)


def _made(key: str, given: Sequence[F], make: Callable[[F], T], taken: set[str]) -> list[T]:
    made = []
    for i, form in enumerate(given):
        with inside(key, i):
            _claim(form.id, taken)
            made.append(make(form))
    return made


def _counted(shapes: set[Shape], form: TerrainForm) -> Terrain:
    piece = Terrain(form)
    if piece.placed and len(piece.placed.shape.triangles) > _FEW_TRIANGLES:
        shapes.add(piece.placed.shape)
        total = sum(len(shape.triangles) for shape in shapes)
        limits.check(total, limits.TRIANGLES, "triangles", "Simplify the meshes.")
    return piece


def _claim_openings(pieces: Sequence[Terrain], taken: set[str]) -> None:
    for i, piece in enumerate(pieces):
        for hole, opening in zip(piece.form.solid.holes(), piece.openings, strict=True):
            with inside("terrain", i, piece.form.solid_key, hole.key, hole.number):
                _claim(opening.id, taken)


def _claim(id: str, taken: set[str]) -> None:
    if id in taken:
        raise DuplicateId(f"the id {quote(id)} is already taken. Rename one.", "id")
    taken.add(id)
