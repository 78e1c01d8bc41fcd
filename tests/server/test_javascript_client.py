import shutil
import subprocess
from pathlib import Path

import pytest

import geom

CLIENT = Path(__file__).parents[2] / "examples" / "client.mjs"


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_the_example_asks_moves_a_model_and_asks_again(client):
    done = subprocess.run(["node", CLIENT, str(client.base_url)], capture_output=True, text=True)
    scene, rules = geom.load("crossroads"), geom.rules("warzone-eternal")
    before, after = (
        rules.sight(state, "marine", "legionnaire").level
        for state in (scene, scene.move("marine", at=(20, 21)))
    )
    assert before != after
    assert done.stdout.splitlines() == [
        f"marine to legionnaire: {before}",
        "marine to nobody: unknown-id",
        f"marine to legionnaire: {after}",
    ], done.stderr
