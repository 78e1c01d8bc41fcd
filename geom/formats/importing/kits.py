"""Chooses one unit for a kit, which is all of a folder's meshes in one format."""

import statistics
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from geom.meshes.files import CONVENTIONS
from geom.rays.shapes import Floats
from geom.scene.solids.mesh_file import SHORTEST, TALLEST, MeshFile

_LONGEST = 72.0
_FITTED = 4.0


class Measured(NamedTuple):
    path: Path
    usual: Floats
    """Its size in inches, if it is in its format's usual unit."""
    raw: Floats
    """Its size in the file's own numbers."""

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path, _size(path, scale=1), _size(path, units="in"))


class Reading(NamedTuple):
    fields: dict[str, Any]
    """Of the piece's `mesh`, besides `file`."""
    size: Floats
    guess: str


def readings(files: list[Measured]) -> list[Reading]:
    """How to read each file, in order."""
    kits: dict[object, list[Measured]] = {}
    for file in files:
        kits.setdefault(CONVENTIONS[file.path.suffix.lower()], []).append(file)
    found: dict[Path, Reading] = {}
    for kit in kits.values():
        found |= {file.path: each for file, each in zip(kit, _in_one_unit(kit), strict=True)}
    return [_checked(found[file.path]) for file in files]


def _in_one_unit(kit: list[Measured]) -> list[Reading]:
    """The usual unit if it suits half of them, or else the better of that and inches. If neither
    gives any a likely size, one scale."""
    usual = [Reading({}, file.usual, "") for file in kit]
    inches = [Reading({"units": "in"}, file.raw, "read in inches") for file in kit]
    best = usual if 2 * _count_likely(usual) >= len(kit) else max(usual, inches, key=_count_likely)
    if _count_likely(best):
        return best
    scale = float(f"{_FITTED / statistics.median(file.raw.max() for file in kit):.3g}")
    fields, guess = {"units": "in", "scale": scale}, f"read in units of {scale:g} in"
    return [Reading(fields, file.raw * scale, guess) for file in kit]


def _checked(reading: Reading) -> Reading:
    """A small piece stays in proportion. One that is too large for a table is fitted."""
    fields, size, _ = reading
    if size.max() < SHORTEST:
        return Reading(fields or {"scale": 1}, size, "tiny, but read like the rest of its kit")
    if _is_likely(size):
        return reading
    fit = {("length", "width", "height")[size.argmax()]: _FITTED}
    return Reading({"fit": fit}, size * _FITTED / size.max(), f"fitted to {_FITTED:g} in")


def _size(path: Path, **fields: object) -> Floats:
    low, high = MeshFile.read({"file": path.absolute(), **fields}).shape().bounds
    return np.asarray(high - low)


def _count_likely(kit: list[Reading]) -> int:
    return sum(_is_likely(each.size) for each in kit)


def _is_likely(size: Floats) -> bool:
    return bool(SHORTEST <= size.max() <= _LONGEST and size[2] <= TALLEST)
