"""Changes the fields of items, or adds items, all at once."""

from collections.abc import Iterable, Mapping
from typing import Any

from geom.core import parsing
from geom.core.errors import BadValue, GeomError, inside, quote
from geom.core.parsing import Form
from geom.scene.adding import added
from geom.scene.item import F, Item, ItemForm
from geom.scene.models.model import ModelForm
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.region import RegionForm
from geom.scene.scene import Scene, packed_scene
from geom.scene.terrain import Terrain, TerrainForm
from geom.scene.trusted_files import (
    Trusted,
    base_folder,
    trusting,
    with_held,
    with_trusted_read,
)

LISTS = "terrain", "models", "regions"
_MOVES = {"at", "facing", "pose", "rotation"}

Fields = dict[str, Any]
Changes = Mapping[str, Mapping[str, Fields]]
"""By list and then by id, the fields to change."""


def written(form: Form) -> Fields:
    return form.model_dump(exclude_defaults=True, context=base_folder())


def by_id(forms: Iterable[ItemForm]) -> dict[str, Fields]:
    return {form.id: written(form) for form in forms}


def changed(scene: Scene, changes: Changes, trusted: Trusted) -> Scene:
    rewritten: dict[str, dict[str, Fields]] = {key: {} for key in LISTS}
    for key, by_name in changes.items():
        items = getattr(scene, key)
        for name, fields in by_name.items():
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
    old = [name for key in LISTS for name in changes[key].keys() & getattr(scene, key)]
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
    own = written(item.form) if item else {}
    solids = TerrainForm.solid_keys()
    if any(fields.get(solid) is not None for solid in solids):
        own = {key: value for key, value in own.items() if key not in solids}
    if fields.get("at") is not None or fields.get("aboard") is not None:
        own = {key: value for key, value in own.items() if key not in ("at", "aboard")}
    if fields.get("aboard") is not None:
        own.pop("rests_on", None)
    if isinstance(item, Terrain) and fields.get("rests_on", True) is None and "at" in own:
        own["at"] = item.form.at._replace(near=None)  # It chose among the support's floors.
    with inside(name):
        if parsing.text(given := fields.get("id") or name) != name:
            raise BadValue(f"{quote(given)} is not its key. Remove it and add another.", "id")
        return form.read(with_trusted_read({**own, **fields, "id": name}, trusted))
