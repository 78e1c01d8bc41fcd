"""Puts each piece and model on the piece that it rests on, and keeps it there through changes."""

import graphlib
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

import numpy as np
import shapely

from geom.core import stopping
from geom.core.errors import BadValue, UnknownId, inside, quote, suggest
from geom.core.tolerances import CONTACT
from geom.meshes import frames
from geom.rays.shapes import Shape
from geom.scene.models.model import Model, ModelForm
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.packed.packed_terrain import PackedTerrain
from geom.scene.positions import Position
from geom.scene.region import RegionForm
from geom.scene.resting.ledges import Ledge, drawn_in, foot_of, heights_of, ledges_of
from geom.scene.solids.trees import Trees
from geom.scene.terrain import Rest, Terrain, TerrainForm

Given = Mapping[str, Collection[str]]
"""By id, the keys that a change has set. They are not overridden when a support moves too."""

_POINT = 1e-4  # The radius that stands for a point.
_Form = TypeVar("_Form", TerrainForm, ModelForm)


def settled(before: PackedScene, after: PackedScene, given: Given) -> PackedScene:
    """`after`, with everything resting where it should. `before` is the scene before a change.

    What rests on a piece that has moved is carried along. What has been given an `at` off its
    support rests on it no more. Anything else that is off its support is refused.
    """
    old, pieces = before.terrain.by_id, dict(after.terrain.by_id)
    for name in supports_first(pieces):
        stopping.check()
        piece, was = pieces[name], old.get(name)
        with inside("terrain", name):
            support = _support_of(piece, pieces)
            if piece is not was or support is not old.get(support.id):
                keys = given.get(name, ())
                form = _carried(piece.form, was, old.get(support.id), support, keys)
                rested = _rested_piece(_remade(piece, form), support, _may_leave(keys))
                pieces[name] = was if was and _is_unmoved(was, rested) else rested
    if (ordered := tuple(pieces.values())) != after.terrain.pieces:
        after = PackedScene(PackedTerrain(ordered), after.listed, after.regions)
    changed = {}
    for model in (model for model in after.models if model.rests_on):
        with inside("models", model.id):
            support, earlier = _support_of(model, pieces), before.by_id.get(model.id)
            if model is not earlier or support is not old.get(support.id):
                keys = given.get(model.id, ())
                carried = _carried(model.form, earlier, old.get(support.id), support, keys)
                new = _rested_model(Model(carried, model.figure), support, after, _may_leave(keys))
                if (new.form, new.at) != (model.form, model.at):
                    changed[model.id] = new
    return after.replacing(*changed.values()) if changed else after


def let_down(before: PackedScene, after: PackedScene) -> PackedScene:
    """`after`, in which what rested on a removed piece rests on what that did, or on the table."""
    old, left = before.terrain.by_id, after.terrain.by_id

    def lowered(form: _Form) -> _Form:
        name = form.rests_on
        while name is not None and name not in left:
            name = old[name].rests_on
        return form.model_copy(update={"rests_on": name}) if name else _released(form)

    things: list[Terrain | Model] = [*left.values(), *after.models]
    stranded = {each.id: ("at",) for each in things if each.rests_on and each.rests_on not in left}
    if not stranded:
        return after
    pieces = [_remade(p, lowered(p.form)) if p.id in stranded else p for p in left.values()]
    models = [Model(lowered(m.form), m.figure) if m.id in stranded else m for m in after.listed]
    return settled(before, PackedScene(PackedTerrain(pieces), models, after.regions), stranded)


def supports_first(pieces: Mapping[str, Terrain]) -> list[str]:
    """The ids of the pieces that rest on another, each after its support."""
    resting = {name: [piece.rests_on] for name, piece in pieces.items() if piece.rests_on}
    try:
        return [
            name for name in graphlib.TopologicalSorter(resting).static_order() if name in resting
        ]
    except graphlib.CycleError as error:
        name, *others, _ = reversed(error.args[1])
        through = f", through {quote(others)}" if others else ""
        problem = f"{quote(name)} rests on itself{through}. Rest one of them on something else."
        raise BadValue(problem, "terrain", name, "rests_on") from None


def _may_leave(keys: Collection[str]) -> bool:
    return "at" in keys and "rests_on" not in keys


def _support_of(thing: Terrain | Model, pieces: Mapping[str, Terrain]) -> Terrain:
    name = quote(thing.rests_on)
    if not (support := pieces.get(thing.rests_on or "")):
        remedy = suggest(thing.rests_on, (other for other in pieces if other != thing.id))
        raise UnknownId(f"there is no piece {name}. {remedy}", "rests_on")
    if not support.solid:
        problem = f"{name} has no solid to rest on"
    elif not support.is_obstacle or (isinstance(thing, Model) and not support.is_floor):
        word = support.kind if support.kind in ("woods", "soft") else "passable"
        problem = f"{name} is {word}, so it cannot be stood on"
    else:
        return support
    raise BadValue(f"{problem}. Rest it on another piece, or on none.", "rests_on")


