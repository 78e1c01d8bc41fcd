"""Jumps, falls and climbs. The jumper starts at the east edge of a roof, which is at x = 12."""

import pytest

from tests.games.test_moves import A, block, charge, codes, model, move, patch


def roofs(gap, height=3, far_height=None, **far):
    return [
        block([4, 4, height], 10, "near", kind="building"),
        block([4, 4, far_height or height], 14 + gap, "far", kind="building", **far),
    ]


def on_the_roof(height=3, **more):
    return A | {"at": [11.5, 10, height]} | more


def across(game, gap, allowance, far_height=3, far=(), mover=None, **more):
    path, terrain = [{"jump": [12.5 + gap, 10, far_height]}], roofs(gap, 3, far_height, **dict(far))
    return move(game, path, allowance, terrain, mover=mover or on_the_roof(), **more)


def off_the_edge(game, height, allowance, path=([13, 10],), others=(), **mover):
    terrain = roofs(0, height)[:1]
    return move(game, list(path), allowance, terrain, others, on_the_roof(height, **mover))


@pytest.mark.parametrize("game", ["warzone", "warsurge"])
def test_a_game_with_no_jumps_across_says_only_that(game):
    assert codes(across(game, 2, 6, far_height=3.8)) == ["cannot-jump"]


@pytest.mark.parametrize("game", ["warzone-eternal", "eternal-war"])
class TestBothGames:
    def test_a_jump_needs_a_gap_and_a_landing(self, game):
        assert codes(move(game, [{"jump": [12, 10, 0]}], 6))[0] == "cannot-jump"
        assert not move(game, [{"jump": [13, 10, 3]}], 6, roofs(2), mover=on_the_roof()).legal

    def test_it_may_jump_a_stream(self, game):
        stream = [patch(10.6, 12.4, traits=["impassable"])]
        assert move(game, [{"jump": [13, 10, 0]}], 6, stream).legal

    def test_a_wall_in_the_gap_stops_it(self, game):
        terrain = [*roofs(2), block([0.2, 4, 6], 13, "screen")]
        ruling = move(game, [{"jump": [14.5, 10, 3]}], 6, terrain, mover=on_the_roof())
        assert ruling.stopped_by == "screen"

    def test_it_may_not_jump_up_a_storey(self, game):
        assert codes(across(game, 2, 8, far_height=5))[0] == "jump-too-high"


class TestWarzoneEternal:
    def test_a_jump_costs_its_length_and_the_move_goes_on(self):
        path = [[11.5, 10], {"jump": [14.5, 10, 3]}, [16, 10]]
        ruling = move("warzone-eternal", path, 6, roofs(2), mover=A | {"at": [10, 10, 3]})
        assert (ruling.legal, ruling.cost) == (True, pytest.approx(6))

    def test_it_may_land_a_free_step_higher(self):
        assert across("warzone-eternal", 2, 6, far_height=3.8).legal

    def test_rough_ground_at_either_end_halves_the_jump_however_many_actions(self):
        rough = {"traits": ["rough"]}
        assert across("warzone-eternal", 2, 6, far=rough).legal
        assert codes(across("warzone-eternal", 2, 4, far=rough, actions=3))[0] == "jump-too-far"
        near, far = roofs(2)
        path = [{"jump": [14.5, 10, 3]}]
        ruling = move(
            "warzone-eternal", path, 4, [near | rough, far], mover=on_the_roof(), actions=3
        )
        assert codes(ruling)[0] == "jump-too-far"

    def test_a_charge_may_jump_down_but_not_climb(self):
        terrain, below = roofs(0)[:1], model("b", 15, 10)
        assert charge("warzone-eternal", below, 8, terrain, mover=on_the_roof()).legal
        above = model("b", 11.5, 10)
        assert not charge("warzone-eternal", above, 8, terrain, mover=A | {"at": [15, 10]}).legal


@pytest.mark.parametrize(
    ("height", "damage", "times"),
    [(3, 4, 1), (3.5, 7, 1), (6, 7, 1), (9, 10, 2), (12, 13, 2), (15, 16, 3), (18, 19, 3)],
)
def test_warzones_table_of_falls(height, damage, times):
    ruling = off_the_edge("warzone", height, 4)
    assert (ruling.legal, ruling.fall_damage, ruling.fall_multiplier) == (True, damage, times)
    assert ("nerve-test" in codes(ruling)) == (height >= 6)


class TestEternalWar:
    @pytest.mark.parametrize(
        ("gap", "manner", "legal"),
        [(3, None, True), (3.2, None, False), (6, "run", True), (6.2, "run", False)],
    )
    def test_it_clears_half_its_move_or_all_of_it_at_a_run(self, gap, manner, legal):
        ruling = across("eternal-war", gap, 6, manner=manner)
        assert (ruling.legal, "jump-roll" in codes(ruling)) == (legal, manner == "run")

    def test_a_vehicle_may_not_jump(self):
        ruling = across("eternal-war", 2, 6, mover=on_the_roof(tags=["vehicle"]))
        assert codes(ruling) == ["cannot-jump"]

    def test_the_books_fall_of_eight_inches_at_size_three(self):
        ruling = off_the_edge("eternal-war", 8, 6, size=3)
        assert (ruling.fall_damage, ruling.fall_multiplier) == (13, 3)

    @pytest.mark.parametrize(("height", "is_a_jump"), [(1, False), (1.2, True)])
    def test_a_drop_of_over_half_its_size_is_a_jump(self, height, is_a_jump):
        assert ("nerve-test" in codes(off_the_edge("eternal-war", height, 6))) == is_a_jump

    @pytest.mark.parametrize(("x", "legal"), [(17.5, True), (17.7, False)])
    @pytest.mark.parametrize("as_a_jump", [True, False])
    def test_a_jump_down_lands_within_its_move(self, x, legal, as_a_jump):
        path = [{"jump": [x, 10, 0]} if as_a_jump else [x, 10]]
        assert off_the_edge("eternal-war", 3, 6, path).legal == legal

    def test_a_jump_down_may_not_end_in_contact_and_is_no_charge(self):
        foe = model("b", 15, 10)
        assert off_the_edge("eternal-war", 3, 6, [[14, 10]], [foe]).stopped_by == "b"
        assert not charge("eternal-war", foe, 6, roofs(0)[:1], mover=on_the_roof()).legal

    @pytest.mark.parametrize(("tags", "actions"), [([], 2), (["climber"], 1)])
    def test_a_climber_does_not_lose_an_inch(self, tags, actions):
        tower = [block([3, 3, 4], 12, kind="building")]
        assert (
            move("eternal-war", [[11, 10, 4]], 4, tower, mover=A | {"tags": tags}).actions
            == actions
        )

    def test_it_may_climb_down_and_so_not_fall(self):
        ruling = off_the_edge("eternal-war", 6, 4, [[12.5, 10, 6], [12.5, 10, 0]])
        assert ("climb" in codes(ruling), ruling.fall_damage) == (True, 0)

    def test_an_impassable_stack_may_be_climbed_if_it_is_climbable(self):
        crates = [block([3, 3, 3], 12, traits=["impassable", "climbable"])]
        assert move("eternal-war", [[11.2, 10, 3]], 4, crates, actions=3).legal
