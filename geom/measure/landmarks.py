"""Things other than models that are measured from: pieces, regions, openings and table edges."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from geom.core.lazy import lazy
from geom.core.tolerances import FARTHEST
from geom.jit.structs import Records
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.openings import Opening
from geom.scene.packed.packed_terrain import PackedTerrain, Zones
from geom.scene.positions import XY
from geom.scene.region import Region
from geom.scene.terrain import Area, Terrain

EDGES = "south", "east", "north", "west"


class Landmark:
    """An outline in plan, from one height to another. A zone and an edge have every height."""

    def __init__(
        self, name: str, outline: shapely.Geometry, bottom: float = 0.0, top: float = FARTHEST
    ) -> None:
        self.name, self.outline, self.bottom, self.top = name, outline, bottom, top

    @staticmethod
    def of(thing: Terrain | Region | Opening, terrain: PackedTerrain) -> "Landmark":
        if isinstance(thing, Region) and thing.is_counter:
            floor = terrain.place_of_counter(thing.middle)[2]
            return Landmark(thing.id, thing.footprint, floor, floor)
        if isinstance(thing, Region):
            return Landmark(thing.id, thing.footprint)
        if isinstance(thing, Terrain):
            return Landmark(thing.id, thing.footprint, *thing.bounds[:, 2].tolist())
        return Landmark(
            thing.id, thing.footprint(), thing.floor, thing.centre[2] + thing.height / 2
        )

    @staticmethod
    def beyond(edges: Sequence[str], table: XY) -> "Landmark":
        """All that lies off the table, past some of its edges."""
        (width, depth), far = table, FARTHEST
        boxes = {
            "south": (-far, -far, far, 0),
            "east": (width, -far, far, far),
            "north": (-far, depth, far, far),
            "west": (-far, -far, 0, far),
        }
        outline = shapely.union_all([shapely.box(*boxes[edge]) for edge in edges])
        return Landmark(f"the {' or '.join(edges)} edge", outline)

    @lazy
    def zones(self) -> Zones:
        """Its outline, for the kernels."""
        return Zones([Area(self.outline, 0.0, math.inf)])

    def nearest_to_points(self, points: Floats) -> Floats:
        """(n, 3): its nearest point to each of (n, 3)."""
        return self._nearest(shapely.points(points[:, :2]), points[:, 2])

    def nearest_to_bases(self, models: Sequence[Model], bodies: Records) -> Floats:
        """(n, 3): its nearest point to each model's base, given their bodies."""
        shapes = shapely.points(bodies["at"][:, :2])
        for i, model in enumerate(models):
            if model.base.shape != "round":
                shapes[i] = model.footprint
        return self._nearest(shapes, bodies["at"][:, 2])

    def _nearest(self, shapes: object, heights: Floats) -> Floats:
        points = shapely.get_coordinates(shapely.shortest_line(self.outline, shapes))[::2]
        return np.column_stack([points, np.clip(heights, self.bottom, self.top)])


def swept(outline: shapely.Geometry, shift: Floats) -> shapely.Geometry:
    """All that an outline passes over as it slides."""
    rings = shapely.get_rings(shapely.get_parts(outline))
    sides = [
        corners[i : i + 2]
        for corners in map(shapely.get_coordinates, rings)
        for i in range(len(corners) - 1)
    ]
    strips = [shapely.MultiPoint(np.vstack([side, side + shift])).convex_hull for side in sides]
    return shapely.union_all([outline, *(strip for strip in strips if strip.area)])
