"""Runs a request's work on a thread, and stops it if the caller hangs up or the server stops.

Work waits in lanes, each with threads of its own, so that slow work holds up only its own lane.
"""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar

import anyio.to_thread
from starlette.requests import Request

from geom.core.errors import Busy, Stopping
from geom.core.stopping import STOP, Stopped, StopSignal

T = TypeVar("T")

MOST_IN_A_LANE = 64
MOST_SCENE_LANES = 64


class WorkLane(NamedTuple):
    name: str
    """A route, or a scene's id."""
    threads: int = 1
    is_scene: bool = False


class Workers:
    """Only the event loop's thread may use it."""

    def __init__(self) -> None:
        self._stops: set[StopSignal] = set()
        self._is_closing = False
        self._threads: dict[WorkLane, anyio.CapacityLimiter] = {}
        self._in_hand: Counter[WorkLane] = Counter()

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

    async def run(self, request: Request, lane: WorkLane, work: Callable[[], T]) -> T:
        """The request's body must have been read. Work that is stopped while it waits leaves its
        lane at once; work that has begun keeps its thread until it ends."""
        with self._place_in(lane) as threads, self.stop() as stop, anyio.CancelScope() as waiting:
            stop.listeners.append(waiting.cancel)
            watching = asyncio.ensure_future(_watch(request, stop))
            try:
                with suppress(Stopped):
                    return await anyio.to_thread.run_sync(_until, stop, work, limiter=threads)
            finally:
                watching.cancel()
        raise Stopping("the server is stopping. Ask again when it is back.")

    @contextmanager
    def _place_in(self, lane: WorkLane) -> Iterator[anyio.CapacityLimiter]:
        if self._is_full(lane):
            raise Busy("too many requests like this are in hand. Ask again in a moment.")
        self._in_hand[lane] += 1
        try:
            yield self._threads.setdefault(lane, anyio.CapacityLimiter(lane.threads))
        finally:
            self._in_hand[lane] -= 1
            if not self._in_hand[lane]:
                del self._in_hand[lane], self._threads[lane]

    def _is_full(self, lane: WorkLane) -> bool:
        if lane in self._in_hand:
            return self._in_hand[lane] >= MOST_IN_A_LANE
        return lane.is_scene and sum(each.is_scene for each in self._in_hand) >= MOST_SCENE_LANES


async def _watch(request: Request, stop: StopSignal) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    stop.set()


def _until(stop: StopSignal, work: Callable[[], T]) -> T:
    STOP.set(stop)  # In this call's own copy of the context.
    stop.check()
    return work()
