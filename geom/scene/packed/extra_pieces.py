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
from geom.scene.terrain import Terrain, TerrainForm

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


class _Counter(Terrain):
    is_marker = True


def _of_counter(terrain: PackedTerrain, counter: Region) -> Terrain:
    """It lies on the lowest floor at its middle. On a slope it reaches up to any base over it."""
    middle, outline = counter.footprint.centroid.coords[0], counter.footprint.exterior.coords[:-1]
    floor = terrain.surface(Position(*middle))[2]
    rises = [(terrain.surface(Position(at[0], at[1], near=floor))[2] - floor, at) for at in outline]
    slopes = (abs(rise) / max(math.dist(at, middle), CONTACT) for rise, at in rises)
    spread = _BASE_REACH * max((slope for slope in slopes if slope <= STEEPEST_SLOPE), default=0)
    bottom = max(floor - spread, 0)
    area = {"outline": outline, "height": floor + spread + CONTACT - bottom}
    piece = {"id": counter.id, "area": area, "traits": {"impassable": True, "cover": False}}
    return _Counter(TerrainForm.read(piece | {"at": [0, 0, bottom]}))
