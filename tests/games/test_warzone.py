"""Models are 1 wide and 2 high, with the eye halfway up: a wall 1 high hides half of one."""

import json

import pytest

import geom
from tests.games.crowded_tables import assert_matrix_agrees, assert_sight_at_agrees, crowded_table

RULES = geom.rules("warzone")
FLYING = {"tags": ["airborne"]}


def red(name, *at, **more):
    body = {"base": 1, "height": 2, "eye": 1, "facing": 0}
    return {"id": name, "at": list(at), "side": "red", **body, **more}


def blue(name, *at, **more):
    return red(name, *at, side="blue", **more)


def table(*things):
    models = [thing for thing in things if "side" in thing]
    terrain = [thing for thing in things if "side" not in thing]
    return geom.load({"game": "warzone", "table": [72, 36], "terrain": terrain, "models": models})


def wall(height, x=19.4, **more):
    """By default it touches the front of b's base."""
    return {"id": "wall", "box": [0.2, 8, height], "at": [x, 10], **more}


def codes(ruling):
    return [reason.code for reason in ruling.reasons]


A, B = red("a", 10, 10), blue("b", 20, 10)


@pytest.mark.parametrize(
    ("piece", "level", "modifier", "damage"),
    [
        (wall(0.8), "clear", 0, 0),
        (wall(1, x=18), "obscured", -1, -2),
        (wall(1), "cover", -2, -2),
        (wall(1, x=18, kind="soft"), "obscured", -1, 0),
        (wall(1, kind="soft"), "cover", -2, 0),
        (wall(3), "blocked", 0, 0),
    ],
)
def test_half_hidden_is_obscured_and_touching_the_terrain_is_cover(piece, level, modifier, damage):
    ruling = RULES.sight(table(A, B, piece), "a", "b")
    assert (ruling.level, ruling.modifier, ruling.damage_modifier) == (level, modifier, damage)
    assert ("hard-cover" in codes(ruling)) == bool(damage)


def test_touching_terrain_that_hides_nothing_is_not_cover():
    behind = wall(3, x=20.6, id="behind")
    assert RULES.sight(table(A, B, wall(1, x=18), behind), "a", "b").level == "obscured"


def test_an_area_with_no_solid_hides_nothing():
    area = {"outline": [[12, 0], [25, 0], [25, 20], [12, 20]], "height": 5}
    scene = table(A, B, {"id": "wood", "kind": "woods", "area": area})
    assert RULES.sight(scene, "a", "b").hidden == 0


def test_other_models_obscure_but_are_never_cover():
    scene = table(A, B, blue("c", 19, 10, height=1.2))
    ruling = RULES.sight(scene, "a", "b")
    assert (ruling.level, ruling.blockers, ruling.damage_modifier) == ("obscured", ["c"], 0)
    assert geom.rules("warzone", models_block=False).sight(scene, "a", "b").level == "clear"


def test_a_tiny_part_is_enough_unless_the_players_ask_for_more():
    scene = table(A, B, wall(1.9))
    assert RULES.sight(scene, "a", "b").visible
    strict = geom.rules("warzone", least_seen=0.1)
    assert codes(strict.sight(scene, "a", "b")) == ["too-little-seen"]


@pytest.mark.parametrize(
    ("more", "at", "allowed"),
    [
        ({}, (9.6, 20), True),
        ({}, (9.4, 20), False),
        ({"arc": 360}, (2, 10), True),
        ({"pose": "prone"}, (20, 20), True),
        ({"pose": "prone"}, (18, 20), False),
        ({"pose": "prone", "arc": 30}, (20, 18), False),
    ],
)
def test_sight_is_all_round_but_a_shot_needs_part_of_the_base_in_the_arc(more, at, allowed):
    scene = table(A | more, blue("b", *at))
    assert RULES.sight(scene, "a", "b").visible
    assert RULES.shot(scene, "a", "b").allowed == allowed


