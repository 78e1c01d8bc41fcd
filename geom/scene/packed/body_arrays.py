"""Fast ways to make, join and copy arrays of records, such as those of `Body`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geom.jit.structs import Records
from geom.meshes.frames import heading
from geom.rays.bodies import NOBODY, Body


def spots_at(points: Any) -> Records:
    """A body with no size at each of (n, 3) points."""
    bodies = np.zeros(len(points), Body.dtype)
    bodies["heading"], bodies["seat"] = (1, 0), NOBODY
    if len(points):
        bodies["at"] = points
    return bodies


def joined(parts: Sequence[Records], dtype: np.dtype[np.void] = Body.dtype) -> Records:
    """Records end to end. numpy's own concatenate goes field by field, a hundred times slower."""
    return np.frombuffer(bytearray().join(part.tobytes() for part in parts), dtype)


def taken(bodies: Records, rows: NDArray[Any]) -> Records:
    """`bodies[rows]`, copied whole and not field by field."""
    return np.asarray(bodies.view(f"V{bodies.itemsize}")[rows].view(bodies.dtype))


def with_rows(bodies: Records, rows: NDArray[Any], new: Records) -> Records:
    """A copy in which some rows are replaced."""
    changed, whole = copy_of(bodies), f"V{bodies.itemsize}"
    changed.view(whole)[rows] = new.view(whole)
    return changed


def copy_of(bodies: Records) -> Records:
    return joined([bodies], bodies.dtype)


def turn(bodies: Records, facings: NDArray[Any]) -> None:
    """Give each body, and its figure, a facing in degrees."""
    bodies["heading"] = np.reshape([*map(heading, facings.tolist())], (-1, 2))
    axes, ahead = bodies["figure"]["axes"], bodies["heading"]
    axes[:, 0, :2], axes[:, 1, :2] = ahead, ahead[:, ::-1] * (-1, 1)
