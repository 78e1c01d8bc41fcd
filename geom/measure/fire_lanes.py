"""The gaps that a line of fire passes through: between two bases, or a base and terrain."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from geom.core.tolerances import LIMIT
from geom.measure import gaps
from geom.meshes.footprints import cross_section
from geom.scene.models.model import Model
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XYZ
from geom.scene.terrain import Terrain


class Gap(NamedTuple):
    width: float
    model: Model
    other: Model | Terrain
    along: float
    """Inches from the start, in plan."""


class _Flank(NamedTuple):
    model: Model
    along: float
    aside: float
    """How far the model is to the left of the line."""
    height: float
    """The height of the line where it passes the model."""


def gaps_along(
    packed: PackedScene,
    start: XYZ,
    end: XYZ,
    models: Sequence[Model],
    pieces: Sequence[Terrain],
    widest: float,
    to_terrain: float | None = None,
) -> list[Gap]:
    """The gaps up to `widest` that the line passes through, narrowest first.

    A model counts if the line passes it below its head. Terrain is sliced at the height of the
    line, and is looked for within `to_terrain` of each model.
    """
    to_terrain = widest if to_terrain is None else to_terrain
    length = math.dist(start[:2], end[:2])
    if length == 0:
        return []
    east, north = end[0] - start[0], end[1] - start[1]
    frame = np.array([[east, north], [-north, east]]) / length
    seats = np.array([packed.seats[model.id] for model in models], np.intp)
    at, height, reach = (packed.bodies[field][seats] for field in ("at", "height", "reach"))
    along, aside = frame @ (at[:, :2] - start[:2]).T
    z = start[2] + (end[2] - start[2]) * np.clip(along / length, 0, 1)
    beyond = np.maximum(np.maximum(-along, along - length), np.abs(aside))
    is_near = beyond <= widest + reach + reach.max(initial=0)
    is_level = (at[:, 2] <= z) & (z <= at[:, 2] + height)
    beside = np.flatnonzero(is_near & is_level).tolist()
    flanks = [_Flank(models[i], along[i], aside[i], z[i]) for i in beside]
    found = [*_between_bases(packed, flanks, length)]
    for flank in flanks:
        is_close = abs(flank.aside) < to_terrain + flank.model.base.length
        if pieces and 0 < flank.along < length and is_close:
            strip = np.array([[0, 0], [length, 0], [length, widest], [0, widest]])
            far_side = strip * [1, -math.copysign(1, flank.aside)] @ frame + start[:2]
            found += _to_terrain(flank, shapely.Polygon(far_side), pieces, to_terrain)
    return sorted((gap for gap in found if gap.width <= widest + LIMIT), key=lambda gap: gap.width)


def _between_bases(packed: PackedScene, flanks: list[_Flank], length: float) -> Iterator[Gap]:
    for left in (flank for flank in flanks if flank.aside >= 0):
        for right in (flank for flank in flanks if flank.aside < 0):
            share = left.aside / (left.aside - right.aside)
            if 0 < (along := left.along + (right.along - left.along) * share) < length:
                pair = np.array([[packed.seats[left.model.id], packed.seats[right.model.id]]])
                apart = gaps.gaps_between(packed.bodies, pair)
                yield Gap(float(apart[0, gaps.HORIZONTAL]), left.model, right.model, float(along))


def _to_terrain(
    flank: _Flank, far_side: shapely.Polygon, pieces: Sequence[Terrain], widest: float
) -> Iterator[Gap]:
    base = flank.model.footprint
    bounds = np.add(flank.model.bounds, [-widest, -widest, widest, widest])
    west, south, east, north = bounds.tolist()
    for piece in pieces:
        (left, bottom, _), (right, top, _) = piece.bounds.tolist()
        if piece.solid and left <= east and right >= west and bottom <= north and top >= south:
            cut = cross_section(piece.solid, flank.height, bounds)
            facing = shapely.intersection(cut[shapely.intersects(far_side, cut)], far_side)
            if width := shapely.distance(base, facing[~shapely.is_empty(facing)]).tolist():
                yield Gap(min(width), flank.model, piece, float(flank.along))
