"""Saves a picture as PNG, SVG or HTML. A graphics library is imported only when it is needed."""

import functools
import os
from collections.abc import Mapping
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
    render = RENDERERS[suffix_of(path)]
    write_whole(Path(path), render(*to_draw(subject)))


def to_draw(subject: Asked | Scene) -> tuple[Scene, Evidence]:
    """A ruling is drawn on the scene that its question placed."""
    if isinstance(subject, Asked):
        return subject.scene, Evidence.of(subject)
    return subject, Evidence.of_scene(subject)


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
    """The suffix in lower case. Any but .png, .svg or .html is refused."""
    if not isinstance(path, str | os.PathLike):
        raise BadFile(f"{quote(path)} is not a file's name. Give one such as ruling.png.")
    if (suffix := Path(path).suffix.lower()) not in RENDERERS:
        name = quote(str(path), 300)
        raise BadFile(f"{name} is not a picture's name. End it with .png, .svg or .html.")
    return suffix


def _png(scene: Scene, evidence: Evidence) -> bytes:
    """No display is needed, but OpenGL is, if only in software."""
    from geom.view.vtk.painter import png

    _require_opengl()
    return png(scene, evidence)


def _svg(scene: Scene, evidence: Evidence) -> bytes:
    from geom.view.svg.diagram import svg

    return svg(scene, evidence).encode()


def _html(scene: Scene, evidence: Evidence) -> bytes:
    from geom.view.page.page import page

    return page(scene, evidence, evidence.rules).encode()


RENDERERS = {".png": _png, ".svg": _svg, ".html": _html}


@functools.cache
def _require_opengl() -> None:
    """A success is remembered, and a failure is not."""
    if not can_draw():
        raise NoOpenGL(
            "OpenGL 3.2 or later is needed to draw, and none was found. Install a graphics "
            "driver, or Mesa to draw in software (Debian and Ubuntu: apt install libosmesa6). "
            "Or name a file that ends with .svg, which needs no OpenGL."
        )
