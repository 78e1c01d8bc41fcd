"""Tries ways into contact with a model, for many places of that model, on one course."""

import dataclasses
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from geom.ground.plane import NO_WAY
from geom.jit.structs import Records
from geom.measure.body_batch import Flags
from geom.measure.gaps import Indices
from geom.moves.legs import follow_path
from geom.moves.mover import Mover, PackedCourse
from geom.moves.search.goals import AgainstModel
from geom.moves.sweep.course import Leg, Progress, Waypoint
from geom.rays.bodies import NOBODY, Body
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import joined, taken

NO_LEGS = np.zeros(0, Waypoint.dtype)
_ROOM = 4096

Touches = Callable[[Records, Indices], Flags]
"""Whether each of some bodies is in contact with the other model at one of its places."""


class Tried(NamedTuple):
    """One row for each way."""

    paths: list[Records]
    costs: Floats
    """Infinite for a way that is barred, or does not end in contact."""
    lengths: Floats
    """In plan."""


class Tries:
    """`costs` has that of the cheapest legal way so far to each place, or infinity; and `paths`
    has its waypoints."""

    def __init__(self, mover: Mover, other: Model, stand_ins: Records, touches: Touches) -> None:
        """The mover's scene must have the `other` out of the way, or at its only place."""
        self.other, self.stand_ins, self._touches = other, stand_ins, touches
        self._gap_rules = [*mover.gap_rules] * any(rule.counts(other) for rule in mover.gap_rules)
        without = [rule.without(other) for rule in mover.gap_rules]
        self.mover = mover = dataclasses.replace(mover, gap_rules=without)
        self.start, self.gap = np.array(mover.start[:2]), mover.contact_range(other)[0]
        self.radius = float(stand_ins["reach"][0] + mover.body["reach"][0]) + self.gap
        """Their centres are no further apart than this in contact."""
        bounds = self.start + np.array([[-1], [1]]) * (mover.furthest + self.radius)
        self._course = PackedCourse(mover, bounds, _ROOM, mover.packed.seats[other.id])
        self._course.records["is_hasty"] = True
        self._fences: dict[int, Records] = {}
        self.costs = np.full(len(stand_ins), np.inf)
        self.paths: dict[int, Records] = {}

    def straight(self, places: Indices) -> Tried:
        """Call it first. A way that makes for the other's centre crosses no gap beside it, so these
        need no fences of their own. But those of the table without it may stop one wrongly."""
        origins = np.tile(self.start, (len(places), 1))
        return self.by_way_of(places, [NO_LEGS] * len(places), origins, fenced=False)

    def by_way_of(
        self, places: Indices, legs: list[Records], origins: Floats, *, fenced: bool = True
    ) -> Tried:
        """For each place, take some legs, and then go to where a base that came straight in from an
        origin in plan would meet the other."""
        if not len(places):
            return Tried([], np.empty(0), np.empty(0))
        others, course = taken(self.stand_ins, places), self._course
        goal = AgainstModel(
            self.mover, self.other, lambda b: self._touches(b, places), None, others
        )
        ends, touches = goal.in_contact_from(origins)
        lasts, states = _waypoints_at(ends["at"]), np.zeros(len(places), Progress.dtype)
        paths = [joined([way, lasts[i : i + 1]], Waypoint.dtype) for i, way in enumerate(legs)]
        found, arrivals = np.full((len(places), 3), np.inf), np.empty((max(map(len, paths)), 3))
        models, bodies = (each.view(f"V{Body.dtype.itemsize}") for each in (course.models, others))
        for i in np.flatnonzero(touches).tolist():
            models[goal.seat] = bodies[i]
            if fenced and self._gap_rules:
                self._fence_off(int(places[i]))
            found[i] = follow_path(course.records, states[i : i + 1], paths[i], NO_WAY, arrivals)
        costs = np.where(self._arrive(ends, states, places), found[:, 0], np.inf)
        for i in np.flatnonzero((found[:, 1] <= self.mover.actions) & (costs < np.inf)).tolist():
            if costs[i] < self.costs[place := int(places[i])]:
                self.costs[place], self.paths[place] = costs[i], paths[i]
        return Tried(paths, costs, states["along"])

    def _fence_off(self, place: int) -> None:
        if place not in self._fences:
            self._fences[place] = self._course.fences_by(self._gap_rules)
        self._course.set_fences(self._fences[place])

    def _arrive(self, ends: Records, states: Records, places: Indices) -> Flags:
        """Whether each way really ends in contact with the other, and with none that it may not."""
        ends["at"], ends["heading"], tallies = states["at"], states["facing"], states["tally"]
        arrives = self._touches(ends, places) & ~(states["is_barred"] | tallies["is_prone"])
        if len(near := np.flatnonzero(states["may_be_in_contact"] & arrives)):
            arrives[near] = self._course.touched(taken(ends, near), tallies[near]) == NOBODY
        return np.asarray(arrives)


def _waypoints_at(places: Floats) -> Records:
    found = np.zeros(len(places), Waypoint.dtype)
    found["at"], found["makes_for"], found["may_go_straight_up"] = places[:, :2], places, True
    found["height"] = found["floor"] = found["climbs_to"] = places[:, 2]
    found["leg"], found["opening"] = Leg.PLAIN, NOBODY
    return found
