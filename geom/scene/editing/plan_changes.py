"""Where a point of a wall, or of the floor within, goes when a piece's plan is changed."""

from collections.abc import Sequence

import numpy as np
import shapely

from geom.core.tolerances import SAME_LEVEL
from geom.rays.shapes import Floats
from geom.scene.positions import XY


class LineChange:
    """A path or an outline, before and after. An outline ends with its first corner."""

    def __init__(self, old: Sequence[XY], new: Sequence[XY]) -> None:
        self.keeps_its_corners = len(old) == len(new)
        shared = [corner for corner in old if corner in new]
        is_in_step = self.keeps_its_corners and {*old} != {*new}
        if shared and not is_in_step and old[0] == old[-1] and new[0] == new[-1]:
            old, new = _starting_at(shared[0], old), _starting_at(shared[0], new)
        self.old, self.new = shapely.LineString(old), shapely.LineString(new)
        pairs = [(i, i) for i in range(len(old))] if is_in_step else _same_corners(old, new)
        self._marks = _distances(old)[[i for i, _ in pairs]], _distances(new)[[j for _, j in pairs]]

    def along(self, point: XY) -> XY:
        """A point on or beside the line keeps its share of the way between the corners that both
        lines have. It is returned unchanged if its part of the line has not moved."""
        was = self.old.project(shapely.Point(point))
        foot = self.old.interpolate(was)
        now = self.new.interpolate(float(np.interp(was, *self._marks)))
        if (np.diff(self._marks[1]) < 0).any():  # The corners are listed in another order.
            now = self.new.interpolate(self.new.project(foot))
        return point if now.dwithin(foot, SAME_LEVEL) else (round(now.x, 6), round(now.y, 6))

    def within(self, point: XY) -> XY:
        """A point inside an outline moves only if that has been stretched as a whole."""
        old, new = (shapely.get_coordinates(line) for line in (self.old, self.new))

        def stretched(points: Floats) -> Floats:
            shares = (points - old.min(axis=0)) / np.ptp(old, axis=0)
            return np.asarray(new.min(axis=0) + shares * np.ptp(new, axis=0))

        if self.old == self.new or not self.keeps_its_corners:
            return point
        x, y = stretched(np.array(point)).round(6).tolist()
        return (x, y) if np.allclose(stretched(old), new, atol=SAME_LEVEL) else point


def _starting_at(corner: XY, ring: Sequence[XY]) -> list[XY]:
    first = ring.index(corner)
    return [*ring[first:-1], *ring[: first + 1]]


def _same_corners(old: Sequence[XY], new: Sequence[XY]) -> list[tuple[int, int]]:
    """By their numbers in each. An end that has no match goes with the other's end."""
    pairs = {0: 0, len(old) - 1: len(new) - 1}
    pairs |= {i: new.index(corner) for i, corner in enumerate(old) if corner in new}
    if old[0] == old[-1] and new[0] == new[-1]:
        pairs[len(old) - 1] = len(new) - 1
    return sorted(pairs.items())


def _distances(corners: Sequence[XY]) -> Floats:
    return np.append(0, np.hypot(*np.diff(corners, axis=0).T).cumsum())
