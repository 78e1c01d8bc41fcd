"""The order in which a stream meets solids: a list of upright cylinders, each round one solid or
round a group that follows it in the list."""

import numpy as np
from numpy.typing import NDArray

from geom.jit.structs import Records, Struct
from geom.rays.shapes import Floats
from geom.rays.vectors import Vec

DEPTHS = 5
GROUP = -1

_MOST_SOLIDS, _MOST_IN_GROUP = 48, 24
"""For so few, trying each is quicker than sorting the lines into smaller groups."""


class Drum(Struct):
    centre: Vec
    radius: float
    half_height: float
    solid: int
    """Its index, or GROUP."""
    depth: int
    """How many groups it is in."""
    held: int
    """How many drums are in it, at any depth."""
    to_come: int
    """How many follow it in its own group."""


def drums_round(centres: Floats, radii: Floats, half_heights: Floats) -> Records:
    """For solids within those cylinders. In each group the largest are first."""
    reach = np.column_stack([radii, radii, half_heights])

    def listed(part: NDArray[np.intp], depth: int) -> list[tuple[object, ...]]:
        if len(part) <= (_MOST_IN_GROUP if depth else _MOST_SOLIDS) or depth == DEPTHS - 1:
            part = part[np.argsort(-radii[part] * half_heights[part])]
            each = zip(centres[part].tolist(), radii[part], half_heights[part], part, strict=True)
            return [(*drum, depth, 0, len(part) - i) for i, drum in enumerate(each, 1)]
        rows, groups = [], [c for a in halves(part) for b in halves(a) for c in halves(b)]
        for i, group in enumerate(groups, 1):
            low = (centres[group] - reach[group]).min(axis=0)
            high = (centres[group] + reach[group]).max(axis=0)
            centre, held = (low + high) / 2, listed(group, depth + 1)
            radius = (np.hypot(*(centres[group] - centre)[:, :2].T) + radii[group]).max()
            half_height = (high[2] - low[2]) / 2
            rows += [(centre, radius, half_height, GROUP, depth, len(held), len(groups) - i), *held]
        return rows

    def halves(part: NDArray[np.intp]) -> list[NDArray[np.intp]]:
        places = centres[part]
        return np.array_split(part[places[:, np.ptp(places, axis=0).argmax()].argsort()], 2)

    return np.array(listed(np.arange(len(radii)), 0), Drum.dtype)
