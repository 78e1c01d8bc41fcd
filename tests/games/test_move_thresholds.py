"""Each threshold in docs/moves.md, from just under it and just over it.

The model has a 1 inch base, is 2 inches tall, and starts at (10, 10).
"""

import math

import pytest

import geom


def move(game, terrain, path):
    """With allowance to spare, so that only the terrain can stop it."""
    scene = geom.load(
        {"terrain": terrain, "models": [{"id": "a", "at": [10, 10], "base": 1, "height": 2}]}
    )
    return geom.rules(game).move(scene, "a", path, allowance=30, actions=10)


def block(name, *, west, east, height):
    return {"id": name, "box": [east - west, 20, height], "at": [(west + east) / 2, 10]}


def codes(ruling):
    return [reason.code for reason in ruling.reasons]


@pytest.mark.parametrize(("degrees", "is_slope"), [(59.5, True), (60.5, False)])
def test_a_face_steeper_than_60_degrees_is_a_step(degrees, is_slope):
    """Warsurge lets a model walk up any slope, but not up a step taller than itself."""
    foot = [[12, 2], [28, 2], [28, 18], [12, 18]]
    hill = {"id": "hill", "hill": {"outline": foot, "height": 4, "slope": degrees}}
    ruling = move("warsurge", [hill], [[20, 10]])
    assert (ruling.legal, ruling.stopped_by) == (is_slope, None if is_slope else "hill")


@pytest.mark.parametrize(("tread", "is_stairs"), [(0.19, False), (0.21, True)])
def test_steps_less_than_a_fifth_of_an_inch_apart_are_one_face(tread, is_stairs):
    """Each step is lower than the model, and the two together are taller."""
    lower = block("lower", west=12, east=24, height=1.5)
    upper = block("upper", west=12 + tread, east=24, height=3)
    ruling = move("warsurge", [lower, upper], [[18, 10]])
    assert (ruling.legal, ruling.stopped_by) == (is_stairs, None if is_stairs else "upper")


@pytest.mark.parametrize(("z", "is_on_the_floor"), [(0.24, True), (0.26, False)])
def test_a_waypoint_within_a_quarter_inch_of_a_floor_is_on_it(z, is_on_the_floor):
    ruling = move("warzone-eternal", [], [[12, 10, z]])
    assert ruling.legal == is_on_the_floor
    assert ruling.path[-1] == pytest.approx((12, 10, 0 if is_on_the_floor else z))


@pytest.mark.parametrize("game", ["warzone-eternal", "warzone"])
@pytest.mark.parametrize(("gap", "has_a_hold"), [(0.48, True), (0.52, False)])
def test_a_climb_needs_a_wall_within_half_an_inch_of_the_base(game, gap, has_a_hold):
    wall = block("wall", west=12.5 + gap, east=16, height=5)
    ruling = move(game, [wall], [[12, 10, 2]])
    assert ruling.legal == has_a_hold
    assert ("cannot-climb" in codes(ruling)) != has_a_hold


@pytest.mark.parametrize("game", ["warzone", "eternal-war"])
@pytest.mark.parametrize(("height", "actions"), [(0.24, 1), (0.26, 3)])
def test_a_step_up_to_a_quarter_inch_high_hinders_nobody(game, height, actions):
    """Anything higher takes an action to cross, between the one before it and the one after."""
    ruling = move(game, [block("kerb", west=13, east=13.5, height=height)], [[18, 10]])
    assert (ruling.legal, ruling.actions) == (True, actions)


@pytest.mark.parametrize("degrees", [0, 45])
@pytest.mark.parametrize(("thickness", "is_wall"), [(1.95, True), (2.05, False)])
def test_a_piece_up_to_two_inches_thick_is_a_wall(degrees, thickness, is_wall):
    """Warzone charges an action for crossing a wall, and none for a step up."""
    piece = block("piece", west=14, east=14 + thickness, height=1)
    ruling = move("warzone", [piece], [[20, 10 + 10 * math.tan(math.radians(degrees))]])
    assert ruling.legal
    assert ("obstruction" in codes(ruling)) == is_wall
