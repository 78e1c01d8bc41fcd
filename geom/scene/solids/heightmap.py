"""Ground whose heights come from a picture or a grid."""

import functools
from typing import Annotated

import numpy as np

from geom.core import parsing
from geom.core.held_files import version_of
from geom.core.parsing import Flag, Size
from geom.meshes.height_grids import read_heights
from geom.rays.reliefs import Relief
from geom.rays.shapes import Floats, Shape
from geom.scene.positions import XY
from geom.scene.solids.mesh_file import File
from geom.scene.solids.solid_form import SolidForm


class Heightmap(SolidForm):
    """Its lowest value and its gaps lie on the table, and its highest at `height`."""

    usual_kind = "hill"
    usual_traits = ("smooth",)

    file: File
    size: Annotated[XY, parsing.sizes("[length, width]", 2)]
    height: Size
    transposed: Flag = False
    """Whether it is reflected in its diagonal from the south-west, along which cells are split."""

    def triangles(self) -> Floats:
        return self.shape().triangles

    def shape(self) -> Shape:
        return _shape(self, version_of(self.file))


class Landform(Relief):
    @property
    def heights(self) -> Floats:
        return self._heights

    def triangles_over(self, low: Floats, high: Floats) -> Floats:
        """Those of the cells between two corners, with all of its sides and underside."""
        columns, rows = (
            np.arange(max(ends.searchsorted(a) - 1, 0), min(ends.searchsorted(b), len(ends) - 1))
            for ends, a, b in zip((self._xs, self._ys), low, high, strict=False)
        )
        row, column = (each.ravel() for each in np.meshgrid(rows, columns))
        around = (row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)
        cells = np.stack([self._points(*corner) for corner in around], axis=1)
        cells = cells[cells[..., 2].any(axis=1)]
        return np.concatenate([cells[:, [0, 1, 2]], cells[:, [0, 2, 3]], self.stored])


@functools.lru_cache(maxsize=8)
def _shape(heightmap: Heightmap, *version: object) -> Shape:
    """`version` is only part of the cache's key, so that a changed file is read again."""
    heights = read_heights(heightmap.file)
    shares = np.nan_to_num((heights.values - np.nanmin(heights.values)) / heights.relief, False)
    if heightmap.transposed:
        shares = np.ascontiguousarray(shares[::-1, ::-1].T)
    return Landform(shares * heightmap.height, *heightmap.size)
