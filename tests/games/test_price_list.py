"""Each price, as an outside game gives it. The mover is 1 wide and 2 tall, at (10, 10)."""

import math
from dataclasses import dataclass

import pytest

import geom
from geom.games import (
    Action,
    Barred,
    Cost,
    Leeway,
    Movement,
    Pace,
    PriceList,
    Reason,
    Rules,
    Slows,
    Turning,
    Turns,
    Verdict,
)
from tests.games.test_moves import patch
from tests.support import STANDARD_PAIR, table

WHY = Reason("why", "Because.", "Prices")
MUD = [patch(12, 13)]
WALL = [{"id": "wall", "box": [0.5, 40, 1], "at": [12, 20]}]
BLOCK = [{"id": "block", "box": [4, 4, 1], "at": [14, 10]}]
TOWER = [{"id": "tower", "box": [4, 4, 3], "at": [14, 10]}]
PERCH = [{"id": "perch", "box": [2, 4, 3], "at": [10, 10]}]
LEDGE = [{"id": "ledge", "box": [3, 4, 3], "at": [14.5, 10]}]
HOUSE = [
    {
        "id": "h",
        "at": [10, 10],
        "building": {
            "size": [6, 6],
            "windows": [{"at": [3, 0], "width": 2, "height": 2, "sill": 0.5}],
            "hatches": [{"at": [0, 1.5], "open": True}],
        },
    }
]
EAST = [[14, 10]]


def game(hangs=False, **prices):
    price_list = PriceList(**prices)

    @dataclass(frozen=True, kw_only=True)
    class Priced(Rules):
        title, levels, leeway = "Priced", ("clear", "blocked"), Leeway(hangs=hangs)

        def judge(self, view):
            yield True, Verdict("clear", "clear", "It is seen.", "")

    @Priced.ruling_for(Movement)
    class Walking(Movement):
        def prices(self):
            return price_list

    return Priced()


def move(terrain, path, **prices):
    scene = table(terrain, STANDARD_PAIR[:1])
    return game(**prices).move(scene, "a", path, allowance=20, actions=9)


@pytest.mark.parametrize(
    ("terrain", "path", "prices", "cost", "actions"),
    [
        (MUD, EAST, {}, 4, 1),
        (MUD, EAST, {"pace": 10}, 8, 1),
        (MUD, EAST, {"ground": {"rough": Pace(0.5)}}, 6, 1),
        (MUD, EAST, {"ground": {"rough": Pace(2)}}, 3, 1),
        (MUD, EAST, {"ground": {"rough": Pace(0.5, Slows.THE_REST)}}, 6.5, 1),
        (MUD, EAST, {"ground": {"rough": Pace(0.5, Slows.ALL_OF_IT)}}, 8, 1),
        (MUD, EAST, {"ground": {"rough": Pace(0.5, Slows.FLAT)}}, 14, 1),
        (MUD, EAST, {"ground": {"rough": Action()}}, 22.04, 3),
        (WALL, EAST, {}, 4, 1),
        (WALL, EAST, {"step": Cost(flat=1)}, 5, 1),
        (WALL, EAST, {"step": Cost(flat=1), "wall": Cost(flat=2, per_inch=3)}, 9, 1),
        (WALL, EAST, {"wall": Cost(flat=2), "free_step": 1}, 4, 1),
        (WALL, EAST, {"wall": Action()}, 22.54, 3),
        (BLOCK, EAST, {"wall": Barred(), "block": Cost(per_inch=2)}, 6, 1),
        (BLOCK, EAST, {"ascent": Cost(per_inch=1)}, 5, 1),
        ([BLOCK[0] | {"kind": "hill"}], EAST, {"block": Barred(), "terrace": Cost(3)}, 7, 1),
        (TOWER, EAST, {"climb": Cost()}, 4, 1),
        (TOWER, EAST, {"climb": Pace(0.5)}, 10, 1),
        (TOWER, EAST, {"climb": Cost(per_inch=1, starts_action=True)}, 6, 2),
        (TOWER, EAST, {"tallest_step": 3}, 4, 1),
        (TOWER, EAST, {"tallest_step": math.inf}, 4, 1),
        ([TOWER[0] | {"traits": ["climbable"]}], EAST, {"ladder": Cost(per_inch=1)}, 7, 1),
        (PERCH, EAST, {}, 7, 1),
        (PERCH, EAST, {"drop": Cost()}, 4, 1),
        (PERCH, EAST, {"drop": Barred(), "climb": Pace(0.5)}, 10, 1),
        (PERCH, EAST, {"drop": Barred(), "safe_drop": 3}, 4, 1),
        (PERCH + LEDGE, [{"jump": [14, 10, 3]}], {"jump": Cost(1, 1)}, 5, 1),
        (PERCH + LEDGE, [{"jump": [14, 10, 3]}], {"jump": Action()}, 20, 1),
        (
            [],
            [[12, 10], [12, 12]],
            {"turning": Turning(Turns.ONCE_AN_ACTION), "turn": Cost(1)},
            5,
            1,
        ),
    ],
)
def test_what_each_price_comes_to(terrain, path, prices, cost, actions):
    ruling = move(terrain, path, **prices)
    assert (ruling.legal, ruling.actions) == (True, actions)
    assert ruling.cost == pytest.approx(cost, abs=0.05)


