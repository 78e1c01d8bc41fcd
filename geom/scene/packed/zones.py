"""Areas packed for the kernels."""

from collections.abc import Sequence

from geom.meshes.primitives import edges_of
from geom.rays.volumes import Extrusion, pack
from geom.scene.terrain import Area


class Zones:
    """Owns the arrays behind `volumes`, one record an area."""

    def __init__(self, areas: Sequence[Area]) -> None:
        self._prisms = [Extrusion(edges_of(outline), bottom, top) for outline, bottom, top in areas]
        self.volumes = pack(self._prisms)
