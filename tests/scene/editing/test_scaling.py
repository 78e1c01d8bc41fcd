"""Scaling a whole table, and fitting its regions to another size."""

import numpy as np
import pytest
import shapely

import geom
from geom.scene.editing.patch import patched
from tests.scene.editing.pieces import SOLIDS


@pytest.mark.parametrize("name", SOLIDS)
def test_every_solid_is_scaled_in_plan_about_the_corner_of_the_table(alone, name):
    old = alone(name)
    new = patched(old, {"scale": 1.5})
    assert new.table == (72, 54)
    up = 1.5 if name == "tilted" else 1
    slack = 0.5 if name == "trees" else 1e-3  # Their crowns keep their size.
    assert new.terrain["it"].bounds == pytest.approx(
        old.terrain["it"].bounds * [1.5, 1.5, up], abs=slack
    )
    for was, now in zip(old.openings.values(), new.openings.values(), strict=True):
        assert now.centre == pytest.approx(np.multiply(was.centre, [1.5, 1.5, 1]), abs=0.07)
        assert now.width == 1.5 * was.width


def test_models_and_counters_move_and_keep_their_size(town):
    flag = {"kind": "objective", "circle": {"diameter": 2}, "at": [18, 18]}
    old = patched(town, {"models": {"a": {"drag": [8, 9], "near": 4}}, "regions": {"flag": flag}})
    new = patched(old, {"scale": 2})
    assert (new.position("a"), new.models["a"].rests_on) == ((16, 18, 4), "house")
    assert new.models["a"].base == old.models["a"].base
    assert new.footprint("zone").bounds == (0, 0, 72, 12)
    assert new.footprint("flag").bounds == (35, 35, 37, 37)
    assert patched(new, {"scale": 0.5}) == old


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("deployment", (0, 0, 36, 6), (0, 0, 72, 6)),
        ("deployment", (0, 30, 36, 36), (0, 18, 72, 24)),
        ("deployment", (26, 0, 36, 10), (62, 0, 72, 10)),
        ("deployment", (18, 18, 36, 36), (36, 12, 72, 24)),
        ("deployment", (0, 0, 36, 15), (0, 0, 72, 10)),
        ("objective", (17, 17, 19, 19), (35, 11, 37, 13)),
        ("objective", (8, 8, 10, 10), (17, 5, 19, 7)),
        ("room", (8, 8, 10, 10), (8, 8, 10, 10)),
    ],
)
def test_zones_and_objectives_keep_their_relation_to_the_table(kind, old, new):
    scene = geom.load({"regions": [{"id": "it", "kind": kind, "outline": shapely.box(*old)}]})
    patch = {"scene": {"table": [72, 24]}}
    assert patched(scene, patch).footprint("it").bounds == old
    assert patched(scene, patch | {"fit_regions": True}).footprint("it").bounds == new


def test_stairs_that_would_be_too_steep_keep_their_head_and_grow_at_the_foot(alone):
    flight = patched(alone("stairs"), {"scale": 0.25}).terrain["it"].solid_form
    assert (flight.path[1], flight.height) == ((1, 0.75), 2)
    assert flight.length == pytest.approx(9 * 0.24, abs=0.01)
