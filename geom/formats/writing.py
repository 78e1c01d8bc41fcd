"""Writes plain data as JSON, and files whole or not at all."""

import json
import os
import re
import secrets
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from geom.core.errors import BadFile, quote
from geom.formats.yaml_text import is_listing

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
    target = Path(os.path.realpath(path))
    _clear_drafts(target.parent)
    try:
        while not _swap_in(target, content):
            pass
    except OSError as error:
        problem = f"cannot write {quote(str(path), 300)}: {error.strerror}"
        raise BadFile(f"{problem}. Choose a folder that exists and can be written.") from None


def _swap_in(target: Path, content: bytes) -> bool:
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
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except FileNotFoundError:
        if os.path.exists(draft):
            raise
        return False
    finally:
        with suppress(OSError):
            draft.unlink()
    return True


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
