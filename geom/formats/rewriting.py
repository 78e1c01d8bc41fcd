"""A scene file's bytes, in UTF-8: written afresh, or edited from what the file holds."""

import json
import re
import warnings
from collections.abc import Callable
from typing import Any

from geom.core.errors import BadFile, GeomError
from geom.core.held_files import AnyFile
from geom.core.parsing import Origin, folded
from geom.formats.documents import Document, decode
from geom.formats.matching import id_of, is_alike, paired, unit_of
from geom.formats.retyping import retyped
from geom.formats.writing import as_json
from geom.formats.yaml_comments import Comments
from geom.formats.yaml_edits import edit
from geom.formats.yaml_nodes import AS_TYPED
from geom.formats.yaml_text import as_yaml, serialized
from geom.scene.editing.changing import LISTS
from geom.scene.scene import SceneForm

_ALWAYS_WRITTEN = "format", "game", "table"
_NOT_READ_BACK = "the edited file would not read back as this scene. Save it under another name."
_KEY_ALONE = r"\w+:(?: *(?:#.*)?\n)+"


def saved_over(path: AnyFile, content: bytes, new: dict[str, Any]) -> bytes:
    """`content` is what the file holds now, and `new` is as `as_mapping` gives it."""
    try:
        return updated(path, content, new, is_same_scene)
    except GeomError as error:
        if b"#" in content:
            warnings.warn(f"{path} is replaced, and loses its comments: {error}", stacklevel=3)
        return _afresh(path, new)


def updated(
    path: AnyFile, content: bytes, new: dict[str, Any], is_kept: Callable[..., bool] | None = None
) -> bytes:
    """The content with just what differs changed. It is read back, and refused unless it is right.
    `is_kept` takes the old scene and the new, and may choose to start afresh."""
    if not isinstance((document := document_of(path, content)).data, dict):
        return _afresh(path, new)
    if len({*map(folded, document.data)}) < len(document.data):
        raise BadFile("a key is given twice.")
    if is_alike(old := meaning_of(document.data, path), new):
        return content
    if is_kept and not is_kept(old, new):
        return _afresh(path, new)
    content, data = _edited(path, document, old, new)
    if not is_alike(meaning_of(data, path, _label), meaning_of(new, path, _label)):
        raise BadFile(_NOT_READ_BACK)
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


def document_of(path: AnyFile, content: bytes) -> Document:
    return Document(decode(content), path.suffix.lower() == ".json")


def _afresh(path: AnyFile, new: dict[str, Any]) -> bytes:
    return (as_json if path.suffix.lower() == ".json" else as_yaml)(new).encode()


def _edited(
    path: AnyFile, document: Document, old: dict[str, Any], new: dict[str, Any]
) -> tuple[bytes, dict[str, Any]]:
    """The new content, and the data that it reads back as. The document is used up.

    `old` and `new` are as `as_mapping` gives them, and the document reads as `old`.
    """
    wanted = retyped(document.data, old, new)
    if document.root:
        text = _as_yaml_like(document, wanted)
    else:
        text = _as_json_like(document.text, wanted := _with_names_as_text(wanted))
    content = text.replace("\n", document.line_end).encode(errors="backslashreplace")
    if not is_alike(data := document_of(path, content).data, wanted):
        raise BadFile(_NOT_READ_BACK)
    return content, data


def _as_yaml_like(document: Document, wanted: dict[str, Any]) -> str:
    text, root = document.text, document.root
    comments = Comments(text, root)
    head, tail = comments.hang(root, edit(root, document.data, wanted))
    nested = re.search(rf"(?m)^([ -]*){_KEY_ALONE}( +)\w", text)
    item = re.search(rf"(?m)^{_KEY_ALONE}( *)-\s", text)
    indent = max(len(nested[2]) - len(nested[1]), 2) if nested else 2
    return head + serialized(root, indent, len(item[1]) if item else 2) + tail


def _as_json_like(text: str, data: dict[str, Any]) -> str:
    """On one line, or with a line for each value, or as geom writes it: whichever the text is."""
    indent = re.search(r"\n([ \t]*)\S", text.strip())
    if indent and not re.search(r"(?m)^\s+\{$", text):
        return as_json(data)
    return (
        json.dumps(data, indent=indent[1] if indent else None, ensure_ascii=text.isascii()) + "\n"
    )


def _with_names_as_text(value: Any, name: str = "") -> Any:
    """Or an id of 1.10 would be written as 1.1."""
    if isinstance(value, dict) and name != "extra":
        return {key: _with_names_as_text(item, folded(key)) for key, item in value.items()}
    if isinstance(value, list):
        return [*map(_with_names_as_text, value)]
    return str(value) if isinstance(value, float) and name in AS_TYPED else value
