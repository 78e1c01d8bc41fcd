"""A scene file's bytes, written afresh or edited to hold another scene. Always in UTF-8."""

import json
import re
from typing import Any

from geom.core.errors import BadFile
from geom.core.held_files import AnyFile
from geom.core.parsing import folded
from geom.formats.documents import Document, decode
from geom.formats.matching import is_alike
from geom.formats.retyping import retyped
from geom.formats.writing import as_json
from geom.formats.yaml_comments import Comments
from geom.formats.yaml_edits import edit
from geom.formats.yaml_nodes import AS_TYPED
from geom.formats.yaml_text import as_yaml, serialized

NOT_READ_BACK = "the edited file would not read back as this scene. Save it under another name."
_KEY_ALONE = r"\w+:(?: *(?:#.*)?\n)+"


def document_of(path: AnyFile, content: bytes) -> Document:
    return Document(decode(content), path.suffix.lower() == ".json")


def afresh(path: AnyFile, new: dict[str, Any]) -> bytes:
    return (as_json if path.suffix.lower() == ".json" else as_yaml)(new).encode()


def edited(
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
        raise BadFile(NOT_READ_BACK)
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
