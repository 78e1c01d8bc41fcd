"""Bases are 1 wide. The wall's faces are at x = 17 and 18, and `a` shoots east along y = 10."""

import json

import pytest

import geom

ETERNAL, WARZONE, WAR = "warzone-eternal", "warzone", "eternal-war"
ROOF = {"id": "roof", "box": [3, 3, 0.2], "at": [25, 10, 3]}
HOUSE = {"id": "house", "building": {"size": [8, 8]}, "at": [10, 10], "traits": ["enclosed"]}
HILL = {"id": "hill", "hill": {"size": [12, 12], "height": 4, "slope": 40}, "at": [20, 10]}
WOOD = {
    "id": "wood",
    "kind": "woods",
    "area": {"outline": [[15, 5], [18, 5], [18, 15], [15, 15]], "height": 4},
}


def red(name, *at, **more):
    return {"id": name, "at": list(at), "side": "red", "base": 1, "facing": 0, **more}


def blue(name, *at, **more):
    return red(name, *at, side="blue", **more)


def wall(height, **more):
    return {"id": "wall", "box": [1, 10, height], "at": [17.5, 10], **more}


def table(*things):
    models = [thing for thing in things if "side" in thing]
    terrain = [thing for thing in things if "side" not in thing]
    return geom.load({"table": [72, 36], "terrain": terrain, "models": models})


def lob(game, target, *things, **how):
    return geom.rules(game).indirect(table(*things), "a", target, **how)


def codes(ruling):
    return [reason.code for reason in ruling.reasons]


A, B, SCOUT = red("a", 10, 10), blue("b", 25, 10), red("scout", 25, 30)


@pytest.mark.parametrize(("x", "allowed"), [(19, False), (20, False), (20.01, True), (16.9, True)])
def test_eternal_bars_a_spot_within_half_the_height_of_cover_crossed(x, allowed):
    assert lob(ETERNAL, [x, 10], A, wall(4)).allowed is allowed


def test_eternal_minds_neither_the_shooter_nor_a_piece_without_cover():
    assert lob(ETERNAL, [25, 10], red("a", 16.5, 10), wall(4)).allowed
    assert lob(ETERNAL, [18.5, 10], A, wall(4, kind="soft")).allowed


def test_eternal_takes_two_for_no_sight_and_two_for_long_range():
    ranges = {"short": 12, "long": 24}
    far = lob(ETERNAL, [25, 10], A, wall(4), ranges=ranges)
    assert (far.modifier, far.modifiers) == (-4, {"unseen": -2, "long-range": -2})
    assert lob(ETERNAL, [22.5, 10], A, ranges=ranges).modifiers == {}
    assert codes(lob(ETERNAL, [40, 10], A, ranges=ranges))[0] == "out-of-range"


def test_eternal_keeps_a_lob_inside_an_enclosed_piece():
    assert codes(lob(ETERNAL, [25, 10], A, HOUSE))[0] == "enclosed"
    assert lob(ETERNAL, [12, 10], A, HOUSE).allowed
    on_the_roof = red("a", 10, 10) | {"at": {"xy": [10, 10], "near": 9}}
    assert lob(ETERNAL, [25, 10], on_the_roof, HOUSE).allowed


def test_a_wood_casts_a_shadow_but_shelters_those_in_it_only_in_eternal():
    assert not lob(ETERNAL, [19, 10], A, WOOD).allowed
    assert not lob(ETERNAL, [16, 10], A, WOOD).allowed
    assert not lob(WAR, "b", A, blue("b", 19, 10), WOOD).allowed
    assert lob(WAR, "b", A, blue("b", 16, 10), WOOD).allowed


@pytest.mark.parametrize(("thrown", "needed"), [(True, 2), (False, 4)])
def test_warzone_keeps_both_ends_half_the_height_away_or_all_of_it(thrown, needed):
    def allowed(before, after):
        shooter = red("a", 16.5 - before, 10)
        return lob(WARZONE, [18 + after, 10], shooter, wall(4), thrown=thrown).allowed

    assert allowed(needed, needed)
    assert not allowed(needed - 0.01, needed)
    assert not allowed(needed, needed - 0.01)


