"""One name for one thing, and each question declared once."""

import ast
import dataclasses
import inspect
import pickle
import re
from collections import Counter
from pathlib import Path

import pytest

import geom
from geom.formats import schemas
from geom.games import Words
from geom.games.registry import OUR_GAMES
from geom.games.rules import Rules
from geom.games.words import QUESTIONS
from geom.questions.arguments import ModelId
from geom.questions.question import question
from geom.referee.answers import fact
from geom.referee.referee import Referee
from geom.referee.ruling import Ruling
from geom.rulings.shot import Shot
from geom.scene.models.model import TAGS
from geom.server import catalogue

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


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_question_is_a_method_whose_ruling_takes_what_it_declares(name):
    declared = QUESTIONS[name]
    assert getattr(Rules, name).question is declared
    given, taken = (inspect.signature(f).parameters for f in (declared.function, declared.body))
    assert [(p.name, p.kind) for p in given.values()] == [(p.name, p.kind) for p in taken.values()]


@pytest.mark.parametrize("game", OUR_GAMES)
def test_a_game_declares_each_tag_that_it_reads_and_each_option(game):
    rules = geom.rules(game)
    source = "".join(
        p.read_text("utf-8") for p in Path(inspect.getfile(type(rules))).parent.glob("*.py")
    )
    lines = "".join(line for line in source.splitlines() if re.search(r"\btags\b|has_tag", line))
    assert {tag for tag in TAGS if f'"{tag}"' in lines} <= rules.words.tags.keys()
    options = {field.name for field in dataclasses.fields(rules)} - {"models_block"}
    assert options == rules.words.options.keys()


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


@question()
def ask_stature(rules, scene, source: ModelId) -> Stature:
    """How tall a model is."""
    return Stature(Referee(rules, scene), source)


class Measuring(type(geom.rules("warzone"))):
    words = Words(
        tags={"x-tall": "It is tall."}, options={"buildings": "Roofs."}, questions=[ask_stature]
    )


def test_another_packages_game_declares_its_own_words(tmp_path, monkeypatch):
    (record := tmp_path / "measuring-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: measuring\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(f"[geom.games]\nmeasuring = {__name__}:Measuring\n")
    monkeypatch.syspath_prepend(tmp_path)
    scene = geom.load("crossroads")
    answer = geom.ask(scene, {"ask": "stature", "source": "marine", "game": "measuring"})
    assert answer["height"] == scene.models["marine"].height
    assert schemas.question()["oneOf"][-1]["required"] == ["ask", "source"]
    assert schemas.answer_to("stature")["properties"]["height"] == {"type": "number"}
    assert ">marine<" in Measuring().stature(scene, "marine")._repr_svg_()
    listed = catalogue._game("measuring")
    assert (listed["questions"][-1], listed["tags"]) == ("stature", {"x-tall": "It is tall."})
    assert listed["options"]["properties"]["buildings"]["description"] == "Roofs."
    with pytest.raises(geom.GeomError, match="has no question"):
        geom.ask(scene, {"ask": "stature", "source": "marine"})


def test_a_subclass_keeps_a_games_own_questions_unless_it_overrides_them():
    game, scene = type(geom.rules("eternal-war")), geom.load("crossroads")
    house = type("House", (game,), {"words": Words(tags={"x-a": "A tag."})})
    assert house().spotting(scene, "marine", "legionnaire").reasons
    assert type("Own", (game,), {"spotting": lambda self: "own"})().spotting() == "own"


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
