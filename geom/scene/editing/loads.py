"""Keeps what rests on a piece where it is in plan, while the piece changes its shape."""

from typing import Any

import numpy as np

from geom.scene.editing.lowering import dug_as_before
from geom.scene.editing.perches import spot
from geom.scene.models.model import Model
from geom.scene.resting.ledges import Ledge, drawn_in, foot_of, heights_of, ledges_of
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain


def lifted(scene: Scene, item: Terrain | Model) -> dict[str, Any]:
    """The fields that hold it where it is, with no support."""
    at = item.at if isinstance(item, Terrain) else scene.position(item.id)
    return {"at": list(at), "rests_on": None}


def put_back(before: Scene, item: Terrain | Model, support: Terrain) -> dict[str, Any] | None:
    """Its fields on the same floor of its changed support. None if that is no longer under it."""
    if isinstance(item, Terrain):
        outline, (bottom, top) = drawn_in(foot_of(item)), heights_of(item)
    else:
        outline, bottom = spot(item.at[:2]), before.position(item.id)[2]
        top = bottom + item.height
    old, at = before.terrain[support.id], item.form.at
    assert at
    if not (ledges := ledges_of(support, outline, top - bottom)):
        return None
    was = _nearest(ledges_of(old, outline, top - bottom), bottom)
    now = _nearest(ledges, same_floor(was.highest, old, support))
    if now != was and at.z is not None:
        foot = dug_as_before(bottom, was, now)
        at = at._replace(z=round(at.z + foot - bottom, 6))
    elif at.z is None and (now is not ledges[0] if at.near is None else now != was):
        at = at._replace(near=now.highest)
    return {"at": at, "rests_on": support.id}


def _nearest(ledges: list[Ledge], height: float) -> Ledge:
    return min(ledges, key=lambda ledge: abs(ledge.highest - height), default=Ledge(height, height))


def same_floor(height: float, old: Terrain, new: Terrain) -> float:
    """A roof stays the roof, and a storey keeps its number. On any other solid, a height keeps its
    share of the whole."""
    if min(len(old.floor_heights), len(new.floor_heights)) < 2:
        return float(np.interp(height, heights_of(old), heights_of(new)))
    floors = [np.add(piece.floor_heights, piece.at[2]) for piece in (old, new)]
    number = int(np.abs(floors[0] - height).argmin())
    is_roof = bool(old.form.building and old.form.building.roof) and number == len(floors[0]) - 1
    return float(floors[1][-1 if is_roof else min(number, len(floors[1]) - 1)])
