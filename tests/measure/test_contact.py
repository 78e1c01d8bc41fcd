import pytest
import shapely
from hypothesis import assume, given

import geom
from geom.measure import contact
from geom.measure.body_batch import BodyBatch
from geom.scene.scene import packed_scene
from tests.measure.outlines import ERROR, models, outline
from tests.support import table

NOTCHED = [[15, 15], [23, 15], [23, 19], [20.5, 19.5], [21, 23], [15, 24]]
WOODS = {"id": "woods", "kind": "woods", "area": {"outline": NOTCHED, "height": 3}}


def cast_of(piece, model):
    return BodyBatch.of(packed_scene(table([piece], [model | {"id": "m"}])))


@given(models)
def test_how_far_a_base_is_within_an_area_agrees_with_shapely(model):
    base, area, centre = outline(model), shapely.Polygon(NOTCHED), shapely.Point(model["at"])
    grown, shrunk = area.buffer(2 * ERROR), area.buffer(-2 * ERROR)
    most, least = (a.intersects(base) + a.covers(centre) + a.covers(base) for a in (grown, shrunk))
    assert least <= cast_of(WOODS, model).within[0, 0] <= most


@pytest.mark.parametrize(
    ("at", "how_far"),
    [
        ([15.5, 17], contact.WHOLLY),
        ([15.499, 17], contact.BY_CENTRE),
        ([14.5, 17], contact.PARTLY),
        ([14.499, 17], contact.OUTSIDE),
        ([17, 17, 3.1], contact.OUTSIDE),
    ],
)
def test_the_rim_of_an_area_is_inclusive(at, how_far):
    assert cast_of(WOODS, {"at": at}).within[0, 0] == how_far


@given(models)
def test_touching_a_wall_agrees_with_shapely(model):
    wall = {"id": "wall", "box": [0.1, 6, 4], "at": [20, 20]}
    gap = outline(model).distance(shapely.box(19.95, 17, 20.05, 23))
    assume(abs(gap - 0.02) > 0.01)
    batch = cast_of(wall, model | {"at": [*model["at"], 0]})
    assert batch.meeting(contact.BASE_TOUCHES, slice(1))[0, 0] == (gap < 0.02)


@pytest.mark.parametrize(
    ("gap", "touches", "cuts"),
    [(0.021, False, False), (0.02, True, False), (-0.02, True, False), (-0.021, True, True)],
)
def test_a_base_touches_a_wall_within_contact_and_cuts_it_beyond(gap, touches, cuts):
    batch = cast_of({"id": "wall", "box": [2, 6, 4], "at": [20, 20]}, {"at": [18.5 - gap, 20]})
    assert batch.meeting(contact.BASE_TOUCHES, slice(1))[0, 0] == touches
    assert batch.meeting(contact.CUTS_INTO, slice(1))[0, 0] == cuts


@pytest.mark.parametrize("game", ["warzone-eternal", "eternal-war"])
def test_bases_touch_on_a_slope_but_not_across_a_ledge(game):
    pair = [{"id": "a", "at": [12, 10]}, {"id": "b", "at": [13, 10]}]
    slope = {"id": "hill", "hill": {"size": [20, 20], "height": 4, "slope": 25}, "at": [20, 10]}
    ledge = {"id": "ledge", "box": [2, 2, 0.47], "at": [13.5, 10]}
    assert geom.rules(game).range(table([slope], pair), "a", "b").contact
    assert not geom.rules(game).range(table([ledge], pair), "a", "b").contact
