"""Places where a base just fits, or just does not. The mover is 1 wide and 2 tall."""

import math

import pytest

from tests.ground.tables import GAMES
from tests.support import STANDARD_PAIR, table

MOVER = STANDARD_PAIR[0]
ROOF = {"id": "roof", "box": [10, 10, 0.25], "at": [10, 10, 3]}


@pytest.mark.parametrize("degrees", range(-40, 41, 8))
def test_a_refused_move_stops_where_the_model_may_stand(degrees):
    rules = GAMES["warsurge"]
    scene = table([{"id": "pier", "box": [3, 10, 2], "at": [10, 10]}], [MOVER])
    overhanging = [11.8, 10 + 1.8 * math.tan(math.radians(degrees))]
    move = rules.move(scene, "a", [overhanging], allowance=6)
    assert (move.legal, move.stopped_at[0]) == (False, pytest.approx(11.5, abs=0.03))
    assert rules.stand(scene.move("a", move.stopped_at), "a").legal


def test_a_model_is_put_down_alike_on_both_edges_of_a_bridge():
    scene = table(
        [{"id": "bridge", "bridge": {"path": [[12, 18], [24, 18]]}}], [MOVER | {"base": 2}]
    )
    south, north = (scene.move("a", [13.75, y]).position("a")[2] for y in (16.5, 19.5))
    assert south == pytest.approx(north)


@pytest.mark.parametrize("game", ["warzone", "eternal-war", "warsurge"])
def test_a_long_base_does_not_swing_over_an_enemy(game):
    tank = MOVER | {"base": {"rect": [4, 1]}}
    foe = {"id": "foe", "at": [11.2, 11.2], "base": 0.8, "side": "blue"}
    turned = GAMES[game].move(table([], [tank, foe]), "a", [[10, 10]], allowance=6, facing=90)
    assert (turned.legal, turned.stopped_by) == (False, "foe")


def test_infantry_that_pass_a_ruins_walls_still_step_onto_its_low_floor():
    scene = table([{"id": "slab", "kind": "ruins", "box": [4, 40, 0.5], "at": [13, 20]}], [MOVER])
    rules = GAMES["ruined-city"]
    move = rules.move(scene, "a", [[13, 10]], allowance=6)
    assert (move.legal, move.path[-1][2]) == (True, 0.5)
    assert rules.route(scene, "a", [13, 10], allowance=6).cost == pytest.approx(3)


@pytest.mark.parametrize("game", GAMES)
def test_what_is_far_up_a_ramp_is_judged_afresh_after_a_low_wall(game):
    terrain = [
        {"id": "low", "box": [0.5, 4, 1], "at": [11, 10]},
        {"id": "ramp", "ramp": {"path": [[11.25, 10], [15.25, 10]], "height": 3, "width": 4}},
        {"id": "landing", "box": [3, 4, 3.2], "at": [16.5, 10]},
    ]
    scene, path = table(terrain, [MOVER | {"height": 1.5}]), [[14, 10], [14.2, 10.1], [17, 10.1]]
    walled = scene.add(terrain=[{"id": "tall", "box": [0.1, 4, 9], "at": [15, 10]}])
    up, through = (GAMES[game].move(s, "a", path, allowance=12, actions=9) for s in (scene, walled))
    assert (up.legal, up.path[-1][2]) == (True, pytest.approx(3.2)), up.reasons
    assert (through.legal, through.stopped_by) == (False, "tall")


class TestAFlyerThatIgnoresTerrain:
    def flight(self, terrain, *walls):
        walls = [{"id": f"wall{i}", "wall": {"path": p, "height": 3}} for i, p in enumerate(walls)]
        flyer = MOVER | {"at": [12, 12, 0], "tags": ["airborne"], "height": 1}
        scene = table([*terrain, *walls], [flyer])
        return GAMES["warzone-eternal"].move(scene, "a", [[18, 12]], allowance=10)

    def test_it_leaves_a_room_whose_way_out_is_round_a_corner(self):
        walls = [[13, 5], [5, 5], [5, 15], [15, 15], [15, 5]]
        assert self.flight([ROOF], walls, [[15, 8], [8, 8]]).legal

    @pytest.mark.parametrize("crack", [0, 0.002])
    def test_it_stays_in_a_closed_room_whose_roof_is_in_two_parts(self, crack):
        roof = [
            {"id": f"roof{i}", "box": [width, 10, 0.25], "at": [x, 10, 3]}
            for i, (width, x) in enumerate([(7, 8.5 - crack / 2), (3, 13.5 + crack / 2)])
        ]
        flight = self.flight(roof, [[5, 5], [5, 15], [15, 15], [15, 5], [5, 5]])
        assert (flight.reasons[0].code, flight.stopped_at) == ("enclosed", (12, 12, 0))
