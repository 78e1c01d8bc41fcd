"""Facts about the rooms that the ends of a view are in."""

import numpy as np
import shapely

from geom.meshes.footprints import without_holes
from geom.sight.ends import End, Fact
from geom.sight.facts import View
from geom.sight.pair import Pair, Who


def leads_from(view: View, end: End) -> Fact:
    """For each opening, whether it has the end's room on one side. Outdoors counts as a room."""
    room, (one, other) = np.expand_dims(end.room, -1), view.openings.between
    return (room == one) | (room == other)


def is_walled_in(view: View, end: End) -> Fact:
    """Whether it is in a room that can be seen into only through its openings."""
    return view.openings.is_walled[end.room]


def room_of(pair: Pair, end: Who) -> str | None:
    """The name of its room, or None if it is in the open."""
    names = pair.openings.room_names
    return names[room] if names and (room := int(end.room)) >= 0 else None


def rooms_behind(pair: Pair, openings: Fact) -> list[str]:
    """The names of the rooms on either side of the chosen openings."""
    rooms = np.unique(pair.openings.between[:, openings]).tolist()
    return [pair.openings.room_names[room] for room in rooms if room >= 0]


def building_under(pair: Pair, end: Who) -> str | None:
    """The id of the building whose outer walls are round its centre, in plan."""
    terrain, centre = pair.batch.packed.terrain, shapely.Point(end.position[:2])
    near = (piece for piece in terrain.index.near(centre.bounds, 0) if piece.kind == "building")
    return next((p.id for p in near if without_holes(p.shadow).covers(centre)), None)
