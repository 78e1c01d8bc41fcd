"""Changes to a scene as plain data (docs/patches.md)."""

from collections import Counter

from geom.core import parsing
from geom.core.errors import DuplicateId, as_word, inside, quote
from geom.scene.editing.carrying import carry_counters, rest_loads
from geom.scene.editing.changing import LISTS, Fields, by_id, changed
from geom.scene.editing.gestures import with_gestures
from geom.scene.editing.mirroring import MirrorForm, mirror_image
from geom.scene.editing.resizing import read_factor
from geom.scene.editing.scaling import fitted_regions, scaled
from geom.scene.item import ItemForm
from geom.scene.scene import Scene, SceneForm, opened, packed_scene, with_forms
from geom.scene.trusted_files import (
    Trusted,
    trusted_path,
    with_held,
)

PARTS = *LISTS, "remove", "rename", "scene", "fit_regions", "scale", "copy", "carry", "mirror"
SETTINGS = "name", "game", "table", "mat"


def patched(scene: Scene, patch: object, trusted: Trusted = ()) -> Scene:
    """Apply `remove`, `rename`, `scene`, `scale` and `copy`. Then update each item that is named,
    or add it if its id is new. Then apply `mirror`."""
    parts = parsing.keyed(patch, PARTS)
    with inside("carry"):
        carries = parsing.flag(parts.get("carry", False))
    with inside("remove"):
        gone = [*map(parsing.text, parsing.listed(parts.get("remove", ()), '["id"]'))]
        rested, counters = rest_loads(scene, gone if carries else (), trusted)
        scene = carry_counters(scene, rested.remove(*gone), counters, trusted)
    if "rename" in parts:
        with inside("rename"):
            scene = _renamed(scene, parts["rename"])
    old_table = scene.table
    if "scene" in parts:
        with inside("scene"):
            scene = _with_settings(scene, parts["scene"], trusted)
    with inside("fit_regions"):
        if parsing.flag(parts.get("fit_regions", False)):
            scene = changed(scene, {"regions": by_id(fitted_regions(scene, old_table))}, trusted)
    if "scale" in parts:
        scene = _scaled(scene, parts["scale"], trusted)
    with inside("copy"):
        originals = _read_copies(scene, parts.get("copy", {}))
    changes = {key: _read_changes(key, parts.get(key, {})) for key in LISTS}
    pieces = changes["terrain"]
    doors = {name: pieces.pop(name) for name in list(pieces) if "open" in pieces[name]}
    scene = with_gestures(scene, originals, changes, trusted, carries=carries)
    for name, fields in doors.items():
        with inside("terrain"):
            scene = opened(scene, name, fields)
    if "mirror" in parts:
        with inside("mirror"):
            replaced, images = mirror_image(scene, MirrorForm.read(parts["mirror"]))
            new = {key: by_id(forms) for key, forms in images.items()}
            scene = changed(scene.remove(*replaced), new, trusted)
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

    ids = [names.get(name, name) for key in LISTS for name in getattr(scene, key)]
    scene = with_forms(scene, renamed)
    ids += [each.id for piece in packed_scene(scene).terrain.pieces for each in piece.openings]
    if twice := [name for name, count in Counter(ids).items() if count > 1]:
        raise DuplicateId(f"the id {quote(twice[0])} is already taken. Choose another.")
    return scene


def _scaled(scene: Scene, given: object, trusted: Trusted) -> Scene:
    with inside("scale"):
        by = read_factor(given)
        table = [parsing.size(round(side * by, 6)) for side in scene.table]
    changes = {key: by_id(forms) for key, forms in scaled(scene, by).items()}
    return changed(scene._with(table=tuple(table)), changes, trusted)


def _read_copies(scene: Scene, given: object) -> dict[str, str]:
    """The id of each copy's original."""
    originals = {}
    for name, source in parsing.mapping(given, '{"new id": "old id"}').items():
        with inside(name := parsing.text(name)):
            if any(name in getattr(scene, key) for key in LISTS):
                raise DuplicateId(f"the id {quote(name)} is already taken. Choose another.")
            originals[name] = scene._item(source).id
    return originals
