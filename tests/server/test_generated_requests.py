import subprocess
import sys

import pytest


def test_seeded_schemathesis_gets_no_server_error(client, tmp_path):
    pytest.importorskip("schemathesis", reason="schemathesis is not installed")
    run = "from schemathesis.cli import schemathesis; schemathesis()"
    flags = "--checks not_a_server_error --seed 1 --max-examples 10 --phases examples,fuzzing"
    quiet = (
        "--suppress-health-check all --generation-database none --no-color --request-timeout 200"
    )
    url = client.base_url.join("/openapi.json")
    command = [sys.executable, "-Xutf8", "-c", run, "run", str(url), *flags.split(), *quiet.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout[-4000:]
    assert "Tested: 10" in done.stdout
