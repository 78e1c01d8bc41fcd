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

    @pytest.mark.parametrize(
        ("height", "own", "damage"), [(2, None, 0), (2.5, None, 9), (2.5, 5, 0), (1.5, 2, 6)]
    )
    def test_a_push_hurts_from_over_half_the_models_own_move(self, height, own, damage):
        scene = table(block(9, 3, height), red("a", 10, 10, height))
        assert move(scene, [[8, 10]], 3, manner="pushed", own_move=own).fall_damage == damage


def test_a_charge_that_ends_on_a_steep_slope_engages_for_every_question():
    hill = {"id": "hill", "hill": {"size": [18, 18], "height": 3, "slope": 55}, "at": [20, 10]}
    scene = table(hill, red("a", 8, 10), blue("b", 12.4, 10))
    charge = RULES.charge(scene, "a", "b", allowance=8)
    after = scene.move("a", at=charge.path[-1])
    assert RULES.melee(after, "a", "b").allowed
    assert RULES.range(after, "a", "b").contact
    assert not RULES.shot(after, "a", "b").allowed


class TestBrushing:
    def pushed(self, *others):
        return move(table(A, *others), [[9, 10]], 6, manner="pushed")

    @pytest.mark.parametrize(("y", "inches"), [(10.99, 2.86), (11, 3), (11.015, 3)])
    def test_a_push_stops_where_it_engages_an_enemy(self, y, inches):
        ruling = self.pushed(blue("b", 13, y))
        assert (ruling.legal, ruling.stopped_by) == (True, "b")
        assert ruling.length == pytest.approx(inches, abs=0.01)
        assert RULES.melee(table(A, blue("b", 13, y)).move("a", ruling.path[-1]), "a", "b").allowed

    def test_it_stops_at_a_friend_on_a_larger_base(self):
        assert self.pushed(red("b", 13, 11.5) | {"base": 2}).stopped_by == "b"

    def test_it_stops_at_the_first_that_it_meets(self):
        assert self.pushed(blue("c", 15, 10), blue("b", 12, 11)).stopped_by == "b"
        assert self.pushed(blue("c", 12, 10), blue("b", 15, 11)).stopped_by == "c"

    @pytest.mark.parametrize(
        "other",
        [
            blue("b", 13, 11.05),
            blue("b", 13, 10.99) | {"tags": ["pinned"]},
            blue("b", 13, 10.99) | {"tags": ["casualty"]},
            red("b", 13, 10.99),
            blue("b", 10, 11),
        ],
    )
    def test_nothing_else_stops_it(self, other):
        ruling = self.pushed(other)
        assert (ruling.length, ruling.stopped_by) == (pytest.approx(6), None)


class TestRoughByHeight:
    def beside(self, height, model=A):
        return table(block(10.75, 0.5, height), model)

    @pytest.mark.parametrize(("height", "most"), [(1, 5), (1.1, 3), (1.5, 3), (2, 3), (2.1, 5)])
    @pytest.mark.parametrize(("east", "north"), [(0, 1), (-1, 0)])
    def test_touching_it_halves_a_move_along_it_or_away(self, height, most, east, north):
        for inches, legal in (most, True), (most + 0.1, False):
            scene, to = self.beside(height), [10 + east * inches, 10 + north * inches]
            assert move(scene, [to], 5).legal == legal
            assert RULES.route(scene, "a", to, allowance=5).legal == legal

    @pytest.mark.parametrize("more", [{"height": 3}, {"ignores": ["rough"]}, {"at": [9.9, 10]}])
    def test_it_does_not_slow_one_that_is_tall_or_ignores_it_or_keeps_clear(self, more):
        model = A | more
        assert move(self.beside(1.5, model), [[model["at"][0], 14]], 5).legal


class TestClimbingDown:
    TOWER = block(12.5, 4, 3.5)

    def test_a_model_on_a_wall_climbs_to_its_foot(self):
        scene = table(block(11, 1, 6), red("a", 10, 10, 3.5))
        climb = move(scene, [[10, 10, 0]], 6, actions=2)
        assert (climb.legal, climb.actions, climb.fall_damage) == (True, 2, 0)
        jump = move(scene, [{"jump": [10, 10, 0]}], 6)
        assert (jump.legal, jump.fall_damage) == (True, 12)

    def test_a_route_down_takes_the_jump_and_says_so(self):
        scene = table(block(11, 1, 6), red("a", 10, 10, 3.5))
        route = RULES.route(scene, "a", [10, 10, 0], allowance=6)
        again = move(scene, route.waypoints, 6)
        assert (route.legal, again.legal, again.cost) == (True, True, pytest.approx(route.cost))
        assert route.fall_damage == again.fall_damage == 12

    def test_from_the_top_it_climbs_by_way_of_a_waypoint_on_the_wall(self):
        scene = table(self.TOWER, red("a", 11, 10, 3.5))
        climb = move(scene, [[10, 10, 2], [10, 10, 0]], 6, actions=3)
        assert (climb.legal, climb.fall_damage) == (True, 0)
        assert move(scene, [[10, 10, 0]], 6).fall_damage == 12

    def test_a_climb_is_no_fall_on_a_path_that_also_jumps(self):
        roofs = block(12.5, 4, 8), block(17.5, 4, 8) | {"id": "other"}
        path = [{"jump": [14, 10, 8]}, [11, 10], [10, 10, 0]]
        ruling = move(table(*roofs, red("a", 16, 10, 8)), path, 6, actions=5)
        assert (ruling.legal, ruling.fall_damage) == (True, 0)
