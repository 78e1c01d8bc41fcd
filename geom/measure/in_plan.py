"""Bases against the footprints of pieces, in plan: which each is in, and which lie between two."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.ground.plane import direction, offset_to_edge, offset_to_outline
from geom.ground.surfaces import as_disc, new_body
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.jit.threads import spread
from geom.measure.contact import Bytes, rim_meets
from geom.measure.free_lines import (
    LineSearch,
    add_edge,
    are_apart,
    begin,
    new_search,
    next_line,
    part_near,
    restart,
    tangent,
)
from geom.measure.gaps import Indices, plan_gap
from geom.meshes.primitives import edges_of
from geom.rays.bodies import Body, Interval, Plan, clip_to_outline, is_round, outermost
from geom.rays.shapes import Floats
from geom.rays.vectors import between, comes_first, norm
from geom.rays.volumes import Extrusion, Volume, covers, is_near, next_boundary, pack
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.terrain import Terrain, read_label

NO_LINE, SOME_LINES, EVERY_LINE = range(3)
"""How many of the lines between two bases a footprint cuts."""

_INSET = LIFT - CONTACT
"""Bases are drawn in, so that one which only touches a footprint is clear of it."""
_CHUNK = 256


class Nearness(NamedTuple):
    """Where bases are in relation to some footprints. The last axis of each field is the piece."""

    partly_within: Any
    """Whether it overlaps the footprint by more than contact."""
    wholly_within: Any
    distance: Any
    """From its base to the footprint, in plan."""


class Footprints:
    """The footprints of some pieces. It keeps alive the arrays that its records point at."""

    def __init__(self, pieces: Sequence[Terrain]) -> None:
        self.pieces = tuple(pieces)
        self.edges = [edges_of(piece.footprint) for piece in pieces]
        self._volumes = pack([Extrusion(edges, -math.inf, math.inf) for edges in self.edges])

    @staticmethod
    def of(terrain: PackedTerrain, label: str) -> "Footprints":
        """Of the pieces of one kind or trait, in the scene's order."""

        def chosen() -> Footprints:
            name = read_label(label)
            return Footprints([piece for piece in terrain.pieces if piece.is_a(name)])

        return terrain.keep((Footprints, label), chosen)

    def __len__(self) -> int:
        return len(self.pieces)

    def nearness(self, bodies: Records) -> Nearness:
        """Fields of shape (bodies, pieces)."""
        found = np.zeros((3, len(bodies), len(self)))
        _measure_nearness(self._volumes, bodies, found)
        return Nearness(found[0] > 0, found[1] > 0, found[2])

    def crossings(self, bodies: Records, pairs: Indices) -> Floats:
        """(pairs, 2, pieces): from each base, along the line of centres, to the footprint."""
        found = np.full((len(pairs), 2, len(self)), np.inf)
        _measure_crossings(self._volumes, bodies, pairs, found)
        return found

    def cuts(self, bodies: Records, pairs: Indices, threads: int | None) -> Bytes:
        """(pairs, pieces): NO_LINE, SOME_LINES or EVERY_LINE."""
        found = np.zeros((len(pairs), len(self)), np.uint8)

        def work(part: slice) -> None:
            room = np.empty(2 + 3 * max(map(len, self.edges)), Body.dtype)
            _measure_cuts(self._volumes, bodies, pairs[part], room, found[part])

        spread(work, len(pairs) if self.pieces else 0, _CHUNK, threads)
        return found


@kernel
def _measure_nearness(volumes: Records, batch: Records, found: Floats) -> None:
    for i in range(len(batch)):
        for j in range(len(volumes)):
            body, volume = records(batch)[i], records(volumes)[j]
            if covers(volume, body.at[0], body.at[1]):
                found[0, i, j] = True
                found[1, i, j] = body.reach == 0 or not rim_meets(volume, body, -LIMIT)
            else:
                apart = norm(*offset_to_outline((body.at[0], body.at[1]), volume))
                is_close = body.reach > 0 and apart <= body.reach
                found[0, i, j] = is_close and rim_meets(volume, body, _INSET)
                found[2, i, j] = _gap_to_edges(body, volume, apart)


@step
def _gap_to_edges(body: Body, volume: Volume, from_centre: float) -> float:
    """Each edge in turn is taken as a base with no width."""
    if is_round(body):
        return max(from_centre - body.half_length, 0.0)
    least, edge = math.inf, as_disc(new_body()[0], body.at, 0.0)
    for i in range(volume.edge_count):
        a, b = volume.edges[i]
        at_least = norm(*offset_to_edge((body.at[0], body.at[1]), a, b)) - body.reach
        way, length = direction(a, b)
        if length and at_least < least and (at_least <= from_centre or body.hull_count):
            edge.at, edge.heading = ((a[0] + b[0]) / 2, (a[1] + b[1]) / 2, 0.0), way
            edge.half_length, edge.is_square = length / 2, 1
            least = min(least, plan_gap(body, edge, 0.0))
    return least


