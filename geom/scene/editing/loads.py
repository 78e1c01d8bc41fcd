"""Keeps what rests on a piece where it is in plan, while the piece changes its shape."""

import itertools
from typing import Any

import numpy as np
from shapely import Geometry, union_all
from shapely.affinity import translate

from geom.core.tolerances import CONTACT, KERB
from geom.meshes import frames
from geom.scene.editing.lowering import HEADROOM, dug_as_before
from geom.scene.editing.perches import spot
from geom.scene.models.model import Model
from geom.scene.positions import XY, Position
from geom.scene.resting.ledges import Ledge, drawn_in, foot_of, heights_of, ledges_of
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import Terrain

_SLIDES = 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3


def lifted(scene: Scene, item: Terrain | Model) -> dict[str, Any]:
    """The fields that hold it where it is, with no support."""
    at = item.at if isinstance(item, Terrain) else scene.position(item.id)
    return {"at": list(at), "rests_on": None}


def put_back(before: Scene, scene: Scene, item: Terrain | Model) -> dict[str, Any] | None:
    """Its fields on the same floor of its changed support. None if that is no longer under it."""
    support = scene.terrain[item.rests_on or ""]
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
    now = _nearest(ledges, floor := same_floor(was.highest, old, support))
    is_off_its_storey = len(support.floor_heights) > 1 and abs(now.highest - floor) > HEADROOM
    if is_off_its_storey:
        taken = _footprints_at(scene, (bottom, floor), {item.id, support.id})
        if xy := _clear_place(item, support, floor, top - bottom, taken):
            return {"at": Position(*xy, None, floor), "rests_on": support.id}
    if now != was and at.z is not None:
        foot = dug_as_before(bottom, was, now)
        at = at._replace(z=round(at.z + foot - bottom, 6))
    elif at.z is None and (now is not ledges[0] if at.near is None else now != was):
        at = at._replace(near=now.highest)
    return {"at": at, "rests_on": support.id}


def _footprints_at(scene: Scene, heights: tuple[float, ...], apart_from: set[str]) -> Geometry:
    """Of the models and solids that stand at any of some heights."""
    feet: dict[Terrain | Model, float] = {
        m: scene.position(m.id)[2] for m in packed_scene(scene).models
    }
    solids = {piece: heights_of(piece) for piece in scene.terrain.values() if piece.solid}
    feet |= {piece: foot for piece, (foot, top) in solids.items() if top > min(heights) + CONTACT}
    level = [each for each, z in feet.items() if any(abs(z - height) < KERB for height in heights)]
    return union_all([each.footprint for each in level if each.id not in apart_from])


def _clear_place(
    item: Terrain | Model, support: Terrain, floor: float, room: float, taken: Geometry
) -> XY | None:
    """A place close by on its floor, for something that a wall has been moved onto."""
    foot = drawn_in(foot_of(item) if isinstance(item, Terrain) else item.footprint)
    for distance, bearing in itertools.product(_SLIDES, range(0, 360, 45)):
        east, north = (round(distance * part, 3) for part in frames.heading(bearing))
        xy = round(item.at[0] + east, 6), round(item.at[1] + north, 6)
        slid = translate(foot, east, north)
        if not slid.intersects(taken) and all(
            any(abs(each.highest - floor) <= CONTACT for each in ledges_of(support, outline, room))
            for outline in (spot(xy), slid)
        ):
            return xy
    return None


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
