"""Models are 1 wide and 2 high, with the eye halfway up. An id's first letter names its unit."""

import pytest

import geom
from tests.games.crowded_tables import assert_matrix_agrees, assert_sight_at_agrees, crowded_table

RULES, ADVANCED = geom.rules("warsurge"), geom.rules("warsurge", advanced=True)
DEAD = {"tags": ["casualty"]}


def model(name, *at, **more):
    side = "red" if name[0] in "af" else "blue"
    body = {"base": 1, "height": 2, "eye": 1}
    return {"id": name, "at": list(at), "side": side, "unit": name[0].upper(), **body, **more}


def table(*things):
    models = [thing for thing in things if "side" in thing]
    terrain = [thing for thing in things if "side" not in thing]
    return geom.load({"game": "warsurge", "terrain": terrain, "models": models})


def wall(height, south=0, north=30, x=19):
    return {"id": "wall", "box": [0.2, north - south, height], "at": [x, (south + north) / 2]}


A, B = model("a", 10, 10), model("b", 20, 10)
FOUR = [model(f"b{i}", 20, 5 + 2 * i) for i in range(1, 5)]


@pytest.mark.parametrize(("height", "level"), [(0.8, "clear"), (1, "obscured"), (3, "blocked")])
def test_half_hidden_is_obscured_with_no_modifier_to_hit(height, level):
    ruling = RULES.sight(table(A, B, wall(height)), "a", "b")
    assert (ruling.level, ruling.modifier) == (level, 0)


def test_sight_goes_both_ways_but_range_does_not():
    scene = table(A | {"eye": 0.5}, B | {"eye": 2}, wall(1.5, x=11))
    ruling = RULES.sight(scene, "a", "b")
    assert (ruling.level, ruling.hidden, ruling.reasons[0].code) == ("obscured", 1, "mutual-sight")
    assert ruling.lines[0].start[0] == pytest.approx(20, abs=0.5)
    assert RULES.shot(scene, "a", "b", ranges={"gun": 9}).allowed
    assert not RULES.shot(scene, "b", "a", ranges={"gun": 8}).allowed


def test_a_spot_does_not_see_back():
    scene = table(A | {"eye": 0.5}, wall(1.5, x=11))
    assert RULES.sight(scene, [20, 10, 2], "a").visible
    assert not RULES.sight(scene, "a", [20, 10, 2]).visible


@pytest.mark.parametrize(("name", "blocks"), [("a2", 0), ("b2", 0), ("f", 1), ("e", 1)])
def test_only_other_units_block(name, blocks):
    scene = table(A, B, model(name, 15, 10, base=2, height=3))
    assert RULES.sight(scene, "a", "b").hidden == blocks
    assert geom.rules("warsurge", models_block=False).sight(scene, "a", "b").hidden == 0


def test_range_is_the_straight_line_between_bases_or_hulls():
    tank = model("b", 17, 10, 3, base={"rect": [5, 3]})
    assert RULES.range(table(A, tank), "a", "b").distance == pytest.approx(5)


def test_those_who_see_may_shoot_and_only_those_seen_may_be_hit():
    scene = table(A, model("a2", 18, 5), *FOUR, wall(3, north=10))
    ruling = RULES.unit_sight(scene, "A", "B")
    assert (ruling.shooters, ruling.exposed) == (["a"], ["b3", "b4"])


def test_one_model_in_range_exposes_all_that_are_seen():
    scene = table(A, model("a2", 5, 10), B, model("b2", 30, 12))
    ruling = RULES.unit_sight(scene, "A", "B", ranges={"gun": 9})
    assert (ruling.shooters, ruling.exposed) == (["a"], ["b", "b2"])


@pytest.mark.parametrize(("north", "count", "bonus"), [(12, 3, 1), (10, 2, 1), (8.3, 1, 0)])
def test_half_the_unit_half_hidden_gives_the_cover_bonus(north, count, bonus):
    ruling = RULES.unit_sight(table(A, *FOUR, wall(1, north=north)), "A", "B")
    assert (len(ruling.covered), ruling.cover_bonus) == (count, bonus)