@pytest.mark.parametrize(
    ("gap", "band"),
    [
        (0, "close-combat"),
        (0.1, "point-blank"),
        (6, "point-blank"),
        (6.01, "short"),
        (12, "short"),
        (24, "medium"),
        (36, "long"),
        (48, "extreme"),
        (48.01, None),
    ],
)
def test_range_bands_include_their_limits(gap, band):
    scene = table(A, blue("b", 11 + gap, 10))
    ruling = RULES.range(scene, "a", "b")
    assert (ruling.distance, ruling.range_band) == (pytest.approx(gap), band)
    assert RULES.shot(scene, "a", "b").allowed == (0 < gap <= 48)


def test_range_between_heights_is_the_straight_line():
    assert RULES.range(table(A, blue("b", 15, 10, 3)), "a", "b").distance == pytest.approx(5)


@pytest.mark.parametrize(("z", "band"), [(3, 1), (3.1, 2), (6, 2), (9, 3), (18, 6)])
def test_range_to_a_flyer_adds_three_inches_a_height_band(z, band):
    ruling = RULES.range(table(A, blue("b", 20, 10, z, **FLYING)), "a", "b")
    assert (ruling.distance, ruling.height_bands) == (pytest.approx(9 + 3 * band), [0, band])


def test_bodies_in_contact_are_in_close_combat_but_not_in_the_air():
    above = blue("b", 11, 10, 1.5)
    assert codes(RULES.shot(table(A, above), "a", "b"))[0] == "shooter-engaged"
    assert RULES.shot(table(A, above | FLYING), "a", "b").allowed


@pytest.mark.parametrize(("gap", "z", "is_dead"), [(3, 6, True), (3.1, 6, False), (0.5, 2, False)])
def test_dead_ground_is_half_the_height_both_ways_and_a_step_makes_none(gap, z, is_dead):
    scene = table(A, blue("b", 11 + gap, 10, z))
    for ruling in RULES.sight(scene, "a", "b"), RULES.sight(scene, "b", "a"):
        assert (ruling.dead_ground, ruling.visible) == (is_dead, not is_dead)


def test_models_in_dead_ground_may_be_shot_over():
    scene = table(red("a", 10, 10, 6), blue("b", 15, 10), blue("c", 13.5, 10, height=5, base=1.8))
    assert RULES.sight(scene, "a", "c").dead_ground
    assert RULES.sight(scene, "a", "b").hidden == RULES.sight(scene, "b", "a").hidden == 0


@pytest.mark.parametrize(
    ("gap", "full", "is_dead"),
    [(3, False, True), (4, False, False), (6, True, True), (7, True, False)],
)
def test_dead_ground_binds_a_flyer_only_shooting_down(gap, full, is_dead):
    rules = geom.rules("warzone", flyer_full_dead_ground=full)
    scene = table(A, blue("b", 11 + gap, 10, 6, **FLYING))
    assert rules.sight(scene, "b", "a").dead_ground == is_dead
    assert rules.sight(scene, "a", "b").visible


@pytest.mark.parametrize("pose", ["prone", "crouched"])
def test_prone_is_minus_one_beyond_point_blank_on_top_of_cover(pose):
    def modifiers(*things):
        return RULES.shot(table(A, *things), "a", "b").modifiers

    assert modifiers(blue("b", 17, 10, pose=pose)) == {}
    assert modifiers(B | {"pose": pose}) == {"prone": -1}
    assert modifiers(B | {"pose": pose}, wall(0.7)) == {"prone": -1, "cover": -2}


@pytest.mark.parametrize(("size", "bonus"), list(enumerate([0, 0, 1, 2, 3, 4, 5], start=1)))
def test_each_size_above_two_is_plus_one(size, bonus):
    assert RULES.shot(table(A, B | {"size": size}), "a", "b").modifier == bonus


def priority(*things, **weapon):
    return RULES.targets(table(A, *things), "a", **weapon).priority


def test_the_nearest_enemies_in_sight_have_priority():
    far = blue("far", 10, 25)
    assert priority(B, far) == ["b"]
    assert priority(B, far, wall(3)) == ["far"]
    assert priority(B, far, blue("tied", 10, 20)) == ["b", "tied"]


