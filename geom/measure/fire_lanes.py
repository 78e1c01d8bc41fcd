"""The gaps that a line of fire passes through: between two bases, or a base and terrain."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from geom.measure import gaps
from geom.meshes.footprints import cross_section
from geom.scene.board import Board
from geom.scene.model import Model
from geom.scene.places import XYZ
from geom.scene.terrain import Terrain
from geom.tolerances import LIMIT


class Gap(NamedTuple):
    width: float
    model: Model
    other: Model | Terrain


class _Flank(NamedTuple):
    model: Model
    along: float
    aside: float
    """To the left of the line."""
    height: float
    """Of the line, as it passes."""


def gaps_along(
    board: Board,
    start: XYZ,
    end: XYZ,
    models: Sequence[Model],
    pieces: Sequence[Terrain],
    widest: float,
) -> list[Gap]:
    """Every gap up to that width that the line threads, narrowest first.

    A model counts if the line passes it lower than its head, and terrain at the height of the line.
    """
    length = math.dist(start[:2], end[:2])
    if length == 0:
        return []
    frame = (
        np.array([[end[0] - start[0], end[1] - start[1]], [start[1] - end[1], end[0] - start[0]]])
        / length
    )
    flanks = []
    for model in models:
        body = board.bodies[board.seats[model.id]]
        along, aside = frame @ (body["at"][:2] - start[:2])
        z = start[2] + (end[2] - start[2]) * min(max(along / length, 0), 1)
        if abs(aside) <= widest + body["reach"] and 0 <= z - body["at"][2] <= body["height"]:
            flanks.append(_Flank(model, along, aside, z))
    found = [*_between_bases(board, flanks, length)]
    for flank in flanks:
        if 0 < flank.along < length:
            far_side = np.array([[0, 0], [length, 0], [length, widest], [0, widest]])
            strip = shapely.Polygon(
                far_side * [1, -math.copysign(1, flank.aside)] @ frame + start[:2]
            )
            found += _to_terrain(flank, strip, pieces, widest)
    return sorted((gap for gap in found if gap.width <= widest + LIMIT), key=lambda gap: gap.width)


def _between_bases(board: Board, flanks: list[_Flank], length: float) -> Iterator[Gap]:
    for left in (flank for flank in flanks if flank.aside >= 0):
        for right in (flank for flank in flanks if flank.aside < 0):
            share = left.aside / (left.aside - right.aside)
            if 0 < left.along + (right.along - left.along) * share < length:
                apart = np.empty((1, 4))
                pair = np.array([[board.seats[left.model.id], board.seats[right.model.id]]])
                gaps.measure_gaps(board.bodies, pair, apart)
                yield Gap(float(apart[0, gaps.HORIZONTAL]), left.model, right.model)


def _to_terrain(
    flank: _Flank, far_side: shapely.Polygon, pieces: Sequence[Terrain], widest: float
) -> Iterator[Gap]:
    base = flank.model.footprint
    for piece in pieces:
        (west, south, _), (east, north, _) = piece.bounds
        if piece.solid and shapely.dwithin(base, shapely.box(west, south, east, north), widest):
            facing = shapely.intersection(
                cross_section(piece.solid.triangles(), flank.height), far_side
            )
            if width := shapely.distance(base, facing[~shapely.is_empty(facing)]).tolist():
                yield Gap(min(width), flank.model, piece)
