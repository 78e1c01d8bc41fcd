"""One move along one path: what it costs, what stops it, and where the base goes."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT, LIMIT, STEEPEST_SLOPE
from geom.ground.plane import NO_WAY
from geom.jit.structs import Records
from geom.measure.footing import supports_of
from geom.meshes.frames import heading
from geom.moves.legs import follow_path, footing_before
from geom.moves.mover import Mover, PackedCourse
from geom.moves.paths import Via, waypoints_for
from geom.moves.sweep.course import STRIDE, Progress
from geom.moves.sweep.features import RAMMING, Bar, Feature
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.openings import Opening
from geom.scene.packed.body_arrays import joined
from geom.scene.positions import XYZ
from geom.scene.terrain import Terrain

_OF_OPENINGS = (Bar.NO_HATCH, Bar.NO_WINDOW, Bar.SMALL_OPENING)


class NamedIncident(NamedTuple):
    """An `Incident`, with its things looked up."""

    along: float
    what: int
    by: Model | Terrain | Opening | None
    also: Model | Terrain | None = None
    rate: int = NOBODY


class Drops(NamedTuple):
    deepest: float
    deepest_jump: float
    """Of those that are too deep to step down, and are not climbed."""


class Trace:
    def __init__(self, mover: Mover, path: Sequence[Via], facing: float | None = None) -> None:
        self.mover = mover
        waypoints, ends = waypoints_for(mover, path)
        xs, ys = zip(mover.start[:2], *waypoints["at"].tolist(), strict=True)
        bounds, room = np.array([(min(xs), min(ys)), (max(xs), max(ys))]), 0
        needed = 16 * len(waypoints) + int(4 * (max(xs) - min(xs) + max(ys) - min(ys)) / STRIDE)
        last, arrivals = NO_WAY if facing is None else heading(facing), np.empty((len(xs) - 1, 3))
        while needed > room:
            self._course = course = PackedCourse(mover, bounds, room := needed)
            self._states = np.zeros(1, Progress.dtype)
            found = follow_path(course.records, self._states, waypoints, last, arrivals)
            self.cost, self.actions, needed = found
        self.progress = progress = self._states[0]
        self.track, self._tally = course.track[: progress["tracked"]], progress["tally"]
        self.arrivals: list[XYZ] = [(x, y, z) for x, y, z in arrivals[ends].tolist()]
        self.plan, self._touched = float(progress["along"]), NOBODY
        if progress["may_be_in_contact"]:
            touched = partial(course.touched, self.end, self._states["tally"])
            self._touched = int(touched()[0])
            if self._touched == NOBODY and mover.actions > self.actions == 1:
                self.actions += int(touched(at_once=True)[0] != NOBODY)
        self.is_barred = bool(progress["is_barred"]) or self._touched != NOBODY

    @classmethod
    def fitted(cls, mover: Mover, path: Sequence[Via], facing: float | None = None) -> "Trace":
        """A base that is not round goes lengthwise; or if only that will do, as it faces now."""
        trace = cls(mover, path, facing)
        if trace.is_legal or not mover.sideways:
            return trace
        sideways = cls(mover.sideways, path, facing)
        is_better = sideways.is_legal or (trace.is_barred and not sideways.is_barred)
        return sideways if is_better else trace

    @lazy
    def incidents(self) -> list[NamedIncident]:
        """In order along the path."""
        things, course, found = self.mover.packed.things, self._course, []
        rows = course.incidents[: course.records["incident_count"][0]].tolist()
        for along, what, thing, also, rate in rows:
            named = self.mover.openings if what in _OF_OPENINGS else things
            by, beside = named[thing] if thing >= 0 else None, things[also] if also >= 0 else None
            found.append(NamedIncident(along, what, by, beside, rate))
        if self._touched != NOBODY:
            other = self.mover.packed.models[self._touched]
            found.append(NamedIncident(self.plan, Bar.INTO_CONTACT, other))
        return sorted(found, key=lambda each: each.along)

    @property
    def is_legal(self) -> bool:
        """Whether nothing bars it, and the mover has the actions for it."""
        return not self.is_barred and self.actions <= self.mover.actions

    @property
    def ran_out_at(self) -> float:
        return float(self._tally["ran_out_at"])

    @property
    def notes(self) -> int:
        """A bit for each rate that has applied."""
        return int(self._tally["notes"])

    def has(self, feature: Feature) -> bool:
        return bool(self.notes >> feature & 1)

    @property
    def rams(self) -> bool:
        return any(each.what == RAMMING for each in self.incidents)

    @property
    def drops(self) -> Drops:
        return Drops(float(self.progress["deepest_drop"]), float(self.progress["deepest_jump"]))

    @property
    def lands(self) -> bool:
        """Whether it comes down, to end on the table or a piece."""
        z = self.arrivals[-1][2]
        is_down = z <= 2 * CONTACT or supports_of(self.mover.packed.terrain, self.end)[0] != NOBODY
        return bool(is_down and z < self.mover.start[2] - LIMIT)

    @property
    def facing(self) -> float:
        return float(facings_of(self.progress["facing"]))

    def facing_at(self, along: float) -> float:
        """In degrees, as it gets so far along the path in plan."""
        point = min(int(np.searchsorted(self.track["along"], along)), len(self.track) - 1)
        east, north = self.track["heading"][point].tolist()
        return math.degrees(math.atan2(north, east))

    @property
    def end(self) -> Records:
        """Its body where it ends."""
        body = self.mover.bodies_at(np.array(self.arrivals[-1:]))
        body["heading"] = self.progress["facing"]
        return body

    def points(self, alongs: Floats) -> Floats:
        """(n, 3): where the base is at so many inches along the path, in plan."""
        known, at = self.track["along"], self.track["at"]
        return np.column_stack([np.interp(alongs, known, at[:, axis]) for axis in range(3)])

    def bodies(self, spacing: float) -> Records:
        """Its body at about so many inches apart along the path, and at its end."""
        alongs = np.linspace(0, self.plan, math.ceil(self.plan / spacing) + 1)
        return joined([self.mover.bodies_at(self.points(alongs)), self.end])

    def straight_up(self, spacing: float) -> tuple[Floats, Floats]:
        """Points that far apart on each sheer rise or drop: how far along, and (n, 3) where."""
        rows = np.column_stack([self.track["along"], self.track["at"]])
        rises, runs = np.abs(np.diff(rows[:, 3])), np.diff(rows[:, 0])
        sheer = np.flatnonzero(rises > STEEPEST_SLOPE * runs + spacing)
        each = (np.linspace(rows[i], rows[i + 1], math.ceil(rises[i] / spacing) + 1) for i in sheer)
        found = np.vstack([rows[:0], *each])
        return found[:, 0], found[:, 1:]

    def last_footing(self, along: float) -> tuple[float, XYZ]:
        """The furthest that it gets, up to so far along, with a place to stand; and that place."""
        along = footing_before(self._course.records, self._states, min(along, self.plan))
        x, y, z = self._course.records["body"]["at"][0].tolist()
        return (along, (x, y, z)) if along > 0 else (0.0, self.mover.start)


def facings_of(headings: Floats) -> Floats:
    """Degrees from 0 up to 360, for (..., 2) directions."""
    return np.asarray(np.degrees(np.arctan2(headings[..., 1], headings[..., 0])).round(9) % 360)