def test_warzone_takes_three_without_sight_and_spares_flyers():
    assert lob(WARZONE, "b", A, B, wall(4)).modifiers == {"speculative": -3}
    assert lob(WARZONE, "b", A, B | {"size": 3}).modifiers == {"size": 1}
    flyer = blue("b", 25, 10, 6, tags=["airborne"])
    assert codes(lob(WARZONE, "b", A, flyer))[0] == "target-airborne"


def test_warzone_lobs_under_a_roof_only_in_sight():
    assert lob(WARZONE, "b", A, B, ROOF).allowed
    assert not lob(WARZONE, "b", A, B, ROOF, wall(4)).allowed


def test_the_shadow_in_eternal_war_is_half_the_height_rounded_down():
    assert [gap.needed for gap in lob(WAR, "b", A, B, wall(5)).overflown] == [2, 2]
    assert lob(WAR, "b", A, blue("b", 18.5, 10), wall(1.5), thrown=True).allowed


def test_the_edge_of_the_shadow_bars_the_target_but_not_the_shooter():
    assert lob(WAR, "b", red("a", 14.5, 10), B, wall(5), thrown=True).allowed
    assert not lob(WAR, "b", red("a", 14.51, 10), B, wall(5), thrown=True).allowed
    assert not lob(WAR, "b", A, blue("b", 20.5, 10), wall(5), thrown=True).allowed
    assert lob(WAR, "b", A, blue("b", 20.51, 10), wall(5), thrown=True).allowed


@pytest.mark.parametrize(("x", "end"), [(10, "source"), (25, "target")])
@pytest.mark.parametrize(("kind", "allowed"), [("hard", False), ("soft", True), ("woods", True)])
def test_only_a_hard_roof_over_either_end_bars_the_shot(x, end, kind, allowed):
    ruling = lob(WAR, "b", A, B, ROOF | {"at": [x, 10, 3], "kind": kind})
    assert (ruling.allowed, ruling.roofs[end]) == (allowed, ["roof"])


def test_in_sight_a_lob_ignores_cover_and_minimal_presence():
    things = A, blue("b", 18.5, 10, pose="crouched"), wall(0.4)
    assert geom.rules(WAR).shot(table(*things), "a", "b").modifier < -2
    ruling = lob(WAR, "b", *things)
    assert (ruling.allowed, ruling.modifiers) == (True, {})


def test_a_mortar_with_12_needs_10_and_then_12():
    shots = [lob(WAR, "b", A, B, SCOUT, wall(4), earlier_shots=n) for n in range(4)]
    assert all(shot.allowed for shot in shots)
    assert [12 + shot.modifier for shot in shots] == [10, 12, 14, 16]


def test_any_living_friend_observes_unless_observers_are_named():
    things = A, B, SCOUT, wall(4), blue("ally", 30, 10)
    assert lob(WAR, "b", *things).observers == ["scout"]
    assert lob(WAR, "b", *things, observers=["ally"]).observers == ["ally"]
    assert codes(lob(WAR, "b", *things, observers=[]))[0] == "no-observer"
    assert not lob(WAR, "b", A, B, wall(4), SCOUT | {"tags": ["casualty"]}).allowed


def test_cover_is_judged_from_the_observer_with_the_best_view():
    hedge = {"id": "hedge", "kind": "soft", "box": [3, 0.2, 0.5], "at": [25, 11]}
    things = A, B, SCOUT, wall(4), hedge
    assert lob(WAR, "b", *things).modifiers == {"speculative": -2, "cover": -2}
    better = lob(WAR, "b", *things, red("flanker", 30, 10))
    assert (better.observers, better.modifier) == (["flanker", "scout"], -2)


