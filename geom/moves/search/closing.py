"""The ways by which one model could close with another, for many places of that other at once.

It tries the straight way to each. For the rest, one search with the other away says from where
each is best come at. Every way is then made by the steps that `move` uses, with the other there.
"""

import dataclasses
import math
from collections.abc import Callable

import numpy as np

from geom.core.tolerances import CONTACT, LIMIT
from geom.ground.plane import NO_WAY, direction, moved, near_point
from geom.jit.decorators import kernel
from geom.jit.structs import Records, records
from geom.measure.body_batch import Flags
from geom.measure.gaps import Indices
from geom.moves.legs import follow_path
from geom.moves.mover import Mover, PackedCourse
from geom.moves.search.goals import RING, AgainstModel
from geom.moves.search.labels import UNCOUNTED, WayLabel
from geom.moves.search.lattice import Lattice
from geom.moves.search.routes import tightened
from geom.moves.search.tiles import SPACING
from geom.moves.sweep.course import Leg, Progress, Waypoint
from geom.rays.bodies import NOBODY, Body, Plan
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import joined, taken

_SECTORS, _LONGEST_TRACK = 16, 4096
_ROUNDS = slice(0, 1), slice(1, 3), slice(3, None)
"""The approaches to each place that are tried together, most promising first."""
_SLACK = 1.12
"""A way along the lattice may be so many times as long as it is once it is pulled tight. That may
also take it off dear ground, so no way is given up for its cost alone."""
_WORTH_A_TRY = 0.97
_NO_LEGS = np.zeros(0, Waypoint.dtype)


