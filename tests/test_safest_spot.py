import runpy
import sys
from pathlib import Path

import geom
from tests.support import layout

BOT = str(Path(__file__).parent.parent / "examples" / "safest_spot.py")


def test_the_bot_hides_from_one_enemy_and_keeps_a_shot_at_the_other():
    wall = {"id": "wall", "box": [4, 0.5, 4], "at": [14, 12]}
    models = [
        {"id": "bot", "side": "us", "at": [10, 10]},
        {"id": "north", "side": "them", "at": [14, 28]},
        {"id": "east", "side": "them", "at": [30, 8]},
    ]
    scene, rules = geom.load(layout([wall], models)), geom.rules("warzone-eternal")
    assert rules.sight_matrix(scene).visible[0].all()
    at, target, exposure = runpy.run_path(BOT)["safest_spot"](scene, "bot")
    there = scene.move("bot", at=at)
    assert exposure == 1
    assert [name for name in ("north", "east") if rules.sight(there, name, "bot").visible] == [
        target
    ]
    assert rules.move(scene, "bot", [at], allowance=5).legal


def test_the_bot_runs_as_a_script(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [BOT])
    runpy.run_path(BOT, run_name="__main__")
    assert capsys.readouterr().out.startswith("marine moves to (")