WAYS = {
    "step": (BLOCK, EAST),
    "wall": (WALL, EAST),
    "block": (BLOCK, EAST),
    "climb": (TOWER, EAST),
    "drop": (PERCH, EAST),
    "jump": (PERCH + LEDGE, [{"jump": [14, 10, 3]}]),
    "hatch": (HOUSE, ["h.hatch1"]),
    "window": (HOUSE, ["h.window1"]),
}


@pytest.mark.parametrize("name", WAYS)
def test_every_kind_of_price_binds_everything_that_can_be_priced(name):
    def priced(price):
        return move(*WAYS[name], **{name: price})

    free, barred = priced(Cost()), priced(Barred(WHY))
    assert (free.legal, barred.legal, barred.reasons[0].code) == (True, False, "why")
    assert priced(Cost(flat=3)).cost == pytest.approx(free.cost + 3)
    for dearer in map(priced, (Pace(0.5, reason=WHY), Cost(3, reason=WHY), Action(WHY))):
        assert (dearer.legal, dearer.cost > free.cost, WHY in dearer.reasons) == (True, True, True)


def test_the_search_goes_round_what_is_dearer_than_the_way_round():
    scene = table([{"id": "wall", "box": [0.5, 2, 1], "at": [12, 10]}], STANDARD_PAIR[:1])
    costs = [game(wall=Cost(n)).route(scene, "a", [14, 10], allowance=9).cost for n in (0.5, 3)]
    assert costs == pytest.approx([4.5, 5.2], abs=0.1)


def test_one_price_list_serves_models_of_any_height():
    lintel = {"id": "lintel", "box": [1, 30, 3], "at": [12, 15, 1.2]}
    short, tall = STANDARD_PAIR[0] | {"height": 1}, {"id": "b", "at": [10, 14], "height": 3}
    rules, scene = game(), table([lintel], [short, tall])
    assert rules.move(scene, "a", EAST, allowance=6).legal
    assert rules.move(scene, "b", [[14, 14]], allowance=6).stopped_by == "lintel"
    assert not rules.move(scene, "a", EAST, allowance=2).legal


def test_a_jump_at_a_flat_price_goes_no_further_than_the_pace():
    rules, scene = game(jump=Action()), table(PERCH + LEDGE, STANDARD_PAIR[:1])
    jumps = [rules.move(scene, "a", [{"jump": [14, 10, 3]}], allowance=n) for n in (3.9, 4)]
    assert [jump.reasons[0].code for jump in jumps] == ["jump-too-far", "within-allowance"]


class TestBetweenActions:
    """The model starts against the piece, and must get a footing before an action runs out."""

    def against(self, terrain, x):
        return table(terrain, [STANDARD_PAIR[0] | {"at": [x, 10]}])

    @pytest.mark.parametrize(("allowance", "is_legal"), [(2.2, False), (2.4, False), (3.6, True)])
    def test_a_wall_is_not_paid_for_in_one_action_and_crossed_in_the_next(
        self, allowance, is_legal
    ):
        rules, scene = game(wall=Cost(flat=2)), self.against(WALL, 11.25)
        ruling = rules.move(scene, "a", [[12.8, 10]], allowance=allowance, actions=9)
        assert ruling.legal == is_legal

    @pytest.mark.parametrize("hangs", [False, True])
    @pytest.mark.parametrize("allowance", [4, 6, 6.2, 6.6])
    def test_a_climb_fits_in_one_action_unless_the_model_may_hang(self, allowance, hangs):
        rules, scene = game(hangs, climb=Pace(0.5)), self.against(TOWER, 11.5)
        order = {"allowance": allowance, "actions": 3}
        is_legal = hangs or allowance >= 6.5
        assert rules.move(scene, "a", EAST, **order).legal == is_legal
        assert (rules.reach(scene, "a", **order).places[:, 2].max() == 3) == is_legal
        route = rules.route(scene, "a", [14, 10, 3], **order)
        assert route.reasons[0].code == ("within-allowance" if is_legal else "no-route")


@pytest.mark.parametrize(
    ("prices", "words"),
    [
        ({"ground": {"rough": Cost(1)}}, "is no price for ground"),
        ({"ground": {"Rough": Pace(0.5)}}, 'Write "rough"'),
        ({"climb": Pace(-1)}, "is no price for climb"),
        ({"wall": Cost(math.nan)}, "is no price for wall"),
        ({"wall": 2}, "2 is no price for wall"),
        ({"wall": Cost(math.inf)}, "is no price for wall"),
        ({"wall": Cost(2, reason="vault")}, "is no price for wall"),
        ({"wall": Pace(2)}, "is no price for wall"),
        ({"ground": {"rough": Pace(2, Slows.THE_REST)}}, "is no price for ground"),
        ({"ascent": Cost(flat=3)}, "is no price for ascent"),
        ({"turn": Cost(per_inch=1)}, "is no price for turn"),
        ({"turning": Turns.ONCE_AN_ACTION}, "is no turning"),
        ({"pace": 0}, "a pace of 0"),
        ({"free_step": -1}, "a free_step of -1"),
    ],
)
def test_a_price_that_makes_no_sense_is_refused(prices, words):
    with pytest.raises(geom.GeomError, match=words):
        move([], EAST, **prices)
