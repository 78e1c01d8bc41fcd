"""Model trees, planted at random in an outline."""

import itertools
import math
import random
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pydantic
import shapely

from geom.core import limits
from geom.core.errors import BadValue
from geom.core.parsing import Count, Flag, Size
from geom.meshes.primitives import at_height, circle
from geom.rays.shapes import Floats
from geom.scene.solids.hill import Oval
from geom.scene.solids.solid_form import SolidForm

_MOST_TREES = 10_000
_SIDES = 8
_SHORTEST = 0.8
"""The least height of a tree, as a share of the greatest."""
_STRAY = 0.3
"""How far a tree may be from its place in the rows, each way, as a share of the spacing."""
_TRUNK, _CROWN = 0.065, 0.28
"""Their radii, as shares of the tree's height."""
_CROWN_SHAPE = (0.5, 0.8), (0.6, 1.0), (0.75, 0.85), (0.9, 0.5), (1.0, 0.0)
"""Shares of the tree's height, each with the share of the crown's radius there."""


class ModelTree(NamedTuple):
    x: float
    y: float
    height: float
    trunk: float
    crown: float
    """These two are radii."""

    def triangles(self, ground: float) -> Floats:
        """One closed skin, turned about its trunk."""
        crown = [(z * self.height, share * self.crown) for z, share in _CROWN_SHAPE]
        outline = [(0.0, 0.0), (0.0, self.trunk), (crown[0][0], self.trunk), *crown]
        rings = np.array([at_height(circle(radius, _SIDES), z) for z, radius in outline])
        rings += self.x, self.y, ground
        following = np.roll(rings, -1, axis=1)
        lower = np.stack([rings[:-1], following[:-1], following[1:]], axis=2)
        upper = np.stack([rings[:-1], following[1:], rings[1:]], axis=2)
        return np.concatenate([lower, upper]).reshape(-1, 3, 3)


class Trees(Oval, SolidForm):
    usual_kind = "woods"

    height: Size = 4.0
    """Of the tallest."""
    spacing: Size = 2.0
    seed: Count = 0
    mirrored: Flag = False
    """Whether they are planted from east to west, as the mirror image of their seed's."""

    @pydantic.model_validator(mode="after")
    def _not_too_many(self) -> Self:
        remedy = "Give a greater spacing, or split the wood."
        limits.check(math.prod(self._rows_and_columns()), _MOST_TREES, "trees", remedy)
        return self

    def triangles(self) -> Floats:
        trees = self.planted()
        return self.on_ground(trees, [0.0] * len(trees))

    @staticmethod
    def on_ground(trees: Sequence[ModelTree], heights: Sequence[float]) -> Floats:
        return np.concatenate([tree.triangles(z) for tree, z in zip(trees, heights, strict=True)])

    def area_outline(self) -> shapely.Polygon:
        return self.plan()

    def planted(self) -> list[ModelTree]:
        """Scene files depend on every step of this, so it must never change. Python promises the
        same numbers from `random()` in every release, where numpy does not."""
        plan, draw = self.plan(), random.Random(self.seed).random
        (west, south, east, north), (rows, columns) = plan.bounds, self._rows_and_columns()
        edge, trees = plan.boundary, []
        for row, column in itertools.product(range(rows), range(columns)):
            across = column - (columns - 1) / 2 + (row % 2 - 0.5) / 2 + _STRAY * (2 * draw() - 1)
            up = row - (rows - 1) / 2 + _STRAY * (2 * draw() - 1)
            x, y = (
                (west + east) / 2 + (-across if self.mirrored else across) * self.spacing,
                (south + north) / 2 + up * self.spacing,
            )
            height = self.height * (_SHORTEST + (1 - _SHORTEST) * draw())
            trunk, place = _TRUNK * height, shapely.Point(x, y)
            if plan.contains(place) and (room := edge.distance(place)) >= 2 * trunk:
                trees.append(ModelTree(x, y, height, trunk, min(_CROWN * height, room)))
        if not trees:
            raise BadValue("no tree fits in it. Give less spacing or height, or a larger outline.")
        tallest = max(trees, key=lambda tree: tree.height)
        return [tree._replace(height=self.height) if tree is tallest else tree for tree in trees]

    def _rows_and_columns(self) -> tuple[int, int]:
        west, south, east, north = self.plan().bounds
        rows, columns = (round(side / self.spacing, 6) for side in (north - south, east - west))
        return math.ceil(rows), math.ceil(columns)
