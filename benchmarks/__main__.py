"""Prints Markdown tables and draws a chart. Fails if geom and a peer disagree."""

import math
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cyclopts

import geom
from benchmarks import (
    building,
    chart,
    compiling,
    corners,
    crowding,
    decisions,
    fog,
    ground,
    latency,
    layouts,
    page,
    peers,
    scaling,
    service,
    starting,
    table,
    tables,
    works,
)
from benchmarks.race import Result

PARTS = (
    "peers",
    "threads",
    "triangles",
    "corners",
    "layouts",
    "fog",
    "building",
    "decisions",
    "compiling",
    "page",
    "questions",
    "ground",
    "start",
    "service",
    "crowding",
    "table",
)

Scenes = dict[str, geom.Scene]


def main(*files: Path, only: tuple[str, ...] = PARTS, out: Path = Path("benchmark.png")) -> int:
    """Time geom on scene files, or else on two tables that it generates.

    Args:
        only: One of peers, threads, triangles, corners, layouts, fog, building, decisions,
            compiling, page, questions, ground, start, service, crowding and table. It may repeat.
        out: Where to save the chart.
    """
    if unknown := set(only) - set(PARTS):
        sys.exit(f"benchmarks: there is no part {min(unknown)!r}. Give some of {', '.join(PARTS)}.")
    with tempfile.TemporaryDirectory() as scratch:
        paths = files or tables.generated(Path(scratch))
        scenes = {path.stem: geom.load(path) for path in paths}
        agreed = _against_peers(scenes, out) if "peers" in only else True
        for part, run in {
            "threads": lambda: _threads(scenes),
            "triangles": lambda: _triangles(Path(scratch)),
            "corners": lambda: _corners(list(paths), Path(scratch)),
            "layouts": lambda: _figures(layouts.rows(list(paths), Path(scratch))),
            "fog": lambda: _figures(fog.rows(list(paths), Path(scratch))),
            "building": lambda: _figures(building.rows(list(paths), Path(scratch))),
            "decisions": lambda: _figures(decisions.rows(list(paths), Path(scratch))),
            "compiling": lambda: _figures(compiling.rows(list(paths), Path(scratch))),
            "page": lambda: _page(list(paths), Path(scratch)),
            "questions": lambda: _questions(scenes),
            "ground": lambda: _ground(list(paths)),
            "start": lambda: _start(list(paths), Path(scratch)),
            "service": lambda: _service(scenes),
            "crowding": _crowding,
            "table": lambda: _table(["old-town", *paths]),
        }.items():
            if part in only:
                run()
    return int(not agreed)


def _head(*names: str) -> None:
    print()
    _row(*names)
    _row(*["---"] * len(names))


def _row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _against_peers(scenes: Scenes, out: Path) -> bool:
    _head("table", "triangles", "work", "threads", "peer", "geom, /s", "peer, /s", "ratio", "agree")
    agreed, least = True, dict[str, dict[str, float]]()
    for name, whole in scenes.items():
        # No peer measures depth through an area.
        dense = [p.id for p in whole.terrain.values() if p.is_a("woods") or p.is_a("dense")]
        scene = whole.remove(*dense)
        triangles = peers.triangles_of(scene)
        for r in _results(scene, triangles):
            agreed &= r.agreement >= r.least_agreement
            ratio, by_table = r.ours / r.theirs, least.setdefault(r.work, {})
            if r.threads == 1:
                by_table[name] = min(ratio, by_table.get(name, math.inf))
            rates = f"{r.ours:,.0f}", f"{r.theirs:,.0f}", f"{ratio:,.2f}", f"{r.agreement:.3%}"
            _row(name, f"{len(triangles):,}", r.work, r.threads, r.peer, *rates)
    _head("work", "geometric mean over the fastest peer, one thread", "worst table")
    for work, by_table in least.items():
        mean = math.prod(by_table.values()) ** (1 / len(by_table))
        _row(work, f"{mean:.2f}", f"{min(by_table.values()):.2f}")
    chart.draw(least, out)
    print(f"\nThe chart is {out}")
    return agreed


def _results(scene: geom.Scene, triangles: peers.Points) -> Iterator[Result]:
    rivals = [make(triangles) for make in (peers.Open3D, peers.Embreex, peers.Trimesh)]
    for work in [works.lines] + [works.five_point] * (len(scene.models) > 1):
        for peer in rivals if work is works.lines else rivals[:2]:
            for threads in (1, 2) if peer.is_threaded else (1,):
                yield work(scene, peer, threads)
    if len(scene.models) > 1:
        yield from (works.hidden_share(scene, rivals[0], threads) for threads in (1, 2))


def _threads(scenes: Scenes) -> None:
    _head("table", "work", "two threads over one")
    for name, scene in scenes.items():
        for work, ratio in scaling.second_thread(scene) if scene.models else ():
            _row(name, work, f"{ratio:.2f}")


