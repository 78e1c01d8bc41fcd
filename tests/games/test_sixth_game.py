"""The example game, found as an installed package's would be."""

import json
import tomllib
from pathlib import Path

import pytest

import geom
from geom.cli import main
from geom.games import Blockers, Rules, Verdict
from tests.support import layout, table

EXAMPLE = Path(__file__).parents[2] / "examples" / "sixth_game"
WALL = {"id": "wall", "box": [0.5, 6, 0.9], "at": [19.25, 10]}


@pytest.fixture
def installed(tmp_path, monkeypatch):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    games = [f"{name} = {place}\n" for name, place in project["entry-points"]["geom.games"].items()]
    (record := tmp_path / "back_alley-1.0.dist-info").mkdir()
    (record / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("".join(["[geom.games]\n", *games]))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLE)


def compared(tmp_path, capsys, *words):
    (file := tmp_path / "scene.json").write_text(json.dumps(layout([WALL])))
    with pytest.raises(SystemExit, match="0"):
        main(["compare", str(file), "a", "b", *words])
    return capsys.readouterr().out


def test_it_is_under_forty_lines():
    assert len((EXAMPLE / "back_alley.py").read_text().splitlines()) < 40


def test_it_answers_every_common_question(installed):
    scene, rules = table([WALL], game="back-alley"), geom.rules("Back Alley")
    answer = geom.ask(scene, {"ask": "shot", "source": "a", "target": "b"})
    assert (answer["allowed"], answer["modifiers"], answer["distance"]) == (True, {"cover": -3}, 9)
    assert rules.sight_matrix(scene).level.tolist() == [[0, 1], [0, 0]]
    assert rules.sight_at(scene, "a", [[10, 10], [40, 40]]).level.tolist() == [[1], [2]]
    assert rules.targets(scene, "a").priority == ["b"]


def test_its_option_is_read_and_checked(installed):
    assert not geom.rules("back-alley", fog="8").sight(table(), "a", "b").visible
    with pytest.raises(geom.GeomError, match="thick"):
        geom.rules("back-alley", fog="thick")


@pytest.mark.parametrize("kinds", [{"soft"}, ["soft"], "soft"])
def test_ignored_kinds_may_be_written_in_any_plain_way(installed, kinds):
    class Variant(type(geom.rules("back-alley"))):
        def blockers(self):
            return Blockers(ignored_kinds=kinds)

    for kind, level in ("soft", "exposed"), ("hard", "lurking"):
        assert Variant().sight(table([WALL | {"kind": kind}]), "a", "b").level == level


def test_compare_sets_every_game_side_by_side(installed, tmp_path, capsys):
    games = json.loads(compared(tmp_path, capsys, "--json"))["games"]
    assert {name: game["sight"]["level"] for name, game in games.items() if "sight" in game} == {
        "warzone-eternal": "light",
        "warzone": "clear",
        "eternal-war": "soft",
        "warsurge": "clear",
        "back-alley": "lurking",
        "ruined-city": "cover",
    }
    assert games["warfighter"]["error"]["code"] == "bad-value"


def test_compare_prints_one_row_a_game(tmp_path, capsys):
    rows = [line.split() for line in compared(tmp_path, capsys).splitlines()]
    assert ["Eternal", "War", "soft", "-2", "9", "yes"] in [row[:6] for row in rows]


@pytest.mark.parametrize(
    ("judge", "named"),
    [
        (lambda view: [(view.horizontal > 99, Verdict("clear", "far", "", ""))], "for True"),
        (lambda view: [(True, Verdict("claer", "typo", "", ""))], '"claer"'),
        (lambda view: [(view.depth_through("wods") > 0, None)], '"woods"'),
    ],
)
def test_an_adapter_s_slip_is_named_in_a_ruling_and_in_a_matrix(judge, named):
    class Slipping(Rules):
        title, levels = "Slipping", ("clear", "blocked")

    Slipping.judge = staticmethod(judge)
    pond = {"id": "pond", "kind": "water", "box": [2, 2, 0.1], "at": [15, 10]}
    with pytest.raises(geom.GeomError, match=named):
        _ = Slipping().sight(table([pond]), "a", "b").level
    with pytest.raises(geom.GeomError, match=named):
        Slipping().sight_matrix(table([pond]))


def test_a_game_that_does_not_load_spoils_only_its_own_row(tmp_path, monkeypatch, capsys):
    (record := tmp_path / "broken-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: broken\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[geom.games]\nbroken = no_such_module:Rules\n")
    monkeypatch.syspath_prepend(tmp_path)
    games = json.loads(compared(tmp_path, capsys, "--json"))["games"]
    assert games["broken"]["error"]["code"] == "bad-file"
    assert games["warzone"]["sight"]["visible"]
    assert "broken" in compared(tmp_path, capsys)
