"""Rulings a second through `geom serve`, from one client that waits for each reply."""

import http.client
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

import geom
from benchmarks.race import best_of
from geom.formats.scene_file import as_mapping

RULINGS = 5000
ROUNDS = 3


class Throughput(NamedTuple):
    batch: int
    rate: float
    share: float
    """Of the rate at which `geom.ask` gives the same answers with no service."""
    before: float
    after: float
    """The server's resident megabytes after the first round, and after the last."""


def throughput(scene: geom.Scene) -> Iterator[Throughput]:
    if not scene.models:
        return
    ends = np.random.default_rng(0).choice(list(scene.models), (RULINGS, 2)).tolist()
    questions = [{"ask": "sight", "source": a, "target": b} for a, b in ends]
    direct = RULINGS / best_of(lambda: [geom.ask(scene, each)["level"] for each in questions], 2)

    forms = [item.form for item in (*scene.terrain.values(), *scene.models.values())]
    meshes = [getattr(form, key, None) for form in forms for key in ("mesh", "figure")]
    assets = Path(os.path.commonpath([mesh.file.parent for mesh in meshes if mesh] or [Path.cwd()]))
    command = [sys.executable, "-m", "geom", "serve", "--port", "0", "--assets", str(assets)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            client = http.client.HTTPConnection(server.stderr.readline().split("//")[1].strip())
            _call(client, "PUT", "/scenes/timed", json.dumps(as_mapping(scene, assets)).encode())
            while not json.loads(_call(client, "GET", "/health", None))["warm"]:
                time.sleep(0.2)
            for batch in 1, 250:
                parts = (questions[i : i + batch] for i in range(0, RULINGS, batch))
                bodies = [
                    json.dumps({"scene": "timed", "questions": part}).encode() for part in parts
                ]
                seconds, memory = zip(
                    *(_round(client, bodies, server.pid) for _ in range(ROUNDS)), strict=True
                )
                rate = RULINGS / min(seconds)
                yield Throughput(batch, rate, rate / direct, memory[0], memory[-1])
        finally:
            server.kill()


def _round(
    client: http.client.HTTPConnection, bodies: list[bytes], server: int
) -> tuple[float, float]:
    start = time.perf_counter()
    for body in bodies:
        _call(client, "POST", "/ask", body)
    return time.perf_counter() - start, psutil.Process(server).memory_info().rss / 1e6


def _call(client: http.client.HTTPConnection, method: str, path: str, body: bytes | None) -> bytes:
    client.request(method, path, body)
    if b'"error"' in (reply := client.getresponse().read()):
        raise RuntimeError(reply.decode()[:300])
    return reply
