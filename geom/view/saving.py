"""Saves a picture, in the form that its file's name asks for."""

import functools
import os
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from geom.core.errors import BadFile, GeomError, quote
from geom.formats.asking import Asked, put
from geom.formats.writing import write_whole
from geom.scene.scene import Scene, packed_scene
from geom.view.evidence import Evidence
from geom.view.vtk.opengl import can_draw


class NoOpenGL(GeomError):
    code = "no-opengl"


def save_picture(subject: Asked | Scene, path: str | os.PathLike[str]) -> None:
    """Save a ruling, or a bare table, in the form that the path's suffix names."""
    save = _SAVERS[suffix_of(path)]
    if isinstance(subject, Asked):
        save(subject.scene, Evidence.of(subject), Path(path))
    else:
        save(subject, Evidence.of_scene(subject), Path(path))


def draw(
    scene: Scene, path: str | os.PathLike[str], question: Mapping[str, Any] | None = None
) -> None:
    """Save a picture of a table, or of the answer to a question as `geom.ask` takes it.

    The path ends with .png, .svg or .html.
    """
    packed_scene(scene)
    suffix_of(path)
    save_picture(scene if question is None else put(scene, question), path)


def suffix_of(path: str | os.PathLike[str]) -> str:
    """Refuses a name that is not a picture's."""
    if not isinstance(path, str | os.PathLike):
        raise BadFile(f"{quote(path)} is not a file's name. Give one such as ruling.png.")
    if (suffix := Path(path).suffix.lower()) not in _SAVERS:
        name = quote(str(path), 300)
        raise BadFile(f"{name} is not a picture's name. End it with .png, .svg or .html.")
    return suffix


def _save_png(scene: Scene, evidence: Evidence, path: Path) -> None:
    """No display is needed, but OpenGL is, if only in software."""
    _require_opengl()
    write_whole(path, import_module("geom.view.vtk.painter").png(scene, evidence))


def _save_svg(scene: Scene, evidence: Evidence, path: Path) -> None:
    write_whole(path, import_module("geom.view.svg.diagram").svg(scene, evidence).encode())


def _save_html(scene: Scene, evidence: Evidence, path: Path) -> None:
    import_module("geom.view.web.page").save_page(scene, evidence, path)


_SAVERS = {".png": _save_png, ".svg": _save_svg, ".html": _save_html}


@functools.cache
def _require_opengl() -> None:
    """A success is remembered, and a failure is not."""
    if not can_draw():
        raise NoOpenGL(
            "OpenGL 3.2 or later is needed to draw, and none was found. Install a graphics "
            "driver, or Mesa to draw in software (Debian and Ubuntu: apt install libosmesa6). "
            "Or name a file that ends with .svg, which needs no OpenGL."
        )
