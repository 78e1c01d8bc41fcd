"""Where a model or a piece comes to rest when it is put down at a point of the plan."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import shapely

from geom.core.tolerances import CONTACT, SAME_LEVEL
from geom.meshes.footprints import without_holes
from geom.scene.editing.snapping import snapped
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import copy_of
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XY, Position
from geom.scene.resting.ledges import drawn_in, foot_of, ledges_of
from geom.scene.resting.settling import supports_first
from geom.scene.solids.structure import Storeyed
from geom.scene.terrain import Terrain

_POINT = 1e-4  # The radius that stands for a point.
_ENOUGH = 0.5
"""The share of a piece's foot that must be over another, for it to rest on that."""


class Perch(NamedTuple):
    height: float
    support: Terrain | None
    is_lowest: bool
    """Of its support's floors."""

    def fields(self, xy: XY) -> dict[str, Any]:
        at = list(xy) if self.is_lowest else {"xy": list(xy), "near": self.height}
        return {"at": at, "rests_on": self.support and self.support.id}

    @property
    def rank(self) -> float:
        """Of two perches at one height, such as a hilltop and the ground floor of a house on it,
        the one that ranks higher is the support."""
        return float(self.support.solid_bounds[0, 2]) if self.support else -float("inf")


def put_model(
    scene: PackedScene, model: Model, xy: XY, near: float | None, snap: float, *, may_rest: bool
) -> dict[str, Any]:
    """Its `at` and `rests_on`, on the floor nearest `near`, or else nearest its own. A flyer keeps
    its height. Without `may_rest`, it takes no support."""
    seat = scene.seat(model.id)
    z = float(scene.bodies["at"][seat, 2])
    if "airborne" in model.tags:
        return {"at": [*xy, z]}
    wanted = z if near is None else near
    if snap:
        xy = snapped(scene, model, xy, _floor(scene, model, xy, wanted), snap)
    floor, point = _floor(scene, model, xy, wanted), shapely.Point(xy).buffer(_POINT, quad_segs=1)
    floors = [p for p in scene.terrain.index.near(point.bounds, 0) if p.solid and p.is_floor]
    perches = [
        perch
        for perch in _perches(floors if may_rest else (), point, model.height)
        if abs(perch.height - floor) <= CONTACT
    ]
    is_lowest = floor == _floor(scene, model, xy, -1)
    return max(perches, key=lambda p: p.rank, default=Perch(floor, None, is_lowest)).fields(xy)


def _floor(scene: PackedScene, model: Model, xy: XY, near: float) -> float:
    """The height of the floor under the model's centre."""
    body = copy_of(model.body)
    body["at"] = *xy, 0
    return round(float(scene.terrain.stand(body, near, model.height)[0]), 6)


def put_piece(scene: PackedScene, piece: Terrain, xy: XY, near: float | None) -> dict[str, Any]:
    """Its `at` and `rests_on`, on the surface nearest `near`, or else nearest its own height."""
    form = piece.form.model_copy(update={"at": Position(*xy), "rests_on": None})
    loose = Terrain(form, piece.placed and piece.placed.shape)
    bottom, top = (loose.solid_bounds if loose.solid else loose.bounds)[:, 2].tolist()
    foot, load = drawn_in(foot_of(loose)), _load_of(piece, scene)
    others = [each for each in scene.terrain.index.near(foot.bounds, 0) if each.id not in load]
    perches = _perches([each for each in others if _bears(each, foot)], foot, top - bottom)
    free = [p for p in (Perch(0, None, True), *perches) if not _is_buried(p, perches, top - bottom)]
    was = piece.at[2] + bottom
    wanted = was if near is None else near
    perch = min(free or perches, key=lambda p: (round(abs(p.height - wanted), 3), -p.rank))
    if perch.support:
        return perch.fields(xy)
    is_on_table = was <= CONTACT and not piece.rests_on  # It may have been dug in on purpose.
    z = piece.at[2] if is_on_table else round(-bottom, 9)
    return {"at": [*xy, z] if z else list(xy), "rests_on": None}


def _load_of(piece: Terrain, scene: PackedScene) -> set[str]:
    """The ids of the piece, and of all the pieces that it carries."""
    load, pieces = {piece.id}, scene.terrain.by_id
    for name in supports_first(pieces):
        if pieces[name].rests_on in load:
            load.add(name)
    return load


def _bears(piece: Terrain, foot: shapely.Geometry) -> bool:
    if not (piece.solid and piece.is_obstacle):
        return False
    plan = without_holes(piece.shadow) if isinstance(piece.solid_form, Storeyed) else piece.shadow
    return bool((plan & foot).area > _ENOUGH * foot.area)


def _perches(pieces: Iterable[Terrain], outline: shapely.Geometry, room: float) -> list[Perch]:
    return [
        Perch(ledge.highest, piece, is_lowest=not number)
        for piece in pieces
        for number, ledge in enumerate(ledges_of(piece, outline, room))
    ]


def _is_buried(perch: Perch, perches: Iterable[Perch], room: float) -> bool:
    """Whether another piece fills the space over it, from its own foot to its lowest floor."""
    return any(
        other.is_lowest
        and other.support is not perch.support
        and other.rank - room + SAME_LEVEL < perch.height < other.height - CONTACT
        for other in perches
    )
