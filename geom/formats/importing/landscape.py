"""A table that one heightmap covers."""

from pathlib import Path

import numpy as np

from geom.core.errors import MissingValue
from geom.formats.importing.draft import Draft, rounded
from geom.meshes.height_grids import Heights, read_heights

_LONGER_SIDE = 36.0
_HEIGHT = 4.0


def draft(source: Path, *, cell: float | None = None, height: float | None = None) -> Draft:
    heights, scene = read_heights(source), Draft(source.stem)
    (rows, columns), (dx, dy) = heights.values.shape, heights.spacing or (1.0, 1.0)
    spans = columns - 1, (rows - 1) * dy / dx
    if cell is None:
        cell = _LONGER_SIDE / max(spans)
        size = f"the longer side is {_LONGER_SIDE:g} in, so a cell is {cell:.4g} in"
        scene.assumed.append(f"{size}. Set it with --cell.")
    scene.table = rounded(span * cell for span in spans)
    if height is None:
        height, how = _usual_height(heights, cell, max(scene.table))
        scene.assumed.append(
            f"the highest point is {height:g} in above the lowest{how}. Set it with --height."
        )
    if gaps := int(np.isnan(heights.values).sum()):
        scene.skip(f"{gaps:,} of {rows * columns:,} cells", "no data, so bare table.")
    solid = {"file": source.absolute(), "size": scene.table, "height": height}
    middle = [side / 2 for side in scene.table]
    scene.terrain.append({"id": "ground", "heightmap": solid, "at": middle})
    return scene


def _usual_height(heights: Heights, cell: float, side: float) -> tuple[float, str]:
    if not heights.spacing:
        return _HEIGHT, ""
    true = heights.relief * cell / heights.spacing[0]
    if not 0.001 <= true <= side:
        raise MissingValue(
            f"to scale it would be {true:.4g} inches high, so its cellsize and its heights are in "
            f"different units. Give a height, such as --height {_HEIGHT:g}."
        )
    return round(true, 4), ", which is to scale if heights are in the unit of cellsize"
