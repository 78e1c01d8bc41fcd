"""A scene file's bytes, rewritten to hold another scene."""

from pathlib import Path

from geom.formats.scene_file import as_mapping
from geom.formats.writing import as_json
from geom.formats.yaml_text import as_yaml
from geom.scene.scene import Scene


class SceneText:
    def __init__(self, path: Path, content: bytes | None, scene: Scene) -> None:
        self._path = path

    def rewritten(self, scene: Scene) -> bytes:
        data = as_mapping(scene, self._path.parent)
        return (as_json if self._path.suffix.lower() == ".json" else as_yaml)(data).encode()
