"""Saves a picture as PNG, SVG, HTML or PDF. A graphics library is imported only when needed."""

import functools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from geom.core.errors import BadFile, BadValue, GeomError, quote
from geom.formats.asking import Asked, put
from geom.formats.writing import write_whole
from geom.scene.scene import Scene, packed_scene
from geom.view.evidence import Evidence
from geom.view.naming import named
from geom.view.picture_options import PictureOptions
from geom.view.vtk.opengl import can_draw


class NoOpenGL(GeomError):
    code = "no-opengl"


def draw(
    scene: Scene,
    path: str | os.PathLike[str],
    question: Mapping[str, Any] | None = None,
    *,
    size: Sequence[int] | None = None,
    labels: str | None = None,
    theme: str | None = None,
    camera: str | Sequence[float] | None = None,
) -> None:
    """Save a picture of a table, or of the answer to a question as `geom.ask` takes it.

    The path ends with .png, .svg or .html; or with .pdf, for a sheet to lay the table out from.

    Args:
        size: The width and the height, in pixels.
        labels: auto, units, models, ruling or none.
        theme: dark or light.
        camera: south, north, west, east or above; or its facing and its pitch, in degrees.
    """
    packed_scene(scene)
    suffix_of(path)
    options = PictureOptions.read(size=size, labels=labels, theme=theme, camera=camera)
    save_picture(scene if question is None else put(scene, question), path, options)


def save_picture(
    subject: Asked | Scene, path: str | os.PathLike[str], options: PictureOptions = PictureOptions()
) -> None:
    """Save a ruling, or a bare table, in the form that the path's suffix names."""
    write_whole(Path(path), render(suffix_of(path), *to_draw(subject), options))


def to_draw(subject: Asked | Scene) -> tuple[Scene, Evidence]:
    """A ruling is drawn on the scene that its question placed."""
    if isinstance(subject, Asked):
        return subject.scene, Evidence.of(subject)
    return subject, Evidence.of_scene(subject)


def render(
    suffix: str, scene: Scene, evidence: Evidence, options: PictureOptions = PictureOptions()
) -> bytes:
    """A choice that the form has no use for is refused, and not ignored."""
    for key, value in options._asdict().items():
        if value != PictureOptions._field_defaults[key] and suffix not in _FORMS_WITH[key]:
            remedy = f"Leave it out, or draw a {' or '.join(_FORMS_WITH[key])}."
            raise BadValue(f"a {suffix} file has no choice of that. {remedy}", key)
    return _RENDERERS[suffix](scene, evidence, options)


def suffix_of(path: str | os.PathLike[str]) -> str:
    """The suffix in lower case. One that cannot be drawn is refused."""
    if not isinstance(path, str | os.PathLike):
        raise BadFile(f"{quote(path)} is not a file's name. Give one such as ruling.png.")
    if (suffix := Path(path).suffix.lower()) not in _RENDERERS:
        name = quote(str(path), 300)
        sheet = ", or for a sheet of the table, .pdf."
        raise BadFile(f"{name} is not a picture's name. End it with .png, .svg or .html{sheet}")
    return suffix


def _png(scene: Scene, evidence: Evidence, options: PictureOptions) -> bytes:
    """No display is needed, but OpenGL is, if only in software."""
    from geom.view.vtk.painter import png

    _require_opengl()
    return png(scene, named(scene, evidence, options.labels), options)


def _svg(scene: Scene, evidence: Evidence, options: PictureOptions) -> bytes:
    from geom.view.svg.diagram import svg

    return svg(scene, named(scene, evidence, options.labels), options).encode()


def _html(scene: Scene, evidence: Evidence, options: PictureOptions) -> bytes:
    from geom.view.page.page import page

    return page(scene, evidence, evidence.rules).encode()


def _pdf(scene: Scene, evidence: Evidence, options: PictureOptions) -> bytes:
    from geom.view.sheet.pdf import pdf

    if evidence.rules:
        problem = "a PDF is a sheet to lay the table out from, and shows no ruling"
        raise BadFile(f"{problem}. Ask no question, or draw a .png, .svg or .html.")
    return pdf(scene)


_RENDERERS = {".png": _png, ".svg": _svg, ".html": _html, ".pdf": _pdf}
_FORMS_WITH = dict.fromkeys(("size", "labels", "theme"), (".png", ".svg")) | {"camera": (".png",)}


@functools.cache
def _require_opengl() -> None:
    """A success is remembered, and a failure is not."""
    if not can_draw():
        raise NoOpenGL(
            "OpenGL 3.2 or later is needed to draw, and none was found. Install a graphics "
            "driver, or Mesa to draw in software (Debian and Ubuntu: apt install libosmesa6). "
            "Or name a file that ends with .svg, which needs no OpenGL."
        )
