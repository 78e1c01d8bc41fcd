"""Model a is at (10, 10) and b at (20, 10). Each is 1 wide and 2 high, on a base 0.2 thick."""

import numpy as np
import pytest

import geom
from tests.support import STANDARD_MODEL, table

RULES = geom.rules("warzone-eternal")
RANGES = {"short": 9, "long": 18}


def wall(height, x=19.4, **more):
    """By default it touches the front of b's base."""
    return {"id": "wall", "box": [0.2, 8, height], "at": [x, 10], **more}


def zone(west, east, height=5, **more):
    outline = [[west, 0], [east, 0], [east, 20], [west, 20]]
    return {"id": "zone", "kind": "woods", "area": {"outline": outline, "height": height}, **more}


def model(name, at, **more):
    return STANDARD_MODEL | {"id": name, "at": at, **more}


def sight(*terrain):
    return RULES.sight(table(terrain), "a", "b")


def codes(ruling):
    return [reason.code for reason in ruling.reasons]


def test_five_lines_run_from_one_point_to_head_middle_bottom_and_sides():
    lines = sight().lines
    points = [(20, 10, 2), (20, 10, 1.1), (20, 10, 0.2), (20, 9.5, 1.1), (20, 10.5, 1.1)]
    gaps = np.linalg.norm(np.array([line.end for line in lines])[:, None] - points, axis=2)
    assert len(lines) == 5
    assert len({line.start for line in lines}) == 1
    assert gaps.min(axis=0).max() < 0.021


@pytest.mark.parametrize("shape", ["oval", "rect"])
@pytest.mark.parametrize(("facing", "across"), [(0, 1), (90, 3)])
def test_side_points_are_the_bases_outermost_across_the_line(shape, facing, across):
    scene = table().add(models=[model("c", [10, 20], base={shape: [1, 3]}, facing=facing)])
    ends = [line.end[0] for line in RULES.sight(scene, "a", "c").lines]
    assert np.ptp(ends) == pytest.approx(across, abs=0.05)


@pytest.mark.parametrize(
    ("height", "blocked", "level", "modifier"),
    [(0.1, 0, "clear", 0), (0.6, 1, "light", -2), (1.5, 4, "heavy", -4), (3, 5, "blocked", 0)],
)
def test_the_count_of_blocked_lines_gives_the_level(height, blocked, level, modifier):
    ruling = sight(wall(height))
    assert (ruling.blocked_lines, ruling.level, ruling.modifier) == (blocked, level, modifier)
    assert ruling.visible == (level != "blocked")
    stops = [line.stop[0] for line in ruling.lines if line.blocked]
    assert stops == pytest.approx([19.3] * blocked, abs=1e-3)


@pytest.mark.parametrize(("sides", "level"), [([1], "light"), ([1, -1], "heavy")])
def test_two_lines_are_light_and_three_are_heavy(sides, level):
    posts = [{"id": f"p{s}", "box": [0.2, 0.6, 3], "at": [19.2, 10 + 0.55 * s]} for s in sides]
    ruling = sight(wall(0.6), *posts)
    assert (ruling.blocked_lines, ruling.level) == (1 + len(sides), level)


def test_the_observer_picks_its_best_point():
    assert sight(wall(1.5, x=10.6)).level == "clear"
    assert sight(wall(1.5, x=10.6)).lines[0].start[2] == pytest.approx(2, abs=0.021)


def test_lines_from_different_points_are_not_pooled():
    """Through a slit halfway, each of the observer's heights sees one height of the target."""
    lintel = {"id": "lintel", "box": [0.2, 8, 5], "at": [15, 10, 1.25]}
    assert sight(wall(0.95, x=15), lintel).blocked_lines == 2


def test_any_other_model_blocks_unless_the_house_rule_says_not():
    scene = table().add(models=[model("friend", [15, 10], side="red", base=2, height=3)])
    assert RULES.sight(scene, "a", "b").blockers == ["friend"]
    assert geom.rules("warzone-eternal", models_block=False).sight(scene, "a", "b").level == "clear"


def test_sight_is_clear_to_itself_and_in_base_contact():
    scene = table([zone(5, 25)]).move("b", at=(11.01, 10))
    assert RULES.sight(scene, "a", "a").level == RULES.sight(scene, "a", "b").level == "clear"
    assert RULES.sight(scene.move("b", at=(11.1, 10)), "a", "b").level == "heavy"


@pytest.mark.parametrize(
    ("terrain", "level", "bonus"),
    [
        ([wall(1.5)], "heavy", 2),
        ([wall(1.5, x=19.3)], "heavy", 0),
        ([wall(1.5, kind="soft")], "heavy", 0),
        ([wall(0.6)], "light", 0),
        ([wall(3)], "blocked", 0),
        ([wall(0.6), wall(1.5, x=18, id="apart")], "heavy", 0),
        ([wall(1.5, x=18, id="apart"), wall(1.5)], "heavy", 2),
        ([zone(19, 25)], "heavy", 2),
        ([zone(19, 25, traits={"cover": False})], "heavy", 0),
    ],
)
def test_armour_needs_heavy_obstruction_from_cover_that_the_target_touches(terrain, level, bonus):
    ruling = sight(*terrain)
    assert (ruling.level, ruling.armour_bonus) == (level, bonus)
    assert ("in-cover" in codes(ruling)) == bool(bonus)


