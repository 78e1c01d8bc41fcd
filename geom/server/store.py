"""The scenes that callers have stored, in memory."""

import functools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from geom.core import limits, parsing
from geom.core.errors import BadValue, NameTaken, Stale, StoreFull, UnknownScene, quote
from geom.formats.scene_file import bundled, load
from geom.scene.packed.packed_scene import PackedScene
from geom.scene.scene import Scene, form_of, packed_scene

UNDO_STEPS = 100
_LONGEST_ID = 200


class Stored(NamedTuple):
    scene: Scene
    revision: int
    """One more after each write. A bundled table's is 0."""
    past: tuple[Scene, ...] = ()
    future: tuple[Scene, ...] = ()
    """What undo and redo would bring back, the next one last."""

    def followed_by(self, scene: Scene) -> "Stored":
        """A write that changes nothing leaves nothing to undo."""
        if is_same(scene, self.scene):
            return self._replace(scene=scene, revision=self.revision + 1)
        return Stored(scene, self.revision + 1, (*self.past, _lean(self.scene))[-UNDO_STEPS:])

    def undone(self) -> "Stored":
        if not self.past:
            raise BadValue("there is nothing to undo. See can_undo before asking.")
        future = *self.future, _lean(self.scene)
        return Stored(self.past[-1], self.revision + 1, self.past[:-1], future)

    def redone(self) -> "Stored":
        if not self.future:
            raise BadValue("there is nothing to redo. See can_redo before asking.")
        past = *self.past, _lean(self.scene)
        return Stored(self.future[-1], self.revision + 1, past, self.future[:-1])


def is_same(a: Scene, b: Scene) -> bool:
    return a is b or vars(form_of(a)) == vars(form_of(b))


def _lean(scene: Scene) -> Scene:
    """The scene without what its questions have cached."""
    packed = packed_scene(scene)
    return scene._with(_packed=PackedScene(packed.terrain, packed.listed, packed.regions))


class Store:
    """Scenes never change, so a reader needs no lock, and always holds one whole state. Those who
    write to one scene must take turns, as they do in its lane."""

    def __init__(self) -> None:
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

    def put(self, name: str, scene: Scene) -> tuple[Stored, bool]:
        """Also whether its name is new."""
        with self._writing(name), self._lock:
            old = self._scenes.get(name)
            if not old and len(self._scenes) >= limits.STORED_SCENES:
                raise StoreFull(f"{limits.STORED_SCENES} scenes are stored already. DELETE one.")
            new = old.followed_by(scene) if old else Stored(scene, self._first_revision)
            self._scenes[name] = new
        return new, not old

    def step(
        self, name: str, step: Callable[[Stored], Stored], expected: int | None = None
    ) -> tuple[Stored, Stored]:
        """Give it as it was, and as it is."""
        with self._writing(name):
            old = self.get(name)
            if expected not in (None, old.revision):
                problem = f"{quote(name)} is at revision {old.revision}, not {expected}"
                raise Stale(f"{problem}. Read it again, and send the change anew.", "revision")
            new = self._scenes[name] = step(old)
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
