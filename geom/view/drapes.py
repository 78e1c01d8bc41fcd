"""The shapes in which a drape is drawn: a sheet that follows slopes, and a layer for each level."""

import numpy as np
import shapely
from PIL import Image

from geom.rays.shapes import Floats
from geom.scene.positions import XYZ
from geom.scene.scene import Scene
from geom.view.lettering import Box
from geom.view.marks import Drape

_MOST_ALTITUDES = 8
_LEAST_FLOOR = 2.0  # Square inches.
_LEAST_SPAN = 10
_NEARLY_UP = 0.3  # A place this far under a floor counts as on it.
_STEEPEST, _HIGHEST_STEP = 1.3, 1.9  # Cells are joined up to this slope, and this rise in inches.
_IN_THE_AIR = 0.4  # Of a cell, so that what is under it shows.
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def quads(drape: Drape) -> Floats:
    """(n, 4, 3): each cell's corners, anticlockwise. Neighbours on a slope share theirs."""
    places, aloft = drape.places, drape.in_the_air
    sizes = np.where(aloft, _IN_THE_AIR, 1)[:, None, None] * drape.cell
    corners = places[:, None] + np.insert(_SQUARE - 0.5, 2, 0, axis=1) * sizes
    if (~aloft).any():
        corners[~aloft, :, 2] = _corner_heights(places[~aloft], drape.cell)
    return np.asarray(corners)


def _corner_heights(places: Floats, cell: float) -> Floats:
    """(n, 4): at each corner, the mean height of the cells that meet there on one surface."""
    cells = np.rint((places[:, :2] - places[0, :2]) / cell)
    x, y = (cells[:, None] + _SQUARE).reshape(-1, 2).T
    z = np.repeat(places[:, 2], 4)
    order = np.lexsort((z, y, x))
    is_step = np.diff(z[order]) > min(_STEEPEST * cell, _HIGHEST_STEP)
    is_new = (np.diff(x[order]) != 0) | (np.diff(y[order]) != 0) | is_step
    group = np.empty(len(z), np.intp)
    group[order] = np.cumsum([0, *is_new])
    return np.asarray(np.bincount(group, z) / np.bincount(group))[group].reshape(-1, 4)


def layers(scene: Scene, drape: Drape) -> list[Drape]:
    """The drape split by level, lowest first, and then what is in the air, by height."""
    air = drape.only(drape.in_the_air)
    heights = air.places[:, 2].round(2)
    levels = np.unique(heights)
    if len(levels) > _MOST_ALTITUDES:
        levels = levels[np.linspace(0, len(levels) - 1, _MOST_ALTITUDES).round().astype(int)]
    return floors(scene, drape) + [air.only(heights == z) for z in levels]


def floors(scene: Scene, drape: Drape) -> list[Drape]:
    """What is not in the air, by level. A building's floor is all in one layer."""
    drape = drape.only(~drape.in_the_air)
    order = np.lexsort(drape.places.T[::-1])
    x, y, z = (places := drape.places[order]).T
    _, first, cell = np.unique(places[:, :2], axis=0, return_index=True, return_inverse=True)
    rank = np.arange(len(order)) - first[cell.ravel()]
    for piece in scene.terrain.values():
        if upper := piece.floor_heights[1:]:
            storey = np.searchsorted(upper, z + _NEARLY_UP - piece.at[2], "right")
            rank = np.maximum(rank, storey * shapely.intersects_xy(piece.shadow, x, y))
    cell = cell.ravel()
    for n in np.unique(rank)[1:]:  # A few places, as on top of a wall, join the level below.
        is_here, below = rank == n, rank[rank < n].max()
        is_few = is_here.sum() * drape.cell**2 < _LEAST_FLOOR
        if is_few and not np.isin(cell[is_here], cell[rank == below]).any():
            rank[is_here] = below
    return [drape.only(order[rank == n]) for n in np.unique(rank).tolist() or [0]]


def closer(window: Box, layer: Drape) -> Box:
    """A part of a plan's window, of the same shape, that holds the layer's cells."""
    low, high, plan = np.array(window[:2]), np.array(window[2:]), layer.places[:, :2]
    wanted = np.maximum(np.ptp(plan, axis=0) + 2 * layer.cell + 3, _LEAST_SPAN)
    size = (high - low) * min((wanted / (high - low)).max(), 1)
    corner = np.clip((plan.min(axis=0) + plan.max(axis=0) - size) / 2, low, high - size)
    west, south, east, north = np.concatenate([corner, corner + size]).tolist()
    return west, south, east, north


def is_on(layer: Drape, foot: XYZ) -> bool:
    """Whether a model that stands there belongs on a plan of this layer."""
    offsets = np.abs(layer.places - foot)
    is_near = offsets[:, :2].max(axis=1) < 1.5 + layer.cell
    return bool((is_near & (offsets[:, 2] < _NEARLY_UP)).any())


def caption(number: int, layer: Drape) -> str:
    """What a plan of one of the `layers` is called."""
    if not number:
        return "Lowest level"
    heights = layer.places[:, 2].round(1)
    span = " to ".join(dict.fromkeys(f"{z:g}" for z in (heights.min(), heights.max())))
    return f"{'In the air' if layer.in_the_air.any() else f'Upper level {number}'}, {span} in up"


def from_above(layer: Drape) -> tuple[Image.Image, Box]:
    """One pixel a cell, north up; and its west, south, east and north edges. It has cells."""
    plan = layer.places[:, :2]
    (west, south), (east, north) = plan.min(axis=0).tolist(), plan.max(axis=0).tolist()
    columns, rows = np.rint(abs(plan - (west, north)) / layer.cell).astype(int).T
    pixels = np.zeros((rows.max() + 1, columns.max() + 1, 4), np.uint8)
    pixels[rows, columns, :3], pixels[rows, columns, 3] = layer.colours, 255
    half = layer.cell / 2
    return Image.fromarray(pixels), (west - half, south - half, east + half, north + half)
