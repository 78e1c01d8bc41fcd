"""Puts new items on a board, within the limits and each with an id of its own."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from geom import limits
from geom.errors import DuplicateId, inside, quote
from geom.rays.shapes import Shape
from geom.scene.board import Board
from geom.scene.form import SPLIT, SceneForm
from geom.scene.ground import Ground
from geom.scene.item import ItemForm
from geom.scene.model import Model
from geom.scene.region import Region
from geom.scene.sides import refuse_near_misses
from geom.scene.terrain import Terrain, TerrainForm

_FEW_TRIANGLES = limits.TRIANGLES // limits.PIECES  # Pieces this plain need no counting.

F = TypeVar("F", bound=ItemForm)
T = TypeVar("T")


def added(board: Board, form: SceneForm) -> Board:
    """With the form's pieces, models and regions after its own."""
    _refuse_too_many(board, form)
    ground = board.ground
    old: list[Model | Region] = [*board.models, *board.regions.values()]
    refuse_near_misses([item.form for item in old], form.models, form.regions)
    taken = {*ground.by_id, *board.seats, *board.regions}
    taken |= {opening.id for piece in ground.pieces for opening in piece.openings}
    shapes = {piece.placed.shape for piece in ground.pieces if piece.placed}
    pieces = _made("terrain", form.terrain, partial(_counted, shapes), taken)
    _claim_openings(pieces, taken)
    models = _made("models", form.models, Model, taken)
    regions = _made("regions", form.regions, Region, taken)
    return Board(
        Ground([*ground.pieces, *pieces]) if pieces else ground,
        [*board.models, *models],
        {**board.regions, **{region.id: region for region in regions}},
    )


def _refuse_too_many(board: Board, form: SceneForm) -> None:
    for key, count, most in (
        ("terrain", len(board.ground.pieces) + len(form.terrain), limits.PIECES),
        ("models", len(board.models) + len(form.models), limits.MODELS),
        ("regions", len(board.regions) + len(form.regions), limits.REGIONS),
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
        holes = piece.form.structure.holes() if piece.form.structure else ()
        for hole, opening in zip(holes, piece.openings, strict=True):
            with inside("terrain", i, piece.form.solid_key, hole.key, hole.number):
                _claim(opening.id, taken)


def _claim(id: str, taken: set[str]) -> None:
    if id in taken:
        raise DuplicateId(f"the id {quote(id)} is already taken. Rename one.", "id")
    taken.add(id)
