"""Tells what kind of file a source is, and hands it to its importer."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from geom.core import limits
from geom.core.errors import BadFile, BadValue, GeomError, quote, spell
from geom.formats.documents import Document, decode
from geom.formats.importing import folder, landscape, tts, uvtt
from geom.formats.importing.draft import Draft
from geom.meshes.files import CONVENTIONS

_HEIGHTMAPS = (".png", ".asc", ".txt")
_JSON = (".dd2vtt", ".df2vtt", ".uvtt", ".json")
_MOST_REASONS = 5
_KINDS = (
    "Give a Universal VTT map (.dd2vtt, .df2vtt, .uvtt), a heightmap (.png, .asc), a Tabletop "
    "Simulator save (.json) or a folder of meshes."
)


class _Importer(NamedTuple):
    title: str
    options: tuple[str, ...]
    run: Callable[..., Draft]


def convert(source: Path, out: Path, options: Mapping[str, Any]) -> Draft:
    """Write the scene file. `options` are the flags that were given, with lengths in inches."""
    try:
        importer = _importer(source)
        if wrong := [name for name in options if name not in importer.options]:
            own = ", ".join(map(_flag, importer.options))
            remedy = f"Leave it out. Its flags are {own}." if own else "Leave it out."
            raise BadValue(f"{_flag(wrong[0])} does not apply to {importer.title}. {remedy}")
        draft = importer.run(source, **options)
        if not (draft.terrain or draft.models or draft.mat):
            raise BadFile(f"nothing was placed, so no scene was written. {_why_empty(draft)}")
    except GeomError as error:
        where = f"{source}:{error.line}" if error.line else str(source)
        error.place = ": ".join(filter(None, [where, spell(error.steps)]))
        raise
    draft.write(out)
    return draft


def _flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def _why_empty(draft: Draft) -> str:
    reasons = draft.left_out()
    if (more := len(reasons) - _MOST_REASONS) > 0:
        reasons[_MOST_REASONS:] = [f"Reasons not shown: {more:,}."]
    return (
        " ".join(reasons) or "It holds no terrain and no models. Check that it is the right file."
    )


def _importer(source: Path) -> _Importer:
    suffix = source.suffix.lower()
    if os.path.isdir(source):
        return _Importer("a folder of meshes", (), folder.draft)
    if not os.path.exists(source):
        raise BadFile("there is no such file or folder. Check the path.")
    if suffix in _HEIGHTMAPS:
        return _Importer("a heightmap", ("cell", "height"), landscape.draft)
    if suffix in CONVENTIONS:
        raise BadFile("this is one mesh. Give its folder, or name it in a scene file.")
    data = _json(source) if suffix in _JSON else None
    if isinstance(data, dict) and "ObjectStates" in data:
        flags = "meshes", "bag", "surface", "stand_ins"
        return _Importer("a Tabletop Simulator save", flags, partial(tts.draft, data))
    if isinstance(data, dict) and "resolution" in data:
        return _Importer("a Universal VTT map", ("cell", "height"), partial(uvtt.draft, data))
    raise BadFile(f"this is not a kind of file that geom imports. {_KINDS}")


def _json(path: Path) -> Any:
    try:
        limits.check(path.stat().st_size, limits.MESH_BYTES, "bytes", "Export a smaller one.")
        text = decode(path.read_bytes())
    except OSError as error:
        raise BadFile(f"cannot read it: {error.strerror}.") from None
    if not text.strip():
        raise BadFile("it is empty. Export or download it again.")
    try:
        return Document(text, is_json=True).data
    except BadFile as error:
        if text.lstrip().startswith("{") and not text.rstrip().endswith("}"):
            error.problem = f"it is cut off after {quote(text[-20:])}. Export or download it again."
        raise
