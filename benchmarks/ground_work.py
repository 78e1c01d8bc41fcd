"""Times charges and moves on a table just loaded, in a process of its own, and prints JSON.

Usage: python ground_work.py SCENE GAME

It uses only what every release has, so that an earlier one can run it.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import geom

ASKERS, MOVE = 20, 6


def main(file: str, game: str) -> None:
    rules = geom.rules(game)
    for other in rules, geom.rules("warsurge"):  # To load the kernels, those that search too.
        charges(other, geom.load("old-town"))
    scene = geom.load(file)
    times = {"charges": charges(rules, scene), "move": _median_move(rules, scene)}
    print(json.dumps(times))


def charges(rules: Any, scene: geom.Scene) -> float:
    """Seconds for them all. Each is at the enemy nearest to 6 inches off."""
    models, total = list(scene.models.values()), 0.0
    for model in models[:ASKERS]:
        here = np.array(model.at[:2])
        apart = {m.id: np.hypot(*(here - m.at[:2])) for m in models if not model.is_friend(m)}
        target = min(apart, key=lambda name: abs(apart[name] - MOVE))
        total += _seconds(rules.charge, scene, model.id, target)
    return total


def _median_move(rules: Any, scene: geom.Scene) -> float:
    """Of 6 inches in a random direction, each at its best of three askings."""
    random, times = np.random.default_rng(0), []
    for model in list(scene.models.values())[:ASKERS]:
        bearing = random.uniform(0, 2 * np.pi)
        end = model.at[:2] + MOVE * np.array([np.cos(bearing), np.sin(bearing)])
        path = [np.clip(end, 1, np.subtract(scene.table, 1))]
        times.append(min(_seconds(rules.move, scene, model.id, path) for _ in range(3)))
    return float(np.median(times))


def _seconds(ask: Callable[..., Any], *arguments: object) -> float:
    start = time.perf_counter()
    ask(*arguments, allowance=MOVE).to_dict()
    return time.perf_counter() - start


if __name__ == "__main__":
    main(*sys.argv[1:])
