"""Finds whether a window can open."""

import os
import sys

from geom.core.errors import GeomError, quote
from geom.view.renderers import NoOpenGL
from geom.view.vtk.opengl import can_draw

_INSTEAD = "Or save a picture with --out FILE.html or --out FILE.svg, which need neither."


class NoDisplay(GeomError):
    code = "no-display"


def require_screen() -> None:
    uses_x, display = sys.platform not in ("win32", "darwin"), os.environ.get("DISPLAY")
    if uses_x and not display:
        raise NoDisplay(
            "a window needs a display and OpenGL, and DISPLAY is not set. "
            f"Run this on a desktop, or through ssh -X. {_INSTEAD}"
        )
    if not can_draw(on_screen=True):
        where = f" on the display {quote(display)}" if uses_x else ""
        raise NoOpenGL(
            f"no window with OpenGL 3.2 or later would open{where}. Check the display, and install "
            "a graphics driver or Mesa (Debian and Ubuntu: apt install libgl1 libgl1-mesa-dri). "
            + _INSTEAD
        )
