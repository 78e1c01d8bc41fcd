"""Every ordered pair of models, with the costly facts measured for them all at once."""

import itertools
from typing import Any

import numpy as np

from geom.measure.body_batch import BodyBatch
from geom.referee.referee import Referee
from geom.sight.ends import Fact
from geom.sight.facts import View
from geom.sight.pair import Pair


class AllPairs:
    """Each is an ordinary `Pair` to a ruling, and has the hidden shares that a matrix would."""

    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        ids = list(referee.packed.seats)
        rows = np.column_stack(np.triu_indices(len(ids), 1))
        self.view: View = referee.both_ways(BodyBatch.of(referee.packed), rows, None)
        self.cells: dict[tuple[str, str], tuple[int, int]] = {}
        """Where each pair's facts are in the view's arrays."""
        for row, (one, other) in enumerate(itertools.combinations(ids, 2)):
            self.cells[one, other], self.cells[other, one] = (row, 0), (row, 1)

    def pair(self, source: str, target: str) -> Pair:
        """A passenger has no seat, and so no share in the view."""
        if (source, target) not in self.cells:
            return self.referee.pair(source, target)
        return _OneOfAll(self, source, target)


class _OneOfAll(Pair):
    def __init__(self, every: AllPairs, source: str, target: str) -> None:
        super().__init__(every.referee.packed, every.view.optics, source, target)
        self._every, self._ids, self._cell = every, (source, target), every.cells[source, target]

    @property
    def _overlooks(self) -> Any:
        return self._every.view._overlooks

    def _share(self, column: int, touched_first: bool | None = None) -> Fact:
        return self._every.view._share(column, touched_first)[self._cell]

    def reversed(self) -> Pair:
        return self._every.pair(*self._ids[::-1])
