"""Spreads a batch over an ordinary thread pool. Kernels release the GIL, so threads suffice.

Numba's own `parallel=True` is not used: it aborts the process when two threads call it at once.
"""

import functools
import itertools
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral

from geom.errors import BadValue, quote
from geom.rays.structs import Records, Struct

_own = threading.local()


def spread(work: Callable[[slice], None], count: int, chunk: int, threads: int | None) -> None:
    """Call `work` on slices of at most `chunk` that together cover `range(count)`.

    The caller takes slices too, so it never waits for a pool that other callers keep busy.
    """
    helpers = min(_wanted(threads), -(-count // chunk)) - 1
    starts = itertools.count(0, chunk)

    def take_slices() -> None:
        while (start := next(starts)) < count:
            work(slice(start, min(start + chunk, count)))

    futures = [_pool(os.getpid()).submit(take_slices) for _ in range(helpers)]
    try:
        take_slices()
    finally:
        starts = itertools.count(count)
        for future in futures:
            if not future.cancel():
                future.result()


def scratch(struct: type[Struct]) -> Records:
    """This thread's own record of that kind, as its last user left it."""
    if (record := getattr(_own, struct.__name__, None)) is None:
        setattr(_own, struct.__name__, record := struct.zeros(1))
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
    """One a process, since a forked child inherits the pool but not its threads."""
    return ThreadPoolExecutor(_cores(), thread_name_prefix="geom")
