"""Bases against the footprints of pieces, in plan: which each is in, and which lie between two."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.ground.plane import bearing, direction, radians_between, rotated
from geom.ground.surfaces import as_disc, new_body
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.jit.threads import spread
from geom.measure.contact import Bytes, rim_meets
from geom.measure.gaps import Indices, plan_gap
from geom.meshes.primitives import edges_of
from geom.rays.bodies import Body, Plan, clip_to_outline, in_unit_frame, outermost
from geom.rays.shapes import Floats
from geom.rays.vectors import between, comes_first, norm
from geom.rays.volumes import Extrusion, Volume, covers, is_near, next_boundary, pack
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.terrain import Terrain, read_label

NO_LINE, SOME_LINES, EVERY_LINE = range(3)
"""How many of the lines between two bases a footprint cuts."""

_INSET = LIFT - CONTACT
"""Bases are drawn in, so that one which only touches a footprint is clear of it."""
_STRIDE, _MOST_STRIDES = 0.02, 256
_HALVINGS = 30
_CHUNK = 256

Arc = tuple[Plan, Plan]
"""The part of a base's rim that faces another base, by its right and left ends."""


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
            _measure_cuts(self._volumes, bodies, pairs[part], found[part])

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
                found[0, i, j] = body.reach > 0 and rim_meets(volume, body, _INSET)
                found[2, i, j] = _gap_to_edges(body, volume)


@step
def _gap_to_edges(body: Body, volume: Volume) -> float:
    """Each edge in turn is taken as a base with no width."""
    least, edge = math.inf, as_disc(new_body()[0], body.at, 0.0)
    for i in range(volume.edge_count):
        a, b = volume.edges[i]
        x, y, (way, length) = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, direction(a, b)
        if length and norm(x - body.at[0], y - body.at[1]) - length / 2 - body.reach < least:
            edge.at, edge.heading = (x, y, 0.0), way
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
def _measure_cuts(volumes: Records, batch: Records, pairs: Indices, found: Bytes) -> None:
    for i in range(len(pairs)):
        a, b = records(batch)[pairs[i, 0]], records(batch)[pairs[i, 1]]
        if not comes_first(a.at, b.at):
            a, b = b, a
        ahead = bearing(a.at, b)
        a_left, b_right = _common_tangent(a, b, ahead, 1.0)
        a_right, b_left = _common_tangent(a, b, ahead, -1.0)
        a_arc, b_arc = (a_right, a_left), (b_right, b_left)
        for j in range(len(volumes)):
            volume = records(volumes)[j]
            may_cut = is_near(volume, a.at, b.at, max(a.reach, b.reach))
            if may_cut and _cuts_some(volume, a, b, (a_right, b_left, b_right, a_left)):
                is_whole = _cuts_all(volume, a, b, ahead, a_arc, b_arc)
                found[i, j] = EVERY_LINE if is_whole else SOME_LINES


@step
def _common_tangent(a: Body, b: Body, ahead: Plan, side: float) -> tuple[Plan, Plan]:
    """Where a string round both bases leaves each: on the left if `side` is 1, else the right."""
    low, high = 0.0, math.pi
    on_a = on_b = 0.0, 0.0
    for _ in range(_HALVINGS):
        angle = (low + high) / 2
        out = rotated(ahead, side * angle)
        on_a, on_b = outermost(a, out, _INSET), outermost(b, out, _INSET)
        is_b_farther = (on_b[0] - on_a[0]) * out[0] + (on_b[1] - on_a[1]) * out[1] > 0
        low, high = (angle, high) if is_b_farther else (low, angle)
    return on_a, on_b


@step
def _cuts_some(volume: Volume, a: Body, b: Body, between: tuple[Plan, Plan, Plan, Plan]) -> bool:
    """Whether it meets either base, or the anticlockwise quadrilateral between them."""
    if covers(volume, a.at[0], a.at[1]) or rim_meets(volume, a, _INSET):
        return True
    for i in range(volume.edge_count):
        start, end = volume.edges[i]
        is_inside = True
        for k in range(4):
            if _cross(start, end, between[k], between[(k + 1) % 4]):
                return True
            is_inside &= _left_of(between[k], between[(k + 1) % 4], start) > 0
        if is_inside:
            return True
    return rim_meets(volume, b, _INSET)


@step
def _cuts_all(volume: Volume, a: Body, b: Body, ahead: Plan, a_arc: Arc, b_arc: Arc) -> bool:
    """Try the lines between points along the two arcs."""
    b_points = _along_arc(b, (-ahead[0], -ahead[1]), b_arc)
    edge = 0
    for x, y in _along_arc(a, ahead, a_arc):
        if covers(volume, x, y):
            continue
        for k in range(len(b_points)):
            edge = _edge_across(volume, (x, y), (b_points[k, 0], b_points[k, 1]), edge)
            if edge < 0:
                return False
    return True


@step
def _along_arc(body: Body, ahead: Plan, arc: Arc) -> Floats:
    """(n, 2) points on the rim, about a stride apart, from one end of the arc to the other."""
    x, y, _ = body.at
    right = abs(radians_between(ahead, (arc[0][0] - x, arc[0][1] - y)))
    left = abs(radians_between(ahead, (arc[1][0] - x, arc[1][1] - y)))
    strides = min(math.ceil((right + left) * body.reach / _STRIDE), _MOST_STRIDES)
    points = np.empty((strides + 1, 2))
    for k in range(strides + 1):
        way = rotated(ahead, (right + left) * k / max(strides, 1) - right)
        along, across = in_unit_frame(body, (x + way[0], y + way[1], 0.0), _INSET)
        size = max(abs(along), abs(across)) if body.is_square else norm(along, across)
        points[k, 0], points[k, 1] = x + way[0] / size, y + way[1] / size
    return points


@inline
def _edge_across(volume: Volume, start: Plan, end: Plan, likely: int) -> int:
    """An edge that the line crosses, trying a likely one first; or -1."""
    for i in range(likely, likely + volume.edge_count):
        edge = i if i < volume.edge_count else i - volume.edge_count
        if _cross(start, end, volume.edges[edge][0], volume.edges[edge][1]):
            return edge
    return -1


@inline
def _cross(p: Plan, q: Plan, a: Plan, b: Plan) -> bool:
    """Whether two segments meet, other than by lying along one line."""
    one, other = _left_of(p, q, a), _left_of(p, q, b)
    return one != other and one * other <= 0 and _left_of(a, b, p) * _left_of(a, b, q) <= 0


@inline
def _left_of(start: Plan, end: Plan, point: Plan) -> float:
    x, y = end[0] - start[0], end[1] - start[1]
    return x * (point[1] - start[1]) - y * (point[0] - start[0])
