"""Turning, reversing, ramming and terrain. A vehicle starts at (10, 10), facing east."""

import pytest

from tests.games.test_moves import A, block, charge, codes, model, move, patch, wall, warned

BOTH = ["warzone", "eternal-war"]
HULL = A | {"base": {"rect": [3, 2]}, "size": 4}
KNOLL = {"id": "knoll", "at": [18, 10], "hill": {"size": [12, 12], "height": 1.5}}


def vehicle(propulsion, **more):
    return HULL | {"propulsion": propulsion} | more


def drive(game, propulsion, *arguments, **more):
    return move(game, *arguments, mover=vehicle(propulsion), **more)


@pytest.mark.parametrize("game", BOTH)
class TestBothGames:
    def test_it_reverses_at_half_its_move_and_keeps_its_facing(self, game):
        back = drive(game, "wheeled", [[6, 10]], 8, manner="reverse")
        assert (back.legal, back.facing, codes(back)[-1]) == (True, 0, "reverse")
        assert not drive(game, "wheeled", [[5.9, 10]], 8, manner="reverse").legal
        assert not drive(game, "wheeled", [[6, 10]], 8).legal

    def test_only_a_vehicle_reverses(self, game):
        assert codes(move(game, [[8, 10]], 8, manner="reverse"))[0] == "cannot-reverse"

    @pytest.mark.parametrize("propulsion", ["wheeled", "hover", "walker"])
    @pytest.mark.parametrize("start", [10, 12.5])
    def test_it_drives_up_a_slope_or_on_from_one(self, game, propulsion, start):
        mover = vehicle(propulsion, at=[start, 10])
        assert move(game, [[18, 10]], 12, [KNOLL], mover=mover).legal

    def test_with_no_propulsion_it_warns_and_still_may_not_clamber_or_climb(self, game):
        mover = HULL | {"tags": ["vehicle"]}
        assert warned(move(game, [[6, 10]], 6, mover=mover)) == ["no-propulsion"]
        assert move(game, [[15, 10]], 6, [wall(1.5)], mover=mover, actions=3).stopped_by == "wall"
        cliff = [block([8, 8, 3], 16)]
        assert not move(game, [[14.5, 10, 3]], 6, cliff, mover=mover, actions=9).legal


class TestWarzone:
    def test_the_books_example_ends_facing_south(self):
        car = vehicle("wheeled", facing=90)
        ruling = move("warzone", [[10, 16], [7, 16]], 6, mover=car, actions=2, facing=270)
        assert (ruling.legal, ruling.actions, ruling.facing) == (True, 2, 270)

    def test_a_turn_is_at_the_start_or_the_end_of_an_action(self):
        assert drive("warzone", "wheeled", [[13, 13]], 6).legal
        assert drive("warzone", "wheeled", [[13, 10]], 6, facing=45).legal
        assert not drive("warzone", "wheeled", [[13, 13]], 6, facing=0).legal
        assert drive("warzone", "wheeled", [[12, 10], [12, 12]], 6).actions == 2

    @pytest.mark.parametrize(
        ("propulsion", "limit"), [("wheeled", 90), ("tracked", 90), ("walker", 45), ("hover", 45)]
    )
    def test_each_type_has_its_sharpest_turn(self, propulsion, limit):
        assert drive("warzone", propulsion, [[13, 10]], 6, facing=limit).legal
        over = drive("warzone", propulsion, [[13, 10]], 6, facing=limit + 1, actions=3)
        assert codes(over)[0] == "turn-too-sharp"

    @pytest.mark.parametrize(("propulsion", "reach"), [("tracked", 3), ("walker", 3), ("hover", 6)])
    def test_rough_ground_halves_all_but_a_hover_craft(self, propulsion, reach):
        assert drive("warzone", propulsion, [[10 + reach, 10]], 6, [patch(2, 30)]).legal
        assert not drive("warzone", propulsion, [[10.1 + reach, 10]], 6, [patch(2, 30)]).legal

    @pytest.mark.parametrize(
        ("propulsion", "height", "legal"),
        [
            ("tracked", 0.5, False),
            ("hover", 0.5, True),
            ("hover", 0.6, False),
            ("walker", 0.9, True),
            ("walker", 1, False),
        ],
    )
    def test_the_obstruction_that_each_type_crosses(self, propulsion, height, legal):
        ruling = drive("warzone", propulsion, [[15, 10]], 6, [wall(height)], actions=3)
        assert (ruling.legal, ruling.stopped_by) == (legal, None if legal else "wall")

    def test_it_rams_those_in_its_way_in_order_but_a_walker_may_not(self):
        foes = [model("b", 18, 10), model("c", 14, 11), model("d", 16, 9), model("e", 16, 12)]
        ruling = drive("warzone", "wheeled", [[21, 10]], 12, others=foes)
        assert (ruling.legal, ruling.rammed, codes(ruling)[-1]) == (True, ["c", "d", "b"], "ram")
        assert drive("warzone", "walker", [[21, 10]], 12, others=foes[:1]).stopped_by == "b"

    def test_only_a_walker_charges_and_it_does_so_as_any_model(self):
        aside = model("b", 10, 15)
        assert charge("warzone", aside, 8, mover=vehicle("walker", base=2)).legal
        assert codes(charge("warzone", aside, 8, mover=vehicle("tracked")))[0] == "cannot-charge"


