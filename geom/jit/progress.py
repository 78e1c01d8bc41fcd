"""Shows on a terminal how the first compile is going."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager


class _Progress:
    """Numba compiles one function at a time, under a lock, so there is one of these."""

    def __init__(self) -> None:
        self._kernel = ""
        self._began = 0.0
        self._functions = 0

    @contextmanager
    def of(self, kernel: str) -> Iterator[None]:
        """The line is wiped afterwards, so that it never runs into an answer."""
        self._kernel, self._began = kernel.strip("_"), self._began or time.monotonic()
        try:
            self.advance()
            yield
        finally:
            _show("")

    def advance(self) -> None:
        self._functions += 1
        seconds = time.monotonic() - self._began
        _show(f"geom: compiling {self._kernel}: {self._functions} functions in {seconds:.0f} s")


def _show(line: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(f"\r{line:<72}\r", end="", file=sys.stderr, flush=True)


PROGRESS = _Progress()
