"""Doors, windows and hatches, when their piece is given a new shape."""

import numpy as np
import pytest

import geom
from tests.scene.editing.pieces import BUILDING, RUIN, edited, table_of

PATH = [[0, 0], [8, 0], [8, 6]]
WALL = {"path": PATH, "height": 3, "doors": [[2, 0]], "windows": [[8, 3]]}
SQUARE = [[0, 0], [8, 0], [8, 8], [0, 8]]
HALL = {"outline": SQUARE, "doors": [[2, 0], [0, 4]], "hatches": [[6, 6]]}
ROOMS = {"size": [8, 6], "floors": 2, "doors": [[1, 1]]}
ROOMS["walls"] = [[[1, -3], [1, 3]], {"path": [[1, -1], [4, -1]], "floor": 2}]


def openings_after(key, solid, **changes):
    scene = edited(table_of(it={key: solid, "at": [0, 0]}), "it", **{key: solid | changes})
    return [*scene.openings.values()]


@pytest.mark.parametrize(
    ("key", "solid", "changes", "places"),
    [
        ("wall", WALL, {"path": [[0, -8], [8, 0], [8, 12]]}, [(2, -6), (8, 6)]),
        ("wall", WALL, {"path": [[6, 0], *PATH[1:]]}, [(6.75, 0), (8, 3)]),
        ("wall", WALL, {"path": [[0, 0], [4, 3], *PATH[1:]]}, [(2, 1.5), (8, 3)]),
        ("wall", WALL, {"path": [[-9, 0], *PATH, [0, 6]]}, [(2, 0), (8, 3)]),
        ("wall", WALL, {"path": PATH[::2]}, [(8 / 7, 6 / 7), (44 / 7, 33 / 7)]),
        ("wall", WALL, {"path": PATH[:2]}, [(2, 0), (7.5, 0)]),
        ("wall", WALL, {"path": PATH[::-1]}, [(2, 0), (8, 3)]),
        ("wall", WALL, {"path": [[0, 1], [8, 1], [8, 7]], "doors": [[5, 1]]}, [(5, 1), (8, 4)]),
        ("building", HALL, {"outline": SQUARE[1:] + SQUARE[:1]}, [(2, 0), (0, 4), (6, 6)]),
        ("building", HALL, {"outline": [*SQUARE, [-4, 5]]}, [(2, 0), (-3.45, 4.4), (6, 6)]),
        ("building", HALL, {"outline": SQUARE[1:]}, [(5, 3), (2, 6), (6, 6)]),
        ("building", HALL, {"outline": [*SQUARE[:2], [0, 8]]}, [(2, 0), (0, 4), (3.1, 3.1)]),
        ("building", ROOMS, {"size": [4, 12], "floors": 1}, [(0.5, 2)]),
        ("building", ROOMS, {"walls": [[[-1, -3], [-1, 3]]]}, [(-1, 1)]),
        ("building", ROOMS, {"walls": []}, []),
        ("ruin", RUIN, {"size": [12, 10]}, [(-2, -5), (-6, -1)]),
        ("ruin", RUIN, {"size": [3, 4]}, [(-0.5, -2), (-1.5, -0.4)]),
    ],
)
def test_each_keeps_its_share_of_its_wall_and_slides_to_fit(key, solid, changes, places):
    centres = [each.centre[:2] for each in openings_after(key, solid, **changes)]
    assert np.ravel(centres) == pytest.approx(np.ravel(places), abs=0.2)


def test_typed_sizes_and_the_handle_agree():
    scene = table_of(it={"building": BUILDING})
    typed = edited(scene, "it", building=BUILDING | {"size": [3, 10]})
    assert typed == edited(scene, "it", resize=[0.5, 2, 1])
    assert len(typed.openings) == len(scene.openings)
    assert edited(scene, "it", building=BUILDING) == scene


def test_a_crowded_wall_is_filled_before_it_is_refused():
    wall = {"path": [[0, 0], [12, 0]], "height": 3, "doors": [[5, 0], [7, 0]], "windows": [[9, 0]]}
    tight = openings_after("wall", wall, path=[[0, 0], [4.1, 0]])
    assert [each.centre[0] for each in tight] == pytest.approx([0.75, 2.25, 3.5], abs=0.1)
    with pytest.raises(geom.GeomError, match=r"wall.windows\[0\]: .* no room for the window"):
        openings_after("wall", wall, path=[[0, 0], [3.9, 0]])


def test_they_shrink_with_a_wall_that_is_too_low_for_them():
    door, window = openings_after(
        "wall", WALL | {"doors": [{"at": [2, 0], "height": 2.7}]}, height=0.6
    )
    assert (door.height, window.height) == pytest.approx((0.54, 0.45))


@pytest.mark.parametrize(
    ("hatches", "changes", "ceilings"),
    [
        ([1, 2], {"floors": 1}, [1]),
        ([2], {"floors": 1}, [1]),
        ([1, 2], {"floors": 4}, [1, 2, 3, 4]),
        ([1], {"floors": 4}, [1, 2, 3]),
        ([], {"floors": 3}, []),
        ([1, 2], {"roof": False, "parapet": 0}, [1]),
    ],
)
def test_hatches_come_and_go_with_floors(hatches, changes, ceilings):
    solid = BUILDING | {"hatches": [BUILDING["hatches"][floor - 1] for floor in hatches]}
    openings = openings_after("building", solid, **changes)
    assert [each.floor / 3 + 1 for each in openings if each.kind == "hatch"] == ceilings
    assert sum(each.kind == "window" for each in openings) == 2 + (changes.get("floors") != 1)


def test_a_model_can_get_to_the_floors_that_a_hut_is_given():
    hut = {"size": [6, 5], "doors": [[0, -2.5]]}
    scene = table_of([{"id": "a", "at": [18, 13]}], hut={"building": hut})
    scene = edited(scene, "hut", building=hut | {"floors": 3})
    rules = geom.rules("warsurge")
    assert rules.route(scene, "a", [18, 18, 6], allowance=9, actions=5, open_doors=True).legal
