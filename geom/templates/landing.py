"""Where shots that stray come down."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from geom.core.tolerances import CONTACT, LIFT
from geom.rays.batches import blocked
from geom.rays.shapes import Floats
from geom.rays.world import RayCaster
from geom.scene.packed.body_arrays import spots_at
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XYZ
from geom.sight import lines
from geom.templates.placements import stepped

SKIM = 0.1
"""A shot strays this far above the ground, so that the texture of a floor does not stop it."""

_GOLDEN = (math.sqrt(5) - 1) / 2


class Throw(NamedTuple):
    start: XYZ
    distance: float
    bearing: float | None = None
    """None if every bearing is equally likely."""


class Flight(NamedTuple):
    """How a shot strays."""

    stopped_by: RayCaster | None = None
    traced_from: tuple[XYZ, float] | None = None
    """A place and a height above it. If given, the shot is traced from there, not from its aim."""
    keeps_height: bool = False


def fanned(throws: Mapping[Throw, float], count: int) -> tuple[Floats, Floats]:
    """(n, 3) points in the air and their (n,) chances. A throw with no bearing becomes a ring of
    `count` points. Each ring is turned a little from the last, so that errors do not add up."""
    rows = np.array([(*t.start, t.distance, t.bearing, p) for t, p in throws.items()], float)
    is_free = np.isnan(rows[:, 4])
    counts = np.where(is_free & (rows[:, 3] > 0), count, 1)
    which = np.repeat(np.arange(len(rows)), counts)
    any_way = (np.arange(len(which)) + which * _GOLDEN) * 360 / count
    bearings = np.where(is_free[which], any_way, rows[which, 4])
    return stepped(rows[which, :3], bearings, rows[which, 3]), (rows[:, 5] / counts)[which]


def land(
    packed: PackedScene, flight: Flight, start: XYZ, ends: Floats
) -> tuple[Floats, dict[int, str]]:
    """Where each of (n, 3) shots comes down, and by row, the pieces that stopped any."""
    points = ends.copy() if flight.keeps_height else _on_surfaces(packed, ends)
    if flight.stopped_by is None:
        return points, {}
    (x, y, floor), rise = flight.traced_from or (start, SKIM)
    starts, tops = np.full_like(points, (x, y, floor + rise)), points.copy()
    if flight.keeps_height:
        starts[:, 2] = ends[:, 2] + SKIM
    # A shot that goes over an edge flies level, and then drops.
    tops[:, 2] = SKIM + np.maximum(points[:, 2], 0 if flight.traced_from else ends[:, 2])
    stops = {}
    for row in np.flatnonzero(blocked(flight.stopped_by, starts, tops, 1)).tolist():
        a, b = tuple(starts[row].tolist()), tuple(tops[row].tolist())
        hit, length = lines.hits(packed, flight.stopped_by, a, b)[0], math.dist(a, b)
        share = max(hit.distance - 2 * LIFT, 0) / length
        x, y, z = (one + (other - one) * share for one, other in zip(a, b, strict=True))
        points[row], stops[row] = (x, y, z - rise - (SKIM - rise) * share), hit.id
    if stops and not flight.keeps_height:
        points[[*stops]] = _on_surfaces(packed, points[[*stops]])
    return points, stops


def _on_surfaces(packed: PackedScene, points: Floats) -> Floats:
    """Each point on the surface nearest its height."""
    packed.terrain.stand(spots := spots_at(points), points[:, 2], CONTACT)
    return np.array(spots["at"])
