"""Work that is easily slow: sculpted figures, fog of war, heightmaps, long files, and compiling."""

import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import geom
from benchmarks import corner_work, tables
from benchmarks.earlier import by_turns
from benchmarks.race import best_of

Row = tuple[str, str, float, float]
"""The table, the work with its unit, and the figures of this code and of the earlier."""


def against(earlier: Path, files: list[Path], folder: Path) -> Iterator[Row]:
    def run(
        work: str, file: object, rounds: int = 2, **settings: str
    ) -> dict[str, tuple[float, float]]:
        return by_turns(earlier, [corner_work.__file__, work, file], rounds, settings)

    for file in files:
        geom.save(tables.with_figures(file, folder), sculpted := folder / "figures.yaml")
        yield file.stem, "Warzone's matrix of 40 figures, s", *run("figures", sculpted, 1)["matrix"]
        fog = run("fog", file)
        yield file.stem, "fog, first on the table, s", *fog["first"]
        yield file.stem, "fog, later, s", *fog["later"]
        ours, theirs = run("ask", file)["level"]
        yield file.stem, "ask for a level, microseconds", ours * 1e6, theirs * 1e6
    for side in 36, 250:
        name, land = f"{side} in of heightmap", run("heightmap", tables.landscape(folder, side), 1)
        yield name, "from the file to least_height, s", *land["seconds"]
        yield name, "peak memory allocated, MB", *land["memory"]
    walls = run("walls", tables.walls(folder), 3)
    yield "2,000 walls", "from the file to a first ruling, s", *walls["load"]
    yield "2,000 walls", "saving, s", *walls["save"]
    cold = run("compile", "crossroads", 1, GEOM_CACHE_DIR=str(folder / "cold"))
    yield "crossroads", "five questions from an empty cache, s", *cold["five"]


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
