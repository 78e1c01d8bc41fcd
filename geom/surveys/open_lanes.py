"""The long shots on a table: how many are open, and the longest."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from geom.measure.gaps import Indices
from geom.scene.positions import XYZ
from geom.surveys.sampling import Samples, Troopers, grown

_ENDS, _FEWER_ENDS = 200, 80
_AT_ONCE = 2000
_MARGIN = 1.5
_LANES = 3
_LANES_APART = 6
_LONG = 1 / 3
"""Of the table's diagonal."""


class OpenLane(NamedTuple):
    length: float
    start: XYZ
    end: XYZ


class LongShots(NamedTuple):
    longest: list[OpenLane]
    long: float
    """A shot of more inches than this is a long one."""
    exposure: float
    """Of a trooper anywhere, to long shots."""


def long_shots_of(troopers: Troopers, zones: list[shapely.Geometry]) -> LongShots:
    """None runs from one place in a zone to another."""
    ends, long = _spread(troopers, _FEWER_ENDS), _LONG * math.hypot(*troopers.scene.table)
    pairs = np.argwhere(np.linalg.norm(ends.at[:, None, :2] - ends.at[:, :2], axis=2) > long)
    pairs = _leaving_zones(ends, pairs, zones)
    exposure = troopers.shots_between(ends, pairs).exposure if len(pairs) else 0.0
    return LongShots(_longest(troopers, zones), long, exposure)


def _spread(troopers: Troopers, count: int) -> Samples:
    """Places on the ground, at about so many points all over the table."""
    table = troopers.scene.table
    inside = grown(shapely.box(0, 0, *table), -min(_MARGIN, min(table) / 4))
    return troopers.ground_over(inside, count)


def _longest(troopers: Troopers, zones: list[shapely.Geometry]) -> list[OpenLane]:
    """With clear sight both ways."""
    lanes: list[OpenLane] = []
    for lane in _longest_first(troopers, _spread(troopers, _ENDS), zones):
        if not any(_is_alongside(lane, other) for other in lanes):
            lanes.append(lane)
        if len(lanes) == _LANES:
            break
    return lanes


def _longest_first(
    troopers: Troopers, ends: Samples, zones: list[shapely.Geometry]
) -> Iterator[OpenLane]:
    """The shots are judged some at a time, since the short ones are seldom needed."""
    pairs = _leaving_zones(ends, np.column_stack(np.triu_indices(len(ends.at), 1)), zones)
    lengths = np.linalg.norm(ends.at[pairs[:, 0]] - ends.at[pairs[:, 1]], axis=1)
    order = np.argsort(-lengths, kind="stable")
    for first in range(0, len(order), _AT_ONCE):
        rows = order[first : first + _AT_ONCE]
        for way in np.s_[:], np.s_[::-1]:
            rows = rows[troopers.shots_between(ends, pairs[rows][:, way]).level == 0]
        for length, (start, end) in zip(lengths[rows], ends.at[pairs[rows]].tolist(), strict=True):
            yield OpenLane(float(length), tuple(start), tuple(end))


def _leaving_zones(ends: Samples, pairs: Indices, zones: list[shapely.Geometry]) -> Indices:
    is_in = shapely.intersects_xy(np.array(zones)[:, None], *ends.at.T[:2])
    return np.asarray(pairs[~is_in[:, pairs].all(axis=2).any(axis=0)])


def _is_alongside(lane: OpenLane, other: OpenLane) -> bool:
    """Whether both its ends are near a longer lane, as when it is only a part of that."""
    ends = shapely.points([lane.start[:2], lane.end[:2]])
    gaps = shapely.distance(shapely.LineString([other.start[:2], other.end[:2]]), ends)
    return bool(gaps.max() < _LANES_APART)