def test_unseen_models_count_as_hidden_and_the_best_view_decides():
    things = A, *FOUR, wall(3, north=10)
    assert RULES.unit_sight(table(*things), "A", "B").cover_bonus == 1
    assert RULES.unit_sight(table(*things, model("a2", 30, 10)), "A", "B").cover_bonus == 0


@pytest.mark.parametrize(
    ("north", "areas", "bonus"), [(9.1, True, 1), (8.9, True, 0), (20, False, 0)]
)
def test_a_cover_area_counts_by_the_centre_of_the_base(north, areas, bonus):
    area = {"outline": [[18, 0], [25, 0], [25, north], [18, north]], "height": 4}
    scene = table(A, *FOUR, {"id": "wood", "kind": "woods", "area": area})
    assert (
        geom.rules("warsurge", cover_areas=areas).unit_sight(scene, "A", "B").cover_bonus == bonus
    )


CANOPY = {"outline": [[18, 12], [25, 12], [25, 20], [18, 20]], "height": 4}
WOOD = {"id": "wood", "kind": "woods", "area": CANOPY}


def test_cover_areas_need_the_players_agreement():
    scene = table(A, model("b", 20, 15), WOOD)
    assert RULES.unit_sight(scene, "A", "B").cover_bonus == 0
    agreed = geom.rules("warsurge", cover_areas=True).unit_sight(scene, "A", "B")
    assert (agreed.cover_bonus, agreed.reasons[-1].code) == (1, "cover-area")


def test_one_hidden_and_one_in_a_cover_area_are_not_half_of_four():
    scene = table(A, *FOUR, WOOD, wall(1, north=8.3))
    ruling = geom.rules("warsurge", cover_areas=True).unit_sight(scene, "A", "B")
    assert (ruling.covered, ruling.cover_bonus) == (["b1"], 0)


def test_a_template_counts_casualties_until_they_are_removed():
    scene = table(A, B, model("b2", 21, 10, **DEAD))
    assert RULES.template(scene, "a", "b", shape={"blast": 2}).hits == ["b", "b2"]
    assert ADVANCED.template(scene, "a", "b", shape={"blast": 2}).hits == ["b"]


def test_a_unit_in_melee_keeps_a_model_in_contact():
    pair = model("a", 19, 10), B
    leaving = RULES.move(table(*pair), "a", [[16, 10]], allowance=6)
    assert (leaving.legal, leaving.reasons[0].code) == (False, "engaged")
    assert RULES.move(table(*pair), "a", [[19, 11], [20, 11]], allowance=6).legal
    assert RULES.move(table(*pair, model("a2", 21, 10)), "a", [[16, 10]], allowance=6).legal


def test_a_move_of_an_inch_gets_nowhere_on_difficult_ground():
    scene = table(model("a", 20, 15), WOOD)
    assert not RULES.move(scene, "a", [[20.5, 15]], allowance=1, actions=3).legal
    assert RULES.move(scene, "a", [[20.5, 15]], allowance=1.5).legal


def test_friends_in_melee_with_the_target_give_it_cover():
    scene = table(A, B, model("f", 19, 10, height=1.2))
    assert RULES.unit_sight(scene, "A", "B").cover_bonus == 1


def test_casualties_block_as_if_upright_until_they_are_removed():
    scene = table(A, B, model("e", 15, 10, base=2, height=2.2, pose="prone", **DEAD))
    assert RULES.sight(scene, "a", "b").level == "blocked"
    assert ADVANCED.sight(scene, "a", "b").level == "clear"


def test_range_may_be_measured_to_a_casualty_but_only_the_living_in_sight_are_hit():
    unit = model("b", 15, 10, **DEAD), model("b2", 25, 14), model("b3", 25, 5)
    scene = table(A, *unit, wall(3, north=9))
    assert RULES.unit_sight(scene, "A", "B", ranges={"gun": 6}).exposed == ["b2"]
    assert ADVANCED.unit_sight(scene, "A", "B", ranges={"gun": 6}).exposed == []


def test_a_casualty_still_attacks_except_in_an_advanced_game():
    scene = table(A | DEAD, B)
    assert RULES.unit_sight(scene, "A", "B").shooters == ["a"]
    assert ADVANCED.unit_sight(scene, "A", "B").shooters == []


def melee(**front):
    return table(
        A, model("a2", 21, 10), B | front, model("b2", 20, 12), model("e", 25, 20), wall(3)
    )


