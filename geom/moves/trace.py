"""One move along one path: what it costs, what stops it, and where the base goes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from geom.core.lazy import lazy
from geom.core.tolerances import CONTACT
from geom.jit.structs import Records, fill
from geom.measure.footing import STEEPEST_SLOPE, supports_of
from geom.meshes.frames import heading
from geom.moves.course import RAMMING, STRIDE, Bar, Event, Footprint, Progress
from geom.moves.legs import follow_path, last_footing
from geom.moves.mover import Mover, PackedCourse
from geom.moves.paths import Via, waypoints_for
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.openings import Opening
from geom.scene.packed.body_arrays import copy_of
from geom.scene.positions import XYZ
from geom.scene.terrain import Terrain

_OF_OPENINGS = (Bar.NO_HATCH, Bar.NO_WINDOW, Bar.SMALL_OPENING)


class Happening(NamedTuple):
    """An `Event`, with its things looked up."""

    along: float
    what: int
    by: Model | Terrain | Opening | None
    also: Model | Terrain | None


class Trace:
    def __init__(self, mover: Mover, path: Sequence[Via], facing: float | None = None) -> None:
        self.mover = mover
        waypoints, ends = waypoints_for(mover, path)
        xs, ys = zip(mover.start[:2], *waypoints["at"].tolist(), strict=True)
        self._course = PackedCourse(mover, np.array([(min(xs), min(ys)), (max(xs), max(ys))]))
        course, arrivals = self._course.records[0], np.empty((len(waypoints), 3))
        span = max(xs) - min(xs) + max(ys) - min(ys)
        rooms = 16, 8 * len(waypoints) + int(4 * span / STRIDE)
        while True:
            events, trail = np.empty(rooms[0], Event.dtype), np.empty(rooms[1], Footprint.dtype)
            fill(course, events=events, event_room=len(events), event_count=0)
            fill(course, trail=trail, trail_room=len(trail), trail_count=0)
            self._states = np.zeros(1, Progress.dtype)
            last = (0.0, 0.0) if facing is None else heading(facing)
            follow_path(self._course.records, self._states, waypoints, last, arrivals)
            counts = int(course["event_count"]), int(course["trail_count"])
            if counts[0] <= rooms[0] and counts[1] <= rooms[1]:
                break
            rooms = max(counts[0], rooms[0]), max(counts[1], rooms[1])
        self._events, self.trail = events[: counts[0]], trail[: counts[1]]
        self.progress = self._states[0]
        self.arrivals: list[XYZ] = [(x, y, z) for x, y, z in arrivals[ends].tolist()]
        tally = self.progress["tally"]
        self.cost = float(tally["paid"] + tally["spent"])
        self.actions = int(tally["done"] + tally["is_begun"])
        self.ran_out_at = float(tally["ran_out_at"])
        self.plan, self.is_barred = float(self.progress["along"]), bool(self.progress["is_barred"])

    @classmethod
    def fitted(cls, mover: Mover, path: Sequence[Via], facing: float | None = None) -> "Trace":
        """A base that is not round goes lengthwise; or if only that will do, as it faces now."""
        trace = cls(mover, path, facing)
        if trace.is_barred and mover.sideways:
            sideways = cls(mover.sideways, path, facing)
            return trace if sideways.is_barred else sideways
        return trace

    @lazy
    def events(self) -> list[Happening]:
        """In order along the path."""
        things, found = self.mover.packed.things, []
        for along, what, thing, also in self._events.tolist():
            named = self.mover.openings if what in _OF_OPENINGS else things
            by, other = (
                None if thing == NOBODY else named[thing],
                None if also == NOBODY else things[also],
            )
            found.append(Happening(along, what, by, other))
        return sorted(found, key=lambda event: event.along)

    @property
    def is_legal(self) -> bool:
        """Whether nothing bars it, and the mover has the actions for it."""
        return not self.is_barred and self.actions <= self.mover.prices.actions

    @property
    def notes(self) -> int:
        """The bits of each `Note` that applies."""
        return int(self.progress["notes"])

    @property
    def rams(self) -> bool:
        return any(event.what == RAMMING for event in self.events)

    @property
    def deepest_drop(self) -> float:
        return float(self.progress["deepest_drop"])

    @property
    def deepest_jump(self) -> float:
        """Of the drops that are too deep to step down, and are not climbed."""
        return float(self.progress["deepest_jump"])

    @property
    def lands(self) -> bool:
        """Whether it comes down, to end on the table or a piece."""
        z = self.arrivals[-1][2]
        is_down = z <= 2 * CONTACT or supports_of(self.mover.packed.terrain, self.end)[0] != NOBODY
        return bool(is_down and z < self.mover.start[2])

    @property
    def facing(self) -> float:
        east, north = self.progress["facing"].tolist()
        return round(math.degrees(math.atan2(north, east)), 9) % 360

    def facing_at(self, along: float) -> float:
        """In degrees, as it gets so far along the path in plan."""
        mark = min(int(np.searchsorted(self.trail["along"], along)), len(self.trail) - 1)
        east, north = self.trail["heading"][mark].tolist()
        return math.degrees(math.atan2(north, east))

    @property
    def end(self) -> Records:
        """Its body where it ends."""
        body = self.mover.bodies_at(np.array(self.arrivals[-1:]))
        body["heading"] = self.progress["facing"]
        return body

    def points(self, alongs: Floats) -> Floats:
        """(n, 3): where the base is at so many inches along the path, in plan."""
        marks, at = self.trail["along"], self.trail["at"]
        return np.column_stack([np.interp(alongs, marks, at[:, axis]) for axis in range(3)])

    def straight_up(self, spacing: float) -> tuple[Floats, Floats]:
        """Points that far apart on each sheer rise or drop: how far along, and (n, 3) where."""
        marks, at = self.trail["along"], self.trail["at"]
        is_sheer = np.abs(np.diff(at[:, 2])) > STEEPEST_SLOPE * np.diff(marks) + spacing
        rows = np.column_stack([marks, at])
        counts = np.ceil(np.abs(np.diff(at[:, 2])) / spacing).astype(int) + 1
        found = np.vstack(
            [
                rows[:0],
                *(np.linspace(rows[i], rows[i + 1], counts[i]) for i in np.flatnonzero(is_sheer)),
            ]
        )
        return found[:, 0], found[:, 1:]

    def last_footing(self, along: float) -> tuple[float, XYZ]:
        """The furthest that it gets, up to so far along, with a place to stand; and that place."""
        along = last_footing(self._course.records, copy_of(self._states), min(along, self.plan))
        x, y, z = self._course.records["body"]["at"][0].tolist()
        return along, (x, y, z) if along else self.mover.start
