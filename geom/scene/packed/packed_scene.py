"""The models of a scene, stood on its ground and packed for the kernels."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from geom.core import parsing
from geom.core.errors import UnknownId, quote, suggest
from geom.core.lazy import lazy, without_lazy
from geom.jit.structs import Records
from geom.rays.bodies import Body
from geom.rays.shapes import Floats
from geom.rays.world import FOREMOST, RayCaster
from geom.scene.models.model import Model
from geom.scene.models.stances import AS_PLACED, Stance
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.packed.plan_index import PlanIndex
from geom.scene.packed.standing import wanted_floor
from geom.scene.region import Region
from geom.scene.terrain import Terrain

T = TypeVar("T")


class Blockers(NamedTuple):
    """Which things block lines of sight in a game."""

    models: bool = True
    ignored_kinds: frozenset[str] = frozenset()
    """The solids of these kinds of terrain do not block."""
    ignored_tags: frozenset[str] = frozenset()
    """Nor do models with one of these tags."""
    squadmates: bool = True
    """Whether the rest of the source's unit and of the target's block."""
    opaque_trait: str | None = None
    """An area with this trait blocks a line that goes `opaque_depth` through it."""
    opaque_depth: float = math.inf


class PackedScene:
    def __init__(
        self,
        terrain: PackedTerrain,
        models: Sequence[Model],
        regions: Mapping[str, Region],
        stance: Stance = AS_PLACED,
    ) -> None:
        self.terrain = terrain
        self.regions = regions
        self.stance = stance
        self.models = tuple(models)
        self.seats = {model.id: seat for seat, model in enumerate(models)}

    __getstate__ = without_lazy

    @lazy
    def by_id(self) -> dict[str, Model]:
        return {model.id: model for model in self.models}

    def seat(self, name: object) -> int:
        """A model's place in the scene's order."""
        if (seat := self.seats.get(name := parsing.text(name))) is not None:
            return seat
        if name in self.terrain.by_id:
            raise UnknownId(f"{quote(name)} is terrain. Name a model. {suggest('', self.seats)}")
        raise UnknownId(f"there is no model {quote(name)}. {suggest(name, self.seats)}")

    def replacing(self, seat: int, model: Model) -> "PackedScene":
        """With one model moved. If the others have been stood, they are not stood again."""
        packed = PackedScene(
            self.terrain, (*self.models[:seat], model, *self.models[seat + 1 :]), self.regions
        )
        if "bodies" in vars(self):
            bodies = vars(packed)["bodies"] = copy_of(self.bodies)
            bodies[seat : seat + 1] = self.stand_ins(seat, model.body, _wishes([model]))
        return packed

    @lazy
    def bodies(self) -> Records:
        """Every model, standing where it should."""
        bodies = joined([model.body for model in self.models])
        groups: dict[object, int] = {}
        bodies["seat"] = np.arange(len(bodies))
        bodies["group"] = [groups.setdefault(model.squad, len(groups)) for model in self.models]
        for seat, model in enumerate(self.models if self.stance.flight_step else ()):
            bodies["at"][seat, 2] = self.stance.altitude(model, bodies["at"][seat, 2])
        return self.terrain.stand(bodies, _wishes(self.models))

    def stand_ins(
        self, seat: int, bodies: Records, wishes: Floats, threads: int | None = 1
    ) -> Records:
        """Copies of these bodies, stood, as they would be in place of the model in a seat."""
        bodies = copy_of(bodies)
        bodies["seat"], bodies["group"] = seat, self.bodies["group"][seat]
        return self.terrain.stand(bodies, wishes, threads)

    def at_each(
        self, seat: int, places: Floats, floors: Floats | float, threads: int | None = 1
    ) -> Records:
        """A model at each of (n, 3) places, on the floors nearest those heights, or EXACT."""
        model, wishes = self.models[seat], np.empty((len(places), 2))
        bodies = taken(model.body, np.zeros(len(places), np.intp))
        bodies["at"], wishes[:, 0], wishes[:, 1] = places, floors, model.height
        bodies["at"][:, 2] = self.stance.altitude(model, places[:, 2])
        return self.stand_ins(seat, bodies, wishes, threads)

    @lazy
    def things(self) -> tuple[Terrain | Model, ...]:
        """What each of a stage's things belongs to."""
        return (*self.terrain.solid_pieces, *self.terrain.area_pieces, *self.models)

    def under(self, stance: Stance) -> "PackedScene":
        """The board as a game sees it."""

        def read() -> PackedScene | None:
            if not any(map(stance.changes, self.models)):
                return None
            return PackedScene(self.terrain, [*map(stance.read, self.models)], self.regions, stance)

        return self if stance is AS_PLACED else self.keep(stance, read) or self

    def caster(self, blockers: Blockers) -> RayCaster:
        return self.keep(blockers, lambda: self._caster(blockers))

    def keep(self, key: object, make: Callable[[], T]) -> T:
        """Work something out from this board once."""
        kept: dict[object, T] = self._kept
        return kept[key] if key in kept else kept.setdefault(key, make())

    @lazy
    def _kept(self) -> dict[object, Any]:
        return {}

    def _caster(self, blockers: Blockers) -> RayCaster:
        terrain = self.terrain
        blocks = [
            *(
                0 if piece.kind in blockers.ignored_kinds else FOREMOST if piece.is_hard else 1
                for piece in terrain.solid_pieces
            ),
            *(blockers.opaque_trait in piece.traits for piece in terrain.area_pieces),
            *(blockers.models and not m.tags & blockers.ignored_tags for m in self.models),
        ]
        return RayCaster(
            terrain.solids,
            terrain.volumes,
            self.bodies,
            blocks,
            opaque_depth=blockers.opaque_depth,
            groups_clear=not blockers.squadmates,
        )

    @lazy
    def index(self) -> PlanIndex[Model]:
        return PlanIndex(self.models, [model.bounds for model in self.models])


def joined(parts: Sequence[Records]) -> Records:
    """Bodies end to end. numpy's own concatenate goes field by field, a hundred times slower."""
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), Body.dtype)


def taken(bodies: Records, rows: NDArray[Any]) -> Records:
    """`bodies[rows]`, copied whole and not field by field."""
    return np.asarray(bodies.view(f"V{bodies.itemsize}")[rows].view(Body.dtype))


def copy_of(bodies: Records) -> Records:
    return joined([bodies])


def _wishes(models: Sequence[Model]) -> Floats:
    return np.array([(wanted_floor(model.at), model.height) for model in models]).reshape(-1, 2)
