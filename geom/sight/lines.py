"""Lines as evidence: where each is stopped, and by what."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from geom.rays.bodies import NOBODY
from geom.rays.world import Stage
from geom.scene.board import Board
from geom.scene.places import XYZ


class Hit(NamedTuple):
    """A place where a piece or a model blocks a line."""

    id: str
    point: XYZ
    distance: float


class Line(NamedTuple):
    start: XYZ
    end: XYZ
    blocked: bool
    stop: XYZ | None
    """Where it is first blocked."""
    blockers: list[str]
    """All that would block it, in order from the start."""


def hits(
    board: Board, stage: Stage, start: XYZ, end: XYZ, seats: tuple[int, int] = (NOBODY, NOBODY)
) -> list[Hit]:
    """Every crossing of the line, in order."""
    length = math.dist(start, end)
    return [
        Hit(board.things[thing].id, _between(start, end, t), t * length)
        for t, thing in stage.crossings(start, end, seats)
    ]


def fan(board: Board, start: XYZ, ends: list[XYZ], stops: list[list[float]]) -> list[Line]:
    """Lines from one point, given rows of (fraction, thing, line)."""
    met: list[dict[str, float]] = [{} for _ in ends]
    things = board.things
    for t, thing, line in sorted(stops):
        met[int(line)].setdefault(things[int(thing)].id, t)
    return [
        Line(
            start, end, bool(ids), _between(start, end, min(ids.values())) if ids else None, [*ids]
        )
        for end, ids in zip(ends, met, strict=True)
    ]


def _between(a: XYZ, b: XYZ, t: float) -> XYZ:
    return a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t


def line_of(start: XYZ, end: XYZ, met: list[Hit]) -> Line:
    return Line(start, end, bool(met), met[0].point if met else None, once(hit.id for hit in met))


def once(ids: Iterable[str]) -> list[str]:
    """Each id at its first appearance."""
    return list(dict.fromkeys(ids))
