"""Spreads a batch over an ordinary thread pool. Kernels release the GIL, so threads suffice.

Numba's own `parallel=True` is not used: it aborts the process when two threads call it at once.
"""

import functools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from numbers import Integral
from typing import Any

from geom.core.errors import BadValue, quote
from geom.core.stopping import STOP
from geom.jit.structs import Records, Struct

_LARGEST = 32
"""The largest slice, in multiples of the least. It bounds memory, and the wait after a stop."""

_own = threading.local()


def spread(work: Callable[[slice], None], count: int, least: int, threads: int | None) -> None:
    """Call `work` on slices that together cover `range(count)`, none under `least` but the last.

    The caller takes slices too, so it never waits for a pool that other callers keep busy.
    """
    workers = min(_wanted(threads), -(-count // least))
    waiting, stop = iter([*_slices(count, least, workers)]), STOP.get()

    def take_slices() -> None:
        for part in waiting:
            if stop:
                stop.check()
            work(part)

    futures = []
    with suppress(RuntimeError):  # The pool closes with the main thread. Others may still call.
        for _ in range(workers - 1):
            futures.append(_pool(os.getpid()).submit(take_slices))
    try:
        take_slices()
    finally:
        deque(waiting, maxlen=0)  # After an error, the helpers find nothing left to do.
        for future in futures:
            if not future.cancel():
                future.result()


def _slices(count: int, least: int, workers: int) -> Iterator[slice]:
    """Large at first, since each must take the GIL; then small, so that threads end together."""
    start = 0
    while start < count:
        size = min(max((count - start) // (2 * workers - 1), least), _LARGEST * least)
        yield slice(start, start := min(start + size, count))


def scratch(struct: type[Struct]) -> Records:
    """This thread's own record of that kind, as its last user left it."""
    own: dict[Any, Records] = vars(_own)
    if (record := own.get(struct)) is None:
        record = own[struct] = struct.zeros(1)
    return record


def _wanted(threads: int | None) -> int:
    if threads is None:
        return _cores()
    if not isinstance(threads, Integral) or isinstance(threads, bool) or threads < 1:
        raise BadValue(f"{quote(threads)} is not a count. Give 1 or more, or None.", "threads")
    return int(threads)


@functools.cache
def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool per process, since a forked child inherits the pool but not its threads."""
    return ThreadPoolExecutor(_cores(), thread_name_prefix="geom")
