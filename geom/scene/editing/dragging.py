"""Where a model comes to rest when it is put down at a point of the plan."""

from typing import Any

from geom.core.tolerances import CONTACT
from geom.scene.editing.perches import Perch, perches_on, spot
from geom.scene.editing.snapping import snapped
from geom.scene.models.model import Model
from geom.scene.packed.body_arrays import copy_of
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XY
from geom.scene.resting.ledges import Ledge


def put_model(
    scene: PackedScene, model: Model, xy: XY, near: float, snap: float, *, may_rest: bool
) -> dict[str, Any]:
    """Its `at` and `rests_on`, on the floor nearest `near`. A flyer keeps its height.
    Without `may_rest`, it takes no support."""
    seat = scene.seat(model.id)
    z = float(scene.bodies["at"][seat, 2])
    if "airborne" in model.tags:
        return {"at": [*xy, z]}
    if snap:
        xy = snapped(scene, model, xy, _floor(scene, model, xy, near), snap)
    floor, point = _floor(scene, model, xy, near), spot(xy)
    floors = [p for p in scene.terrain.index.near(point.bounds, 0) if p.solid and p.is_floor]
    perches = [
        perch
        for perch in perches_on(floors if may_rest else (), point, model.height)
        if abs(perch.height - floor) <= CONTACT
    ]
    bare = Perch(Ledge(floor, floor), None, is_lowest=floor == _floor(scene, model, xy, -1))
    return max(perches, key=lambda p: p.rank, default=bare).fields(xy)


def _floor(scene: PackedScene, model: Model, xy: XY, near: float) -> float:
    """The height of the floor under the model's centre."""
    body = copy_of(model.body)
    body["at"] = *xy, 0
    return round(float(scene.terrain.stand(body, near, model.height)[0]), 6)
