"""`places` with a manner, against `deploy` at each place."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import geom
from geom.games import Deploy, Reason, within
from geom.rulings import places
from geom.scene.scene import Scene
from tests.games.crowded_tables import HOUSE
from tests.support import table

SHED = {"size": [6, 6], "doors": [{"at": [0, -3], "size": 1}]}
TERRAIN = [
    {"id": "house", "building": HOUSE, "at": [10, 10]},
    {"id": "shed", "building": SHED, "at": [30, 8]},
    {"id": "hill", "hill": {"size": [9, 7], "height": 1.5}, "at": [20, 22]},
    {"id": "fence", "box": [9, 0.5, 1], "at": [34, 22]},
]
REGIONS = [
    {"id": "z", "kind": "deployment", "side": "blue", "outline": [[0, 30], [24, 30], [0, 40]]},
    {"id": "flag", "kind": "objective", "circle": {"diameter": 2}, "at": [20, 5]},
    {"id": "field", "kind": "objective", "outline": [[38, 2], [46, 2], [46, 12]]},
]
FOES = [
    {"id": "x", "side": "blue", "at": [40.5, 37.5], "facing": 200},
    {"id": "y", "side": "blue", "at": [9, 34], "facing": 300, "tags": ["hidden"]},
    {"id": "dead", "side": "blue", "at": [24, 3], "tags": ["casualty"]},
]
SCOUT = {"id": "scout", "side": "red", "unit": "r", "at": [36, 30], "facing": 30}
MATE = {"id": "mate", "side": "red", "unit": "r", "at": [3, 3], "tags": ["leader"]}
KINDS = {
    "alone": [SCOUT],
    "led": [SCOUT | {"base": {"rect": [1.5, 1]}, "pose": "prone"}, MATE],
    "flying": [SCOUT | {"tags": ["airborne", "glider"]}],
}
MANNERS = [
    ("warzone-eternal", "alternative"),
    *(("warzone", each) for each in ("infiltrate", "parachute", "unseen-assailant")),
    *(("eternal-war", each) for each in ("recon", "outmaneuver", "parachute")),
    ("example", "reserves"),
]


def example_game():
    file = Path(__file__).parents[2] / "examples" / "sixth_game" / "ruined_city.py"
    return runpy.run_path(str(file))["RuinedCity"]()


def field(models):
    own = {"id": "own", "kind": "deployment", "side": "red", "outline": [[0, 0], [48, 0], [48, 9]]}
    return table(TERRAIN, [*models, *FOES], regions=[*REGIONS, own], table=[48, 40])


def assert_agrees_with_deploy(rules, scene, manner, cell=3):
    every = rules.places(scene, "scout", cell=cell).places
    rulings = (rules.deploy(scene.move("scout", at), "scout", manner=manner) for at in every)
    codes = [{reason.code for reason in ruling.reasons} for ruling in rulings]
    expected = every[[each <= {"deploys", "not-coherent"} for each in codes]]
    assert 0 < len(expected) < len(every) or manner == "unseen-assailant"
    assert np.array_equal(rules.places(scene, "scout", manner=manner, cell=cell).places, expected)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("game", "manner"), MANNERS)
def test_they_are_just_where_deploy_accepts_the_model(game, manner, kind, monkeypatch):
    monkeypatch.setattr(places, "_AT_ONCE", 100)
    rules = example_game() if game == "example" else geom.rules(game)
    assert_agrees_with_deploy(rules, field(KINDS[kind]), manner)


@pytest.mark.parametrize(("game", "manner"), MANNERS)
def test_no_scene_is_made_for_a_place(game, manner, monkeypatch):
    rules, scene = example_game() if game == "example" else geom.rules(game), field(KINDS["led"])
    monkeypatch.delattr(Scene, "place")
    assert len(rules.places(scene, "scout", manner=manner, cell=4).places)


def test_a_rule_that_asks_the_referee_is_still_judged_at_each_place():
    house = type("House", (type(geom.rules("warzone-eternal")),), {})

    @house.ruling_for(Deploy)
    class NearAFriend(Deploy):
        manners = ("rally",)

        def _breaches(self):
            gaps = {m: self._referee.pair(m.id, "mate").straight for m in self._formation.models}
            yield [m for m in gaps if not within(gaps[m], 9)], Reason("far", "Far: {models}.", "")

    assert_agrees_with_deploy(house(), field(KINDS["led"]), "rally", cell=6)


def test_json_takes_a_manner_with_a_region():
    question = {"ask": "places", "game": "warzone", "source": "scout", "region": "z", "cell": 3}
    assert geom.ask(field([SCOUT]), question)["places"]
    assert geom.ask(field([SCOUT]), question | {"manner": "Infiltrate"})["places"] == []


@pytest.mark.parametrize(
    ("manner", "message"),
    [("recn", 'manner: .* "recn". Did you mean "recon"'), ("embark", "manner: .* a transport")],
)
def test_bad_manners_are_refused(manner, message):
    with pytest.raises(geom.GeomError, match=message):
        geom.rules("eternal-war").places(field([SCOUT]), "scout", manner=manner)
