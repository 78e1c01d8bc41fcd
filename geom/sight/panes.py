"""A pane is an upright rectangle that stops lines: a face of a solid, or a side of a curtain."""

from typing import NamedTuple

import numpy as np

from geom.core.tolerances import FARTHEST
from geom.measure.gaps import Indices
from geom.measure.in_plan import Footprints
from geom.rays.shapes import Floats, Placed
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.sight.curtains import HEM

_MOST_TRIANGLES = 5000
"""A solid with more is taken to be sculpted, and is not searched."""


class Panes(NamedTuple):
    """Those of each solid, and then those of each curtain."""

    rows: Floats
    """(n, 3, 2): its two ends in plan, and its bottom and top."""
    starts: Indices
    """The row at which each one's begin, and then the number of rows."""

    @staticmethod
    def of(terrain: PackedTerrain, label: str | None) -> "Panes":
        """With curtains round the pieces of a kind or trait."""

        def found() -> Panes:
            each = [_faces(placed) for placed in terrain.solids.placed]
            for edges in Footprints.of(terrain, label).edges if label else []:
                each.append(np.insert(edges, 2, (HEM, 4 * FARTHEST), axis=1))
            each = [np.empty((0, 3, 2)), *each]
            return Panes(np.concatenate(each), np.cumsum([len(rows) for rows in each]))

        return terrain.keep((Panes, label), found)


def _faces(placed: Placed) -> Floats:
    """The upright rectangles that two of its triangles make."""
    halves = set()
    for corners in placed.triangles().tolist() if placed.shape.count <= _MOST_TRIANGLES else []:
        for k in range(3):
            (*post, z), (*above, other), (*tip, level) = corners[k:] + corners[:k]
            if post == above and level in (z, other):
                halves.add((tuple(post), tuple(tip), level, z if level == other else other))
    whole = [(p, q, (z, top)) for p, q, z, top in halves if z < top and (q, p, top, z) in halves]
    return np.array(sorted(whole)).reshape(-1, 3, 2)
