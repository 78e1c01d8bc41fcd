"""The terrain of a scene, as arrays for the kernels."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from geom.core.lazy import lazy, without_lazy
from geom.core.tolerances import CONTACT, KERB
from geom.jit.structs import Records
from geom.jit.threads import spread
from geom.meshes.primitives import edges_of
from geom.rays.bodies import NOBODY, Body
from geom.rays.shapes import Floats
from geom.rays.solids import SolidSet
from geom.rays.volumes import Extrusion, pack
from geom.rays.world import RayCaster
from geom.scene.openings import Opening
from geom.scene.packed import floor_finding
from geom.scene.packed.body_arrays import spots_at
from geom.scene.packed.plan_index import PlanIndex
from geom.scene.positions import XYZ, Position
from geom.scene.terrain import Area, Terrain

T = TypeVar("T")


class Zones:
    """Areas as `Volume` records. It keeps alive the arrays that the records point at."""

    def __init__(self, areas: Sequence[Area]) -> None:
        self._prisms = [Extrusion(edges_of(outline), bottom, top) for outline, bottom, top in areas]
        self.volumes = pack(self._prisms)


class PackedTerrain:
    """The pieces alone, without models. Scenes that differ only in their models share one."""

    yet_to_open: frozenset[str] = frozenset()
    """The openings that a move may pass only by opening them."""

    def __init__(self, pieces: Sequence[Terrain]) -> None:
        self.pieces = tuple(pieces)
        self.by_id = {piece.id: piece for piece in pieces}

    __getstate__ = without_lazy

    def keep(self, key: object, make: Callable[[], T]) -> T:
        """The result of `make()`, cached under `key` for as long as this terrain lives."""
        kept: dict[object, T] = self.kept
        return kept[key] if key in kept else kept.setdefault(key, make())

    @lazy
    def kept(self) -> dict[object, Any]:
        """For the layers above, to cache what depends on the terrain alone."""
        return {}

    @lazy
    def labels(self) -> frozenset[str]:
        """Every kind and trait that some piece has."""
        return frozenset(label for piece in self.pieces for label in piece.labels)

    @lazy
    def openings(self) -> dict[str, Opening]:
        """The doors, windows and hatches of every piece by id, in order."""
        return {each.id: each for piece in self.pieces for each in piece.openings}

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
        return self.caster([True] * len(self.solid_pieces))

    @lazy
    def opaque(self) -> RayCaster:
        """A caster in which only the solids that stop sight block."""
        return self.caster([piece.is_opaque for piece in self.solid_pieces])

    @lazy
    def hard(self) -> RayCaster:
        """A caster in which only the solids that stop a bullet block."""
        return self.caster([piece.is_hard for piece in self.solid_pieces])

    @lazy
    def floors(self) -> RayCaster:
        """A caster in which only the solids that a base can stand on block."""
        return self.caster([piece.is_floor for piece in self.solid_pieces])

    @lazy
    def obstacles(self) -> RayCaster:
        """A caster in which only the solids that stop a base block."""
        return self.caster([piece.is_obstacle for piece in self.solid_pieces])

    def caster(self, blocks: Any) -> RayCaster:
        """One in which just some of the solids block."""
        return RayCaster(self.solids, pack([]), np.zeros(0, Body.dtype), blocks)

    def stand(
        self, bodies: Records, floors: ArrayLike, room: ArrayLike, threads: int | None = 1
    ) -> Floats:
        """Stand each body, in place, on the floor that is nearest a height and has so much `room`
        over it. Return the height of each one's floor. See `floor_finding.stand`."""
        world, wishes = self.floors.world, np.empty((len(bodies), 4))
        wishes[:, 0], wishes[:, 1] = floors, room

        def work(part: slice) -> None:
            if floor_finding.stand(world, bodies[part], wishes[part]):
                floor_finding.settle_doubts(world, bodies[part], wishes[part])

        if threads == 1:
            work(slice(None))
        else:
            spread(work, len(bodies), 128, threads)
        return wishes[:, 2]

    def spot(self, position: Position) -> Records:
        """One body with no size, on the surface that the position means."""
        body = spots_at([(position.x, position.y, position.z or 0.0)])
        body["group"] = NOBODY
        self.stand(body, floor_finding.wanted_floor(position), CONTACT)
        return body

    def surface(self, position: Position) -> XYZ:
        x, y, z = self.spot(position)["at"][0].tolist()
        return x, y, z

    def place_of_counter(self, middle: Position) -> XYZ:
        """On the very edge of a piece, it lies on whichever side is nearer the height that it asks
        for, or else on the lower. A crack is no side, and nor is what lies off the table."""
        x, y, z = self.surface(middle)
        wanted = middle.near or 0.0
        if middle.z is None and abs(z - wanted) > KERB:
            for east, north in itertools.product((-1, 1), repeat=2):
                probes = (
                    middle._replace(x=x + east * out, y=y + north * out) for out in (CONTACT, KERB)
                )
                close, further = (self.surface(at)[2] if min(at[:2]) >= 0 else z for at in probes)
                if max(abs(close - wanted), abs(further - wanted)) < abs(z - wanted) - KERB:
                    z = close
        return x, y, z

    @lazy
    def index(self) -> PlanIndex[Terrain]:
        corners = [piece.bounds.tolist() for piece in self.pieces]
        return PlanIndex(self.pieces, [(w, s, e, n) for (w, s, _), (e, n, _) in corners])
