"""Decides when a mesh has been asked about enough to repay the search for its plates.

Each table earns credit by answering questions, and spends it on its meshes. So a table that is
asked little never pays, and no question waits for more than a few times the work already done.
The figures are rough seconds, and only their ratios matter.
"""

import threading
from weakref import WeakKeyDictionary

from geom.jit.structs import Records
from geom.jit.threads import spread
from geom.rays.shapes import Shape
from geom.rays.solids import SolidSet

LINE, BUNDLE, LOOK = 2e-7, 1e-6, 2e-5
"""The credit for one line, for the 25 between two models, and for one hidden share."""

_SEARCH, _PER_TRIANGLE = 0.005, 1e-6
_ADVANCE = 1 / 64
"""The share of a question's own credit that may be spent before it is answered."""


class _Account:
    def __init__(self, solids: SolidSet) -> None:
        self.credit = 0.0
        self.lock = threading.Lock()
        self.waiting = [shape for shape in solids.shapes if not shape.is_box and shape.grid is None]
        """The meshes that have no plates yet. The last is the cheapest for each of its copies."""
        self.waiting.sort(key=lambda shape: -_cost(shape) / len(solids.shapes[shape]))

    def take_due(self, credit: float) -> list[Shape]:
        due = []
        with self.lock:
            while self.waiting and self.credit + _ADVANCE * credit >= _cost(self.waiting[-1]):
                due.append(self.waiting.pop())
                self.credit -= _cost(due[-1])
            self.credit += credit
        return due


_PLATES: WeakKeyDictionary[Shape, Records] = WeakKeyDictionary()
_ACCOUNTS: WeakKeyDictionary[SolidSet, _Account] = WeakKeyDictionary()


def earn(solids: SolidSet, credit: float, threads: int | None) -> None:
    """Call before a question. It finds the plates that are due."""
    account = _ACCOUNTS.get(solids) or _ACCOUNTS.setdefault(solids, _Account(solids))
    if not (account.waiting and (due := account.take_due(credit))):
        return
    from geom.rays.plate_search import find_plates

    def search(part: slice) -> None:
        for shape in due[part]:
            if shape not in _PLATES:
                _PLATES[shape] = find_plates(shape)
            solids.set_plates(shape, _PLATES[shape])

    spread(search, len(due), 1, threads)


def _cost(shape: Shape) -> float:
    """Nothing, if another table has paid for it."""
    return 0.0 if shape in _PLATES else _SEARCH + _PER_TRIANGLE * shape.count
