"""The wall between two models whose bases touch it, one on each side."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from geom.core.tolerances import CONTACT
from geom.measure.dividers import dividers, layers
from geom.measure.footing import Fault
from geom.measure.thresholds import within
from geom.referee.referee import Referee
from geom.referee.standing import Standing
from geom.scene.models.model import Model
from geom.scene.positions import XY
from geom.scene.terrain import Terrain
from geom.sight.pair import Pair

_OPPOSITE = 0.25
"""A base this near to opposite another, across a wall, is as close as it can get."""


class Obstruction(NamedTuple):
    """A piece that two bases touch, one on each side; or pieces that stand back to back."""

    id: str
    """That of a window, if both touch one; or else the piece's."""
    width: float
    is_closest: bool
    """Whether the attacker is opposite its target, or has no room to slide nearer."""
    is_glazed: bool
    """Whether it is transparent and rises above the attacker's eye, with no window between them."""


def walls_between(referee: Referee, attacker: Model, target: Model) -> Iterator[Obstruction]:
    pair, terrain = referee.pair(attacker.id, target.id), referee.packed.terrain
    if not ((near := pair.source.touched_by_base) and (far := pair.target.touched_by_base)):
        return
    bodies = referee.body_of(attacker), referee.body_of(target)
    for piece, width, offset in dividers(terrain, [p for p in near if p in far], *bodies):
        windows = (
            hole.id
            for i, hole in enumerate(pair.openings.each)
            if hole.piece == piece.id and pair.source.openings.touches[i]
            if pair.target.openings.touches[i]
        )
        name = next(windows, piece.id)
        is_glazed = name == piece.id and _is_glazed(piece, pair)
        yield Obstruction(name, width, _is_closest(referee, attacker, offset), is_glazed)
    pieces = layers(terrain, *bodies)  # Back to back, they are named for the attacker's.
    if len(pieces) > 1 and pieces[0] in near and any(piece in far for piece in pieces):
        is_glazed = any(_is_glazed(piece, pair) for piece in pieces)
        for piece, width, offset in dividers(terrain, pieces[:1], *bodies):
            yield Obstruction(piece.id, width, _is_closest(referee, attacker, offset), is_glazed)


def _is_closest(referee: Referee, attacker: Model, offset: XY) -> bool:
    if (apart := math.hypot(*offset)) <= _OPPOSITE + CONTACT:
        return True
    slid = referee.bodies_of([attacker])
    slid["at"][0, :2] += [each / apart * _OPPOSITE for each in offset]
    return bool(Standing(referee, attacker).faults(slid)[0, 0] != Fault.NONE)


def _is_glazed(piece: Terrain, pair: Pair) -> bool:
    is_tall = not within(piece.solid_bounds[1, 2], pair.source.z + pair.source.eye)
    return piece.is_a("transparent") and is_tall
