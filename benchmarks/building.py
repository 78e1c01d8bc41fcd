"""Changing and building scenes: many models moved, fine meshes' footprints, intricate solids."""

import multiprocessing
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import trimesh

import geom
from benchmarks.race import best_of, seconds
from geom.core import limits
from geom.meshes.footprints import footprint

MOVED = 50
RINGS = 224, 612
"""Of balls of 200,000 and 1.5 million triangles."""


def rows(files: list[Path], folder: Path) -> Iterator[tuple[str, str, float]]:
    for file in files:
        for form, taken in _moving(geom.load(file)):
            yield file.stem, f"{MOVED} models moved by {form}, then a sight, ms", taken * 1e3
    for rings in RINGS:
        triangles = _rough_ball(rings)
        taken = best_of(lambda: footprint(triangles), 2)  # noqa: B023
        yield "rough ball", f"Footprint of {len(triangles):,} triangles, s", taken
    for name, solid in ("hill", _hill(limits.HILL_CORNERS)), ("zigzag wall", _zigzag(9999)):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            taken, most = fresh.submit(_to_a_first_ruling, solid).result()
        yield name, "From loading to a first ruling, on every core, s", taken
        yield name, "The process's peak memory meanwhile, MB", most / 1e6


def _moving(scene: geom.Scene) -> Iterator[tuple[str, float]]:
    scene, rules = scene.remove(*list(scene.models)[MOVED:]), geom.rules("warzone-eternal")
    ids = list(scene.models)
    steps = np.random.default_rng(0).uniform(-0.5, 0.5, (len(ids), 2))
    to = np.array([scene.position(name)[:2] for name in ids]) + steps
    forms: dict[str, Any] = {
        "numpy rows": to,
        "tuples": map(tuple, to.tolist()),
        "mappings": ({"at": at, "facing": 30.0} for at in to.tolist()),
    }
    for form, values in forms.items():
        places = dict(zip(ids, values, strict=True))
        yield form, best_of(lambda: rules.sight(scene.place(places), *ids[:2]).level, 100)  # noqa: B023


def _rough_ball(rings: int) -> Any:
    ball = trimesh.creation.uv_sphere(3, [rings, rings])
    ball.vertices *= 1 + np.random.default_rng(0).uniform(-1, 1, (len(ball.vertices), 1)) / rings
    return np.array(ball.triangles)


def _hill(corners: int) -> dict[str, Any]:
    turn = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    radius = 10 + 2 * np.sin(7 * turn) + 0.2 * np.sin(90 * turn)
    outline = np.column_stack([radius * np.cos(turn), radius * np.sin(turn)])
    return {"hill": {"outline": outline.tolist(), "height": 3}, "at": [18, 18]}


def _zigzag(corners: int) -> dict[str, Any]:
    """Each stretch overlaps about fifty others."""
    path = [[i / 100, i % 2] for i in range(corners)]
    return {"wall": {"path": path, "height": 2}, "at": [0, 18]}


def _to_a_first_ruling(solid: dict[str, Any]) -> tuple[float, int]:
    """Seconds, with libraries and kernels loaded; and the most bytes resident."""

    def rule_on(piece: dict[str, Any]) -> None:
        models = [{"id": "a", "at": [2, 2]}, {"id": "b", "at": [34, 34]}]
        scene = geom.load({"table": [100, 36], "terrain": [{"id": "p", **piece}], "models": models})
        geom.rules("warzone-eternal").sight(scene, "a", "b").to_dict()

    def watch() -> None:
        while not done.wait(0.02):
            sizes.append(process.memory_info().rss)

    rule_on(_hill(12))
    done, process, sizes = threading.Event(), psutil.Process(), list[int]()
    threading.Thread(target=watch, daemon=True).start()
    taken = seconds(lambda: rule_on(solid))
    done.set()
    return taken, max([*sizes, process.memory_info().rss])
