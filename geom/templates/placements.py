"""Where templates lie on the table."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from geom.core.tolerances import CONTACT, LIMIT
from geom.rays.shapes import Floats
from geom.scene.models.model import Model
from geom.scene.positions import XYZ


class Placements(NamedTuple):
    origins: Floats
    """(n, 3)."""
    bearings: Floats
    """(n,): the way that each points, in degrees."""
    aimed_z: Floats
    """(n,): the height of what each is laid over."""
    outlet: XYZ | None = None
    """Where a direct template spreads from, if not from the shooter."""
    tilts: Floats | None = None
    """(n,): for direct templates, the radians upward from each origin to what it is aimed at."""

    def off(self, facing: float) -> Floats:
        """(n,): how many degrees each points to either side of a facing."""
        return np.abs((self.bearings - facing + 180) % 360 - 180)

    def heights(self, length: float, thickness: float) -> tuple[float, float]:
        """The lowest and highest z of a slab that lies on the first one's tilted axis."""
        z, tilt = float(self.origins[0, 2]), 0.0 if self.tilts is None else float(self.tilts[0])
        low, high = sorted((z, z + length * math.sin(tilt)))
        return max(low, 0.0), high + thickness * math.cos(tilt)

    def on_table(self, row: int, points: Floats) -> Floats:
        """(k, 2) points of one template, on the table."""
        return turned(points, self.bearings[row]) + self.origins[row, :2]


def turned(points: Floats, degrees: ArrayLike) -> Floats:
    """(..., 2) points, turned about the origin."""
    flat = (points[..., 0] + 1j * points[..., 1]) * np.exp(1j * np.radians(degrees))
    return flat[..., None].view(float)


def bearing_to(start: XYZ, end: XYZ, otherwise: float) -> float:
    """The bearing in degrees, or `otherwise` if one point is right above the other."""
    x, y = end[0] - start[0], end[1] - start[1]
    return math.degrees(math.atan2(y, x)) if math.hypot(x, y) > LIMIT else otherwise


def centred_on(points: Floats, bearing: float) -> Placements:
    return Placements(points, np.full(len(points), bearing), points[:, 2])


def from_base(shooter: Model, at: XYZ, targets: Sequence[XYZ]) -> Placements:
    """From the edge of the shooter's base, towards each target."""
    bearings = np.array([bearing_to(at, target, shooter.facing) for target in targets])
    off, base = np.radians(bearings - shooter.facing), shooter.base
    along, across = np.abs(np.cos(off)) / base.length, np.abs(np.sin(off)) / base.width
    rim = 0.5 / (np.maximum(along, across) if base.shape == "rect" else np.hypot(along, across))
    aims = np.array(targets, float)
    east, north, up = (aims - at).T
    tilts = np.arctan2(up, np.maximum(np.hypot(east, north) - rim, CONTACT))
    return Placements(stepped(np.array([at]), bearings, rim), bearings, aims[:, 2], tilts=tilts)


def through(outlet: XYZ, bearing: float, along: float) -> Placements:
    """One template, placed so that the outlet is `along` inches down its axis."""
    bearings = np.array([bearing])
    origins = stepped(np.array([outlet]), bearings, -along)
    return Placements(origins, bearings, origins[:, 2], outlet)


def stepped(starts: Floats, bearings: Floats, distances: Floats | float) -> Floats:
    """(n, 3): each start, moved horizontally by its distance along its bearing."""
    turns = np.radians(bearings)
    steps = np.zeros((len(turns), 3))
    steps[:, 0], steps[:, 1] = np.cos(turns) * distances, np.sin(turns) * distances
    return starts + steps


def ring(centre: XYZ, radius: float, count: int) -> list[XYZ]:
    """Points evenly round a centre, at its height."""
    points = stepped(np.array([centre]), np.arange(count) * 360 / count, radius)
    return [(x, y, z) for x, y, z in points.tolist()]
