"""Hatches, open edges and things to stand on, as ways from one floor to another."""

import pytest

from tests.ground.tables import GAMES
from tests.support import table

MOVER = {"id": "a", "side": "red", "base": 1, "height": 1.5}
ORDER = {"allowance": 6, "actions": 9}
BOOKS = ["warzone-eternal", "warzone", "eternal-war", "warsurge"]
CLIMBERS = BOOKS[:3]


def house(*hatches, floors=2, **more):
    holes = [{"at": [0, 0], "open": True} | hatch for hatch in hatches]
    building = {"size": [8, 6], "floors": floors, "hatches": holes} | more
    return {"id": "house", "at": [15, 15], "building": building}


@pytest.mark.parametrize("game", BOOKS)
class TestHatchesOneOverAnother:
    def scene(self, at):
        return table([house({"floor": 1}, {"floor": 2})], [MOVER | {"at": at}])

    def test_a_route_goes_up_through_both(self, game):
        route = GAMES[game].route(self.scene([13, 15, 0]), "a", [17, 15, 6], **ORDER)
        assert (route.legal, route.actions) == (True, 4)

    def test_a_model_does_not_fall_down_one_on_its_way_up_the_other(self, game):
        move = GAMES[game].move(self.scene([16.25, 15, 3]), "a", ["house.hatch2"], **ORDER)
        assert (move.legal, move.length) == (True, pytest.approx(1.25 + 3 + 1.25))

    def test_move_agrees_with_every_way_that_reach_gives(self, game):
        rules, scene, order = GAMES[game], self.scene([13, 15, 3]), {"allowance": 4, "actions": 3}
        reach = rules.reach(scene, "a", **order)
        moves = [rules.move(scene, "a", reach.path(i), **order) for i in range(len(reach.cost))]
        assert {move.legal for move in moves} == {True}
        assert [move.cost for move in moves] == pytest.approx(reach.cost.tolist())


@pytest.mark.parametrize("width", [2, 2.5, 3])
def test_a_model_reaches_out_over_a_wide_hatch_for_the_one_above(width):
    hatches = ({"floor": floor, "width": width} for floor in (1, 2))
    scene = table([house(*hatches, size=[10, 10])], [MOVER | {"at": [14.5 - width / 2, 15, 3]}])
    move = GAMES["warzone-eternal"].move(scene, "a", ["house.hatch2"], **ORDER)
    assert (move.legal, move.length) == (True, pytest.approx(width + 4))


def test_the_way_over_an_edge_to_a_hold_may_be_split():
    tower = {"id": "tower", "box": [6, 6, 4], "at": [15, 15]}
    scene = table([tower], [MOVER | {"at": [16, 15, 4]}])
    move = GAMES["warzone-eternal"].move(scene, "a", [[18.6, 15], [18.8, 15, 2]], **ORDER)
    assert (move.legal, move.actions, move.fall_damage) == (True, 2, 0)


@pytest.mark.parametrize("side", [1, -1])
class TestEitherWayRound:
    def test_a_wall_half_an_inch_off_is_a_handhold(self, side):
        block = {"id": "block", "box": [4, 6, 2], "at": [18 - side, 15]}
        scene = table([block], [MOVER | {"at": [18 - 6.5 * side, 18.5]}])
        assert GAMES["warzone"].move(scene, "a", [[18 - 4 * side, 16.5, 1.5]], **ORDER).legal

    def test_a_long_base_goes_down_a_hatch_where_it_meets_it(self, side):
        rider = {"base": {"oval": [2.5, 1.25]}, "height": 2, "at": [11, 15 - 1.5 * side, 6]}
        scene = table([house({"floor": 1}, {"floor": 2})], [MOVER | rider])
        move = GAMES["warzone"].move(scene, "a", [[15, 15, 0]], allowance=4, actions=3)
        assert (move.legal, move.cost) == (True, pytest.approx(10.27, abs=0.01))


class TestAHatchThatPassesAModelBySize:
    def move(self, at, path, terrain=()):
        brute = MOVER | {"base": 2, "size": 3, "at": at}
        scene = table([house({"size": 3}, floors=1), *terrain], [brute])
        return GAMES["warzone"].move(scene, "a", path, **ORDER)

    def test_the_way_to_it_may_be_split(self):
        whole, split = (
            self.move([12.5, 15, 3], [*first, [15, 15, 0]]) for first in ([], [[14.9, 15]])
        )
        assert (whole.legal, split.legal) == (True, True)
        assert split.cost == pytest.approx(whole.cost, abs=0.01)

    def test_a_model_that_has_come_down_it_is_its_whole_size_again(self):
        posts = [{"id": f"post{y}", "box": [0.2, 0.2, 2.5], "at": [13.9, y]} for y in (14.3, 15.7)]
        assert not self.move([17, 15, 3], [[15, 15, 0], [12.5, 15]], posts).legal


