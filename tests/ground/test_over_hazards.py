"""A fence across a river is no bridge. The mover is 1 wide, and starts at [10, 10]."""

import pytest

from tests.ground.tables import GAMES
from tests.support import STANDARD_PAIR, table

BANKS = {"outline": [[12, 0], [14, 0], [14, 36], [12, 36]], "height": 0.05}
RIVER = {"id": "river", "area": BANKS, "kind": "water", "traits": ["impassable"]}
TILE = {"id": "river", "box": [2, 36, 0.1], "at": [13, 18], "traits": ["impassable"]}
FAR_BANK = [16, 10]

pytestmark = pytest.mark.parametrize("rules", GAMES.values(), ids=list(GAMES))


def crossing(river, width, y=10.0, others=()):
    way = {"id": "way", "box": [3, width, 0.4], "at": [13, y]}
    return table([river, way, *others], [STANDARD_PAIR[0]])


@pytest.mark.parametrize("river", [RIVER, TILE], ids=["area", "tile"])
@pytest.mark.parametrize("y", [10, 10.4], ids=["along its top", "on the rim"])
def test_a_fence_takes_nobody_over_impassable_ground(rules, river, y):
    scene = crossing(river, 0.1, y)
    jogs = [[12.4, 10], [12.4, 10.3], [13.1, 10.3], [13.1, 10], [13.8, 10], [13.8, 10.3]]
    for path in [FAR_BANK], [[12.3, 10], [13.05, 10], FAR_BANK], [*jogs, FAR_BANK]:
        move = rules.move(scene, "a", path, allowance=20, actions=3)
        assert (move.legal, move.stopped_by) == (False, "river")
        assert move.stopped_at[0] < 12


def test_nor_does_a_climb_on_the_way(rules):
    path = [[12.6, 10, 0.7], FAR_BANK]
    assert not rules.move(crossing(RIVER, 0.1), "a", path, allowance=20, actions=5).legal


def test_nor_does_a_fence_that_rests_on_the_river(rules):
    fence = {"id": "fence", "box": [3, 0.1, 0.4], "at": [13, 10, 0.1]}
    scene = table([TILE, fence], [STANDARD_PAIR[0]])
    assert rules.move(scene, "a", [FAR_BANK], allowance=20, actions=3).stopped_by == "river"


def test_nor_does_a_fence_between_banks_that_are_flush_with_the_river(rules):
    banks = [{"id": f"bank{x}", "box": [6, 36, 0.1], "at": [x, 18]} for x in (9, 17)]
    scene = crossing(TILE, 0.1, others=banks)
    assert rules.move(scene, "a", [FAR_BANK], allowance=20, actions=3).stopped_by == "river"


def test_nor_does_a_hedge_that_cannot_be_stood_on(rules):
    hedge = {"id": "hedge", "kind": "soft", "box": [3, 1, 0.4], "at": [13, 10]}
    scene = table([RIVER, hedge], [STANDARD_PAIR[0]])
    assert rules.move(scene, "a", [FAR_BANK], allowance=20, actions=3).stopped_by == "river"


def test_the_search_finds_no_way_along_it(rules):
    """No game lets so slow a model jump the river."""
    places = rules.reach(crossing(RIVER, 0.1), "a", allowance=3.8, actions=4).places
    assert places[:, 0].max() < 12


@pytest.mark.parametrize("river", [RIVER, TILE], ids=["area", "tile"])
@pytest.mark.parametrize("width", [0.6, 1.5, 4])
def test_a_plank_that_it_can_stand_on_does(rules, river, width):
    assert rules.move(crossing(river, width), "a", [FAR_BANK], allowance=20, actions=4).legal


@pytest.mark.parametrize(("length", "height"), [(1.2, 0.4), (1.7, 0.2)])
def test_so_do_stepping_stones(rules, length, height):
    stones = [{"id": f"s{x}", "box": [length, 1.2, height], "at": [x, 10]} for x in (12, 13.9)]
    scene = table([RIVER, *stones], [STANDARD_PAIR[0]])
    assert rules.move(scene, "a", [FAR_BANK], allowance=20, actions=3).legal


@pytest.mark.parametrize(("river", "z"), [(RIVER, 0.4), (TILE, 0.1)], ids=["raised", "flush"])
def test_a_barricade_does_not_close_a_narrow_bridge(rules, river, z):
    deck = {"id": "deck", "box": [4, 0.8, z], "at": [13, 10]}
    barricade = {"id": "barricade", "box": [0.4, 0.8, 0.6], "at": [13, 10, z]}
    scene = table([river, deck, barricade], [STANDARD_PAIR[0]])
    assert rules.move(scene, "a", [FAR_BANK], allowance=20, actions=5).legal


@pytest.mark.parametrize("y", [0, 36])
def test_either_side_of_a_fence_counts(rules, y):
    def half(y, **more):
        return RIVER | {"area": BANKS | {"outline": [[12, y], [14, y], [14, 10], [12, 10]]}} | more

    scene = crossing(half(y), 0.1, others=[half(36 - y, id="mines", traits=["dangerous"])])
    assert rules.move(scene, "a", [FAR_BANK], allowance=20, actions=3).stopped_by == "river"


def test_reach_prices_a_dangerous_tile_as_move_does(rules):
    tile = TILE | {"box": [2, 36, 0.05], "kind": "water", "traits": ["dangerous"]}
    scene, order = table([tile], [STANDARD_PAIR[0]]), {"allowance": 4, "actions": 2}
    reach = rules.reach(scene, "a", **order)
    costs = [rules.move(scene, "a", reach.path(i), **order).cost for i in range(len(reach.cost))]
    assert costs == pytest.approx(reach.cost.tolist(), abs=1e-6)


@pytest.mark.parametrize(("width", "dangerous"), [(0.1, ["river"]), (1.5, [])])
def test_a_fence_keeps_nobody_out_of_dangerous_ground(rules, width, dangerous):
    scene = crossing(RIVER | {"traits": ["dangerous"]}, width)
    move = rules.move(scene, "a", [FAR_BANK], allowance=20, actions=3)
    assert (move.legal, list(move.dangerous)) == (True, dangerous)
