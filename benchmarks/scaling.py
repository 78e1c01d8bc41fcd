"""How speed and memory change with more threads, and with more triangles."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import geom
from benchmarks import peers, tables, works
from benchmarks.race import Result, by_turns


class Growth(NamedTuple):
    triangles: int
    lines: Result
    bytes_a_triangle: float


def second_thread(scene: geom.Scene) -> Iterator[tuple[str, float]]:
    """For each work, the speed on two threads over its speed on one, in the median round."""
    starts, ends = works.random_lines(scene)
    peer = peers.Open3D(peers.triangles_of(scene))
    casts = {n: peer.prepare(starts, ends, n) for n in (1, 2)}
    five_point, true_sight = geom.rules("warzone-eternal"), geom.rules("warzone")
    for work, run in {
        "lines": lambda n: scene.blocked(starts, ends, threads=n),
        "five-point": lambda n: five_point.sight_matrix(scene, threads=n).level,
        "hidden share": lambda n: true_sight.sight_matrix(scene, threads=n).level,
        "lines, Open3D": lambda n: casts[n](),
    }.items():
        assert np.array_equal(run(1), run(2)), f"{work} depends on the number of threads"
        one, two = by_turns(partial(run, 1), partial(run, 2)).T
        yield work, float(np.median(one / two))


def more_triangles(folder: Path) -> Iterator[Growth]:
    """One table of distinct boulders, and then the same with ten times the triangles."""
    for rings in 22, 70:
        scene = tables.boulders(folder, rings)
        triangles = peers.triangles_of(scene)
        shapes = {piece.solid.shape for piece in scene.terrain.values() if piece.solid}
        size = sum(array.nbytes for shape in shapes for array in (shape.triangles, *shape.tree))
        lines = works.lines(scene, peers.Open3D(triangles), 1)
        yield Growth(len(triangles), lines, size / len(triangles))
