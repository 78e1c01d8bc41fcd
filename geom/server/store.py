"""The scenes that callers have stored, in memory."""

import functools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple
from weakref import WeakValueDictionary

from geom.core import limits, parsing, stopping
from geom.core.errors import BadValue, NameTaken, Stale, StoreFull, UnknownScene, quote
from geom.formats.scene_file import bundled, load
from geom.scene.scene import Scene

_LONGEST_ID = 200
_PATIENCE = 0.1
"""Seconds for which a writer waits its turn, before it checks that it is still wanted."""


class Stored(NamedTuple):
    scene: Scene
    revision: int
    """One more after each write. A bundled table's is 0."""


class Store:
    """Scenes never change, so a reader needs no lock, and always holds one whole state. Those who
    write to one scene take turns."""

    def __init__(self) -> None:
        self._scenes: dict[str, Stored] = {}
        self._turns: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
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

    def put(self, name: str, scene: Scene) -> tuple[Stored, bool]:
        """Also whether its name is new."""
        with self._turn(name), self._lock:
            old = self._scenes.get(name)
            if not old and len(self._scenes) >= limits.STORED_SCENES:
                raise StoreFull(f"{limits.STORED_SCENES} scenes are stored already. DELETE one.")
            revision = old.revision + 1 if old else self._first_revision
            new = self._scenes[name] = Stored(scene, revision)
        return new, not old

    def change(
        self, name: str, edit: Callable[[Scene], Scene], expected: int | None = None
    ) -> tuple[Stored, Stored]:
        """Give it as it was, and as it is."""
        with self._turn(name):
            old = self.get(name)
            if expected not in (None, old.revision):
                problem = f"{quote(name)} is at revision {old.revision}, not {expected}"
                raise Stale(f"{problem}. Read it again, and send the change anew.", "revision")
            new = self._scenes[name] = Stored(edit(old.scene), old.revision + 1)
        return old, new

    def delete(self, name: str) -> None:
        with self._turn(name), self._lock:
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
    def _turn(self, name: str) -> Iterator[None]:
        self.check_name(name)
        with self._lock:
            turn = self._turns.setdefault(name, threading.Semaphore())
        while not turn.acquire(timeout=_PATIENCE):
            stopping.check()
        try:
            yield
        finally:
            turn.release()
        for followed, tell in self._followers.copy():
            if followed == name:
                tell()
