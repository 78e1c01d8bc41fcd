"""Puts stairs or a ramp against the edge of a floor that a model can step onto."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely

from geom.core.tolerances import CONTACT, KERB, SAME_LEVEL
from geom.meshes import frames
from geom.rays.shapes import Floats
from geom.scene.editing.changing import written
from geom.scene.editing.lowering import HEADROOM
from geom.scene.editing.perches import Perch, free_perches, nearest, spot
from geom.scene.positions import XY
from geom.scene.resting.ledges import faces_near, ledges_of, meets
from geom.scene.solids.walkway import Walkway
from geom.scene.terrain import Terrain

_BASE = 1.2
"""The width that a model of the usual size needs."""
_BUMP = 0.1
"""Anything lower is not in its way."""
_STEP = 0.25
"""In which the head of the stairs slides along an edge, to get clear of a wall."""


class StairHead(NamedTuple):
    """A point on the edge of a floor."""

    xy: XY
    inward: XY
    height: float
    piece: Terrain
    is_door: bool = False

    def point(self, ahead: float) -> XY:
        return self.xy[0] + ahead * self.inward[0], self.xy[1] + ahead * self.inward[1]

    def way(self, start: float, end: float) -> shapely.Polygon:
        line = shapely.LineString([self.point(start), self.point(end)])
        return line.buffer(_BASE / 2 - CONTACT, cap_style="flat")


def put_stairs(
    piece: Terrain, others: list[Terrain], xy: XY, near: float, snap: float
) -> dict[str, Any] | None:
    """Its solid, place and rotation, if it is stairs or a ramp with an end near an edge. `near` is
    the floor that its foot should stand on."""
    flight = piece.form.stairs or piece.form.ramp
    if not flight or any(piece.rotation[:2]):
        return None
    lower, upper = np.array(flight.path) @ frames.rotation(*piece.rotation)[:2, :2].T + xy
    ground = min(near, _ground(others, tuple((lower + upper) / 2), near).height)

    def rank(head: StairHead, end: Floats) -> tuple[float, ...]:
        rise = abs(head.height - ground - flight.height)
        return not head.is_door, round(math.dist(head.xy, end), 2), rise

    for end in upper, lower:
        heads = [head for other in others for head in _heads(other, tuple(end), flight.width, snap)]
        for head in sorted(heads, key=lambda head: rank(head, end)):
            if head.height > ground + KERB and (fitted := _fitted(flight, head, others, near)):
                new, foot = fitted
                if head.is_door or _can_be_entered(head, new, max(ground, foot.height)):
                    return {piece.form.solid_key: written(new), **_placed(new, head, foot)}
    return None


def _ground(others: list[Terrain], xy: XY, near: float) -> Perch:
    return nearest(free_perches(others, spot(xy), HEADROOM), near)


def _heads(piece: Terrain, end: XY, width: float, snap: float) -> Iterator[StairHead]:
    point = shapely.Point(end)
    if not (piece.solid and piece.is_floor) or piece.is_a("smooth"):
        return
    if not piece.shadow.envelope.dwithin(point, snap):
        return
    for door in piece.openings:
        leads_out = not piece.shadow.contains(shapely.Point(door.point(door.length)))
        if door.kind == "door" and leads_out and door.footprint().dwithin(point, snap):
            inward = frames.heading(door.facing + 180)
            yield StairHead(door.point(door.length / 2), inward, door.floor, piece, True)
    for height, edge in _edges(piece, point.buffer(snap + width)):
        if edge.dwithin(point, snap):
            (x0, y0), (x1, y1) = edge.coords
            inward = (y0 - y1) / edge.length, (x1 - x0) / edge.length
            margin, slides = min(width, edge.length) / 2, np.arange(-4, 5) * _STEP
            along = np.clip(edge.project(point) + slides, margin, edge.length - margin)
            for place in shapely.line_interpolate_point(edge, np.unique(along)):
                yield StairHead(place.coords[0], inward, height, piece)


def _edges(piece: Terrain, around: shapely.Polygon) -> Iterator[tuple[float, shapely.LineString]]:
    """Of its level surfaces, each with the surface on its left."""
    faces = faces_near(piece, around)
    faces = faces[np.ptp(faces[..., 2], axis=1) < SAME_LEVEL]
    heights = faces[:, 0, 2].round(4)
    for height in np.unique(heights).tolist():
        floor = shapely.union_all(shapely.polygons(faces[heights == height, :, :2]))
        floor = floor.buffer(SAME_LEVEL, join_style="mitre").buffer(-SAME_LEVEL, join_style="mitre")
        floor = shapely.orient_polygons(floor.simplify(SAME_LEVEL))
        for ring in shapely.get_rings(shapely.get_parts(floor)):
            yield from ((height, shapely.LineString(e)) for e in itertools.pairwise(ring.coords))


def _fitted(
    flight: Walkway, head: StairHead, others: list[Terrain], near: float
) -> tuple[Walkway, Perch] | None:
    """As high as the edge, and longer if it must be; with the ground under its foot. That may be
    other ground once it is longer."""
    length, middle = flight.length, np.mean(flight.path, axis=0)
    for _ in range(8):
        under = (_ground(others, head.point(up - length), near) for up in (2 * CONTACT, _BASE / 2))
        foot = min(under, key=lambda perch: perch.height)  # So not the top of a thin wall.
        if (rise := round(head.height - foot.height, 6)) <= KERB:
            return None
        new = flight.model_copy(update={"height": rise})
        if length >= new.least_length:
            ends = middle + (flight.path - middle) * length / flight.length
            return new.model_copy(update={"path": tuple(map(tuple, ends.round(6).tolist()))}), foot
        length = math.ceil(new.least_length * 4 + 1e-3) / 4
    return None


def _can_be_entered(head: StairHead, flight: Walkway, ground: float) -> bool:
    """Whether the piece leaves headroom up the flight and over the edge, and has a floor beyond
    it. That may be lower, behind a parapet, but not the top of a wall that is met end on."""
    flight_way, slope = head.way(-flight.length, -2 * CONTACT), flight.height / flight.length
    faces = faces_near(head.piece, head.way(-flight.length, _BASE))
    tilted = faces.copy()
    tilted[..., 2] -= slope * ((faces[..., :2] - head.xy) @ head.inward)
    if (
        meets(faces, head.way(-CONTACT, _BASE), head.height + _BUMP, head.height + HEADROOM)
        or meets(faces, head.way(-2 * _BUMP, -_BUMP), head.height - KERB, head.height)
        or meets(tilted, flight_way, head.height + KERB + _BUMP, head.height + HEADROOM)
    ):
        return False
    least = max(head.height - HEADROOM, ground + KERB)
    (x, y), (east, north) = head.point(0.75 * _BASE), head.inward
    across = [(x - aside * north, y + aside * east) for aside in (-_BASE / 4, 0, _BASE / 4)]
    return all(
        any(least < ledge.highest < head.height + _BUMP for ledge in ledges)
        for ledges in (ledges_of(head.piece, spot(xy), HEADROOM) for xy in across)
    )


def _placed(flight: Walkway, head: StairHead, foot: Perch) -> dict[str, Any]:
    (east, north), upper = np.subtract(flight.path[1], flight.path[0]), flight.path[1]
    turn = math.degrees(math.atan2(*head.inward[::-1]) - math.atan2(north, east))
    turn = round(turn, 4) % 360
    at = (head.xy - frames.rotation(0, 0, turn)[:2, :2] @ upper).round(4).tolist()
    support = foot.support and foot.support.id
    return {"at": [*at, foot.height] if support else at, "rests_on": support, "rotation": turn}
