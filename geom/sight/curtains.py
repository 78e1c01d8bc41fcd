"""A curtain hangs round a footprint, from below the table to above every body, and stops lines."""

import math

import numpy as np

from geom.jit.structs import Records
from geom.measure.in_plan import Footprints
from geom.meshes.primitives import at_height
from geom.rays.shapes import Floats, Placed, Shape, pack_solids
from geom.rays.solids import SolidSet
from geom.rays.volumes import pack
from geom.rays.world import RayCaster
from geom.scene.packed.body_arrays import spots_at
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.sight.looks import Flags

_LEAST_HEIGHT = 64.0
HEM = -1.0


class Curtains:
    """A body for each footprint, whose figure is the curtain. It keeps those figures alive."""

    def __init__(self, footprints: Footprints, height: float) -> None:
        corners = [edges.reshape(-1, 2) for edges in footprints.edges]
        centres = [(each.min(axis=0) + each.max(axis=0)) / 2 for each in corners]
        self._placed = [
            Placed(_hung(edges - centre, height), np.eye(3), np.array([*centre, 0.0]))
            for edges, centre in zip(footprints.edges, centres, strict=True)
        ]
        self.bodies = bodies = spots_at([each.origin for each in self._placed])
        bodies["figure"], bodies["has_figure"] = pack_solids(self._placed), True
        bodies["height"] = bodies["top"] = height
        bodies["reach"] = [math.hypot(*np.ptp(each, axis=0)) / 2 for each in corners]

    @staticmethod
    def of(terrain: PackedTerrain, label: str, bodies: Records) -> "Curtains":
        """Round the pieces of a kind or trait, and no taller than need be, to keep precision."""
        highest = float((bodies["at"][:, 2] + bodies["top"]).max(initial=0))
        height = max(2.0 ** math.ceil(math.log2(highest + 1)), _LEAST_HEIGHT)
        key = Curtains, label, height
        return terrain.keep(key, lambda: Curtains(Footprints.of(terrain, label), height))

    def caster(self, drawn: Flags) -> RayCaster:
        """One in which just the drawn curtains block. Its things are numbered as they are."""
        return RayCaster(SolidSet([]), pack([]), self.bodies, drawn.tolist())


def _hung(edges: Floats, height: float) -> Shape:
    """Two triangles above each of (n, 2, 2) edges."""
    corners = np.concatenate([at_height(edges, HEM), at_height(edges, height)], axis=1)
    return Shape(corners[:, [[0, 1, 3], [0, 3, 2]]])
