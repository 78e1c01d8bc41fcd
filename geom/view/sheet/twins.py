"""Finds whether the terrain is symmetric, and pairs each piece with its twin."""

import itertools

import numpy as np
import shapely

from geom.core import stopping
from geom.measure.symmetries import Symmetry, symmetries_of
from geom.rays.shapes import Floats
from geom.scene.openings import Opening
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain
from geom.scene.titles import title_of
from geom.view.plan.slices import CUT_HEIGHT, Slices

Pair = tuple[Terrain, Terrain | None]
"""A piece, and its twin unless it is its own."""

ALIKE = 0.02
"""Inches by which twins may differ, since files round their figures."""


def halves_of(scene: Scene) -> tuple[Symmetry | None, list[Pair]]:
    """With no symmetry, each piece stands alone. A half turn is preferred to a mirror, since twins
    are then the same part."""
    pieces, probe = list(scene.terrain.values()), (1, 2)
    ways = sorted(symmetries_of(scene.table), key=lambda way: (way.swaps_axes, sum(way.signs)))
    for way in ways:
        once = way.image_of(probe)
        makes_pairs = np.allclose(way.image_of(once), probe) and way != (scene.table, False, (1, 1))
        if makes_pairs and (pairs := _paired(pieces, way)) and len(pairs) < len(pieces):
            return way, pairs
    return None, [(piece, None) for piece in pieces]


def _paired(pieces: list[Terrain], way: Symmetry) -> list[Pair]:
    """No pairs, if any piece has no twin. The first of each is further south, or else west."""
    left, pairs = list(pieces), list[Pair]()
    boxes = {piece: _box(piece) for piece in pieces}
    while left:
        stopping.check()
        piece = left[0]
        box = np.sort(way.image_of(boxes[piece]), axis=0)
        near = (other for other in left if abs(boxes[other] - box).max() <= ALIKE)
        if not (twin := next((other for other in near if _is_image(other, piece, way)), None)):
            return []
        left = [other for other in left if other not in (piece, twin)]
        first, second = sorted(
            (piece, twin), key=lambda p: boxes[p].mean(axis=0).round(1).tolist()[1::-1]
        )
        pairs.append((first, None if twin is piece else second))
    return pairs


def _box(piece: Terrain) -> Floats:
    """(2, 3): its bounds; but a wood's by its outline, and not by its trees."""
    if piece.form.trees and piece.area:
        heights = piece.at[2] + np.array([0, piece.form.trees.height])
        return np.column_stack([np.reshape(piece.footprint.bounds, (2, 2)), heights])
    return piece.bounds


def _is_image(twin: Terrain, piece: Terrain, way: Symmetry) -> bool:
    if (title_of(twin), twin.labels) != (title_of(piece), piece.labels):
        return False
    outlines = shapely.transform(piece.footprint, way.image_of), twin.footprint
    if shapely.hausdorff_distance(*shapely.boundary(outlines)) > ALIKE:
        return False
    if len(piece.openings) != len(twin.openings) or not all(
        any(_is_same_opening(other, own, way) for other in twin.openings) for own in piece.openings
    ):
        return False
    if not np.allclose(_heights(piece), _heights(twin), rtol=0, atol=ALIKE):
        return False
    if piece.form.trees and twin.form.trees:  # Nobody places each tree.
        return True
    if not (piece.placed and twin.placed):
        return not (piece.placed or twin.placed)
    moments = (
        moments_of(way.image_of(piece.placed.triangles())),
        moments_of(twin.placed.triangles()),
    )
    is_like = all(np.allclose(*each, rtol=0, atol=ALIKE) for each in zip(*moments, strict=True))
    return is_like and all(
        is_same_area(shapely.transform(own, way.image_of), other)
        for own, other in itertools.zip_longest(
            _walls(piece), _walls(twin), fillvalue=shapely.Polygon()
        )
    )


def _heights(piece: Terrain) -> tuple[float, float]:
    """Of its area, and of its trees."""
    area, trees = piece.form.area, piece.form.trees
    return area.height if area else 0, trees.height if trees else 0


def _walls(piece: Terrain) -> list[shapely.Geometry]:
    """Those that it was built with, on each floor."""
    floors = piece.floor_heights if piece.form.structure else []
    return [piece.on_table(Slices.of(piece).cut(floor + CUT_HEIGHT).area) for floor in floors]


def is_same_area(one: shapely.Geometry, other: shapely.Geometry) -> bool:
    return bool((one - other.buffer(ALIKE)).is_empty and (other - one.buffer(ALIKE)).is_empty)


def _is_same_opening(other: Opening, own: Opening, way: Symmetry) -> bool:
    image = *way.image_of(own.centre), own.width, own.height
    is_there = np.allclose(image, (*other.centre, other.width, other.height), rtol=0, atol=ALIKE)
    return is_there and own.kind == other.kind


def moments_of(triangles: Floats) -> tuple[Floats, Floats]:
    """The centre of a surface, and its (3, 3) spread about that: the square root of its covariance.
    They are lengths, and tell which way it faces, however it is cut into triangles."""
    areas = np.linalg.norm(np.cross(*np.diff(triangles, axis=1).swapaxes(0, 1)), axis=1)
    middles = (triangles + np.roll(triangles, 1, axis=1)).reshape(-1, 3) / 2  # Exact for squares.
    weights = np.repeat(areas, 3)
    variances, axes = np.linalg.eigh(np.cov(middles.T, aweights=weights, bias=True))
    return np.average(middles, axis=0, weights=weights), axes * np.sqrt(variances.clip(0)) @ axes.T
