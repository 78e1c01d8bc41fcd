"""Draws a PNG, here or in a process of its own."""

import io
import pickle
import sys
import tempfile
import threading
from pathlib import Path

from geom.core.errors import GeomError
from geom.scene.scene import Scene
from geom.view.evidence import Evidence
from geom.view.picture_options import PictureOptions
from geom.view.vtk.opengl import run_python


def png(scene: Scene, evidence: Evidence, options: PictureOptions) -> bytes:
    """Only a main thread draws: VTK is not safe for threads, and macOS gives others no window."""
    is_main = threading.current_thread() is threading.main_thread()
    return (_drawn_here if is_main else _drawn_in_subprocess)(scene, evidence, options)


def _drawn_here(scene: Scene, evidence: Evidence, options: PictureOptions) -> bytes:
    from geom.view.vtk.picture import picture

    picture(scene, evidence, options).save(file := io.BytesIO(), "png")
    return file.getvalue()


def _drawn_in_subprocess(scene: Scene, evidence: Evidence, options: PictureOptions) -> bytes:
    """The other process reads its job from a file, and overwrites that with the picture, or with
    its refusal."""
    with tempfile.TemporaryDirectory(prefix="geom-") as folder:
        job = Path(folder, "job")
        job.write_bytes(pickle.dumps((scene, evidence, options)))
        painter = run_python("-m", __name__, str(job))
        if painter.returncode:
            raise RuntimeError(f"drawing failed:\n{painter.stderr.decode(errors='replace')}")
        found: bytes | GeomError = pickle.loads(job.read_bytes())
    if isinstance(found, GeomError):
        raise found
    return found


def _do(job: Path) -> None:
    try:
        found: bytes | GeomError = _drawn_here(*pickle.loads(job.read_bytes()))
    except GeomError as refusal:
        found = refusal
    job.write_bytes(pickle.dumps(found))


if __name__ == "__main__":
    _do(Path(sys.argv[1]))
