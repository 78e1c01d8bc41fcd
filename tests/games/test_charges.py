import math

import numpy as np
import pytest

import geom
from tests.games.test_moves import GAMES, A, codes, model, patch, wall
from tests.support import table

B = model("b", 20, 10)


def charge(game, allowance, terrain=(), others=(), target=B):
    return geom.rules(game).charge(
        table(terrain, [A, target, *others]), "a", "b", allowance=allowance
    )


@pytest.mark.parametrize("game", GAMES)
def test_in_the_open_it_is_the_gap(game):
    ruling = charge(game, 9)
    assert (ruling.legal, ruling.length, ruling.path) == (
        True,
        pytest.approx(9),
        [pytest.approx((19, 10, 0))],
    )
    assert codes(charge(game, 8.9))[0] == "too-far"


@pytest.mark.parametrize("game", ["warzone-eternal", "warzone", "warsurge"])
def test_it_goes_round_a_pillar_by_the_tangents(game):
    pillar = {"id": "pillar", "cylinder": {"diameter": 0.6, "height": 5}, "at": [15, 10]}
    tall = B | {"base": 2}
    radius = 0.8
    shortest = 2 * math.sqrt(25 - radius**2) + 2 * radius * math.asin(radius / 5) - 1.5
    ruling = charge(game, 12, [pillar], target=tall)
    assert (ruling.legal, ruling.length) == (True, pytest.approx(shortest, abs=0.01))


def test_eternal_war_charges_straight_and_never_uphill():
    pillar = {"id": "pillar", "cylinder": {"diameter": 0.3, "height": 5}, "at": [15, 10]}
    assert charge("eternal-war", 20, [pillar]).stopped_by == "pillar"
    hill = {"id": "hill", "hill": {"size": [12, 12], "height": 1, "slope": 20}, "at": [20, 10]}
    assert codes(charge("eternal-war", 20, [hill]))[0] == "uphill"


def test_it_crosses_a_low_wall_if_that_is_free_and_goes_round_if_that_is_cheaper():
    assert charge("warzone-eternal", 9, [wall(0.9, x=15)]).length == pytest.approx(9)
    round_it = charge("warzone-eternal", 15, [wall(1.5, x=15)])
    assert round_it.legal
    assert round_it.cost == pytest.approx(round_it.length)
    assert 13.5 < round_it.length < 14.5


def test_it_skirts_rough_ground_that_would_cost_more():
    pond = patch(14, 16) | {
        "area": {"outline": [[14, 9], [16, 9], [16, 11], [14, 11]], "height": 0}
    }
    ruling = charge("warzone-eternal", 10, [pond])
    assert (ruling.legal, "rough" in codes(ruling)) == (True, False)


def test_the_target_must_be_the_nearest_enemy_in_sight():
    nearer = [model("c", 10, 15)]
    assert codes(charge("warzone-eternal", 12, others=nearer))[0] == "not-nearest"
    assert charge("warsurge", 12, others=nearer).legal
    engaged = [*nearer, model("pal", 10, 16, "red")]
    assert charge("warzone", 12, others=engaged).legal
    assert not charge("warzone-eternal", 12, others=engaged).legal
    assert codes(charge("warzone-eternal", 30, [wall(3, x=15)]))[0] == "not-seen"


def test_a_walled_in_target_cannot_be_reached():
    path = [[18, 8], [22, 8], [22, 12], [18, 12], [18, 8]]
    pen = {"id": "pen", "wall": {"path": path, "height": 3, "thickness": 0.2}}
    assert not charge("warsurge", 99, [pen]).legal


def test_it_finds_room_beside_a_friend_that_is_already_there():
    ruling = charge("warzone-eternal", 12, others=[model("pal", 19, 10, "red", height=1)])
    assert ruling.legal
    assert math.dist(ruling.path[-1][:2], (19, 10)) == pytest.approx(1, abs=0.03)


def test_warzone_goes_round_a_gap_that_it_may_not_pass():
    pickets = [model("p", 15, 11.2, unit="x"), model("q", 15, 8.8, unit="x")]
    engaged = [model("r", 15, 12.2, "red"), model("s", 15, 7.8, "red")]
    ruling = charge("warzone", 14, others=pickets + engaged)
    assert ruling.legal
    assert max(abs(y - 10) for _, y, _ in ruling.path) > 2


@pytest.mark.parametrize("seed", range(12))
def test_on_random_tables_its_path_is_a_legal_move_into_contact(seed):
    random = np.random.default_rng(seed)
    terrain = [
        {
            "id": f"p{i}",
            "box": [*random.uniform(0.3, 3, 2), 3],
            "at": random.uniform([13, 6], [17, 14]),
            "rotation": random.uniform(0, 180),
        }
        for i in range(5)
    ]
    scene, rules = table(terrain, [A, B]), geom.rules("warsurge")
    ruling = rules.charge(scene, "a", "b", allowance=30)
    again = rules.move(scene, "a", ruling.path, allowance=30)
    assert (ruling.legal, again.legal, again.length) == (True, True, pytest.approx(ruling.length))
    assert rules.range(scene.move("a", ruling.path[-1]), "a", "b").contact
    assert rules.charge(scene, "b", "a", allowance=30).length == pytest.approx(
        ruling.length, abs=0.02
    )


@pytest.mark.parametrize("game", GAMES)
def test_it_makes_contact_down_a_slope(game):
    hill = {"id": "hill", "hill": {"size": [30, 20], "height": 2, "slope": 15}, "at": [8, 10]}
    assert charge(game, 12, [hill], target=model("b", 17, 10)).legal
