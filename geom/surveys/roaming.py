"""Everywhere that a trooper can get to, in as many turns as it takes."""

import math
from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import NDArray

from geom.core.lazy import lazy
from geom.measure.body_batch import Flags
from geom.moves.search.reachable import Reachable
from geom.moves.search.tiles import SPACING
from geom.rays.shapes import Floats
from geom.rulings.move import movement_of
from geom.surveys.sampling import RUNNER, Samples, Troopers

_WELL_WITHIN = 0.75
"""The search goes on from each new place that takes more than this share of its actions."""
_HEIGHT_STEP = 0.25
"""Places are matched by their cell, and by their height to within this."""
_KEY_STEPS = np.array([1 << 40, 1 << 20, 1])
_NEARBY, _FEWEST_ACTIONS = 20, 4
"""The inches, and at least the actions, of a search that only adds to what is known."""


class Roaming:
    """Its flags are for `places`."""

    def __init__(self, troopers: Troopers) -> None:
        self._troopers = troopers
        self._found: list[Flags] = []

    @lazy
    def places(self) -> Floats:
        """(n, 3): where it may stand, at the centres of the search's cells."""
        return self._troopers.in_cells(SPACING)

    def reached_from(self, start: int) -> Flags:
        """All that it gets to from one place, or from an earlier start that leads there."""
        if (found := next((each for each in self._found if each[start]), None)) is None:
            nothing = np.zeros(len(self.places), bool)
            self._found.append(found := self._spread(start, nothing, self._troopers.most_actions))
        return found

    def starts_for(
        self, is_goal: Flags, zone: shapely.Geometry, order: Floats
    ) -> Iterator[list[float]]:
        """A zone's places on the ground that lead to any goal, the least in `order` first."""
        xy = self.places[:, :2]
        is_lowest = np.asarray(np.diff(xy, axis=0, prepend=np.inf).any(axis=1))
        is_left = self._troopers.is_ground(Samples(self.places, is_lowest))
        is_left &= shapely.intersects_xy(zone, *xy.T) & is_goal.any()
        for start in np.argsort(order, kind="stable").tolist():
            if is_left[start]:
                if (reached := self.reached_from(start))[is_goal].any():
                    yield self.places[start].tolist()
                else:
                    is_left &= ~reached

    def also_reached_from(self, start: int, reached: Flags) -> Flags:
        """Those, and all that it gets to from one more start."""
        actions = max(math.ceil(_NEARBY / self._troopers.allowance), _FEWEST_ACTIONS)
        return self._spread(start, reached, actions)

    def _spread(self, start: int, known: Flags, actions: int) -> Flags:
        """One search goes only so far, so it may take several."""
        troopers, keys = self._troopers, _keys(self.places)
        is_reached, is_passed = known.copy(), known.copy()
        while True:
            is_reached[start] = is_passed[start] = True
            scene = troopers.with_runner(self.places[start].tolist())
            order = RUNNER, troopers.allowance, actions, None
            movement = movement_of(troopers.rules, scene, "reach", *order)
            found = Reachable(movement.mover, SPACING, None, hugs_edges=True)
            near = _keys(found.places)[:, None] + (-1, 0, 1)  # Its heights may round the other way.
            is_reached |= np.isin(keys, near)
            is_passed |= np.isin(keys, near[found.ends["actions"] <= _WELL_WITHIN * actions])
            if is_reached.all() or not len(frontier := np.flatnonzero(is_reached & ~is_passed)):
                return is_reached
            start = int(frontier[0])


def _keys(places: Floats) -> NDArray[np.int64]:
    return np.asarray(
        np.floor(places / (SPACING, SPACING, _HEIGHT_STEP)).astype(np.int64) @ _KEY_STEPS
    )
