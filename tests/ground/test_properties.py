"""What holds on any table, in the four games with inches and in the example game."""

import numpy as np
import pytest

import geom
from tests.ground import properties
from tests.ground.oracle import Oracle
from tests.ground.tables import MOVERS, Dice, random_terrain, sculpted_terrain, table_of
from tests.support import table

ENOUGH = {
    properties.nothing_goes_through_a_solid: (2, 100),
    properties.a_twin_gets_the_same_rulings: (6, 2000),
    properties.a_charge_ends_in_a_fight: (4, 20),
    properties.a_route_is_as_cheap_as_reach_says: (2, 400),
}
"""The number of tables for each, and the fewest trials that they must give."""


@pytest.mark.parametrize("is_sculpted", [False, True], ids=["every solid", "real meshes"])
@pytest.mark.parametrize("holds", ENOUGH, ids=lambda holds: holds.__name__)
def test_property(holds, is_sculpted, request, tmp_path):
    (tables, fewest), trials = ENOUGH[holds], []
    for seed in range(tables):
        dice, folder = Dice(seed), tmp_path / str(seed)
        folder.mkdir()
        if is_sculpted:
            terrain = sculpted_terrain(dice, request.getfixturevalue("shared") / "samples")
        else:
            terrain = random_terrain(dice, folder)
        trials += holds(terrain, dice, folder)
    assert [fault for fault in trials if fault] == []
    assert len(trials) >= fewest


@pytest.mark.parametrize(
    ("solid", "is_cut"),
    [
        ({"box": [0.01, 4, 3], "at": [12, 10]}, True),
        ({"box": [0.01, 0.01, 0.01], "at": [12, 10.4, 1.9]}, True),
        ({"box": [1, 1, 1], "at": [12, 11]}, False),
        ({"box": [1, 1, 1], "at": [12, 10, 2]}, False),
    ],
    ids=["a sheet", "a speck", "a box that it brushes", "a lintel that it brushes"],
)
def test_the_oracle_sees_what_is_put_in_the_way_of_a_move(solid, is_cut):
    move = geom.rules("warsurge").move(table(), "a", [[14, 10]], allowance=6)
    assert bool(Oracle(table([solid | {"id": "solid"}])).leak(move, 2)) == is_cut


def test_the_oracle_follows_a_long_base_round_a_turn():
    tank = [{"id": "a", "at": [10, 10], "base": {"rect": [4, 1]}}]
    move = geom.rules("warsurge").move(table([], tank), "a", [[10, 11]], allowance=6)
    post = {"id": "post", "box": [0.1, 0.1, 3], "at": np.add([10, 10], 1.2).tolist()}
    assert Oracle(table([post])).leak(move, 1)


@pytest.mark.parametrize("seed", [122, 127])
def test_a_route_finds_a_way_that_reach_only_just_does(seed, tmp_path):
    terrain = random_terrain(dice := Dice(seed), tmp_path)
    assert set(properties.a_route_is_as_cheap_as_reach_says(terrain, dice, tmp_path)) == {None}


def test_a_waypoint_is_on_a_floor_wherever_the_model_may_stand(tmp_path):
    model = MOVERS["trooper"] | {"id": "a", "at": {"xy": [40.2235, 38.2246], "near": 3}}
    scene = table_of(random_terrain(Dice(9107), tmp_path)).add(models=[model])
    rules, spot = geom.rules("warsurge"), [41.75, 37.75, 1.168]
    assert rules.stand(scene.move("a", spot), "a").legal
    assert rules.move(scene, "a", [spot], allowance=3).legal


@pytest.mark.parametrize(
    "seed",
    [97, 243, 253, 391, 400],
    ids=[
        "a step out of mud",
        "a wall 1.5 thick",
        "a flyer sent into a ramp",
        "a hull half on a ramp",
        "a flyer on an edge",
    ],
)
def test_twins_are_alike_where_rounding_could_part_them(seed, tmp_path):
    terrain = random_terrain(dice := Dice(seed), tmp_path)
    assert set(properties.a_twin_gets_the_same_rulings(terrain, dice, tmp_path)) == {None}
