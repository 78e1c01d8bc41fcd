"""Fog, and the first matrices of a table just loaded."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import geom
from benchmarks.race import best_of, seconds
from geom.scene.solids import mesh_file

WATCHERS = 12
LOADS = 4


def rows(files: list[Path], folder: Path) -> Iterator[tuple[str, str, float]]:
    for file in files:
        yield file.stem, "A Warzone viewshed at 0.5 in, ms", 1000 * _fog(geom.load(file))
    yield "embassy", "A Warzone viewshed at 0.5 in, ms", 1000 * _fog(geom.load("embassy"))
    for file in files:
        times = np.min([np.cumsum(_matrices(file, 100)) for _ in range(LOADS)], axis=0)
        yield file.stem, "The first 10 five-point matrices, ms", 1000 * times[9]
        yield file.stem, "The first 100 five-point matrices, ms", 1000 * times[99]


def _fog(scene: geom.Scene) -> float:
    """The median over some models, of the best of three."""
    rules = geom.rules("warzone")

    def levels(name: str) -> object:
        return rules.viewshed(scene, name, cell=0.5, threads=1).level

    names = list(scene.models)[:WATCHERS]
    return float(np.median([best_of(partial(levels, name), 3) for name in names]))


def _matrices(file: Path, count: int) -> list[float]:
    """The seconds that each takes. They include the meshes' plates, and their trees, which are
    built on every core."""
    mesh_file._shape.cache_clear()
    matrix = partial(geom.rules("warzone-eternal").sight_matrix, geom.load(file), threads=1)
    return [seconds(matrix) for _ in range(count)]
