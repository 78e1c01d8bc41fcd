"""Scales a whole table in plan, and fits its zones and objectives to a table of another size."""

from collections.abc import Callable
from typing import Any

import numpy as np

from geom.core.errors import inside
from geom.core.tolerances import CONTACT
from geom.scene.editing.counters import is_on_a_piece
from geom.scene.editing.refitting import refitted
from geom.scene.editing.resizing import resized, stretched, times
from geom.scene.item import ItemForm
from geom.scene.positions import XY, Position
from geom.scene.region import Circle, Region, RegionForm
from geom.scene.scene import Scene
from geom.scene.solids.walkway import Walkway
from geom.scene.solids.wall import Wall
from geom.scene.terrain import Terrain, TerrainForm

Along = Callable[[float], float]
"""Where a coordinate goes."""


def scaled(scene: Scene, by: float) -> dict[str, list[ItemForm]]:
    """Each list's items, about the south-west corner. The forms have yet to be checked."""
    models = (model.form for model in scene.models.values())
    return {
        "terrain": [_piece(piece, by) for piece in scene.terrain.values()],
        "models": [m.model_copy(update={"at": _at(m.at, by)}) for m in models if m.at],
        "regions": [_region(region, by) for region in scene.regions.values()],
    }


def _at(at: Position, by: float) -> Position:
    return at._replace(x=times(at.x, by), y=times(at.y, by))


def _piece(piece: Terrain, by: float) -> TerrainForm:
    """A tilted piece grows every way, since none of its own axes is upright."""
    factors, form = (by, by, by if any(piece.rotation[:2]) else 1.0), piece.form
    changes: dict[str, Any] = {"at": _at(form.at, by)}
    with inside("terrain", piece.id):
        if not (old := form.structure):
            form = resized(piece, factors)
        else:
            new = stretched(old, factors)
            if isinstance(old, Wall):  # In a building, it is that of the floors too.
                new = new.model_copy(update={"thickness": times(old.thickness, by)})
            with inside(form.solid_key):
                changes[form.solid_key] = refitted(old, new, wider=by)
            changes["area"] = form.area and stretched(form.area, factors)
    if flight := form.stairs or form.ramp:
        changes[form.solid_key] = _walkable(flight)
    if trees := form.trees:
        changes["trees"] = trees.model_copy(update={"spacing": times(trees.spacing, by)})
    return form.model_copy(update=changes)


def _walkable(flight: Walkway) -> Walkway:
    """If it has become too steep, its foot moves back."""
    if (share := (flight.least_length + 1e-3) / flight.length) <= 1:
        return flight
    foot, head = np.array(flight.path)
    x, y = (head + (foot - head) * share).round(6).tolist()
    return flight.model_copy(update={"path": ((x, y), flight.path[1])})


def _region(region: Region, by: float) -> RegionForm:
    """A counter keeps its size, as a base does."""
    if region.is_counter:
        x, y = region.middle[:2]
        return _moved(region, lambda n: n + x * (by - 1), lambda n: n + y * (by - 1))
    form = _moved(region, lambda n: n * by, lambda n: n * by)
    circle = form.circle and Circle(diameter=times(form.circle.diameter, by))
    return form.model_copy(update={"circle": circle})


def _moved(region: Region, along_x: Along, along_y: Along) -> RegionForm:
    def moved(x: float, y: float) -> XY:
        return round(along_x(x), 6), round(along_y(y), 6)

    if at := region.form.at:
        return region.form.model_copy(update={"at": Position(*moved(at.x, at.y), *at[2:])})
    outline = tuple(moved(*corner) for corner in region.form.outline or ())
    return region.form.model_copy(update={"outline": outline})


def fitted_regions(scene: Scene, old_table: XY) -> list[RegionForm]:
    """The zones and objectives, placed on the scene's table as they were on the old one. Pieces
    do not move, so neither does a counter on one."""
    forms = []
    for region in scene.regions.values():
        if region.kind in ("deployment", "objective") and not is_on_a_piece(region):
            bounds = region.footprint.bounds
            ways = (
                _fitting(bounds[i], bounds[i + 2], old_table[i], scene.table[i]) for i in (0, 1)
            )
            forms.append(_moved(region, *ways))
    return forms


def _fitting(low: float, high: float, old: float, new: float) -> Along:
    """Along one axis. What reaches from an edge to the other, or to the middle, is stretched, as is
    what would now take too much of the table. What is at one edge stays at it. Anything else
    keeps its size, with its middle at the same share of the way across."""
    at_low, at_high, depth = low <= CONTACT, high >= old - CONTACT, high - low
    is_half = (at_low or at_high) and abs(depth - old / 2) <= CONTACT
    if (at_low and at_high) or is_half or depth > (new / 2 if depth < old / 2 else new):
        return lambda n: n * new / old
    share = 0 if at_low else 1 if at_high else (low + high) / 2 / old
    return lambda n: n + share * (new - old)
