"""Real servers on loopback, each on a port of its own."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import pytest
import trimesh

ORIGIN = "https://table.example"


@contextmanager
def serving(*flags):
    """A client of a new server."""
    with started(*flags) as (_, client):
        yield client


@contextmanager
def started(*flags):
    """A new server's process, and a client of it."""
    command = [sys.executable, "-m", "geom", "serve", "--port", "0", *map(str, flags)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[-1]
            with httpx.Client(base_url=url, timeout=240, trust_env=False) as client:
                yield server, client
        finally:
            server.kill()


def wait_until_warm(client):
    deadline = time.monotonic() + 240
    while not client.get("/health").json()["warm"] and time.monotonic() < deadline:
        time.sleep(0.2)


@pytest.fixture(scope="session")
def assets(tmp_path_factory):
    """A folder with meshes that keep to it, and ones that lead out to a secret beside it."""
    folder = tmp_path_factory.mktemp("served") / "assets"
    folder.mkdir()
    block = trimesh.creation.box([50, 50, 50])
    block.export(folder / "block.stl")
    block.export(folder.parent / "secret.stl")
    files = trimesh.exchange.gltf.export_gltf(block, merge_buffers=True)
    gltf = json.loads(files.pop("model.gltf"))
    (buffer,) = files.values()
    for name, place in ("inside", "data.bin"), ("outside", "../secret.bin"):
        (folder / place).write_bytes(buffer)
        gltf["buffers"][0]["uri"] = place
        (folder / f"{name}.gltf").write_text(json.dumps(gltf))
    return folder


@pytest.fixture(scope="session")
def client(assets):
    with serving("--assets", assets, "--allow-origin", f"{ORIGIN}/") as client:
        yield client
