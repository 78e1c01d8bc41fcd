"""Where moves meet buildings, walls and falls. Models are 1 wide and 2 high."""

import pytest

import geom
from tests.games.test_warzone import A, B, blue, codes, red, table

RULES = geom.rules("warzone-eternal")
FLYER = {"tags": ["airborne"]}
HUT = {
    "id": "hut",
    "at": [15, 10],
    "traits": ["enclosed"],
    "building": {"size": [4, 6], "doors": [{"at": [x, 0], "open": True} for x in (-2, 2)]},
}


def block(x, length, height, **more):
    return {"id": "block", "box": [length, 12, height], "at": [x, 10], **more}


def move(scene, path, allowance, **more):
    return RULES.move(scene, "a", path, allowance=allowance, **more)


@pytest.mark.parametrize(("inches", "legal"), [(3, True), (3.1, False)])
def test_the_books_mirrorman_crosses_bricks_at_three_inches(inches, legal):
    scene = table(block(12, 8, 0.2, traits=["rough"]), A)
    assert move(scene, [[10 + inches, 10]], 5).legal == legal


@pytest.mark.parametrize(("inches", "legal"), [(2, True), (4, False)])
def test_more_actions_take_a_reposition_no_further(inches, legal):
    scene, order = table(A, block(11 + inches, 1, 3)), {"manner": "reposition", "actions": 2}
    ruling = move(scene, [[10 + inches, 10]], 5, **order)
    assert (ruling.legal, codes(ruling).count("too-far")) == (legal, not legal)


def test_nobody_deploys_part_of_the_way_up_a_wall():
    scene = table(block(11, 1, 6), red("a", 10, 10, 3))
    assert RULES.stand(scene, "a").legal
    assert codes(RULES.deploy(scene, "a")) == ["cannot-stand"]
    assert RULES.deploy(scene.move("a", (10, 10, 0)), "a").legal


@pytest.mark.parametrize(
    ("watcher", "mover"),
    [
        (A, red("b", 20, 10)),
        (A | {"tags": ["casualty"]}, B),
        (A, B | {"tags": ["casualty"]}),
    ],
)
def test_an_ambush_is_between_living_enemies(watcher, mover):
    ruling = RULES.watch(table(watcher, mover), "a", "b", [[20, 14]])
    assert (ruling.allowed, codes(ruling)[0]) == (False, "not-an-enemy")


class TestEnclosed:
    @pytest.mark.parametrize(("x", "tests"), [(12.5, False), (15, True), (19, True)])
    def test_it_tests_to_enter_even_if_it_leaves_again(self, x, tests):
        ruling = move(table(HUT, A, blue("b", 15, 12, 0)), [[x, 10]], 10)
        assert (ruling.legal, "entry-test" in codes(ruling)) == (True, tests)

    def test_it_does_not_test_with_a_friend_inside_or_when_pushed(self):
        things = HUT, A, blue("b", 15, 12, 0)
        assert "entry-test" not in codes(move(table(*things, red("c", 15, 8, 0)), [[19, 10]], 10))
        assert "entry-test" not in codes(move(table(*things), [[8, 10]], 5, manner="pushed"))

    def test_a_flyer_charges_a_model_in_the_doorway_from_outside(self):
        scene = table(HUT, red("a", 14, 2, **FLYER), blue("b", 13.1, 10, 0))
        ruling = RULES.charge(scene, "a", "b", allowance=12)
        assert ruling.legal
        assert ruling.path[-1][0] < 13

    def test_a_flyer_cannot_charge_one_further_in(self):
        scene = table(HUT, A | FLYER, blue("b", 15, 10, 0))
        assert not RULES.charge(scene, "a", "b", allowance=12).legal


class TestFalls:
    def test_to_climb_down_is_not_to_fall(self):
        ruling = move(table(block(9, 3, 6), red("a", 10, 10, 6)), [[11, 10, 0]], 4, actions=4)
        assert (ruling.legal, "climb" in codes(ruling), ruling.fall_damage) == (True, True, 0)

    def test_nor_is_to_step_over_a_wall(self):
        ruling = move(table(block(10.7, 0.2, 2.5), A | {"height": 3}), [[11.5, 10]], 4)
        assert (ruling.legal, ruling.fall_damage) == (True, 0)

    @pytest.mark.parametrize("waypoint", [[11.5, 10], {"jump": [12.5, 10, 0]}])
    def test_a_jump_from_a_height_is(self, waypoint):
        ruling = move(table(block(9, 3, 4), red("a", 10, 10, 4)), [waypoint], 6)
        assert (ruling.legal, ruling.fall_damage) == (True, 12)

    @pytest.mark.parametrize(("height", "damage"), [(0.5, 0), (1, 0), (1.5, 6)])
    def test_a_push_off_an_inch_hurts_nobody(self, height, damage):
        scene = table(block(9, 3, height), red("a", 10, 10, height))
        assert move(scene, [[8, 10]], 3, manner="pushed").fall_damage == damage


def test_a_charge_that_ends_on_a_steep_slope_engages_for_every_question():
    hill = {"id": "hill", "hill": {"size": [18, 18], "height": 3, "slope": 55}, "at": [20, 10]}
    scene = table(hill, red("a", 8, 10), blue("b", 12.4, 10))
    charge = RULES.charge(scene, "a", "b", allowance=8)
    after = scene.move("a", at=charge.path[-1])
    assert RULES.melee(after, "a", "b").allowed
    assert RULES.range(after, "a", "b").contact
    assert not RULES.shot(after, "a", "b").allowed
