import pytest
from hypothesis import given, settings

import geom
from geom.measure.thresholds import rounded_up, within
from tests.measure.outlines import ERROR, models, outline
from tests.support import table

RULES = geom.rules("warzone-eternal")


@settings(max_examples=200)
@given(models, models)
def test_the_gap_between_bases_agrees_with_shapely_from_both_ends(a, b):
    scene = table(models=[a | {"id": "a"}, b | {"id": "b"}])
    gap = RULES.range(scene, "a", "b").horizontal
    assert gap == RULES.range(scene, "b", "a").horizontal >= 0
    assert gap == pytest.approx(outline(a).distance(outline(b)), abs=2 * ERROR)


@pytest.mark.parametrize("base", [1, {"oval": [1, 3]}, {"rect": [1, 3]}])
@pytest.mark.parametrize(
    ("gap", "contact"), [(-0.5, True), (0, True), (0.02, True), (0.021, False)]
)
def test_contact_is_a_gap_of_a_fiftieth_or_less(base, gap, contact):
    pair = [{"id": "a", "at": [10, 10], "base": base}, {"id": "b", "at": [11 + gap, 10]}]
    assert RULES.range(table(models=pair), "a", "b").contact == contact


def test_bases_on_different_floors_do_not_touch():
    scene = table(models=[{"id": "a", "at": [10, 10]}, {"id": "b", "at": [11, 10, 3]}])
    apart = RULES.range(scene, "a", "b")
    assert (apart.horizontal, apart.vertical, apart.contact) == (0, 3, False)


@pytest.mark.parametrize(("length", "inches"), [(12, 12), (12.000000000000002, 12), (12.00001, 13)])
def test_limits_are_inclusive(length, inches):
    assert rounded_up(length) == inches
    assert within(length, 12) == (inches == 12)
