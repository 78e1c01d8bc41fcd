"""What a base meets along a path: slopes, steps, areas and other models."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from geom.lazy import lazy
from geom.measure import contact
from geom.measure.cast import Cast, Flags
from geom.measure.fire_lanes import Gap, gaps_along
from geom.moves.follow import find_overlaps
from geom.moves.stations import SAME_FLOOR, Path, Stations
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.scene.board import copy_of
from geom.scene.model import Model
from geom.scene.places import XY, XYZ, Position
from geom.scene.terrain import Terrain
from geom.tolerances import CONTACT, LIMIT

_STEEPEST_SLOPE = 1.75  # About 60 degrees. Anything steeper is a step.
_SHORTEST_TREAD = 0.2  # Ledges closer than this are one face, and not stairs.
_THICKEST_WALL = 2.0  # A rise that is left again within this, and the base's length, was crossed.
_ACROSS = [
    (math.cos(turn) * _THICKEST_WALL / 2, math.sin(turn) * _THICKEST_WALL / 2)
    for turn in np.linspace(0, math.pi, 4, endpoint=False)
]


class Step(NamedTuple):
    """A sheer change of height."""

    start: float
    """Inches along the path, in plan."""
    rise: float
    """Negative for a drop."""
    piece: Terrain | None
    is_meant: bool
    """Whether the leg's waypoint is up there, so that the player means to climb it."""
    end: float | None
    """Where the base comes down on the far side, if this is something that it crosses."""
    is_by_hatch: bool
    is_straight: bool
    """Whether a waypoint sends the model straight up or down."""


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


