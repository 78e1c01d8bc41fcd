"""One model of a unit going as far along its own way as it can, or as it is let."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from geom.moves.paths import Via
from geom.moves.search.routes import Way
from geom.moves.sweep.course import SAME_FLOOR
from geom.moves.trace import Trace
from geom.rays.shapes import Floats
from geom.referee.doors import is_stood_on
from geom.referee.movement import Movement
from geom.referee.referee import living
from geom.rulings.move import Move
from geom.rulings.reach import Reach
from geom.rulings.route import Route, written
from geom.scene.positions import XYZ, Position

_CELL, _STRIDE = 0.5, 0.25
_PLACES_TRIED = 8
WORTH_A_MOVE = 0.1
"""Inches of progress."""


class ModelMove(NamedTuple):
    id: str
    waypoints: list[Any]
    """The path to give to `move`."""
    at: XYZ
    facing: float


class Advance(NamedTuple):
    made: ModelMove
    move: Move
    shuts_the_rest_out: bool
    """By ending on a hatch that those on another floor may have to open."""


class OwnWay:
    """A model's way to the target, with the rest of its unit away. Lengths include climbs."""

    def __init__(self, movement: Movement, target: object, way: Way) -> None:
        self.movement, self.target, self.way = movement, target, way
        self._path, self._trace, trace = way.path, way.trace, way.trace
        corners = np.vstack([trace.mover.start, trace.track["at"]])
        known = np.append(0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum())
        self.length = float(known[-1])
        self._lengths = np.union1d(np.arange(0, self.length, _STRIDE), known)
        self._points = np.column_stack([np.interp(self._lengths, known, x) for x in corners.T])
        self._alongs = np.interp(self._lengths, known, np.append(0, trace.track["along"]))

    def is_lost_with(self, other: Movement) -> bool:
        """Whether it has no way there, and another can walk straight to its start."""
        return not self.way.arrives and Route.straight_to(other, self._trace.mover.start).arrives

    def or_after(self, others: Iterable["OwnWay"]) -> "OwnWay":
        """If it has no way, the first that it finds by following another from that one's start."""
        for other in () if self.way.arrives else others:
            if other.way.arrives:
                path = [Position(*other._trace.mover.start), *other._path]
                if not (trace := Trace.fitted(self._trace.mover, path)).is_barred:
                    return OwnWay(self.movement, other.target, Way(path, trace, arrives=True))
        return self

    def advance(self, movement: Movement, most: float) -> Advance | None:
        """No more than so far. If models are in its way, it goes to the best place in its reach."""
        last_resort = None
        for found in filter(None, self._choices(movement, most) if most >= WORTH_A_MOVE else ()):
            if not found.shuts_the_rest_out:
                return found
            last_resort = last_resort or found
        return last_resort

    def _choices(self, movement: Movement, most: float) -> Iterator[Advance | None]:
        yield self._tried(movement, self._cut_short(most), most)
        reach = Reach(movement, _CELL)
        progress = self._progress(reach.places, reach.cost, most)
        best = np.lexsort((reach.cost, -progress.round(6)))[:_PLACES_TRIED]
        each = (self._tried(movement, reach.path(i), most) for i in best[progress[best] > 0])
        yield from (one for one in each if one and self._rejoins_nearer(one.made))
        yield self._turned(movement)

    def shortened_by(self, made: ModelMove) -> float:
        """How much shorter its way is from there. Unlike progress, this takes a search."""
        if not self.way.arrives:
            start, end = self._points[[0, -1]]
            return math.dist(start, end) - math.dist(made.at, end)
        there = self._after(made)
        way = Route.to(there, self.target)._way
        return self.length - OwnWay(there, self.target, way).length if way.arrives else 0.0

    def _rejoins_nearer(self, made: ModelMove) -> bool:
        """Whether it has a shorter way from there, by going straight to a point of this one."""
        if not self.way.arrives:
            return self.shortened_by(made) >= WORTH_A_MOVE
        there, off = self._after(made), np.linalg.norm(self._points - made.at, axis=1)
        for row in sorted(set(self._rows_at([made.at, *self._trace.arrivals]))):
            if math.dist(self._points[0], self._points[row]) - off[row] >= WORTH_A_MOVE:
                path: list[Via] = [Position(*self._points[row])]
                trace = Trace.fitted(there.mover, path)
                link = OwnWay(there, self.target, Way(path, trace, not trace.is_barred))
                if link.way.arrives and self._lengths[row] - link.length >= WORTH_A_MOVE:
                    return True
        return False

    def _after(self, made: ModelMove) -> Movement:
        old = self.movement
        referee = old.referee.moved(old.model, made.at, made.facing)
        return old.of(referee, referee.packed.by_id[made.id], old.order)

    def progress_of(self, move: Move | None, most: float = math.inf) -> float:
        if move is None:
            return 0.0
        return float(self._progress(np.array(move.path[-1:]), np.array([move.cost]), most)[0])

    def _cut_short(self, most: float) -> list[Any]:
        """At its last footing before it has gone so far, or its actions run out."""
        trace = self._trace
        if most >= self.length and trace.is_legal:
            return written(self._path)
        limit = min(float(np.interp(most, self._lengths, self._alongs)), trace.ran_out_at)
        _, stop = trace.last_footing(limit)
        *rows, last = self._rows_at([*trace.arrivals, stop])
        before = [via for via, row in zip(self._path, rows, strict=True) if row < last]
        return written([*before, Position(*stop)])

    def _rows_at(self, places: list[XYZ]) -> list[int]:
        """Of the point of the way that is nearest to each."""
        offsets = self._points - np.array(places)[:, None]
        return [*map(int, np.linalg.norm(offsets, axis=2).argmin(axis=1))]

    def _tried(self, movement: Movement, path: list[Any], most: float) -> Advance | None:
        found = _made(movement, path)
        return found if found and self.progress_of(found.move, most) >= WORTH_A_MOVE else None

    def _turned(self, movement: Movement) -> Advance | None:
        """The first leg, of a vehicle that must spend its actions on turning."""
        trace = self._trace
        if self.way.arrives and movement.is_vehicle and len(self._path) > 1:
            is_a_turn = math.dist(trace.mover.start, trace.arrivals[0]) < WORTH_A_MOVE
            return _made(movement, written(self._path[:1])) if is_a_turn else None
        return None

    def _progress(self, places: Floats, costs: Floats, most: float) -> Floats:
        """How far along the way each place is, less how far off it. None counts as further along
        than its cost could take it, so it is no gain to be across a wall from a later stretch."""
        mover, count = self._trace.mover, np.searchsorted(self._lengths, most, "right")
        furthest = costs / mover.least_rate + abs(places[:, 2] - mover.start[2]) + _CELL
        count = min(count, np.searchsorted(self._lengths, furthest.max(initial=0)) + 1)
        off = np.linalg.norm(places[:, None] - self._points[:count], axis=2)
        along = np.minimum(self._lengths[:count], furthest[:, None])
        return np.asarray((along - off).max(axis=1, initial=-math.inf))


def _made(movement: Movement, path: list[Any]) -> Advance | None:
    move = movement.rules.class_for(Move).along(movement, movement.referee.path(path), None)
    made = ModelMove(movement.model.id, path, move.path[-1], move.facing)
    return Advance(made, move, _shuts_the_rest_out(movement, made)) if move.legal else None


def _shuts_the_rest_out(movement: Movement, made: ModelMove) -> bool:
    referee, names = movement.referee, movement.referee.packed.terrain.yet_to_open
    rest = (each for each in living(referee.squad_of(movement.model)) if each.id != made.id)
    if not names or all(abs(referee.position_of(m)[2] - made.at[2]) < SAME_FLOOR for m in rest):
        return False
    after = referee.moved(movement.model, made.at, made.facing).packed
    return any(is_stood_on(after, after.terrain.openings[name]) for name in names)
