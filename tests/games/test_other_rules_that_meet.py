"""The other three games, where one rule bears on a question that another owns."""

import pytest

import geom
from tests.games.meeting import asker, blue, codes, red, strip
from tests.support import table

A = red("a", 10, 10)
_SQUARE = [[13.25, 9.25], [14.75, 9.25], [14.75, 10.75], [13.25, 10.75]]
COUNTER = {"id": "goal", "kind": "objective", "outline": _SQUARE}


class TestWarzoneEternal:
    ask = staticmethod(asker("warzone-eternal"))

    @pytest.mark.parametrize(("half", "legal"), [(0.75, False), (1.25, False), (1.5, True)])
    def test_an_objective_counter_is_impassable(self, half, legal):
        outline = [[14 + x * half, 10 + y * half] for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
        scene = table([], [A], regions=[{"id": "goal", "kind": "objective", "outline": outline}])
        rules = geom.rules("warzone-eternal")
        assert rules.move(scene, "a", [[17, 10]], allowance=8).legal == legal
        assert rules.stand(scene.move("a", [14, 10]), "a").legal == legal
        assert rules.route(scene, "a", "goal", allowance=8).legal
        assert geom.rules("warzone").move(scene, "a", [[17, 10]], allowance=8).legal

    def test_a_counter_is_no_gap_to_jump(self):
        mud, models = strip("mud", 11.5, 16, traits=["rough"]), [A, blue("b", 18, 10)]
        scene = table([mud], models, regions=[COUNTER])
        assert not geom.rules("warzone-eternal").charge(scene, "a", "b", allowance=7).legal

    @pytest.mark.parametrize("x", [13, 14, 15])
    def test_a_counter_on_a_slope_is_impassable(self, x):
        ramp = {"id": "ramp", "ramp": {"path": [[6, 10], [22, 10]], "width": 8, "height": 6}}
        scene = table([ramp], [red("a", x, 10)], regions=[COUNTER])
        assert not geom.rules("warzone-eternal").stand(scene, "a").legal

    def test_a_route_crosses_a_hedge_that_is_in_two_parts(self):
        hedge = {"kind": "soft", "box": [0.3, 48, 1.1]}
        parts = [hedge | {"id": f"part{z}", "at": [12.1, 24, z]} for z in (0, 1.1)]
        assert self.ask(parts, [A], "route", "a", [14, 10], allowance=5, actions=5).legal

    @pytest.mark.parametrize(("east", "legal"), [(13.5, True), (15, False)])
    def test_a_charge_jumps_a_chasm(self, east, legal):
        chasm = strip("chasm", 12, east, traits=["impassable"])
        models = [red("a", 11, 10), blue("b", east + 2.5, 10)]
        assert self.ask([chasm], models, "charge", "a", "b", allowance=5).legal == legal

    def test_nothing_jumps_through_a_tall_impassable_area(self):
        thicket = strip("thicket", 12, 13.5, 5, traits=["impassable"])
        assert not self.ask([thicket], [A], "route", "a", [15, 10], allowance=8).legal

    @pytest.mark.parametrize(("x", "allowed"), [(20.8, False), (21.5, True)])
    def test_a_raised_spot_keeps_the_whole_clearance_from_a_wall(self, x, allowed):
        wall = {"id": "wall", "box": [0.5, 8, 4], "at": [19, 10]}
        stage = {"id": "stage", "traits": {"cover": False}, "box": [2, 2, 2.5], "at": [21, 10]}
        assert self.ask([wall, stage], [A], "indirect", "a", [x, 10, 2.5]).allowed == allowed


class TestWarsurge:
    ask = staticmethod(asker("warsurge"))

    @pytest.mark.parametrize(
        ("kind", "height", "legal"),
        [("hill", 0.6, True), ("hill", 1.5, False), ("hard", 0.6, False)],
    )
    def test_a_base_may_be_half_on_a_low_step_of_a_hill(self, kind, height, legal):
        terrace = {"id": "terrace", "kind": kind, "box": [10, 10, height], "at": [18, 10]}
        assert self.ask([terrace], [A], "move", "a", [[12.8, 10]], allowance=9).legal == legal
        assert self.ask([terrace], [red("a", 12.8, 10, height)], "stand", "a").legal == legal

    @pytest.mark.parametrize(("allowance", "legal"), [(5.1, True), (4.9, False)])
    def test_passengers_leave_a_hovering_transport_on_the_slant(self, allowance, legal):
        """The far side of the base is 3 from the hull in plan, and 4 below it."""
        skiff = red("skiff", 17, 10, 4, base={"rect": [5, 3]}, tags=["vehicle", "airborne"])
        order = {"transport": "skiff", "allowance": allowance}
        assert self.ask([], [skiff, red("p", 22, 10)], "deploy", "p", **order).legal == legal

    def test_a_flyer_charges_another_at_its_height(self):
        models = [red("a", 10, 10, 2, tags=["airborne"]), blue("b", 15, 10, 5, tags=["airborne"])]
        charge = self.ask([], models, "charge", "a", "b", allowance=6)
        assert (charge.legal, charge.cost) == (True, pytest.approx(5, abs=0.02))


def test_a_warfighter_soldier_who_is_down_does_not_attack():
    card = {"id": "card", "location": 1, "outline": [[0, 0], [24, 0], [24, 24], [0, 24]]}
    scene = table([], [A | {"tags": ["casualty"]}, blue("b", 12, 10)], regions=[card])
    rules = geom.rules("warfighter")
    assert codes(rules.shot(scene, "a", "b"))[0] == "shooter-down"
    assert rules.targets(scene, "a").targets == []


def test_a_warsurge_base_does_not_wobble_over_impassable_ground():
    hill = {"id": "hill", "kind": "hill", "box": [10, 10, 0.6], "at": [18, 10]}
    river, models = strip("river", 11, 13, traits=["impassable"]), [red("a", 12.7, 10, 0.6)]
    assert asker("warsurge")([hill], models, "stand", "a").legal
    assert not asker("warsurge")([hill, river], models, "stand", "a").legal
