"""Passengers: in the scene, in every question, and in Warsurge's fire points."""

import pickle

import pytest

import geom
from geom.scene.editing.patch import patched
from tests.formats.samples import contents
from tests.games.test_moves import GAMES, codes, model
from tests.support import layout, table

WAGON = model("wagon", 10, 10, "red", base={"rect": [6, 3]}, tags=["vehicle", "fire-points"])
P = {"id": "p", "side": "red", "unit": "r", "aboard": "wagon"}
B = model("b", 24, 10, unit="s", facing=180)


def scene_with(*models, wagon=WAGON, b=B):
    return table([], [P, wagon, b, *models])


def test_a_passenger_is_listed_in_order_and_is_where_its_transport_is():
    scene = scene_with()
    assert list(scene.models) == ["p", "wagon", "b"]
    assert scene.move("wagon", [12, 20]).position("p") == (12, 20, 0)
    assert scene.near([10, 10]) == ["wagon"]


def test_it_survives_saving_pickling_and_changes_to_the_rest(tmp_path):
    scene = scene_with()
    geom.save(scene, tmp_path / "scene.yaml")
    changed = scene.add(terrain=[{"id": "box", "box": [1, 1, 1]}]).move("box", [3, 3]).remove("box")
    for copy in geom.load(tmp_path / "scene.yaml"), pickle.loads(pickle.dumps(scene)), changed:
        assert contents(copy) == contents(scene)


def test_an_at_puts_it_on_the_table_and_a_patch_puts_it_back():
    out = scene_with().move("p", [20, 20])
    assert (out.position("p"), out.models["p"].aboard) == ((20, 20, 0), None)
    back = patched(out, {"models": {"p": {"aboard": "wagon"}, "wagon": {"size": 4}}})
    assert (back.position("p"), list(back.models)) == ((10, 10, 0), ["p", "wagon", "b"])


@pytest.mark.parametrize(
    ("models", "words"),
    [
        ([P | {"at": [1, 1]}, WAGON], "both at and aboard"),
        ([{"id": "p"}], "it has no place"),
        ([P | {"aboard": "wagn"}, WAGON], 'no such model.*Did you mean "wagon"'),
        ([P, {"id": "wagon", "aboard": "p"}], "aboard itself"),
    ],
)
def test_a_passenger_needs_one_place(models, words):
    with pytest.raises(geom.GeomError, match=words):
        geom.load(layout([], models))


def test_a_transport_is_not_removed_from_under_its_passengers():
    with pytest.raises(geom.GeomError, match='"p" is aboard "wagon"'):
        scene_with().remove("wagon")
    assert list(scene_with().remove("wagon", "p").models) == ["b"]


@pytest.mark.parametrize("game", GAMES)
def test_no_list_has_it_and_it_does_not_move(game):
    scene, rules = scene_with(), geom.rules(game)
    assert rules.targets(scene, "b").targets == rules.within(scene, "b", 20).partly == ["wagon"]
    assert rules.template(scene, "b", "wagon", shape={"blast": 3}).hits == ["wagon"]
    assert list(rules.sight_matrix(scene).ids) == ["wagon", "b"]
    assert rules.range(scene, "p", "b").horizontal == 10.5
    assert codes(rules.shot(scene, "b", "p"))[0] == "aboard"
    assert rules.shot(scene, "p", "b").allowed == (game == "warsurge")
    with pytest.raises(geom.GeomError, match='"p" is aboard "wagon"'):
        rules.move(scene, "p", [[20, 20]], allowance=5)


@pytest.mark.parametrize("suffix", ["svg", "html"])
def test_a_table_with_passengers_is_drawn(tmp_path, suffix):
    question = {"ask": "unit_sight", "source": "r", "target": "s", "game": "warsurge"}
    geom.draw(scene_with(), tmp_path / f"picture.{suffix}", question)
    assert "p: shoots" in (tmp_path / f"picture.{suffix}").read_text("utf-8")


class TestWarsurge:
    def shooters(self, scene, source="r", inches=11, **options):
        rules = geom.rules("warsurge", **options)
        return rules.unit_sight(scene, source, "s", ranges={"rifle": inches}).shooters

    def test_passengers_fire_from_the_hull_through_fire_points(self):
        assert (self.shooters(scene_with()), self.shooters(scene_with(), inches=10)) == (["p"], [])
        assert self.shooters(scene_with(wagon=WAGON | {"tags": []})) == []

    def test_a_passengers_passenger_needs_fire_points_in_both(self):
        inner = {"id": "q", "side": "red", "unit": "t", "aboard": "car"}
        car = {"id": "car", "side": "red", "aboard": "wagon", "tags": ["fire-points"]}
        assert self.shooters(scene_with(car, inner), "t") == ["q"]
        assert self.shooters(scene_with(car, inner), "t", nested_fire_points=False) == []
        assert self.shooters(scene_with(car | {"tags": []}, inner), "t") == []

    def test_they_are_reached_only_in_a_melee_through_fire_points(self):
        rules, close = geom.rules("warsurge"), B | {"at": [13.5, 10]}
        scenes = scene_with(), scene_with(b=close), scene_with(b=close, wagon=WAGON | {"tags": []})
        assert [rules.unit_sight(each, "s", "r").exposed for each in scenes] == [[], ["p"], []]
        assert [rules.shot(each, "b", "p").allowed for each in scenes] == [False, True, False]
        assert rules.shot(scenes[1], "p", "b", weapon=["heavy"]).modifier == 0


def test_warsurge_takes_an_agreed_cover_bonus_that_half_the_unit_has():
    walls = [{"id": f"w{y}", "box": [0.5, 2, 1.5], "at": [23, y]} for y in (8, 10, 12)]
    models = [model("a", 5, 10, "red"), *(model(f"m{y}", 24, y, unit="s") for y in (8, 10, 12))]

    def bonus(**agreed):
        rules = geom.rules("warsurge", cover_bonuses=agreed)
        return rules.unit_sight(table(walls, models), "a", "s").cover_bonus

    assert (bonus(), bonus(w8=2), bonus(w8=2, w10=3)) == (1, 1, 2)
    with pytest.raises(geom.GeomError, match='no piece "w9"'):
        bonus(w9=2)
