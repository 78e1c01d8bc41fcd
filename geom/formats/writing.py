"""Writes plain data as JSON, and files whole or not at all."""

import json
import os
import re
import secrets
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from geom.core.errors import BadFile, quote
from geom.formats.yaml_text import is_listing
from geom.scene.named_files import numbered

_DRAFT = re.compile(r"\.geom-[0-9a-f]{12}\.tmp")


def as_json(data: dict[str, Any]) -> str:
    """With each item of a list of mappings on its own line."""

    def entry(value: Any) -> str:
        if not is_listing(value):
            return json.dumps(value)
        return "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"

    return "{\n" + ",\n".join(f'  "{key}": {entry(value)}' for key, value in data.items()) + "\n}\n"


def write_whole(path: Path, content: bytes) -> None:
    """Write beside the file, then swap: a failure leaves the old file as it was."""
    try:
        _write(Path(os.path.realpath(path)), content, _replace)
    except OSError as error:
        problem = f"cannot write {quote(str(path), 300)}: {error.strerror}"
        raise BadFile(f"{problem}. Choose a folder that exists and can be written.") from None


def keep_in(folder: Path, name: str, content: bytes, check: Callable[[], object] = bool) -> Path:
    """Under the first like name that is free, in any letter case, or that holds these very bytes.
    A new file appears whole or not at all, and `check` may refuse it."""
    try:
        folder.mkdir(exist_ok=True)
        there, names = {path.name.casefold(): path for path in folder.iterdir()}, numbered(name)
        while old := there.get((name := next(names)).casefold()):
            is_plain = old.is_file() and not old.is_symlink()
            if is_plain and old.stat().st_size == len(content) and old.read_bytes() == content:
                return old
        check()
        _write(folder / name, content, _add)
    except OSError as error:
        problem = f"cannot write in {quote(folder.name)}: {error.strerror}"
        raise BadFile(f"{problem}. Check the folder beside the scene, and try again.") from None
    return folder / name


def _write(target: Path, content: bytes, place: Callable[[Path, Path], None]) -> None:
    _clear_drafts(target.parent)
    while not _write_by_draft(target, content, place):
        pass


def _write_by_draft(target: Path, content: bytes, place: Callable[[Path, Path], None]) -> bool:
    """False if another save cleared the draft away, in a moment when it was not held."""
    draft = target.parent / f".geom-{secrets.token_hex(6)}.tmp"
    file = draft.open("xb")
    try:
        with file:
            with suppress(OSError):  # Some file systems have no locks.
                _hold(file)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        place(draft, target)
    except FileNotFoundError:
        if os.path.exists(draft):
            raise
        return False
    finally:
        with suppress(OSError):
            draft.unlink()
    return True


def _replace(draft: Path, target: Path) -> None:
    if is_there := target.is_file():
        shutil.copymode(target, draft)
    try:
        draft.replace(target)
    except PermissionError:  # Not for the folder, which took the draft. Windows guards open files.
        if not is_there:
            raise
        problem = f"cannot replace {quote(str(target), 300)}: it is in use, or is protected"
        raise BadFile(f"{problem}. Close any program that has it open, and try again.") from None


def _add(draft: Path, target: Path) -> None:
    """Unlike a rename, a link never replaces a file. Some file systems, such as FAT, have none."""
    try:
        os.link(draft, target)
    except OSError:
        if os.path.lexists(target):
            raise
        draft.rename(target)


def _clear_drafts(folder: Path) -> None:
    """Remove what killed saves left. One that is still running holds its draft."""
    with suppress(OSError):
        for draft in folder.glob(".geom-*.tmp"):
            if _DRAFT.fullmatch(draft.name) and draft.is_file():
                with suppress(OSError):
                    with draft.open("rb") as file:
                        _hold(file)
                    draft.unlink()


def _hold(file: IO[bytes]) -> None:
    """Lock a file until it is closed, or fail. Windows never lets an open file be removed."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
