"""Everywhere that a trooper can get to, in as many turns as it takes."""

import math

import numpy as np
from numpy.typing import NDArray

from geom.core.lazy import lazy
from geom.measure.body_batch import Flags
from geom.moves.search.reachable import Reachable
from geom.moves.search.tiles import SPACING
from geom.rays.shapes import Floats
from geom.rulings.move import movement_of
from geom.surveys.sampling import RUNNER, Troopers

_WELL_WITHIN = 0.75
"""The search goes on from each new place that takes more than this share of its actions."""
_LEVEL = 0.25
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

    def includes(self, reached: Flags, at: list[float]) -> bool:
        """Whether a place is among them, or next to one."""
        return bool((np.linalg.norm(self.places[reached] - at, axis=1) <= SPACING).any())

    def around(self, start: list[float]) -> Flags:
        """All that it gets to from there, or from an earlier start that leads there."""
        if (found := next((x for x in self._found if self.includes(x, start)), None)) is None:
            nothing = np.zeros(len(self.places), bool)
            self._found.append(found := self._spread(start, nothing, self._troopers.most_actions))
        return found

    def adding(self, start: list[float], reached: Flags) -> Flags:
        """Those, and all that it gets to from one more start."""
        actions = max(math.ceil(_NEARBY / self._troopers.allowance), _FEWEST_ACTIONS)
        return self._spread(start, reached, actions)

    def _spread(self, start: list[float], known: Flags, actions: int) -> Flags:
        """One search goes only so far, so it may take several."""
        troopers, keys = self._troopers, _keys(self.places)
        is_reached, is_passed = known.copy(), known.copy()
        while True:
            order = RUNNER, troopers.allowance, actions, None
            movement = movement_of(troopers.rules, troopers.with_runner(start), "reach", *order)
            found = Reachable(movement.mover, SPACING, None, hugs_edges=True)
            near = _keys(found.places)[:, None] + (-1, 0, 1)  # Its heights may round the other way.
            is_reached |= np.isin(keys, near)
            is_passed |= np.isin(keys, near[found.ends["actions"] <= _WELL_WITHIN * actions])
            if is_reached.all() or not len(frontier := np.flatnonzero(is_reached & ~is_passed)):
                return is_reached
            is_passed[frontier[0]], start = True, self.places[frontier[0]].tolist()


def _keys(places: Floats) -> NDArray[np.int64]:
    return np.asarray(np.floor(places / (SPACING, SPACING, _LEVEL)).astype(np.int64) @ _KEY_STEPS)
