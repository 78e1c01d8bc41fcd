"""Surveys of many tables, here or on any executor. A bad one does not stop the rest."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, as_completed
from pathlib import Path
from typing import Any, NamedTuple

from geom.core import parsing
from geom.core.errors import BadFile, GeomError, quote
from geom.core.reporting import OnProgress, watched_by
from geom.formats.scene_file import SUFFIXES, load
from geom.games.registry import known_game, rules_with
from geom.games.rules import Rules
from geom.scene.scene import Scene
from geom.surveys.report import Report, report
from geom.surveys.trooper import Trooper

Source = Scene | str | os.PathLike[str] | Mapping[str, Any]


class Failure(NamedTuple):
    name: str
    error: GeomError

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, **self.error.to_dict()}


def survey(
    scenes: Source | Iterable[Source],
    *,
    game: Rules | str | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
    base: float | str | None = None,
    move: float | str | None = None,
    range: float | str | None = None,
) -> list[dict[str, Any]]:
    """One row a table, the best first, and any that failed last, with their `error`.

    Give scenes, files or folders of files. They are read here, so an executor's workers need no
    access to them. `progress` is called with how many are done, and of how many. `game` is a
    name, or rules such as `geom.rules` gives. `base`, `move` and `range` replace those of the usual
    trooper; with a `base`, the gaps and places that it cannot get through or to are named.
    """
    outcomes = ranked(scenes, game, executor, progress, trooper=Trooper.read(base, move, range))
    return [outcome.to_dict() for outcome, _ in outcomes]


def ranked(
    scenes: Any,
    game: Rules | str | None,
    executor: Executor | None,
    progress: Callable[[int, int], object] | None = None,
    watcher: OnProgress = lambda doing, share: None,
    trooper: Trooper = Trooper(),
) -> list[tuple[Report | Failure, Source]]:
    """`watcher` is told the share of the batch that is done, even within a table surveyed here."""
    if game and rules_with(game, {}) is not game:
        game = known_game(game)
    is_one = parsing.is_single(scenes) or isinstance(scenes, Mapping)
    sources = [each for given in ([scenes] if is_one else scenes) for each in _expand(given)]
    done: dict[int, Report | Failure] = {}
    with watched_by(lambda name, share: watcher(name, (len(done) + share) / len(sources))):
        for index, outcome in _outcomes(sources, game, trooper, executor):
            done[index] = outcome
            watcher(outcome.name, len(done) / len(sources))
            if progress:
                progress(len(done), len(sources))
    rows = [(done[i], source) for i, source in enumerate(sources)]
    return sorted(rows, key=lambda row: _rank(row[0]))


def _outcomes(
    sources: list[Source], game: Rules | str | None, trooper: Trooper, executor: Executor | None
) -> Iterator[tuple[int, Report | Failure]]:
    futures = {}
    for index, source in enumerate(sources):
        name = str(source) if isinstance(source, str | os.PathLike) else None
        try:
            scene = source if isinstance(source, Scene) else load(source)
        except GeomError as error:
            yield index, Failure(name or f"table {index + 1}", error)
            continue
        job = scene, name or scene.name or f"table {index + 1}", game, trooper
        if executor:
            futures[executor.submit(_attempt, *job)] = index
        else:
            yield index, _attempt(*job)
    yield from ((futures[future], future.result()) for future in as_completed(futures))


def _attempt(
    scene: Scene, name: str, game: Rules | str | None, trooper: Trooper
) -> Report | Failure:
    try:
        return report(scene, name, game, trooper)
    except GeomError as error:
        return Failure(name, error)


def _expand(source: Source) -> list[Source]:
    """The scene files in a folder. Any other source stands for itself."""
    if not (isinstance(source, str | os.PathLike) and os.path.isdir(source)):
        return [source]
    files = [path for path in Path(source).glob("[!.]*") if path.suffix.lower() in SUFFIXES]
    if not files:
        name = quote(str(source), 300)
        raise BadFile(f"the folder {name} has no YAML, JSON or zip files. Name another.")
    return [*sorted(files)]


def _rank(outcome: Report | Failure) -> tuple[float, ...]:
    if isinstance(outcome, Failure):
        return (1,)
    return 0, -round(outcome.score, 2), -round(outcome.balance, 2), -outcome.obstructing
