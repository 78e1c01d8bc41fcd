"""The pieces that a game makes of things that are not terrain: wrecks, and objective counters."""

import functools
import math
from typing import NamedTuple

from geom.core.tolerances import CONTACT, STEEPEST_SLOPE
from geom.rays.shapes import Shape
from geom.scene.models.model import Model
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.positions import XYZ, Position
from geom.scene.region import Region
from geom.scene.terrain import Area, Terrain, TerrainForm

_JUST_INSIDE = 0.998
"""A wreck's piece is so much of its size, so that the model itself can still be seen."""
_BASE_REACH = 3
"""From a counter's middle to the far rim of a base that overlaps it."""
_MOST_KEPT = 8
"""Sets of extra pieces, for each terrain."""


class Wreck(NamedTuple):
    model: Model
    at: XYZ

    @property
    def upright(self) -> Model:
        """At its full height, however it lies. It is held in place, or it would stand on itself."""
        form = self.model.form.changed({"pose": "standing"})
        return Model(form, self.model.figure, Position(*self.at))


def with_extra_pieces(
    terrain: PackedTerrain, wrecks: tuple[Wreck, ...], counters: tuple[Region, ...]
) -> PackedTerrain:
    """Each piece has the id of its model or region. Scenes that have the same ones share it."""
    if not (wrecks or counters):
        return terrain
    make = functools.partial(_with_extra_pieces, terrain)
    return terrain.keep(Wreck, lambda: functools.lru_cache(_MOST_KEPT)(make))(wrecks, counters)


def _with_extra_pieces(
    terrain: PackedTerrain, wrecks: tuple[Wreck, ...], counters: tuple[Region, ...]
) -> PackedTerrain:
    more = [*map(_of_wreck, wrecks), *(_of_counter(terrain, counter) for counter in counters)]
    extended = PackedTerrain([*terrain.pieces, *more])
    if not wrecks:
        extended.solids = terrain.solids
    return extended


def _of_wreck(wreck: Wreck) -> Terrain:
    model = wreck.upright
    box = [model.base.length, model.base.width, model.posed_height]
    place = {"at": list(wreck.at), "rotation": model.facing}
    form = TerrainForm.read({"id": model.id, "box": box, "traits": ["impassable"], **place})
    return Terrain(form, Shape(model.mesh().triangles * _JUST_INSIDE))


class _Unseen(Terrain):
    is_marker = True


def marked_out(name: str, area: Area, trait: str) -> Terrain:
    """A piece that does nothing but give some ground a trait."""
    outline, bottom, top = area
    given = {"outline": outline.exterior.coords[:-1], "height": top - bottom}
    piece = {"id": name, "area": given, "traits": {trait: True, "cover": False}}
    return _Unseen(TerrainForm.read(piece | {"at": [0, 0, bottom]}))


def _of_counter(terrain: PackedTerrain, counter: Region) -> Terrain:
    """On a slope it reaches up to any base that is over it."""
    x, y, floor = terrain.place_of_counter(counter.middle)

    def slope_to(east: float, north: float) -> float:
        rise = terrain.surface(Position(x + east, y + north, near=floor))[2] - floor
        return abs(rise) / max(math.hypot(east, north), CONTACT)

    offsets = [(east - x, north - y) for east, north in counter.footprint.exterior.coords]
    # A step has no rise halfway, or has it all.
    slopes = [(slope_to(east, north), slope_to(east / 2, north / 2)) for east, north in offsets]
    even = (far for far, near in slopes if math.isclose(far, near, rel_tol=0.25))
    spread = _BASE_REACH * min(max(even, default=0), STEEPEST_SLOPE)
    area = Area(counter.footprint, max(floor - spread, 0), floor + spread + CONTACT)
    return marked_out(counter.id, area, "impassable")
