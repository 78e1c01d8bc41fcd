"""Where the survey's troopers stand, and how well they see each other.

Every lattice is centred on what it covers, so a table that mirrors or turns onto itself has samples
that do too. A viewshed's grid, which starts at a corner, would not.
"""

import functools
import math
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from geom.core import limits
from geom.core.lazy import lazy
from geom.core.tolerances import LIMIT
from geom.games.rules import Rules
from geom.measure.body_batch import BodyBatch, Flags
from geom.measure.footing import supports_of
from geom.measure.gaps import Indices
from geom.measure.thresholds import within
from geom.moves.grid import grid_shape, places_for, standing_at
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.referee.referee import Referee
from geom.referee.standing import Standing
from geom.scene.packed.floor_finding import EXACT
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain
from geom.sight.facts import View, every_pair
from geom.surveys.trooper import Trooper

RUNNER = "\0runner"

_ENOUGH_ACTIONS = 1000
_SLOWEST = 1
"""A trooper who moves less than this in the first turn goes at the usual pace after it."""
_FASTEST = 15
"""With longer actions, a search would have too few of them for a climb that takes several."""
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
    level: NDArray[np.int8]
    seen: Flags
    distance: Floats

    @property
    def exposure(self) -> float:
        """The share of the shots that have sight, halved for each level of cover."""
        return float(np.mean(self.seen * 0.5**self.level))


class Troopers:
    """Stands a trooper anywhere on a table that has no models."""

    def __init__(self, rules: Rules, empty: Scene, trooper: Trooper) -> None:
        self.rules, self.scene, self._trooper, usual = rules, empty, trooper, rules.first_turn
        self.first_move = float(usual.move if trooper.move is None else trooper.move)
        self.range = float(usual.range if trooper.range is None else trooper.range)
        pace = min(self.first_move / usual.actions, _FASTEST)
        self.allowance = usual.allowance if self.first_move < _SLOWEST else pace
        """For one action of a route."""
        self.most_actions = int(limits.SEARCH_INCHES / self.allowance)
        """That one search may have."""
        self._fields: dict[str, object] = {"base": f"{trooper.base}in"} if trooper.base else {}
        pair = [self._fields | {"id": name, "at": _NOWHERE} for name in ("\0looker", "\0target")]
        self._referee = Referee(rules, empty.add(models=pair))
        self._packed = packed = self._referee.packed
        standing = Standing(self._referee, packed.models[0])
        self._ground, self.prices = standing.ground, standing.prices
        self._table = shapely.box(0, 0, *empty.table)
        self.radius, self.height = packed.models[0].base.width / 2, packed.models[0].height

    @lazy
    def opened(self) -> "Troopers":
        """With every door and hatch open, since a model can open those."""
        shut = [o.id for o in self.scene.openings.values() if not o.open and o.kind != "window"]
        scene = functools.reduce(Scene.open, shut, self.scene)
        return Troopers(self.rules, scene, self._trooper) if shut else self

    def at(self, points: Floats) -> Samples:
        """On every floor over (n, 2) points."""
        rows = standing_at(self._ground, self._packed.bodies[:1], points)
        return Samples(rows[:, :3], np.diff(rows[:, 3], prepend=-1) > 0)

    def all_over(self, cell: float) -> Samples:
        """At the centres of a grid of cells in the middle of the table."""
        counts = np.array(grid_shape(self.scene.table, cell)[::-1])
        steps = np.indices(counts.tolist()).reshape(2, -1).T - (counts - 1) / 2
        return self.at(np.divide(self.scene.table, 2) + steps * cell * _STRETCH)

    def in_cells(self, cell: float) -> Floats:
        """As `places` gives them."""
        return places_for(self._ground, self._packed.bodies[:1], cell, None).at

    def is_ground(self, samples: Samples) -> Flags:
        """Which are the lowest, but for those on top of a tall block, unless that leaves none."""
        is_low = [
            piece is None or piece.kind == "hill" or z - piece.bounds[0, 2] <= self.height
            for piece, z in zip(self.supports(samples.at), samples.at[:, 2], strict=True)
        ]
        is_ground = samples.is_lowest & np.array(is_low, bool)
        return is_ground if is_ground.any() else samples.is_lowest.copy()

    def ground_over(self, area: shapely.Geometry, count: int) -> Samples:
        """As `spread_over`, on the ground alone."""
        samples = self.spread_over(area, count)
        return samples.where(self.is_ground(samples))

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
        """From each looker at each target. Each array is (lookers, targets)."""
        shape = len(lookers.at), len(targets.at)
        shots = self._shots(lookers, targets, every_pair(*map(np.arange, shape)))
        return Shots(
            shots.level.reshape(shape), shots.seen.reshape(shape), shots.distance.reshape(shape)
        )

    def shots_between(self, ends: Samples, pairs: Indices) -> Shots:
        """For (n, 2) pairs of the ends, from the first at the second."""
        return self._shots(ends, ends, pairs)

    def supports(self, places: Floats) -> list[Terrain | None]:
        """The piece that a trooper rests on at each of (n, 3) places."""
        terrain, bodies = self._packed.terrain, self._packed.at_each(_LOOKER, places, EXACT)
        found = supports_of(terrain, bodies).tolist()
        return [None if i == NOBODY else terrain.solid_pieces[i] for i in found]

    def with_runner(self, start: list[float]) -> Scene:
        """The table with one trooper on it, whose id is `RUNNER`."""
        return self.scene.add(models=[self._fields | {"id": RUNNER, "at": start}])

    def move(self, start: list[float], path: list[Any]) -> Any:
        """The ruling on it, with as many actions as it needs."""
        order: Any = {"allowance": self.allowance, "actions": _ENOUGH_ACTIONS}
        return self.rules.move(self.with_runner(start), RUNNER, path, **order)

    def _shots(self, lookers: Samples, targets: Samples, pairs: Indices) -> Shots:
        if not len(pairs):
            return Shots(np.zeros(0, np.int8), np.zeros(0, bool), np.zeros(0))
        rules, view = self.rules, self._view(lookers, targets, pairs)
        level = view.outward(rules._judged(view)[0])
        return Shots(level, level != len(rules.levels) - 1, view.outward(rules.distance(view)))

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
