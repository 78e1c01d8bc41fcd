"""An R-tree of rectangles on the table that is safe to share between threads."""

import threading
from collections.abc import Sequence
from typing import Generic, TypeVar

T = TypeVar("T")
Rectangle = tuple[float, float, float, float]
"""West, south, east and north."""


class PlanIndex(Generic[T]):
    """rtree gives wrong answers to threads that only read it, and comes back from a pickle empty.
    So every query takes a lock, which also makes pickling fail: hold one in a lazy attribute."""

    def __init__(self, things: Sequence[T], bounds: Sequence[Rectangle]) -> None:
        from rtree.index import Index

        self._things = things
        self._lock = threading.Lock()
        self._tree = Index((i, box, None) for i, box in enumerate(bounds)) if bounds else Index()

    def near(self, bounds: Rectangle, within: float) -> list[T]:
        """The things whose bounds come within a distance of these bounds, in the order given."""
        west, south, east, north = bounds
        wider = west - within, south - within, east + within, north + within
        with self._lock:
            found = sorted(self._tree.intersection(wider))
        return [self._things[i] for i in found]
