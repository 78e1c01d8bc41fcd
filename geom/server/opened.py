"""The scene that `geom table` was started on, and the one file that it may save."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

from geom.core import parsing
from geom.core.errors import BadFile, GeomError, quote
from geom.core.held_files import AnyFile
from geom.formats.rewriting import updated
from geom.formats.saving import zipped_over
from geom.formats.scene_file import SUFFIXES, as_mapping, bundled, contents, load
from geom.formats.writing import write_whole
from geom.scene.scene import Scene
from geom.scene.trusted_files import files_of, unfenced
from geom.server.store import is_same

OPENED_ID = "table"


class ChangedOnDisk(GeomError):
    code = "changed-on-disk"


class Opened:
    """Its callers take turns, in the scene's lane."""

    path: Path | None
    """None for an empty table or a bundled one, which cannot be saved."""
    folder: Path
    """Paths in scenes are relative to it, and uploads go in a folder within it."""
    scene: Scene
    """As it was read."""
    trusted: frozenset[AnyFile] = frozenset()

    def __init__(self, source: str | None) -> None:
        self.path = _path_of(source)
        self.is_zip = bool(self.path and self.path.suffix.lower() == ".zip")
        self._saved: Scene | None = None
        if self.path:
            self.folder = self.path.parent
            self.read()
        else:
            self.folder = platformdirs.user_data_path("geom", appauthor=False).resolve()
            self.scene = load(bundled()[parsing.folded(source)] if source else {})
            self.trusted = files_of(self.scene)

    def read(self, prepare: Callable[[Scene], Scene] = lambda scene: scene) -> Scene:
        """A missing or blank file is an empty table. If `prepare` fails, nothing has changed."""
        assert self.path
        content = self._content()
        with unfenced():
            has_scene = bool(content and content.strip())
            scene = prepare(load(self.path if has_scene else {}))
        if self._content() != content:
            raise ChangedOnDisk(f"{self._name} changed while it was being read. Try again.")
        self._as_read = content or b""
        self.scene, self._saved, self._on_disk = scene, scene if has_scene else None, content
        self.trusted |= files_of(scene)
        return scene

    def is_saved(self, scene: Scene) -> bool:
        return self._saved is not None and is_same(scene, self._saved)

    def content_for(self, scene: Scene) -> bytes:
        """It is always made from the file as it was read, so an item that was deleted and saved
        gets its comments back when that is undone."""
        assert self.path
        with unfenced():
            if self.is_zip:
                return zipped_over(self._as_read, scene, is_its_own=True)
            return updated(self.path, self._as_read, as_mapping(scene, self.folder))

    def save(self, scene: Scene, *, overwrite: bool) -> None:
        assert self.path
        content, on_disk = self.content_for(scene), self._content()
        if on_disk not in (self._on_disk, content, None) and not overwrite:
            remedy = "Revert to read it again, or save with overwrite to replace it."
            raise ChangedOnDisk(f"{self._name} has been changed by something else. {remedy}")
        if on_disk != content:
            if on_disk is not None and not os.access(self.path, os.W_OK):
                raise BadFile(f"{self._name} is read-only. Allow writing, or download the scene.")
            write_whole(self.path, content)
        self._saved, self._on_disk = scene, content

    @property
    def _name(self) -> str:
        return quote(self.path and self.path.name, 300)

    def _content(self) -> bytes | None:
        assert self.path
        return contents(self.path) if os.path.exists(self.path) else None


def _path_of(source: str | None) -> Path | None:
    if not source or (parsing.folded(source) in bundled() and not os.path.isfile(source)):
        return None
    path = Path(source)
    if not os.path.isfile(source):
        if os.path.isdir(path) or path.suffix.lower() not in SUFFIXES:
            try:
                load(source)
            except BadFile as error:
                error.problem += " To start a new file, end its name in .yaml."
                raise
        if os.path.exists(path):
            raise BadFile(f"{quote(source, 300)} is not a plain file. Name a scene file.")
        if not os.path.isdir(path.parent):
            raise BadFile(f"there is no folder {quote(str(path.parent), 300)}. Make it first.")
    return path.parent.resolve() / path.name
