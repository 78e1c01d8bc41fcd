import numpy as np
import pytest

import geom
from tests.games.test_moves import GAMES, A, model
from tests.support import table


def doorway(width):
    return [
        {"id": name, "box": [0.2, 9, 4], "at": [15, 10 + side * (4.5 + width / 2)]}
        for name, side in (("north", 1), ("south", -1))
    ]


@pytest.mark.parametrize("game", GAMES)
def test_its_stretches_are_where_sight_says(game):
    scene, rules = table(doorway(0.6), [A, model("b", 20, 6)]), geom.rules(game)
    ruling = rules.watch(scene, "a", "b", [[20, 14], [20, 6]])
    (start, end), (back, _) = ruling.intervals
    assert back == pytest.approx(16 - end, abs=0.02)
    assert ruling.first == pytest.approx((20, 6 + start, 0))
    places = [[20, 6 + along] for along in (start - 0.03, start, end, end + 0.03)]
    assert rules.sight_at(scene, "b", places).incoming.visible[:, 0].tolist() == [
        False,
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("offset", np.linspace(0, 0.1, 7))
def test_a_stretch_of_a_tenth_of_an_inch_is_found(offset):
    thin = {"base": 0.06}
    scene = table(doorway(0.045), [A, model("b", 20, 7 + offset, **thin)])
    ((start, end),) = geom.rules("warzone").watch(scene, "a", "b", [[20, 13]]).intervals
    assert end - start == pytest.approx(0.1, abs=0.015)


def test_range_cuts_the_stretch_short():
    ruling = geom.rules("warzone").watch(table(), "a", "b", [[12, 10]], ranges={"short": 6})
    assert ruling.intervals == [pytest.approx((3, 8), abs=0.01)]


def test_the_mover_follows_the_ground():
    hill = {"id": "hill", "hill": {"size": [10, 10], "height": 3, "slope": 45}, "at": [20, 10]}
    scene = table([hill], [A, model("b", 27, 10)])
    ruling = geom.rules("warzone").watch(scene, "a", "b", [[20, 10]])
    assert ruling.first[2] > 1


def test_warzone_eternal_sees_a_flyer_anywhere_but_from_an_enclosed_piece():
    flyer = model("b", 20, 6, tags=["airborne"])
    rules, roof = (
        geom.rules("warzone-eternal"),
        {"id": "roof", "box": [3, 3, 0.2], "at": [10, 10, 3]},
    )
    ruling = rules.watch(table([*doorway(0.01), roof], [A, flyer]), "a", "b", [[20, 3]])
    assert (ruling.intervals, ruling.level, ruling.modifier) == ([(0, 3)], "clear", -4)
    assert not rules.watch(
        table([roof | {"traits": ["enclosed"]}], [A, flyer]), "a", "b", [[20, 3]]
    ).seen


def test_a_climb_is_watched_all_the_way_up():
    screens = [{"id": f"s{z}", "box": [0.2, 9, 3], "at": [19, 10, z]} for z in (0, 3.3, 6.3)]
    ruling = geom.rules("warzone").watch(table(screens), "a", "b", [[20, 10, 6]])
    assert 1 < ruling.first[2] < 1.5
