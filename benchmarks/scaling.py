"""How speed and memory change with more threads, and with more triangles."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import geom
from benchmarks import peers, tables, works
from benchmarks.race import Result, race


class Growth(NamedTuple):
    triangles: int
    lines: Result
    bytes_a_triangle: float


def second_thread(scene: geom.Scene) -> Iterator[tuple[str, float]]:
    """For each work, geom's speed on two threads over its speed on one."""
    starts, ends = works.random_lines(scene)
    five_point, true_sight = geom.rules("warzone-eternal"), geom.rules("warzone")
    for work, run in {
        "lines": lambda n: scene.blocked(starts, ends, threads=n),
        "five-point": lambda n: five_point.sight_matrix(scene, threads=n).level,
        "hidden share": lambda n: true_sight.sight_matrix(scene, threads=n).level,
    }.items():
        two, one, agreement = race(partial(run, 2), partial(run, 1))
        assert agreement == 1, f"{work} depends on the number of threads"
        yield work, two / one


def more_triangles(folder: Path) -> Iterator[Growth]:
    """One table of distinct boulders, and then the same with ten times the triangles."""
    for rings in 22, 70:
        scene = tables.boulders(folder, rings)
        triangles = peers.triangles_of(scene)
        shapes = {piece.solid.shape for piece in scene.terrain.values() if piece.solid}
        size = sum(array.nbytes for shape in shapes for array in (shape.triangles, *shape.tree))
        lines = works.lines(scene, peers.Open3D(triangles), 1)
        yield Growth(len(triangles), lines, size / len(triangles))