@pytest.mark.parametrize("game", CLIMBERS)
@pytest.mark.parametrize("degrees", [0, 30, 45])
def test_a_route_climbs_the_open_edge_of_a_floor(game, degrees):
    deck = {"id": "deck", "box": [6, 6, 0.25], "at": [15, 15, 2.75], "rotation": degrees}
    post = {"id": "post", "box": [0.5, 0.5, 2.75], "at": [15, 15]}
    scene, rules = table([deck, post], [MOVER | {"at": [21, 15]}]), GAMES[game]
    edge = {0: 18.55, 30: 19.1, 45: 19.8}[degrees]
    by_hand = rules.move(scene, "a", [[edge, 15], [edge, 15, 3], [16, 15]], **ORDER)
    route = rules.route(scene, "a", [16, 15, 3], **ORDER)
    assert (by_hand.legal, route.legal, route.cost < 1.03 * by_hand.cost) == (True, True, True)
    assert rules.reach(scene, "a", allowance=6, actions=5).places[:, 2].max() > 2.99


@pytest.mark.parametrize(("game", "actions"), [("warzone", 3), ("warsurge", 2)])
@pytest.mark.parametrize(("start", "gap"), [([12, 15], 0), ([12, 15], 0.15), ([14.25, 12], 0)])
def test_a_crate_as_thin_as_a_wall_is_a_step_to_what_is_behind_it(game, actions, start, gap):
    crate = {"id": "crate", "box": [1.5, 1.5, 1], "at": [14.25 - gap, 15]}
    block = {"id": "block", "box": [6, 6, 2], "at": [18, 15]}
    scene = table([crate, block], [MOVER | {"at": start}])
    move = GAMES[game].move(scene, "a", [[14.25, 15], [16, 15]], allowance=6, actions=actions)
    assert (move.legal, "climb" in [reason.code for reason in move.reasons]) == (True, False)


def test_a_thin_stub_of_wall_is_no_step():
    stub = {"id": "stub", "box": [1.5, 0.25, 1], "at": [14.25, 15]}
    block = {"id": "block", "box": [6, 6, 2], "at": [18, 15]}
    scene = table([stub, block], [MOVER | {"at": [12, 15]}])
    move = GAMES["warsurge"].move(scene, "a", [[16, 15]], **ORDER)
    assert move.reasons[0].code == "cannot-climb"


@pytest.mark.parametrize("game", ["warzone", "eternal-war"])
def test_to_cross_a_wall_is_no_free_walk_along_it(game):
    wall = {"id": "wall", "box": [10, 1.5, 1], "at": [17, 15]}

    def actions(start, end):
        return GAMES[game].move(table([wall], [MOVER | {"at": start}]), "a", [end], **ORDER).actions

    assert (actions([11.5, 15], [17.4, 15]), actions([13, 13.75], [17, 16.25])) == (2, 1)


@pytest.mark.parametrize("game", ["warzone", "eternal-war"])
@pytest.mark.parametrize(("height", "is_a_wall"), [(3.5, False), (3, True)])
@pytest.mark.parametrize("kind", ["stairs", "ramp"])
def test_a_parapet_is_no_wall_where_a_way_leads_down_from_its_top(game, height, is_a_wall, kind):
    steps = {"id": "steps", kind: {"path": [[7, 15], [11, 15]], "height": height}}
    scene = table([house(floors=1, parapet=0.5), steps], [MOVER | {"at": [13, 15, 3]}])
    move = GAMES[game].move(scene, "a", [[6, 15]], **ORDER)
    codes = [reason.code for reason in move.reasons]
    assert (move.legal, "obstruction" in codes) == (True, is_a_wall)


def test_a_route_over_a_parapet_is_as_cheap_as_reach():
    house_ = house(size=[6, 6], parapet=0.75) | {"at": [12, 12]}
    scene, spot = table([house_], [MOVER | {"at": [10.25, 10.75, 6]}]), [7.25, 16.75, 0]
    rules, order = GAMES["warzone"], {"allowance": 3, "actions": 3}
    reach = rules.reach(scene, "a", **order)
    (cost,) = reach.cost[(reach.places == spot).all(axis=1)]
    assert rules.route(scene, "a", spot, **order).cost < 1.03 * cost


class TestAFlyerWithNoBands:
    rules, flyer = GAMES["warsurge"], MOVER | {"at": [8, 15], "tags": ["airborne"]}

    def test_it_gets_over_a_parapet_to_land_and_to_charge(self):
        foe = {"id": "foe", "side": "blue", "at": [15, 15, 3]}
        scene = table([house(floors=1, parapet=0.75)], [self.flyer, foe])
        assert self.rules.route(scene, "a", [13, 16, 3], allowance=9).legal
        assert self.rules.charge(scene, "a", "foe", allowance=9).legal
        assert 3 in self.rules.reach(scene, "a", allowance=9).places[:, 2].round(6)

    def test_it_flies_over_a_wall_and_down_again(self):
        scene = table([{"id": "wall", "box": [0.5, 30, 2], "at": [11, 15]}], [self.flyer])
        route = self.rules.route(scene, "a", [14, 15, 0], allowance=9)
        assert (route.legal, route.cost) == (True, pytest.approx(7.5, abs=0.1))


