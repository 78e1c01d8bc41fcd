"""Compiled kernels on disk: one file each, named by a hash of all that it was made from.

So checkouts and processes can share a folder, and a file is never stale, only unused.
"""

import functools
import hashlib
import os
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

MOST_FILES = 500
"""Beyond this many, those unused for longest are deleted."""

_ROOT = str(Path(__file__).parents[2])
_FROM = re.compile(rb"from (geom\b[\w.]*) import (\([^)]*\)|.*)")
_IMPORT = re.compile(rb"import (geom\b[\w.]*)")


@functools.cache
def fingerprint(file: str) -> str:
    """A hash of a source file and of every geom module that it imports, directly or not.

    Numba looks only at the kernel's own file, and would miss an edit to a step in another.
    """
    digests, waiting = {}, {file}
    while waiting:
        source = waiting.pop()
        digests[source], imported = _scan(source)
        waiting |= imported - digests.keys()
    return hashlib.sha256(b"".join(sorted(digests.values()))).hexdigest()


@functools.cache
def _scan(file: str) -> tuple[bytes, set[str]]:
    """A file's hash, and the files that it imports. Parsing it would slow every start."""
    source = Path(file).read_bytes()
    modules = _IMPORT.findall(source)
    for module, names in _FROM.findall(source):
        modules.append(module)
        if _file_of(module).endswith("__init__.py"):
            modules += [module + b"." + name for name in re.findall(rb"\w+", names)]
    return hashlib.sha256(source).digest(), set(map(_file_of, modules)) - {""}


@functools.cache
def _file_of(module: bytes) -> str:
    """Empty if there is no such module."""
    stem = f"{_ROOT}/{module.decode().replace('.', '/')}"
    found = filter(os.path.exists, (f"{stem}.py", f"{stem}/__init__.py"))
    return next(map(os.path.normpath, found), "")


def load(name: str) -> bytes | None:
    """None if it is missing or damaged. Damaged machine code would crash the process."""
    with suppress(OSError):
        stored = (path := _folder() / f"{name}.kernel").read_bytes()
        if stored[:32] == hashlib.sha256(content := stored[32:]).digest():
            with suppress(OSError):
                os.utime(path)
            return content
    return None


def save(name: str, content: bytes) -> None:
    """Write under another name first, so that no reader sees half a file. Failure is harmless."""
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
        draft = _folder() / f"{os.urandom(8).hex()}.kernel"
        draft.write_bytes(hashlib.sha256(content).digest() + content)
        draft.replace(_folder() / f"{name}.kernel")
        for path in sorted(_folder().glob("*.kernel"), key=os.path.getmtime)[:-MOST_FILES]:
            path.unlink()


@functools.cache
def announce_compile() -> None:
    try:
        _folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=_folder()).close()
        outlook = "This happens once."
    except OSError:
        outlook = f"Cannot keep them in {_folder()}: set GEOM_CACHE_DIR so that this happens once."
    print(f"geom: compiling kernels for this processor. {outlook}", file=sys.stderr, flush=True)


@functools.cache
def _folder() -> Path:
    """A user with no home gets no cache: in a shared folder, others could plant code to load."""
    if chosen := os.environ.get("GEOM_CACHE_DIR"):
        return Path(chosen)
    with suppress(RuntimeError):
        if (folder := Path(platformdirs.user_cache_dir("geom", appauthor=False))).is_absolute():
            return folder
    return Path(os.devnull)
