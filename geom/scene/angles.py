"""The three angles of a piece's `rotation`, from a matrix."""

import math

from geom.meshes import frames
from geom.rays.shapes import Floats
from geom.scene.positions import XYZ


def angles_of(turn: Floats) -> XYZ:
    """The inverse of `frames.rotation`. Taking z first keeps x right when y is near 90."""
    z = math.degrees(math.atan2(turn[1, 0], turn[0, 0]))
    rest = frames.rotation(0, 0, -z) @ turn
    x, y = math.atan2(-rest[1, 2], rest[1, 1]), math.atan2(-rest[2, 0], rest[0, 0])
    return math.degrees(x), math.degrees(y), z
