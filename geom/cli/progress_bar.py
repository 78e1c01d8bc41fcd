"""A progress bar on stderr. It shows only on a terminal, and only for work that takes a while."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

from geom.core.errors import printable
from geom.core.reporting import OnProgress

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BEFORE_SHOWING = 0.3
_LONGEST_LABEL = 30


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """Gives the function that moves it. It is wiped at the end, so print answers afterwards."""
    began = time.monotonic()

    with ExitStack() as stack:

        @cache
        def bar() -> "Progress":
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

            label = TextColumn("{task.description}", markup=False)
            columns = label, BarColumn(), TaskProgressColumn()
            made = Progress(*columns, console=Console(stderr=True), transient=True)
            made.add_task("", total=1)
            return stack.enter_context(made)

        def show(doing: str, share: float) -> None:
            if time.monotonic() - began >= _SECONDS_BEFORE_SHOWING and sys.stderr.isatty():
                label = printable(doing[-_LONGEST_LABEL:])
                bar().update(bar().task_ids[0], description=label, completed=share)

        yield show