def test_among_equal_points_the_observer_denies_the_armour_bonus():
    """A touched pole hides b's axis from a's axis, and two far canes hide it from a's sides."""
    canes = [
        {"id": f"cane{side}", "box": [0.02, 0.05, 3], "at": [12, 10 + 0.384 * side]}
        for side in (1, -1)
    ]
    thin, thick = ({"id": "pole", "box": [0.02, w, 3], "at": [19.49, 10]} for w in (0.02, 0.2))
    denied, granted = sight(thin, *canes), sight(thick, *canes)
    assert (denied.blocked_lines, denied.armour_bonus) == (3, 0)
    assert (granted.blocked_lines, granted.armour_bonus) == (3, 2)


@pytest.mark.parametrize(
    ("terrain", "level"),
    [
        ([zone(14, 16)], "blocked"),
        ([zone(14, 15.9)], "clear"),
        ([zone(12, 13.5), zone(15, 16.5, id="other")], "clear"),
        ([zone(14, 18, height=0.3)], "clear"),
        ([zone(14, 18, kind="ruins")], "clear"),
        ([zone(19.5, 25)], "heavy"),
        ([zone(19.6, 25)], "clear"),
        ([zone(17, 25)], "blocked"),
        ([wall(5, x=15, kind="woods")], "clear"),
    ],
)
def test_a_dense_zone_blocks_at_two_inches_and_obstructs_those_wholly_inside(terrain, level):
    assert sight(*terrain).level == level


def test_a_model_that_towers_over_a_dense_zone_is_only_obstructed():
    scene = table([zone(13, 19, height=3)]).remove("b")
    assert (
        RULES.sight(scene.add(models=[model("b", [20, 10], height=6)]), "a", "b").level == "heavy"
    )


@pytest.mark.parametrize(("height", "level"), [(0.9, "clear"), (1.1, "blocked")])
def test_a_spot_is_clear_if_any_point_reaches_it(height, level):
    ruling = RULES.sight(table([wall(height, x=15)]).remove("b"), "a", [20, 10])
    assert (ruling.level, ruling.modifier, len(ruling.lines)) == (level, 0, 1)


def test_a_ruling_that_a_millimetre_would_change_is_a_close_call():
    assert sight(zone(19.48, 25)).close_call
    assert not sight(zone(19.4, 25)).close_call


def test_a_model_that_overlaps_terrain_is_warned_of_and_still_ruled_on():
    ruling = sight(wall(3, x=20.4))
    assert (ruling.level, [warning.code for warning in ruling.warnings]) == ("clear", ["cut-off"])


@pytest.mark.parametrize(
    ("at", "distance", "bands"),
    [
        ((19.5, 10), 9, ["short"]),
        ((20, 10), 9, ["short", "long"]),
        ((16, 18), 9, ["short", "long"]),
        ((20.01, 10), 10, ["long"]),
        ((29, 10), 18, ["long"]),
        ((29.01, 10), 19, []),
        ((19, 10, 5), 10, ["long"]),
        ((11.02, 10), 0, ["short"]),
    ],
)
def test_range_is_edge_to_edge_rounded_up_with_a_choice_on_the_limit(at, distance, bands):
    ruling = RULES.range(table().move("b", at=at), "a", "b", ranges=RANGES)
    assert (ruling.distance, ruling.range_bands) == (distance, bands)
    assert ruling.range_band == (bands[0] if bands else None)
    assert ruling.contact == (distance == 0)


@pytest.mark.parametrize(
    ("terrain", "more", "target", "why"),
    [
        ([wall(3)], [], "b", "not-seen"),
        ([], [model("c", [10, 30], side="blue")], "c", "out-of-range"),
        ([], [model("c", [9, 10], side="blue")], "b", "shooter-engaged"),
        ([], [model("c", [10, 15], side="red")], "c", "not-an-enemy"),
    ],
)
def test_a_shot_needs_sight_range_an_enemy_and_a_free_shooter(terrain, more, target, why):
    shot = RULES.shot(table(terrain).add(models=more), "a", target, ranges=RANGES)
    assert (shot.allowed, codes(shot)[0]) == (False, why)


@pytest.mark.parametrize(
    ("side", "at", "modifiers"),
    [
        ("red", [21, 10], {"cover": -2, "engaged": -5}),
        ("red", [21.1, 10], {"cover": -2}),
        ("blue", [21, 10], {"cover": -2}),
        ("red", [9, 10], {"cover": -2}),
    ],
)
def test_a_friend_engaged_with_the_target_adds_to_the_cover_penalty(side, at, modifiers):
    shot = RULES.shot(table([wall(0.6)]).add(models=[model("c", at, side=side)]), "a", "b")
    assert (shot.allowed, shot.modifiers) == (True, modifiers)
    assert shot.modifier == sum(modifiers.values())
