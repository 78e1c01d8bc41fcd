"""Rulings a second through `geom serve`, from one client that waits for each reply."""

import json
import os
import select
import socket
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

RULINGS = 1000
ROUNDS = 20


class Throughput(NamedTuple):
    batch: int
    rate: float
    share: float
    """Of the rate at which `geom.ask` gives the same answers with no service."""
    before: float
    after: float
    """The server's resident megabytes after the first round, and after the last."""


class Client:
    """Python's own takes longer over a reply's headers than the service does over a ruling."""

    def __init__(self, port: int) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port))
        self._replies = self._socket.makefile("rb")

    def send(self, method: str, path: str, body: bytes) -> None:
        head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
        self._socket.sendall(head.encode() + body)

    def has_reply(self) -> bool:
        return bool(select.select([self._socket], [], [], 0)[0])

    def hang_up(self) -> None:
        self._replies.close()
        self._socket.close()

    def call(self, method: str, path: str, body: bytes) -> bytes:
        self.send(method, path, body)
        return self.read()

    def read(self) -> bytes:
        length = 0
        while line := self._replies.readline().strip():
            if line.startswith(b"content-length:"):
                length = int(line.split()[1])
        if b'"error"' in (reply := self._replies.read(length)) or not reply:
            raise RuntimeError(reply.decode()[:300])
        return reply


def throughput(scene: geom.Scene) -> Iterator[Throughput]:
    if not scene.models:
        return
    ends = np.random.default_rng(0).choice(list(scene.models), (RULINGS, 2)).tolist()
    questions = [{"ask": "sight", "source": a, "target": b} for a, b in ends]
    direct = RULINGS / best_of(lambda: [geom.ask(scene, each)["level"] for each in questions])

    forms = [item.form for item in (*scene.terrain.values(), *scene.models.values())]
    meshes = [getattr(form, key, None) for form in forms for key in ("mesh", "figure")]
    assets = Path(os.path.commonpath([mesh.file.parent for mesh in meshes if mesh] or [Path.cwd()]))
    command = [sys.executable, "-m", "geom", "serve", "--port", "0", "--assets", str(assets)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            client = Client(int(server.stderr.readline().split(":")[-1]))
            client.call("PUT", "/scenes/timed", json.dumps(as_mapping(scene, assets)).encode())
            while not json.loads(client.call("GET", "/health", b""))["warm"]:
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


def _round(client: Client, bodies: list[bytes], server: int) -> tuple[float, float]:
    start = time.perf_counter()
    for body in bodies:
        client.call("POST", "/ask", body)
    return time.perf_counter() - start, psutil.Process(server).memory_info().rss / 1e6
