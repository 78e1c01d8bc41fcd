"""How long the HTML page of a table of 40 models takes to write, and how large it is."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import geom
from benchmarks import tables
from benchmarks.race import best_of
from geom.formats.scene_file import as_mapping
from geom.games.registry import games

MODELS = 40


def pages(file: Path, folder: Path) -> Iterator[tuple[str, str, float, float]]:
    """The bodies, the game, the best seconds for `geom.draw`, and the page's megabytes."""
    whole, out = geom.load(file), folder / "page.html"
    plain = whole.remove(*list(whole.models)[MODELS:])
    for bodies, scene in ("plain", plain), ("sculpted", tables.with_figures(file, folder)):
        for game in games():
            played = geom.load(as_mapping(scene, None) | {"game": game})
            seconds = best_of(partial(geom.draw, played, out), 3)
            yield bodies, game, seconds, out.stat().st_size / 1e6
