"""A pane is an upright rectangle that stops lines: a face of a solid, or a side of a curtain."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from geom.core.tolerances import FARTHEST, LIMIT
from geom.measure.gaps import Indices
from geom.measure.in_plan import Footprints
from geom.rays.bodies import Plan
from geom.rays.shapes import Floats, Placed, Shape
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.sight.curtains import HEM

_MOST_TRIANGLES = 2000
"""A solid with more is taken to be sculpted, and is not searched."""
_OF_SHAPE: WeakKeyDictionary[Shape, Floats] = WeakKeyDictionary()

Corner = tuple[float, float, float, float]
"""How far it is along its plane; then z, x and y."""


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
            each = [_placed_panes(placed) for placed in terrain.solids.placed]
            for edges in Footprints.of(terrain, label).edges if label else []:
                each.append(np.insert(edges, 2, (HEM, 4 * FARTHEST), axis=1))
            each = [np.empty((0, 3, 2)), *each]
            return Panes(np.concatenate(each), np.cumsum([len(rows) for rows in each]))

        return terrain.keep((Panes, label), found)


def _placed_panes(placed: Placed) -> Floats:
    shape, rotation, origin = placed
    if shape.count > _MOST_TRIANGLES or rotation[2, 2] != 1:
        return np.empty((0, 3, 2))
    if shape not in _OF_SHAPE:
        found = [pane for face in _upright_faces(shape.stored) for pane in _columns(face)]
        _OF_SHAPE[shape] = np.array(found).reshape(-1, 3, 2)
    rows = _OF_SHAPE[shape].copy()
    rows[:, :2] = rows[:, :2] @ rotation[:2, :2].T + origin[:2]
    rows[:, 2] += origin[2]
    return rows


def _upright_faces(triangles: Floats) -> Iterable[list[list[Corner]]]:
    """The triangles that face each way in each upright plane, with their corners in order."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    is_upright, faces = np.abs(normals[:, 2]) < 1e-9, defaultdict(list)
    each = zip(triangles[is_upright].tolist(), normals[is_upright].round(10).tolist(), strict=True)
    for corners, (cos, sin, _) in each:
        plane = cos, sin, round(corners[0][0] * cos + corners[0][1] * sin, 6)
        faces[plane].append(sorted((round(y * cos - x * sin, 7), z, x, y) for x, y, z in corners))
    return faces.values()


def _columns(face: list[list[Corner]]) -> Iterator[tuple[Plan, Plan, Plan]]:
    """Cut it upward at every corner. Each unbroken stack of triangles in a column holds a pane."""
    posts = {along: (x, y) for corners in face for along, _, x, y in corners}
    for left, right in itertools.pairwise(sorted(posts)):
        across = (each for each in face if each[0][0] <= left and right <= each[2][0])
        stacks: list[list[Plan]] = []
        for low, high in sorted((_sides(each, left, right) for each in across), key=_middle):
            if stacks and math.dist(stacks[-1][1], low) < LIMIT:
                stacks[-1][1] = high
            else:
                stacks.append([low, high])
        for low, high in stacks:
            if max(low) < min(high):
                yield posts[left], posts[right], (max(low), min(high))


def _sides(corners: list[Corner], left: float, right: float) -> list[Plan]:
    """The heights of a triangle's lower and upper sides, each at a column's left and right."""
    first, middle, last = corners
    found = []
    for p, q in (first, last), (first, middle) if right <= middle[0] else (middle, last):
        slope = (q[1] - p[1]) / (q[0] - p[0])
        found.append((p[1] + slope * (left - p[0]), p[1] + slope * (right - p[0])))
    return sorted(found, key=sum)


def _middle(sides: list[Plan]) -> float:
    return sum(sides[0] + sides[1])
