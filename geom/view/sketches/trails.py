"""The line that a base follows: up walls, down drops, through openings and over jumps."""

import math
from collections.abc import Sequence

import numpy as np

from geom.core.tolerances import CONTACT
from geom.moves.paths import Jump, Via
from geom.moves.trace import Trace
from geom.rays.shapes import Floats
from geom.scene.openings import Opening
from geom.scene.positions import XYZ
from geom.view.marks import Label

_ARC_POINTS = 13
_ARC_RISE = 0.2  # Of a jump's length. The arc is a token: no game gives a jump a trajectory.


class Trail:
    def __init__(self, trace: Trace, path: Sequence[Via]) -> None:
        track = np.column_stack([trace.track["along"], trace.track["at"]])
        self._rows = np.vstack([(0, *trace.mover.start), track])
        """(n, 4): inches along the path in plan, x, y and z."""
        self.length = trace.plan
        self.labels: list[Label] = []
        """For its jumps and openings."""
        last = 0
        for via, arrival in zip(path, trace.arrivals, strict=True):
            first, last = last, self._row_at(arrival, last)
            if isinstance(via, Jump):
                last = self._arch(first, last)
            elif isinstance(via, Opening):
                self.labels.append(Label(via.centre, via.id, "path", via.id))

    @property
    def whole(self) -> tuple[XYZ, ...]:
        return _corners(self._rows[:, 1:])

    def stretch(self, since: float, until: float) -> tuple[XYZ, ...]:
        """The part between two distances along it in plan, with any climb at either end."""
        along, points = self._rows[:, 0], self._rows[:, 1:]
        inner = points[(since <= along) & (along <= until)]
        start, end = (
            [] if at in along else [[np.interp(at, along, axis) for axis in points.T]]
            for at in (since, until)
        )
        return _corners(np.array([*start, *inner, *end]))

    def parted(self, at: XYZ) -> tuple[tuple[XYZ, ...], tuple[XYZ, ...]]:
        """The part up to where it first passes a point, and the rest."""
        way = self.whole
        leg = int(_off_legs(np.array(at), np.array(way[:-1]), np.array(way[1:])).round(3).argmin())
        return (*way[: leg + 1], at), (at, *way[leg + 1 :])

    def _row_at(self, point: XYZ, since: int) -> int:
        gaps = np.linalg.norm(self._rows[since:, 1:] - point, axis=1)
        return since + int(gaps.round(3).argmin())

    def _arch(self, first: int, last: int) -> int:
        """Put an arc in place of these rows. Returns the index of its last."""
        start, end = self._rows[[first, last]]
        arc, shares = np.linspace(start, end, _ARC_POINTS), np.linspace(0, 1, _ARC_POINTS)
        arc[:, 3] += 4 * _ARC_RISE * math.dist(start[1:3], end[1:3]) * shares * (1 - shares)
        self._rows = np.vstack([self._rows[:first], arc, self._rows[last + 1 :]])
        _, x, y, z = arc[_ARC_POINTS // 2].tolist()
        self.labels.append(Label((x, y, z), "jump", "path"))
        return first + _ARC_POINTS - 1


def _corners(points: Floats) -> tuple[XYZ, ...]:
    """The two ends, and the points at which the line bends (Douglas and Peucker)."""
    kept, spans = {0, len(points) - 1}, [(0, len(points) - 1)]
    while spans:
        first, last = spans.pop()
        gaps = _off_legs(points[first:last], points[first], points[last])
        if gaps.max(initial=0) > CONTACT:
            kept.add(bend := first + int(gaps.argmax()))
            spans += [(first, bend), (bend, last)]
    rows = sorted(kept) if len(kept) > 1 else [0, 0]
    return tuple((x, y, z) for x, y, z in points[rows].tolist())


def _off_legs(points: Floats, starts: Floats, ends: Floats) -> Floats:
    """(n,): the distances from points to segments. Either may be one alone."""
    legs, offsets = ends - starts, points - starts
    shares = (offsets * legs).sum(axis=-1) / np.maximum((legs * legs).sum(axis=-1), 1e-18)
    return np.asarray(np.linalg.norm(offsets - shares.clip(0, 1)[..., None] * legs, axis=-1))
