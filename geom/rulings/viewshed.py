"""What a model, a unit or a region sees of the whole table."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geom.core import parsing
from geom.core.errors import BadValue, UnknownId, inside, quote, suggest
from geom.jit.structs import Records
from geom.jit.threads import spread
from geom.measure.body_batch import BodyBatch, Flags
from geom.moves.grid import places_for
from geom.rays.shapes import Floats
from geom.referee.answers import fact
from geom.referee.arguments import BaseSize, Length, MaybeLength, Name, about
from geom.referee.referee import living
from geom.rulings import Game, Model, Referee, Ruling, Scene, lazy, question
from geom.scene.models.model import ModelForm
from geom.scene.packed.body_arrays import taken
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.region import Region
from geom.sight.facts import every_pair
from geom.sight.horizon import find_least_heights

LOOKOUTS = 40
"""About how many models stand for a region."""

_PAIRS_AT_ONCE = 100_000
_NOWHERE = {"at": [-1e5, -1e5, 0]}


class Viewshed(Ruling):
    """The arrays have one row for each place where the target could stand."""

    def __init__(
        self,
        referee: Referee,
        source: object,
        cell: object,
        target: Mapping[str, object],
        threads: int | None,
    ) -> None:
        with inside("cell"):
            self._cell = parsing.size(cell)
        super().__init__(referee)
        self._threads = threads
        # Two models that are not in the scene: the target, and a region's lookout.
        packed, names = referee.packed, ("\0target", "\0lookout")
        more = [Model(ModelForm.read({"id": name, **_NOWHERE, **target})) for name in names]
        models = [*packed.models, *more]
        self._packed = PackedScene(packed.terrain, models, packed.regions, packed.stance)
        with inside("source"):
            self._name = parsing.text(source)
            self._sources = self._find_sources()
        target_seat, table = len(packed.models), referee.scene.table
        on_climbable = self._rules.leeway.on_climbable
        self._places = places_for(
            self._packed, target_seat, table, self._cell, on_climbable, threads
        )

    @fact
    def cell(self) -> float:
        return self._cell

    @fact
    def levels(self) -> tuple[str, ...]:
        return self._rules.levels

    @fact
    def sources(self) -> Floats:
        """(m, 3): where those who look stand."""
        return self._sources["at"].copy()

    @fact
    def places(self) -> Floats:
        """(n, 3): the centres of cells, by row from the south, by column, and then upward."""
        return self._places.bodies["at"].copy()

    @fact
    def level(self) -> NDArray[np.int8]:
        """The clearest sight that any source has of each place, as an index into `levels`."""
        return self._judged[0]

    @fact
    def seen_by(self) -> NDArray[np.int64]:
        """How many of the sources see it."""
        return self._judged[1]

    @fact
    def dead_ground(self) -> Flags:
        """Whether it is unseen, and in the dead ground of a source."""
        return np.asarray(self._judged[2] & (self.seen_by == 0))

    @fact
    def least_height(self) -> Floats:
        """How high a point there must be for a source to see it. Infinite (JSON null) if never."""
        world = self._packed.caster(self._rules._optics.blockers).world
        places, found = self._places.bodies, np.empty(len(self.places))

        def find(part: slice) -> None:
            find_least_heights(world, self._sources, places[part], found[part])

        spread(find, len(found), 256, self._threads)
        return found

    @fact
    def share_seen(self) -> float:
        return float(np.mean(self.seen_by > 0)) if len(self.places) else 0.0

    def grid(self, values: NDArray[Any], *, floor: int = 0) -> Floats:
        """One of the arrays as (rows, columns), from the south-west, and NaN where there is no
        place. `floor` counts each cell's places up from 0, or down from -1."""
        rows, columns = self._places.cells.T
        index = rows * self._places.shape[1] + columns
        first = np.searchsorted(index, index, "right" if floor < 0 else "left")
        rank = np.arange(len(index)) - first
        grid = np.full(self._places.shape, np.nan)
        grid.flat[index[rank == floor]] = np.asarray(values)[rank == floor]
        return grid

    def to_dict(self) -> dict[str, Any]:
        heights = np.where(np.isfinite(self.least_height), self.least_height, np.array(None))
        return super().to_dict() | {"least_height": heights.tolist()}

    def __str__(self) -> str:
        return f"{self._name} sees {self.share_seen:.0%} of {len(self.places):,} places"

    @lazy
    def _judged(self) -> tuple[NDArray[np.int8], NDArray[np.int64], Flags]:
        rules, places, count = self._rules, self._places.bodies, len(self._sources)
        levels, seen_by, dead = (np.zeros(len(places), kind) for kind in (np.int8, np.int64, bool))
        first, step = len(self._packed.models), max(_PAIRS_AT_ONCE // max(count, 1), 1)
        for start in range(0, len(places), step):
            part = slice(start, start + step)
            batch = BodyBatch.of(self._packed).joined_by(self._sources, places[part])
            rows = np.arange(first, len(batch.bodies))
            view = self._referee.view(batch, every_pair(rows[:count], rows[count:]), self._threads)
            shape, blocked = (count, len(rows) - count), len(rules.levels) - 1
            each = view.outward(rules._judged(view)[0]).reshape(shape)
            levels[part] = each.min(axis=0, initial=blocked)
            seen_by[part] = (each != blocked).sum(axis=0)
            dead[part] = view.outward(rules.dead_ground(view)).reshape(shape).any(axis=0)
        return levels, seen_by, dead

    def _find_sources(self) -> Records:
        packed, name = self._referee.packed, self._name
        if name in packed.regions:
            return self._lookouts(packed.regions[name])
        units = [model.unit for model in packed.models if model.unit]
        if name not in (known := [*packed.seats, *units, *packed.regions]):
            remedy = suggest(name, known)
            raise UnknownId(f"there is no model, unit or region {quote(name)}. {remedy}")
        is_model = name in packed.seats
        models = [packed.by_id[name]] if is_model else living(self._referee.unit(name, "unit"))
        return taken(self._packed.bodies, np.array([packed.seats[m.id] for m in models], np.int64))

    def _lookouts(self, region: Region) -> Records:
        """Models like the target, spread evenly over the places in a region."""
        size = self._referee.scene.table
        on_table = shapely.intersection(region.footprint, shapely.box(0, 0, *size))
        spacing = max(np.sqrt(on_table.area / LOOKOUTS), 0.5)
        seat, on_climbable = len(self._packed.models) - 1, self._rules.leeway.on_climbable
        bodies = places_for(self._packed, seat, size, spacing, on_climbable, 1).bodies
        if not (is_inside := shapely.intersects_xy(on_table, bodies["at"][:, :2])).any():
            raise BadValue(f"no model can stand in {quote(region.id)}. Name another region.")
        return taken(bodies, is_inside)


@question(example={"source": "marine", "cell": 6})
def ask_viewshed(
    rules: Game,
    scene: Scene,
    source: Annotated[Name, about("A model, a unit or a region.")],
    *,
    cell: Annotated[Length, about("The grid's spacing: 0.5 in.")] = 0.5,
    base: Annotated[BaseSize, about("The target's base: 30mm.")] = None,
    height: Annotated[MaybeLength, about("The target's height: 1.4 in.")] = None,
    threads: int | None = None,
) -> Viewshed:
    """What a model, a unit or a region sees of the whole table."""
    target = {"base": base, "height": height}
    return Viewshed(Referee(rules, scene), source, cell, target, threads)
