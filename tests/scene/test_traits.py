"""Glass and curtains, and the keys that say how a model moves."""

import pytest

import geom
from geom.scene.editing.patch import patched
from tests.support import table

GAMES = ["warzone-eternal", "warzone", "eternal-war", "warsurge"]


def screen(*traits, **more):
    return {"id": "screen", "box": [0.25, 40, 9], "at": [15, 20], "traits": [*traits]} | more


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("trait", "is_glass"), [("transparent", True), ("passable", False)])
def test_glass_stops_moves_and_a_curtain_stops_sight(game, trait, is_glass):
    scene, rules = table([screen(trait)]), geom.rules(game)
    assert rules.sight(scene, "a", "b").visible == is_glass
    assert rules.shot(scene, "a", "b").allowed == is_glass
    assert rules.line(scene, [10, 10, 1], [20, 10, 1]).blocked != is_glass
    assert scene.blocked([[10, 10, 1]], [[20, 10, 1]])[0] != is_glass
    assert rules.move(scene, "a", [[17, 10]], allowance=8).legal != is_glass


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("x", [10.625, 15, 19.375])
def test_glass_gives_no_cover(game, x):
    rules, glazed = geom.rules(game), table([screen("transparent", at=[x, 20])])
    assert rules.sight(glazed, "a", "b").level == rules.sight(table(), "a", "b").level
    assert rules.shot(glazed, "a", "b").modifiers == rules.shot(table(), "a", "b").modifiers


def test_glass_narrows_no_firing_lane():
    def is_allowed(*traits):
        wall = screen(*traits, box=[4, 1, 4], at=[15, 9.3])
        friend = {"id": "c", "side": "red", "at": [15, 10.7]}
        scene = table([wall]).add(models=[friend | {"base": 1, "height": 2}])
        return geom.rules("warzone").shot(scene, "a", "b").allowed

    assert (is_allowed(), is_allowed("transparent")) == (False, True)


def test_glass_is_stood_on():
    scene = table([screen("transparent", box=[4, 4, 1], at=[10, 10])])
    assert geom.rules("warzone").stand(scene, "a").rests_on == "screen"


def test_propulsion_and_ignores_are_patched_and_cleared():
    scene = patched(table(), {"models": {"a": {"propulsion": "Hover", "ignores": "Water"}}})
    model = scene.move("a", [5, 5]).models["a"]
    assert (model.propulsion, model.ignores, model.tags) == ("hover", {"water"}, {"vehicle"})
    model = patched(scene, {"models": {"a": {"propulsion": None, "ignores": None}}}).models["a"]
    assert (model.propulsion, model.ignores, model.tags) == (None, set(), set())


@pytest.mark.parametrize(
    ("keys", "remedy"),
    [
        ({"propulsion": "tracks"}, "tracked"),
        ({"ignores": ["wood"]}, "woods"),
        ({"ignores": {"rough": True}}, r"\[woods, rough\]"),
        ({"tags": ["climbr"]}, "climber"),
    ],
)
def test_a_slip_is_refused_with_its_remedy(keys, remedy):
    with pytest.raises(geom.GeomError, match=remedy):
        table([], [{"id": "a", "at": [5, 5]} | keys])
