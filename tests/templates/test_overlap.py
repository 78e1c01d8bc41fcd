"""Warsurge adds no rule to the geometry, so it shows the shapes as they are."""

import math
import random

import pytest
import shapely

import geom
from tests.support import table

RULES = geom.rules("warsurge")
SHOOTER = {"id": "a", "at": [10, 10]}
ARROW = [[0, -1], [5, -2], [3, 0], [5, 2], [0, 1]]


def under(shape, at, target=(20, 10), **model):
    scene = table(models=[SHOOTER, {"id": "b", "at": at, **model}])
    return RULES.template(scene, "a", target, shape)


@pytest.mark.parametrize("degrees", [0, 1.4, 77, 200.7])
def test_a_round_base_against_a_blast_is_exact(degrees):
    for apart, hits in (3.5, ["b"]), (3.50001, []):
        turn = math.radians(degrees)
        at = [20 + apart * math.cos(turn), 10 + apart * math.sin(turn)]
        assert under({"blast": 3}, at).hits == hits


def test_shares_of_a_base():
    lens = 2 / 3 - math.sqrt(3) / (2 * math.pi)
    assert under({"blast": 0.5}, [20.5, 10]).coverage["b"] == pytest.approx(lens)
    assert under({"blast": 0.25}, [20, 10]).coverage == {"b": 0.25}
    assert under({"beam": 8}, [15, 10.5]).coverage["b"] == pytest.approx(0.5)


@pytest.mark.parametrize("base", [1.5, {"oval": [3, 1]}, {"rect": [3, 1]}])
@pytest.mark.parametrize(
    "shape", [{"blast": 3}, {"beam": 7}, {"teardrop": [7, 4]}, {"outline": ARROW}]
)
def test_hits_and_shares_agree_with_the_outline_that_is_reported(shape, base):
    rng, outcomes = random.Random(3), set()
    for _ in range(40):
        at, facing = [rng.uniform(11, 18), rng.uniform(10, 18)], rng.uniform(0, 360)
        scene = table(models=[SHOOTER, {"id": "b", "at": at, "base": base, "facing": facing}])
        ruling = RULES.template(scene, "a", [14, 14], shape)
        drawn, foot = shapely.Polygon(ruling.outline), scene.models["b"].footprint
        if not 0 < drawn.distance(foot) < 0.01:
            outcomes.add(drawn.intersects(foot))
            assert ("b" in ruling.hits) == drawn.intersects(foot)
            share = drawn.intersection(foot).area / foot.area
            assert ruling.coverage.get("b", 0) == pytest.approx(share, abs=0.002)
    assert outcomes == {True, False}


@pytest.mark.parametrize("kind", ["oval", "rect"])
def test_a_direct_template_starts_on_the_edge_of_any_base(kind):
    scene = table(models=[SHOOTER | {"base": {kind: [3, 1]}, "facing": 20}])
    x, y, _ = RULES.template(scene, "a", [14, 15], {"beam": 4}).origin
    assert scene.models["a"].footprint.boundary.distance(shapely.Point(x, y)) < 0.001
    assert (y - 10) / (x - 10) == pytest.approx(5 / 4)


def test_an_outline_may_be_laid_on_the_target_and_points_away_from_the_shooter():
    ruling = under({"outline": ARROW, "from": "target"}, [10, 22], target=[10, 20])
    assert ruling.hits == ["b"]
    assert ruling.outline[2] == pytest.approx((10, 23))


def test_a_blast_may_take_its_own_shooter_but_no_casualty():
    scene = table(models=[SHOOTER, {"id": "b", "at": [12, 10], "tags": ["casualty"]}])
    rules = geom.rules("warsurge", advanced=True)  # Otherwise its casualties stay, and count.
    assert rules.template(scene, "a", "b", {"blast": 3}).hits == ["a"]


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ("FT", 'shape: .*no template "FT"'),
        ({"blast": -1}, "shape.blast: -1"),
        ({"blst": 1}, 'Did you mean "blast"'),
        ({"blast": 1, "beam": 2}, "not one shape"),
        ({"blast": 1, "from": "target"}, "not one shape"),
        ({"teardrop": [2, 4]}, r"shape.teardrop: .*\[length, width\]"),
        ({"outline": [[0, 0], [1, 1]]}, "encloses nothing"),
        ([3], "not a mapping"),
    ],
)
def test_a_bad_shape_is_refused_with_its_place(shape, words):
    with pytest.raises(geom.GeomError, match=words):
        under(shape, [20, 10])
