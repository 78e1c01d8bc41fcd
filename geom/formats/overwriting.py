"""What to save over a file that may hold an earlier state of the scene, another scene, or junk."""

import warnings
from collections.abc import Callable
from typing import Any

from geom.core.errors import BadFile, GeomError
from geom.core.held_files import AnyFile
from geom.core.parsing import Origin, folded
from geom.formats.matching import LISTS, id_of, is_alike, paired, unit_of
from geom.formats.rewriting import NOT_READ_BACK, afresh, document_of, edited
from geom.scene.scene import SceneForm

_ALWAYS_WRITTEN = "format", "game", "table"


def saved_over(path: AnyFile, content: bytes, new: dict[str, Any]) -> bytes:
    """`content` is what the file holds now, and `new` is as `as_mapping` gives it."""
    try:
        return updated(path, content, new, is_same_scene)
    except GeomError as error:
        if b"#" in content:
            warnings.warn(f"{path} is replaced, and loses its comments: {error}", stacklevel=3)
        return afresh(path, new)


def updated(
    path: AnyFile, content: bytes, new: dict[str, Any], is_kept: Callable[..., bool] | None = None
) -> bytes:
    """The content with just what differs changed. It is read back, and refused unless it is right.
    `is_kept` takes the old scene and the new, and may choose to start afresh."""
    if not isinstance((document := document_of(path, content)).data, dict):
        return afresh(path, new)
    if len({*map(folded, document.data)}) < len(document.data):
        raise BadFile("a key is given twice.")
    if is_alike(old := meaning_of(document.data, path), new):
        return content
    if is_kept and not is_kept(old, new):
        return afresh(path, new)
    content, data = edited(path, document, old, new)
    if not is_alike(meaning_of(data, path, _label), meaning_of(new, path, _label)):
        raise BadFile(NOT_READ_BACK)
    return content


def is_same_scene(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Whether both have one name, or share half the items of the one with fewer."""
    before, after = items_of(old), items_of(new)
    if old.get("name") != new.get("name"):
        shared = len({*map(id_of, before)} & {*map(id_of, after)})
    elif "name" in new or not after:
        return True
    else:
        shared = len(paired(before, after))
    return 2 * shared >= min(len(before), len(after) or 1)


def items_of(data: dict[str, Any]) -> list[Any]:
    return [item for key in LISTS if isinstance(data.get(key), list) for item in data[key]]


def _skeleton(value: Any, name: str = "") -> Any:
    """Its keys and ids, with other values that are like nothing, so that each is written anew."""
    if isinstance(value, dict):
        return {folded(key, "_"): _skeleton(item, folded(key)) for key, item in value.items()}
    if isinstance(value, list):
        return [*map(_skeleton, value)]
    return value if name == "id" else ...


def meaning_of(data: Any, path: AnyFile, unreadable: Any = _skeleton) -> dict[str, Any]:
    """As `as_mapping` would give it, but read part by part and with no mesh opened. A part that
    has a fault, or names a file that has gone, is given to `unreadable`."""
    origin = Origin(unit_of(data), path.parent)

    def read(name: str, value: Any) -> Any:
        form, is_short = SceneForm.read({name: value}, origin), name not in _ALWAYS_WRITTEN
        return form.model_dump(mode="json", exclude_defaults=is_short, context=origin.folder).get(
            name
        )

    def part(name: str, value: Any, is_item: bool = False) -> Any:
        try:
            return read(name, [value])[0] if is_item else read(name, value)
        except GeomError:
            return unreadable(value)

    meaning = {name: read(name, None) for name in _ALWAYS_WRITTEN}
    for key, value in data.items():
        if (name := folded(key, "_")) in LISTS and isinstance(value, list):
            meaning[name] = [part(name, item, is_item=True) for item in value] or None
        elif name != "units":
            meaning[name] = part(name, value)
    return {name: value for name, value in meaning.items() if value is not None}


def _label(value: Any) -> str:
    return f"unreadable: {id_of(value)}"
