"""What `reach` says of each place, and keeping off what the caller names."""

import numpy as np
import pytest

import geom
from tests.games.battles import GAMES, battle

MINES = {"id": "mines", "traits": ["dangerous"]}
MINES["area"] = {"outline": [[12, 8], [14, 8], [14, 12], [12, 12]], "height": 1}
TOWER = {"id": "tower", "box": [4, 4, 4.5], "at": [10, 10]}


def alone(*terrain, at=(10, 10), **more):
    models = [{"id": "a", "side": "a", "at": list(at), "base": 1} | more]
    models.append({"id": "b", "side": "b", "at": [17, 10], "base": 1})
    return geom.load({"terrain": list(terrain), "models": models})


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    "scene",
    [
        alone(MINES, TOWER, at=(11, 10, 4.5)),
        alone(MINES, base={"oval": [2, 1]}),
        alone(MINES, tags=["airborne"]),
    ],
    ids=["on a tower", "oval", "flyer"],
)
def test_each_place_of_a_reach_is_as_move_has_it(game, scene):
    rules, order = GAMES[game], {"allowance": 6, "actions": 2}
    reach = rules.reach(scene, "a", **order)
    assert reach.dangerous.any()
    for i in np.random.default_rng(0).choice(len(reach.places), 80):
        move = rules.move(scene, "a", reach.path(i), **order)
        assert (reach.actions[i], reach.fall_damage[i]) == (move.actions, move.fall_damage)
        assert reach.dangerous[i] == bool(move.dangerous)
        assert reach.facing[i] == pytest.approx(move.facing)


@pytest.mark.parametrize("game", ["warzone", "eternal-war", "warsurge", "ruined-city"])
def test_a_reach_says_where_its_unit_would_be_coherent(game):
    rules, found = GAMES[game], []
    for seed, name in (0, "r0"), (1, "r2"), (2, "r5"), (3, "r9"):
        reach = rules.reach(scene := battle(seed), name, allowance=7)
        for i in np.random.default_rng(0).permutation(len(reach.places))[:30]:
            moved = scene.move(name, at=reach.places[i], facing=reach.facing[i])
            assert reach.coherent[i] == rules.coherency(moved, name).coherent
            found.append(reach.coherent[i])
    assert 0 < np.mean(found) < 1


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("avoid", ["dangerous", ["mines"]])
def test_searches_keep_off_what_is_named(game, avoid):
    rules, scene = GAMES[game], alone(MINES)
    assert rules.route(scene, "a", [15.5, 11.5], allowance=12).dangerous == ["mines"]
    route = rules.route(scene, "a", [15.5, 11.5], allowance=12, avoid=avoid)
    move = rules.move(scene, "a", route.waypoints, allowance=12)
    assert (route.legal, move.legal, move.dangerous, move.cost) == (True, True, [], route.cost)
    reach = rules.reach(scene, "a", allowance=8, avoid=avoid)
    assert (reach.places[:, 0] > 14.5).any()
    assert not reach.dangerous.any()
    charge = rules.charge(scene, "a", "b", allowance=12, avoid=avoid)
    assert charge.legal == (game != "eternal-war")  # Its charges go straight.
    assert charge.dangerous == [] if charge.legal else charge.reasons[0].code == "avoided"


@pytest.mark.parametrize("game", ["warzone-eternal", "warzone", "eternal-war"])
def test_to_avoid_falls_leaves_out_the_jumps_that_hurt(game):
    rules, scene, order = (
        GAMES[game],
        alone(TOWER, at=(11, 10, 4.5)),
        {"allowance": 7, "actions": 2},
    )
    rash, safe = (rules.reach(scene, "a", avoid=avoid, **order) for avoid in (None, "falls"))
    assert rash.fall_damage.any()
    assert not safe.fall_damage.any()
    assert {*map(tuple, rash.places[rash.fall_damage == 0])} <= {*map(tuple, safe.places)}


def test_a_model_may_leave_what_it_is_to_avoid():
    reach = GAMES["warsurge"].reach(alone(MINES, at=(13, 10)), "a", allowance=4, avoid="dangerous")
    assert (reach.places[:, 0] < 11).any()


def test_a_model_may_be_avoided():
    rules, scene = GAMES["warsurge"], alone()
    assert rules.charge(scene, "a", "b", allowance=9, avoid="b").reasons[0].code == "avoided"


def test_a_name_that_means_nothing_is_refused():
    with pytest.raises(
        geom.GeomError, match=r'avoid: "minse" is no kind, trait or id. Did you mean'
    ):
        GAMES["warzone"].reach(alone(MINES), "a", allowance=4, avoid=["minse"])
