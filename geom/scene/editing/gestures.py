"""Copies, new shapes and drags: the changes to an item that depend on what is round it."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from geom.core import parsing
from geom.core.errors import BadValue, inside, quote
from geom.core.tolerances import CONTACT
from geom.scene.editing.carrying import Move, carry_counters, rest_loads, rise_with
from geom.scene.editing.changing import LISTS, Fields, changed, written
from geom.scene.editing.counters import place_of, put_circle
from geom.scene.editing.dragging import put_model
from geom.scene.editing.loads import lifted, put_back
from geom.scene.editing.lowering import Footing, footing_of, others_than, put_piece
from geom.scene.editing.mirroring import copy_of
from geom.scene.editing.refitting import refitted
from geom.scene.editing.resizing import read_factors, resized
from geom.scene.editing.stairways import put_stairs
from geom.scene.models.model import Model
from geom.scene.positions import XY, read_xy
from geom.scene.resting.ledges import heights_of
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import Terrain, TerrainForm
from geom.scene.trusted_files import Trusted

Edits = dict[str, dict[str, Fields]]
"""As `Changes`, to be worked on in place."""
_PLACE_AND_SHAPE = {"at", "drag", "rotation", "rests_on", "resize", *TerrainForm.solid_keys()}


class Drag(NamedTuple):
    xy: XY
    near: float | None = None
    snap: float = 0.0
    may_rest: bool = True
    """False for a bare drag of a model that has no support: callers rely on its taking none."""
    support: Mapping[str, Any] = {}
    """The `rests_on` that came with it, if any."""


def with_gestures(
    scene: Scene, originals: Mapping[str, str], edits: Edits, trusted: Trusted, *, carries: bool
) -> Scene:
    """Make the copies, whose `originals` are given by id, then the edits, and last their drags."""
    circles, pieces = _take_circle_drags(scene, originals, edits["regions"]), edits["terrain"]
    moving = [name for name in pieces if carries and _PLACE_AND_SHAPE & pieces[name].keys()]
    stretched = [name for name in pieces if "resize" in pieces[name]]
    before, counters = rest_loads(scene, moving, trusted)
    scene = _edited(before, originals, edits, trusted)
    scene, places = carry_counters(before, scene, counters, trusted, stretched), {}
    moves = _moves(before, scene, originals) if circles else []
    for name, drag in circles.items():
        if not (region := scene.regions[name]).form.circle:
            problem = "only a circle can be dragged. Give it a new outline."
            raise BadValue(problem, "regions", name, "drag")
        start = place_of(before, before.regions.get(originals.get(name, name), region))
        own = start[2] + rise_with(moves, start, drag.xy)
        places[name] = put_circle(scene, region, drag.xy, own if drag.near is None else drag.near)
    return changed(scene, {"regions": places}, trusted)


def _edited(before: Scene, originals: Mapping[str, str], edits: Edits, trusted: Trusted) -> Scene:
    copied = changed(before, _copies(before, originals), trusted) if originals else before
    reshaped = [name for name, fields in edits["terrain"].items() if _reshape(copied, name, fields)]
    drags = _take_drags(copied, edits)
    loads = _lift_loads(copied, reshaped, edits) if reshaped else {}
    for piece in (copied.terrain[name] for name in reshaped):
        if piece.rests_on and piece.rests_on not in edits["terrain"]:
            edits["terrain"][piece.id].setdefault("at", piece.form.at)  # It may then come off.
    scene = changed(copied, edits, trusted)
    waiting, has_several_pieces = [*(drags | loads)], len(drags.keys() & scene.terrain) > 1
    for name in _lowest_first(copied, scene, waiting):
        key, fields = "models" if name in scene.models else "terrain", None
        if name not in drags:
            fields = put_back(copied, scene, loads[name])
            drags[name] = Drag(loads[name].at[:2])
        if fields is None and not _was_carried_there(copied, scene, key, name, drags[name]):
            drag, moves = drags[name], _moves(before, scene, originals)
            footing = _footing(before, originals.get(name, name), moves, drag.xy)
            if footing.is_held and has_several_pieces:
                # What holds it may be on its way too, so it goes as if it floated.
                drag, footing = drag._replace(near=None), footing._replace(is_held=False)
            fields = _put_down(scene, name, drag, footing, waiting)
        scene = changed(scene, {key: {name: fields or {}}}, trusted)
        waiting.remove(name)
    return scene


def _moves(before: Scene, scene: Scene, originals: Mapping[str, str]) -> list[Move]:
    """The pieces and copies that have gone somewhere so far."""
    if packed_scene(scene).terrain is packed_scene(before).terrain:
        return []
    pairs = [(before.terrain.get(originals.get(p.id, p.id)), p) for p in scene.terrain.values()]
    return [(old, new) for old, new in pairs if old and old.at != new.at]


def _was_carried_there(before: Scene, scene: Scene, key: str, name: str, drag: Drag) -> bool:
    """Whether its support has already taken it where the drag would."""
    old, new = getattr(before, key).get(name), getattr(scene, key)[name]
    if not (old and new.rests_on) or drag.near is not None or drag.support:
        return False
    return math.dist(new.at[:2], drag.xy) <= CONTACT < math.dist(old.at[:2], drag.xy)


def _copies(scene: Scene, originals: Mapping[str, str]) -> Edits:
    return {
        key: {
            name: written(copy_of(items[original].form, name))
            for name, original in originals.items()
            if original in (items := getattr(scene, key))
        }
        for key in LISTS
    }


def _reshape(scene: Scene, name: str, fields: Fields) -> bool:
    """Turn `resize` into the solid and the area that it makes, and refit the openings of a new
    solid. Return whether what rests on the piece is to stay where it is."""
    piece, shapes = scene.terrain.get(name), {*TerrainForm.solid_keys(), "area"}
    if "resize" in fields:
        with inside("terrain", name, "resize"):
            by = read_factors(fields.pop("resize"))
            if not piece:
                raise BadValue(f"there is no piece {quote(name)} to resize. Add it first.")
            if both := shapes & fields.keys():
                raise BadValue(f"it has both resize and {min(both)}. Keep one.")
        with inside("terrain", name):
            fields |= {k: v for k, v in written(resized(piece, by)).items() if k in shapes}
        return True
    if not piece or (given := fields.get(key := piece.form.solid_key)) is None:
        return False
    if old := piece.form.structure:
        with inside("terrain", name, key):
            own = parsing.keyed(given, type(old).model_fields)
            walls = own.pop("walls", None)  # They are checked once they have followed.
            fields[key] = written(refitted(old, old.read(own).changed({"walls": walls})))
    return not {"at", "drag", "rotation"} & fields.keys()


def _lift_loads(scene: Scene, supports: list[str], edits: Edits) -> dict[str, Terrain | Model]:
    """Take off each support what rests on it, unless that is being given a place of its own."""
    loads = {}
    for key in "terrain", "models":
        for item in getattr(scene, key).values():
            fields = edits[key].get(item.id, {})
            if item.rests_on in supports and not {"at", "aboard", "rests_on"} & fields.keys():
                loads[item.id], edits[key][item.id] = item, fields | lifted(scene, item)
    return loads


def _take_drags(scene: Scene, edits: Edits) -> dict[str, Drag]:
    """Take them out of the edits, to be made once the rest is. An item that is not yet on the
    table is first put at its point."""
    drags, packed = {}, packed_scene(scene)
    for key, placed in ("terrain", packed.terrain.by_id), ("models", packed.seats):
        for name, fields in edits[key].items():
            if "drag" in fields:
                is_loose = name in packed.seats and not scene.models[name].rests_on
                with inside(key, name):
                    drag = drags[name] = _take_drag(fields, is_loose)
                if name not in placed:
                    fields["at"] = list(drag.xy)
    return drags


def _take_circle_drags(
    scene: Scene, originals: Mapping[str, str], edits: dict[str, Fields]
) -> dict[str, Drag]:
    drags = {}
    for name, fields in edits.items():
        if "drag" in fields:
            with inside("regions", name):
                drags[name] = _take_drag(fields)
            fields |= drags[name].support  # A region has none, so it will be refused.
            if name not in scene.regions and name not in originals:
                fields["at"] = list(drags[name].xy)
    return drags


def _take_drag(fields: Fields, is_loose: bool = False) -> Drag:
    may_rest = not is_loose or "near" in fields or "snap" in fields
    with inside("drag"):
        if other := next((key for key in ("at", "aboard") if fields.get(key) is not None), None):
            raise BadValue(f"it has both {other} and drag. Keep one.")
        xy = read_xy(fields.pop("drag"))
    with inside("near"):
        near = None if (given := fields.pop("near", None)) is None else parsing.length(given)
    with inside("snap"):
        snap = parsing.distance(fields.pop("snap", None) or 0)
    return Drag(
        xy, near, snap, may_rest, {key: fields.pop(key) for key in {"rests_on"} & fields.keys()}
    )


def _lowest_first(before: Scene, scene: Scene, names: list[str]) -> list[str]:
    """Pieces come before what stood on them, and before models."""
    if not any(name in scene.terrain for name in names):
        return [*names]

    def rank(name: str) -> tuple[float, int]:
        """Its height, or its support's if that is more, and how many pieces it rests on."""
        if not (piece := before.terrain.get(name)):
            return 0.0, 0
        height, depth = rank(piece.rests_on) if piece.rests_on else (0.0, -1)
        return max(height, heights_of(piece)[0]), depth + 1

    return sorted(names, key=lambda name: (name in scene.models, rank(name)))


