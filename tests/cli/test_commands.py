import json
import shlex
from types import SimpleNamespace

import pytest

import geom
from geom.cli import main
from tests.support import table

WALL = {"id": "wall", "box": [0.2, 8, 1.5], "at": [19.4, 10]}
ENDS = {"source": "a", "target": "b"}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    geom.save(table([WALL]), "t.yaml")

    def run(command, *more):
        with pytest.raises(SystemExit) as stop:
            main([*command.split(), *more])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err)

    return run


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("sight t.yaml a b", ["a to b: heavy, -4 to hit", "+2 armour", "stopped by wall"]),
        ("range t.yaml a b --ranges short=6,long=12", ["9 in, long range"]),
        ("shot t.yaml a b", ["may shoot, -4 to hit"]),
        ("line t.yaml 10,10,1 30,10,1", ["blocked by wall"]),
        ("matrix t.yaml", ["2 heavy", "a  . 2"]),
        ("stand t.yaml a --place a=19.4,10,0", ["a may not stand", "stopped by  wall"]),
        ("places embassy sentry", ["places  height", "0.5 in cells", "2.6 to 3"]),
        ("reach t.yaml a 2", ["a can reach", "8.25 to 11.75", "cost", "--json"]),
        ("reach patrol sergeant 1", ["card  cost  discards", "3     3     2"]),
        ("route t.yaml a 13,14 6", ["may move 5 in", "waypoints        13,14,0"]),
        ("move --help", ["jump="]),
        ("check t.yaml", ["no faults", "models 2"]),
        ("--help", ["sight", "range", "shot", "line", "matrix", "check"]),
        ("shot --help", ["--ranges", "--json"]),
    ],
)
def test_each_command_speaks_to_people(run, command, words):
    done = run(command)
    assert done.code == 0
    assert [word for word in words if word not in done.out] == []


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("sight t.yaml a b --close-call", ENDS | {"close_call": True}),
        ("sight t.yaml a -2,10", {"source": "a", "target": [-2, 10]}),
        ("sight t.yaml a [30,10]", {"source": "a", "target": [30, 10]}),
        (
            "sight t.yaml a b --place b=5,5 --place a=9,9",
            ENDS | {"place": {"b": [5, 5], "a": [9, 9]}},
        ),
        ("sight t.yaml a b --place b={pose:\tprone}", ENDS | {"place": {"b": {"pose": "prone"}}}),
        ("range t.yaml a b --ranges short=6,long=1ft", ENDS | {"ranges": {"short": 6, "long": 12}}),
        ("shot t.yaml a b --game warzone-eternal", ENDS),
        (
            "move t.yaml a 11,10;jump=13,10,0;14,10 6",
            {"source": "a", "path": [[11, 10], {"jump": [13, 10, 0]}, [14, 10]], "allowance": 6},
        ),
        (
            "move t.yaml a jump=13,10;14,10 6",
            {"source": "a", "path": [{"jump": [13, 10]}, [14, 10]], "allowance": 6},
        ),
        ("line t.yaml 1,10,1 30,10", {"source": [1, 10, 1], "target": [30, 10]}),
        ("sight_matrix t.yaml --options models_block=false", {"options": {"models_block": False}}),
    ],
)
def test_json_output_is_the_answer_that_ask_gives(run, command, fields):
    name, *words = [word.replace("\t", " ") for word in command.split(" ")]
    done = run(name, *words, "--json")
    assert done.code == 0
    assert json.loads(done.out) == geom.ask(table([WALL]), {"ask": name} | fields)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("sight t.yaml a nobody", "nobody"),
        ("sight t.yaml a", "SCENE SOURCE TARGET [OPTIONS]. See geom sight --help"),
        ("sight t.yaml a 12 20", '"20" is left over'),
        ("move t.yaml a 12,10 --allowance 5", "geom move SCENE SOURCE PATH ALLOWANCE"),
        ("check", "geom check SCENE"),
        ("sight t.yaml a b --colour", "--colour"),
        ("sight t.yaml a b --game chess", "chess"),
        ("sight t.yaml a {", "YAML"),
        ("sigth t.yaml a b", "sigth"),
        ("range t.yaml a b --ranges 12", "name=value"),
        ("shot t.yaml a b --ranges short=far", "far"),
        ("line t.yaml 1,2 3", "target"),
        ("matrix absent.yaml", "absent.yaml"),
        ("check absent.yaml", "absent.yaml"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(run, command, words):
    done, for_programs = run(command), run(command, "--json")
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert words in done.err
    error = json.loads(for_programs.out)["error"]
    assert (for_programs.code, set(error)) == (2, {"code", "message"})
    assert words in error["message"]


@pytest.mark.parametrize(
    ("name", "at", "warning"),
    [
        ("a", (-5, 5), "off-table"),
        ("wall", (500, 5), "off-table"),
        ("a", (20.5, 10), "models-overlap"),
        ("a", (19, 12), "cut-off"),
        ("a", (5, 5, 3), "floating"),
        ("a", {"xy": [5, 5], "near": 4}, "no-floor"),
    ],
)
def test_check_warns_of_likely_slips(run, name, at, warning):
    geom.save(table([WALL]).move(name, at=at), "slip.yaml")
    done = run("check slip.yaml --json")
    assert done.code == 0
    assert {each["code"] for each in json.loads(done.out)["warnings"]} == {warning}


@pytest.mark.parametrize("name", ["007", "1,2", "x=y", "[bold]", "{source}", "red\x1b[31m"])
def test_an_odd_id_is_taken_and_shown_as_text(run, name):
    geom.save(table().add(models=[{"id": name, "at": [5, 5]}]), "odd.yaml")
    for done in run("sight odd.yaml a", name), run("matrix odd.yaml"):
        assert done.code == 0
        assert name.replace("\x1b", r"\x1b") in done.out


def test_each_obstacle_and_each_end_of_a_lob_has_a_row(run):
    geom.save(table([WALL, WALL | {"id": "fence", "at": [14, 10]}]), "two.yaml")
    rows = [" ".join(row.split()) for row in run("indirect two.yaml a b").out.splitlines()]
    obstacles = [row.partition(",")[0] for row in rows if "needed" in row]
    assert obstacles == ["overflown piece fence", "piece wall"]
    assert {"roofs source: none", "target: none"} <= set(rows)


@pytest.mark.parametrize(
    ("items", "ours"),
    [
        ({"terrain": [WALL | {"position": [1, 1]}]}, "at"),
        ({"terrain": [WALL | {"Type": "soft"}]}, "kind"),
        ({"terrain": [WALL | {"kind": "forest"}]}, "woods"),
        ({"models": [{"name": "a", "at": [1, 1]}]}, "id"),
        ({"models": [{"id": "a", "at": [1, 1], "team": "red"}]}, "side"),
    ],
)
def test_check_offers_our_word_for_a_usual_one(run, tmp_path, items, ours):
    (tmp_path / "slip.json").write_text(json.dumps(items))
    assert f'Did you mean "{ours}"?' in run("check slip.json").err


@pytest.mark.parametrize("command", ["matrix", "check"])
def test_an_empty_table_is_no_fault(run, command):
    geom.save(geom.load({}), "empty.json")
    assert run(command, "empty.json").code == 0


def test_the_waypoints_that_route_prints_can_be_given_to_move(run):
    route = run("route embassy sentry safe 6 --actions 6").out
    (path,) = shlex.split(route.partition("waypoints")[2])
    assert ";house.window" in path
    move = json.loads(run("move embassy sentry --actions 6 --json", path, "6").out)
    assert move["legal"]
    assert f"It costs {move['cost']:.4g} in" in route
