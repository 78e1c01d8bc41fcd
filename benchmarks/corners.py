"""Work that is easily slow: sculpted figures, heightmaps and long files."""

import shutil
import subprocess
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import geom
from benchmarks import tables
from benchmarks.race import best_of, seconds


def rows(files: list[Path], folder: Path) -> Iterator[tuple[str, str, float]]:
    for file in files:
        matrix = partial(geom.rules("warzone").sight_matrix, tables.with_figures(file, folder))
        yield file.stem, "Warzone's matrix of 40 figures, s", best_of(partial(matrix, threads=1), 8)
        yield file.stem, "ask for a level, microseconds", 1e6 * _ask(geom.load(file))
    for side in 36, 250:
        name, (taken, most) = f"{side} in of heightmap", _heightmap(tables.landscape(folder, side))
        yield name, "from the file to least_height, s", taken
        yield name, "peak memory allocated, MB", most / 1e6
    loading, saving = np.min([_walls(tables.walls(folder)) for _ in range(3)], axis=0)
    yield "2,000 walls", "from the file to a first ruling, s", loading
    yield "2,000 walls", "saving, s", saving


def _ask(scene: geom.Scene) -> float:
    pairs = np.random.default_rng(0).choice(list(scene.models), (300, 2)).tolist()
    questions = [{"ask": "sight", "source": a, "target": b, "fields": ["level"]} for a, b in pairs]
    return float(np.median([best_of(partial(geom.ask, scene, each)) for each in questions]))


def _heightmap(file: Path) -> tuple[float, int]:
    rules = geom.rules("warzone-eternal")
    _ = rules.viewshed(geom.load("crossroads"), "marine", cell=6).least_height

    def work() -> object:
        scene = geom.load(file)
        return rules.viewshed(scene, "watcher", cell=scene.table[0] / 500).least_height

    taken = seconds(work)
    file.with_suffix(".png").touch()  # So that it is read again.
    tracemalloc.start()
    work()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return taken, most


def _walls(file: Path) -> tuple[float, float]:
    rules, scenes = geom.rules("warzone-eternal"), []
    rules.sight(geom.load("crossroads"), "marine", "legionnaire").to_dict()

    def rule() -> object:
        scenes.append(geom.load(file))
        return rules.sight(scenes[0], "a", "b").level

    (saved := file.with_stem("saved")).unlink(missing_ok=True)
    return seconds(rule), seconds(lambda: geom.save(scenes[0], saved))


def gdal_viewshed(folder: Path) -> float | None:
    """Seconds for GDAL's command to give the least heights of the same heightmap, less the seconds
    that it takes to start. It looks along the grid's own lines, and stands no bases."""
    if not (command := shutil.which("gdal_viewshed")):
        return None
    tables.landscape(folder, 36)
    (folder / "land.pgw").write_text("1\n0\n0\n-1\n0.5\n999.5\n")
    x, y = (str(1000 * share) for share in tables.WATCHER)
    words = ["-q", "-om", "GROUND", "-ox", x, "-oy", y, "-oz", "20000", "land.tif", "seen.tif"]
    run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
    run([Path(command).with_stem("gdal_translate"), "land.png", "land.tif"])  # It is slow on a PNG.
    return best_of(partial(run, [command, *words])) - best_of(partial(run, [command, "--version"]))
