"""Unsaved work on the table that `geom table` opened, kept on disk so that it outlives the server.

Each table has a folder, in which each run of the server writes one draft. The file that a draft
came from is beside it, and is written only once.
"""

import os
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import pydantic

from geom.core.errors import BadFile, GeomError
from geom.core.held_files import AnyFile, HeldFile
from geom.formats.scene_file import as_mapping, contents
from geom.formats.trusting import load_trusting
from geom.formats.writing import write_whole
from geom.meshes.files import self_contained
from geom.scene.named_files import files_held, with_copies
from geom.scene.scene import Scene
from geom.scene.trusted_files import files_of, unfenced
from geom.server import uploads
from geom.server.history import Stored, is_same
from geom.server.opened import Opened, data_folder
from geom.server.source_files import Source, digest_of_bytes


class UnsavedTable(pydantic.BaseModel):
    id: str
    time: float
    scene: dict[str, Any]
    source: str
    """The digest of the file that it came from, which is also that copy's name."""
    old_ids: dict[str, str]
    is_own: bool
    is_as_opened: bool
    is_downloaded: bool
    base: str
    """The digest of the opened file, as the server last knew it."""
    follows_base: bool
    """Whether saving it over that would need no question."""
    writer: tuple[int, float]
    """The id of the process that wrote it, and when that began."""


class Drafts:
    def __init__(self, opened: Opened, port: int) -> None:
        """A table with no file is known by what it started from, and by its port."""
        self._opened, self._id = opened, secrets.token_hex(8)
        key = opened.path and os.path.realpath(opened.path)
        key = key or f"{opened.bundled} {port or self._id}"
        self._folder = drafts_folder() / digest_of_bytes(os.fsencode(key))
        self._lock, self._is_kept = threading.Lock(), False
        self._uploads: dict[HeldFile, Path] = {}
        self.waiting = sorted(filter(_is_left_over, self._on_disk()), key=lambda d: d.time)
        """Those of earlier runs, until a player restores or discards them."""
        self.trouble: str | None = None
        """Why the last change is in no draft."""

    def keep(self, stored: Stored, *, unless_kept: bool = False) -> None:
        with self._lock:
            if unless_kept and self._is_kept:
                return
            try:
                self._is_kept = not self._opened.starts_as(stored.scene)
                if self._is_kept:
                    self._write(stored)
                else:
                    self._remove(self._id)
                self.trouble = None
            except (OSError, GeomError) as error:
                self.trouble = error.problem if isinstance(error, GeomError) else error.strerror

    def hold_back(self) -> None:
        """From now on, those that wait come back only if a player asks."""
        for draft in self.waiting:
            with suppress(GeomError):
                self._put(draft.model_copy(update={"base": ""}))

    def restored(self, draft: UnsavedTable) -> Stored:
        opened = self._opened
        source = Source(contents(self._folder / draft.source), draft.is_own)
        with unfenced():  # Each of its files has been let in already.
            scene = opened.taking_in(load_trusting(draft.scene, source.held))
        opened.trusted |= files_of(scene)
        if draft.is_as_opened:
            source = Source(source.content, draft.is_own, scene)
        if draft.follows_base and draft.base == opened.digest:
            opened.ancestors.add(source)
        return Stored(
            scene, 0, source, draft.old_ids, downloaded=scene if draft.is_downloaded else None
        )

    def discard(self, draft: UnsavedTable) -> None:
        try:
            self._remove(draft.id)
        except OSError as error:
            raise BadFile(f"the unsaved work cannot be removed: {error.strerror}.") from None
        self.waiting = [each for each in self.waiting if each is not draft]

    def _write(self, stored: Stored) -> None:
        scene, source, opened = stored.scene, stored.source, self._opened
        draft = UnsavedTable(
            id=self._id,
            time=time.time(),
            scene=as_mapping(self._with_uploads(scene, source), None),
            source=source.digest,
            old_ids=dict(stored.old_ids),
            is_own=source.is_own,
            is_as_opened=is_same(scene, source.scene),
            is_downloaded=is_same(scene, stored.downloaded),
            base=opened.digest,
            follows_base=source in opened.ancestors,
            writer=(os.getpid(), psutil.Process().create_time()),
        )
        self._folder.mkdir(parents=True, exist_ok=True)
        if is_new := not (copy := self._folder / source.digest).exists():
            write_whole(copy, source.content)
        self._put(draft)
        if is_new:
            self._tidy()

    def _put(self, draft: UnsavedTable) -> None:
        write_whole(self._folder / f"{draft.id}.json", draft.model_dump_json().encode())

    def _with_uploads(self, scene: Scene, source: Source) -> Scene:
        """A file that the scene holds, and its source does not, is named as an upload."""
        copies: dict[AnyFile, AnyFile] = {}
        for file in [file for file in files_held(scene) if file not in source.held]:
            if not (file in self._uploads and self._uploads[file].exists()):
                content = self_contained(file)
                self._uploads[file] = uploads.keep(self._opened.folder, file.name, content)
            copies[file] = self._uploads[file]
        return with_copies(scene, copies)

    def _remove(self, id: str) -> None:
        if os.path.exists(path := self._folder / f"{id}.json"):
            path.unlink()
            self._tidy()

    def _tidy(self) -> None:
        """Remove the sources that no draft needs, and then the folder if it is empty."""
        needed = {draft.source for draft in self._on_disk()}
        with suppress(OSError):
            for path in self._folder.iterdir():
                if not path.suffix and path.name not in needed:
                    path.unlink()
            self._folder.rmdir()

    def _on_disk(self) -> Iterator[UnsavedTable]:
        for path in self._folder.glob("*.json"):
            with suppress(OSError, pydantic.ValidationError):
                yield UnsavedTable.model_validate_json(path.read_bytes())


def drafts_folder() -> Path:
    """Not within the data folder, whose files a caller may name."""
    return data_folder().with_name("geom-drafts")


def _is_left_over(draft: UnsavedTable) -> bool:
    """Or else another server on the same file is still at work on it."""
    pid, began = draft.writer
    with suppress(psutil.Error):
        writer = psutil.Process(pid)
        is_alive = abs(writer.create_time() - began) < 1 and writer.status() != psutil.STATUS_ZOMBIE
        return pid == os.getpid() or not is_alive
    return True
