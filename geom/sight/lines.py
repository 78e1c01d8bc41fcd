"""Lines as evidence: where each is stopped, and by what."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from geom.jit.structs import Records
from geom.measure.gaps import Indices
from geom.rays.bodies import NOBODY
from geom.rays.shapes import Floats
from geom.rays.world import Crossing, RayCaster
from geom.scene.models.model import Model
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XYZ
from geom.scene.terrain import Terrain
from geom.sight.five_point import POINTS, list_stops

_NAMED = [[name for i, name in enumerate(POINTS) if bits >> i & 1] for bits in range(32)]


class Hit(NamedTuple):
    """A place where a piece or a model blocks a line."""

    id: str
    point: XYZ
    distance: float


class SightLine(NamedTuple):
    start: XYZ
    end: XYZ
    blocked: bool
    stop: XYZ | None
    """Where it is first blocked."""
    blockers: list[str]
    """The ids of everything that would block it, in order from the start."""

    def to_dict(self) -> dict[str, object]:
        """Written by hand for speed, since most of a ruling's JSON is lines."""
        start, end, blocked, stop, blockers = self
        return {
            "start": [*start],
            "end": [*end],
            "blocked": blocked,
            "stop": stop and [*stop],
            "blockers": [*blockers],
        }


def hits(
    packed: PackedScene,
    caster: RayCaster,
    start: XYZ,
    end: XYZ,
    seats: tuple[int, int] = (NOBODY, NOBODY),
) -> list[Hit]:
    """Every crossing of the line, in order."""
    return hits_on(packed.things, caster.crossings(start, end, seats), start, end)


def hits_on(
    things: Sequence[Terrain | Model], crossings: list[Crossing], start: XYZ, end: XYZ
) -> list[Hit]:
    length = math.dist(start, end)
    return [Hit(things[i].id, _between(start, end, t), t * length) for t, i in crossings]


def five_point_lines(
    packed: PackedScene, caster: RayCaster, bodies: Records, pair: Indices, point: str | None
) -> tuple[list[SightLine], list[str]]:
    """The five lines from one of the source's points, and the names of its best points: those
    with fewest lines blocked. With no `point`, the lines start from the first of the best."""
    ends, found, count = np.empty((6, 3)), np.empty((0, 3)), 48
    number = -1 if point is None else POINTS.index(point)
    while count > len(found):
        found = np.empty((count, 3))
        count, best = list_stops(caster.world, bodies, pair, number, ends, found)
    *targets, start = zip(*ends.T.tolist(), strict=True)
    return _fan(packed, start, targets, found[:count]), _NAMED[best]


def _fan(packed: PackedScene, start: XYZ, ends: list[XYZ], stops: Floats) -> list[SightLine]:
    """Lines from one point, given rows of (fraction, thing, line)."""
    met: list[dict[str, float]] = [{}, {}, {}, {}, {}]
    things = packed.things
    for t, thing, line in sorted(stops.tolist()):
        met[int(line)].setdefault(things[int(thing)].id, t)
    return [
        SightLine(start, end, True, _between(start, end, next(iter(ids.values()))), [*ids])
        if ids
        else SightLine(start, end, False, None, [])
        for end, ids in zip(ends, met, strict=True)
    ]


def _between(a: XYZ, b: XYZ, t: float) -> XYZ:
    return a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t


def line_of(start: XYZ, end: XYZ, met: list[Hit]) -> SightLine:
    stop = met[0].point if met else None
    return SightLine(start, end, bool(met), stop, once(hit.id for hit in met))


def once(ids: Iterable[str]) -> list[str]:
    """The ids in order, without repeats."""
    return list(dict.fromkeys(ids))
