"""Chosen fields, `sight_at` in JSON, and viewsheds of groups and spots."""

import numpy as np
import pytest

import geom
from geom.games.words import QUESTIONS
from geom.rulings.viewshed import Viewshed

SCENE = geom.load("crossroads")
SIDE = SCENE.models["marine"].side
FRIENDS = [model.id for model in SCENE.models.values() if model.side == SIDE]
GAMES = "warzone-eternal", "warzone", "eternal-war", "warsurge"


@pytest.mark.parametrize(
    "name", [name for name in QUESTIONS if QUESTIONS[name].example is not None]
)
def test_each_field_alone_is_as_in_the_whole_answer(name):
    question = {"ask": name, **QUESTIONS[name].example}
    for key, value in geom.ask(SCENE, question).items():
        assert geom.ask(SCENE, question | {"fields": [key]}) == {key: value}


def test_other_fields_are_not_worked_out(monkeypatch):
    monkeypatch.setattr(Viewshed, "least_height", property(lambda _: 1 / 0))
    question = {"ask": "viewshed", "source": "marine", "cell": 6, "fields": ["level"]}
    assert list(geom.ask(SCENE, question)) == ["level"]


def test_a_field_that_the_answer_lacks_is_named():
    question = {"ask": "sight", "source": "marine", "target": "legionnaire", "fields": ["levle"]}
    with pytest.raises(geom.GeomError, match=r'fields: .*"levle". Did you mean "level"'):
        geom.ask(SCENE, question)


def test_sight_at_in_json_is_as_in_python():
    question = {"ask": "sight_at", "source": "marine", "positions": [[12, "254mm"], [30, 20]]}
    direct = geom.rules(SCENE.game).sight_at(SCENE, "marine", [[12, 10], [30, 20]]).to_dict()
    assert geom.ask(SCENE, question) == direct | {"reasons": [], "warnings": []}


def test_too_many_sightings_are_refused():
    many = {"source": "marine", "positions": [[1, 1]] * 3000, "others": ["legionnaire"] * 2000}
    with pytest.raises(geom.GeomError, match="6,000,000 positions times models"):
        geom.ask(SCENE, {"ask": "sight_at", **many})
    with pytest.raises(geom.GeomError, match=r"cell: .* sources times places"):
        geom.rules("warzone").viewshed(SCENE, "south", cell=0.04)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("furthest", [None, 9])
def test_a_side_sees_what_any_of_its_models_does(game, furthest):
    def viewshed(source):
        return geom.rules(game).viewshed(SCENE, source, cell=3, range=furthest)

    each = [*map(viewshed, FRIENDS)]
    for together in viewshed(SIDE), viewshed([*FRIENDS, FRIENDS[0]]):
        assert (together.level == np.min([one.level for one in each], axis=0)).all()
        assert (together.seen_by == np.sum([one.seen_by for one in each], axis=0)).all()
        assert (together.least_height == np.min([one.least_height for one in each], axis=0)).all()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("source", ["marine", [18, 18], {"xy": [5.5, 11.5], "near": 3}])
def test_a_viewshed_with_a_range_agrees_with_sight_and_range(game, source):
    rules = geom.rules(game)
    viewshed = rules.viewshed(SCENE, source, cell=3, range=10)
    assert 0 < viewshed.share_seen < 0.5
    for at, level in zip(viewshed.places.tolist(), viewshed.level, strict=True):
        scene = SCENE.add(models=[{"id": "target", "at": at}])
        is_near = rules.range(scene, source, "target").distance <= 10
        expected = rules.sight(scene, source, "target").level if is_near else rules.levels[-1]
        assert rules.levels[level] == expected, at
