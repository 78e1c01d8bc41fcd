"""The gaps and doors that are too narrow for a base."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from geom.core import stopping
from geom.core.tolerances import CONTACT, KERB, LIMIT
from geom.measure.landmarks import EDGES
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
    """Two pieces, or a piece and an edge such as "the west edge"; or else one door or piece."""
    width: float
    at: XYZ


class Side(NamedTuple):
    name: str
    outline: shapely.Geometry
    bottom: float = 0
    top: float = math.inf


class Throat(NamedTuple):
    """The narrowest place of a gap, which the base has yet to be tried in."""

    gap: NarrowGap
    across: Floats
    """A unit vector in plan, from one side to the other."""
    sides: list[Side]


def narrow_gaps(troopers: Troopers) -> list[NarrowGap]:
    """The widest first. One is left out if the game lets the base over or through either side."""
    scene, base = troopers.scene, 2 * troopers.radius
    no_bar = {
        p.id for p in scene.terrain.values() if any(map(p.is_a, troopers.prices.passes_through))
    }
    gaps = [
        throat.gap
        for throat in (
            *_between_pieces(scene, base, troopers.height),
            *_doorways(scene, base),
            *_bridges(scene, base),
        )
        if no_bar.isdisjoint(side.name for side in throat.sides) and _stops(troopers, throat)
    ]
    return sorted(gaps, key=lambda gap: -round(gap.width, 3))


def _between_pieces(scene: Scene, base: float, height: float) -> Iterator[Throat]:
    """One for each gap, though a long one is at its narrowest in several places."""
    sides, found = [*_pieces(scene), *_edges(scene)], dict[tuple[int, int], list[Floats]]()
    for i, j, ends in _narrows(sides, shapely.box(0, 0, *scene.table), base, height):
        both, middle, way = [sides[i], sides[j]], ends.mean(axis=0), ends[1] - ends[0]
        outlines = shapely.GeometryCollection([side.outline for side in both])
        others = found.setdefault((i, j), [])
        is_within_a_piece = outlines.intersects(shapely.Point(middle))
        if is_within_a_piece or any(_is_one_gap(middle, other, outlines, base) for other in others):
            continue
        others.append(middle)
        names, width = tuple(dict.fromkeys(side.name for side in both)), math.hypot(*way)
        yield Throat(NarrowGap(names, width, scene.position(middle.tolist())), way / width, both)


def _narrows(
    sides: list[Side], table: shapely.Polygon, base: float, height: float
) -> Iterator[tuple[int, int, Floats]]:
    """Two sides, and the (2, 2) ends of a short line between them, the shortest first. It is the
    diameter of a circle that neither enters, so the way is wider on each side of it. Nor does any
    other piece that is a wall to a model of this height."""
    rims = [
        shapely.simplify(s.outline.boundary if s.outline.area else s.outline, CONTACT)
        for s in sides
    ]
    lines, owners = shapely.get_parts(rims, return_index=True)
    points, line = shapely.get_coordinates(lines, return_index=True)
    is_joined = line[1:] == line[:-1]
    edges = shapely.linestrings(np.stack([points[:-1], points[1:]], axis=1)[is_joined])
    owners, tree = owners[line[1:][is_joined]], shapely.STRtree(edges)
    pairs = tree.query(edges, "dwithin", base - CONTACT)
    pairs = pairs[:, pairs[0] < pairs[1]]
    across = shapely.shortest_line(*edges[pairs])
    widths, middles = shapely.length(across), shapely.centroid(across)
    rows = np.flatnonzero((widths >= min(_CRACK, base / 2)) & shapely.contains(table, middles))
    near, intruders = tree.query(middles[rows], "dwithin", widths[rows] / 2 - LIMIT)
    own, intruders = owners[pairs[:, rows[near]]], owners[intruders]
    bottoms, tops = np.transpose([(side.bottom, side.top) for side in sides])
    floor = bottoms[own].max(axis=0)
    is_wall = (bottoms[intruders] <= floor + KERB) & (tops[intruders] >= floor + height)
    rows = np.delete(rows, near[is_wall | (own == intruders).any(axis=0)])
    for row in rows[np.argsort(widths[rows].round(6), kind="stable")]:
        yield *owners[pairs[:, row]].tolist(), shapely.get_coordinates(across[row])


def _is_one_gap(one: Floats, other: Floats, outlines: shapely.Geometry, base: float) -> bool:
    """Whether it is narrow all the way from one to the other."""
    way = shapely.LineString([one, other])
    steps = shapely.points(shapely.get_coordinates(way.segmentize(base / 2) if way.length else way))
    return not way.intersects(outlines) and bool(shapely.dwithin(outlines, steps, base / 2).all())


def _pieces(scene: Scene) -> Iterator[Side]:
    """Each separate part of each piece that might stop a base."""
    for piece in scene.terrain.values():
        is_solid = piece.solid and piece.is_obstacle and np.ptp(piece.solid_bounds[:, 2]) > KERB
        may_be_barred = piece.is_a("impassable") or piece.kind == "water"
        if is_solid or may_be_barred:
            parts = shapely.get_parts(piece.footprint if may_be_barred else piece.shadow)
            bottom, top = piece.bounds[0, 2], math.inf if may_be_barred else piece.bounds[1, 2]
            yield from (Side(piece.id, part, bottom, top) for part in parts if part.area)


def _edges(scene: Scene) -> Iterator[Side]:
    x, y = scene.table
    corners = (0, 0), (x, 0), (x, y), (0, y), (0, 0)
    for i, name in enumerate(EDGES):
        yield Side(f"the {name} edge", shapely.LineString(corners[i : i + 2]))


def _doorways(scene: Scene, base: float) -> Iterator[Throat]:
    for door in scene.openings.values():
        if door.kind == "door" and door.width < base - CONTACT:
            gap = NarrowGap((door.id,), door.width, (*door.centre[:2], door.floor))
            wall = Side(door.piece, scene.terrain[door.piece].shadow)
            yield Throat(gap, np.subtract(door.point(0, 1), door.centre[:2]), [wall])


def _bridges(scene: Scene, base: float) -> Iterator[Throat]:
    """Between their parapets."""
    for piece in scene.terrain.values():
        bridge = None if any(piece.rotation[:2]) else piece.form.bridge
        if bridge and bridge.parapet and (width := bridge.deck_width) < base - CONTACT:
            start, end = shapely.get_coordinates(piece.on_table(shapely.LineString(bridge.path)))
            (x, y), (east, north) = ((start + end) / 2).tolist(), (end - start) / bridge.length
            gap = NarrowGap((piece.id,), width, (x, y, piece.at[2] + bridge.height))
            yield Throat(gap, np.array([north, -east]), [Side(piece.id, piece.shadow)])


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
    if len(throat.sides) == 1 and troopers.prices.size:  # A door's Size counts, and not its width.
        return False
    head = np.add(throat.gap.at, (0, 0, troopers.height))
    reach = np.append(throat.across, 0) * (throat.gap.width / 2 + KERB)
    return can_get_near and bool(
        troopers.scene.blocked([head] * 2, [head - reach, head + reach]).all()
    )


def _clear_of(troopers: Troopers, throat: Throat, aside: float, way: int) -> list[float] | None:
    """The nearest place on the gap's level where the base may stand, one way from it."""
    (x, y, z), across = throat.gap.at, throat.across
    along = way * np.array([-across[1], across[0]])
    steps = _STEPS[:, None] * along
    if len(throat.sides) > 1:  # What lies behind a wall across its end is not beyond it.
        ahead = shapely.LineString(steps[[0, -1]] + (x, y))
        walls = shapely.intersection(ahead, [side.outline for side in throat.sides])
        steps = steps[
            np.fmin.reduce([np.inf, *shapely.distance(shapely.Point(x, y), walls)]) > _STEPS
        ]
    found = troopers.at((x, y) + aside * across + steps)
    outlines = [[side.outline] for side in throat.sides]
    is_over = shapely.dwithin(outlines, shapely.points(found.at[:, :2]), troopers.radius).any(
        axis=0
    )
    places = found.at[(abs(found.at[:, 2] - z) <= _SAME_FLOOR) | (found.is_lowest & ~is_over)]
    return [*places[0].tolist()] if len(places) else None
