"""Line of sight and measurement for tabletop wargames.

>>> import geom
>>> scene = geom.load("crossroads")
>>> geom.rules("warzone-eternal").sight(scene, "marine", "legionnaire").level
'heavy'
"""

import importlib
from typing import TYPE_CHECKING

from geom.core.errors import GeomError

if TYPE_CHECKING:
    from geom.formats.asking import ask
    from geom.formats.saving import save
    from geom.formats.scene_file import load
    from geom.games.registry import rules
    from geom.scene.scene import Scene
    from geom.surveys.batch import survey
    from geom.view.renderers import draw
    from geom.view.vtk.plotting import plot

__all__ = ["GeomError", "Scene", "ask", "draw", "load", "plot", "rules", "save", "survey"]

_HOMES = {
    "Scene": "geom.scene.scene",
    "ask": "geom.formats.asking",
    "draw": "geom.view.renderers",
    "load": "geom.formats.scene_file",
    "plot": "geom.view.vtk.plotting",
    "rules": "geom.games.registry",
    "save": "geom.formats.saving",
    "survey": "geom.surveys.batch",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Import on first use, so that `import geom` loads no heavy library."""
        if name not in _HOMES:
            raise AttributeError(f"module 'geom' has no attribute {name!r}")
        return globals().setdefault(name, getattr(importlib.import_module(_HOMES[name]), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
