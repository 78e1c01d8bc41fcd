"""Eternal War's crawl, leap, trample, stalk and infiltrate."""

import pytest

from tests.games.test_moves import A, block, codes, model, move, patch, wall


def go(manner, *arguments, **more):
    return move("eternal-war", *arguments, manner=manner, **more)


@pytest.mark.parametrize(
    ("pose", "clearance", "legal"),
    [
        ("standing", 1.1, True),
        ("standing", 1, False),
        ("crouched", 1, True),
        ("crouched", 0.5, False),
    ],
)
def test_size_two_crawls_under_an_inch_but_not_under_half_an_inch(pose, clearance, legal):
    gate = {"id": "gate", "box": [0.6, 8, 4], "at": [11.3, 10, clearance]}
    assert go(None, [[12.6, 10]], 6, [gate], mover=A | {"pose": pose}).legal == legal


class TestLeap:
    @pytest.mark.parametrize("as_a_jump", [True, False])
    @pytest.mark.parametrize(("x", "legal"), [(13, True), (13.1, False)])
    def test_it_goes_one_and_a_half_times_its_size_whatever_its_move(self, x, legal, as_a_jump):
        assert go("leap", [{"jump": [x, 10, 0]} if as_a_jump else [x, 10]], 9).legal == legal

    @pytest.mark.parametrize(("height", "legal"), [(2, True), (2.5, False)])
    def test_it_goes_as_high_as_its_size(self, height, legal):
        assert go("leap", [[12.5, 10]], 6, [block([3, 3, height], 13)]).legal == legal
        assert go("leap", [[13, 10]], 6, [wall(height, x=11.5)]).legal == legal

    def test_rough_ground_is_no_hindrance(self):
        assert codes(go("leap", [[13, 10]], 3, [patch(2, 30)])) == ["within-allowance", "jump"]

    @pytest.mark.parametrize(("size", "legal"), [(2, True), (3, False)])
    def test_it_clears_models_no_larger_than_itself(self, size, legal):
        assert go("leap", [[13, 10]], 6, others=[model("b", 11.5, 10, size=size)]).legal == legal

    def test_indoors_it_keeps_under_the_ceiling(self):
        house = [{"id": "house", "building": {"size": [9, 9], "floors": 2}, "at": [11, 10]}]
        assert go("leap", [[13, 10]], 6, house).legal
        assert not go("leap", [[12, 10, 3]], 6, house, mover=A | {"size": 4}).legal


class TestTrample:
    BEAST = A | {"size": 3}

    def test_it_goes_through_smaller_enemies_in_one_straight_line(self):
        foes = [model("b", 12, 10), model("c", 14, 10.5)]
        ruling = go("trample", [[16, 10]], 6, others=foes, mover=self.BEAST)
        assert (ruling.legal, ruling.rammed) == (True, ["b", "c"])
        assert not go("trample", [[12, 10], [12, 12]], 6, mover=self.BEAST).legal

    def test_enemies_of_its_own_size_stop_it_and_so_does_a_gap_in_their_squad(self):
        foes = [model(f"e{y}", 13, y, unit="e", size=3) for y in (8.5, 11.5)]
        assert (
            go("trample", [[16, 11.5]], 7, others=foes[1:], mover=self.BEAST).stopped_by == "e11.5"
        )
        assert not go("trample", [[16, 10]], 6, others=foes, mover=self.BEAST).legal

    def test_a_vehicle_keeps_its_limit_on_turning(self):
        assert not go("trample", [[6, 10]], 6, mover=A | {"propulsion": "wheeled"}).legal


@pytest.mark.parametrize("manner", ["run", "leap", "trample"])
def test_no_special_move_breaks_away(manner):
    assert codes(go(manner, [[12, 10]], 6, others=[model("b", 9, 10)]))[0] == "engaged"


def test_a_stalker_pays_nothing_for_rough_or_limiting_terrain():
    assert go("stalk", [[16, 10]], 6, [patch(2, 30), wall(1)]).cost == pytest.approx(6)
    assert not go("stalk", [[16, 10]], 6, [patch(12, 13, traits=["impassable"])]).legal


@pytest.mark.parametrize(
    ("allowance", "terrain", "reach"), [(4, [], 2), (4, [patch(2, 30)], 1), (1, [], 1)]
)
def test_an_infiltrator_goes_half_its_move_before_terrain(allowance, terrain, reach):
    hidden = A | {"tags": ["hidden"]}
    assert go("infiltrate", [[10 + reach, 10]], allowance, terrain, mover=hidden).legal
    assert not go("infiltrate", [[10.1 + reach, 10]], allowance, terrain, mover=hidden).legal


def test_only_a_hidden_model_infiltrates():
    assert codes(go("infiltrate", [[11, 10]], 4))[0] == "not-hidden"
