"""Finds the files that a scene names, and can confine that search to one folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from geom.core.errors import BadMesh, Forbidden, GeomError, quote, suggest
from geom.core.held_files import AnyFile, AnyFolder, HeldFolder


class AllowedFolder(NamedTuple):
    """Only files under the folder may be read. If it is None, no file may be."""

    folder: Path | None


FENCE: ContextVar[AllowedFolder | None] = ContextVar("fence", default=None)


@contextmanager
def fenced(folder: Path | None) -> Iterator[None]:
    """Within the block, paths are relative to the folder and may not leave it, even by a link."""
    token = FENCE.set(AllowedFolder(folder and folder.resolve()))
    try:
        yield
    finally:
        FENCE.reset(token)


def find(name: str, folder: AnyFolder) -> AnyFile:
    """An existing file. As on Windows, backslashes and letter case make no difference."""
    if isinstance(folder, HeldFolder):
        return folder.find(name)
    fence, typed = FENCE.get(), Path(name.strip().replace("\\", "/"))
    if fence and fence.folder is None:
        raise Forbidden(f"{quote(name)} cannot be read: start the service with --assets FOLDER.")
    if fence and PureWindowsPath(typed).drive:  # Even to look at a share, Windows would log in.
        raise _outside(name)
    path = fence.folder / folder if fence and fence.folder else folder.absolute()
    try:
        for part in typed.parts:
            path = _allowed(path / _spelt(part, path), name)
        if path.is_file():
            return path.parent.resolve() / path.name
    except GeomError:
        raise
    except (OSError, ValueError, RuntimeError):
        pass
    raise BadMesh(f"{quote(name, 300)} is not a file that can be read. Check the path.")


def _spelt(part: str, folder: Path) -> str:
    if os.path.lexists(folder / part) or not folder.is_dir():
        return part
    names = sorted(entry.name for entry in folder.iterdir())
    alike = [name for name in names if name.casefold() == part.casefold()]
    if not alike and PureWindowsPath(part).drive:
        raise BadMesh(f"there is no drive {quote(part)}. Give a path from the scene's folder.")
    if len(alike) != 1:
        where = "that folder" if FENCE.get() else folder
        raise BadMesh(f"there is no {quote(part)} in {where}. {suggest(part, names, 6)}")
    return alike[0]


def _allowed(path: Path, name: str) -> Path:
    """Refuse a path outside the fence. Each step is checked, to hide what exists out there."""
    fence = FENCE.get()
    if fence and fence.folder and not Path(os.path.realpath(path)).is_relative_to(fence.folder):
        raise _outside(name)
    return path


def _outside(name: str) -> Forbidden:
    return Forbidden(f"{quote(name, 300)} is outside the assets folder. Give a path within it.")
