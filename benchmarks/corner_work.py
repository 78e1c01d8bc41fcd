"""Times one kind of work in a process of its own, and prints JSON.

Usage: python corner_work.py WORK FILE

It uses only what every release has, so that an earlier one can run it. Kernels are loaded first,
except by `compile`.
"""

import json
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import geom

Figures = dict[str, float]
WATCHERS = 12


def figures(file: str) -> Figures:
    scene, rules = geom.load(file), geom.rules("warzone")
    return {
        "matrix": min(_seconds(partial(rules.sight_matrix, scene, threads=1)) for _ in range(8))
    }


def fog(file: str) -> Figures:
    """The first viewshed of a table just loaded, and then the median of some models' best."""
    rules = geom.rules("warzone")

    def levels(scene: geom.Scene, name: str) -> object:
        return rules.viewshed(scene, name, cell=0.5, threads=1).level

    levels(geom.load("old-town"), next(iter(geom.load("old-town").models)))
    scene = geom.load(file)
    runs = [partial(levels, scene, name) for name in list(scene.models)[:WATCHERS]]
    rules.sight(scene, *list(scene.models)[:2]).to_dict()
    first, rounds = _seconds(runs[0]), [[*map(_seconds, runs)] for _ in range(3)]
    return {"first": first, "later": float(np.median(np.min(rounds, axis=0)))}


def heightmap(file: str) -> Figures:
    rules = geom.rules("warzone-eternal")
    _ = rules.viewshed(geom.load("crossroads"), "marine", cell=6).least_height

    def work() -> object:
        scene = geom.load(file)
        return rules.viewshed(scene, "watcher", cell=scene.table[0] / 500).least_height

    seconds = _seconds(work)
    Path(file).with_suffix(".png").touch()  # So that it is read again.
    tracemalloc.start()
    work()
    return {"seconds": seconds, "memory": tracemalloc.get_traced_memory()[1] / 1e6}


def walls(file: str) -> Figures:
    rules, scenes = geom.rules("warzone-eternal"), []
    rules.sight(geom.load("crossroads"), "marine", "legionnaire").to_dict()

    def rule() -> object:
        scenes.append(geom.load(file))
        return rules.sight(scenes[0], "a", "b").level

    saving = Path(file).with_stem("saved")
    return {"load": _seconds(rule), "save": _seconds(lambda: geom.save(scenes[0], saving))}


def ask(file: str) -> Figures:
    """A release that has no `fields` is asked for them all."""
    scene = geom.load(file)
    pairs = np.random.default_rng(0).choice(list(scene.models), (300, 2)).tolist()
    questions = [{"ask": "sight", "source": a, "target": b, "fields": ["level"]} for a, b in pairs]
    try:
        geom.ask(scene, questions[0])
    except geom.GeomError:
        questions = [{"ask": "sight", "source": a, "target": b} for a, b in pairs]
    rounds = [[_seconds(partial(geom.ask, scene, each)) for each in questions] for _ in range(9)]
    return {"level": float(np.median(np.min(rounds, axis=0)))}


def compile(file: str) -> Figures:
    pair = {"source": "marine", "target": "legionnaire"}
    questions: list[dict[str, object]] = [
        {"ask": "sight", **pair},
        {"ask": "shot", "game": "warzone", **pair},
        {"ask": "charge", "allowance": 20, **pair},
        {"ask": "template", "shape": {"blast": 2}, **pair},
        {"ask": "viewshed", "source": "marine"},
    ]
    return {"five": _seconds(lambda: [geom.ask(geom.load(file), each) for each in questions])}


def _seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


if __name__ == "__main__":
    works = {work.__name__: work for work in (figures, fog, heightmap, walls, ask, compile)}
    print(json.dumps(works[sys.argv[1]](sys.argv[2])))
