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
    found = []
    for t, thing in stage.crossings(start, end, seats):
        x, y, z = (a + (b - a) * t for a, b in zip(start, end, strict=True))
        found.append(Hit(board.things[thing].id, (x, y, z), t * math.dist(start, end)))
    return found


def line_of(start: XYZ, end: XYZ, met: list[Hit]) -> Line:
    return Line(start, end, bool(met), met[0].point if met else None, once(hit.id for hit in met))


def once(ids: Iterable[str]) -> list[str]:
    """Each id at its first appearance."""
    return list(dict.fromkeys(ids))
