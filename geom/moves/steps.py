"""The height of a base along a path, and the sheer steps in it."""

import math
from typing import NamedTuple

import numpy as np

from geom.core.lazy import lazy
from geom.core.tolerances import LIMIT
from geom.measure.body_batch import Flags
from geom.moves.stations import SAME_FLOOR, Path, Stations
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.scene.positions import XYZ, Position
from geom.scene.terrain import Terrain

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


class Profile:
    """A path seen from the side. A subclass says where the base is sampled."""

    def __init__(self, path: Path) -> None:
        self.path, self.packed, self.model = path, path.packed, path.model
        self.stations = self._find_stations()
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

    def _find_stations(self) -> Stations:
        raise NotImplementedError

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
        for piece in self.packed.terrain.pieces:
            for hole in piece.openings:
                is_over = math.dist(end[:2], hole.centre[:2]) <= max(hole.length, hole.width) / 2
                if hole.kind == "hatch" and hole.open and is_over and low < hole.centre[2] < high:
                    return True
        return False

    def _piece(self, solid: int) -> Terrain | None:
        return None if solid == NOBODY else self.packed.terrain.solid_pieces[solid]

    @lazy
    def _is_sheer(self) -> Flags:
        return self._sheer(self.stations)

    def _sheer(self, stations: Stations) -> Flags:
        steep = (
            np.abs(np.diff(stations.at[:, 2])) > _STEEPEST_SLOPE * np.diff(stations.along) + LIMIT
        )
        return steep & (not self.path.flies)
