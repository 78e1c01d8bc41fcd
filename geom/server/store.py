"""The scenes that callers have stored, in memory."""

import functools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from geom.core import limits, parsing
from geom.core.errors import BadValue, NameTaken, Stale, StoreFull, UnknownScene, quote
from geom.formats.scene_file import bundled, load
from geom.scene.scene import Scene
from geom.server.history import Editor, Stored
from geom.server.source_files import Source

_LONGEST_ID = 200


class Store:
    """Scenes never change, so a reader needs no lock, and always holds one whole state. Those who
    write to one scene must take turns, as they do in its lane."""

    def __init__(self, keep: Callable[[str, Stored], None]) -> None:
        """`keep` is given each change to a stored scene, before any reader can see it."""
        self._keep = keep
        self._scenes: dict[str, Stored] = {}
        self._followers: list[tuple[str, Callable[[], object]]] = []
        self._lock = threading.Lock()  # Held only for a moment.
        self._first_revision = 1  # Above any deleted scene's, so that an id never has one twice.
        self._bundled = bundled()
        self._load = functools.cache(load)

    def names(self) -> dict[str, list[str]]:
        return {"bundled": list(self._bundled), "stored": list(self._scenes)}

    def get(self, name: str) -> Stored:
        if stored := self._scenes.get(name):
            return stored
        if path := self._bundled.get(parsing.folded(name)):
            return Stored(self._load(path), 0)
        remedy = "Store it with PUT /scenes/{id}; a restart forgets them all."
        raise UnknownScene(f"there is no scene {quote(name)}. {remedy}")

    def put(
        self, name: str, scene: Scene, editor: Editor = None, source: Source | None = None
    ) -> tuple[Stored, bool]:
        """Also whether its name is new."""
        if name in self._scenes:
            return self.step(name, lambda old: old.followed_by(scene, editor, source))[1], False
        with self._writing(name), self._lock:
            if len(self._scenes) >= limits.STORED_SCENES:
                raise StoreFull(f"{limits.STORED_SCENES} scenes are stored already. DELETE one.")
            new = self._scenes[name] = Stored(scene, self._first_revision, source or Source())
        self._keep(name, new)
        return new, True

    def step(
        self, name: str, step: Callable[[Stored], Stored], expected: int | None = None
    ) -> tuple[Stored, Stored]:
        """Give it as it was, and as it is."""
        with self._writing(name):
            old = self.get(name)
            if expected not in (None, old.revision):
                problem = f"{quote(name)} is at revision {old.revision}, not {expected}"
                raise Stale(f"{problem}. Read it again, and send the change anew.", "revision")
            self._keep(name, new := step(old))
            self._scenes[name] = new
        return old, new

    def delete(self, name: str) -> None:
        with self._writing(name), self._lock:
            self._first_revision = max(self._first_revision, self.get(name).revision + 1)
            del self._scenes[name]

    @contextmanager
    def following(self, name: str, tell: Callable[[], object]) -> Iterator[None]:
        """During the block, whichever thread writes to the scene then calls `tell`."""
        self._followers.append(follower := (name, tell))
        try:
            yield
        finally:
            self._followers.remove(follower)

    def check_name(self, name: str) -> None:
        if parsing.folded(name) in self._bundled:
            raise NameTaken(f"{quote(name)} is a bundled table. Store a copy under another id.")
        if len(name) > _LONGEST_ID:
            raise BadValue(f"the id {quote(name)} is over {_LONGEST_ID} characters. Shorten it.")

    @contextmanager
    def _writing(self, name: str) -> Iterator[None]:
        self.check_name(name)
        yield
        for followed, tell in self._followers.copy():
            if followed == name:
                tell()
