"""`geom survey`."""

import re
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import geom
from geom.cli import printing
from geom.cli.progress_bar import progress_bar
from geom.cli.words import AsJson
from geom.core.errors import BadFile, BadValue, quote

if TYPE_CHECKING:
    from geom.surveys.report import Report

_SECONDS_TO_CONNECT = 10
_SCENES = "Scene files, bundled tables or folders."
_GAME = "The game to rule under, in place of each table's."
_BASE = "The width of the base, such as 60mm. Names what it cannot get through or to."
_OUT = "A folder for heat maps of what each zone sees."
_SCHEDULER = "The address of a Dask scheduler to work on."


def survey(
    scenes: Annotated[list[str], Parameter(help=_SCENES, negative=())],
    /,
    *,
    game: Annotated[str | None, Parameter(help=_GAME)] = None,
    base: Annotated[str | None, Parameter(help=_BASE)] = None,
    move: Annotated[str | None, Parameter(help="The inches moved in the first turn.")] = None,
    range_: Annotated[str | None, Parameter(name="--range", help="The weapon's range.")] = None,
    out: Annotated[Path | None, Parameter(help=_OUT)] = None,
    scheduler: Annotated[str | None, Parameter(help=_SCHEDULER)] = None,
    as_json: AsJson = False,
) -> None:
    """Rank tables by how fair they are, and how good a game they make."""
    from geom.cli.survey_text import show_reports
    from geom.surveys.batch import Failure, ranked
    from geom.surveys.trooper import Trooper

    trooper = Trooper.read(base, move, range_)
    with _executor(scheduler) as executor, progress_bar() as show:
        outcomes = ranked(scenes, game, executor, watcher=show, trooper=trooper)
    reports = [(each, source) for each, source in outcomes if not isinstance(each, Failure)]
    if out:
        for rank, (report, source) in enumerate(reports, 1):
            _save_heat_maps(report, source, out, rank)
    failures = [outcome for outcome, _ in outcomes if isinstance(outcome, Failure)]
    for failure in failures:
        failure.error.place = failure.error.place or failure.name
        printing.show_error(failure.error, as_json=False)
    if as_json:
        printing.show_json({"tables": [outcome.to_dict() for outcome, _ in outcomes]})
    elif reports:
        show_reports([report for report, _ in reports])
    if failures:
        raise SystemExit(printing.BAD_INPUT)


def _save_heat_maps(report: "Report", source: Any, folder: Path, rank: int) -> None:
    from geom.surveys.zones import deployed

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        problem = f"cannot make {quote(str(folder), 300)}: {error.strerror}"
        raise BadFile(f"{problem}. Name another.") from None
    scene, _ = deployed(geom.load(source))
    for number, zone in enumerate(report.zones, 1):
        title = f"{rank} {Path(report.name).stem:.60} {number} {zone.id:.60}"
        name = re.sub(r"\W+", "-", title).strip("-")
        question = {"ask": "viewshed", "game": report.game, "source": zone.id, "cell": report.cell}
        geom.draw(scene, folder / f"{name}.svg", question | {"base": f"{report.base}in"})


@contextmanager
def _executor(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        problem = 'this needs Dask. In a clone, run pip install ".[dask]".'
        raise BadValue(problem, "scheduler") from None
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError):
        problem = f"no Dask scheduler answers at {quote(address)}"
        raise BadValue(f"{problem}. Give one such as tcp://127.0.0.1:8786.", "scheduler") from None
    with client:
        if not client.nthreads():
            problem = f"the scheduler at {quote(address)} has no workers"
            raise BadValue(f"{problem}. Start some.", "scheduler")
        yield client.get_executor(pure=False)