def _triangles(folder: Path) -> None:
    _head("triangles", "lines, /s", "Open3D, /s", "ratio", "bytes a triangle")
    for count, r, size in scaling.more_triangles(folder):
        rates = f"{r.ours:,.0f}", f"{r.theirs:,.0f}", f"{r.ours / r.theirs:.2f}"
        _row(f"{count:,}", *rates, f"{size:.0f}")


def _figures(rows: Iterator[tuple[str, str, float]]) -> None:
    _head("table", "work", "figure")
    for name, work, figure in rows:
        _row(name, work, f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}")


def _corners(files: list[Path], folder: Path) -> None:
    _figures(corners.rows(files, folder))
    seconds = corners.gdal_viewshed(folder)
    print(f"\nGDAL on that heightmap: {'not installed' if seconds is None else f'{seconds:.3f} s'}")
    _head("table", "figures' shares, /s", "Open3D, /s", "ratio", "agree")
    for file in files:
        r = works.figure_share(tables.with_figures(file, folder))
        rates = f"{r.ours:,.0f}", f"{r.theirs:,.0f}", f"{r.ours / r.theirs:.1f}"
        _row(file.stem, *rates, f"{r.agreement:.1%}")


def _page(files: list[Path], folder: Path) -> None:
    _head("table", "40 models", "game", "to write the page, s", "MB")
    for file in files:
        for bodies, game, seconds, size in page.pages(file, folder):
            _row(file.stem, bodies, game, f"{seconds:.2f}", f"{size:.2f}")


def _questions(scenes: Scenes) -> None:
    _head("table", "question", "game", "median, ms", "slowest, ms", "median, in Open3D lines")
    for name, scene in scenes.items():
        if len({model.side or model.id for model in scene.models.values()}) < 2:
            continue
        rate = works.lines(scene, peers.Open3D(peers.triangles_of(scene)), 1).theirs
        for question, game, median, slowest in latency.every(scene):
            times = f"{median * 1e3:.3f}", f"{slowest * 1e3:.3f}", f"{median * rate:,.0f}"
            _row(name, question, game, *times)


def _ground(files: list[Path]) -> None:
    _head("table", "game", "twenty charges on a table just loaded, ms")
    for file in files:
        for game, taken in ground.first_charges(file):
            _row(file.stem, game, f"{taken * 1e3:,.0f}")
    _head("table", "game", "reach", "median, ms", "slowest, ms", "median, in Open3D lines")
    for file in files:
        scene = geom.load(file)
        rate = works.lines(scene, peers.Open3D(peers.triangles_of(scene)), 1).theirs
        for state, game, median, slowest in ground.reaches(file):
            times = f"{median * 1e3:.1f}", f"{slowest * 1e3:.1f}", f"{median * rate:,.0f}"
            _row(file.stem, game, state, *times)
    _head("table", "kept for the whole table, MB")
    for file in files:
        _row(file.stem, f"{ground.bytes_kept(file) / 1e6:.2f}")
    _head("work", "time with 400 pieces over time with 40")
    for work, ratio in ground.more_pieces():
        _row(work, f"{ratio:.1f}")


def _start(files: list[Path], folder: Path) -> None:
    _head("table", "to a first ruling, s", "trimesh and Open3D, s", "ratio")
    for file in files:
        if times := starting.loading(file):
            _row(file.stem, f"{times[0]:.3f}", f"{times[1]:.3f}", f"{times[1] / times[0]:.2f}")
    _head("command", "s", "over the first")
    for command, seconds in (each := list(starting.commands(folder))):
        _row(command, f"{seconds:.2f}", f"{seconds / each[0][1]:.2f}")


def _service(scenes: Scenes) -> None:
    _head("table", "questions a request", "rulings/s", "of geom.ask in one process", "memory, MB")
    for name, scene in scenes.items():
        for batch, rate, share, before, after in service.throughput(scene):
            _row(name, batch, f"{rate:,.0f}", f"{share:.2f}", f"{before:.0f} to {after:.0f}")


def _crowding() -> None:
    _head("beside", "watched, s", "health, s", "sight, s", "patch, s", "stops in, s")
    for name, *seconds in crowding.waits():
        _row(name, *("ended" if each is None else f"{each:.2f}" for each in seconds))


def _table(files: list[Path | str]) -> None:
    drags = "rulings a second, circling", "shadings", "rulings, crossing", "shadings", "fogs"
    _head("table, with 60 models", "game", *drags)
    for file in files:
        for game in "warzone-eternal", "warzone", "eternal-war", "warsurge":
            _row(Path(file).stem, game, *(f"{rate:.0f}" for rate in table.rates(file, game)))


if __name__ == "__main__":
    try:
        cyclopts.run(main)
    except geom.GeomError as error:
        sys.exit(f"benchmarks: {error}")