def test_an_enemy_in_close_combat_may_be_picked_or_passed_over():
    others = red("friend", 21, 10), blue("next", 10, 25), blue("last", 25, 25)
    assert priority(B, *others) == ["b", "next"]


@pytest.mark.parametrize(
    ("near", "far", "weapon", "picks"),
    [
        (4, 5, ["anti-tank"], ["b", "far"]),
        (4, 5, [], ["b"]),
        (5, 4, [], ["b", "far"]),
        (5, 4, ["anti-tank"], ["b"]),
    ],
)
def test_the_wrong_size_may_be_passed_over_only_beyond_point_blank(near, far, weapon, picks):
    other = blue("far", 10, 25, size=far)
    assert priority(B | {"size": near}, other, weapon=weapon) == picks
    assert priority(blue("b", 17, 10, size=near), other, weapon=weapon) == ["b"]


@pytest.mark.parametrize(("gap", "allowed"), [(1, True), (0.9, False)])
def test_a_shot_needs_an_inch_between_friends_or_a_friend_and_terrain(gap, allowed):
    left, right = (15, 10.5 + gap / 2), (15, 9.5 - gap / 2)
    for flank in red("d", *right), {"id": "d", "box": [1, 1, 3], "at": right}:
        shot = RULES.shot(table(A, B, red("c", *left), flank), "a", "b")
        assert shot.allowed == allowed
        assert shot.lane == (None if allowed else (pytest.approx(gap), ("c", "d")))


def test_enemies_and_friends_that_are_shot_over_make_no_lane():
    for flank, more in (blue, {}), (red, {"height": 0.5, "eye": 0.4}):
        scene = table(A, B, flank("c", 15, 10.8, **more), flank("d", 15, 9.2, **more))
        assert RULES.shot(scene, "a", "b").allowed


def test_friends_beside_the_lane_may_obscure_the_target():
    scene = table(A, B | {"base": 6}, red("c", 12, 11.5, base=2), red("d", 12, 8.5, base=2))
    assert RULES.shot(scene.move("b", at=[20, 12.7]), "a", "b").modifiers == {"cover": -1}


def test_command_distance_is_six_inches_from_the_leader_with_no_chain():
    squad = [red("a", 17, 10), red("boss", 10, 10, tags=["leader"]), red("c", 19, 10)]
    flyers = [red("low", 10, 14, 3, **FLYING), red("high", 10, 8, 4, **FLYING)]
    scene = table(*(model | {"unit": "u"} for model in squad + flyers))
    assert RULES.coherency(scene, "u").stranded == ["c", "high"]


def test_a_missing_leader_or_facing_is_warned_of():
    scene = geom.load({"models": [{"id": i, "unit": "u", "at": [3 * i, 5]} for i in (1, 2)]})
    assert [warning.code for warning in RULES.coherency(scene, "u").warnings] == ["no-leader"]
    assert [warning.code for warning in RULES.shot(scene, "1", "2").warnings] == ["no-facing"]


def test_a_lone_model_has_no_target_and_is_coherent():
    assert geom.ask(table(A), {"ask": "targets", "source": "a"})["priority"] == []
    assert geom.ask(table(A), {"ask": "coherency", "unit": "a"})["coherent"]
    assert RULES.sight_matrix(table()).hidden.shape == (0, 0)


def test_a_spot_is_clear_or_blocked():
    for x, level in (15, "clear"), (25, "blocked"):
        question = {"ask": "sight", "source": "a", "target": [x, 10], "close_call": True}
        assert json.loads(json.dumps(geom.ask(table(A, wall(3)), question)))["level"] == level


@pytest.mark.parametrize("seed", range(3))
def test_arrays_agree_with_single_rulings(seed, tmp_path):
    scene = crowded_table(seed, tmp_path)
    assert_matrix_agrees(RULES, scene)
    assert_sight_at_agrees(RULES, scene, f"m{[2, 8, 10][seed]}")
