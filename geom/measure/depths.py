"""How far the line between two bodies runs through each area."""

import numpy as np
from numpy.typing import NDArray

from geom.core.tolerances import LIFT
from geom.jit.decorators import inline, kernel, step
from geom.jit.structs import Records, records
from geom.measure.gaps import Indices
from geom.rays.bodies import Body, clip_to_outline
from geom.rays.shapes import Floats
from geom.rays.vectors import Vec, between
from geom.rays.volumes import depth, is_near, next_boundary


@kernel
def measure_depths(volumes: Records, batch: Records, pairs: Indices, depths: Floats) -> None:
    """Fill (pairs, volumes) with the length of each pair's line that is inside each volume."""
    for i in range(len(pairs)):
        start, end = _edge_to_edge(records(batch)[pairs[i, 0]], records(batch)[pairs[i, 1]])
        for j in range(len(volumes)):
            volume = records(volumes)[j]
            depths[i, j] = depth(volume, start, end) if is_near(volume, start, end, 0.0) else 0.0


@kernel
def measure_joint_depths(
    volumes: Records, batch: Records, pairs: Indices, chosen: NDArray[np.bool_], depths: Floats
) -> None:
    """Fill (pairs,) with the depth in any of the (pairs, volumes) chosen. Overlaps count once."""
    for i in range(len(pairs)):
        start, end = _edge_to_edge(records(batch)[pairs[i, 0]], records(batch)[pairs[i, 1]])
        first, depths[i] = 0.0, 0.0
        while first < 1:
            last, deepest = 1.0, 0.0
            for j in range(len(volumes)):
                if chosen[i, j]:
                    last = min(last, next_boundary(records(volumes)[j], start, end, first))
            a, b = between(start, end, first), between(start, end, last)
            for j in range(len(volumes)):
                if chosen[i, j]:
                    deepest = max(deepest, depth(records(volumes)[j], a, b))
            first, depths[i] = last, depths[i] + deepest


@step
def _edge_to_edge(a: Body, b: Body) -> tuple[Vec, Vec]:
    """The part of the line between the bodies' middles that is outside both."""
    start, end = _middle(a), _middle(b)
    first, last = clip_to_outline(a, start, end, 0.0)[1], clip_to_outline(b, start, end, 0.0)[0]
    if first >= last:  # One is over the other, so the line leaves by a top or an underside.
        rise = max(abs(end[2] - start[2]), 1e-12)
        first, last = min(a.height / 2 / rise, 1.0), 1 - b.height / 2 / rise
    return between(start, end, first), between(start, end, max(first, last))


@inline
def _middle(body: Body) -> Vec:
    return body.at[0], body.at[1], body.at[2] + max(body.height / 2, LIFT)
