"""Finds whether the terrain is symmetric, and pairs each piece with its twin."""

import numpy as np
import shapely

from geom.core import stopping
from geom.measure.symmetries import Symmetry, symmetries_of
from geom.rays.shapes import Floats
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain
from geom.scene.titles import title_of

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
    while left:
        stopping.check()
        piece = left[0]
        box = np.sort(way.image_of(piece.bounds), axis=0)
        near = (other for other in left if abs(other.bounds - box).max() <= ALIKE)
        if not (twin := next((other for other in near if _is_image(other, piece, way)), None)):
            return []
        left = [other for other in left if other not in (piece, twin)]
        first, second = sorted((piece, twin), key=_from_the_south_west)
        pairs.append((first, None if twin is piece else second))
    return pairs


def _from_the_south_west(piece: Terrain) -> list[float]:
    x, y, _ = piece.bounds.mean(axis=0).round(1).tolist()
    return [y, x]


def _is_image(twin: Terrain, piece: Terrain, way: Symmetry) -> bool:
    if (title_of(twin), twin.labels) != (title_of(piece), piece.labels):
        return False
    outlines = shapely.transform(piece.footprint, way.image_of), twin.footprint
    if shapely.hausdorff_distance(*shapely.boundary(outlines)) > ALIKE:
        return False
    own, others = way.image_of(_landmarks(piece)), _landmarks(twin)
    gaps = np.linalg.norm(own[:, None] - others, axis=2)
    return len(own) == len(others) and bool((gaps.min(axis=1, initial=np.inf) <= ALIKE).all())


def _landmarks(piece: Terrain) -> Floats:
    """(n, 3) points that tell which way a solid faces, however it is cut into triangles: its
    openings, and the centre of its surface. Nobody lays a wood out tree by tree."""
    points = [np.array(opening.centre) for opening in piece.openings]
    if piece.solid and piece.kind != "woods":
        triangles = piece.solid.triangles()
        areas = np.linalg.norm(np.cross(*np.diff(triangles, axis=1).swapaxes(0, 1)), axis=1)
        points.append(np.average(triangles.mean(axis=1), axis=0, weights=areas))
    return np.reshape(points, (-1, 3))
