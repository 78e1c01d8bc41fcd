"""A smooth outline round some cells of a grid."""

import numpy as np
import shapely

from geom.rays.shapes import Floats

_BLUR = np.array([1, 4, 6, 4, 1]) / 16
_MARGIN = 0.1
"""How far from a half each cell's value is kept, so that its centre stays on its own side."""
_TOLERANCE, _GRAIN = 0.08, 0.01
"""In cells. Together they are less than the outline's least distance from a centre."""


def outline_of_cells(centres: Floats, cell: float) -> shapely.Geometry:
    """A MultiPolygon that holds these (n, 2) centres of cells and no others.

    The grid of ones and zeros is blurred, and then traced at a half by marching squares.
    """
    import contourpy

    if not len(centres):
        return shapely.MultiPolygon()
    cells = np.floor(centres / cell).astype(np.int64)
    low = cells.min(axis=0) - len(_BLUR)
    is_in = np.zeros((cells.max(axis=0) - low + len(_BLUR) + 1)[::-1], bool)
    is_in[tuple((cells - low).T[::-1])] = True
    field = is_in.astype(float)
    for axis in 0, 1:  # What rolls round is the empty margin.
        field = np.sum([w * np.roll(field, i - 2, axis) for i, w in enumerate(_BLUR)], axis=0)
    field = np.where(is_in, field.clip(min=0.5 + _MARGIN), field.clip(max=0.5 - _MARGIN))
    traced = contourpy.contour_generator(z=field, fill_type="OuterOffset").filled(0.5, 2)
    rings = (np.split(points, starts[1:-1]) for points, starts in zip(*traced, strict=True))
    area = shapely.MultiPolygon([(outer, holes) for outer, *holes in rings]).simplify(_TOLERANCE)
    decimals = int(np.ceil(-np.log10(_GRAIN * cell)))
    placed = shapely.transform(area, lambda points: ((points + low + 0.5) * cell).round(decimals))
    return shapely.multipolygons(shapely.get_parts(shapely.orient_polygons(placed)))
