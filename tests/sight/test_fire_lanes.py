"""The line runs east along y = 10 at a height of 1. Models are 1 wide and 2 high."""

import pytest

import geom
from geom.referee.referee import Referee
from geom.sight.fire_lanes import Lanes


def lanes(places, terrain=(), end=(20, 10, 1)):
    """The narrowest gap up to 1 in, on the line from an eye to a spot."""
    models = [{"id": f"m{i}", "at": at, "base": 1, "height": 2} for i, at in enumerate(places)]
    shooter = {"id": "shooter", "at": [10, 10], "base": 0.5, "height": 2, "eye": 1}
    scene = geom.load({"models": [*models, shooter], "terrain": list(terrain)})
    pair = Referee(geom.rules("warzone"), scene).pair("shooter", end)
    gap = Lanes(pair, 1, lambda gaps: True).widest_gap
    return [(round(gap.width, 2), *gap.between)] if gap else []


def block(y, height=3):
    return {"id": "block", "box": [2, 1, height], "at": [15, y]}


def test_the_narrowest_gap_between_bases_counts_up_to_the_limit():
    places = [[12, 11], [12, 9], [15, 10.7], [15, 9.3], [18, 11.1], [18, 8.9]]
    assert lanes(places) == [(0.4, "m2", "m3")]
    assert lanes(places[:2]) == [(1, "m0", "m1")]
    assert lanes(places[4:]) == []


def test_a_staggered_gap_is_measured_between_the_nearest_edges():
    assert lanes([[15, 10.6], [15.9, 9.4]]) == [(0.5, "m0", "m1")]


@pytest.mark.parametrize(
    "places",
    [
        [[15, 10.6], [15, 11.8]],
        [[9, 10.7], [9, 9.3]],
        [[21, 10.7], [21, 9.3]],
        [[15, 10.7, 1.5], [15, 9.3, 1.5]],
    ],
    ids=["aside", "behind", "beyond", "overhead"],
)
def test_a_gap_that_the_line_does_not_thread_is_left_out(places):
    assert lanes(places) == []


def test_terrain_counts_across_the_line_and_at_its_height():
    assert lanes([[15, 10.7]], [block(9.2)]) == [(0.5, "m0", "block")]
    assert lanes([[15, 9.3]], [block(10.8)]) == [(0.5, "m0", "block")]
    assert lanes([[15, 10.7]], [block(12)]) == []
    assert lanes([[15, 10.7]], [block(9.2, height=0.5)]) == []


def test_the_line_may_run_any_way():
    assert lanes([[9.3, 15], [10.7, 15]], end=(10, 20, 1)) == [(0.4, "m0", "m1")]
    assert lanes([[9.3, 10], [10.7, 10]], end=(10, 10, 5)) == []
