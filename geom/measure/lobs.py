"""What a lobbed shot passes over, and how near each end is to that."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from geom.core.tolerances import CONTACT, FARTHEST, LIMIT
from geom.meshes.footprints import sliced
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.positions import XYZ
from geom.scene.terrain import Terrain


class Foot(NamedTuple):
    """Where a lob starts or ends: a model's base, or with no model, a point."""

    at: XYZ
    model: Model | None = None

    @property
    def centre(self) -> shapely.Point:
        return shapely.Point(self.at[:2])

    def gap_to(self, outline: shapely.Geometry) -> float:
        """The gap to an outline, seen from above. A round base is measured as a true circle."""
        if self.model and self.model.base.shape != "round":
            return float(self.model.footprint.distance(outline))
        radius = self.model.base.length / 2 if self.model else 0.0
        return max(float(self.centre.distance(outline)) - radius, 0.0)


class Crest(NamedTuple):
    """A high point that a lob passes over, measured from one end."""

    height: float
    """Its height above that end."""
    gap: float


def pieces_near(terrain: PackedTerrain, start: Foot, end: Foot) -> list[Terrain]:
    """Every piece that a lob could pass over, nearest its start first."""
    track = _track(start, end)
    near = [p for p in terrain.index.near(track.bounds, LIMIT) if p.footprint.intersects(track)]
    return sorted(near, key=lambda piece: start.centre.distance(piece.footprint & track))


def crests_of_solid(piece: Terrain, foot: Foot, other: Foot) -> Iterator[Crest]:
    """The points of a solid that the lob passes over, and that are higher than `foot`.

    From outside the piece there is one crest: the highest point passed over, at the gap to the
    piece's nearest edge. On it or among its walls, each corner passed over has its own gap.
    """
    points = _profile(piece.solid.triangles(), foot, other) if piece.solid else np.empty((0, 3))
    points = points[points[:, 2] > foot.at[2] + CONTACT]
    if piece.shadow.convex_hull.contains(foot.centre):
        for x, y, z in np.unique(points, axis=0).tolist():
            yield Crest(z - foot.at[2], foot.gap_to(shapely.Point(x, y)))
    elif len(points):
        yield Crest(float(points[:, 2].max()) - foot.at[2], foot.gap_to(piece.shadow))


def crests_of_area(piece: Terrain, foot: Foot, other: Foot) -> Iterator[Crest]:
    """The crest of a piece's area, if the lob passes over it and it is higher than `foot`."""
    area = piece.area
    if area and area.top > foot.at[2] + CONTACT and area.outline.intersects(_track(foot, other)):
        yield Crest(area.top - foot.at[2], foot.gap_to(area.outline))


def _track(start: Foot, end: Foot) -> shapely.Geometry:
    """The line in plan, or a point if one end is over the other."""
    return shapely.MultiPoint([start.at[:2], end.at[:2]]).convex_hull


def _profile(triangles: Floats, start: Foot, end: Foot) -> Floats:
    """(n, 3): the corners of the upright slice through the triangles, between two ends."""
    origin, length = np.array(start.at[:2]), math.dist(start.at[:2], end.at[:2])
    if length <= LIMIT:
        return np.empty((0, 3))
    ahead = (end.at[:2] - origin) / length
    plan = triangles[..., :2] - origin
    side_on = np.stack([plan @ ahead, triangles[..., 2]], axis=-1)
    segments = shapely.linestrings(sliced(side_on, plan @ (-ahead[1], ahead[0])))
    cut = shapely.clip_by_rect(segments, 0, -FARTHEST, length, FARTHEST)
    along, z = shapely.get_coordinates(cut).T
    return np.column_stack([origin + along[:, None] * ahead, z])
