"""Runs a script on this code and on an earlier release, by turns."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

EARLIER = "e12808c"
"""The last release with no plates, and whose moves were not in compiled code."""

_ROOT = Path(__file__).parents[1]


def earlier_release(folder: Path) -> Path | None:
    """Unpack it there, if this is a clone that has it."""
    command = ["git", "archive", "--output", str(archive := folder / "earlier.zip"), EARLIER]
    if not shutil.which("git") or subprocess.run(command, cwd=_ROOT, check=False).returncode:
        return None
    shutil.unpack_archive(archive, folder / "earlier")
    return folder / "earlier"


def by_turns(
    earlier: Path, words: list[object], rounds: int = 2, settings: Mapping[str, str] = {}
) -> dict[str, tuple[float, float]]:
    """For each figure that the script prints as JSON, this code's least, and the earlier's."""
    runs = [[_run(root, words, settings) for root in (_ROOT, earlier)] for _ in range(rounds)]
    return {
        key: (min(ours[key] for ours, _ in runs), min(theirs[key] for _, theirs in runs))
        for key in runs[0][0]
    }


def _run(root: Path, words: list[object], settings: Mapping[str, str]) -> dict[str, float]:
    environment = {**os.environ, "PYTHONPATH": str(root), **settings}
    command = [sys.executable, *map(str, words)]
    done = subprocess.run(command, env=environment, capture_output=True, check=True)
    figures: dict[str, float] = json.loads(done.stdout)
    return figures