def test_in_melee_range_sight_and_cover_are_ignored_for_the_whole_units():
    scene, fists = melee(), {"ranges": {"fists": 0}}
    ruling = RULES.unit_sight(scene, "A", "B", **fists)
    assert (ruling.shooters, ruling.exposed, ruling.cover_bonus) == (["a", "a2"], ["b", "b2"], 0)
    assert RULES.targets(scene, "a", **fists).priority == ["b", "b2"]
    assert RULES.shot(scene, "a", "b2", **fists).allowed
    assert not RULES.shot(scene, "a", "e", **fists).allowed


def test_a_melee_lasts_until_its_casualties_are_removed():
    assert RULES.shot(melee(**DEAD), "a", "b2").allowed
    assert not ADVANCED.shot(melee(**DEAD), "a", "b2").allowed


@pytest.mark.parametrize(
    ("places", "stranded"),
    [
        ([(13, 10), (16, 10)], []),
        ([(13.1, 10), (16, 10)], ["a"]),
        ([(12, 10), (20, 10), (22, 10)], ["a1", "a2"]),
        ([(13, 10, 6)], []),
        ([(10, 10, 6.1)], ["a0"]),
    ],
)
def test_a_unit_is_one_group_by_links_of_two_across_and_six_up(places, stranded):
    scene = table(A, *(model(f"a{i}", *at) for i, at in enumerate(places)))
    ruling = RULES.coherency(scene, "A")
    assert (ruling.coherent, ruling.stranded) == (not stranded, stranded)


def test_a_unit_is_named_by_itself_or_a_model_and_a_slip_is_refused():
    question = {"ask": "unit_sight", "source": "a", "target": "B"}
    assert geom.ask(table(A, B), question)["exposed"] == ["b"]
    with pytest.raises(geom.GeomError, match="no unit"):
        geom.ask(table(A, B), question | {"target": "Z"})


@pytest.mark.parametrize("seed", range(3))
def test_arrays_agree_with_single_rulings_and_sight_is_mutual(seed, tmp_path):
    scene, rules = crowded_table(seed, tmp_path), [RULES, ADVANCED][seed % 2]
    assert_matrix_agrees(rules, scene)
    assert_sight_at_agrees(rules, scene, f"m{[9, 8, 10][seed]}")
    visible = rules.sight_matrix(scene).visible
    assert (visible == visible.T).all()


def squad_and_foe(*places, **first):
    own = [
        {"id": f"m{i}", "side": "red", "unit": "r", "at": [x, 10]} | ({} if i else first)
        for i, x in enumerate(places)
    ]
    foe = {"id": "foe", "side": "blue", "at": [places[0], 11]}
    return geom.load({"format": 1, "models": [model | {"base": 1} for model in (*own, foe)]})


@pytest.mark.parametrize("advanced", [False, True])
def test_a_casualty_strikes_and_shoots_until_it_is_removed(advanced):
    scene, rules = squad_and_foe(10, tags=["casualty"]), geom.rules("warsurge", advanced=advanced)
    assert rules.melee(scene, "m0", "foe").allowed == (not advanced)
    assert rules.shot(scene, "m0", "foe").allowed == (not advanced)
    assert rules.targets(scene, "m0").targets == ([] if advanced else ["foe"])


def test_an_immobile_model_makes_no_move():
    scene, rules = squad_and_foe(10, tags=["immobile"]).remove("foe"), geom.rules("warsurge")
    move = rules.move(scene, "m0", [[12, 10]], allowance=5)
    assert (move.legal, move.reasons[0].code) == (False, "immobile")
    assert not rules.route(scene, "m0", [12, 10], allowance=5).legal


@pytest.mark.parametrize(
    ("to", "is_apart"), [([10, 8.8], False), ([7.5, 8], True), ([10, 5], True)]
)
def test_a_move_that_breaks_coherency_says_so(to, is_apart):
    scene, rules = squad_and_foe(10, 7.5, 12.5).remove("foe"), geom.rules("warsurge")
    move = rules.move(scene, "m0", [to], allowance=6)
    assert move.legal
    assert ("not-coherent" in [reason.code for reason in move.reasons]) == is_apart
    assert rules.coherency(scene.move("m0", to), "r").coherent != is_apart
