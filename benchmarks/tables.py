"""Tables that the benchmark makes for itself, from plain to finely sculpted."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import NDArray

import geom

SIDE = 36

Solid = Callable[[int, NDArray[np.float64]], dict[str, object]]


def generated(folder: Path) -> list[Path]:
    files = []
    for scene in crates(), boulders(folder, 70):
        files.append(folder / f"{scene.name}.yaml")
        geom.save(scene, files[-1])
    return files


def crates(pieces: int = 40) -> geom.Scene:
    """However many there are, they cover about as much of the table."""
    shrink = np.array([1, 1, 0]) * (40 / pieces) ** 0.5 + (0, 0, 1)
    return _table("crates", pieces, lambda i, size: {"box": (size * shrink).tolist()})


def boulders(folder: Path, rings: int) -> geom.Scene:
    """Each is a distinct rough ball of about 4 x rings**2 triangles."""

    def boulder(i: int, size: NDArray[np.float64]) -> dict[str, object]:
        rock = trimesh.creation.uv_sphere(count=[rings, rings])
        roughness = np.random.default_rng(i).uniform(-1, 1, (len(rock.vertices), 1)) / rings
        rock.vertices *= size / 2 * (1 + roughness)
        rock.export(file := folder / f"boulder-{rings}-{i}.stl")
        return {"mesh": {"file": str(file), "units": "in"}}

    return _table("boulders", 24, boulder)


def _table(name: str, pieces: int, solid: Solid) -> geom.Scene:
    """With 100 models."""
    random, terrain = np.random.default_rng(pieces), []
    for i in range(pieces):
        size = random.uniform([2, 0.3, 1], [5, 4, 5])
        place = {"at": random.uniform(2, SIDE - 2, 2), "rotation": random.uniform(0, 360)}
        terrain.append({"id": f"piece{i}", **solid(i, size), **place})
    scene = geom.load({"name": name, "table": [SIDE, SIDE], "terrain": terrain})
    while (count := len(scene.models)) < 100:
        at = random.uniform(1, SIDE - 1, 2)
        if not scene.near(at, within=0.7):
            scene = scene.add(models=[{"id": f"m{count}", "side": str(count % 2), "at": at}])
    return scene
