import json
import re
import shlex
from pathlib import Path

import pytest
import shapely

import geom
from geom.cli import main
from geom.formats.scene_file import bundled, template
from geom.games.check import cautions

FILES = bundled() | {"template": template()}
SUGGESTED = [
    command
    for path in bundled().values()
    for command in re.findall(r"^#   geom (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(command):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(command))
        return stop.value.code, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("name", FILES)
def test_each_table_has_two_led_forces_with_zones_and_no_warnings(name):
    scene = geom.load(FILES[name])
    sides = {model.side for model in scene.models.values()}
    assert len(sides) == 2
    assert {zone.side for zone in scene.regions.values() if zone.kind == "deployment"} == sides
    assert any("leader" in model.tags for model in scene.models.values())
    assert cautions(scene, geom.rules(scene.game)) == []


@pytest.mark.parametrize("command", SUGGESTED)
def test_the_commands_that_the_tables_suggest_succeed(run, command):
    assert run(command)[0] == 0


def test_ruins_cover_half_of_the_old_town():
    scene = geom.load("old-town")
    ruins = [piece.footprint for piece in scene.terrain.values() if piece.kind == "ruins"]
    assert shapely.union_all(ruins).intersection(shapely.box(0, 0, 36, 36)).area >= 36 * 36 / 2


def test_a_soldier_sees_out_of_a_trench_until_he_crouches():
    scene = geom.load("trenches")
    sight = {"ask": "sight", "source": "lieutenant", "target": "feldwebel"}
    assert geom.ask(scene, sight)["visible"]
    assert not geom.ask(scene, sight | {"place": {"lieutenant": {"pose": "crouched"}}})["visible"]


def test_maps_lists_the_tables_and_not_the_template(run):
    listed = {table["name"]: table for table in json.loads(run("maps --json")[1])["maps"]}
    assert listed["trenches"]["table"] == [72, 48]
    assert str(template()) not in {table["file"] for table in listed.values()}
    words = run("maps")[1]
    assert all(name in words for name in listed)


def test_a_new_scene_answers_the_question_that_it_suggests(run):
    assert run("new a.yaml")[0] == 0
    assert run("sight a.yaml scout guard")[0] == 0


def test_new_replaces_a_file_only_when_forced(run):
    Path("a.yaml").write_text("mine")
    code, words = run("new a.yaml")
    assert code
    assert "--force" in words
    assert Path("a.yaml").read_text() == "mine"
    assert run("new a.yaml --force")[0] == 0
    assert Path("a.yaml").read_bytes() == template().read_bytes()


@pytest.mark.parametrize(
    ("name", "remedy"), [("a.json", ".yaml"), (".", "folder"), ("nowhere/a.yaml", "nowhere")]
)
def test_new_refuses_what_cannot_be_its_file(run, name, remedy):
    code, words = run(f"new {name}")
    assert code
    assert remedy in words
    assert not list(Path().iterdir())