class Trace:
    def __init__(self, path: Path) -> None:
        self.path, self.board, self.model = path, path.board, path.model
        self.stations = path.stations(self._changes, self._rough_changes)
        self.along = self.stations.along
        self.plan = float(self.along[-1])

    def point(self, along: float) -> XYZ:
        """Where the base is as it first gets that far."""
        after = min(max(int(np.searchsorted(self.along, along)), 1), len(self.along) - 1)
        before, next_one = self.stations.at[after - 1 : after + 1]
        gap = self.along[after] - self.along[after - 1]
        x, y, z = before + (next_one - before) * (
            (along - self.along[after - 1]) / gap if gap else 0
        )
        return float(x), float(y), float(before[2] if self._is_sheer[after - 1] else z)

    @property
    def end(self) -> XYZ:
        x, y, z = self.stations.at[-1].tolist()
        return x, y, z

    @property
    def arrivals(self) -> list[XYZ]:
        ends = np.flatnonzero(np.diff(self.stations.leg, append=-1))
        return [(x, y, z) for x, y, z in self.stations.at[ends].tolist()]

    def course(self, until: float | None = None, since: float = 0.0) -> Course:
        end = self.plan if until is None else until
        ground, ascent, rough = (
            float(np.interp(end, self.along, sums) - np.interp(since, self.along, sums))
            for sums in self._sums
        )
        entries = self.along[self._is_rough & (self.along >= since) & (self.along <= end)]
        before_rough = float(entries[0]) - since if len(entries) else None
        if before_rough is not None and np.interp(since, self.along, self._is_rough) == 1:
            before_rough = 0.0
        steps = [s for s in self.steps if since <= s.start and (until is None or s.start < until)]
        return Course(since, end - since, ground, ascent, rough, before_rough, steps)

    @lazy
    def steps(self) -> list[Step]:
        rises = np.diff(self.stations.at[:, 2])
        runs: list[list[int]] = []
        for i in np.flatnonzero(self._is_sheer).tolist():
            if runs and rises[i] * rises[runs[-1][0]] > 0 and self._is_one_face(runs[-1], i):
                runs[-1][1] = i + 1
            else:
                runs.append([i, i + 1])
        return [self._step(first, last) for first, last in runs]

    def first(self, flags: Flags) -> float | None:
        """The last clear place before the first flagged station."""
        return float(self.along[max(int(flags.argmax()) - 1, 0)]) if flags.any() else None

    def entering(self, label: str) -> Iterator[tuple[float, Terrain]]:
        """Where the base first goes onto each piece of this kind or trait, by more than contact."""
        ground, drawn_in = self.board.ground, copy_of(self.stations.bodies)
        drawn_in["half_length"] -= CONTACT
        drawn_in["half_width"] -= CONTACT
        cast = Cast(self.board, drawn_in)
        for piece in (piece for piece in ground.pieces if piece.is_a(label)):
            on = self.stations.support == (ground.solid_pieces.index(piece) if piece.solid else -2)
            if piece.area:
                on |= cast.within[:, ground.area_pieces.index(piece)] >= contact.PARTLY
            if (along := self.first(on)) is not None:
                yield along, piece

    @property
    def barriers(self) -> Iterator[tuple[float, Terrain]]:
        """The first solid that a flight or a straight climb would pass through."""
        for i in np.flatnonzero(self.stations.barrier != NOBODY)[:1]:
            yield (
                float(self.along[max(i - 1, 0)]),
                self.board.ground.solid_pieces[self.stations.barrier[i]],
            )

    def leaving(self, table: XY) -> float | None:
        """Where the base first goes off the table, having been on it."""
        trouble = Cast(self.board, self.stations.bodies).off_table(table)
        return (
            self.first(trouble & np.logical_or.accumulate(~trouble)) if not trouble.all() else 0.0
        )

    @property
    def passing(self) -> Iterator[tuple[float, Model]]:
        """Where it first runs into each model, unless it only starts on one and goes away."""
        starts_on = np.logical_and.accumulate(self._overlaps, axis=0)
        for seat in np.flatnonzero(self._overlaps.any(axis=0)):
            apart = np.hypot(*(self.stations.at - self.board.bodies["at"][seat])[:, :2].T)
            is_into = self._overlaps[:, seat] & ~(
                starts_on[:, seat] & (apart >= apart[0] - CONTACT)
            )
            if (along := self.first(is_into)) is not None:
                yield along, self.board.models[seat]

    @property
    def ends_on(self) -> list[Model]:
        return [self.board.models[seat] for seat in np.flatnonzero(self._overlaps[-1])]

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
        end = Cast(self.board, self.stations.bodies[-1:])
        return bool(end.meeting(contact.BASE_TOUCHES, slice(None)).any() or end.within.any())

    def changes_level(self, by: float) -> float | None:
        """Where it is first that much higher or lower than it started."""
        return self.first(np.abs(self.stations.at[:, 2] - self.stations.at[0, 2]) > by)

    def climbs(self, kind: str) -> float | None:
        """Where it first gains height on a piece of this kind."""
        is_kind = np.array([*(p.kind == kind for p in self.board.ground.solid_pieces), False])
        rises = np.diff(self.stations.at[:, 2], prepend=self.stations.at[0, 2])
        return self.first(np.cumsum(rises.clip(0) * is_kind[self.stations.support]) > CONTACT)

    def gaps(
        self, models: list[Model], widest: float, *, to_terrain: float = 0
    ) -> Iterator[tuple[float, Gap]]:
        """The gaps up to those widths that it goes through: between these models, or between one
        of them and terrain."""
        pieces = [p for p in self.board.ground.solid_pieces if to_terrain and p.kind != "woods"]
        waist = np.array([0, 0, self.model.posed_height / 2])
        for leg in np.unique(self.stations.leg):
            rows = np.flatnonzero(self.stations.leg == leg)
            start, end = (tuple(self.stations.at[row] + waist) for row in rows[[0, -1]])
            for gap in gaps_along(self.board, start, end, models, pieces, widest, to_terrain):
                yield float(self.along[rows[0]]) + gap.along, gap

    def _step(self, first: int, last: int) -> Step:
        at, stations = self.stations.at, self.stations
        rise = float(at[last, 2] - at[first, 2])
        how = self._is_by_hatch(at[first], at[last]), bool(self.along[first] == self.along[last])
        if rise < 0:
            return Step(
                float(self.along[first]),
                rise,
                self._piece(stations.support[first]),
                True,
                None,
                *how,
            )
        leg = int(stations.leg[last])
        arrival = at[stations.leg == leg][-1, 2]
        wanted = self.path.standing_at(self.path.waypoints[leg])
        is_meant = bool(arrival >= at[first, 2] + rise / 2 and abs(wanted - arrival) <= SAME_FLOOR)
        piece = self._piece(stations.support[last])
        return Step(
            float(self.along[first]), rise, piece, is_meant, self._far_side(first, last), *how
        )

    def _is_one_face(self, run: list[int], later: int) -> bool:
        """Whether a later step goes on from one: a low wall is no stair to a taller one behind."""
        first, last = run
        if self.along[later] - self.along[last] < _SHORTEST_TREAD:
            return True
        z, support = self.stations.at[:, 2], self.stations.support
        return bool(
            z[last] > z[first]
            and support[last] != support[later + 1]
            and (self._far_side(first, last) or 0) > self.along[later]
        )

    def _far_side(self, first: int, last: int) -> float | None:
        """Where the base is over what it steps onto, if that is a wall and not a floor."""
        z = self.stations.at[:, 2]
        rise = z[last] - z[first]
        foot = z[first] + rise / 4
        furthest = self.along[last] + _THICKEST_WALL + self.model.base.length
        down = np.flatnonzero(z[last:] <= foot)
        off = last + int(down[0]) if len(down) else len(z) - 1
        if len(down) and self.along[off] <= furthest:
            return float(self.along[off])
        # It may cross a wall aslant, or stop on top of one.
        is_level = z[last : off + 1].max() <= z[last] + rise / 4
        middle = (self.along[last] + self.along[off]) / 2 if len(down) else self.plan
        if is_level and self._is_ridge(self.point(middle), z[first]):
            return float(min(self.along[off], furthest))
        return None

    def _is_ridge(self, top: XYZ, ground: float) -> bool:
        """Whether the ground is back at this height on two opposite sides of a point."""
        x, y, z = top

        def is_down(dx: float, dy: float) -> bool:
            there = self.path.standing_at(Position(x + dx, y + dy, near=z))
            return abs(there - ground) <= (z - ground) / 4

        return any(is_down(dx, dy) and is_down(-dx, -dy) for dx, dy in _ACROSS)

    def _is_by_hatch(self, start: Floats, end: Floats) -> bool:
        low, high = sorted((start[2], end[2]))
        for piece in self.board.ground.pieces:
            for hole in piece.openings:
                is_over = math.dist(end[:2], hole.centre[:2]) <= max(hole.length, hole.width) / 2
                if hole.kind == "hatch" and hole.open and is_over and low < hole.centre[2] < high:
                    return True
        return False

    def _piece(self, solid: int) -> Terrain | None:
        return None if solid == NOBODY else self.board.ground.solid_pieces[solid]

    @lazy
    def _overlaps(self) -> Flags:
        return self._overlapping(self.stations)

    @lazy
    def _is_rough(self) -> Flags:
        return self._on_rough(self.stations)

    @lazy
    def _is_sheer(self) -> Flags:
        return self._sheer(self.stations)

    @lazy
    def _sums(self) -> Floats:
        rises = np.diff(self.stations.at[:, 2]) * ~self._is_sheer
        lengths = np.hypot(np.diff(self.along), rises)
        each = [lengths, rises.clip(0), lengths * (self._is_rough[1:] & self._is_rough[:-1])]
        return np.asarray(np.pad(np.cumsum(each, axis=1), [(0, 0), (1, 0)]))

    def _sheer(self, stations: Stations) -> Flags:
        steep = (
            np.abs(np.diff(stations.at[:, 2])) > _STEEPEST_SLOPE * np.diff(stations.along) + LIMIT
        )
        return steep & (not self.path.flies)

    def _on_rough(self, stations: Stations) -> Flags:
        is_rough = np.array([*(p.is_a("rough") for p in self.board.ground.solid_pieces), False])
        on = (
            Cast(self.board, stations.bodies).in_any(contact.PARTLY, "rough")
            | is_rough[stations.support]
        )
        return np.asarray(on & (not self.path.flies))

    def _overlapping(self, stations: Stations) -> Flags:
        found = np.empty((len(stations.bodies), len(self.board.models)), bool)
        find_overlaps(self.board.bodies, stations.bodies, found)
        found[:, ["casualty" in model.tags for model in self.board.models]] = False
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
