import math

import numpy as np
import pytest
import shapely
from hypothesis import assume, given

import geom
from geom.referee.referee import Referee
from tests.measure.outlines import models, outline
from tests.support import table


def pair(a, b):
    scene = table(models=[a | {"id": "a"}, b | {"id": "b"}])
    return Referee(geom.rules("eternal-war"), scene).pair("a", "b")


@given(models, models)
def test_the_angle_off_a_facing_is_to_the_nearest_part_of_the_outline(a, b):
    base, turn = outline(b), math.radians(a["facing"])
    assume(base.exterior.distance(shapely.Point(a["at"])) > 0.05)
    ahead = np.add(a["at"], [99 * math.cos(turn), 99 * math.sin(turn)])
    x, y = (shapely.get_coordinates(base) - a["at"]).T
    least = np.abs(np.angle((x + 1j * y) * np.exp(-1j * turn), deg=True)).min()
    expected = 0 if base.intersects(shapely.LineString([a["at"], ahead])) else least
    assert pair(a, b).off_facing == pytest.approx(expected, abs=0.01)
    assert pair(b, a).off_target_facing == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(("facing", "off"), [(0, 0), (30, 0), (90, 60), (180, 150), (-90, 60)])
def test_a_round_base_spans_its_tangents(facing, off):
    found = pair({"at": [10, 10], "facing": facing}, {"at": [12, 10], "base": 2})
    assert found.off_facing == pytest.approx(off, abs=1e-6)


def test_a_base_right_above_is_in_every_arc():
    assert pair({"at": [10, 10], "facing": 135}, {"at": [10, 10, 5]}).off_facing == 0
