"""Adds items to a scene, checking its size, its ids, and the spelling of sides and units."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import TypeVar

from geom.core import limits, stopping
from geom.core.errors import BadValue, DuplicateId, inside, quote
from geom.core.parsing import folded
from geom.rays.shapes import Shape
from geom.scene.item import F
from geom.scene.models.model import Model, ModelForm
from geom.scene.models.transports import transports_of
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.region import Region, RegionForm
from geom.scene.terrain import Terrain, TerrainForm

SPLIT = "Split the scene."
_FEW_TRIANGLES = limits.TRIANGLES // limits.PIECES  # Pieces this plain need no counting.

T = TypeVar("T")
_Spellings = dict[tuple[str | None, ...], str]


def added(
    packed: PackedScene,
    new_pieces: Sequence[TerrainForm],
    new_models: Sequence[ModelForm],
    new_regions: Sequence[RegionForm],
) -> PackedScene:
    """A copy with the new items after its own."""
    terrain = packed.terrain
    limits.check(len(terrain.pieces) + len(new_pieces), limits.PIECES, "items", SPLIT, "terrain")
    limits.check(len(packed.listed) + len(new_models), limits.MODELS, "items", SPLIT, "models")
    limits.check(len(packed.regions) + len(new_regions), limits.REGIONS, "items", SPLIT, "regions")
    old: list[Model | Region] = [*packed.listed, *packed.regions.values()]
    _refuse_near_misses([item.form for item in old], new_models, new_regions)
    taken = {*terrain.by_id, *packed.by_id, *packed.regions}
    taken |= {opening.id for piece in terrain.pieces for opening in piece.openings}
    shapes = {piece.placed.shape for piece in terrain.pieces if piece.placed}
    pieces = _made("terrain", new_pieces, partial(_counted, shapes), taken)
    _claim_openings(pieces, taken)
    models = _made("models", new_models, Model, taken)
    regions = _made("regions", new_regions, Region, taken)
    terrain = PackedTerrain([*terrain.pieces, *pieces]) if pieces else terrain
    by_id = {**packed.regions, **{region.id: region for region in regions}}
    packed = PackedScene(terrain, [*packed.listed, *models], by_id)
    for number, model in enumerate(models):
        with inside("models", number, "aboard"):
            transports_of(model, packed.by_id)
    return packed


def _made(key: str, given: Sequence[F], make: Callable[[F], T], taken: set[str]) -> list[T]:
    made = []
    for i, form in enumerate(given):
        stopping.check()
        with inside(key, i):
            _claim(form.id, taken)
            made.append(make(form))
    return made


def _counted(shapes: set[Shape], form: TerrainForm) -> Terrain:
    """Make the piece, and refuse it if it takes the scene over the limit on triangles."""
    piece = Terrain(form)
    if piece.placed and piece.placed.shape.count > _FEW_TRIANGLES:
        shapes.add(piece.placed.shape)
        total = sum(shape.count for shape in shapes)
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


def _refuse_near_misses(
    old: Iterable[ModelForm | RegionForm],
    models: Iterable[ModelForm],
    regions: Iterable[RegionForm],
) -> None:
    """Refuse a new side or unit that differs from another only in letter case, spacing or such.

    They are matched by name, so one typed two ways would turn a friend into an enemy."""
    seen: _Spellings = {}
    lists: dict[str, Iterable[ModelForm | RegionForm]] = {"models": models, "regions": regions}
    for form in old:
        _note_spellings(form, seen)
    for key, new in lists.items():
        for number, form in enumerate(new):
            with inside(key, number):
                _note_spellings(form, seen)


def _note_spellings(form: ModelForm | RegionForm, seen: _Spellings) -> None:
    unit = form.unit if isinstance(form, ModelForm) else None
    for key, name, within in ("side", form.side, None), ("unit", unit, form.side):
        if name and (first := seen.setdefault((key, within, _gist(name)), name)) != name:
            problem = f"{quote(name)} is nearly the {key} {quote(first)}"
            raise BadValue(f"{problem}. Type them exactly alike, or rename one.", key)


@lru_cache(maxsize=1024)
def _gist(name: str) -> str:
    return folded(unicodedata.normalize("NFKC", name).casefold()).strip('."\u201c\u201d')
