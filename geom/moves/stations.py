"""Places a model at close stations along a path."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.core import limits
from geom.core.tolerances import CONTACT, LIFT
from geom.jit.structs import Records
from geom.measure.gaps import Indices
from geom.moves.follow import find_solids, follow
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import joined, taken
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.standing import wanted_floor
from geom.scene.positions import Position

SPACING = 0.09
"""So that no stretch of 0.1 lacks a station."""

SAME_FLOOR = 0.25
"""A waypoint this near in height to where the base arrives needs no climb."""

_SPLITS = 24
_HANDHOLD = 0.5


class Stations(NamedTuple):
    bodies: Records
    along: Floats
    """Inches from the start, in plan."""
    leg: Indices
    support: Indices
    """The solid that each rests on or climbs, or NOBODY."""
    barrier: Indices
    """A solid that a flight or a straight climb would have to pass through, or NOBODY."""

    @property
    def at(self) -> Floats:
        return self.bodies["at"]


class Path:
    """A model's way through some waypoints. It follows the ground, unless the model is airborne.

    With `turning`, a base that is not round goes lengthwise; without, it keeps its facing.
    """

    def __init__(
        self, packed: PackedScene, model: Model, waypoints: Sequence[Position], *, turning: bool
    ) -> None:
        self.packed, self.model, self.waypoints = packed, model, waypoints
        self.seat = packed.seats[model.id]
        self.flies = "airborne" in model.tags
        self._turning = turning
        self._corners = np.array([model.at[:2], *(point[:2] for point in waypoints)], float)
        self._lengths = np.hypot(*np.diff(self._corners, axis=0).T)
        heights = [model.at.z or 0.0, *(point.z for point in waypoints if point.z is not None)]
        total = self._lengths.sum() + np.abs(np.diff(heights)).sum() + len(waypoints) * SPACING
        limits.check(total, limits.PATH_INCHES, "inches", "Give a path less long.", "path")

    def standing_at(self, position: Position) -> float:
        """The height at which the model would stand there."""
        place = np.array([[position.x, position.y, position.z or 0.0]])
        return float(self.packed.at_each(self.seat, place, wanted_floor(position))["at"][0, 2])

    def stations(self, *refinements: Callable[[Stations], NDArray[Any]]) -> Stations:
        """Each refinement flags the (n - 1) gaps between stations that need more of them."""
        shares = [
            np.linspace(0, 1, math.ceil(length / SPACING) + 1 + (length == 0))
            for length in self._lengths
        ]
        stations = self._place(shares)
        for refinement in refinements:
            gaps = np.flatnonzero(refinement(stations) & (np.diff(stations.along) > 0))
            if not len(gaps):
                continue
            starts = np.cumsum(self._lengths) - self._lengths
            for leg in np.unique(stations.leg[gaps + 1]):
                chosen = gaps[stations.leg[gaps + 1] == leg]
                more = np.linspace(stations.along[chosen], stations.along[chosen + 1], _SPLITS + 1)[
                    1:-1
                ]
                shares[leg] = np.sort(
                    np.append(shares[leg], (more - starts[leg]) / self._lengths[leg])
                )
            stations = self._place(shares)
        return stations

    def _place(self, shares: list[Floats]) -> Stations:
        here = self.packed.bodies[self.seat : self.seat + 1]
        parts = [self._part(here, np.zeros(1), 0)]
        # One that starts part of the way up a wall keeps its hold, if it is sent to a height.
        done, is_holding = 0.0, self.waypoints[0][2:] != (None, None)
        for leg, (waypoint, share) in enumerate(zip(self.waypoints, shares, strict=True)):
            start, end, length = self._corners[leg], self._corners[leg + 1], self._lengths[leg]
            bodies = taken(parts[-1].bodies, np.full(len(share), -1))
            bodies["at"][:, :2] = np.outer(1 - share, start) + np.outer(share, end)
            if self._turning and length:
                bodies["heading"] = (end - start) / length
            part, done = self._part(bodies, done + share * length, leg), done + length
            wanted = None if waypoint[2:] == (None, None) else self.standing_at(waypoint)
            if self.flies:
                parts.append(self._flown(part, share, wanted))
                continue
            in_reach = self.model.base.length + _HANDHOLD
            held = int(np.sum(share * length <= in_reach)) * is_holding
            follow(self.packed.terrain.obstacles.world, bodies, held, part.support)
            if wanted is not None:
                _keep_to_the_top(part, int(np.sum((1 - share) * length > in_reach)), wanted)
            parts.append(part)
            is_holding = wanted is not None and abs(wanted - part.at[-1, 2]) > SAME_FLOOR
            if wanted is not None and is_holding:
                parts.append(self._climbed(part, wanted))
        records, *columns = zip(*parts, strict=True)
        return Stations(joined(records), *map(np.concatenate, columns))

    def _part(self, bodies: Records, along: Floats, leg: int) -> Stations:
        count = len(bodies)
        return Stations(
            bodies, along, np.full(count, leg), np.full(count, NOBODY), np.full(count, NOBODY)
        )

    def _flown(self, part: Stations, share: Floats, wanted: float | None) -> Stations:
        z = part.at[:, 2]
        z += share * (0 if wanted is None else wanted - z[0])
        before = np.append(z[0], z[:-1])
        self._find(
            part, np.minimum(z, before), np.maximum(z, before), -CONTACT - LIFT, part.barrier
        )
        return part

    def _climbed(self, arrival: Stations, wanted: float) -> Stations:
        """More stations, straight above or below the last."""
        start = float(arrival.at[-1, 2])
        z = np.linspace(start, wanted, math.ceil(abs(wanted - start) / SPACING) + 1)
        bodies = taken(arrival.bodies, np.full(len(z) - 1, -1))
        part = self._part(bodies, np.full(len(bodies), arrival.along[-1]), int(arrival.leg[-1]))
        part.at[:, 2] = z[1:]
        low, high = np.sort([z[:-1], z[1:]], axis=0)
        self._find(part, low, high, -CONTACT - LIFT, part.barrier)
        self._find(part, high - 2 * _HANDHOLD, high, _HANDHOLD, part.support)
        return part

    def _find(self, part: Stations, low: Floats, high: Floats, grow: float, found: Indices) -> None:
        spans = np.column_stack([low + CONTACT, high + part.bodies["height"] - CONTACT])
        find_solids(self.packed.terrain.obstacles.world, part.bodies, spans, grow, found)


def _keep_to_the_top(part: Stations, first: int, wanted: float) -> None:
    """One that goes over an edge, after station `first`, to part of the way down climbs from the
    top. It does not drop to the foot and climb back."""
    z = part.at[:, 2]
    is_above = z[first:] >= wanted - SAME_FLOOR
    if is_above.any() and not is_above[-1]:
        edge = first + int(np.flatnonzero(is_above)[-1])
        z[edge:], part.support[edge:] = z[edge], part.support[edge]
