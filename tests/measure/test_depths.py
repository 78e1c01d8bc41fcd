import math

import pytest
import shapely
from hypothesis import given

import geom
from geom.referee.referee import Referee
from tests.measure.outlines import models, outline
from tests.support import table

RULES = geom.rules("eternal-war")
HORSESHOE = [
    [17.1, 17.1],
    [22.9, 17.1],
    [22.9, 22.9],
    [21.1, 22.9],
    [21.1, 18.9],
    [18.9, 18.9],
    [18.9, 22.9],
    [17.1, 22.9],
]
EVERYWHERE = [[0, 0], [48, 0], [48, 48], [0, 48]]


def depth(corners, height, a, b):
    wood = {"id": "wood", "kind": "woods", "area": {"outline": corners, "height": height}}
    scene = table([wood], [a | {"id": "a"}, b | {"id": "b"}])
    pair = Referee(RULES, scene).pair("a", "b")
    there, back = pair.depth_through("woods"), pair.reversed().depth_through("woods")
    assert there == pytest.approx(back, abs=1e-6)
    return there


@given(models, models)
def test_depth_from_base_edge_to_base_edge_agrees_with_shapely(a, b):
    line = shapely.LineString([a["at"], b["at"]]) - outline(a) - outline(b)
    expected = (line & shapely.Polygon(HORSESHOE)).length
    assert depth(HORSESHOE, 4, a, b) == pytest.approx(expected, abs=1e-3)


def test_re_entries_add_up():
    assert depth(HORSESHOE, 4, {"at": [10, 21]}, {"at": [30, 21]}) == pytest.approx(3.6)


def test_a_line_over_the_canopy_has_no_depth():
    assert depth(EVERYWHERE, 0.9, {"at": [10, 10]}, {"at": [20, 10]}) == 0


def test_a_rising_line_counts_until_it_leaves_the_canopy():
    found = depth(EVERYWHERE, 4, {"at": [10, 10]}, {"at": [20, 10, 10]})
    assert found == pytest.approx(2.5 * math.sqrt(2))


def test_straight_up_runs_from_the_head_to_the_underside():
    assert depth(EVERYWHERE, 9, {"at": [10, 10]}, {"at": [10, 10, 5]}) == pytest.approx(3)


def test_bases_in_contact_have_nothing_between_them():
    assert depth(EVERYWHERE, 4, {"at": [10, 10]}, {"at": [11, 10]}) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("second", "height", "depth"),
    [((12, 15), 4, 3), ((13, 17), 4, 5), ((16, 18), 4, 5), ((13, 14), 4, 3), ((13, 17), 0.5, 3)],
)
def test_woods_add_up_but_an_overlap_counts_once(second, height, depth):
    def wood(name, west, east, tall):
        outline = [[west, 5], [east, 5], [east, 15], [west, 15]]
        return {"id": name, "kind": "woods", "area": {"outline": outline, "height": tall}}

    scene = table([wood("one", 12, 15, 4), wood("other", *second, height)])
    pair = Referee(geom.rules("eternal-war"), scene).pair("a", "b")
    assert pair.depth_through("woods") == pytest.approx(depth)
    assert pair.reversed().depth_through("woods") == pytest.approx(depth)
