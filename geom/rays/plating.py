"""Decides when a mesh has been asked about enough to repay the search for its plates.

Each table keeps an account of the time that plates would have saved it, and spends that on its
meshes. So a table that is asked little never pays, and one that is asked much pays at most about
as much as it has already lost. The figures are rough seconds, and only their ratios matter.
"""

import threading
import weakref

from geom.core.lazy import lazy
from geom.jit.structs import Records
from geom.jit.threads import spread

from geom.rays.shapes import Shape
from geom.rays.solids import SolidSet

LINE, BUNDLE, LOOK = 1e-7, 8e-6, 2e-5
"""What plates save on one line, on the 25 between two models, and on one hidden share."""

_SEARCH, _PER_TRIANGLE = 0.005, 1e-6
_AHEAD = 1 / 16
"""The share of a question's own saving that may be spent before it is answered."""

_FOUND: weakref.WeakKeyDictionary[Shape, Records] = weakref.WeakKeyDictionary()


class Plating:
    """One table's account."""

    def __init__(self, solids: SolidSet) -> None:
        self._solids = solids
        self._credit = 0.0
        self._lock = threading.Lock()

    @lazy
    def _waiting(self) -> list[Shape]:
        """The meshes that have no plates yet, the next to be searched last."""
        shapes = [s for s in self._solids.shapes if not s.is_box]
        for shape in filter(_FOUND.__contains__, shapes):
            self._solids.set_plates(shape, _FOUND[shape])
        return sorted((s for s in shapes if s not in _FOUND), key=lambda s: -len(s.triangles))

    def expect(self, saving: float, threads: int | None) -> None:
        """Call before a question on which plates would save this much."""
        if not self._waiting:
            return
        due = []
        with self._lock:
            while self._waiting and self._credit + _AHEAD * saving >= _cost(self._waiting[-1]):
                due.append(self._waiting.pop())
                self._credit -= _cost(due[-1])
            self._credit += saving

        def search(part: slice) -> None:
            from geom.rays import plate_search

            for shape in due[part]:
                if shape not in _FOUND:
                    _FOUND[shape] = plate_search.find_plates(shape)
                self._solids.set_plates(shape, _FOUND[shape])

        if due:
            spread(search, len(due), 1, threads)


def _cost(shape: Shape) -> float:
    return _SEARCH + _PER_TRIANGLE * len(shape.triangles)
