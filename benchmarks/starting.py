"""How long it takes to get a first answer: loading a table, and starting the command."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import trimesh

import geom
from benchmarks import peers
from benchmarks.race import best_of, race, seconds
from geom.scene.solids import mesh_file, solid_form

_SIGHT = "-m", "geom", "sight", "crossroads", "marine", "legionnaire"


def loading(file: Path) -> tuple[float, float] | None:
    """Seconds from a file of meshes to a first ruling, and to Open3D's first line.

    Both have their libraries loaded. The peer reads each file once, and is told where pieces go.
    """
    scene = geom.load(file)
    pieces = [
        (p.form.mesh.file, p.solid) for p in scene.terrain.values() if p.form.mesh and p.solid
    ]
    if not pieces or len(scene.models) < 2:
        return None

    def ours() -> bool:
        mesh_file._shape.cache_clear()
        solid_form._shape.cache_clear()
        fresh = geom.load(file)
        return geom.rules(fresh.game).sight(fresh, *list(fresh.models)[:2]).visible

    def theirs() -> bool:
        meshes = {path: trimesh.load_mesh(path, process=False) for path in dict(pieces)}
        caster = peers.Open3D()
        for path, placed in pieces:
            mesh = meshes[path]
            scale = np.linalg.norm(np.ptp(placed.shape.bounds, axis=0)) / mesh.scale
            caster.add(mesh.vertices @ (scale * placed.rotation.T) + placed.origin, mesh.faces)
        return bool(caster.prepare(np.zeros((1, 3)), np.ones((1, 3)), 0)()[0])

    our_rate, their_rate, _ = race(ours, theirs)
    return 1 / our_rate, 1 / their_rate


def commands(folder: Path) -> Iterator[tuple[str, float]]:
    """Seconds for whole processes. The first is there to compare the rest with."""
    environment = {**os.environ, "GEOM_CACHE_DIR": str(folder / "kernels")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def python(*words: str) -> None:
        subprocess.run([sys.executable, *words], env=environment, capture_output=True, check=True)

    yield "python -c 'import open3d'", best_of(partial(python, "-c", "import open3d"), 3)
    yield "geom --help", best_of(partial(python, "-m", "geom", "--help"))
    yield "geom sight crossroads, with its first compile", seconds(partial(python, *_SIGHT))
    yield "geom sight crossroads, warm", best_of(partial(python, *_SIGHT))
