"""Lets a caller name, besides the files within the fence, those that the user's own scene names."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from geom.core.errors import inside
from geom.core.held_files import AnyFile, HeldFile
from geom.core.parsing import IN_PYTHON, Origin, folded
from geom.meshes.assets import FENCE, AllowedFolder
from geom.meshes.files import CONVENTIONS
from geom.scene.item import ItemForm
from geom.scene.named_files import WITH_A_FILE, files_named, solids_in_files
from geom.scene.scene import Scene

Trusted = Collection[AnyFile]


def files_of(scene: Scene) -> frozenset[AnyFile]:
    # Loading never opens a mat, so a caller could save a glTF as one to have it trusted.
    is_suspect = scene.mat and scene.mat.suffix.lower() in CONVENTIONS
    return frozenset(files_named(scene._with(mat=None) if is_suspect else scene))


def with_held(trusted: Trusted, scene: Scene) -> Trusted:
    """And those that a scene holds, which no name on disk could stand for."""
    return {*trusted, *(file for file in files_of(scene) if isinstance(file, HeldFile))}


def base_folder() -> Path:
    """The folder that paths are relative to."""
    fence = FENCE.get()
    return fence.folder if fence and fence.folder else Path.cwd()


def trusted_path(name: object, trusted: Trusted) -> AnyFile | None:
    """The trusted file that a name stands for, if any. It looks at nothing on disk."""
    if not (trusted and isinstance(name, str)):
        return None
    path = Path(os.path.normpath(base_folder() / name.strip().replace("\\", "/")))
    held = (file for file in trusted if isinstance(file, HeldFile) and str(file) == name)
    return path if path in trusted else next(held, None)


def with_trusted_read(item: Any, trusted: Trusted, origin: Origin = IN_PYTHON) -> Any:
    """An item's fields, with each solid that names a trusted file already read. Whatever is left
    for the item's form to read meets the fence."""
    if not (trusted and isinstance(item, Mapping)):
        return item
    fields = dict(item)
    for key, value in item.items():
        if (form := WITH_A_FILE.get(folded(key))) and isinstance(value, str | Mapping):
            given = {"file": value} if isinstance(value, str) else value
            if path := trusted_path(given.get("file"), trusted):
                with unfenced(), inside(folded(key)):
                    fields[key] = form.read({**given, "file": path}, origin)
    return fields


@contextmanager
def trusting(forms: Iterable[ItemForm], trusted: Trusted) -> Iterator[None]:
    """For building items that have been read. A trusted glTF may refer to files beside it, so the
    fence is lifted, but only after every other solid has been built within it."""
    for solid in solids_in_files(forms) if trusted else ():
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
