"""Runs a request's work on a thread, and stops it if the caller hangs up or the server stops."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from geom.core.errors import Stopping
from geom.core.stopping import STOP, Stopped, StopSignal

T = TypeVar("T")


class Workers:
    def __init__(self) -> None:
        self._stops: set[StopSignal] = set()
        self._is_closing = False

    def stop_all(self) -> None:
        self._is_closing = True
        for stop in self._stops.copy():
            stop.set()

    @contextmanager
    def stop(self) -> Iterator[StopSignal]:
        """One that is set when the server stops."""
        self._stops.add(stop := StopSignal())
        if self._is_closing:
            stop.set()
        try:
            yield stop
        finally:
            self._stops.discard(stop)

    async def run(self, request: Request, work: Callable[[], T]) -> T:
        """The request's body must have been read."""
        with self.stop() as stop:
            watching = asyncio.ensure_future(_watch(request, stop))
            try:
                return await run_in_threadpool(_until, stop, work)
            finally:
                watching.cancel()


async def _watch(request: Request, stop: StopSignal) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    stop.set()


def _until(stop: StopSignal, work: Callable[[], T]) -> T:
    STOP.set(stop)  # In this call's own copy of the context.
    try:
        stop.check()
        return work()
    except Stopped:
        raise Stopping("the server is stopping. Ask again when it is back.") from None