@pytest.mark.parametrize("game", CLIMBERS)
@pytest.mark.parametrize(("width", "height", "gap"), [(0.5, 1, 0), (0.25, 0.3, 0), (0.5, 1, 0.8)])
def test_something_low_at_the_foot_of_a_block_does_not_bar_the_climb(game, width, height, gap):
    low = {"id": "low", "box": [width, 8, height], "at": [15 - gap - width / 2, 18]}
    halves = [{"id": f"half{z}", "box": [4, 4, 1.5], "at": [17, 18, z]} for z in (0, 1.5)]
    whole, cut = (
        GAMES[game].move(table([low, *block], [MOVER | {"at": [12, 18]}]), "a", [[17, 18]], **ORDER)
        for block in ([{"id": "block", "box": [4, 4, 3], "at": [17, 18]}], halves)
    )
    assert (whole.legal, cut.legal, cut.cost) == (True, True, pytest.approx(whole.cost))


def test_a_flyers_way_to_a_steep_slope_ends_on_it():
    hill = {"id": "hill", "at": [18, 18], "hill": {"size": [10, 7], "height": 2, "slope": 55}}
    scene = table([hill], [MOVER | {"at": [12, 18, 3], "tags": ["airborne"]}])
    rules = GAMES["eternal-war"]
    reach = rules.reach(scene, "a", allowance=4)
    ends = [
        rules.move(scene, "a", reach.path(i), allowance=4).path[-1][2]
        for i in range(len(reach.cost))
    ]
    assert ends == pytest.approx(reach.places[:, 2].tolist())


@pytest.mark.parametrize("game", CLIMBERS)
@pytest.mark.parametrize("y", [18, 18.95])
def test_no_action_ends_on_a_friend_at_the_foot_of_a_climb(game, y):
    block = {"id": "block", "box": [4, 4, 3], "at": [17, 18]}
    squad = [
        MOVER | {"unit": "u", "at": [10, 18]},
        MOVER | {"id": "b", "unit": "u", "at": [14.5, y]},
    ]
    move = GAMES[game].move(table([block], squad), "a", [[17, 18]], allowance=6, actions=60)
    assert (move.legal, move.stopped_by) == (False, "b")


WATER = {
    "kind": "water",
    "area": {"outline": [[11, 0], [14, 0], [14, 20], [11, 20]], "height": 0.05},
}
BRIDGE = {"id": "bridge", "bridge": {"path": [[7.5, 10], [17.5, 10]], "parapet": 0.5}}


@pytest.mark.parametrize(
    ("terrain", "start", "end"),
    [
        (
            [{"id": "ruin", "kind": "ruins", "box": [6, 6, 3], "at": [13, 10]}],
            [15, 10, 3],
            [17, 10],
        ),
        ([WATER | {"id": "river"}, BRIDGE], [12.5, 10, 2], [12.5, 12.5]),
    ],
    ids=["off a ruin", "into a river"],
)
def test_a_faster_model_needs_no_more_actions_to_drop_by_rough_ground(terrain, start, end):
    scene, rules = table(terrain, [MOVER | {"at": start, "base": "30mm"}]), GAMES["warzone-eternal"]
    moves = [rules.move(scene, "a", [end], allowance=mv, actions=5) for mv in range(4, 10)]
    assert {move.legal for move in moves} == {True}
    assert (actions := [move.actions for move in moves]) == sorted(actions, reverse=True)


def test_a_stepped_barricade_on_a_plateau_is_a_wall():
    hill = {"id": "hill", "at": [15, 15], "hill": {"size": [16, 16], "height": 1, "slope": 30}}
    wall = {"id": "wall", "box": [0.25, 4, 0.5], "at": [15, 15, 1]}
    step = {"id": "step", "box": [0.25, 4, 0.25], "at": [15.25, 15, 1]}
    scene = table([hill, wall, step], [MOVER | {"at": [13, 15]}])
    move = GAMES["warzone"].move(scene, "a", [[17, 15]], **ORDER)
    assert "obstruction" in [reason.code for reason in move.reasons]


@pytest.mark.parametrize("thickness", [0.25, 1.25])
def test_a_parapet_that_a_ramp_leads_down_from_is_a_step(thickness):
    roof = {"id": "roof", "box": [6, 6, 1], "at": [10, 10]}
    parapet = {"id": "parapet", "box": [thickness, 6, 0.5], "at": [13 - thickness / 2, 10, 1]}
    ramp = {"id": "ramp", "ramp": {"path": [[16, 10], [13, 10]], "width": 3, "height": 1.5}}
    scene = table([roof, parapet, ramp], [MOVER | {"at": [10, 10, 1]}])
    assert GAMES["warzone"].move(scene, "a", [[20, 10]], allowance=30, actions=3).actions == 1
