"""Reads and writes scene files (docs/scene-file.md)."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from geom.core import limits, parsing, units
from geom.core.errors import BadFile, BadValue, GeomError, Steps, inside, quote, spell, suggest
from geom.formats import writing
from geom.formats.documents import Document, decode
from geom.formats.overwriting import saved_over
from geom.games.registry import known_game
from geom.scene.scene import FORMAT, Scene, SceneForm, form_of, packed_scene, read_format

_ITEMS = {"terrain": "piece", "models": "model", "regions": "region"}
_PACKAGE = Path(__file__).parent.parent


def load(source: str | os.PathLike[str] | Mapping[str, Any], /) -> Scene:
    """A scene from a YAML or JSON file, the name of a bundled table, or a mapping.

    Paths in a mapping are relative to the current folder.
    """
    if isinstance(source, Mapping):
        return _read(source, Path(), None, None)
    if not isinstance(source, str | os.PathLike):
        raise BadValue(f"{quote(source)} is not a scene. Give a path, a table's name or a mapping.")
    path = _find(source)
    try:
        document = Document(decode(_contents(path)), path.suffix.lower() == ".json")
        if document.data is None:
            raise BadFile("it is empty. A scene needs at least a line such as table: [36, 36].")
    except GeomError as error:
        error.place = f"{source}:{error.line}" if error.line else str(source)
        raise
    return _read(document.data, path.parent, str(source), document)


def save(scene: Scene, path: str | os.PathLike[str]) -> None:
    """Write a scene as JSON if the name ends in .json, and otherwise as YAML.

    A file that holds an earlier state of the scene keeps its comments, order, anchors and units.
    A failure leaves any file that was there as it was. Meshes are referred to, not copied.
    """
    packed_scene(scene)
    if not _is_path(path):
        raise BadFile(f"cannot write {quote(path)}: it is not a path. Give a file's name.")
    path = Path(path)
    try:
        content = _contents(path) if path.is_file() else b""
    except (GeomError, OSError):  # What cannot be read may still be replaced.
        content = b""
    new = as_mapping(scene, path.parent.resolve())
    writing.write_whole(path, saved_over(path, content, new))


def _is_path(value: Any) -> bool:
    try:
        return b"\0" not in os.fsencode(Path(value))
    except (TypeError, UnicodeError):
        return False


def as_mapping(scene: Scene, folder: Path | None) -> dict[str, Any]:
    """A scene as its file would hold it, with paths relative to a folder."""
    listed = form_of(scene).model_dump(mode="json", exclude_defaults=True, context=folder)
    table = parsing.written(scene.table)
    head = {"format": FORMAT, "name": scene.name, "game": scene.game, "table": table}
    return {key: value for key, value in (head | listed).items() if value is not None}


def bundled() -> dict[str, Path]:
    """The tables that come with geom."""
    return {path.stem: path for path in sorted(_maps_folder().glob("*.yaml"))}


def template() -> Path:
    """The commented scene that a new one starts from."""
    return _maps_folder() / "template" / "scene.yaml"


def _maps_folder() -> Path:
    """A checkout keeps it beside the package."""
    folder = _PACKAGE / "terrain_maps"
    return folder if folder.is_dir() else _PACKAGE.parent / "terrain_maps"


def _find(source: str | os.PathLike[str]) -> Path:
    path, tables = Path(source), bundled()
    if os.path.exists(path) and not os.path.isdir(path):
        return path
    if isinstance(source, str) and parsing.folded(source) in tables:
        return tables[parsing.folded(source)]
    if os.path.isdir(path):
        raise BadFile(f"{quote(str(source), 300)} is a folder. Name a scene file.")
    beside = [str(p) for kind in ("yaml", "yml", "json") for p in _glob(path.parent, f"*.{kind}")]
    remedy = suggest(source, [*tables, *beside])
    raise BadFile(f"there is no file or table {quote(str(source), 300)}. {remedy}")


def _glob(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern)) if os.path.isdir(folder) else []


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.SCENE_BYTES + 1)
    except OSError as error:
        raise BadFile(f"cannot read it: {error.strerror}.") from None
    limits.check(len(data), limits.SCENE_BYTES, "bytes or more", "Keep meshes in their own files.")
    return data


def _read(data: Any, folder: Path, file: str | None, document: Document | None) -> Scene:
    try:
        head = _by_folded_key(parsing.mapping(data, "keys and values, such as table: [36, 36]"))
        with inside("format"):  # First, since a later format may have keys that this one lacks.
            read_format(head.get("format", FORMAT), parsing.IN_PYTHON)
        with inside("units"):
            origin = parsing.Origin(units.unit(head.get("units", "in")), folder)
        form = SceneForm.read(data, origin)
        with inside("game"):
            game = known_game(form.game)
        return Scene(form.model_copy(update={"game": game}))
    except GeomError as error:
        error.line = document.line(error.steps) if document else None
        where = file and (f"{file}:{error.line}" if error.line else file)
        error.place = ": ".join(filter(None, [where, *_named(data, error.steps)]))
        raise


def _by_folded_key(data: Mapping[Any, Any]) -> dict[str, Any]:
    return {parsing.folded(key): value for key, value in data.items() if value is not None}


def _named(data: Any, steps: Steps) -> list[str]:
    """An error's place in words, naming a piece, model or region by its id."""
    match steps:
        case (str(key), int(index), *rest) if key in _ITEMS:
            item = _by_folded_key(data)[key][index]
            name = _by_folded_key(item).get("id") if isinstance(item, Mapping) else None
            called = index + 1 if name is None else quote(name)
            return [f"{_ITEMS[key]} {called}", spell(tuple(rest))]
    return [spell(steps)]
