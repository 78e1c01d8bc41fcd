"""A starter scene with every mesh in a folder laid out in rows."""

import math
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from geom.core import limits
from geom.core.errors import BadFile, GeomError
from geom.formats.importing import kits
from geom.formats.importing.draft import Draft
from geom.meshes.files import CONVENTIONS

_COMPANIONS = (".bin", ".mtl", ".png", ".jpg", ".jpeg")
_GAP = 1
_LEAST_TABLE = 36


def draft(source: Path) -> Draft:
    scene, plans = Draft(source.resolve().name), []
    files = _measured(source, scene)
    if not files:
        remedy = " ".join(scene.notes()) or f"Give one with {', '.join(CONVENTIONS)} files."
        raise BadFile(f"this folder has no mesh that can be read. {remedy}")
    scene.assumed.append("every piece is of kind hard, with its format's usual unit and up axis.")
    readings = kits.readings(files)
    for file, (fields, size, guess) in zip(files, readings, strict=True):
        mesh = {"file": file.path.absolute(), **fields}
        scene.terrain.append({"id": (id := scene.new_id(_composed(file.path.stem))), "mesh": mesh})
        scene.comments[id] = "{:.3g} x {:.3g} x {:.3g} in".format(*size) + (guess and f", {guess}")
        plans.append((math.ceil(size[0]) + _GAP, math.ceil(size[1]) + _GAP))
        if guess:
            scene.assumed.append(f"{file.path.relative_to(source).as_posix()} is {guess}.")
    _lay_out(scene, plans)
    return scene


def _measured(source: Path, scene: Draft) -> list[kits.Measured]:
    files = []
    for path in _mesh_files(source, scene):
        try:
            files.append(kits.Measured.read(path))
        except GeomError as error:
            scene.skip(path.relative_to(source).as_posix(), error.problem)
    return files


def _mesh_files(source: Path, scene: Draft) -> list[Path]:
    meshes = []
    for path in _files(source, scene):
        if path.suffix.lower() in CONVENTIONS:
            meshes.append(path)
            limits.check(len(meshes), limits.PIECES, "meshes", "Give a smaller folder.")
        elif path.suffix.lower() not in _COMPANIONS:
            scene.skip(path.relative_to(source).as_posix(), "not a kind of mesh that geom reads.")
    return meshes


def _files(folder: Path, scene: Draft) -> Iterator[Path]:
    """The files in a folder and its subfolders, except hidden ones."""
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError as error:
        scene.skip(str(folder), f"cannot read it: {error.strerror}.")
        return
    for path in sorted(paths, key=lambda path: _composed(path.name)):
        if path.is_dir() and not path.is_symlink():
            yield from _files(path, scene)
        else:
            yield path


def _composed(name: str) -> str:
    """The same text on every system. macOS may split a letter from its accent, and on Windows
    paths themselves sort without regard to case."""
    return unicodedata.normalize("NFC", name)


def _lay_out(scene: Draft, plans: list[tuple[int, int]]) -> None:
    """In rows from the south-west, with the small in front, on a table that is about square."""
    square = math.isqrt(sum(length * width for length, width in plans))
    side = max(_LEAST_TABLE, square, *(length + _GAP for length, _ in plans))
    x = y = top = 0
    for i in sorted(range(len(plans)), key=lambda i: plans[i][1]):
        length, width = plans[i]
        if x + length + _GAP > side:
            x, y = 0, top
        scene.terrain[i]["at"] = [x + (length + _GAP) / 2, y + (width + _GAP) / 2]
        x, top = x + length, max(top, y + width)
    scene.table = [side, max(_LEAST_TABLE, top + _GAP)]
