"""Finds whether a window can open. Another process tries, as VTK aborts or hangs where none can."""

import os
import subprocess
import sys

from geom.errors import GeomError, quote
from geom.view.output import NoOpenGL

_PATIENCE = 60  # Seconds. A display that never answers would keep VTK waiting for ever.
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
    if not _opens_apart():
        where = f" on the display {quote(display)}" if uses_x else ""
        raise NoOpenGL(
            f"no window with OpenGL 3.2 or later would open{where}. Check the display, and install "
            "a graphics driver or Mesa (Debian and Ubuntu: apt install libgl1 libgl1-mesa-dri). "
            + _INSTEAD
        )


def _opens_apart() -> bool:
    try:
        trial = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE,
        )
    except subprocess.TimeoutExpired:
        return False
    return trial.returncode == 0


def _opens() -> bool:
    """With no display to draw on, VTK falls back on a kind of window that nobody can see."""
    import pyvista as pv

    from geom.view.painter import _has_opengl

    kind = pv.Plotter(off_screen=True).render_window.GetClassName()  # type: ignore[union-attr]
    return kind not in ("vtkEGLRenderWindow", "vtkOSOpenGLRenderWindow") and _has_opengl()


if __name__ == "__main__":
    sys.exit(not _opens())
