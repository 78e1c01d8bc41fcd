"""The text of an opened scene file, from which each later state of the scene is written."""

from pathlib import Path
from typing import Any

from geom.core.errors import BadFile, GeomError, quote
from geom.core.parsing import Origin
from geom.formats.matching import is_alike
from geom.formats.retyping import unit_of
from geom.formats.rewriting import afresh, document_of, edited
from geom.formats.scene_file import as_mapping, load
from geom.scene.scene import Scene, SceneForm
from geom.scene.trusted_files import unfenced


class SceneText:
    def __init__(self, path: Path, content: bytes | None, scene: Scene) -> None:
        """`content` reads as `scene`. It is None for a file that is yet to be written."""
        self._path, self._content = path, content
        self._old = as_mapping(scene, path.parent)

    def rewritten(self, scene: Scene) -> bytes:
        """It is read back, and refused unless it gives just that scene."""
        new = as_mapping(scene, self._path.parent)
        try:
            content, data = self._written(new)
            if is_alike(self._loaded(data), new):
                return content
            problem = "it would not read back as this scene."
        except GeomError as error:
            problem = f"it would not load: {error}"
        name = quote(self._path.name, 300)
        raise BadFile(f"{name} was left as it is, because {problem} Download the scene instead.")

    def _written(self, new: dict[str, Any]) -> tuple[bytes, dict[str, Any]]:
        content = self._content or afresh(self._path, new)
        document = document_of(self._path, content)
        if self._content and not is_alike(self._old, new):
            return edited(self._path, document, self._old, new)
        return content, document.data

    def _loaded(self, data: dict[str, Any]) -> dict[str, Any]:
        with unfenced():
            form = SceneForm.read(data, Origin(unit_of(data), self._path.parent))
            return as_mapping(load(vars(form) | {"units": "in"}), self._path.parent)
