"""The scenes that callers have stored, in memory."""

import functools
import threading
from collections.abc import Callable

from geom.core import limits, parsing
from geom.core.errors import BadValue, NameTaken, StoreFull, UnknownScene, quote
from geom.formats.scene_file import bundled, load
from geom.scene.scene import Scene

_LONGEST_ID = 200


class Store:
    """Scenes never change, so a reader needs no lock, and always holds one whole state."""

    def __init__(self) -> None:
        self._scenes: dict[str, Scene] = {}
        self._writing = threading.Lock()
        self._bundled = bundled()
        self._load = functools.cache(load)

    def names(self) -> dict[str, list[str]]:
        return {"bundled": list(self._bundled), "stored": list(self._scenes)}

    def get(self, name: str) -> Scene:
        if scene := self._scenes.get(name):
            return scene
        if path := self._bundled.get(parsing.folded(name)):
            return self._load(path)
        remedy = "Store it with PUT /scenes/{id}; a restart forgets them all."
        raise UnknownScene(f"there is no scene {quote(name)}. {remedy}")

    def put(self, name: str, scene: Scene) -> bool:
        """Store a scene, and return whether its name is new."""
        self.check_name(name)
        with self._writing:
            is_new = name not in self._scenes
            if is_new and len(self._scenes) >= limits.STORED_SCENES:
                raise StoreFull(f"{limits.STORED_SCENES} scenes are stored already. DELETE one.")
            self._scenes[name] = scene
        return is_new

    def change(self, name: str, edit: Callable[[Scene], Scene]) -> Scene:
        self.check_name(name)
        with self._writing:
            scene = self._scenes[name] = edit(self.get(name))
        return scene

    def delete(self, name: str) -> None:
        self.check_name(name)
        with self._writing:
            self.get(name)
            del self._scenes[name]

    def check_name(self, name: str) -> None:
        if parsing.folded(name) in self._bundled:
            raise NameTaken(f"{quote(name)} is a bundled table. Store a copy under another id.")
        if len(name) > _LONGEST_ID:
            raise BadValue(f"the id {quote(name)} is over {_LONGEST_ID} characters. Shorten it.")
