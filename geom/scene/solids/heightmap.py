"""Ground whose heights come from a picture or a grid."""

import functools
from typing import Annotated

import numpy as np

from geom.core import parsing
from geom.core.parsing import Form, Size
from geom.meshes.height_grids import read_heights
from geom.meshes.relief import relief
from geom.rays.shapes import Shape
from geom.scene.positions import XY
from geom.scene.solids.mesh_file import File


class Heightmap(Form):
    """Its lowest value and its gaps lie on the table, and its highest at `height`."""

    file: File
    size: Annotated[XY, parsing.sizes("[length, width]", 2)]
    height: Size

    def shape(self) -> Shape:
        status = self.file.stat()
        return _shape(self, status.st_mtime_ns, status.st_size)


@functools.lru_cache(maxsize=8)
def _shape(heightmap: Heightmap, *version: object) -> Shape:
    heights = read_heights(heightmap.file)
    shares = np.nan_to_num((heights.values - np.nanmin(heights.values)) / heights.relief)
    return Shape(relief(shares * heightmap.height, *heightmap.size))
