"""What a base meets along a path: rough ground, areas, solids and other models."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT
from geom.measure import contact
from geom.measure.body_batch import BodyBatch, Flags
from geom.measure.fire_lanes import Gap, gaps_along
from geom.moves.follow import find_overlaps
from geom.moves.stations import Stations
from geom.moves.steps import Profile, Step
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import copy_of
from geom.scene.positions import XY, Position
from geom.scene.terrain import Terrain


class Course(NamedTuple):
    """A stretch of a path, summed up for pricing."""

    start: float
    """Inches along the path, in plan."""
    plan: float
    """Its length seen from above."""
    ground: float
    """Its length along the ground or through the air, steps aside."""
    ascent: float
    """The height gained on slopes."""
    rough: float
    """How much of `ground` has the base on rough terrain."""
    before_rough: float | None
    """How much of `plan` comes before the first of that, if there is any."""
    steps: list[Step]

    def crossing(self, obstacles: list[Step]) -> float:
        """How much of `plan` is spent on top of these."""
        end = self.start + self.plan
        return sum(min(step.end or step.start, end) - step.start for step in obstacles)


class Trace(Profile):
    def _find_stations(self) -> Stations:
        return self.path.stations(self._changes, self._rough_changes)

    def course(self, until: float | None = None, since: float = 0.0) -> Course:
        if (until, since) not in self._courses:
            self._courses[until, since] = self._course(until, since)
        return self._courses[until, since]

    @lazy
    def _courses(self) -> dict[tuple[float | None, float], Course]:
        """A search for where an action ends asks for the same few again and again."""
        return {}

    def _course(self, until: float | None, since: float) -> Course:
        end = self.plan if until is None else until
        totals = (np.interp((since, end), self.along, sums).tolist() for sums in self._sums)
        ground, ascent, rough = (after - before for before, after in totals)
        entries = self.along[self._is_rough & (self.along >= since) & (self.along <= end)]
        before_rough = float(entries[0]) - since if len(entries) else None
        if before_rough is not None and np.interp(since, self.along, self._is_rough) == 1:
            before_rough = 0.0
        steps = [s for s in self.steps if since <= s.start and (until is None or s.start < until)]
        return Course(since, end - since, ground, ascent, rough, before_rough, steps)

    def heights(self, course: Course) -> list[float]:
        """Of the base at each station of a course, in order."""
        is_on = (self.along >= course.start) & (self.along <= course.start + course.plan)
        return list(self.stations.at[is_on, 2].tolist())

    def split(self, course: Course, at: Callable[[Step], bool]) -> tuple[list[Course], list[Step]]:
        """The stretches between some of its steps, and those steps, which are one fewer."""
        cuts, others = list(filter(at, course.steps)), [s for s in course.steps if not at(s)]
        ends = [course.start, *(cut.start for cut in cuts), course.start + course.plan]
        stretches = [self.course(to, since)._replace(steps=[]) for since, to in pairwise(ends)]
        for step in others:
            stretches[sum(cut.start <= step.start for cut in cuts)].steps.append(step)
        return stretches, cuts

    def first(self, flags: Flags) -> float | None:
        """The last clear place before the first flagged station."""
        return float(self.along[max(int(flags.argmax()) - 1, 0)]) if flags.any() else None

    def entering(self, label: str) -> Iterator[tuple[float, Terrain]]:
        """Where the base first goes onto each piece of this kind or trait, by more than contact."""
        ground, drawn_in = self.packed.terrain, copy_of(self.stations.bodies)
        drawn_in["half_length"] -= CONTACT
        drawn_in["half_width"] -= CONTACT
        batch = BodyBatch(self.packed, drawn_in)
        for piece in (piece for piece in ground.pieces if piece.is_a(label)):
            on = self.stations.support == (ground.solid_pieces.index(piece) if piece.solid else -2)
            if piece.area:
                on |= batch.within[:, ground.area_pieces.index(piece)] >= contact.PARTLY
            if (along := self.first(on)) is not None:
                yield along, piece

    @property
    def barriers(self) -> Iterator[tuple[float, Terrain]]:
        """The first solid that a flight or a straight climb would pass through."""
        for i in np.flatnonzero(self.stations.barrier != NOBODY)[:1]:
            yield (
                float(self.along[max(i - 1, 0)]),
                self.packed.terrain.solid_pieces[self.stations.barrier[i]],
            )

    def leaving(self, table: XY) -> float | None:
        """Where the base first goes off the table, having been on it."""
        trouble = BodyBatch(self.packed, self.stations.bodies).off_table(table)
        return (
            self.first(trouble & np.logical_or.accumulate(~trouble)) if not trouble.all() else 0.0
        )

    @property
    def passing(self) -> Iterator[tuple[float, Model]]:
        """Where it first runs into each model, unless it only starts on one and goes away."""
        starts_on = np.logical_and.accumulate(self._overlaps, axis=0)
        for seat in np.flatnonzero(self._overlaps.any(axis=0)):
            apart = np.hypot(*(self.stations.at - self.packed.bodies["at"][seat])[:, :2].T)
            is_into = self._overlaps[:, seat] & ~(
                starts_on[:, seat] & (apart >= apart[0] - CONTACT)
            )
            if (along := self.first(is_into)) is not None:
                yield along, self.packed.models[seat]

    @property
    def ends_on(self) -> list[Model]:
        return [self.packed.models[seat] for seat in np.flatnonzero(self._overlaps[-1])]

    @property
    def ends_in_solid(self) -> bool:
        return bool(self.stations.barrier[-1] != NOBODY)

    @property
    def can_stand(self) -> bool:
        """Whether it ends with ground under its centre, and not perched on something's edge."""
        x, y, z = self.end
        return abs(self.path.standing_at(Position(x, y, near=z)) - z) <= 2 * CONTACT

    @property
    def end_support(self) -> Terrain | None:
        return self._piece(self.stations.support[-1])

    @property
    def ends_climbing(self) -> bool:
        """Whether it ends straight above or below its last footing, with something to hold."""
        return bool(self._is_sheer[-1] and self.along[-1] == self.along[-2] and self.end_support)

    @property
    def ends_against_terrain(self) -> bool:
        end = BodyBatch(self.packed, self.stations.bodies[-1:])
        return bool(end.meeting(contact.BASE_TOUCHES, slice(None)).any() or end.within.any())

    def changes_level(self, by: float) -> float | None:
        """Where it is first that much higher or lower than it started."""
        return self.first(np.abs(self.stations.at[:, 2] - self.stations.at[0, 2]) > by)

    def climbs(self, kind: str) -> float | None:
        """Where it first gains height on a piece of this kind."""
        is_kind = np.array([*(p.kind == kind for p in self.packed.terrain.solid_pieces), False])
        rises = np.diff(self.stations.at[:, 2], prepend=self.stations.at[0, 2])
        return self.first(np.cumsum(rises.clip(0) * is_kind[self.stations.support]) > CONTACT)

    def gaps(
        self, models: list[Model], widest: float, *, to_terrain: float = 0
    ) -> Iterator[tuple[float, Gap]]:
        """The gaps up to those widths that it goes through: between these models, or between one
        of them and terrain."""
        pieces = [p for p in self.packed.terrain.solid_pieces if to_terrain and p.is_obstacle]
        waist = np.array([0, 0, self.model.posed_height / 2])
        for leg in np.unique(self.stations.leg):
            rows = np.flatnonzero(self.stations.leg == leg)
            start, end = (tuple(self.stations.at[row] + waist) for row in rows[[0, -1]])
            for gap in gaps_along(self.packed, start, end, models, pieces, widest, to_terrain):
                yield float(self.along[rows[0]]) + gap.along, gap

    @lazy
    def _overlaps(self) -> Flags:
        return self._overlapping(self.stations)

    @lazy
    def _is_rough(self) -> Flags:
        return self._on_rough(self.stations)

    @lazy
    def _sums(self) -> Floats:
        rises = np.diff(self.stations.at[:, 2]) * ~self._is_sheer
        lengths = np.hypot(np.diff(self.along), rises)
        each = [lengths, rises.clip(0), lengths * (self._is_rough[1:] & self._is_rough[:-1])]
        return np.asarray(np.pad(np.cumsum(each, axis=1), [(0, 0), (1, 0)]))

    def _on_rough(self, stations: Stations) -> Flags:
        is_rough = np.array([*(p.is_a("rough") for p in self.packed.terrain.solid_pieces), False])
        on = (
            BodyBatch(self.packed, stations.bodies).in_any(contact.PARTLY, "rough")
            | is_rough[stations.support]
        )
        return np.asarray(on & (not self.path.flies))

    def _overlapping(self, stations: Stations) -> Flags:
        found = np.empty((len(stations.bodies), len(self.packed.models)), bool)
        find_overlaps(self.packed.bodies, stations.bodies, found)
        found[:, ["casualty" in model.tags for model in self.packed.models]] = False
        return found

    def _rough_changes(self, stations: Stations) -> Flags:
        return np.diff(self._on_rough(stations))

    def _changes(self, stations: Stations) -> Flags:
        meets = np.diff(self._overlapping(stations), axis=0).any(axis=1)
        steps = np.abs(np.diff(stations.at[:, 2], n=1)) > CONTACT
        bends = np.abs(np.diff(stations.at[:, 2], n=2, prepend=stations.at[0, 2])) > CONTACT / 2
        return np.asarray(
            meets | (steps & bends) | self._sheer(stations) | self._rough_changes(stations)
        )
