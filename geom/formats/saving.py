"""Saves a scene: as a scene file, as a zip that also holds its other files, or as a model."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from geom.core import parsing
from geom.core.errors import BadFile, GeomError, quote
from geom.core.held_files import HeldFile
from geom.formats import writing
from geom.formats.matching import with_new_ids
from geom.formats.rewriting import (
    document_of,
    is_same_scene,
    items_of,
    meaning_of,
    saved_over,
    updated,
)
from geom.formats.scene_file import as_mapping, contents, load_file
from geom.formats.zips import SCENE_SUFFIXES, ZipFiles, zipped
from geom.meshes.files import CONVENTIONS
from geom.scene.exporting import as_glb
from geom.scene.named_files import (
    PICTURE_SUFFIXES,
    copy_files,
    files_named,
    with_copies,
    with_held_files_kept,
)
from geom.scene.scene import Scene, packed_scene

_USUAL_NAME = "scene.yaml"
_NOT_OF_SCENES = *CONVENTIONS, *PICTURE_SUFFIXES, ".svg", ".html"


def save(scene: Scene, path: str | os.PathLike[str]) -> None:
    """Write a scene as YAML; or by the name's ending as .json, as a .zip that also holds the files
    that it names, or as a .glb model.

    A file that holds an earlier state of the scene keeps its comments, order, anchors and units.
    A failure leaves any file that was there as it was.
    """
    packed = packed_scene(scene)
    if not _is_path(path):
        raise BadFile(f"cannot write {quote(path)}: it is not a path. Give a file's name.")
    path, old = Path(path), b""
    if (suffix := path.suffix.lower()) == ".glb":
        return writing.write_whole(path, as_glb(packed))
    if suffix in _NOT_OF_SCENES:
        remedy = "End it in .yaml, .json or .zip; or in .glb, for a model."
        raise BadFile(f"{quote(path.name, 300)} is no name for a scene. {remedy}")
    with suppress(GeomError, OSError):  # What cannot be read may still be replaced.
        old = contents(path) if path.is_file() else b""
    if suffix == ".zip":
        return writing.write_whole(path, zipped_over(old, scene))
    file = path.parent.resolve() / path.name
    keep = partial(writing.keep_in, file.with_name(f"{file.stem}-files"))
    whole = with_held_files_kept(scene, keep)
    return writing.write_whole(path, saved_over(file, old, as_mapping(whole, file.parent)))


def zipped_over(
    old: bytes, scene: Scene, *, is_its_own: bool = False, old_ids: Mapping[str, str] = {}
) -> bytes:
    """A zip keeps its comments and its other files, unless it is plainly of another scene."""
    files, name = _kept(old, scene, is_its_own) if is_zipfile(BytesIO(old)) else ({}, _USUAL_NAME)
    text = files.setdefault(name, b"")
    copies = {file: HeldFile(files, path) for file, path in copy_files(scene, files).items()}
    file = HeldFile(files, name)
    new = with_new_ids(as_mapping(with_copies(scene, copies), file.parent), old_ids)
    return zipped(files | {name: (updated if is_its_own else saved_over)(file, text, new)})


def _kept(old: bytes, scene: Scene, is_its_own: bool) -> tuple[dict[str, bytes], str]:
    """Its files, less those that only its scene named; and the path of its scene file."""
    files, name = dict(zip_files := ZipFiles(old)), _USUAL_NAME
    with suppress(GeomError):
        file = zip_files.scene_file()
        old_scene = meaning_of(parsing.mapping(document_of(file, files[file.path]).data), file)
        if not (is_its_own or is_same_scene(old_scene, as_mapping(scene, None))):
            return {}, name
        name = file.path if is_its_own or items_of(old_scene) or file.suffix != ".json" else name
        if sum(path.lower().endswith(SCENE_SUFFIXES) for path in files) == 1:
            named = files_named(load_file(file, files[file.path], name))
            files = {p: files[p] for p in files if HeldFile(files, p) not in named}
    return files, name


def _is_path(value: Any) -> bool:
    try:
        return b"\0" not in os.fsencode(Path(value))
    except (TypeError, UnicodeError):
        return False