class TestEternalWar:
    def go(self, *arguments, **more):
        return drive("eternal-war", *arguments, **more)

    def test_it_turns_once_anywhere_in_an_action(self):
        assert self.go("wheeled", [[13, 10], [16, 13]], 8).legal
        assert self.go("wheeled", [[12, 10], [14, 12], [16, 12]], 8).actions == 2

    @pytest.mark.parametrize(
        ("propulsion", "actions"), [("bike", 1), ("walker", 1), ("tracked", 2), ("hover", 2)]
    )
    def test_to_turn_about_may_take_an_action(self, propulsion, actions):
        ruling = self.go(propulsion, [[7, 13]], 6, actions=2)
        assert (ruling.legal, ruling.actions, ruling.facing) == (True, actions, 135)

    @pytest.mark.parametrize(
        ("propulsion", "kind", "reach"),
        [
            ("wheeled", "ruins", 5),
            ("bike", "ruins", 4),
            ("tracked", "ruins", 6),
            ("walker", "ruins", 6),
            ("hover", "ruins", 6),
            ("hover", "water", 7),
        ],
    )
    def test_what_each_type_makes_of_rough_ground(self, propulsion, kind, reach):
        assert self.go(propulsion, [[10 + reach, 10]], 6, [patch(2, 30, kind)]).legal
        assert not self.go(propulsion, [[10.1 + reach, 10]], 6, [patch(2, 30, kind)]).legal

    @pytest.mark.parametrize(("propulsion", "legal"), [("tracked", True), ("wheeled", False)])
    def test_it_may_run_on_rough_ground_that_is_normal_to_it(self, propulsion, legal):
        assert self.go(propulsion, [[17, 10]], 6, [patch(2, 30)], manner="run").legal == legal

    @pytest.mark.parametrize(
        ("propulsion", "reach"), [("wheeled", 6), ("tracked", 5), ("walker", 7)]
    )
    def test_a_low_wall_slows_the_whole_action(self, propulsion, reach):
        assert self.go(propulsion, [[10 + reach, 10]], 8, [wall(0.6)]).legal
        assert not self.go(propulsion, [[10.1 + reach, 10]], 8, [wall(0.6)]).legal

    @pytest.mark.parametrize("propulsion", ["bike", "hover"])
    def test_a_low_wall_stops_bikes_and_skimmers(self, propulsion):
        assert self.go(propulsion, [[15, 10]], 8, [wall(0.6)], actions=3).stopped_by == "wall"

    @pytest.mark.parametrize(("size", "legal"), [(4, False), (5, True)])
    def test_it_crosses_its_size_less_three(self, size, legal):
        tank = vehicle("tracked", size=size, height=3)
        assert move("eternal-war", [[15, 10]], 9, [wall(1.5)], mover=tank).legal == legal

    @pytest.mark.parametrize(("propulsion", "legal"), [("walker", True), ("tracked", False)])
    def test_only_a_walker_steps_over_what_is_impassable(self, propulsion, legal):
        traps = [wall(0.8, traits=["impassable"])]
        assert self.go(propulsion, [[15, 10]], 9, traps).legal == legal

    def test_it_may_not_drop_more_than_half_its_size(self):
        quay, truck = [block([6, 6, 2.4], 9, kind="building")], vehicle("wheeled", at=[10, 10, 2.4])
        assert codes(move("eternal-war", [[15, 10]], 9, quay, mover=truck)) == ["cannot-jump"]

    def test_it_drives_through_a_hidden_enemy(self):
        assert self.go("wheeled", [[16, 10]], 6, others=[model("b", 13, 10, tags=["hidden"])]).legal

    def test_its_charge_warns_that_it_needs_a_weapon(self):
        ruling = charge("eternal-war", model("b", 15, 10), 6, mover=vehicle("tracked"))
        assert (ruling.legal, warned(ruling)) == (True, ["needs-weapon"])
