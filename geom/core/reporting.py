"""Lets long work say how far it has got, to whoever is watching."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

OnProgress = Callable[[str, float], object]
"""Is told what is being done, and what share of that is over."""

_WATCHER: ContextVar[OnProgress | None] = ContextVar("watcher", default=None)


def report_progress(doing: str, share: float) -> None:
    if watcher := _WATCHER.get():
        watcher(doing, share)


@contextmanager
def watched_by(watcher: OnProgress) -> Iterator[None]:
    """It hears of the work that this thread does during the block."""
    token = _WATCHER.set(watcher)
    try:
        yield
    finally:
        _WATCHER.reset(token)
