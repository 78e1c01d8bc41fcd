"""Lets one thread stop the work of another, as when a caller of the service hangs up.

A thread cannot be interrupted, so long work calls `check` between its steps, and a step that is
long by itself says with `on_stop` how it is cut short.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Stopped(BaseException):
    """Like Ctrl-C, it passes through code that handles errors."""


class StopSignal:
    def __init__(self) -> None:
        self.is_set = False
        self.listeners: list[Callable[[], object]] = []

    def set(self) -> None:
        """Any thread may call this."""
        self.is_set = True
        for listener in self.listeners.copy():
            listener()

    def check(self) -> None:
        if self.is_set:
            raise Stopped


STOP: ContextVar[StopSignal | None] = ContextVar("stop", default=None)
"""What stops the present work, if anything can."""


def check() -> None:
    if stop := STOP.get():
        stop.check()


@contextmanager
def on_stop(cut_short: Callable[[], object]) -> Iterator[None]:
    """If the work is stopped during the block, call this, and raise `Stopped` when it ends."""
    stop = STOP.get() or StopSignal()
    stop.listeners.append(cut_short)
    try:
        stop.check()
        yield
        stop.check()
    finally:
        stop.listeners.remove(cut_short)
