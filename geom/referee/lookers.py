"""Reads who looks, in a viewshed."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import shapely

from geom.core import parsing
from geom.core.errors import BadValue, GeomError, inside, quote
from geom.jit.structs import Records
from geom.moves.grid import places_for
from geom.referee.referee import Referee
from geom.referee.standing import Standing
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import taken
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import read_position
from geom.scene.region import Region

LOOKOUTS = 40
"""About how many models stand for a region."""


class Looking(NamedTuple):
    name: str
    models: list[Model]
    """Empty for a region or a spot."""
    bodies: Records


def lookers(referee: Referee, packed: PackedScene, source: object) -> Looking:
    """`packed` is the scene with more models. The last of them is a region's lookout."""
    with inside("source"):
        if parsing.is_single(source):
            if (name := parsing.text(source)) in packed.regions:
                return Looking(name, [], _lookouts(referee, packed, packed.regions[name]))
            names = [name]
        elif _is_spot(referee, source):
            body = packed.terrain.spot(read_position(source))
            return Looking("({:.4g}, {:.4g}, {:.4g})".format(*body["at"][0]), [], body)
        else:
            names = [*map(parsing.text, parsing.listed(source, '"id", ["id", "id"] or [x, y]'))]
            if not names:
                raise BadValue("the list is empty. Name a model.")
    models = referee.group(names, "source", or_region=True)
    seats = np.array([packed.seats[model.id] for model in models], np.int64)
    title = names[0] if len(names) == 1 else f"a group of {len(models)}"
    return Looking(title, models, taken(packed.bodies, seats))


def _is_spot(referee: Referee, source: object) -> bool:
    """Text is a length only if it is no model's id."""
    if isinstance(source, Mapping):
        return True
    try:
        items = parsing.listed(source, "[x, y]")
        parsing.length(items[0])
    except (GeomError, IndexError):
        return False
    return not all(isinstance(item, str) and item in referee.packed.by_id for item in items)


def _lookouts(referee: Referee, packed: PackedScene, region: Region) -> Records:
    """Spread evenly over the places in a region."""
    size, ground = referee.scene.table, Standing(referee, packed.models[-1]).ground
    on_table = shapely.intersection(region.footprint, shapely.box(0, 0, *size))
    spacing = max(np.sqrt(on_table.area / LOOKOUTS), 0.5)
    seat = len(packed.models) - 1
    bodies = places_for(ground, packed.bodies[seat:], spacing, 1).bodies(packed, seat)
    if not (is_inside := shapely.intersects_xy(on_table, bodies["at"][:, :2])).any():
        raise BadValue(f"no model can stand in {quote(region.id)}. Name another region.")
    return taken(bodies, is_inside)
