"""The process that draws: it reads a job from its working folder, and leaves a picture there."""

import pickle
import sys
from pathlib import Path

import pyvista as pv

from geom.view.output import JOB, PICTURE, SEEKING_OPENGL
from geom.view.picture import picture


def main() -> None:
    scene, evidence = pickle.loads(Path(JOB).read_bytes())
    mark = Path(SEEKING_OPENGL)
    mark.touch()  # Left behind if VTK aborts, so that this is told from any other failure.
    if not _has_opengl():
        sys.exit(1)
    mark.unlink()
    picture(scene, evidence).save(PICTURE, optimize=True)


def _has_opengl() -> bool:
    window = pv.Plotter(off_screen=True).render_window
    return window is not None and bool(window.SupportsOpenGL())


if __name__ == "__main__":
    main()
