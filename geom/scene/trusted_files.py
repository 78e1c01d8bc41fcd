"""Lets a caller name, besides the files within the fence, those that the user's own scene names."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from geom.core.errors import inside
from geom.core.parsing import IN_PYTHON, Form, Origin, folded
from geom.meshes.assets import FENCE, AllowedFolder
from geom.meshes.files import CONVENTIONS
from geom.scene.item import ItemForm
from geom.scene.models.figures import Figure
from geom.scene.scene import Scene
from geom.scene.solids.heightmap import Heightmap
from geom.scene.solids.mesh_file import MeshFile

Trusted = Collection[Path]

_WITH_A_FILE: dict[str, type[Form]] = {"mesh": MeshFile, "heightmap": Heightmap, "figure": Figure}


def files_of(scene: Scene) -> frozenset[Path]:
    forms = [item.form for items in (scene.terrain, scene.models) for item in items.values()]
    # Loading never opens a mat, so a caller could save a glTF as one to have it trusted.
    mats = [scene.mat] if scene.mat and scene.mat.suffix.lower() not in CONVENTIONS else []
    return frozenset([*mats, *(solid.file for solid in _solids(forms))])


def base_folder() -> Path:
    """The folder that paths are relative to."""
    fence = FENCE.get()
    return fence.folder if fence and fence.folder else Path.cwd()


def trusted_path(name: object, trusted: Trusted) -> Path | None:
    """The trusted file that a name stands for, if any. It looks at nothing on disk."""
    if not (trusted and isinstance(name, str)):
        return None
    path = Path(os.path.normpath(base_folder() / name.strip().replace("\\", "/")))
    return path if path in trusted else None


def with_trusted_read(item: Any, trusted: Trusted, origin: Origin = IN_PYTHON) -> Any:
    """An item's fields, with each solid that names a trusted file already read. Whatever is left
    for the item's form to read meets the fence."""
    if not (trusted and isinstance(item, Mapping)):
        return item
    fields = dict(item)
    for key, value in item.items():
        if (form := _WITH_A_FILE.get(folded(key))) and isinstance(value, str | Mapping):
            given = {"file": value} if isinstance(value, str) else value
            if path := trusted_path(given.get("file"), trusted):
                with unfenced(), inside(folded(key)):
                    fields[key] = form.read({**given, "file": path}, origin)
    return fields


@contextmanager
def trusting(forms: Iterable[ItemForm], trusted: Trusted) -> Iterator[None]:
    """For building items that have been read. A trusted glTF may refer to files beside it, so the
    fence is lifted, but only after every other solid has been built within it."""
    for solid in _solids(forms) if trusted else ():
        if solid.file not in trusted:
            solid.shape()
    with _within(None if trusted else FENCE.get()):
        yield


@contextmanager
def unfenced() -> Iterator[None]:
    with _within(None):
        yield


@contextmanager
def _within(fence: AllowedFolder | None) -> Iterator[None]:
    token = FENCE.set(fence)
    try:
        yield
    finally:
        FENCE.reset(token)


def _solids(forms: Iterable[ItemForm]) -> list[MeshFile | Heightmap]:
    return [solid for form in forms for key in _WITH_A_FILE if (solid := vars(form).get(key))]
