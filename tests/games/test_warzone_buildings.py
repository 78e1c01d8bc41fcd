"""The house spans 10 to 30 both ways. Its openings are in the middle of the west wall, whose inner
face is at x = 10.25, or in the middle of the ceiling."""

import pytest

import geom
from tests.games.test_warzone import FLYING, RULES, blue, codes, red, table

WEST = [-10, 0]
CENTRE = 10.125


def house(**more):
    return {"id": "house", "at": [20, 20], "building": {"size": [20, 20], "floors": 2, **more}}


def door(**more):
    return house(doors=[{"id": "door", "at": WEST, "open": True, **more}])


def window(**more):
    return house(windows=[{"id": "window", "at": WEST, **more}])


HATCH = house(hatches=[{"id": "hatch", "at": [0, 0], "open": True}])


def sees(scene, rules=RULES):
    there, back = (rules.sight(scene, *pair).visible for pair in ("ab", "ba"))
    assert there == back
    return there


@pytest.mark.parametrize("size", range(2, 7))
def test_either_model_must_be_in_the_view_zone_which_is_the_size_in_inches(size):
    for gap, is_seen in (size, True), (size + 0.1, False):
        scene = table(door(size=size), red("a", 1, 20), blue("b", CENTRE + gap + 0.5, 20))
        assert sees(scene) == is_seen


def test_the_view_zone_of_size_one_is_base_contact():
    for x, is_seen in (10.75, True), (10.85, False):
        assert sees(table(window(size=1), red("a", 1, 20), blue("b", x, 20))) == is_seen


def test_with_the_building_rules_off_true_sight_decides():
    scene = table(door(), red("a", 1, 20), blue("b", 20, 20))
    assert RULES.sight(scene, "a", "b").blockers == ["door"]
    assert sees(scene, geom.rules("warzone", buildings=False))


@pytest.mark.parametrize(("y", "is_seen"), [(26, True), (28, False)])
def test_both_models_must_be_in_the_arc_of_120_degrees(y, is_seen):
    scene = table(door(size=6), red("a", CENTRE - 3.5, y), blue("b", 10.9, 19))
    assert sees(scene, geom.rules("warzone", buildings=False))
    assert sees(scene) == is_seen


def test_true_sight_is_still_needed():
    models = red("a", 1, 20), blue("b", 12, 20)
    scene, rock = table(door(), *models), {"id": "rock", "box": [1, 4, 3], "at": [5, 20]}
    assert sees(scene)
    assert not sees(scene.close("door"))
    assert not sees(table(door(), rock, *models))


def test_each_of_two_openings_in_a_row_is_tested():
    doors = [{"at": at, "open": True} for at in (WEST, [0, 0])]
    rooms = house(walls=[[[0, -10], [0, 10]]], doors=doors)
    assert sees(table(rooms, red("a", 8, 20), blue("b", 22, 20)))
    assert not sees(table(rooms, red("a", 8, 20), blue("b", 26, 20)))


@pytest.mark.parametrize(("size", "modifier"), [(1, -5), (2, -2), (6, -2)])
def test_touching_a_window_is_cover_and_a_slit_is_minus_five(size, modifier):
    scene = table(window(size=size, width=3), red("a", 1, 20), blue("b", 10.75, 20))
    ruling = RULES.sight(scene, "a", "b")
    assert (ruling.level, ruling.modifier, ruling.damage_modifier) == ("cover", modifier, -2)
    assert RULES.shot(scene, "a", "b").modifier == modifier
    assert RULES.sight(scene, "b", "a").level == "clear"


def test_a_window_is_no_cover_from_the_same_side_or_over_the_roof():
    slit, outside = window(size=1, width=3), blue("b", 9.5, 20, base=1, height=8)
    assert RULES.sight(table(slit, red("a", 1, 20), outside), "a", "b").level == "clear"
    flyer = red("a", 20, 20, 12, **FLYING)
    assert RULES.sight(table(slit, flyer, outside), "a", "b").modifier == -2


def test_a_slit_in_a_free_wall_counts_if_the_wall_is_a_building():
    wall = {"path": [[10, 10], [10, 30]], "height": 3, "windows": [{"at": [10, 20], "size": 1}]}
    for kind, modifier in ("building", -5), ("hard", -2):
        piece = {"id": "wall", "kind": kind, "wall": wall}
        scene = table(piece, red("a", 1, 20), blue("b", 10.625, 20))
        assert RULES.sight(scene, "a", "b").modifier == modifier


def test_a_doorway_is_no_cover_by_itself():
    scene = table(door(), red("a", 1, 20), blue("b", 10.75, 20))
    assert RULES.sight(scene, "a", "b").level == "clear"


@pytest.mark.parametrize(
    ("x", "is_seen", "code"),
    [(21.25, True, "across-hatch"), (18.75, False, "same-side-of-hatch"), (21.5, False, None)],
)
def test_a_shot_between_levels_needs_both_at_the_hatch_on_opposite_sides(x, is_seen, code):
    scene = table(HATCH, red("a", 18.75, 20), blue("b", x, 20, 3))
    assert sees(scene) == RULES.shot(scene, "a", "b").allowed == is_seen
    assert code is None or codes(RULES.sight(scene, "a", "b")) == [code]
    assert not sees(scene.close("hatch"))


def test_a_hatch_gives_no_cover_and_counts_as_three_inches_unless_agreed():
    scene = table(HATCH, red("a", 18.75, 20), blue("b", 21.25, 20, 3))
    shot = RULES.shot(scene, "a", "b")
    assert (shot.modifier, shot.distance) == (0, 3)
    assert geom.rules("warzone", range_between_levels=8).range(scene, "a", "b").distance == 8


def stranded(building, leader, rules=RULES, **members):
    squad = [red(name, *at, unit="u") for name, at in members.items()]
    scene = table(building, red("boss", *leader, unit="u", tags=["leader"]), *squad)
    return rules.coherency(scene, "u").stranded


def test_command_across_an_opening_needs_both_within_three_inches_of_it():
    members = {"near": (CENTRE + 3.5, 20), "far": (14, 21), "outside": (3, 20)}
    assert stranded(door(), (9, 20), **members) == ["far"]
    assert stranded(door(), (6, 20), **members) == ["near", "far"]
    assert stranded(door(open=False), (9, 20), **members) == ["near", "far"]
    assert stranded(door(), (9, 20), geom.rules("warzone", buildings=False), **members) == []


def test_command_between_levels_is_measured_from_the_hatch():
    assert stranded(HATCH, (18, 20), near=(23.5, 20, 3), far=(20, 24, 3)) == ["far"]


@pytest.mark.parametrize(("doors", "hits"), [([], ["b"]), ([{"at": [19, 18]}], [])])
def test_a_wall_with_a_door_stops_a_template_where_a_garden_wall_does_not(doors, hits):
    wall = {"id": "wall", "wall": {"path": [[19, 2], [19, 20]], "height": 3, "doors": doors}}
    a, b = {"id": "a", "side": "red", "at": [5, 10]}, {"id": "b", "side": "blue", "at": [20, 10]}
    blast = RULES.template(table(wall, a, b), "a", [18, 10], {"blast": 3})
    assert blast.hits == hits
