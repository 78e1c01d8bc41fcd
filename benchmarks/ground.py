"""Charges, moves and reach: against an earlier release, on new tables, and with more pieces."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import geom
from benchmarks import ground_work, tables
from benchmarks.earlier import by_turns
from benchmarks.latency import GAMES, Latency
from benchmarks.race import best_of, seconds

_WORKS = {"charges": "twenty charges", "move": "one move"}


def against(earlier: Path, file: Path) -> Iterator[tuple[str, str, float, float]]:
    """The game, the work, and the best seconds of this code and of the earlier, run by turns."""
    for game in GAMES:
        times = by_turns(earlier, [ground_work.__file__, file, game])
        for key, work in _WORKS.items():
            yield game, work, *times[key]


def reaches(file: Path) -> Iterator[Latency]:
    """From some of the models, each on a table whose trees are built and whose tiles are not."""
    for game in GAMES:
        first, again = [], []
        for name in list(geom.load(file).models)[: ground_work.ASKERS]:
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
        names = list(scene.models)[: ground_work.ASKERS]
        return sum(seconds(partial(_reach, game, scene, name)) for name in names)

    charges = partial(ground_work.charges, geom.rules(game))
    for work, run in ("twenty charges", charges), ("twenty reaches", reach_from_each):
        few, many = (min(run(tables.crates(count)) for _ in range(3)) for count in (40, 400))
        yield work, many / few


def _reach(game: str, scene: geom.Scene, name: str) -> object:
    return geom.rules(game).reach(scene, name, allowance=ground_work.MOVE).cost
