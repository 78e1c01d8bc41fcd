import subprocess
import sys

import pytest

from tests.server.conftest import serving

EVENTS = "/scenes/{id}/events"
APART = "^/png$|/events$"  # A PNG takes seconds, and reads its body as /svg does.


def fuzzed(client, folder, *choice):
    pytest.importorskip("schemathesis", reason="schemathesis is not installed")
    run = "from schemathesis.cli import schemathesis; schemathesis()"
    flags = "--checks not_a_server_error --seed 1 --max-examples 10 --phases examples,fuzzing"
    quiet = (
        "--suppress-health-check all --generation-database none --no-color --request-timeout 200"
    )
    url = client.base_url.join("/openapi.json")
    command = [sys.executable, "-Xutf8", "-c", run, "run", str(url), *flags.split(), *quiet.split()]
    done = subprocess.run(
        [*command, *choice], cwd=folder, capture_output=True, encoding="utf-8", timeout=300
    )
    assert done.returncode == 0, done.stdout[-4000:]
    return done.stdout


def test_seeded_schemathesis_gets_no_server_error(client, tmp_path):
    routes = sum(map(len, client.get("/openapi.json").json()["paths"].values()))
    assert f"Tested: {routes - 2}" in fuzzed(client, tmp_path, "--exclude-path-regex", APART)


def test_nor_does_it_from_the_events(tmp_path):
    """On a server with no stored scene, since it would wait for ever for a stream to end."""
    with serving() as client:
        assert "Tested: 1" in fuzzed(client, tmp_path, "--include-path", EVENTS)
