"""A zip that holds a scene file, with the files that it names."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from geom.core import limits
from geom.core.errors import BadFile, quote
from geom.core.held_files import HeldFile
from geom.core.lazy import lazy, without_lazy

SCENE_SUFFIXES = ".yaml", ".yml", ".json"
_AGAIN = "Make or download the zip again."
_UTF8_NAME = 0x800


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\3\4", b"PK\5\6"))


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    _check_size(sum(map(len, files.values())))
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _check_size(count: int) -> None:
    limits.check(count, limits.ZIP_BYTES, "bytes of zip, unpacked,", "Simplify its meshes.")


class ZipFiles(Mapping[str, bytes]):
    """Each is unpacked when it is read, into memory alone."""

    __getstate__ = without_lazy

    def __init__(self, content: bytes) -> None:
        self._content = content
        _check_size(sum(entry.file_size for entry in self._entries.values()))

    def scene_file(self) -> HeldFile:
        """The one that is least deep in folders; or of several, the one named scene."""
        paths = [p for p in map(PurePosixPath, self) if p.suffix.lower() in SCENE_SUFFIXES]
        if not paths:
            raise BadFile("it holds no scene file. Put in a .yaml or a .json.")
        depth = min(len(path.parts) for path in paths)
        paths = [path for path in paths if len(path.parts) == depth]
        for start in "scene.", "scene.yaml":
            paths = [path for path in paths if path.name.lower().startswith(start)] or paths
        if len(paths) > 1:
            names = ", ".join(quote(str(path)) for path in paths[:4])
            raise BadFile(f"it holds several scene files: {names}. Name one scene.yaml.")
        size = self._entries[name := str(paths[0])].file_size
        limits.check(size, limits.SCENE_BYTES, "bytes", "Keep meshes in their own files.")
        return HeldFile(self, name)

    def __getitem__(self, name: str) -> bytes:
        entry = self._entries[name]
        limits.check(entry.file_size, limits.MESH_BYTES, f"bytes in {quote(name)}", "Simplify it.")
        # The other methods unpack all at once, whatever size the zip declares.
        is_plain = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if entry.flag_bits & 1 or not is_plain:
            problem = f"{quote(name)} has a password, or an unusual compression"
            raise BadFile(f"{problem}. Zip it again with neither.")
        try:
            with self._zip.open(entry) as file:
                return file.read(entry.file_size)
        except Exception:  # A damaged file can lead a parser to raise anything.
            raise BadFile(f"{quote(name)} is damaged. {_AGAIN}") from None

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    @lazy
    def _zip(self) -> zipfile.ZipFile:
        try:
            return zipfile.ZipFile(io.BytesIO(self._content))
        except Exception:
            raise BadFile(f"it is cut off, or is not a zip. {_AGAIN}") from None

    @lazy
    def _entries(self) -> dict[str, zipfile.ZipInfo]:
        """Without folders, the shadow files of macOS, and whatever would unpack to outside."""
        paths = ((_path_of(entry), entry) for entry in self._zip.infolist())
        return {
            str(path): entry
            for path, entry in paths
            if path.name and not entry.filename.endswith(("/", "\\"))
            if not (path.name.startswith("._") or path.is_absolute() or ".." in path.parts)
        }


def _path_of(entry: zipfile.ZipInfo) -> PurePosixPath:
    """macOS writes names in UTF-8, and does not say so."""
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))
