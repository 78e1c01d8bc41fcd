"""Moves that open the doors in their way, and models that stop in a doorway."""

import pytest

import geom
from tests.games.meeting import asker, blue, codes, house, red

DOORS = [{"id": "front", "at": [-3, 0]}, {"id": "back", "at": [3, 0]}]
HOUSE, A = house(15, doors=DOORS), red("a", 10, 10, height=1.4)


@pytest.mark.parametrize(
    ("game", "actions"),
    [("warzone-eternal", 1), ("warzone", 3), ("eternal-war", 1), ("warsurge", 1)],
)
def test_a_route_opens_a_door_at_the_games_price(game, actions):
    ask, order = asker(game), {"allowance": 6, "actions": 3}
    assert not ask([HOUSE], [A], "route", "a", [15, 10], **order).legal
    route = ask([HOUSE], [A], "route", "a", [15, 10], open_doors=True, **order)
    assert (route.legal, route.opened, route.actions) == (True, ["front"], actions)
    move = ask([HOUSE], [A], "move", "a", route.waypoints, open_doors=True, **order)
    assert (move.legal, move.opened, move.cost) == (True, ["front"], route.cost)


def test_a_warzone_model_that_touches_the_door_opens_it_at_once():
    at_the_door = A | {"at": [11.5, 10]}
    order = {"allowance": 3, "actions": 2, "open_doors": True}
    move = asker("warzone")([HOUSE], [at_the_door], "move", "a", [[14.4, 10]], **order)
    assert (move.legal, move.actions, "door" in codes(move)) == (True, 2, True)


def test_doors_are_listed_in_order_and_only_if_entered():
    ask, order = asker("warsurge"), {"allowance": 20, "open_doors": True}
    far = A | {"at": [20, 10]}
    assert ask([HOUSE], [far], "move", "a", [[10, 10]], **order).opened == ["back", "front"]
    assert ask([HOUSE], [A], "move", "a", [[11.5, 10], [11.5, 14]], **order).opened == []


def test_a_locked_door_is_gone_round():
    order = {"allowance": 30, "open_doors": True, "locked": ["front"]}
    assert asker("warsurge")([HOUSE], [A], "route", "a", [15, 10], **order).opened == ["back"]


@pytest.mark.parametrize(
    ("given", "says"),
    [
        ({"locked": ["front"]}, "without open_doors"),
        ({"locked": "frnt", "open_doors": True}, "front"),
    ],
)
def test_a_slip_about_locks_is_refused(given, says):
    with pytest.raises(geom.GeomError, match=says):
        asker("warzone")([HOUSE], [A], "route", "a", [15, 10], allowance=6, **given)


class TestANarrowDoorway:
    NARROW = house(16, side=8, doors=[{"at": [-4, 0], "open": True, "size": 2}])

    def stands(self, *terrain, game="warzone", **more):
        model = red("a", 12.1, 10, base="30mm", height=1.4, **more)
        return asker(game)([self.NARROW, *terrain], [model], "stand", "a").legal

    def test_warzone_lets_a_model_of_its_size_stop_there(self):
        assert self.stands()
        assert not self.stands(size=3)
        assert not self.stands(game="warsurge")

    def test_nothing_else_may_cut_the_base(self):
        assert not self.stands({"id": "post", "box": [0.2, 0.2, 3], "at": [11.7, 10.3]})

    def test_not_even_another_wall_of_its_own_house(self):
        door, inner = (
            {"at": [0, -3], "open": True, "width": 1, "size": 3},
            [[0.625, -3], [0.625, 3]],
        )
        home = {"id": "home", "at": [10, 10], "building": {"size": [8, 6], "doors": [door]}}
        model = red("a", 9.97, 7.6, base=1.6, height=1.4)
        assert asker("warzone")([home], [model], "stand", "a").legal
        home["building"]["walls"] = [inner]
        assert not asker("warzone")([home], [model], "stand", "a").legal

    def test_a_charge_may_end_there(self):
        models = [red("a", 10, 10, base="30mm", height=1.4), blue("b", 13.35, 10, base="30mm")]
        assert asker("warzone")([self.NARROW], models, "charge", "a", "b", allowance=3).legal


def test_a_trapdoor_takes_an_action_to_open_and_one_to_pass():
    home = house(20, floors=2, hatches=[{"id": "trap", "at": [1, 0]}])
    order, below = {"allowance": 4, "actions": 3, "open_doors": True}, A | {"at": [19.75, 10]}
    move = asker("warzone")([home], [below], "move", "a", ["trap"], **order)
    assert (move.legal, move.actions, move.opened) == (True, 2, ["trap"])
    assert not asker("warzone")(
        [home], [below, blue("b", 21, 10, 3)], "move", "a", ["trap"], **order
    ).legal


def test_a_door_that_is_never_reached_is_not_opened():
    order = {"allowance": 9, "open_doors": True}
    models = [A | {"at": [8, 10]}, blue("b", 10, 10)]
    assert asker("warsurge")([HOUSE], models, "move", "a", [[15, 10]], **order).opened == []


def test_nobody_is_charged_through_a_door_that_is_yet_to_open():
    order = {"allowance": 5, "open_doors": True}
    move = asker("eternal-war")([HOUSE], [A, blue("b", 14, 10)], "move", "a", [[13, 10]], **order)
    assert codes(move)[0] == "not-a-charge"
