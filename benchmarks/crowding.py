"""How long others wait while one client of `geom serve` asks for as much as the limits allow."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import psutil

from benchmarks.race import seconds
from benchmarks.service import Client
from geom.core import limits

WATCHED = 8
"""Seconds, after which the client hangs up."""

_SIGHT = {"ask": "sight", "source": "marine", "target": "legionnaire"}
_OTHERS = (
    ("GET", "/health", b""),
    ("POST", "/ask", json.dumps({"scene": "other", "questions": [_SIGHT]}).encode()),
    ("PATCH", "/scenes/other", b'{"models": {"marine": {"at": [12, 20]}}}'),
)


class Waits(NamedTuple):
    name: str
    watched: float
    health: float
    sight: float
    patch: float
    """The longest wait for each."""
    stops_in: float | None
    """From the hang-up or the signal until the server is idle or gone. None if it ended first."""


def _requests() -> Iterator[tuple[str, str, str, Any]]:
    def asking(name: str, question: Any, scene: Any = "crossroads") -> tuple[str, str, str, Any]:
        return name, "POST", "/ask", {"scene": scene, "questions": [question] * 100}

    turn = np.linspace(0, 2 * np.pi, limits.HILL_CORNERS, endpoint=False)
    radius = 10 + 2 * np.sin(7 * turn) + 0.2 * np.sin(90 * turn)
    outline = np.column_stack([radius * np.cos(turn), radius * np.sin(turn)]).tolist()
    hills = {f"h{i}": {"hill": {"outline": outline, "height": 3 + i}} for i in range(20)}
    yield "Hills of 1,000 corners", "PATCH", "/scenes/busy", {"terrain": hills}
    places = np.random.default_rng(0).uniform(0, 36, (limits.PIECES, 2)).tolist()
    boxes = [{"id": f"b{i}", "box": [0.1, 0.1, 1], "at": at} for i, at in enumerate(places)]
    yield "20,000 pieces", "PUT", "/scenes/busy", {"terrain": boxes}
    models = [{"id": f"m{i}", "at": at} for i, at in enumerate(places[: limits.MODELS])]
    crowd = {"terrain": boxes[:200], "models": models}
    yield asking("Matrices of 2,000 models", {"ask": "sight_matrix", "game": "warzone"}, crowd)
    viewshed = {"ask": "viewshed", "source": "south", "cell": 0.125, "game": "warzone"}
    yield asking("Viewsheds of a zone", viewshed)
    yield asking(
        "Viewsheds of 1,000,000 cells", {"ask": "viewshed", "source": "marine", "cell": 0.036}
    )
    reach = {"ask": "reach", "source": "marine", "allowance": 12, "actions": 10, "cell": 0.1}
    yield asking("Reaches of 120 inches", reach | {"game": "warsurge"})


def waits() -> Iterator[Waits]:
    command = [sys.executable, "-m", "geom", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            port, process = int(server.stderr.readline().split(":")[-1]), psutil.Process(server.pid)
            other = Client(port)
            while not json.loads(other.call(*_OTHERS[0]))["warm"]:
                time.sleep(0.2)
            for name in "busy", "other":
                other.call("PUT", f"/scenes/{name}", b'"crossroads"')
            for name, method, path, body in _requests():
                (busy := Client(port)).send(method, path, json.dumps(body).encode())
                watched, longest = _watch(busy, Client(port))
                has_ended = busy.has_reply()
                if has_ended:
                    busy.read()
                busy.hang_up()
                stops_in = None if has_ended else seconds(lambda: _wait_until_idle(process))
                yield Waits(name, watched, *longest, stops_in)
            (busy := Client(port)).send(method, path, json.dumps(body).encode())
            watched, longest = _watch(busy, Client(port))
            server.terminate()
            yield Waits("The same, and then SIGTERM", watched, *longest, seconds(server.wait))
        finally:
            server.kill()


def _watch(busy: Client, other: Client) -> tuple[float, tuple[float, float, float]]:
    start, found = time.perf_counter(), []
    while not found or (time.perf_counter() - start < WATCHED and not busy.has_reply()):
        found.append([seconds(partial(other.call, *each)) for each in _OTHERS])
    health, sight, patch = np.max(found, axis=0).tolist()
    return time.perf_counter() - start, (health, sight, patch)


def _wait_until_idle(process: psutil.Process) -> None:
    while process.cpu_percent(0.1) > 15:
        pass
