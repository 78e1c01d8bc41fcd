"""Saves a scene: as a scene file, as a zip that also holds its other files, or as a model."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from geom.core.errors import BadFile, GeomError, quote
from geom.core.held_files import HeldFile
from geom.formats import writing
from geom.formats.overwriting import is_same_scene, saved_over
from geom.formats.scene_file import as_mapping, contents, load_file
from geom.formats.zips import ZipFiles, zipped
from geom.meshes.files import self_contained, side_files
from geom.scene.exporting import as_glb
from geom.scene.named_files import copy_files, files_named, with_copies
from geom.scene.scene import Scene, packed_scene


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
    with suppress(GeomError, OSError):  # What cannot be read may still be replaced.
        old = contents(path) if path.is_file() else b""
    if suffix == ".zip":
        return writing.write_whole(path, zipped_over(old, scene))
    file = path.parent.resolve() / path.name
    new = as_mapping(with_files_beside(scene, file), file.parent)
    return writing.write_whole(path, saved_over(file, old, new))


def with_files_beside(scene: Scene, path: Path) -> Scene:
    """Write the files that it holds in memory to a folder beside its own, and name those."""
    held = (file for file in files_named(scene) if isinstance(file, HeldFile))
    folder = path.with_name(f"{path.stem}-files")
    return with_copies(scene, {f: writing.keep_in(folder, f.name, self_contained(f)) for f in held})


def zipped_over(old: bytes, scene: Scene) -> bytes:
    """A zip of an earlier state of the scene keeps its comments, and any other files in it."""
    files, name = {"scene.yaml": b""}, "scene.yaml"
    with suppress(GeomError):
        file = (zip_files := ZipFiles(old)).scene_file()
        before = load_file(file, file.read_bytes(), file.name)
        if is_same_scene(as_mapping(before, None), as_mapping(scene, None)):
            named = {f for each in files_named(before) for f in (each, *side_files(each))}
            others = (f for f in map(partial(HeldFile, zip_files), zip_files) if f not in named)
            files, name = {f.path: f.read_bytes() for f in others}, file.path
    copies = {file: HeldFile(files, path) for file, path in copy_files(scene, files).items()}
    file = HeldFile(files, name)
    new = as_mapping(with_copies(scene, copies), file.parent)
    return zipped(files | {name: saved_over(file, files[name], new)})


def _is_path(value: Any) -> bool:
    try:
        return b"\0" not in os.fsencode(Path(value))
    except (TypeError, UnicodeError):
        return False
