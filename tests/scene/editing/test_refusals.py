"""Bad edits: where each is at fault, and what a player is told."""

import pytest

import geom
from geom.scene.editing.patch import patched
from tests.scene.editing.pieces import BUILDING, ELL, RUIN, edited


@pytest.mark.parametrize(
    ("patch", "words"),
    [
        ({"copy": {"crate": "block"}}, 'copy.crate: the id "crate" is already taken'),
        ({"copy": {"x": "blok"}}, 'Did you mean "block"'),
        ({"terrain": {"block": {"resize": [1, 0, 1]}}}, "terrain.block.resize: .* will not do"),
        ({"terrain": {"house": {"resize": [0.01, 1, 1]}}}, "terrain.house.building: .*no room"),
        ({"terrain": {"block": {"drag": [1, 1], "at": [1, 1]}}}, "both at and drag"),
        ({"terrain": {"block": {"drag": [1, 1], "snap": -1}}}, "block.snap: -1 is negative"),
        ({"scale": 0}, "scale: 0 will not do"),
        ({"fit_regions": "perhaps"}, "fit_regions: .* neither true nor false"),
        ({"terrain": {"house": {"building": 3}}}, "terrain.house.building: 3 is not a mapping"),
        ({"scene": {"units": "cm"}}, 'no key "units"'),
        ({"mirror": {"half": "left"}}, 'mirror.half: there is no half "left"'),
        ({"regions": {"a": {"outline": ELL}}}, 'regions.a.id: the id "a" is already taken'),
    ],
)
def test_a_bad_edit_is_refused_by_its_place(town, patch, words):
    with pytest.raises(geom.GeomError, match=words):
        patched(town, patch)


WALL = {"path": [[0, 0], [6, 0]], "height": 3}


@pytest.mark.parametrize(
    "fields",
    [
        {"wall": WALL | {"doors": [[3, 2]]}},
        {"wall": WALL | {"doors": [[3, 0]], "windows": [[3, 0]]}},
        {"wall": WALL | {"path": [[0, 0], [0, 0]]}},
        {"building": BUILDING | {"hatches": [[9, 9]]}},
        {"building": BUILDING | {"walls": [[[0, 0], [9, 9]]]}},
        {"building": BUILDING | {"thickness": 3}},
        {"building": BUILDING | {"roof": False}},
        {"ruin": RUIN | {"doors": [[3, 1]]}},
        {"stairs": {"path": [[1, 1], [1, 1]], "height": 1}},
        {"stairs": {"path": [[0, 0], [4, 0]], "height": 7.5}},
        {"prism": {"outline": [[0, 0], [1, 1], [2, 2]], "height": 1}},
        {"prism": {"outline": [[0, 0], [2, 2], [2, 0], [0, 2]], "height": 1}},
        {"rests_on": "hill"},
        {"rests_on": "crate"},
    ],
)
def test_a_problem_has_nothing_in_it_that_only_a_file_has(town, fields):
    with pytest.raises(geom.GeomError) as caught:
        edited(town, "crate", **fields)
    assert not {*caught.value.problem} & {*"[]{}_"}
    assert "key" not in caught.value.problem
