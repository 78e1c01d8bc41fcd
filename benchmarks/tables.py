"""Tables that the benchmark makes for itself, from plain to finely sculpted."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import NDArray
from PIL import Image

import geom

SIDE = 36
WATCHER = 0.8, 0.15
"""Where the model stands on a heightmap, as shares of its sides."""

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


def with_figures(file: Path, folder: Path) -> geom.Scene:
    """The table with only 40 of its models, each a sculpted figure. Those are the STL files in
    `figures`, beside the table's own folder; or else a generated one."""
    sculpts = sorted((file.parent.parent / "figures").resolve().glob("*.stl"))
    if not sculpts:
        limbs = [trimesh.creation.capsule(length, 0.2, [24, 24]) for length in (1.2, 0.9, 0.7)]
        for i, limb in enumerate(limbs):
            limb.apply_transform(trimesh.transformations.euler_matrix(0, i, 2 * i))
        trimesh.util.concatenate(limbs).export(folder / "figure.stl")
        sculpts = [folder / "figure.stl"]
    scene = geom.load(file)
    models = [
        {"id": model.id, "side": model.side, "at": model.at[:2], "facing": 37 * i}
        | {"figure": {"file": sculpts[i % len(sculpts)], "fit": {"height": 1.7}}}
        for i, model in enumerate(list(scene.models.values())[:40])
    ]
    return scene.remove(*scene.models).add(models=models)


def landscape(folder: Path, side: float) -> Path:
    """A scene file: 1,000 by 1,000 heights of fractal hills, a ninth as high as they are wide."""
    waves = np.hypot(*np.meshgrid(*[np.fft.fftfreq(1000, 1 / 1000)] * 2))
    phases = np.exp(2j * np.pi * np.random.default_rng(0).random(waves.shape))
    land = np.fft.ifft2(phases / np.maximum(waves, 2) ** 2.2).real
    land = (land - land.min()) / np.ptp(land) * 65535
    Image.fromarray(land.astype(np.uint16)).save(folder / "land.png")
    solid = {"file": folder / "land.png", "size": [side, side], "height": side / 9}
    terrain = [{"id": "land", "heightmap": solid, "at": [side / 2, side / 2]}]
    models = [{"id": "watcher", "at": np.multiply(WATCHER, side)}]
    scene = geom.load({"table": [side, side], "terrain": terrain, "models": models})
    geom.save(scene, file := folder / "land.yaml")
    return file


def walls(folder: Path) -> Path:
    """A scene file of 2,000 walls, each of two to five corners, as an imported map has."""
    random, terrain = np.random.default_rng(0), []
    for i in range(2000):
        bearings = np.cumsum(random.uniform(-1.5, 1.5, count := 2 + i % 4)) + random.uniform(0, 7)
        steps = np.c_[np.cos(bearings), np.sin(bearings)] * random.uniform(1, 4, (count, 1))
        path = (random.uniform(20, 180, 2) + np.cumsum(steps, axis=0)).round(3)
        terrain.append({"id": f"wall-{i}", "wall": {"path": path, "height": 3, "thickness": 0.1}})
    models = [{"id": "a", "at": [2, 2]}, {"id": "b", "at": [60, 55]}]
    scene = geom.load({"table": [200, 200], "terrain": terrain, "models": models})
    geom.save(scene, file := folder / "walls.yaml")
    return file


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
