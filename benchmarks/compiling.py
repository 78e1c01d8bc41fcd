"""The first compile: from an empty cache to a first sight, and to five kinds of question."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

_CHILD = """
import time
import geom

pair = {"source": "marine", "target": "legionnaire"}
start = time.perf_counter()
for question in (
    {"ask": "sight", **pair},
    {"ask": "shot", "game": "warzone", **pair},
    {"ask": "charge", "allowance": 20, **pair},
    {"ask": "template", "shape": {"blast": 2}, **pair},
    {"ask": "viewshed", "source": "marine"},
):
    geom.ask(geom.load("crossroads"), question)
    print(time.perf_counter() - start)
"""
_FIVE = "a sight, a Warzone shot, a charge, a template and a viewshed"


def rows(files: list[Path], folder: Path) -> Iterator[tuple[str, str, float]]:
    """In a process of its own, on every core."""
    with tempfile.TemporaryDirectory(dir=folder) as empty:
        names = os.environ | {"GEOM_CACHE_DIR": empty}
        command = [sys.executable, "-c", _CHILD]
        done = subprocess.run(command, env=names, capture_output=True, check=True)
    first, *_, last = map(float, done.stdout.split())
    yield "crossroads", "From an empty cache to a first sight, s", first
    yield "crossroads", f"From an empty cache to {_FIVE}, s", last
