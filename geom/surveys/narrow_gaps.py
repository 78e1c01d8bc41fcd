"""The gaps and doors that are too narrow for a base."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from geom.core import stopping
from geom.core.tolerances import CONTACT, KERB
from geom.rays.shapes import Floats
from geom.scene.positions import XYZ
from geom.scene.scene import Scene
from geom.surveys.sampling import Troopers

_CRACK = 0.9
"""Nobody takes less than this for a way through, unless it is half the base."""
_STEPS = np.arange(0, 18, 0.25)
"""How far from a gap the base is tried, to find where it stands clear on each side."""
_SAME_FLOOR = 0.5


class NarrowGap(NamedTuple):
    between: tuple[str, ...]
    """Two pieces, or a piece and an edge such as "the west edge"; or else one door."""
    width: float
    at: XYZ


class Side(NamedTuple):
    name: str
    outline: shapely.Geometry


class Throat(NamedTuple):
    """The narrowest place of a gap, which the base has yet to be tried in."""

    gap: NarrowGap
    across: Floats
    """A unit vector in plan, from one side to the other."""
    sides: list[Side]


def narrow_gaps(troopers: Troopers) -> list[NarrowGap]:
    """The widest first. One is left out if the game lets the base over or through either side."""
    scene, base = troopers.scene, 2 * troopers.radius
    no_bar = {p.id for p in scene.terrain.values() if any(map(p.is_a, troopers.passes_through))}
    gaps = [
        throat.gap
        for throat in (*_between_pieces(scene, base), *_doorways(scene, base))
        if no_bar.isdisjoint(side.name for side in throat.sides) and _stops(troopers, throat)
    ]
    return sorted(gaps, key=lambda gap: -round(gap.width, 3))


def _between_pieces(scene: Scene, base: float) -> Iterator[Throat]:
    sides = [*_pieces(scene), *_edges(scene)]
    tree, table = shapely.STRtree([side.outline for side in sides]), shapely.box(0, 0, *scene.table)
    for i, j in sorted(tree.query(tree.geometries, "dwithin", base - CONTACT).T.tolist()):
        line = shapely.shortest_line(sides[i].outline, sides[j].outline)
        if i >= j or line.length < min(_CRACK, base / 2) or not table.contains(line.centroid):
            continue
        # A piece that is under the whole of it, such as a hill, does not split it.
        if {*tree.query(line, "crosses").tolist()} <= {i, j}:
            start, end = shapely.get_coordinates(line)
            middle = scene.position(((start + end) / 2).tolist())
            gap = NarrowGap((sides[i].name, sides[j].name), line.length, middle)
            yield Throat(gap, (end - start) / line.length, [sides[i], sides[j]])


def _pieces(scene: Scene) -> Iterator[Side]:
    """Each separate part of each piece that might stop a base."""
    for piece in scene.terrain.values():
        is_solid = piece.solid and piece.is_obstacle and np.ptp(piece.solid_bounds[:, 2]) > KERB
        may_be_barred = piece.is_a("impassable") or piece.kind == "water"
        if is_solid or may_be_barred:
            parts = shapely.get_parts(piece.footprint if may_be_barred else piece.shadow)
            yield from (Side(piece.id, part) for part in parts if part.area)


def _edges(scene: Scene) -> Iterator[Side]:
    x, y = scene.table
    corners = (0, 0), (x, 0), (x, y), (0, y), (0, 0)
    for i, name in enumerate(("south", "east", "north", "west")):
        yield Side(f"the {name} edge", shapely.LineString(corners[i : i + 2]))


def _doorways(scene: Scene, base: float) -> Iterator[Throat]:
    for door in scene.openings.values():
        if door.kind == "door" and door.width < base - CONTACT:
            gap = NarrowGap((door.id,), door.width, (*door.centre[:2], door.floor))
            wall = Side(door.piece, scene.terrain[door.piece].shadow)
            yield Throat(gap, np.subtract(door.point(0, 1), door.centre[:2]), [wall])


def _stops(troopers: Troopers, throat: Throat) -> bool:
    """The base is moved through it down the middle, and then hugging each side. Where it has no
    room beyond, the gap stops it if both sides are too tall to cross."""
    stopping.check()
    overlap, blamed = troopers.radius - throat.gap.width / 2 + CONTACT, set()
    can_get_near = False
    for aside in 0, -overlap, overlap:
        start, end = (_clear_of(troopers, throat, aside, way) for way in (-1, 1))
        can_get_near |= bool(start or end)
        if start and end:
            if math.dist(start, end) <= CONTACT or (move := troopers.move(start, [end])).legal:
                return False
            blamed.add(move.stopped_by)
    if any(side.name in blamed for side in throat.sides):
        return True
    head = np.add(throat.gap.at, (0, 0, troopers.height))
    reach = np.append(throat.across, 0) * (throat.gap.width / 2 + KERB)
    return can_get_near and bool(
        troopers.scene.blocked([head] * 2, [head - reach, head + reach]).all()
    )


def _clear_of(troopers: Troopers, throat: Throat, aside: float, way: int) -> list[float] | None:
    """The nearest place on the gap's level where the base may stand, one way from it."""
    (x, y, z), across = throat.gap.at, throat.across
    along = way * np.array([-across[1], across[0]])
    found = troopers.at((x, y) + aside * across + _STEPS[:, None] * along)
    outlines = [[side.outline] for side in throat.sides]
    is_over = shapely.dwithin(outlines, shapely.points(found.at[:, :2]), troopers.radius).any(
        axis=0
    )
    places = found.at[(abs(found.at[:, 2] - z) <= _SAME_FLOOR) | (found.is_lowest & ~is_over)]
    return [*places[0].tolist()] if len(places) else None
