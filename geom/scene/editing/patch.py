"""Changes to a scene as plain data (docs/patches.md)."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from geom.core import parsing
from geom.core.errors import BadValue, DuplicateId, GeomError, as_word, inside, quote
from geom.scene.adding import added
from geom.scene.editing.dragging import put_model, put_piece
from geom.scene.editing.mirroring import MirrorForm, copy_of, mirror_image
from geom.scene.editing.resizing import read_factors, resized
from geom.scene.item import F, Item, ItemForm
from geom.scene.models.model import ModelForm
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.positions import XY, read_xy
from geom.scene.region import RegionForm
from geom.scene.scene import Scene, SceneForm, opened, packed_scene, with_forms
from geom.scene.terrain import TerrainForm
from geom.scene.trusted_files import (
    Trusted,
    base_folder,
    trusted_path,
    trusting,
    with_held,
    with_trusted_read,
)

PARTS = "models", "terrain", "regions", "remove", "rename", "scene", "copy", "mirror"
SETTINGS = "name", "game", "table", "mat"
_LISTS = "terrain", "models", "regions"
_MOVES = {"at", "facing", "pose", "rotation"}

Fields = dict[str, Any]
Changes = Mapping[str, Mapping[str, Fields]]
"""By list and then by id, the fields to change."""


class Drag(NamedTuple):
    xy: XY
    near: float | None
    snap: float
    may_rest: bool
    """False for a bare drag of a model that has no support: callers rely on its taking none."""
    support: Fields
    """The `rests_on` that came with it, if any."""


def patched(scene: Scene, patch: object, trusted: Trusted = ()) -> Scene:
    """Apply `remove`, `rename`, `scene` and `copy`. Then update each item that is named, or add it
    if its id is new. Then apply `mirror`."""
    parts = parsing.keyed(patch, PARTS)
    with inside("remove"):
        scene = scene.remove(*parsing.listed(parts.get("remove", ()), '["id"]'))
    if "rename" in parts:
        with inside("rename"):
            scene = _renamed(scene, parts["rename"])
    if "scene" in parts:
        with inside("scene"):
            scene = _with_settings(scene, parts["scene"], trusted)
    if "copy" in parts:
        scene = _with_copies(scene, parts["copy"], trusted)
    changes = {key: _read_changes(key, parts.get(key, {})) for key in _LISTS}
    pieces = changes["terrain"]
    doors = {name: pieces.pop(name) for name in list(pieces) if "open" in pieces[name]}
    for name in [name for name in pieces if "resize" in pieces[name]]:
        with inside("terrain", name, "resize"):
            pieces[name] = _with_resizing(scene, name, pieces[name])
        _leave_in_place(scene, name, changes)
    drags = _take_drags(scene, changes)
    scene = _changed(scene, changes, trusted)
    for (key, name), drag in drags.items():
        scene = _changed(scene, {key: {name: _put_down(scene, name, drag)}}, trusted)
    for name, fields in doors.items():
        with inside("terrain"):
            scene = opened(scene, name, fields)
    if "mirror" in parts:
        with inside("mirror"):
            image = mirror_image(scene, MirrorForm.read(parts["mirror"]))
            new = {"terrain": _by_id(image.terrain), "regions": _by_id(image.regions)}
            scene = _changed(scene.remove(*image.replaced), new, trusted)
    return scene


def _read_changes(key: str, given: object) -> dict[str, Fields]:
    changes = {}
    with inside(key):
        for name, fields in parsing.mapping(given, '{"id": {"at": [x, y]}}').items():
            with inside(name := parsing.text(name)):
                changes[name] = _folded(fields)
    return changes


def _folded(fields: object) -> Fields:
    return {parsing.folded(key, "_"): value for key, value in parsing.mapping(fields).items()}


def _written(form: ItemForm) -> Fields:
    return form.model_dump(exclude_defaults=True, context=base_folder())


def _by_id(forms: list[F]) -> dict[str, Fields]:
    return {form.id: _written(form) for form in forms}


def _with_settings(scene: Scene, given: object, trusted: Trusted) -> Scene:
    """A null takes a setting back to its default."""
    fields = parsing.keyed(given, SETTINGS)
    mat = trusted_path(fields.get("mat"), with_held(trusted, scene))
    form = SceneForm.read(fields | {"mat": None} if mat else fields)
    values = vars(form) | {"mat": mat or form.mat}
    return scene._with(**{key: values[key] for key in _folded(given)})


def _renamed(scene: Scene, given: object) -> Scene:
    """Each keeps its place in its list, and whatever rests on it or rides in it."""
    names = {}
    for old, new in parsing.mapping(given, '{"old id": "new id"}').items():
        with inside(as_word(old)):
            names[scene._item(old).id] = parsing.text(new)

    def renamed(form: ItemForm) -> ItemForm:
        ids = {key: vars(form).get(key) for key in ("id", "rests_on", "aboard")}
        return form.model_copy(update={key: names[id] for key, id in ids.items() if id in names})

    ids = [names.get(name, name) for key in _LISTS for name in getattr(scene, key)]
    scene = with_forms(scene, renamed)
    ids += [each.id for piece in packed_scene(scene).terrain.pieces for each in piece.openings]
    if twice := [name for name, count in Counter(ids).items() if count > 1]:
        raise DuplicateId(f"the id {quote(twice[0])} is already taken. Choose another.")
    return scene


def _with_copies(scene: Scene, given: object, trusted: Trusted) -> Scene:
    copies: dict[str, dict[str, Fields]] = {key: {} for key in _LISTS}
    with inside("copy"):
        for name, source in parsing.mapping(given, '{"new id": "old id"}').items():
            with inside(name := parsing.text(name)):
                if any(name in getattr(scene, key) for key in _LISTS):
                    raise DuplicateId(f"the id {quote(name)} is already taken. Choose another.")
                item = scene._item(source)
            key = next(key for key in _LISTS if item.id in getattr(scene, key))
            copies[key][name] = _written(copy_of(item.form, name))
    return _changed(scene, copies, trusted)


def _with_resizing(scene: Scene, name: str, fields: Fields) -> Fields:
    """Turn `resize` into the solid and the area that it makes."""
    by, shapes = read_factors(fields.pop("resize")), {*TerrainForm.solid_keys(), "area"}
    if name not in scene.terrain:
        raise BadValue(f"there is no piece {quote(name)} to resize. Add it first.")
    if both := shapes & fields.keys():
        raise BadValue(f"it has both resize and {min(both)}. Keep one.")
    written = _written(resized(scene.terrain[name], by))
    return fields | {key: written[key] for key in shapes & written.keys()}


def _leave_in_place(scene: Scene, support: str, changes: dict[str, dict[str, Fields]]) -> None:
    """Give what rests on a piece the `at` that it has, so that it may come off the piece."""
    for key in "terrain", "models":
        for item in getattr(scene, key).values():
            if item.rests_on == support:
                changes[key].setdefault(item.id, {"at": item.form.at})


def _take_drags(scene: Scene, changes: Changes) -> dict[tuple[str, str], Drag]:
    """Take them out of the changes, to be made once the rest is. An item that is not yet on the
    table is first put at its point."""
    drags, packed = {}, packed_scene(scene)
    for key, placed in ("terrain", packed.terrain.by_id), ("models", packed.seats):
        for name, fields in changes[key].items():
            if "drag" in fields:
                is_loose = name in packed.seats and not scene.models[name].rests_on
                with inside(key, name):
                    drag = drags[key, name] = _take_drag(fields, key == "models", is_loose)
                if name not in placed:
                    fields["at"] = list(drag.xy)
    return drags


def _take_drag(fields: Fields, may_snap: bool, is_loose: bool) -> Drag:
    may_rest = not is_loose or "near" in fields or "snap" in fields
    with inside("drag"):
        if other := next((key for key in ("at", "aboard") if fields.get(key) is not None), None):
            raise BadValue(f"it has both {other} and drag. Keep one.")
        xy = read_xy(fields.pop("drag"))
    with inside("near"):
        near = None if (given := fields.pop("near", None)) is None else parsing.length(given)
    with inside("snap"):
        snap = parsing.distance(fields.pop("snap", None) or 0) if may_snap else 0
    return Drag(
        xy, near, snap, may_rest, {key: fields.pop(key) for key in {"rests_on"} & fields.keys()}
    )


def _put_down(scene: Scene, name: str, drag: Drag) -> Fields:
    packed, item = packed_scene(scene), scene.models.get(name)
    if item:
        fields = put_model(packed, item, drag.xy, drag.near, drag.snap, may_rest=drag.may_rest)
    else:
        fields = put_piece(packed, scene.terrain[name], drag.xy, drag.near)
    if not (item or scene.terrain[name]).rests_on and not fields.get("rests_on"):
        fields.pop("rests_on", None)  # It is then only a move, which is quicker.
    return fields | drag.support


def _changed(scene: Scene, changes: Changes, trusted: Trusted) -> Scene:
    rewritten: dict[str, dict[str, Fields]] = {key: {} for key in _LISTS}
    for key, by_id in changes.items():
        items = getattr(scene, key)
        for name, fields in by_id.items():
            if name in items and not fields:
                continue
            if name in items and key != "regions" and _only_moves(items[name], fields):
                with inside(key):
                    scene = scene.move(name, **fields)
            else:
                rewritten[key][name] = fields
    return _rewritten(scene, rewritten, trusted) if any(rewritten.values()) else scene


def _only_moves(item: Any, fields: Fields) -> bool:
    return not item.rests_on and fields.keys() <= _MOVES and None not in fields.values()


def _rewritten(scene: Scene, changes: Changes, trusted: Trusted) -> Scene:
    """Rebuild the changed items. All keep their order, and unchanged ones are shared. They settle
    together, so an `at` holds even if the item's support moves in the same patch."""
    trusted = with_held(trusted, scene)

    def read(key: str, form: type[F]) -> list[F]:
        items = getattr(scene, key)
        with inside(key):
            return [_merged(form, n, items.get(n), f, trusted) for n, f in changes[key].items()]

    pieces, models = read("terrain", TerrainForm), read("models", ModelForm)
    regions = read("regions", RegionForm)
    old = [name for key in _LISTS for name in changes[key].keys() & getattr(scene, key)]
    try:
        with trusting([*pieces, *models], trusted):
            packed = added(packed_scene(scene._without(old)), pieces, models, regions)
    except GeomError as error:
        match error.steps:
            case (str(key), int(index), *rest):
                error.steps = (key, list(changes[key])[index], *rest)
        raise
    packed = packed_scene(scene._with(_packed=packed)._ordered_as(scene))
    if regions:
        packed = PackedScene(packed.terrain, packed.listed, {**scene.regions, **packed.regions})
    return scene._becoming(packed, {**changes["terrain"], **changes["models"]})


def _merged(form: type[F], name: str, item: Item[F] | None, fields: Fields, trusted: Trusted) -> F:
    """A null takes a field back to its default, and a new solid or place replaces the old."""
    own = _written(item.form) if item else {}
    solids = TerrainForm.solid_keys()
    if any(fields.get(solid) is not None for solid in solids):
        own = {key: value for key, value in own.items() if key not in solids}
    if fields.get("at") is not None or fields.get("aboard") is not None:
        own = {key: value for key, value in own.items() if key not in ("at", "aboard")}
    if fields.get("aboard") is not None:
        own.pop("rests_on", None)
    with inside(name):
        if parsing.text(given := fields.get("id") or name) != name:
            raise BadValue(f"{quote(given)} is not its key. Remove it and add another.", "id")
        return form.read(with_trusted_read({**own, **fields, "id": name}, trusted))
