"""Files that a scene holds in memory: those of a zip, and meshes that were given as objects."""

import hashlib
import posixpath
import unicodedata
from collections.abc import Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath

from geom.core.errors import BadMesh, quote, suggest
from geom.core.lazy import lazy


class HeldFolder:
    """Some files by their paths, with / between folders; or one folder among those."""

    def __init__(self, files: Mapping[str, bytes], path: str = "") -> None:
        self.files, self.path = files, path
        self._found: dict[str, HeldFile] = {}

    def find(self, name: str) -> "HeldFile":
        """As on Windows, backslashes and letter case make no difference."""
        if name not in self._found:
            self._found[name] = HeldFile(self.files, self._spelt(name))
        return self._found[name]

    def _spelt(self, name: str) -> str:
        typed = PureWindowsPath(name.strip())
        path = posixpath.normpath(posixpath.join(self.path, typed.as_posix()))
        if typed.anchor or path.split("/")[0] == "..":
            raise BadMesh(
                f"{quote(name, 300)} is outside the zip. Put it in, and give its path there."
            )
        if path in self.files:
            return path
        alike = [each for each in self.files if _plain(each) == _plain(path)]
        if len(alike) != 1:
            remedy = suggest(path, self.files, 6)
            raise BadMesh(f"there is no {quote(name, 300)} in the zip. {remedy}")
        return alike[0]


class HeldFile:
    """It has as much of a `Path` as the readers use. Two are equal by their paths and content."""

    def __init__(self, files: Mapping[str, bytes], path: str) -> None:
        self.path, self.parent = path, HeldFolder(files, posixpath.dirname(path))
        self.name, self.suffix = PurePosixPath(path).name, PurePosixPath(path).suffix

    def read_bytes(self) -> bytes:
        return self.parent.files[self.path]

    @lazy
    def digest(self) -> str:
        return hashlib.sha256(self.read_bytes()).hexdigest()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, HeldFile):
            return NotImplemented
        return self.path == other.path and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __str__(self) -> str:
        """A name that no file on disk is likely to have."""
        return f"held-{self.digest[:12]}/{self.name}"

    def __repr__(self) -> str:
        return f"<HeldFile {self.path!r}>"


AnyFile = Path | HeldFile
AnyFolder = Path | HeldFolder


def version_of(file: AnyFile) -> object:
    """It changes when the file does."""
    if isinstance(file, HeldFile):
        return file.digest
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _plain(path: str) -> str:
    """macOS keeps accents apart from their letters."""
    return unicodedata.normalize("NFC", path).casefold()
