"""Finds the pieces that are buried in another, or that float."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from geom.core import stopping
from geom.core.tolerances import CONTACT
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.resting.ledges import drawn_in, faces_near, foot_of, heights_of, meets
from geom.scene.terrain import Terrain

SLACK = 0.25
"""A piece may sink into its ground, or overhang a slope, by this much."""
_TOUCH = 0.1
"""A piece is held up by one that is this near."""
_PROBES = 32


class Burial(NamedTuple):
    within: Terrain
    depth: float


class Unsound(NamedTuple):
    """A piece is in one of these at most."""

    buried: dict[Terrain, Burial]
    aloft: list[Terrain]
    overhangs: dict[Terrain, float]
    """The widest gap under each."""

    @staticmethod
    def of(terrain: PackedTerrain) -> "Unsound":
        return terrain.keep(Unsound, lambda: _unsound(terrain))


def _unsound(terrain: PackedTerrain) -> Unsound:
    underfoot = {piece: Underfoot(terrain, piece) for piece in terrain.solid_pieces}
    buried = {piece: burial for piece, ground in underfoot.items() if (burial := ground.burial())}
    aloft = list(_floating(terrain, set(buried)))
    rest = [p for p in underfoot if p not in buried and p not in aloft]
    gaps = {p: underfoot[p].overhang() for p in rest if _needs_level_ground(p, terrain)}
    return Unsound(buried, aloft, {piece: gap for piece, gap in gaps.items() if gap > SLACK})


class Underfoot:
    """What is over and under some points that are spread round a piece's foot."""

    def __init__(self, terrain: PackedTerrain, piece: Terrain) -> None:
        stopping.check()
        self._piece = piece
        self._bottom, self._top = heights_of(piece)
        self._columns: list[dict[Terrain, list[float]]] = []
        """For each point, the heights of the other solids' surfaces."""
        others = {other for other in neighbours(terrain, piece) if other.is_obstacle}
        if not others:
            return
        sky = max(float(other.solid_bounds[1, 2]) for other in others) + 1
        depth = min(float(other.solid_bounds[0, 2]) for other in others) - 1
        shares = (np.arange(_PROBES) + 1 / math.pi) / _PROBES
        edge = drawn_in(foot_of(piece)).boundary
        rim = shapely.line_interpolate_point(edge, shares, normalized=True)
        for x, y in shapely.get_coordinates(rim).tolist():
            column: dict[Terrain, list[float]] = {}
            self._columns.append(column)
            for share, solid in terrain.bare.crossings((x, y, sky), (x, y, depth)):
                if (other := terrain.solid_pieces[solid]) in others:
                    column.setdefault(other, []).append(sky + share * (depth - sky))

    def burial(self) -> Burial | None:
        """Hills may run into other pieces, and a piece may be dug into its own support. Those are
        buried only if their tops are."""
        piece, sunk = self._piece, min(self._bottom + SLACK + CONTACT, self._top - CONTACT)
        least = _PROBES / 4 if piece.is_storeyed else _PROBES / 2
        for other, count in self._around(sunk).most_common():
            may_sink = piece.kind == "hill" or piece.rests_on == other.id
            if self._around(self._top - CONTACT)[other] == _PROBES if may_sink else count > least:
                over = ([z for z in c.get(other, ()) if z > sunk] for c in self._columns)
                return Burial(other, max(min(zs) for zs in over if len(zs) % 2) - self._bottom)
        return None

    def _around(self, height: float) -> Counter[Terrain]:
        """How many of the points are inside each solid at a height."""
        return Counter(
            other
            for column in self._columns
            for other, surfaces in column.items()
            if sum(z > height for z in surfaces) % 2
        )

    def overhang(self) -> float:
        """The widest gap under its foot."""

        def gap(column: dict[Terrain, list[float]]) -> float:
            level = self._bottom + CONTACT
            if any(sum(z > level for z in surfaces) % 2 for surfaces in column.values()):
                return 0.0
            below = [z for surfaces in column.values() for z in surfaces if z <= level]
            return self._bottom - max([0.0, *below])

        return max(map(gap, self._columns), default=self._bottom)


def _needs_level_ground(piece: Terrain, terrain: PackedTerrain) -> bool:
    """A plank may span a gap, and a crate overhang another. A building has no floor of its own."""
    under = terrain.by_id[piece.rests_on] if piece.rests_on else None
    is_on_a_slope = under and (under.is_a("smooth") or (under.kind == "hill" and under.form.mesh))
    return piece.is_obstacle and bool(is_on_a_slope or piece.is_storeyed)


def _floating(terrain: PackedTerrain, held: set[Terrain]) -> Iterator[Terrain]:
    """The lowest of each group of touching solids that does not reach the table or a `held` one."""
    aloft = {p for p in terrain.solid_pieces if heights_of(p)[0] > _TOUCH and p not in held}
    seen: set[Terrain] = set()
    for lowest in sorted(aloft, key=lambda piece: (heights_of(piece)[0], piece.id)):
        if lowest in seen:
            continue
        group, is_held = [lowest], False
        seen.add(lowest)
        for piece in group:
            for other in neighbours(terrain, piece):
                is_news = other not in seen if other in aloft else not is_held
                if is_news and _touches(piece, other):
                    is_held |= other not in aloft
                    group += [other] if other in aloft else []
                    seen.add(other)
        if not is_held:
            yield lowest


def neighbours(terrain: PackedTerrain, piece: Terrain) -> list[Terrain]:
    (west, south, _), (east, north, _) = piece.solid_bounds.tolist()
    near = terrain.index.near((west, south, east, north), _TOUCH)
    return [other for other in near if other is not piece and other.solid]


def _touches(one: Terrain, other: Terrain) -> bool:
    return reaches(one, other) or reaches(other, one)


def reaches(piece: Terrain, other: Terrain) -> bool:
    """Whether the other has a surface beside, under or within the piece's outline and heights."""
    bottom, top = heights_of(piece)
    if other.solid_bounds[1, 2] < bottom - _TOUCH or other.solid_bounds[0, 2] > top + _TOUCH:
        return False
    outline = piece.shadow.buffer(_TOUCH, quad_segs=2)
    return meets(faces_near(other, outline), outline, bottom - _TOUCH, top + _TOUCH)