def _footing(before: Scene, name: str, moves: list[Move], end: XY) -> Footing:
    """As it stood before the patch, on a floor that may since have come along with it."""
    packed = packed_scene(before)
    if name in packed.seats:
        start = before.position(name)
        footing = Footing(start[2])
    elif piece := before.terrain.get(name):
        footing = footing_of(piece, packed.terrain)
        start = (*piece.at[:2], footing.height)
    else:
        return Footing()
    return footing._replace(height=footing.height + rise_with(moves, start, end))


def _put_down(scene: Scene, name: str, drag: Drag, was: Footing, waiting: list[str]) -> Fields:
    """A piece is not put on one that is still `waiting` to be put down itself."""
    packed, (xy, near, snap) = packed_scene(scene), drag[:3]
    floor = was.height if near is None else near
    if model := scene.models.get(name):
        fields = put_model(packed, model, xy, floor, snap, may_rest=drag.may_rest)
    else:
        piece, others = scene.terrain[name], others_than(packed.terrain, waiting)
        stairs = snap and put_stairs(piece, others, xy, floor, snap)
        fields = stairs or put_piece(piece, was, others, xy, near, snap)
    if not (model or scene.terrain[name]).rests_on and not fields.get("rests_on"):
        fields.pop("rests_on", None)  # It is then only a move, which is quicker.
    return {**fields, **drag.support}
