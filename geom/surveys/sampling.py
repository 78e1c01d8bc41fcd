"""Where the survey's troopers stand, and how well they see each other.

Every lattice is centred on what it covers, so a table that mirrors or turns onto itself has samples
that do too. A viewshed's grid, which starts at a corner, would not.
"""

import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from geom.core.tolerances import LIMIT
from geom.games.rules import Rules
from geom.measure.body_batch import BodyBatch, Flags
from geom.measure.gaps import Indices
from geom.measure.thresholds import within
from geom.moves.grid import grid_shape, standing_at
from geom.rays.shapes import Floats
from geom.referee.referee import Referee
from geom.referee.standing import Standing
from geom.scene.packed.floor_finding import EXACT
from geom.scene.scene import Scene
from geom.sight.facts import View, every_pair

_NOWHERE = [-1e5, -1e5, 0]
_LOOKER, _TARGET = 0, 1
_FINEST, _MOST_ALONG = 0.25, 200
_STRETCH = 1 + math.pi / 10_000
"""Keeps a grid off round numbers. On the very edge of a roof, rounding decides who may stand."""


class Samples(NamedTuple):
    """Places where a trooper may stand, by point in plan and then upward."""

    at: Floats
    is_lowest: Flags
    """Whether it is on the lowest floor at its point."""

    def where(self, chosen: Flags) -> "Samples":
        return Samples(self.at[chosen], self.is_lowest[chosen])


class Shots(NamedTuple):
    """Each array is (lookers, targets)."""

    level: NDArray[np.int8]
    seen: Flags
    distance: Floats

    @property
    def exposure(self) -> float:
        """The share of the shots that have sight, halved for each level of cover."""
        return float(np.mean(self.seen * 0.5**self.level))


class Troopers:
    """Stands a standard model anywhere on a table that has no models."""

    def __init__(self, rules: Rules, empty: Scene) -> None:
        self.rules, self.scene = rules, empty
        pair = [{"id": name, "at": _NOWHERE} for name in ("\0looker", "\0target")]
        self._referee = Referee(rules, empty.add(models=pair))
        self._packed = packed = self._referee.packed
        self._ground = Standing(self._referee, packed.models[0]).ground
        self._table = shapely.box(0, 0, *empty.table)
        self.radius, self.height = packed.models[0].base.width / 2, packed.models[0].height

    def at(self, points: Floats) -> Samples:
        """On every floor over (n, 2) points."""
        rows = standing_at(self._ground, self._packed.bodies[:1], points)
        return Samples(rows[:, :3], np.diff(rows[:, 3], prepend=-1) > 0)

    def all_over(self, cell: float) -> Samples:
        """At the centres of a grid of cells in the middle of the table."""
        counts = np.array(grid_shape(self.scene.table, cell)[::-1])
        steps = np.indices(counts.tolist()).reshape(2, -1).T - (counts - 1) / 2
        return self.at(np.divide(self.scene.table, 2) + steps * cell * _STRETCH)

    def spread_over(self, area: shapely.Geometry, count: int) -> Samples:
        """At about so many points of an area, right up to its bounds."""
        area = area.intersection(grown(self._table, -self.radius))
        if not area.area:
            return self.at(np.empty((0, 2)))
        low, high = np.reshape(area.bounds, (2, 2))
        spacing = max(math.sqrt(area.area / count), _FINEST, max(high - low) / _MOST_ALONG)
        # An even number each way, so that none is on the middle line, which is a round number.
        along = 2 * np.maximum(np.floor((high - low) / spacing / 2 + 0.5 + LIMIT), 1).astype(int)
        points = np.stack(np.meshgrid(*map(np.linspace, low, high, along)), axis=-1).reshape(-1, 2)
        return self.at(points[shapely.dwithin(area, shapely.points(points), LIMIT)])

    def after_a_move(self, starts: Samples, ends: Samples, inches: float) -> Samples:
        """The ends that are a straight walk from some start, past nothing taller than a trooper.
        Height gained counts as distance."""
        way = ends.at[:, None] - starts.at
        length = np.hypot(way[..., 0], way[..., 1]) + np.maximum(way[..., 2], 0)
        end, start = np.nonzero(within(length, inches))
        head = np.array([0, 0, self.height])
        is_clear = ~self.scene.blocked(starts.at[start] + head, ends.at[end] + head)
        return ends.where(np.isin(np.arange(len(ends.at)), end[is_clear]))

    def shots(self, lookers: Samples, targets: Samples) -> Shots:
        """From each looker at each target."""
        rules, shape = self.rules, (len(lookers.at), len(targets.at))
        if not all(shape):
            return Shots(np.zeros(shape, np.int8), np.zeros(shape, bool), np.zeros(shape))
        view = self._view(lookers, targets, every_pair(*map(np.arange, shape)))
        level = view.outward(rules._judged(view)[0]).reshape(shape)
        distance = view.outward(rules.distance(view)).reshape(shape)
        return Shots(level, level != len(rules.levels) - 1, distance)

    def are_clear(self, ends: Samples, pairs: Indices) -> Flags:
        """For (n, 2) pairs of the ends, whether the first has clear sight of the second."""
        if not len(pairs):
            return np.zeros(0, bool)
        view = self._view(ends, ends, pairs)
        return np.asarray(view.outward(self.rules._judged(view)[0]) == 0)

    def _view(self, lookers: Samples, targets: Samples, pairs: Indices) -> View:
        packed, bodies = self._packed, []
        for seat, samples in (_LOOKER, lookers), (_TARGET, targets):
            bodies.append(packed.at_each(seat, samples.at, EXACT))
            bodies[-1]["at"] = samples.at
        rows = np.ascontiguousarray(pairs + len(packed.models) + (0, len(lookers.at)))
        return self._referee.view(BodyBatch.of(packed).joined_by(*bodies), rows, None)


def together(parts: list[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


def grown(area: shapely.Geometry, inches: float) -> shapely.Geometry:
    """With sharp corners: the chords of a rounded one depend on which way the outline runs."""
    return area.buffer(inches, join_style="mitre")
