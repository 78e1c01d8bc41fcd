"""The file that a stored scene came from, whose comments, anchors and units it is written with."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from geom.core.errors import GeomError
from geom.core.held_files import HeldFile
from geom.formats.documents import Document, decode
from geom.formats.matching import unit_of, with_new_ids
from geom.formats.rewriting import updated
from geom.formats.saving import zipped_over
from geom.formats.scene_file import as_mapping, load_zip
from geom.formats.zips import ZipFiles, is_zip, zipped
from geom.scene.named_files import copy_files, files_held, files_named, with_copies
from geom.scene.scene import Scene
from geom.scene.trusted_files import unfenced

OldIds = Mapping[str, str]
"""What each item that has been renamed is called in the source."""


@dataclass(frozen=True, eq=False)
class Source:
    """A scene is always written from the file as it was read, so an item that was deleted and saved
    gets its comments back when that is undone."""

    content: bytes = b""
    """A scene file or a zip. With none, the scene is written afresh."""
    is_own: bool = False
    """Whether it was read from the file that `geom table` opened."""
    scene: Scene | None = None
    """As it was opened, if the player can open that again."""

    @cached_property
    def digest(self) -> str:
        return digest_of_bytes(self.content)

    @cached_property
    def held(self) -> frozenset[HeldFile]:
        """The files that a zip's scene names."""
        scene = load_zip(self.content, "the zip") if is_zip(self.content) else None
        return frozenset(files_held(scene) if scene else ())

    @cached_property
    def unit(self) -> str:
        return unit_of(self._document.data or {})

    def as_text(self, scene: Scene, old_ids: OldIds, folder: Path | None, name: str = "") -> bytes:
        """A scene file in that folder. Its name may ask for JSON or YAML."""
        file = (folder or Path()) / (name or self._name)
        is_like = self.is_own or (file.suffix.lower() == ".json") == self._name.endswith(".json")
        with unfenced():
            new = with_new_ids(as_mapping(scene, folder), old_ids)
            return updated(file, self._text if is_like else b"", new)

    def as_zip(self, scene: Scene, old_ids: OldIds, folder: Path | None) -> bytes:
        old = self.content if is_zip(self.content) else zipped({self._name: self.content})
        with unfenced():
            whole = holding_its_files(scene, folder)
            return zipped_over(old, whole, is_its_own=True, old_ids=old_ids)

    def as_file(
        self, scene: Scene, old_ids: OldIds, folder: Path | None, *, wants_zip: bool
    ) -> bytes:
        """Work must still be had, even if the comments cannot be kept."""
        write = Source.as_zip if wants_zip else Source.as_text
        with suppress(GeomError):
            return write(self, scene, old_ids, folder)
        return write(Source(), scene, {}, folder)

    @cached_property
    def _text(self) -> bytes:
        content = self.content
        return ZipFiles(content).scene_file().read_bytes() if is_zip(content) else content

    @cached_property
    def _document(self) -> Document:
        return Document(decode(self._text), is_json=False)

    @property
    def _name(self) -> str:
        return "scene.json" if self._document.data and not self._document.root else "scene.yaml"


def digest_of_bytes(content: bytes | None) -> str:
    return hashlib.sha256(content or b"").hexdigest()[:24]


def holding_its_files(scene: Scene, folder: Path | None) -> Scene:
    """The same scene, needing nothing on disk. A file within the folder keeps its path."""
    on_disk = [file for file in files_named(scene) if isinstance(file, Path)]
    contents: dict[str, bytes] = {}
    with unfenced():
        paths = copy_files(scene, contents) if on_disk else {}

    def held(file: Path) -> HeldFile:
        is_within = folder and file.is_relative_to(folder)
        path = file.relative_to(folder).as_posix() if folder and is_within else paths[file]
        return HeldFile({path: contents[paths[file]]}, path)

    return with_copies(scene, {file: held(file) for file in on_disk})
