"""What some models, a region or a spot see of the whole table."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from geom.core import limits, parsing
from geom.core.errors import inside
from geom.core.reporting import report_progress
from geom.measure.body_batch import BodyBatch, Flags
from geom.measure.contours import outline_of_cells
from geom.measure.gaps import Indices
from geom.measure.thresholds import within
from geom.moves.grid import StandingPlaces, places_for
from geom.rays.shapes import Floats
from geom.referee.answers import fact
from geom.referee.lookers import lookers
from geom.referee.standing import Standing
from geom.rulings import Game, Model, Referee, Scene, lazy
from geom.rulings.areas import AreaRuling, as_geojson
from geom.scene.models.model import ModelForm
from geom.scene.packed.packed_scene import PackedScene
from geom.sight.facts import View
from geom.sight.horizon import least_heights

_PAIRS_AT_ONCE, _PLACES_AT_ONCE = 100_000, 25_000
_HEIGHTS = "Finding the least heights"
_MOST_KEPT = 50_000
_NOWHERE = {"at": [-1e5, -1e5, 0]}


class Viewshed(AreaRuling):
    """The arrays have one row for each place where the target could stand."""

    _summary = ("levels", "sources", "share_seen", *AreaRuling._summary)

    def __init__(
        self,
        referee: Referee,
        source: object,
        cell: object,
        target: Mapping[str, object],
        furthest: object,
        threads: int | None,
    ) -> None:
        with inside("range"):
            self._range = None if furthest is None else parsing.size(furthest)
        with inside("cell"):
            self._cell = parsing.size(cell)
        super().__init__(referee)
        self._threads = threads
        # Two models that are not in the scene: the target, and a region's lookout.
        packed, names = referee.packed, ("\0target", "\0lookout")
        more = [Model(ModelForm.read({"id": name, **_NOWHERE, **target})) for name in names]
        models = [*packed.models, *more]
        self._packed = PackedScene(packed.terrain, models, packed.regions, packed.stance)
        self._name, self._models, self._sources = lookers(referee, self._packed, source)
        self._seat, table = len(packed.models), referee.scene.table
        self._model, self._body = more[0], self._packed.bodies[self._seat :][:1]
        if (cells := (table[0] / self._cell) * (table[1] / self._cell)) <= limits.CELLS:
            self._check_work(cells)  # Before the places are found, so that a refusal is quick.
        self._places = self._find_places()
        self._check_work(len(self._places.at))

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
        return self._places.at.copy()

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
        places, sources = self._places.at, self._sources
        found = np.full(len(places), np.inf)
        if self._range is None:
            for part in self._parts(_HEIGHTS):
                found[part] = least_heights(world, sources, places[part], self._threads)
            return found
        for i, is_near in enumerate(self._in_range):
            report_progress(_HEIGHTS, i / len(sources))
            own = least_heights(world, sources[i : i + 1], places[is_near], self._threads)
            found[is_near] = np.minimum(found[is_near], own)
        return found

    @fact
    def share_seen(self) -> float:
        return float(np.mean(self.seen_by > 0)) if len(self.places) else 0.0

    def grid(self, values: NDArray[Any], *, floor: int = 0) -> Floats:
        """One of the arrays as (rows, columns), from the south-west, and NaN where there is no
        place. `floor` counts each cell's places up from 0, or down from -1."""
        rows, columns = self._places.cells.T.astype(np.int64)
        index = rows * self._places.shape[1] + columns
        first = np.searchsorted(index, index, "right" if floor < 0 else "left")
        rank = np.arange(len(index)) - first
        grid = np.full(self._places.shape, np.nan)
        grid.flat[index[rank == floor]] = np.asarray(values)[rank == floor]
        return grid

    def outline(self, level: object = None, *, floor: int | str | None = 0) -> shapely.Geometry:
        """The area in plan that is at one of the `levels`, or at any of a list of them. By default
        it is all that is seen. `floor` is as for `grid`, or "all"."""
        with inside("level"):
            names = self.levels[:-1] if level is None else parsing.one_or_more(level, "[clear]")
            wanted = [self.levels.index(parsing.one_of("level", self.levels)(n)) for n in names]
        return self._outline_at(wanted, self._are_on(floor))

    def _geojson(self, floor: int | None) -> Any:
        are_on = self._are_on(floor or 0)
        return {n: as_geojson(self._outline_at([i], are_on)) for i, n in enumerate(self.levels)}

    def _outline_at(self, levels: list[int], are_on: Flags) -> shapely.Geometry:
        return outline_of_cells(self.places[are_on & np.isin(self.level, levels), :2], self._cell)

    def _as_plain(self, names: Iterable[str]) -> dict[str, Any]:
        fields = super()._as_plain(names)
        if heights := fields.get("least_height"):
            fields["least_height"] = [None if each == math.inf else each for each in heights]
        return fields

    def __str__(self) -> str:
        return f"{self._name} sees {self.share_seen:.0%} of {len(self.places):,} places"

    def _find_places(self) -> StandingPlaces:
        """The terrain keeps the last that were found, since fog is asked for at every move."""
        target, kept = self._model, self._packed.terrain.kept
        ground = Standing(self._referee, target).ground
        key, places = kept.get(Viewshed, (None, None))
        if key != (wanted := (target.base, target.height, ground, self._cell)):
            places = places_for(ground, self._body, self._cell, self._threads)
            if len(places.at) <= _MOST_KEPT:
                kept[Viewshed] = wanted, places
        found: StandingPlaces = places
        return found

    def _check_work(self, places: float) -> None:
        count, remedy = len(self._sources) * places, "Give a larger cell, or fewer sources."
        limits.check(count, limits.SIGHTINGS, "sources times places", remedy, "cell")

    @lazy
    def _judged(self) -> tuple[NDArray[np.int8], NDArray[np.int64], Flags]:
        rules, wanted, blocked = self._rules, self._in_range, len(self._rules.levels) - 1
        levels, dead = np.full(wanted.shape, blocked, np.int8), np.zeros(wanted.shape, bool)
        for where, view in self._views(wanted, "Judging sight"):
            levels[where] = view.outward(rules._judged(view)[0])
            dead[where] = view.outward(rules.dead_ground(view))
        seen_by = (levels != blocked).sum(axis=0, dtype=np.int64)
        return levels.min(axis=0, initial=blocked), seen_by, np.asarray(dead.any(axis=0))

    @lazy
    def _in_range(self) -> Flags:
        """(sources, places), as the game measures."""
        sources, places = self._sources, self._places.at
        is_near = np.ones((len(sources), len(places)), bool)
        if self._range is None:
            return is_near
        if self._rules.measured_in == "in":  # No measure is less than the gap in plan.
            for row, at, reach in zip(is_near, sources["at"], sources["reach"], strict=True):
                apart = np.hypot(*(places[:, :2] - at[:2]).T)
                row &= within(apart - self._packed.bodies["reach"][self._seat] - reach, self._range)
        for where, view in self._views(is_near, "Measuring range"):
            is_near[where] = view.outward(within(self._rules.distance(view), self._range))
        return is_near

    def _views(self, wanted: Flags, doing: str) -> Iterator[tuple[tuple[Indices, Indices], View]]:
        """Of the wanted pairs of a source and a place, some at a time, with which they are."""
        first, count = len(self._packed.models), len(self._sources)
        for part in self._parts(doing):
            rows, columns = np.nonzero(wanted[:, part])
            if len(rows):
                targets = self._places.bodies(self._packed, self._seat, part)
                batch = BodyBatch.of(self._packed).joined_by(self._sources, targets)
                pairs = np.column_stack([first + rows, first + count + columns])
                yield (rows, part.start + columns), self._referee.view(batch, pairs, self._threads)

    def _parts(self, doing: str) -> Iterator[slice]:
        """The places, some at a time, with a report of progress before each part."""
        count = len(self._places.at)
        step = min(max(_PAIRS_AT_ONCE // max(len(self._sources), 1), 1), _PLACES_AT_ONCE)
        for start in range(0, count, step):
            report_progress(doing, start / count)
            yield slice(start, start + step)


def ask_viewshed(
    rules: Game,
    scene: Scene,
    source: object,
    *,
    cell: object,
    base: object,
    height: object,
    range: object,
    threads: int | None,
) -> Viewshed:
    target = {"base": base, "height": height}
    return Viewshed(Referee(rules, scene), source, cell, target, range, threads)
