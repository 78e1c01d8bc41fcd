"""The terrain of a scene, packed for the kernels. Scenes with the same terrain share one."""

from collections.abc import Sequence

import numpy as np

from geom.core.lazy import lazy, without_lazy
from geom.core.tolerances import CONTACT
from geom.jit.structs import Records
from geom.jit.threads import spread
from geom.rays.bodies import NOBODY, Body
from geom.rays.shapes import Floats
from geom.rays.solids import SolidSet
from geom.rays.volumes import pack
from geom.rays.world import RayCaster
from geom.scene.packed import standing
from geom.scene.packed.plan_index import PlanIndex
from geom.scene.packed.zones import Zones
from geom.scene.positions import XYZ, Position
from geom.scene.terrain import Terrain


class PackedTerrain:
    def __init__(self, pieces: Sequence[Terrain]) -> None:
        self.pieces = tuple(pieces)
        self.by_id = {piece.id: piece for piece in pieces}

    __getstate__ = without_lazy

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
        """Every solid blocks, and there is nothing else."""
        return self._caster([True] * len(self.solid_pieces))

    @lazy
    def floors(self) -> RayCaster:
        """What can be stood on blocks."""
        return self._caster([piece.is_floor for piece in self.solid_pieces])

    @lazy
    def obstacles(self) -> RayCaster:
        """What a base cannot pass through blocks."""
        return self._caster([piece.is_obstacle for piece in self.solid_pieces])

    def _caster(self, blocks: list[bool]) -> RayCaster:
        return RayCaster(self.solids, pack([]), np.zeros(0, Body.dtype), blocks)

    def stand(self, bodies: Records, wishes: Floats, threads: int | None = 1) -> Records:
        """Settle the bodies, in place. See `standing.stand`."""
        world = self.floors.world
        if threads == 1:
            standing.stand(world, bodies, wishes)
        else:
            spread(lambda s: standing.stand(world, bodies[s], wishes[s]), len(bodies), 128, threads)
        return bodies

    def spot(self, position: Position) -> Records:
        """One body with no size, on the surface that the position means."""
        body = np.zeros(1, Body.dtype)
        body["at"] = position.x, position.y, position.z or 0.0
        body["heading"], body["seat"], body["group"] = (1, 0), NOBODY, NOBODY
        return self.stand(body, np.array([[standing.wanted_floor(position), CONTACT]]))

    def surface(self, position: Position) -> XYZ:
        x, y, z = self.spot(position)["at"][0].tolist()
        return x, y, z

    @lazy
    def index(self) -> PlanIndex[Terrain]:
        corners = [piece.bounds.tolist() for piece in self.pieces]
        return PlanIndex(self.pieces, [(w, s, e, n) for (w, s, _), (e, n, _) in corners])
