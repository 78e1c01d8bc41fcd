"""The terrain of a scene, as arrays for the kernels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from geom.core.lazy import lazy, without_lazy
from geom.core.tolerances import CONTACT
from geom.jit.structs import Records
from geom.jit.threads import spread
from geom.meshes.primitives import edges_of
from geom.rays.bodies import NOBODY, Body
from geom.rays.shapes import Floats
from geom.rays.solids import SolidSet
from geom.rays.volumes import Extrusion, pack
from geom.rays.world import RayCaster
from geom.scene.packed import standing
from geom.scene.packed.body_arrays import spots_at
from geom.scene.packed.plan_index import PlanIndex
from geom.scene.positions import XYZ, Position
from geom.scene.terrain import Area, Terrain


class Zones:
    """Areas as `Volume` records. It keeps alive the arrays that the records point at."""

    def __init__(self, areas: Sequence[Area]) -> None:
        self._prisms = [Extrusion(edges_of(outline), bottom, top) for outline, bottom, top in areas]
        self.volumes = pack(self._prisms)


class PackedTerrain:
    """The pieces alone, without models. Scenes that differ only in their models share one."""

    def __init__(self, pieces: Sequence[Terrain]) -> None:
        self.pieces = tuple(pieces)
        self.by_id = {piece.id: piece for piece in pieces}

    __getstate__ = without_lazy

    @lazy
    def kept(self) -> dict[object, Any]:
        """For the layers above, to cache what depends on the terrain alone."""
        return {}

    @lazy
    def labels(self) -> frozenset[str]:
        """Every kind and trait that some piece has."""
        return frozenset(label for piece in self.pieces for label in (piece.kind, *piece.traits))

    @lazy
    def solid_pieces(self) -> tuple[Terrain, ...]:
        """In the order of the kernels' solids."""
        return tuple(piece for piece in self.pieces if piece.solid)

    @lazy
    def area_pieces(self) -> tuple[Terrain, ...]:
        """In the order of the kernels' volumes."""
        return tuple(piece for piece in self.pieces if piece.area)

    @lazy
    def solids(self) -> SolidSet:
        return SolidSet([piece.solid for piece in self.pieces if piece.solid])

    @property
    def volumes(self) -> Records:
        return self._zones.volumes

    @lazy
    def _zones(self) -> Zones:
        return Zones([piece.area for piece in self.pieces if piece.area])

    @lazy
    def bare(self) -> RayCaster:
        """A caster in which every solid blocks, glass too. It has no areas or models."""
        return self._caster([True] * len(self.solid_pieces))

    @lazy
    def opaque(self) -> RayCaster:
        """A caster in which only the solids that stop sight block."""
        return self._caster([piece.is_opaque for piece in self.solid_pieces])

    @lazy
    def floors(self) -> RayCaster:
        """A caster in which only the solids that a base can stand on block."""
        return self._caster([piece.is_floor for piece in self.solid_pieces])

    @lazy
    def obstacles(self) -> RayCaster:
        """A caster in which only the solids that stop a base block."""
        return self._caster([piece.is_obstacle for piece in self.solid_pieces])

    def _caster(self, blocks: list[bool]) -> RayCaster:
        return RayCaster(self.solids, pack([]), np.zeros(0, Body.dtype), blocks)

    def stand(self, bodies: Records, wishes: Floats, threads: int | None = 1) -> Records:
        """Stand the bodies on the terrain, changing them in place. See `standing.stand`."""
        world = self.floors.world
        if threads == 1:
            standing.stand(world, bodies, wishes)
        else:
            spread(lambda s: standing.stand(world, bodies[s], wishes[s]), len(bodies), 128, threads)
        return bodies

    def spot(self, position: Position) -> Records:
        """One body with no size, on the surface that the position means."""
        body = spots_at([(position.x, position.y, position.z or 0.0)])
        body["group"] = NOBODY
        return self.stand(body, np.array([[standing.wanted_floor(position), CONTACT]]))

    def surface(self, position: Position) -> XYZ:
        x, y, z = self.spot(position)["at"][0].tolist()
        return x, y, z

    @lazy
    def index(self) -> PlanIndex[Terrain]:
        corners = [piece.bounds.tolist() for piece in self.pieces]
        return PlanIndex(self.pieces, [(w, s, e, n) for (w, s, _), (e, n, _) in corners])
