"""Saves a picture. It is drawn in another process, as VTK aborts where it finds no OpenGL."""

import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from geom.asking import Asked
from geom.errors import BadFile, GeomError, quote
from geom.formats.writing import write_whole
from geom.view.evidence import Evidence

# The files through which the two processes speak.
JOB, PICTURE, SEEKING_OPENGL = "job.pickle", "picture.png", "seeking-opengl"


class NoOpenGL(GeomError):
    code = "no-opengl"


def save_picture(asked: Asked, path: str | os.PathLike[str]) -> None:
    """Save a ruling on sight as a PNG. No display is needed, but OpenGL is, if only in software."""
    if Path(path).suffix.lower() != ".png":
        raise BadFile(f"{quote(str(path), 300)} is not a PNG's name. End it with .png.")
    write_whole(Path(path), _drawn_apart(pickle.dumps((asked.scene, Evidence.of(asked)))))


def _drawn_apart(job: bytes) -> bytes:
    with tempfile.TemporaryDirectory(prefix="geom-") as name:
        folder = Path(name)
        (folder / JOB).write_bytes(job)
        painter = subprocess.run(
            [sys.executable, "-m", "geom.view.painter"],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if (folder / SEEKING_OPENGL).exists():
            raise NoOpenGL(
                "OpenGL 3.2 or later is needed to draw, and none was found. Install a graphics "
                "driver, or Mesa to draw in software (Debian and Ubuntu: apt install libosmesa6)."
            )
        if painter.returncode:
            raise RuntimeError(f"drawing failed:\n{painter.stderr.decode(errors='replace')}")
        return (folder / PICTURE).read_bytes()