def test_only_a_thrown_weapon_guesses_at_a_hidden_model():
    things = A, B | {"tags": ["hidden"]}, SCOUT, wall(4)
    assert codes(lob(WAR, "b", *things))[0] == "target-hidden"
    thrown = lob(WAR, "b", *things, thrown=True)
    assert (thrown.allowed, thrown.modifier) == (True, -2)


def test_height_counts_from_where_each_end_stands():
    tower = {"id": "tower", "box": [2, 2, 3], "at": [16, 10]}
    ruling = lob(WARZONE, [25, 10], red("a", 16.4, 10), tower, wall(2))
    assert ruling.allowed
    assert [(gap.piece, gap.end) for gap in ruling.overflown] == [
        ("tower", "target"),
        ("wall", "target"),
    ]
    assert lob(WARZONE, [17.5, 10], A, wall(4)).allowed


def test_a_hill_counts_only_as_high_as_it_is_crossed():
    def height(y):
        return lob(WARZONE, [30, y], red("a", 10, y), HILL).overflown[0].height

    assert height(10) == pytest.approx(4)
    assert height(15.5) == pytest.approx(0.41, abs=0.02)


def test_on_a_slope_clearance_runs_to_the_higher_ground():
    assert lob(WARZONE, [24, 10], red("a", 5, 10), HILL).allowed
    steep = HILL | {"hill": HILL["hill"] | {"slope": 60}}
    assert not lob(WARZONE, [25.5, 10], red("a", 5, 10), steep).allowed


def test_among_walls_only_the_one_passed_over_counts():
    yard = {"id": "yard", "wall": {"path": [[9, 5], [9, 15], [17, 15], [17, 5]], "height": 3}}
    assert lob(WARZONE, [25, 10], A, yard).allowed
    assert not lob(WARZONE, [25, 10], red("a", 15, 10), yard).allowed


@pytest.mark.parametrize("base", [1, {"rect": [1, 1]}])
def test_clearance_is_the_nearest_gap_even_on_a_slanting_line(base):
    ruling = lob(WARZONE, [20, 15], red("a", 15, 5.5, base=base), wall(4))
    assert [gap.had for gap in ruling.overflown] == pytest.approx([1.5, 2])


@pytest.mark.parametrize("game", [ETERNAL, WARZONE, WAR])
def test_the_json_form_has_the_evidence(game):
    question = {"ask": "indirect", "game": game, "source": "a", "target": "b", "thrown": True}
    answer = json.loads(json.dumps(geom.ask(table(A, B, wall(4)), question)))
    assert answer["allowed"]
    assert answer["roofs"] == {"source": [], "target": []}
    assert answer["overflown"][-1]["needed"] == 2


@pytest.mark.parametrize("game", [ETERNAL, WARZONE, WAR])
def test_a_lob_at_ones_own_feet_passes_over_nothing(game):
    assert lob(game, [10, 10], A, wall(4)).overflown == []


@pytest.mark.parametrize("game", ["warsurge", "warfighter"])
def test_a_game_without_indirect_fire_refuses(game):
    with pytest.raises(geom.GeomError, match="no rule"):
        lob(game, "b", A, B)


@pytest.mark.parametrize(
    "bad", [{"thrown": "far"}, {"observers": ["nobody"]}, {"earlier_shots": -1}]
)
def test_bad_input_is_refused_by_name(bad):
    with pytest.raises(geom.GeomError, match=next(iter(bad))):
        lob(WAR, "b", A, B, **bad)


@pytest.mark.parametrize("game", ["warzone-eternal", "warzone", "eternal-war"])
@pytest.mark.parametrize(("x", "allowed"), [(0, True), (-1, False)])
def test_a_lob_must_be_aimed_at_the_table(game, x, allowed):
    scene = geom.load({"models": [{"id": "a", "at": [10, 10], "facing": 180}]})
    ruling = geom.rules(game).indirect(scene, "a", [x, 10])
    assert (ruling.allowed, ruling.reasons[0].code != "off-table") == (allowed, allowed)
