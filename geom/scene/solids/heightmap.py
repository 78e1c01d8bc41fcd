"""Ground whose heights come from a picture or a grid."""

import functools
from typing import Annotated

import numpy as np

from geom.core import parsing
from geom.core.parsing import Size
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

    def triangles(self) -> Floats:
        return self.shape().triangles

    def shape(self) -> Shape:
        status = self.file.stat()
        return _shape(self, status.st_mtime_ns, status.st_size)


@functools.lru_cache(maxsize=8)
def _shape(heightmap: Heightmap, *version: object) -> Shape:
    """`version` is only part of the cache's key, so that a changed file is read again."""
    heights = read_heights(heightmap.file)
    shares = np.nan_to_num((heights.values - np.nanmin(heights.values)) / heights.relief, False)
    return Relief(shares * heightmap.height, *heightmap.size)