class Closing:
    """`costs` has that of a legal move into contact with each stand-in, or infinity. Where it
    `is_in_doubt`, only a search for that one place can tell."""

    def __init__(
        self,
        mover: Mover,
        other: Model,
        stand_ins: Records,
        touches: Callable[[Records, Indices], Flags],
        *,
        goes_round: bool,
    ) -> None:
        """The mover's scene must have the `other` out of the way. `touches` says whether each of
        some bodies is in contact with a stand-in."""
        self._gap_rules = mover.gap_rules
        self._fences: dict[int, Records] | None = None
        """Those of each place, once ways are tried that may cross a gap beside the other."""
        mover = dataclasses.replace(
            mover, gap_rules=[rule.without(other) for rule in mover.gap_rules]
        )
        self._mover, self._other, self._stand_ins, self._touches = mover, other, stand_ins, touches
        self._start, self._gap = np.array(mover.start[:2]), mover.contact_range(other)[0]
        self._radius = float(stand_ins["reach"][0] + mover.body["reach"][0]) + self._gap
        self._longest = mover.furthest * _SLACK
        bounds = self._start + np.array([[-1], [1]]) * (mover.furthest + self._radius)
        self._course = PackedCourse(mover, bounds, _LONGEST_TRACK, mover.packed.seats[other.id])
        self._course.records["is_hasty"] = True
        self._lattice: Lattice | None = None
        self.costs = np.full(len(stand_ins), np.inf)
        self._near_misses: dict[int, tuple[float, Records]] = {}
        self._centres = stand_ins["at"][:, :2]
        self.is_in_doubt = np.zeros(len(stand_ins), bool)
        gaps = np.hypot(*(self._centres - self._start).T) - self._radius
        places = np.flatnonzero(gaps <= mover.furthest)
        lengths = self._try(
            places, [_NO_LEGS] * len(places), np.tile(self._start, (len(places), 1))
        )
        if any(rule.counts(other) for rule in self._gap_rules):
            self._fences = {}
        if not goes_round:
            places = places[self.costs[places] == np.inf]
            self._try_approaches(places, self._ring(places))
        elif len(places := places[self.costs[places] > lengths * mover.least_rate + LIMIT]):
            self._go_round(places)

    def _go_round(self, places: Indices) -> None:
        self._try_approaches(places, approaches := self._by_search(places))
        self._tighten_near_misses()
        had_promise = approaches[..., 0].min(axis=1) <= self._mover.allowance
        self.is_in_doubt[places] = had_promise & (self.costs[places] == np.inf)

    def _ring(self, places: Indices) -> Floats:
        """Approaches, as `_list_approaches` gives them, for a mover that must go straight."""
        points = self._centres[places, None] + RING * self._radius
        lengths = np.linalg.norm(points - self._start, axis=-1)
        is_in_front = ((self._start - points) * RING).sum(axis=-1) > -self._radius / 2
        guesses = np.where(
            is_in_front & (lengths <= self._mover.furthest + self._radius / 4), lengths, np.inf
        )
        ring = np.dstack([guesses, np.zeros_like(guesses), points])
        return np.hstack([np.tile([0, 0, *self._start], (len(places), 1, 1)), ring])

    def _by_search(self, places: Indices) -> Floats:
        mover, centres = self._mover, self._centres[places]
        middle = (centres.min(axis=0) + centres.max(axis=0)) / 2
        length = mover.furthest + np.hypot(*(centres - middle).T).max() + self._radius + SPACING
        lavish = dataclasses.replace(mover, most_actions=UNCOUNTED)
        lattice = Lattice(lavish, np.array([self._start, middle]), length, lists_ends=False)
        lattice.hug_edges()
        lattice.lay_out([])
        lattice.search()
        self._lattice, found = lattice, np.full((len(places), _SECTORS, 4), np.inf)
        labels, others = (
            lattice.labels[: lattice.settings["label_count"]],
            taken(self._stand_ins, places),
        )
        rise = max(mover.model.posed_height, self._other.posed_height) + self._gap
        _list_approaches(
            labels, others, (self._radius, rise), self._longest, mover.least_rate, found
        )
        return found

    def _try_approaches(self, places: Indices, approaches: Floats) -> None:
        order = approaches[..., 0].argsort(axis=1)
        approaches, legs = np.take_along_axis(approaches, order[..., None], axis=1), {0: _NO_LEGS}
        for some in _ROUNDS:
            to_beat = self.costs[places]
            if some.start and self._lattice:  # The first of too dear a way is enough to tighten.
                to_beat = np.minimum(to_beat, _SLACK * self._mover.allowance)
            rows, ranks = np.nonzero(approaches[:, some, 0] < _WORTH_A_TRY * to_beat[:, None])
            chosen = approaches[:, some][rows, ranks]
            labels = chosen[:, 1].astype(int).tolist()
            for label in set(labels) - legs.keys():
                assert self._lattice
                legs[label] = self._lattice.waypoints(label)
            self._try(places[rows], [legs[label] for label in labels], chosen[:, 2:])

    def _tighten_near_misses(self) -> None:
        """And come straight in from the last bend, which may move the bends again."""
        for _ in range(2):
            assert self._lattice
            misses = {
                i: way for i, (_, way) in self._near_misses.items() if self.costs[i] == np.inf
            }
            ways = [tightened(self._lattice, way, eases=True) for way in misses.values()]
            places, legs = np.array([*misses], int), [way[:-1] for way in ways]
            ends = np.reshape([way["at"][-1] for way in ways], (-1, 2))
            bends = np.reshape(
                [way["at"][-1] if len(way) else self._start for way in legs], (-1, 2)
            )
            self._try(np.tile(places, 3), legs * 3, np.vstack([ends, (ends + bends) / 2, bends]))

    def _try(self, places: Indices, legs: list[Records], origins: Floats) -> Floats:
        """For each place, take the legs, and then go to where a base from the origin would meet
        it. Return the lengths in plan."""
        if not len(places):
            return np.empty(0)
        mover, others = self._mover, taken(self._stand_ins, places)
        goal = AgainstModel(
            mover, self._other, lambda bodies: self._touches(bodies, places), None, others
        )
        ends, touches = goal.in_contact_from(origins)
        last, states = _waypoints_at(ends["at"]), np.zeros(len(places), Progress.dtype)
        costs, is_affordable, paths = np.full(len(places), np.inf), touches.copy(), {}
        course, arrivals = self._course, np.empty((max(map(len, legs)) + 1, 3))
        models, bodies = (each.view(f"V{Body.dtype.itemsize}") for each in (course.models, others))
        incidents = course.records["incident_count"]
        for i in np.flatnonzero(touches).tolist():
            models[goal.seat], incidents[0], path = bodies[i], 0, last[i : i + 1]
            if self._fences is not None:
                if (place := int(places[i])) not in self._fences:
                    self._fences[place] = course.fences_by(self._gap_rules)
                course.set_fences(self._fences[place])
            paths[i] = path = joined([legs[i], path], Waypoint.dtype) if len(legs[i]) else path
            costs[i], actions, _ = follow_path(
                course.records, states[i : i + 1], path, NO_WAY, arrivals
            )
            is_affordable[i] = actions <= 1
        arrives = touches & ~states["is_barred"] & self._arrives(ends, states, places)
        np.minimum.at(self.costs, places[is_legal := arrives & is_affordable], costs[is_legal])
        for i in np.flatnonzero(
            arrives & ~is_affordable & (states["along"] <= self._longest)
        ).tolist():
            if len(legs[i]) and costs[i] < self._near_misses.get(places[i], (np.inf,))[0]:
                self._near_misses[places[i]] = costs[i], paths[i]
        return np.asarray(states["along"])

    def _arrives(self, ends: Records, states: Records, places: Indices) -> Flags:
        """Whether each way really ends in contact with its place, and with none that it may not."""
        ends["at"], ends["heading"] = states["at"], states["facing"]
        arrives = self._touches(ends, places) & ~(states["tally"]["is_prone"] > 0)
        if len(near := np.flatnonzero(states["may_be_in_contact"] & arrives)):
            arrives[near] = self._course.touched(taken(ends, near), states["tally"][near]) == NOBODY
        return np.asarray(arrives)


