"""Where a squad is set down."""

import numpy as np
import pytest

import geom
from geom.games.check import cautions
from geom.games.formations import formations
from geom.scene.editing.patch import patched

HOUSE = {"id": "house", "at": [18, 18], "building": {"size": [8, 6], "floors": 2}}


def set_down(scene, game, count, at, near=None, **fields):
    """The scene with the squad in place."""
    ids, rules = [f"new-{number}" for number in range(count)], geom.rules(game)
    new = {name: {"side": "green", "unit": "new", "at": at, **fields} for name in ids}
    new[ids[-1]]["tags"] = ["leader"]
    scene = patched(scene, {"models": new})
    return scene.place(formations(scene, rules, ids, at, near))


@pytest.mark.parametrize("game", ["warzone", "eternal-war", "warsurge"])
@pytest.mark.parametrize("table", ["old-town", "trenches", "embassy"])
def test_a_squad_stands_legally_and_in_coherency_wherever_it_is_put(game, table):
    scene, rules, random = geom.load(table), geom.rules(game), np.random.default_rng(1)
    before = cautions(scene, rules)
    for base in "25mm", "50mm", {"rect": ["50mm", "25mm"]}:
        at = tuple((random.random(2) * scene.table).tolist())
        new = set_down(scene, game, 12, at, base=base, facing=30)
        assert rules.coherency(new, "new").coherent
        assert cautions(new, rules) == before


def test_the_leader_takes_the_middle_on_the_floor_that_is_asked_for():
    scene = set_down(geom.load({"terrain": [HOUSE]}), "warzone", 5, (18, 18), near=3)
    assert scene.position("new-4") == (18, 18, 3)
    assert [scene.position(name)[2] for name in scene.models] == pytest.approx([3] * 5)


def test_a_squad_is_not_split_by_a_wall():
    scene = set_down(geom.load({"terrain": [HOUSE]}), "warzone-eternal", 6, (22, 18))
    inside = {scene.footprint("house").intersects(m.footprint) for m in scene.models.values()}
    assert len(inside) == 1


def test_a_squad_that_cannot_be_coherent_is_refused():
    with pytest.raises(geom.GeomError, match="no room for 60 models"):
        set_down(geom.load({}), "warzone", 60, (18, 18), base="60mm")


def test_casualties_draw_nobody_to_them_and_flyers_keep_clear_of_each_other():
    def model(name, at, *tags):
        return {"id": name, "unit": "alpha", "at": at, "tags": tags}

    dead = [model(f"dead-{x}", [x, 30], "casualty") for x in (28, 30, 32)]
    flyers = [model(name, [18, 18, 8], "airborne") for name in ("hawk", "kite")]
    scene = geom.load({"models": [model("a", [5, 9]), *dead, *flyers]})
    places = formations(
        scene, geom.rules("warsurge"), ["a", "dead-28", "dead-30", "kite"], None, None
    )
    assert (places["a"], places["dead-28"]) == ((5, 9, 0), (28, 30, 0))
    assert places["kite"][2] == 8
    assert 1.18 < np.linalg.norm(np.subtract(places["kite"], (18, 18, 8))) < 1.5


@pytest.mark.parametrize("count", [10, 16, 30])
def test_those_for_whom_a_floor_has_no_room_stay_by_that_house(count):
    hut = {"id": "hut", "at": [8, 8], "building": {"size": [6, 5], "floors": 2}}
    barn = {"id": "barn", "at": [8, 26], "building": {"size": [12, 10], "floors": 2}}
    scene = set_down(geom.load({"terrain": [hut, barn]}), "warzone-eternal", count, (8, 8), near=3)
    places = np.array([scene.position(name) for name in scene.models])
    assert np.hypot(*(places[:, :2] - 8).T).max() < 8
    assert np.isclose(places[:, 2], 3).sum() == 9


def test_a_floor_that_is_not_where_a_squad_is_put_draws_nobody_to_it():
    scene = set_down(geom.load({"terrain": [HOUSE]}), "warzone-eternal", 6, (25, 18), near=3)
    assert [scene.position(name)[2] for name in scene.models] == [0] * 6


@pytest.mark.parametrize("game", ["warzone", "eternal-war"])
def test_a_squad_lines_a_long_wall(game):
    rampart = geom.load({"terrain": [{"id": "rampart", "box": [24, 2, 3], "at": [18, 18]}]})
    scene = set_down(rampart, game, 10, (18, 18), near=3, base="25mm")
    assert [scene.position(name)[2] for name in scene.models] == [3] * 10


def test_a_squad_that_is_put_over_a_stairwell_stands_round_it():
    scene = set_down(geom.load("embassy"), "warzone", 5, (18, 22.5), near=3)
    assert [scene.position(f"new-{number}")[2] for number in range(5)] == pytest.approx([3] * 5)


def test_a_squad_that_cannot_be_coherent_by_its_floor_goes_where_it_can():
    scene = set_down(geom.load("embassy"), "eternal-war", 10, (30.5, 7.7), near=2.6, base="32mm")
    assert geom.rules("eternal-war").coherency(scene, "new").coherent


def test_a_squad_that_fits_only_on_the_ground_goes_there():
    scene = set_down(geom.load("old-town"), "eternal-war", 10, (4.1, 7.7), near=3, base="50mm")
    assert geom.rules("eternal-war").coherency(scene, "new").coherent
