"""The process that draws: it reads a job from its working folder, and leaves a picture there."""

import pickle
import sys
from pathlib import Path

import numpy as np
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
    """Draw a white square. VTK's own SupportsOpenGL says yes even with no library to draw with."""
    plotter = pv.Plotter(off_screen=True, window_size=[16, 16])
    plotter.background_color = pv.Color("white")
    pixels = np.asarray(plotter.screenshot(return_img=True))
    plotter.close()
    return bool(pixels.min() > 250)


if __name__ == "__main__":
    main()
