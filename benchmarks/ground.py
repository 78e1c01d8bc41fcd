"""Charges, moves and reach: against an earlier release, on new tables, and with more pieces."""

import json
import os
import shutil
import subprocess
import sys
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import geom
from benchmarks import ground_work, tables
from benchmarks.latency import GAMES, Latency
from benchmarks.race import best_of, seconds

EARLIER = "e12808c"
"""The last release whose moves were not in compiled code."""
ROUNDS = 2

_ROOT = Path(__file__).parents[1]
_WORKS = {"charges": "twenty charges", "move": "one move"}


def earlier_release(folder: Path) -> Path | None:
    """Unpack it there, if this is a clone that has it."""
    command = ["git", "archive", "--output", str(archive := folder / "earlier.zip"), EARLIER]
    if not shutil.which("git") or subprocess.run(command, cwd=_ROOT, check=False).returncode:
        return None
    shutil.unpack_archive(archive, folder / "earlier")
    return folder / "earlier"


def against(earlier: Path, file: Path) -> Iterator[tuple[str, str, float, float]]:
    """The game, the work, and the best seconds of this code and of the earlier, run by turns."""
    for game in GAMES:
        rounds = [[_run(root, file, game) for root in (_ROOT, earlier)] for _ in range(ROUNDS)]
        for key, work in _WORKS.items():
            ours, theirs = (min(times[key] for times in side) for side in zip(*rounds, strict=True))
            yield game, work, ours, theirs


def _run(root: Path, file: Path, game: str) -> dict[str, float]:
    command = [sys.executable, ground_work.__file__, str(file), game]
    environment = {**os.environ, "PYTHONPATH": str(root)}
    done = subprocess.run(command, env=environment, capture_output=True, check=True)
    times: dict[str, float] = json.loads(done.stdout)
    return times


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
