"""Questions about whole units: at either end of a ruling, and moving as one."""

import itertools

import numpy as np
import pytest

import geom
from tests.games.battles import GAMES, battle


def squads(red, blue=((30, 30),), terrain=(), regions=()):
    models = [
        {"id": f"{side[0]}{i}", "side": side, "unit": side + "s", "at": list(at), "base": 1}
        for side, places in (("red", red), ("blue", blue))
        for i, at in enumerate(places)
    ]
    return geom.load({"models": models, "terrain": list(terrain), "regions": list(regions)})


def made(rules, scene, answer, **order):
    """The scene after its moves, each of which must be legal in its turn."""
    for each in answer.moves:
        move = rules.move(scene, each.id, each.waypoints, **order)
        assert move.legal, move.reasons
        assert (move.path[-1], move.facing) == (each.at, each.facing)
        scene = scene.move(each.id, at=each.at, facing=each.facing)
    return scene


def is_coherent(rules, scene, unit):
    return rules.title == "Warzone Eternal" or rules.coherency(scene, unit).coherent


RANK = [(5, 8), (5, 10), (5, 12), (3.5, 9), (3.5, 11)]


@pytest.mark.parametrize("game", GAMES)
def test_a_unit_s_moves_are_legal_when_made_in_order(game):
    rules, moved = GAMES[game], 0
    for seed in range(5):
        scene, unit = battle(seed), f"r-{seed % 3}"
        order = {"allowance": 4, "actions": 1 + seed % 2}
        answer = rules.move_unit(
            scene, unit, np.random.default_rng(seed).uniform(2, 24, 2), **order
        )
        after, moved = made(rules, scene, answer, **order), moved + len(answer.moves)
        assert answer.coherent == is_coherent(rules, after, unit)
        assert answer.coherent or not is_coherent(rules, scene, unit)
    assert moved >= 10


@pytest.mark.parametrize("game", GAMES)
def test_on_open_ground_each_model_goes_nearly_all_its_allowance(game):
    scene, rules = squads(RANK), GAMES[game]
    answer = rules.move_unit(scene, "reds", [30, 10], allowance=6)
    after = made(rules, scene, answer, allowance=6)
    assert (answer.legal, answer.coherent) == (True, True)
    assert all(after.position(f"r{i}")[0] - x > 5.2 for i, (x, _) in enumerate(RANK))


@pytest.mark.parametrize("game", ["eternal-war", "warsurge"])
def test_the_front_waits_for_a_model_that_is_slowed(game):
    bog = {
        "id": "bog",
        "traits": ["rough"],
        "area": {"outline": [[0, 0], [4, 0], [4, 20], [0, 20]], "height": 1},
    }
    scene, rules = squads([(3, 10), (5.5, 10), (8, 10)], terrain=[bog]), GAMES[game]
    answer = rules.move_unit(scene, "reds", [34, 10], allowance=9)
    after = made(rules, scene, answer, allowance=9)
    assert rules.coherency(after, "reds").coherent
    assert 10 < after.position("r2")[0] < 16


def test_a_unit_goes_round_a_wall_and_into_a_region():
    wall = {"id": "wall", "box": [0.5, 16, 5], "at": [9, 8], "traits": ["impassable"]}
    zone = {"id": "zone", "outline": [[12, 2], [20, 2], [20, 10], [12, 10]]}
    scene, rules = squads(RANK, terrain=[wall], regions=[zone]), GAMES["warsurge"]
    for _ in range(6):
        scene = made(rules, scene, rules.move_unit(scene, "reds", "zone", allowance=6), allowance=6)
        assert rules.coherency(scene, "reds").coherent
    assert len(rules.within(scene, "zone", 0).wholly) == len(RANK)


def test_a_unit_that_may_not_move_says_so():
    models = [{"id": "gun", "unit": "guns", "at": [5, 5], "tags": ["immobile"]}]
    answer = GAMES["warsurge"].move_unit(geom.load({"models": models}), "guns", [9, 9], allowance=6)
    assert (answer.legal, answer.moves, answer.reasons[0].code) == (False, [], "cannot-move")


@pytest.mark.parametrize("game", GAMES)
def test_a_unit_at_either_end_is_ruled_on_by_its_best_pair(game):
    rules, scene = GAMES[game], battle(4, oddities=0)
    for red, blue in itertools.product(range(3), repeat=2):
        ends = f"r-{red}", f"b-{blue}"
        pairs = [(f"r{4 * red + i}", f"b{4 * blue + j}") for i in range(4) for j in range(4)]
        nearest = min(rules.range(scene, *pair).distance for pair in pairs)
        assert rules.range(scene, *ends).distance == nearest
        for ask, field, more in [
            (rules.sight, "visible", {}),
            (rules.shot, "allowed", {"ranges": {"long": 12}}),
            (rules.charge, "legal", {"allowance": 4}),
        ]:
            whole = ask(scene, *ends, **more)
            assert getattr(whole, field) == any(
                getattr(ask(scene, *p, **more), field) for p in pairs
            )
            assert whole.reasons == ask(scene, *whole.pair, **more).reasons


def test_a_shot_at_a_unit_is_at_the_model_that_has_priority():
    low = {"id": "low", "box": [0.5, 2, 0.9], "at": [14.2, 10]}
    scene = squads([(5, 10)], [(15, 10), (17, 14)], terrain=[low])
    shot = GAMES["warzone"].shot(scene, "r0", "blues")
    assert (shot.pair, shot.level) == (["r0", "b0"], "obscured")


def test_in_warsurge_a_unit_is_obscured_if_half_of_it_is():
    low = {"id": "low", "box": [0.5, 2, 0.9], "at": [14.2, 10]}
    for blue, level in (
        ([(15, 10), (15, 14)], "obscured"),
        ([(15, 10), (15, 14), (15, 16)], "clear"),
    ):
        scene = squads([(5, 10)], blue, terrain=[low])
        assert GAMES["warsurge"].sight(scene, "reds", "blues").level == level