def _carried(
    form: _Form,
    was: Terrain | Model | None,
    old: Terrain | None,
    new: Terrain,
    keys: Collection[str],
) -> _Form:
    """The form, moved and turned as its support has been."""
    if not (was and old and form.at) or was.rests_on != new.id or "at" in keys:
        return form
    if (new.at, new.rotation[2]) == (old.at, old.rotation[2]):
        return form
    motion = motion_with(form, old, new)
    return form.model_copy(update={key: motion[key] for key in motion.keys() - keys})


def motion_with(
    form: TerrainForm | ModelForm | RegionForm, old: Terrain, new: Terrain
) -> dict[str, Any]:
    """The fields that move and turn a thing as a piece has moved and turned."""
    assert form.at
    turn, rise = new.rotation[2] - old.rotation[2], new.at[2] - old.at[2]
    offset = np.subtract(form.at[:2], old.at[:2])
    x, y = (frames.rotation(0, 0, turn)[:2, :2] @ offset + new.at[:2]).tolist()
    z, near = (None if height is None else round(height + rise, 9) for height in form.at[2:])
    if isinstance(form, ModelForm) and z is not None:
        z = max(z, 0.0)
    fields: dict[str, Any] = {"at": Position(round(x, 9), round(y, 9), z, near)}
    if turn and isinstance(form, ModelForm):
        fields["facing"] = round((form.facing or 0) + turn, 9) % 360
    if turn and isinstance(form, TerrainForm):
        fields["rotation"] = *form.rotation[:2], round(form.rotation[2] + turn, 9) % 360
    return fields


def _released(form: _Form) -> _Form:
    """The form without its support. A piece then has no floors to be `near`."""
    at = form.at._replace(near=None) if isinstance(form, TerrainForm) else form.at
    return form.model_copy(update={"rests_on": None, "at": at})


def _remade(piece: Terrain, form: TerrainForm) -> Terrain:
    """The piece with another form, and not yet rested. Its trees are on level ground again."""
    return Terrain(form, piece.placed.shape if piece.placed and not form.trees else None)


def _is_unmoved(was: Terrain, piece: Terrain) -> bool:
    return was.form is piece.form and was.rest == piece.rest and not piece.form.trees


def _off(support: Terrain) -> BadValue:
    return BadValue(
        f"it is not over {quote(support.id)}. Give a place that is, measured from the table's "
        "corner, or rest it on nothing.",
        "rests_on",
    )


def _rested_piece(piece: Terrain, support: Terrain, may_leave: bool) -> Terrain:
    form, shape = piece.form, piece.placed and piece.placed.shape
    bottom, top = heights_of(piece)
    if not (ledges := ledges_of(support, drawn_in(foot_of(piece)), top - bottom)):
        if may_leave:
            return Terrain(_released(form), shape)
        raise _off(support)
    if form.at.z is not None:
        return piece
    ledge = _nearest(ledges, form.at.near)
    z = round(ledge.highest - bottom, 9)
    if form.trees and not any(form.rotation[:2]):
        shape = _replanted(form.trees, piece, support, ledge)
    return Terrain(form, shape, Rest(z, ledge.lowest))


def _nearest(ledges: list[Ledge], height: float | None) -> Ledge:
    return ledges[0] if height is None else min(ledges, key=lambda at: abs(at.highest - height))


def _replanted(wood: Trees, piece: Terrain, support: Terrain, ledge: Ledge) -> Shape:
    """Each tree on the ground that is under it, so that a wood may cover a slope."""
    trees, heights = wood.planted(), []
    for tree in trees:
        trunk = piece.on_table(shapely.Point(tree.x, tree.y).buffer(tree.trunk, quad_segs=2))
        under = ledges_of(support, trunk, tree.height)
        heights.append(_nearest(under, ledge.highest).lowest if under else ledge.lowest)
    return Shape(wood.on_ground(trees, [height - ledge.highest for height in heights]))


def _rested_model(model: Model, support: Terrain, scene: PackedScene, may_leave: bool) -> Model:
    """A support chooses the floor only for an `at` that names none."""
    at = model.at
    ledges = ledges_of(support, shapely.Point(at[:2]).buffer(_POINT, quad_segs=1), model.height)
    if ledges and at.z is None and at.near is None:
        return Model(model.form, model.figure, at._replace(near=ledges[0].highest))
    if may_leave and not (ledges and _stands_on(ledges, model, scene)):
        return Model(_released(model.form), model.figure)
    if not ledges:
        raise _off(support)
    return model


def _stands_on(ledges: list[Ledge], model: Model, scene: PackedScene) -> bool:
    """On a slope, a base may be as far above the ground at its centre as it is long."""
    z = PackedScene(scene.terrain, [model], {}).bodies["at"][0, 2]
    return any(-2 * CONTACT <= z - ledge.highest <= model.base.length for ledge in ledges)
