"""One name for one thing, and each question declared once."""

import ast
import pickle
from collections import Counter
from pathlib import Path

import pytest

import geom
from geom.cli.declarations import declared_questions
from geom.formats import schemas
from geom.games.rules import QUESTIONS, Rules
from geom.referee.answers import fact
from geom.referee.arguments import ModelId
from geom.referee.question import question
from geom.referee.referee import Referee
from geom.referee.ruling import Ruling
from geom.rulings.shot import Shot

SOURCES = sorted(Path(geom.__file__).parent.rglob("*.py"))


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


def test_no_class_name_is_defined_twice():
    trees = [ast.parse(path.read_text("utf-8")) for path in SOURCES]
    classes = [node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef)]
    assert repeated(classes) == []


def test_no_file_name_is_used_twice_but_in_each_games_folder():
    files = [p.name for p in SOURCES if p.parent.parent.name != "games" and p.stem != "__init__"]
    assert repeated(files) == []


def test_the_command_reads_the_same_declarations_as_the_rules_have():
    read = {each.name: each.form.model_json_schema() for each in declared_questions()}
    assert read == {name: each.form.model_json_schema() for name, each in QUESTIONS.items()}


@pytest.mark.parametrize("name", [name for name, each in QUESTIONS.items() if each.example])
def test_each_example_is_answered(name):
    assert "reasons" in geom.ask(geom.load("crossroads"), {"ask": name, **QUESTIONS[name].example})


class Stature(Ruling):
    def __init__(self, referee, source):
        super().__init__(referee)
        self._model = referee.model(source, "source")

    @fact
    def height(self) -> float:
        return self._model.height


@question(example={"source": "marine"})
def ask_stature(rules, scene, source: ModelId) -> Stature:
    """How tall a model is."""
    return Stature(Referee(rules, scene), source)


def test_one_declaration_gives_a_question_its_json_form_schema_and_picture(monkeypatch):
    monkeypatch.setattr(Rules, "stature", ask_stature, raising=False)
    monkeypatch.setitem(QUESTIONS, "stature", ask_stature.question)
    scene = geom.load("crossroads")
    answer = geom.ask(scene, {"ask": "stature", "source": "marine"})
    assert answer["height"] == scene.models["marine"].height
    assert schemas.question()["oneOf"][-1]["required"] == ["ask", "source"]
    assert schemas.answer_to("stature")["properties"]["height"] == {"type": "number"}
    assert ">marine<" in geom.rules("warzone").stature(scene, "marine")._repr_svg_()


def test_a_games_subclass_keeps_its_rulings_and_changes_only_its_own():
    warzone = type(geom.rules("warzone"))
    house = type("House", (warzone,), {})
    assert house.class_for(Shot) is warzone.class_for(Shot)
    own = house.ruling_for(Shot)(type("HouseShot", (Shot,), {}))
    assert house.class_for(Shot) is own is not warzone.class_for(Shot)


def test_a_matrix_is_pickled_as_its_arrays_and_not_asked_again():
    matrix = geom.rules("warzone-eternal").sight_matrix(geom.load("crossroads"))
    assert b"Scene" not in (pickled := pickle.dumps(matrix))
    assert pickle.loads(pickled).to_dict() == matrix.to_dict()
