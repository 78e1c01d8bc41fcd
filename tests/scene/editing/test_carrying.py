"""What stands upstairs in a piece goes with it, though it names no support."""

import pytest

import geom
from geom.scene.editing.patch import patched
from tests.scene.editing.pieces import BUILDING, HILL


def counter(name, at):
    return {"id": name, "kind": "objective", "circle": {"diameter": 1}, "at": at}


TOWN = {
    "terrain": [
        {"id": "house", "building": BUILDING, "at": [10, 10]},
        {"id": "hill", "hill": HILL, "at": [26, 26]},
        {"id": "crate", "box": [1, 1, 1], "at": [9, 9, 6]},
    ],
    "models": [
        {"id": "sniper", "at": {"xy": [12, 9], "near": 6}, "facing": 0},
        {"id": "lookout", "at": [9, 9, 7]},
        {"id": "porter", "at": [11, 9]},
        {"id": "kite", "at": [11, 10, 6], "tags": ["airborne"]},
    ],
    "regions": [counter("radio", {"xy": [11, 9], "near": 3}), counter("well", [10, 10])],
}


def test_what_is_upstairs_is_moved_turned_and_raised_and_the_rest_stays():
    before = geom.load(TOWN)
    move = {"terrain": {"house": {"drag": [26, 26], "rotation": 90}}}
    scene = patched(before, move | {"carry": True})
    assert scene.position("sniper") == pytest.approx((27, 28, 7))
    assert scene.models["sniper"].facing == 90
    assert scene.terrain["crate"].at == pytest.approx((27, 25, 7))
    assert scene.position("lookout") == pytest.approx((27, 25, 8))
    assert scene.regions["radio"].middle == (27, 27, None, 4)
    assert [scene.position(name) for name in ("porter", "kite")] == [(11, 9, 0), (11, 10, 6)]
    assert scene.regions["well"].form == before.regions["well"].form
    assert patched(before, move).position("sniper") == (12, 9, 0)


def test_what_the_patch_moves_itself_is_not_moved_twice():
    drags = {"terrain": {"house": {"drag": [10, 20]}}, "models": {"sniper": {"drag": [12, 19]}}}
    assert patched(geom.load(TOWN), drags | {"carry": True}).position("sniper") == (12, 19, 6)


def test_a_resized_piece_carries_nothing():
    resize = {"terrain": {"house": {"resize": [2, 1, 1], "drag": [13, 10]}}, "carry": True}
    assert patched(geom.load(TOWN), resize).position("sniper") == (12, 9, 6)
