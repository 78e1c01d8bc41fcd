"""Adds items to a scene, checking the size limits and that no id is used twice."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from geom.core import limits
from geom.core.errors import DuplicateId, inside, quote
from geom.rays.shapes import Shape
from geom.scene.item import F
from geom.scene.models.model import Model, ModelForm
from geom.scene.models.sides import refuse_near_misses
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.region import Region, RegionForm
from geom.scene.terrain import Terrain, TerrainForm

SPLIT = "Split the scene."
_FEW_TRIANGLES = limits.TRIANGLES // limits.PIECES  # Pieces this plain need no counting.

T = TypeVar("T")


def added(
    packed: PackedScene,
    new_pieces: Sequence[TerrainForm],
    new_models: Sequence[ModelForm],
    new_regions: Sequence[RegionForm],
) -> PackedScene:
    """A copy with the new items after its own."""
    for key, count, most in (
        ("terrain", len(packed.terrain.pieces) + len(new_pieces), limits.PIECES),
        ("models", len(packed.models) + len(new_models), limits.MODELS),
        ("regions", len(packed.regions) + len(new_regions), limits.REGIONS),
    ):
        limits.check(count, most, "items", SPLIT, key)
    terrain = packed.terrain
    old: list[Model | Region] = [*packed.models, *packed.regions.values()]
    refuse_near_misses([item.form for item in old], new_models, new_regions)
    taken = {*terrain.by_id, *packed.seats, *packed.regions}
    taken |= {opening.id for piece in terrain.pieces for opening in piece.openings}
    shapes = {piece.placed.shape for piece in terrain.pieces if piece.placed}
    pieces = _made("terrain", new_pieces, partial(_counted, shapes), taken)
    _claim_openings(pieces, taken)
    models = _made("models", new_models, Model, taken)
    regions = _made("regions", new_regions, Region, taken)
    return PackedScene(
        PackedTerrain([*terrain.pieces, *pieces]) if pieces else terrain,
        [*packed.models, *models],
        {**packed.regions, **{region.id: region for region in regions}},
    )


def _made(key: str, given: Sequence[F], make: Callable[[F], T], taken: set[str]) -> list[T]:
    made = []
    for i, form in enumerate(given):
        with inside(key, i):
            _claim(form.id, taken)
            made.append(make(form))
    return made


def _counted(shapes: set[Shape], form: TerrainForm) -> Terrain:
    """Make the piece, and refuse it if it takes the scene over the limit on triangles."""
    piece = Terrain(form)
    if piece.placed and len(piece.placed.shape.triangles) > _FEW_TRIANGLES:
        shapes.add(piece.placed.shape)
        total = sum(len(shape.triangles) for shape in shapes)
        limits.check(total, limits.TRIANGLES, "triangles", "Simplify the meshes.")
    return piece


def _claim_openings(pieces: Sequence[Terrain], taken: set[str]) -> None:
    for i, piece in enumerate(pieces):
        for hole, opening in zip(piece.solid_form.holes(), piece.openings, strict=True):
            with inside("terrain", i, piece.form.solid_key, hole.key, hole.number):
                _claim(opening.id, taken)


def _claim(id: str, taken: set[str]) -> None:
    if id in taken:
        raise DuplicateId(f"the id {quote(id)} is already taken. Rename one.", "id")
    taken.add(id)
