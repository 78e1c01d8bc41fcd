"""The ways to mirror or turn a table onto itself."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from geom.rays.shapes import Floats
from geom.scene.positions import XY


class Symmetry(NamedTuple):
    table: XY
    swaps_axes: bool
    signs: tuple[int, ...]
    """Along x and y, after any swap: -1 reverses that axis."""

    def image_of(self, points: ArrayLike) -> Floats:
        """Where (..., 2) or (..., 3) points go. Heights do not change."""
        image, middle = np.array(points, float), np.divide(self.table, 2)
        order = [1, 0] if self.swaps_axes else [0, 1]
        image[..., :2] = middle + (image[..., :2] - middle)[..., order] * self.signs
        return image


def symmetries_of(table: XY) -> Iterator[Symmetry]:
    """The first leaves it as it is. Only a square table can swap its axes."""
    for swaps_axes in (False, True) if table[0] == table[1] else (False,):
        for signs in itertools.product((1, -1), repeat=2):
            yield Symmetry(table, swaps_axes, signs)
