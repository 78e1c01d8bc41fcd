"""Reads scene files (docs/scene-file.md)."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from geom.core import limits, parsing
from geom.core.errors import (
    BadFile,
    BadValue,
    GeomError,
    Steps,
    inside,
    printable,
    quote,
    spell,
    suggest,
)
from geom.core.held_files import AnyFile, AnyFolder
from geom.formats.matching import unit_of, value_at
from geom.formats.rewriting import document_of
from geom.formats.zips import SCENE_SUFFIXES, ZipFiles, is_zip
from geom.games.registry import known_game
from geom.scene.scene import FORMAT, Scene, SceneForm, form_of, read_format

SUFFIXES = *SCENE_SUFFIXES, ".zip"
EMPTY = "it is empty. A scene needs at least a line such as table: [36, 36]."
_ITEMS = {"terrain": "piece", "models": "model", "regions": "region"}
_PACKAGE = Path(__file__).parent.parent


def load(source: str | os.PathLike[str] | Mapping[str, Any], /) -> Scene:
    """A scene from a YAML, JSON or zip file, the name of a bundled table, or a mapping.

    Paths in a mapping are relative to the current folder.
    """
    if isinstance(source, Mapping):
        return _read(source, Path())
    if not isinstance(source, str | os.PathLike):
        raise BadValue(f"{quote(source)} is not a scene. Give a path, a table's name or a mapping.")
    path = _find(source)
    with _placed(source):
        content = contents(path)
    name = str(source)
    return load_zip(content, name) if is_zip(content) else load_file(path, content, name)


def load_zip(content: bytes, name: str) -> Scene:
    with _placed(name):
        file = ZipFiles(content).scene_file()
        text = file.read_bytes()
    return load_file(file, text, f"{name}/{printable(file.path)}")


def load_file(
    file: AnyFile, content: bytes, name: str | None, read: Callable[[Any], Scene] | None = None
) -> Scene:
    """`read` makes the scene from the file's data, where that is not to be done as usual."""
    with _placed(name):
        if (document := document_of(file, content)).data is None:
            raise BadFile(EMPTY)
    try:
        return read(_keys_of(document.data)) if read else _read(document.data, file.parent)
    except GeomError as error:
        error.line = document.line(error.steps)
        error.place = ": ".join(filter(None, [_where(name, error.line), error.place]))
        raise


@contextmanager
def _placed(file: object) -> Iterator[None]:
    try:
        yield
    except GeomError as error:
        error.place = _where(file, error.line)
        raise


def _where(file: object, line: int | None) -> str:
    if file is None:
        return f"line {line}" if line else ""
    return f"{file}:{line}" if line else str(file)


def as_mapping(scene: Scene, folder: AnyFolder | None) -> dict[str, Any]:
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
    beside = [str(p) for suffix in SUFFIXES for p in _glob(path.parent, f"*{suffix}")]
    remedy = suggest(source, [*tables, *beside])
    raise BadFile(f"there is no file or table {quote(str(source), 300)}. {remedy}")


def _glob(folder: Path, pattern: str) -> list[Path]:
    return sorted(folder.glob(pattern)) if os.path.isdir(folder) else []


def contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            most = limits.ZIP_BYTES if is_zip(file.peek(4)) else limits.SCENE_BYTES
            data = file.read(most + 1)
    except OSError as error:
        raise BadFile(f"cannot read it: {error.strerror}.") from None
    limits.check(
        len(data), most, "bytes or more", "Keep meshes in their own files, or simplify them."
    )
    return data


def _keys_of(data: Any) -> Mapping[str, Any]:
    return parsing.mapping(data, "keys and values, such as table: [36, 36]")


def _read(data: Any, folder: AnyFolder) -> Scene:
    try:
        data = _keys_of(data)
        if (version := value_at(data, "format")) is not None:
            with inside("format"):  # First, since a later format may have keys that this one lacks.
                read_format(version, parsing.IN_PYTHON)
        form = SceneForm.read(data, parsing.Origin(unit_of(data), folder))
        with inside("game"):
            game = known_game(form.game)
        return Scene(form.model_copy(update={"game": game}))
    except GeomError as error:
        error.place = ": ".join(filter(None, _named(data, error.steps)))
        raise


def _named(data: Any, steps: Steps) -> list[str]:
    """An error's place in words, naming a piece, model or region by its id."""
    match steps:
        case (str(key), int(index), *rest) if key in _ITEMS:
            name = value_at(value_at(data, key)[index], "id")
            called = index + 1 if name is None else quote(name)
            return [f"{_ITEMS[key]} {called}", spell(tuple(rest))]
    return [spell(steps)]
