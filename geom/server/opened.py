"""The scene that `geom table` was started on, and the one file that it may save."""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Literal
from weakref import WeakSet

import platformdirs

from geom.core import parsing
from geom.core.errors import BadFile, GeomError, quote
from geom.core.held_files import AnyFile, version_of
from geom.formats.scene_file import SUFFIXES, bundled, contents, load
from geom.formats.writing import write_whole
from geom.scene.scene import Scene
from geom.scene.trusted_files import files_of, unfenced
from geom.server.history import Stored, is_same
from geom.server.source_files import Source, digest_of_bytes, holding_its_files

OPENED_ID = "table"

OnDisk = Literal["same", "changed", "missing"]


class ChangedOnDisk(GeomError):
    code = "changed-on-disk"


class Opened:
    """Those who call `read` or `save` take turns, in the scene's lane."""

    path: Path | None
    """None for an empty table or a bundled one, which cannot be saved."""
    folder: Path
    """Paths in scenes are relative to it, and uploads go in a folder within it."""
    scene: Scene
    """As it was last read or saved."""
    source: Source
    trusted: frozenset[AnyFile] = frozenset()
    digest = ""
    """Of the file, as it was last read or saved."""
    ancestors: WeakSet[Source]
    """The sources that led to that. A table from any other would replace it."""

    def __init__(self, source: str | None) -> None:
        self.path, self.ancestors = _path_of(source), WeakSet()
        self.bundled = parsing.folded(source) if source and not self.path else ""
        self.is_zip = bool(self.path and self.path.suffix.lower() == ".zip")
        self._known: bytes | None = None
        self._seen: dict[object, OnDisk] = {}
        self._lock = threading.Lock()  # So that nobody takes a save for another program's change.
        if self.path:
            self.folder = self.path.parent
            self.read()
        else:
            self.folder = data_folder()
            self.scene = load(bundled()[self.bundled] if source else {})
            self.source, self.trusted = Source(scene=self.scene), files_of(self.scene)

    def read(self, prepare: Callable[[Scene], Scene] = lambda scene: scene) -> Scene:
        """A new or blank file is an empty table. If `prepare` fails, nothing has changed."""
        assert self.path
        if (content := self._content()) is None and self._known is not None:
            raise BadFile(f"{self._name} is no longer there. Save the table to make it again.")
        with unfenced():
            scene = prepare(load({} if _is_blank(content) else self.path))
        if self._content() != content:
            raise ChangedOnDisk(f"{self._name} changed while it was being read. Try again.")
        self.source = Source(content or b"", True, scene if _is_blank(content) else None)
        self.trusted |= files_of(scene)
        with self._lock:
            self._know(scene, self.source, content, follows=content == self._known)
        return scene

    def taking_in(self, scene: Scene) -> Scene:
        """A zip's scene holds each file from the moment that it names it."""
        return holding_its_files(scene, self.folder) if self.is_zip else scene

    def starts_as(self, scene: Scene) -> bool:
        """Whether starting again would give this scene, with no draft."""
        return is_same(scene, self.scene) and (not self.path or self.on_disk() == "same")

    def is_saved(self, stored: Stored) -> bool:
        is_its_own = not _is_blank(self._known) and stored.source in self.ancestors
        return is_its_own and self.starts_as(stored.scene)

    def on_disk(self) -> OnDisk:
        """What has become of the file since it was read or saved. It is read only if touched."""
        assert self.path
        with self._lock:
            if (version := version_of(self.path)) not in self._seen:
                try:
                    is_known = self._content() == self._known
                except GeomError:
                    is_known = False
                self._seen = {version: "same" if is_known else "changed" if version else "missing"}
            return self._seen[version]

    def save(self, stored: Stored, *, overwrite: bool, may_replace: bool) -> None:
        """`may_replace` allows a table that did not come from the file as it now is."""
        assert self.path
        scene, source = stored.scene, stored.source
        if self.is_zip:
            content = source.as_zip(scene, stored.old_ids, self.folder)
        else:
            content = source.as_text(scene, stored.old_ids, self.folder, self.path.name)
        on_disk = self._content()
        follows = on_disk == self._known and source in self.ancestors
        is_harmless = follows or on_disk == content or _is_blank(on_disk)
        if not (is_harmless or overwrite or (may_replace and on_disk == self._known)):
            if source.is_own or on_disk != self._known:
                raise ChangedOnDisk(f"{self._name} has changed on disk, so nothing was saved.")
            raise ChangedOnDisk(f"{self._name} holds another table, so nothing was saved.")
        with self._lock:
            if on_disk != content:
                if on_disk is not None and not os.access(self.path, os.W_OK):
                    remedy = "Allow writing, or download the scene."
                    raise BadFile(f"{self._name} is read-only. {remedy}")
                write_whole(self.path, content)
            self._know(scene, source, content, follows=follows)

    def _know(self, scene: Scene, source: Source, content: bytes | None, *, follows: bool) -> None:
        self.scene, self._known, self._seen = scene, content, {}
        self.digest = digest_of_bytes(content)
        self.ancestors = WeakSet([source, *(self.ancestors if follows else ())])

    @property
    def _name(self) -> str:
        return quote(self.path and self.path.name, 300)

    def _content(self) -> bytes | None:
        assert self.path
        return contents(self.path) if os.path.exists(self.path) else None


def data_folder() -> Path:
    return platformdirs.user_data_path("geom", appauthor=False).resolve()


def _is_blank(content: bytes | None) -> bool:
    return not content or content.isspace()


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
