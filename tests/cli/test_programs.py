import json
import os
import subprocess
import sys

import jsonschema
import pytest

import geom
from geom.cli import main
from geom.core import limits
from geom.formats import schemas
from geom.formats.scene_file import as_mapping, bundled
from geom.games.words import QUESTIONS
from tests.support import layout

PAIR = {"source": "marine", "target": "legionnaire"}
BLAST = {"shape": {"blast": 2}}
EXAMPLES = {
    "line": {"source": [0, 0, 1], "target": [30, 30, 1]},
    "sight_at": {"source": "marine", "positions": [[12, 12]]},
    "shot_at": {"source": "marine", "positions": [[12, 12]]},
    "threat_at": {"source": "marine", "positions": [[12, 12]], "allowance": 6},
    "move_unit": {"source": "marine", "target": [12, 12], "allowance": 3},
    "targets": {"source": "marine"},
    "coherency": {"unit": "marine"},
    "template": PAIR | BLAST,
    "scatter": PAIR | {"seed": 1},
    "odds": PAIR | BLAST | {"hit_chance": 0.5},
    "aim": {"source": "marine"} | BLAST,
    "move": {"source": "marine", "path": [[14, 14]], "allowance": 5},
    "stand": {"source": "marine"},
    "deploy": {"source": "marine"},
    "within": {"source": "marine", "distance": 12},
    "countercharge": PAIR | {"allowance": 12, "target_allowance": 12},
    "places": {"source": "marine", "cell": 6},
    "reach": {"source": "marine", "allowance": 2},
    "route": {"source": "marine", "target": [14, 14], "allowance": 5},
    "charge": PAIR | {"allowance": 5},
    "watch": PAIR | {"path": [[20, 25]]},
    "viewshed": {"source": "marine", "cell": 6},
    "sight_matrix": {},
}


def test_the_pipe_answers_each_line_at_once_and_goes_on_past_a_bad_one():
    command = [sys.executable, "-m", "geom", "ask", "crossroads"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as pipe:

        def say(line):
            pipe.stdin.write(line + b"\n")
            pipe.stdin.flush()
            return json.loads(pipe.stdout.readline())

        question = json.dumps({"ask": "sight"} | PAIR).encode()
        assert say(b"\xef\xbb\xbf" + question + b"\r")["level"] == "heavy"
        assert say(b"\n{oops")["error"]["code"] == "bad-json"
        assert say(b"[" * (limits.BODY_BYTES + 9))["error"]["code"] == "too-large"
        assert say(question)["level"] == "heavy"
        pipe.stdin.close()
        assert pipe.wait() == 0


def test_the_schemas_are_valid_and_refuse_what_geom_does(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["schema"])
    printed = json.loads(capsys.readouterr().out)
    for schema in printed.values():
        jsonschema.Draft202012Validator.check_schema(schema)
    for name, wrong in ("scene", {"modles": []}), ("question", {"ask": "sight"}), ("answer", {}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(wrong, printed[name])


@pytest.mark.parametrize("name", bundled())
def test_every_bundled_table_fits_the_schema(name):
    jsonschema.validate(as_mapping(geom.load(name), None), schemas.scene())


@pytest.mark.parametrize("name", [name for name in QUESTIONS if QUESTIONS[name].example])
def test_every_question_and_its_answers_fit_their_schemas(name):
    question, answered = {"ask": name} | EXAMPLES.get(name, PAIR), 0
    jsonschema.validate(question, schemas.question())
    for game in "warzone-eternal", "warzone", "eternal-war", "warsurge":
        try:
            answer = geom.ask(geom.load("crossroads"), question | {"game": game})
        except geom.GeomError:
            continue
        jsonschema.validate(answer, schemas.answer_to(name))
        answered += 1
    assert answered


@pytest.mark.parametrize(
    ("limit", "scene"),
    [
        ("CORNERS", layout(regions=[{"id": "r", "outline": [[0, 0], [1, 0], [1, 1], [0, 1]]}])),
        ("NESTING", layout(extra={"a": [[[[[1]]]]]})),
        ("TRIANGLES", layout([{"id": "c", "cylinder": {"diameter": 9, "height": 1}}])),
    ],
)
def test_past_a_limit_a_scene_is_too_large(monkeypatch, limit, scene):
    geom.load(scene)
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(geom.GeomError, match="limit of 3") as refusal:
        geom.load(scene)
    assert refusal.value.code == "too-large"


def test_too_many_models_are_refused():
    with pytest.raises(geom.GeomError, match="limit of 2,000"):
        geom.load({"models": [{"id": i, "at": [1, 1]} for i in range(2001)]})


def test_piped_text_is_utf8_whatever_the_systems_code_page(tmp_path):
    def run(*words, **options):
        command = [sys.executable, "-m", "geom", *words]
        western = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run(command, env=western, capture_output=True, **options)

    models = [{"id": "é森", "at": [5, 5]}, {"id": "b", "at": [5.2, 5]}]
    (path := tmp_path / "a.json").write_text(json.dumps({"models": models}))
    line = '{"ask": "range", "source": "é森", "target": "b"}'.encode()
    assert "error" not in json.loads(run("ask", path, input=line).stdout)
    assert "é森".encode() in run("check", path).stdout
    assert "é森".encode() in run("check", "é森.yaml").stderr
