import json

import pytest

import geom
from tests.support import table

WALL = {"id": "wall", "box": [0.5, 6, 5], "at": [15, 10]}
SIGHT = {"ask": "sight", "source": "a", "target": "b"}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (SIGHT, {"visible": False, "level": "blocked", "modifier": 0, "blockers": ["wall"]}),
        (SIGHT | {"ask": "range"}, {"distance": 9, "vertical": 0, "contact": False}),
        (SIGHT | {"ask": "shot"}, {"allowed": False, "modifiers": {}}),
        ({"ask": "line", "source": [10, 10, 1], "target": [20, 10, 1]}, {"blockers": ["wall"]}),
        (
            {"ask": "sight_matrix"},
            {
                "ids": ["a", "b"],
                "levels": ["clear", "light", "heavy", "blocked"],
                "level": [[0, 3], [3, 0]],
            },
        ),
    ],
)
def test_every_answer_is_plain_json_with_reasons_and_warnings(question, expected):
    answer = geom.ask(table([WALL]), question)
    assert json.loads(json.dumps(answer, allow_nan=False)) == answer
    assert {name: answer[name] for name in expected} == expected
    assert answer["warnings"] == []
    assert all(set(reason) == {"code", "text", "section"} for reason in answer["reasons"])


def test_a_line_lists_blockers_in_order_and_depth_by_area():
    outline = [[11, 5], [13.5, 5], [13.5, 15], [11, 15]]
    copse = {"id": "copse", "kind": "woods", "area": {"outline": outline, "height": 4}}
    scene = table([WALL, copse, WALL | {"id": "far", "at": [18, 10]}])
    answer = geom.ask(scene, {"ask": "line", "source": [25, 10, 1], "target": [5, 10, 1]})
    assert answer["blockers"] == ["far", "wall"]
    assert answer["depth"] == pytest.approx({"copse": 2.5})


def test_close_call_is_there_only_when_asked_for():
    assert "close_call" not in geom.ask(table(), SIGHT)
    assert geom.ask(table(), SIGHT | {"close_call": True})["close_call"] is False


@pytest.mark.parametrize(
    "place",
    [
        {"b": [10, 20]},
        {"b": {"xy": [10, 20], "near": 0}},
        {"b": {"at": [10, 20], "facing": 90, "pose": "crouched"}},
        {"wall": [30, 30]},
    ],
)
def test_place_asks_what_if_and_leaves_the_scene_alone(place):
    scene = table([WALL])
    assert geom.ask(scene, SIGHT | {"place": place})["level"] == "clear"
    assert geom.ask(scene, SIGHT)["level"] == "blocked"


def test_options_are_house_rules():
    scene = table().add(models=[{"id": "giant", "at": [15, 10], "base": 3, "height": 5}])
    assert geom.ask(scene, SIGHT)["blockers"] == ["giant"]
    assert geom.ask(scene, SIGHT | {"options": {"models_block": False}})["level"] == "clear"


def test_keys_and_names_may_be_in_any_case():
    question = {"Ask": "Sight", "SOURCE": "a", "Target": "b", "Game": "Warzone Eternal"}
    assert geom.ask(table(), question) == geom.ask(table(), SIGHT)


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        ({"ask": None}, "missing-value", "ask.*sight"),
        ({"ask": "sigth"}, "unknown-name", 'sigth.*Did you mean "sight"'),
        ({"target": None}, "missing-value", "target"),
        ({"taget": "b"}, "unknown-name", 'Did you mean "target"'),
        ({"target": "bb"}, "unknown-id", 'target.*"bb".*Did you mean "b"'),
        ({"target": "wall"}, "unknown-id", "is terrain"),
        ({"target": [1]}, "bad-value", r"target.*\[x, y\]"),
        ({"target": [1, 1, -3]}, "bad-value", "below the table"),
        ({"game": "chess"}, "unknown-name", "chess.*warzone-eternal"),
        ({"options": {"model_block": False}}, "unknown-name", 'Did you mean "models_block"'),
        ({"options": {"models_block": "maybe"}}, "bad-value", "models_block.*maybe"),
        ({"place": {"nobody": [1, 1]}}, "unknown-id", "place.*nobody"),
        ({"place": {"b": {"pose": "sitting"}}}, "unknown-name", r"place\.b\.pose"),
        ({"ask": "range", "ranges": {"short": -1}}, "bad-value", r"ranges\.short.*negative"),
        ({"ask": "shot", "source": [1, 1]}, "bad-value", "a spot cannot shoot"),
    ],
)
def test_a_bad_question_is_refused_with_its_place_and_remedy(change, code, words):
    with pytest.raises(geom.GeomError, match=words) as caught:
        geom.ask(table([WALL]), SIGHT | change)
    assert caught.value.code == code


def test_a_name_in_place_of_a_scene_points_to_load():
    with pytest.raises(geom.GeomError, match=r"geom\.load"):
        geom.ask("crossroads", SIGHT)


def test_a_ruling_is_not_taken_for_true():
    with pytest.raises(TypeError, match="visible"):
        bool(geom.rules("warzone").sight(geom.load("crossroads"), "marine", "legionnaire"))


def test_a_question_means_the_same_however_it_is_spelt():
    scene, ends = geom.load("crossroads"), {"source": "marine", "target": "legionnaire"}
    exact = {"ask": "sight", "fields": ["level", "visible"], **ends}
    loose = {"Ask": " Sight", "FIELDS": ("Level", "visible"), **ends}
    assert geom.ask(scene, exact) == geom.ask(scene, loose) == {"level": "heavy", "visible": True}
    assert [*geom.ask(scene, exact | {"close_call": True})] == ["level", "visible", "close_call"]
    assert exact["fields"] == ["level", "visible"]
