"""Bases against the footprints of pieces, in plan: which each is in, and which lie between two."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geom.core.tolerances import CONTACT, LIFT, LIMIT
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.jit.threads import spread
from geom.measure.contact import Bytes, rim_meets
from geom.measure.gaps import Indices, plan_gap
from geom.meshes.primitives import edges_of
from geom.rays.bodies import Body, Plan, in_unit_frame, outermost
from geom.rays.shapes import Floats
from geom.rays.vectors import comes_first, norm
from geom.rays.volumes import Extrusion, Volume, covers, is_near, pack
from geom.scene.packed.body_arrays import spots_at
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
        if (key := (Footprints, label)) not in terrain.kept:
            label = read_label(label)
            terrain.kept.setdefault(key, Footprints([p for p in terrain.pieces if p.is_a(label)]))
        found: Footprints = terrain.kept[key]
        return found

    def __len__(self) -> int:
        return len(self.pieces)

    def nearness(self, bodies: Records) -> Nearness:
        """Fields of shape (bodies, pieces)."""
        partly, wholly = np.zeros((2, len(bodies), len(self)), bool)
        distance = np.zeros(partly.shape)
        _measure_nearness(self._volumes, bodies, spots_at([(0, 0, 0)]), partly, wholly, distance)
        return Nearness(partly, wholly, distance)

    def cuts(self, bodies: Records, pairs: Indices, threads: int | None) -> Bytes:
        """(pairs, pieces): NO_LINE, SOME_LINES or EVERY_LINE."""
        found = np.zeros((len(pairs), len(self)), np.uint8)

        def work(part: slice) -> None:
            _measure_cuts(self._volumes, bodies, pairs[part], found[part])

        spread(work, len(pairs) if self.pieces else 0, _CHUNK, threads)
        return found


@kernel
def _measure_nearness(
    volumes: Records,
    batch: Records,
    spare: Records,
    partly: NDArray[np.bool_],
    wholly: NDArray[np.bool_],
    distance: Floats,
) -> None:
    for i in range(len(batch)):
        for j in range(len(volumes)):
            body, volume = records(batch)[i], records(volumes)[j]
            if covers(volume, body.at[0], body.at[1]):
                partly[i, j] = True
                wholly[i, j] = body.reach == 0 or not rim_meets(volume, body, -LIMIT)
            else:
                distance[i, j] = _gap_to_edges(body, volume, records(spare)[0])
                partly[i, j] = body.reach > 0 and rim_meets(volume, body, _INSET)


@step
def _gap_to_edges(body: Body, volume: Volume, edge: Body) -> float:
    """Each edge in turn is written into `edge`, as a base with no width."""
    least = math.inf
    for i in range(volume.edge_count):
        a, b = volume.edges[i]
        x, y, length = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, norm(b[0] - a[0], b[1] - a[1])
        if length and norm(x - body.at[0], y - body.at[1]) - length / 2 - body.reach < least:
            edge.at, edge.heading = (x, y, 0.0), ((b[0] - a[0]) / length, (b[1] - a[1]) / length)
            edge.half_length, edge.is_square = length / 2, 1
            least = min(least, plan_gap(body, edge, 0.0))
    return least


@kernel
def _measure_cuts(volumes: Records, batch: Records, pairs: Indices, found: Bytes) -> None:
    for i in range(len(pairs)):
        a, b = records(batch)[pairs[i, 0]], records(batch)[pairs[i, 1]]
        if not comes_first(a.at, b.at):
            a, b = b, a
        ahead = bearing(a, b)
        a_left, b_right = _common_tangent(a, b, ahead, 1.0)
        a_right, b_left = _common_tangent(a, b, ahead, -1.0)
        a_arc, b_arc = (a_right, a_left), (b_right, b_left)
        for j in range(len(volumes)):
            volume = records(volumes)[j]
            if is_near(volume, a.at, b.at, max(a.reach, b.reach)) and _cuts_some(
                volume, a, b, (a_right, b_left, b_right, a_left)
            ):
                is_whole = _cuts_all(volume, a, b, ahead, a_arc, b_arc)
                found[i, j] = EVERY_LINE if is_whole else SOME_LINES


@inline
def bearing(a: Body, b: Body) -> Plan:
    """The unit direction from one to the other in plan; or, if that is overhead, its heading."""
    x, y = b.at[0] - a.at[0], b.at[1] - a.at[1]
    apart = norm(x, y)
    return (x / apart, y / apart) if apart > LIMIT else a.heading


@inline
def _turned(way: Plan, angle: float) -> Plan:
    cos, sin = math.cos(angle), math.sin(angle)
    return way[0] * cos - way[1] * sin, way[0] * sin + way[1] * cos


@step
def _common_tangent(a: Body, b: Body, ahead: Plan, side: float) -> tuple[Plan, Plan]:
    """Where a string round both bases leaves each: on the left if `side` is 1, else the right."""
    low, high = 0.0, math.pi
    on_a = on_b = 0.0, 0.0
    for _ in range(_HALVINGS):
        angle = (low + high) / 2
        out = _turned(ahead, side * angle)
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
    right, left = _angle_to(body, ahead, arc[0]), _angle_to(body, ahead, arc[1])
    strides = min(math.ceil((right + left) * body.reach / _STRIDE), _MOST_STRIDES)
    points = np.empty((strides + 1, 2))
    for k in range(strides + 1):
        way = _turned(ahead, (right + left) * k / max(strides, 1) - right)
        along, across = in_unit_frame(body, (x + way[0], y + way[1], 0.0), _INSET)
        size = max(abs(along), abs(across)) if body.is_square else norm(along, across)
        points[k, 0], points[k, 1] = x + way[0] / size, y + way[1] / size
    return points


@inline
def _angle_to(body: Body, ahead: Plan, point: Plan) -> float:
    x, y = point[0] - body.at[0], point[1] - body.at[1]
    return math.atan2(abs(ahead[0] * y - ahead[1] * x), ahead[0] * x + ahead[1] * y)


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
