"""Resizing a piece, with what rests on it."""

import numpy as np
import pytest

from geom.scene.editing.patch import patched
from tests.scene.editing.pieces import BUILDING, HILL, SOLIDS, edited, table_of


@pytest.mark.parametrize("name", SOLIDS)
def test_every_solid_is_resized_in_its_own_frame(alone, name):
    scene = patched(alone(name), {"terrain": {"it": {"rotation": 90}}})
    by = [1.5, 1.5, 1.25] if name in ("cylinder", "stairs", "ramp", "bridge") else [2, 1.5, 1.25]
    old, new = (
        s.terrain["it"] for s in (scene, patched(scene, {"terrain": {"it": {"resize": by}}}))
    )
    grown = np.ptp(new.bounds, axis=0) / np.ptp(old.bounds, axis=0)
    has_fixed_parts = name in ("wall", "bridge", "trees")
    assert grown == pytest.approx([by[1], by[0], by[2]], rel=0.2 if has_fixed_parts else 1e-5)
    assert [each.width for each in new.openings] == [each.width for each in old.openings]


def test_what_a_shrunken_support_no_longer_bears_comes_down(town):
    scene = patched(town, {"models": {"a": {"drag": [29.5, 8], "snap": 0}, "b": {"drag": [28, 8]}}})
    scene = patched(scene, {"terrain": {"block": {"resize": [0.3, 1, 2]}}})
    assert [scene.position(name) for name in "ab"] == [(29.5, 8, 0), (28, 8, 4)]


@pytest.mark.parametrize("name", ["mesh", "fitted", "heightmap"])
def test_a_file_is_resized_again_and_again(alone, name):
    scene = edited(alone(name), "it", rotation=0)
    size = np.ptp(scene.terrain["it"].bounds, axis=0)
    for by in [2, 1, 1], [1.5, 1.5, 1.5], [1, 0.5, 1.25], [1, 1, 0.5], [0.5, 0.5, 0.5]:
        scene, size = edited(scene, "it", resize=by, drag=[10, 9]), size * by
        assert np.ptp(scene.terrain["it"].bounds, axis=0) == pytest.approx(size, rel=1e-5)


@pytest.fixture
def stack():
    def on(support, x, y, near):
        return {"at": {"xy": [x, y], "near": near}, "rests_on": support}

    return table_of(
        [
            {"id": "upstairs", **on("house", 17, 17, 4)},
            {"id": "on-crate", **on("crate", 20, 17, 8)},
            {"id": "walker", "at": [13.5, 18], "rests_on": "hill"},
        ],
        hill={"hill": HILL},
        house={"building": BUILDING, "rests_on": "hill"},
        crate={"box": [1.4, 1.4, 1], **on("house", 20, 17, 7)},
    )


@pytest.mark.parametrize(
    ("name", "fields", "heights"),
    [
        ("hill", {"resize": [1.5, 1.25, 1], "drag": [20, 19]}, [1, 4, 7, 8, 1]),
        ("hill", {"resize": [1.5, 1.5, 3]}, [3, 6, 9, 10, 3]),
        ("hill", {"hill": {"size": [22, 22], "height": 4}}, [4, 7, 10, 11, 4]),
        ("house", {"resize": [1.25, 1.2, 1], "drag": [18.75, 18.5]}, [1, 4, 7, 8, 1]),
        ("house", {"building": BUILDING | {"floors": 4}}, [1, 4, 13, 14, 1]),
        ("house", {"building": BUILDING | {"floor_height": 6}}, [1, 7, 13, 14, 1]),
        ("house", {"resize": [0.6, 1, 1], "drag": [16.8, 18]}, [1, 4, 1, 2, 1]),
    ],
)
def test_what_rests_on_a_resized_piece_stays_in_plan_and_on_its_floor(stack, name, fields, heights):
    def places(scene):
        house, crate = (scene.terrain[name].at for name in ("house", "crate"))
        upstairs, on_crate, walker = map(scene.position, scene.models)
        return np.array([house, upstairs, crate, on_crate, walker])

    old, new = places(stack), places(edited(stack, name, **fields))
    first = name == "house"
    assert new[first:, :2].tolist() == old[first:, :2].tolist()
    assert new[:, 2] == pytest.approx(heights)


def test_a_house_stays_dug_in_as_far_when_its_hill_grows(stack):
    scene = edited(edited(stack, "house", at=[18, 18, 0.6]), "hill", resize=[1.5, 1.5, 2])
    assert scene.terrain["house"].at == (18, 18, 1.6)


def test_a_piece_that_shrinks_off_its_support_comes_down():
    plank = {"box": [8, 1, 0.2], "at": [23, 18], "rests_on": "block"}
    scene = edited(table_of(block={"box": [4, 4, 2]}, plank=plank), "plank", box=[2, 1, 0.2])
    assert (scene.terrain["plank"].at, scene.terrain["plank"].rests_on) == ((23, 18, 0), None)
