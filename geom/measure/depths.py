"""How far the line between two bodies runs through each area."""

from geom.measure.gaps import Indices
from geom.rays.bodies import Body, clip_to_outline
from geom.rays.jit import inline, kernel
from geom.rays.shapes import Floats
from geom.rays.structs import Records, records
from geom.rays.vectors import Vec, between
from geom.rays.volumes import depth, is_near
from geom.tolerances import LIFT


@kernel
def measure_depths(volumes: Records, cast: Records, pairs: Indices, depths: Floats) -> None:
    """Fill (pairs, volumes), along the line between the bodies' middles, from edge to edge."""
    for i in range(len(pairs)):
        a, b = records(cast)[pairs[i, 0]], records(cast)[pairs[i, 1]]
        start, end = _middle(a), _middle(b)
        first, last = clip_to_outline(a, start, end, 0.0)[1], clip_to_outline(b, start, end, 0.0)[0]
        if first >= last:  # One is over the other, so the line leaves by a top or an underside.
            rise = max(abs(end[2] - start[2]), 1e-12)
            first, last = a.height / 2 / rise, 1 - b.height / 2 / rise
        start, end = between(start, end, first), between(start, end, last)
        for j in range(len(volumes)):
            volume = records(volumes)[j]
            is_met = first < last and is_near(volume, start, end, 0.0)
            depths[i, j] = depth(volume, start, end) if is_met else 0.0


@inline
def _middle(body: Body) -> Vec:
    return body.at[0], body.at[1], body.at[2] + max(body.height / 2, LIFT)
