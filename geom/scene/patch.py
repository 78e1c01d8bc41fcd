"""Changes to a scene as plain data: fields by id, and ids to remove."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from geom.core import parsing
from geom.core.errors import BadValue, GeomError, as_word, inside, quote
from geom.meshes.assets import FENCE
from geom.scene.adding import added
from geom.scene.item import F, Item
from geom.scene.models.model import ModelForm
from geom.scene.positions import read_xy
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import TerrainForm

PARTS = "models", "terrain", "remove"
_MOVES = {"at", "facing", "pose", "rotation"}


def patched(scene: Scene, patch: object) -> Scene:
    """Apply `remove` first. Then update each item that is named, or add it if its id is new."""
    parts = parsing.keyed(patch, PARTS)
    with inside("remove"):
        scene = scene.remove(*parsing.listed(parts.get("remove", ()), '["id"]'))
    rewritten: dict[str, dict[str, Mapping[str, Any]]] = {"terrain": {}, "models": {}}
    doors = {}
    for key, items in ("terrain", scene.terrain), ("models", scene.models):
        with inside(key):
            by_id = parsing.mapping(parts.get(key, {}), '{"id": {"at": [x, y]}}')
            for name, given in by_id.items():
                with inside(name := parsing.text(name)):
                    fields = {parsing.folded(k, "_"): v for k, v in parsing.mapping(given).items()}
                    if key == "models" and "drag" in fields:
                        fields = _dragged(scene, name, fields)
                if key == "terrain" and "open" in fields:
                    doors[name] = fields
                elif name in items and not items[name].rests_on and _only_moves(fields):
                    scene = scene.move(name, **fields)
                else:
                    rewritten[key][name] = fields
    scene = _rewritten(scene, rewritten) if any(rewritten.values()) else scene
    for name, fields in doors.items():
        with inside("terrain"):
            scene = opened(scene, name, fields)
    return scene


def _only_moves(fields: Mapping[str, Any]) -> bool:
    return fields.keys() <= _MOVES and None not in fields.values()


def _dragged(scene: Scene, name: str, fields: dict[str, Any]) -> dict[str, Any]:
    """Turn `drag` into an `at` on the floor nearest the model's own. A flyer keeps its height."""
    packed = packed_scene(scene)
    with inside("drag"):
        if "at" in fields:
            raise BadValue("it has both at and drag. Keep one.")
        if name not in packed.seats:
            raise BadValue(f"{quote(name)} is not on the table, so it has no floor. Give an at.")
        x, y = read_xy(fields.pop("drag"))
    z = float(packed.bodies["at"][packed.seats[name], 2])
    is_flying = "airborne" in scene.models[name].tags
    return fields | {"at": [x, y, z] if is_flying else {"xy": [x, y], "near": z}}


def opened(scene: Scene, name: str, fields: Mapping[str, Any]) -> Scene:
    """Open or close an opening, given `{"open": true}` or `{"open": false}`."""
    with inside(as_word(name)):
        wanted = parsing.keyed(fields, ("open",)).get("open")
        with inside("open"):
            is_open = parsing.flag(wanted)
    return scene.open(name) if is_open else scene.close(name)


def _rewritten(scene: Scene, changes: Mapping[str, Mapping[str, Mapping[str, Any]]]) -> Scene:
    """Rebuild the changed items. All keep their order, and unchanged ones are shared. They settle
    together, so an `at` holds even if the item's support moves in the same patch."""
    pieces, models = changes["terrain"], changes["models"]
    with inside("terrain"):
        new_pieces = [_merged(TerrainForm, n, scene.terrain.get(n), f) for n, f in pieces.items()]
    with inside("models"):
        new_models = [_merged(ModelForm, n, scene.models.get(n), f) for n, f in models.items()]
    old = [*(pieces.keys() & scene.terrain), *(models.keys() & scene.models)]
    try:
        changed = added(packed_scene(scene._without(old)), new_pieces, new_models, ())
    except GeomError as error:
        match error.steps:
            case (str(key), int(index), *rest):
                error.steps = (key, list(changes[key])[index], *rest)
        raise
    ordered = scene._with(_packed=changed)._ordered_as(scene)
    return scene._becoming(packed_scene(ordered), {**pieces, **models})


def _merged(form: type[F], name: str, item: Item[F] | None, fields: Mapping[str, Any]) -> F:
    """A null takes a field back to its default, and a new solid or place replaces the old."""
    fence = FENCE.get()
    folder = fence.folder if fence else Path.cwd()
    own = item.form.model_dump(exclude_defaults=True, context=folder) if item else {}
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
        return form.read({**own, **fields, "id": name})