@kernel
def _measure_crossings(volumes: Records, batch: Records, pairs: Indices, found: Floats) -> None:
    for i in range(len(pairs)):
        for end in range(2):
            a, b = records(batch)[pairs[i, end]], records(batch)[pairs[i, 1 - end]]
            first = clip_to_outline(a, a.at, b.at, 0.0)[1]
            last, rim = clip_to_outline(b, a.at, b.at, 0.0)[0], between(a.at, b.at, first)
            for j in range(len(volumes)):
                is_in = covers(records(volumes)[j], rim[0], rim[1])
                t = first if is_in else next_boundary(records(volumes)[j], a.at, b.at, first - 1e-9)
                if is_in or t <= min(last + 1e-9, 1 - 1e-12):
                    found[i, end, j] = max(t - first, 0.0) * direction(a.at, b.at)[1]


@kernel
def _measure_cuts(
    volumes: Records, batch: Records, pairs: Indices, room: Records, found: Bytes
) -> None:
    search, grows = new_search()[0], (0.0, 0.0)
    search.is_flat = True
    for i in range(len(pairs)):
        a, b = records(batch)[pairs[i, 0]], records(batch)[pairs[i, 1]]
        if not comes_first(a.at, b.at):
            a, b = b, a
        begin(search, records(room), a, b, _INSET, False)
        a, b = search.things[0], search.things[1]
        a_left, b_left, _ = tangent(a, b, (1.0, 1.0), grows)
        a_right, b_right, _ = tangent(a, b, (-1.0, -1.0), grows)
        for j in range(len(volumes)):
            volume = records(volumes)[j]
            if is_near(volume, a.at, b.at, max(a.reach, b.reach)):
                found[i, j] = _lines_cut(search, volume, (a_right, b_right, b_left, a_left))


@step
def _lines_cut(search: LineSearch, volume: Volume, gap: tuple[Plan, Plan, Plan, Plan]) -> int:
    """`gap` has the ends of the two straight parts of a string round both bases."""
    a, b = search.things[0], search.things[1]
    search.count, meets_a, meets_b = 2, False, False
    for i in range(volume.edge_count):
        p, q = volume.edges[i]
        part = part_near(search, p, q, LIMIT)
        if part[0] > part[1]:
            continue
        start, end = (p[0], p[1], 0.0), (q[0], q[1], 0.0)
        in_a, in_b = clip_to_outline(a, start, end, 0.0), clip_to_outline(b, start, end, 0.0)
        if max(in_a[0], in_b[0]) <= min(in_a[1], in_b[1]):
            return SOME_LINES  # The bases share a point that is just outside it.
        on_a, on_b = in_a[0] <= in_a[1], in_b[0] <= in_b[1]
        is_across = _cross(p, q, gap[0], gap[1]) and _cross(p, q, gap[2], gap[3])
        if is_across and not (on_a or on_b) and are_apart(a, b):
            return EVERY_LINE
        meets_a, meets_b = meets_a or on_a, meets_b or on_b
        _add_outside(search, p, q, part, (in_a, in_b) if in_a[0] < in_b[0] else (in_b, in_a))
    for base, is_met in (a, meets_a), (b, meets_b):
        if not is_met and covers(volume, base.at[0], base.at[1]):
            return EVERY_LINE
    if not (meets_a or meets_b or _any_between(search)):
        return NO_LINE
    restart(search)
    if meets_a and meets_b:  # A line may then lie inside it, where no edge would be brought in.
        search.in_play = search.count
    while next_line(search):
        x, y, _ = between(search.near[0], search.near[1], 0.5)
        if not covers(volume, x, y):
            return SOME_LINES
    return EVERY_LINE


@inline
def _add_outside(
    search: LineSearch, p: Plan, q: Plan, part: Interval, in_bases: tuple[Interval, Interval]
) -> None:
    """Add a part of an edge, less two stretches, which are in order."""
    first, last = part
    for enter, leave in in_bases:
        if enter <= leave:
            if first < enter:
                add_edge(search, p, q, (first, enter), LIMIT)
            first = leave
    if first < last:
        add_edge(search, p, q, (first, last), LIMIT)


@inline
def _any_between(search: LineSearch) -> bool:
    """Whether some obstacle meets the convex hull of the bases."""
    a, b = search.things[0], search.things[1]
    for index in range(2, search.count):
        thing = search.things[index]
        if not (_is_outside(thing, a, b) or _is_outside(thing, b, a)):
            return True
    return False


@step
def _is_outside(thing: Body, base: Body, other: Body) -> bool:
    """Whether a tangent that parts it from one base parts it from the other too."""
    for side in (1.0, -1.0):
        point, _, (x, y) = tangent(base, thing, (side, -side), (0.0, 0.0))
        out = -y * side, x * side
        nearest = outermost(other, out, -LIMIT)
        if (nearest[0] - point[0]) * out[0] + (nearest[1] - point[1]) * out[1] < 0:
            return True
    return False


@inline
def _cross(p: Plan, q: Plan, a: Plan, b: Plan) -> bool:
    """Whether two segments meet, other than by lying along one line."""
    one, other = _left_of(p, q, a), _left_of(p, q, b)
    return one != other and one * other <= 0 and _left_of(a, b, p) * _left_of(a, b, q) <= 0


@inline
def _left_of(start: Plan, end: Plan, point: Plan) -> float:
    x, y = end[0] - start[0], end[1] - start[1]
    return x * (point[1] - start[1]) - y * (point[0] - start[0])
