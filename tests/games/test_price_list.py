"""Each price, as an outside game gives it. The mover is 1 wide and 2 tall, at (10, 10)."""

import math
from dataclasses import dataclass

import pytest

import geom
from geom.games import (
    Action,
    Barred,
    Cost,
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


def game(**prices):
    @dataclass(frozen=True, kw_only=True)
    class Priced(Rules):
        title, levels = "Priced", ("clear", "blocked")

        def judge(self, view):
            yield True, Verdict("clear", "clear", "It is seen.", "")

    @Priced.ruling_for(Movement)
    class Walking(Movement):
        def prices(self):
            return PriceList(**prices)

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
        ([TOWER[0] | {"traits": ["climbable"]}], EAST, {"ladder": Cost(per_inch=1)}, 7, 1),
        (PERCH, EAST, {}, 7, 1),
        (PERCH, EAST, {"drop": Cost()}, 4, 1),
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


@pytest.mark.parametrize(
    ("prices", "words"),
    [
        ({"ground": {"rough": Cost(1)}}, "is no price for ground"),
        ({"ground": {"Rough": Pace(0.5)}}, 'Write "rough"'),
        ({"climb": Pace(-1)}, "is no price for climb"),
        ({"wall": Cost(math.nan)}, "is no price for wall"),
        ({"wall": 2}, "2 is no price for wall"),
        ({"pace": 0}, "a pace of 0"),
    ],
)
def test_a_price_that_makes_no_sense_is_refused(prices, words):
    with pytest.raises(geom.GeomError, match=words):
        move([], EAST, **prices)
