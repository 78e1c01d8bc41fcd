"""Each game's scatter. Unless a test moves them, a is at (10, 20) and b 16 away at (27, 20)."""

import math

import pytest

import geom
from tests.games.test_warzone import FLYING, blue, red, table
from tests.games.test_warzone_buildings import HATCH, door

ETERNAL, WARZONE, WAR = map(geom.rules, ("warzone-eternal", "warzone", "eternal-war"))
A, B = red("a", 10, 20), blue("b", 27, 20)
OPEN = table(A, B)
STOREYS = table(HATCH, red("a", 18.8, 20), blue("b", 21.2, 20, 3))


def near(*point):
    return pytest.approx(point, abs=0.02)


@pytest.mark.parametrize("game", ["warzone-eternal", "warsurge"])
def test_the_caller_gives_the_bearing_and_the_distance(game):
    ruling = geom.rules(game).scatter(OPEN, "a", "b", bearing=-90, distance="2 ft")
    assert (ruling.point, ruling.bearing, ruling.on_table) == (near(27, -4, 0), 270, False)


@pytest.mark.parametrize("roll", range(1, 21))
def test_the_warzone_rose_has_ten_points_clockwise_from_straight_away(roll):
    bearing = WARZONE.scatter(OPEN, "a", "b", rolls=[roll, 1]).bearing
    assert bearing == pytest.approx(-36 * (math.ceil(roll / 2) - 1) % 360)


def test_a_warzone_shot_at_sixteen_inches_deviates_eight_at_most():
    found = [WARZONE.scatter(OPEN, "a", "b", rolls=[1, roll]).distance for roll in (7, 8, 9, 20)]
    assert found == [7, 8, 8, 8]


def test_terrain_stops_a_warzone_shot_on_its_near_side_and_models_do_not():
    scene = table(A, B, blue("c", 29, 20), {"id": "wall", "box": [1, 9, 1], "at": [31.5, 20]})
    for roll in 5, 8:
        ruling = WARZONE.scatter(scene, "a", "b", rolls=[1, roll])
        assert (ruling.point, ruling.stopped_by) == (near(31, 20, 0), "wall")
        assert ruling.point[0] < 31


def test_a_warzone_shot_drops_off_a_roof():
    scene = table(A, B, {"id": "block", "box": [4, 4, 3], "at": [27, 20]})
    ruling = WARZONE.scatter(scene, "a", "b", rolls=[1, 5])
    assert (ruling.point, ruling.stopped_by) == (near(32, 20, 0), None)


def test_a_miss_at_a_warzone_flyer_flies_past():
    scene = table(A, blue("b", 27, 20, 6, **FLYING))
    assert WARZONE.scatter(scene, "a", "b", seed=1).point is None
    assert WARZONE.odds(scene, "a", "b", {"blast": 3}, hit_chance=0.3).chance == {"b": 0.3}


def test_a_shot_down_a_hatch_deviates_an_inch_and_a_half_at_most():
    ruling = WARZONE.scatter(STOREYS, "b", "a", rolls=[1, 20])
    assert (ruling.distance, ruling.point) == (1.5, near(17.3, 20, 0))


def test_direct_fire_that_misses_up_a_hatch_has_no_effect():
    assert WARZONE.scatter(STOREYS, "a", "b", rolls=[1, 20]).point is None


@pytest.mark.parametrize(("roll", "z"), [(1, 3), (10, 3), (11, 0), (20, 0)])
def test_indirect_fire_that_misses_up_a_hatch_deviates_from_it_on_either_level(roll, z):
    ruling = WARZONE.scatter(STOREYS, "a", "b", rolls=[roll, 1, 20], weapon=["indirect"])
    assert (ruling.start, ruling.point) == (near(20, 20, z), near(21.5, 20, z))


def test_between_areas_the_line_runs_from_a_shooter_who_is_not_at_the_opening():
    def miss(x):
        scene = table(door(), red("a", x, 20), blue("b", 13, 20))
        return WARZONE.scatter(scene, "a", "b", rolls=[5, 20])

    outside = miss(1)
    assert (outside.stopped_by, outside.point) == ("house", near(10, 16.56, 0))
    assert miss(9.5).stopped_by is None
    assert miss(9.5).distance == 1.25


@pytest.mark.parametrize(("roll", "inches"), [(2, 2), (12, 2), (10, 0), (20, 0), (19, 9)])
def test_eternal_war_reads_the_units_digit(roll, inches):
    assert WAR.scatter(OPEN, "a", "b", rolls=[roll], bearing=0).point == near(27 + inches, 20, 0)


def test_eternal_war_indirect_fire_deviates_only_if_it_is_smoke():
    for weapon, inches in (["indirect"], 0), (["indirect", "smoke"], 7):
        assert WAR.scatter(OPEN, "a", "b", rolls=[7], bearing=0, weapon=weapon).distance == inches


def test_an_eternal_war_shot_passes_walls_and_lands_on_what_is_there():
    wall = {"id": "wall", "box": [1, 9, 9], "at": [29, 20]}
    scene = table(A, B, wall, {"id": "hill", "kind": "hill", "box": [4, 4, 2], "at": [34, 20]})
    assert WAR.scatter(scene, "a", "b", rolls=[7], bearing=0).point == near(34, 20, 2)


def test_a_seed_gives_the_same_dice_in_every_release_and_they_replay():
    drawn = WAR.scatter(OPEN, "a", "b", seed=42)
    assert (drawn.rolls, drawn.bearing, drawn.seed) == ([1], 230.193, 42)
    assert WAR.scatter(OPEN, "a", "b", rolls=[1], bearing=230.193).point == drawn.point
    assert WARZONE.scatter(OPEN, "a", "b", seed=42).rolls == [1, 6]


@pytest.mark.parametrize(
    ("rules", "given", "words"),
    [
        (WARZONE, {}, '"rolls" is missing.*or a seed'),
        (WARZONE, {"rolls": [3]}, r"rolls: .*\[direction, distance\]"),
        (WARZONE, {"rolls": [3, 0]}, r"rolls\[1\]: 0 is not on a d20"),
        (WARZONE, {"rolls": [2.5, 1]}, "2.5 is not on a d20"),
        (WARZONE, {"seed": 1, "bearing": 9}, "bearing: Warzone scatters by rolls"),
        (WARZONE, {"seed": -1}, "seed: -1"),
        (WAR, {"rolls": [3]}, '"bearing" is missing'),
        (ETERNAL, {"seed": 1}, '"distance" is missing'),
        (ETERNAL, {"seed": 1, "distance": -2}, "distance: -2 is negative"),
    ],
)
def test_bad_dice_are_refused(rules, given, words):
    with pytest.raises(geom.GeomError, match=words):
        rules.scatter(OPEN, "a", "b", **given)
