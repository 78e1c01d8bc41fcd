"""Rules will do wherever a game's name does."""

import pytest

import geom
from geom.games import FirstTurn, Rules, Verdict, Words, within
from tests.support import STANDARD_PAIR, table
from tests.test_structure import ask_stature

SIGHT = {"ask": "sight", "source": "a", "target": "b"}
CROWD = [*STANDARD_PAIR, {"id": "giant", "at": [15, 10], "base": 3, "height": 5}]


class Fog(Rules):
    title = "Thick Fog"
    levels = ("near", "far")
    first_turn = FirstTurn(range=7)
    words = Words(questions=[ask_stature])

    def judge(self, view):
        yield within(view.straight, 6), Verdict("near", "near", "It is near.", "")
        yield True, Verdict("far", "far", "It is lost in the fog.", "")


def test_ask_takes_rules_that_are_not_registered():
    assert geom.ask(table(), SIGHT | {"game": Fog()})["level"] == "far"
    assert geom.ask(table(), {"Ask": "stature", "source": "a", "Game": Fog()})["height"] == 2


def test_options_change_only_what_they_name():
    scene, question = table([], CROWD), SIGHT | {"game": geom.rules("warzone", models_block=False)}
    assert geom.ask(scene, question)["visible"]
    assert geom.ask(scene, question | {"options": {"buildings": False}})["visible"]
    assert not geom.ask(scene, question | {"options": {"models_block": True}})["visible"]


@pytest.mark.parametrize("suffix", ["svg", "html"])
def test_draw_takes_them_in_its_question(suffix, tmp_path):
    geom.draw(table(), file := tmp_path / f"fog.{suffix}", SIGHT | {"game": Fog()})
    assert "Thick Fog" in file.read_text("utf-8")


def test_a_survey_takes_them():
    (row,) = geom.survey(table(), game=Fog())
    assert (row["game"], row["first_turn"]["range"]) == ("Thick Fog", 7)
    assert geom.survey(table(), game=geom.rules("warzone")) == geom.survey(table(), game="Warzone")


def test_a_class_is_not_rules():
    with pytest.raises(geom.GeomError, match=r"game: Fog is a class. Give its rules: Fog\(\)"):
        geom.survey(table(), game=Fog)
    with pytest.raises(geom.GeomError, match=r"game: Fog is a class"):
        geom.ask(table(), SIGHT | {"game": Fog})
