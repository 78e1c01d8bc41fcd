"""Charges and reach: on new tables, and with more pieces."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import geom
from benchmarks import tables
from benchmarks.latency import GAMES, MOVE, Latency
from benchmarks.race import best_of, seconds

ASKERS = 20


def first_charges(file: Path) -> Iterator[tuple[str, float]]:
    """In each game, seconds for twenty on a table just loaded."""
    charges(geom.rules("warsurge"), geom.load("old-town"))  # To load the kernels.
    for game in GAMES:
        yield game, min(charges(geom.rules(game), geom.load(file)) for _ in range(2))


def charges(rules: Any, scene: geom.Scene) -> float:
    """Seconds for them all, with every field read. Each is at the enemy nearest to 6 inches off."""
    models, pairs = list(scene.models.values()), []
    for model in models[:ASKERS]:
        here = np.array(model.at[:2])
        apart = {m.id: np.hypot(*(here - m.at[:2])) for m in models if not model.is_friend(m)}
        pairs.append((model.id, min(apart, key=lambda name: abs(apart[name] - MOVE))))
    return seconds(lambda: [rules.charge(scene, *pair, allowance=MOVE).to_dict() for pair in pairs])


def reaches(file: Path) -> Iterator[Latency]:
    """From some of the models, each on a table whose trees are built and whose tiles are not."""
    for game in GAMES:
        first, again = [], []
        for name in list(geom.load(file).models)[:ASKERS]:
            geom.rules(game).reach(geom.load("crossroads"), "marine", allowance=1)
            geom.rules(game).stand(scene := geom.load(file), name)
            first.append(seconds(run := partial(_reach, game, scene, name)))
            again.append(best_of(run, 3))
        yield Latency.of("before its tiles are built", game, first)
        yield Latency.of("after", game, again)


def bytes_kept(file: Path) -> int:
    """What a search of the whole table leaves behind, for one size of model."""
    scene, rules = geom.load(file), geom.rules(GAMES[0])
    rules.stand(scene, name := next(iter(scene.models)))
    tracemalloc.start()
    rules.reach(scene, name, allowance=min(sum(scene.table), 120))
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return kept


def more_pieces() -> Iterator[tuple[str, float]]:
    """On generated tables, each just loaded."""
    game = "warsurge"  # It bars no charge outright, so every one is searched for.

    def reach_from_each(scene: geom.Scene) -> float:
        names = list(scene.models)[:ASKERS]
        return sum(seconds(partial(_reach, game, scene, name)) for name in names)

    charging = partial(charges, geom.rules(game))
    for work, run in ("twenty charges", charging), ("twenty reaches", reach_from_each):
        few, many = (min(run(tables.crates(count)) for _ in range(3)) for count in (40, 400))
        yield work, many / few


def _reach(game: str, scene: geom.Scene, name: str) -> object:
    return geom.rules(game).reach(scene, name, allowance=MOVE).cost
