"""A scene with its models stood on the terrain, as arrays for the kernels."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from geom.core import parsing
from geom.core.errors import UnknownId, quote, suggest
from geom.core.lazy import lazy, without_lazy
from geom.jit.structs import Records
from geom.rays.shapes import Floats
from geom.rays.world import RayCaster
from geom.scene.models.model import Model, unstood_bodies
from geom.scene.models.stances import AS_PLACED, Stance
from geom.scene.models.transports import transports_of
from geom.scene.packed.blockers import Blockers, caster_for
from geom.scene.packed.body_arrays import taken, turn, with_rows
from geom.scene.packed.extra_pieces import Wreck, with_extra_pieces
from geom.scene.packed.floor_finding import keep_under_roofs, wanted_floor
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.packed.plan_index import PlanIndex
from geom.scene.positions import Position
from geom.scene.region import Region
from geom.scene.terrain import Terrain

T = TypeVar("T")


class PackedScene:
    """What is inside a `Scene`: its `PackedTerrain`, its regions, and a `Body` record a model.

    It knows no game's rules. A model's index in `models` and in `bodies` is called its seat.
    Passengers have none, so nothing meets them. They are only in `listed` and `by_id`.
    """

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
        self.listed = tuple(models)
        self.models = tuple([model for model in models if model.aboard is None])
        self.seats = {model.id: seat for seat, model in enumerate(self.models)}
        self._is_stood = False

    __getstate__ = without_lazy

    @lazy
    def by_id(self) -> dict[str, Model]:
        return {model.id: model for model in self.listed}

    def seat(self, name: object) -> int:
        """The index of the model with this id. A passenger is where its transport is."""
        if (seat := self.seats.get(name := parsing.text(name))) is not None:
            return seat
        if name in self.by_id:
            return self.seats[transports_of(self.by_id[name], self.by_id)[-1].id]
        if name in self.terrain.by_id and name not in self.regions:
            raise UnknownId(f"{quote(name)} is terrain. Name a model. {suggest('', self.seats)}")
        raise UnknownId(f"there is no model {quote(name)}. {suggest(name, self.by_id)}")

    def replacing(self, *models: Model) -> "PackedScene":
        """A copy with some models changed. If the others have been stood, that work is reused."""
        new = {model.id: model for model in models}
        listed = [new.get(each.id, each) for each in self.listed]
        packed = PackedScene(self.terrain, listed, self.regions)
        if self._is_stood and new.keys() <= self.seats.keys():
            seats, stood = np.array([self.seats[model.id] for model in models]), self.bodies
            bodies = unstood_bodies(models)
            bodies["seat"], bodies["group"] = seats, stood["group"][seats]
            self._stand(bodies, models)
            packed.bodies, packed._is_stood = with_rows(stood, seats, bodies), True
        return packed

    @lazy
    def bodies(self) -> Records:
        """A `Body` record for each model, stood on the terrain."""
        self._is_stood = True
        bodies = unstood_bodies(self.models)
        groups: dict[object, int] = {}
        bodies["seat"] = np.arange(len(bodies))
        bodies["group"] = [groups.setdefault(model.squad, len(groups)) for model in self.models]
        for seat, model in enumerate(self.models if self.stance.flight_step else ()):
            if "airborne" in model.tags:
                bodies["at"][seat, 2] = self.altitudes(model, bodies["at"][seat : seat + 1])[0]
        self._stand(bodies, self.models)
        return bodies

    def _stand(self, bodies: Records, models: Sequence[Model]) -> None:
        floors = [wanted_floor(model.at) for model in models]
        self.terrain.stand(bodies, floors, [model.height for model in models])

    def altitudes(self, model: Model, places: Floats) -> Floats:
        """(n,): the height of a model at each of (n, 3) places. Its game may lift a flyer to the
        top of its band, but not into a roof or through one."""
        z = places[:, 2]
        if (lifted := self.stance.altitude(model, z)) is z or (lifted == z).all():
            return z
        bodies, heights = taken(model.body, np.zeros(len(places), np.intp)), lifted.copy()
        bodies["at"] = places
        keep_under_roofs(self.terrain.obstacles.world, bodies, heights)
        return heights

    def at_each(
        self,
        seat: int,
        places: Floats,
        floors: Floats | float,
        threads: int | None = 1,
        facings: Floats | None = None,
    ) -> Records:
        """Copies of one model's body, one at each of (n, 3) places.

        Each stands on the floor nearest its height in `floors`, or stays put if that is `EXACT`.
        """
        model = self.models[seat]
        bodies = taken(model.body, np.zeros(len(places), np.intp))
        bodies["at"] = places
        bodies["at"][:, 2] = self.altitudes(model, places)
        bodies["seat"], bodies["group"] = seat, self.bodies["group"][seat]
        if facings is not None:
            turn(bodies, facings)
        self.terrain.stand(bodies, floors, model.height, threads)
        return bodies

    @lazy
    def things(self) -> tuple[Terrain | Model, ...]:
        """The piece or model behind each index that a `RayCaster` reports."""
        return (*self.terrain.solid_pieces, *self.terrain.area_pieces, *self.models)

    def under(self, stance: Stance) -> "PackedScene":
        """This scene as one game reads it."""

        def read() -> PackedScene | None:
            if stance.is_abstract:
                flat = [*map(_on_the_table, self.listed)]
                bare = self.terrain.keep(stance, lambda: PackedTerrain(()))
                return PackedScene(bare, flat, self.regions, stance)
            wrecks = {
                model: Wreck(model, tuple(self.bodies["at"][self.seats[model.id]].tolist()))
                for model in (filter(stance.is_wreck, self.models) if stance.wreck_tags else ())
            }
            counters = [r for r in self.regions.values() if stance.counters_block and r.is_counter]
            terrain = with_extra_pieces(self.terrain, (*wrecks.values(),), (*counters,))
            is_changed = bool(wrecks) or any(map(stance.changes, self.models))
            if terrain is self.terrain and not is_changed:
                return None
            models = [wrecks[m].upright if m in wrecks else stance.read(m) for m in self.listed]
            packed = PackedScene(terrain, models, self.regions, stance)
            if not is_changed:
                packed.bodies, packed._is_stood = self.bodies, True
            return packed

        return self if stance is AS_PLACED else self.keep(stance, read) or self

    def caster(self, blockers: Blockers) -> RayCaster:
        return self.keep(
            blockers, lambda: caster_for(blockers, self.terrain, self.models, self.bodies)
        )

    def keep(self, key: object, make: Callable[[], T]) -> T:
        """The result of `make()`, cached under `key` for as long as this scene lives."""
        kept: dict[object, T] = self._kept
        return kept[key] if key in kept else kept.setdefault(key, make())

    @lazy
    def is_living(self) -> NDArray[np.bool_]:
        """For each model, whether it is no casualty."""
        return np.array(["casualty" not in model.tags for model in self.models], np.bool_)

    @lazy
    def _kept(self) -> dict[object, Any]:
        return {}

    @lazy
    def index(self) -> PlanIndex[Model]:
        return PlanIndex(self.models, [model.bounds for model in self.models])


def _on_the_table(model: Model) -> Model:
    at = Position(*model.at[:2])
    return model if at == model.at else Model(model.form, model.figure, at)
