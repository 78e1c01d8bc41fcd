"""Finds whether OpenGL can draw. Another process tries, as VTK aborts or hangs where it cannot.

That process runs this file as a script, and so starts quickly: it loads neither geom nor pyvista.
"""

import os
import subprocess
import sys
from typing import Any

_TIMEOUT = 60  # Seconds. A display that never answers would keep VTK waiting for ever.
_OFF_SCREEN_WINDOWS = ("vtkEGLRenderWindow", "vtkOSOpenGLRenderWindow")


def can_draw(*, on_screen: bool = False) -> bool:
    try:
        trial = run_python(__file__, "on-screen" if on_screen else "off-screen", timeout=_TIMEOUT)
    except subprocess.TimeoutExpired:
        return False
    return trial.returncode == 0


def run_python(*arguments: str, **options: Any) -> subprocess.CompletedProcess[bytes]:
    """Run another Python, which finds the modules that this one does."""
    return subprocess.run(
        [sys.executable, "-P", *arguments],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        **options,
    )


def _draws_white(on_screen: bool) -> bool:
    """VTK's own SupportsOpenGL says yes even with no library to draw with. With no display, it
    falls back on a kind of window that nobody can see."""
    import vtkmodules.vtkRenderingOpenGL2  # noqa: F401  (It registers the kinds of window.)
    from vtkmodules.vtkRenderingCore import vtkRenderer, vtkRenderWindow, vtkWindowToImageFilter

    window, renderer, camera = vtkRenderWindow(), vtkRenderer(), vtkWindowToImageFilter()
    if on_screen and window.GetClassName() in _OFF_SCREEN_WINDOWS:
        return False
    renderer.SetBackground(1, 1, 1)
    window.SetOffScreenRendering(True)
    window.SetSize(16, 16)
    window.AddRenderer(renderer)
    window.Render()
    camera.SetInput(window)
    camera.ReadFrontBufferOff()
    camera.Update()
    return bool(camera.GetOutput().GetScalarRange()[0] > 250)


if __name__ == "__main__":
    sys.exit(not _draws_white("on-screen" in sys.argv))