def _waypoints_at(places: Floats) -> Records:
    found = np.zeros(len(places), Waypoint.dtype)
    found["at"], found["makes_for"], found["may_go_straight_up"] = places[:, :2], places, True
    found["height"] = found["floor"] = found["climbs_to"] = places[:, 2]
    found["leg"], found["opening"] = Leg.PLAIN, NOBODY
    return found


@kernel
def _list_approaches(
    labels: Records, others: Records, near: Plan, longest: float, rate: float, found: Floats
) -> None:
    """For each other and each sector round it, fill in the most promising approach: a guess at its
    cost, the label to go by, and a point in plan from which to come straight in.

    A leg that ends within the `radius` is cut short there. From one that ends just outside, there
    is a further step, which may prove to be through a wall."""
    radius, rise = near
    for label in range(1, len(labels)):
        way: WayLabel = records(labels)[label]
        at, before = way.progress.at, records(labels)[way.parent].progress.at
        ahead, length = direction(before, at)
        for i in range(len(others)):
            x, y, z = records(others)[i].at
            is_near = (at[0] - x) ** 2 + (at[1] - y) ** 2 <= (radius + SPACING) ** 2
            if not (is_near and abs(at[2] - z) <= rise):
                continue
            gap, source, point = direction(at, (x, y))[1] - radius, label, at[:2]
            further = gap * _SLACK + CONTACT
            if gap < 0:
                enter = near_point((x - before[0], y - before[1]), ahead, radius)[0]
                if not (0 <= enter <= length and way.leg == Leg.PLAIN):
                    continue
                source, point = way.parent, moved(before, ahead, enter)
                further = enter - length
            turns = math.atan2(point[1] - y, point[0] - x) / (2 * math.pi)
            best = found[i, math.floor(turns * _SECTORS) % _SECTORS]
            guess = way.cost + further * rate
            if guess < best[0] and way.progress.along + further <= longest:
                best[0], best[1], best[2], best[3] = guess, source, point[0], point[1]
