"""Dragging and copying models and pieces."""

import numpy as np
import pytest

import geom
from geom.scene.editing.patch import patched
from tests.scene.editing.pieces import BUILDING, HILL, RUIN, edited, faults, table_of


@pytest.mark.parametrize(
    ("xy", "near", "support", "z"),
    [
        ([28, 8], None, "block", 2),
        ([30.3, 8], None, None, 0),
        ([9, 4.5], None, "hill", 1),
        ([9, 9], None, "house", 1),
        ([9, 9], 4, "house", 4),
        ([9, 9], 20, "house", 7),
    ],
)
def test_what_is_dragged_settles_on_what_is_under_it(town, xy, near, support, z):
    drag = {"drag": xy, "near": near}
    old, new = {"crate": drag}, {"new": drag | {"box": [1, 1, 1]}}
    for pieces in old, new:
        piece = patched(town, {"terrain": pieces}).terrain[next(iter(pieces))]
        assert (piece.rests_on, piece.at) == (support, pytest.approx((*xy, z)))
    for name in "a", "new":
        scene = patched(town, {"models": {name: drag}})
        assert scene.models[name].rests_on == support
        assert scene.position(name) == pytest.approx((*xy, z))


def test_a_piece_is_not_put_on_its_own_load_or_on_something_small(town):
    moved = patched(town, {"terrain": {"hill": {"drag": [9.5, 9]}, "block": {"drag": [28, 28]}}})
    assert [piece.at for piece in moved.terrain.values()][:3] == [
        (9.5, 9, 0),
        (9.5, 9, 1),
        (28, 28, 0),
    ]


@pytest.mark.parametrize("base", ["30mm", {"oval": [3, 1.5]}, {"rect": [2, 1]}])
def test_a_snapped_base_touches_and_may_stand(town, base):
    town = patched(town, {"models": {"a": {"base": base, "facing": 20}}})
    for target, middle in ("b", [24, 20]), ("block", [28, 8]):
        for angle in np.random.default_rng(3).uniform(0, 2 * np.pi, 6):
            way = np.array([np.cos(angle), np.sin(angle)])
            xy = middle + way / np.abs(way).max() * (1.2 if target == "b" else 2.7)
            scene = patched(town, {"models": {"a": {"drag": xy.tolist(), "snap": 1.5}}})
            assert target in scene.near("a", within=0.005)
            assert geom.ask(scene, {"ask": "stand", "source": "a"})["legal"]
    far = patched(town, {"models": {"a": {"drag": [18, 20], "snap": 0.5}}})
    assert far.position("a") == (18, 20, 0)


def test_a_copy_has_openings_of_its_own_and_may_be_dragged_at_once(alone):
    patch = {"copy": {"twin": "it"}, "terrain": {"twin": {"drag": [30, 20]}}}
    scene = patched(alone("building"), patch)
    assert scene.terrain["twin"].at == (30, 20, 0)
    assert scene.openings["twin.door1"].open
    assert scene.openings["front"].piece == "it"


def test_a_dug_in_house_stays_dug_in_as_far_and_is_level_on_the_table():
    scene = table_of(hill={"hill": HILL}, house={"building": BUILDING, "at": [18, 18, 0.5]})
    for step, x in enumerate([18.25, 20, 22, 23, 21, 18]):
        scene = edited(scene, "house", drag=[x, 18], near=0, snap=step % 2)
        assert (scene.terrain["house"].at, scene.terrain["house"].rests_on) == (
            (x, 18, 0.5),
            "hill",
        )
    assert edited(scene, "house", drag=[4, 4]).terrain["house"].form.at.written() == [4, 4]


@pytest.mark.parametrize("rests_on", [None, "west"])
def test_a_plank_keeps_its_height_and_what_floats_comes_down_to_a_chosen_floor(rests_on):
    scene = table_of(
        west={"box": [4, 4, 3], "at": [10, 10]},
        east={"box": [4, 4, 3], "at": [18, 10]},
        plank={"box": [6, 1, 0.2], "at": [14, 10, *[3][: not rests_on]], "rests_on": rests_on},
        cloud={"box": [1, 1, 1], "at": [30, 30, 5]},
    )
    assert edited(scene, "plank", drag=[14, 11], near=0, snap=1).terrain["plank"].at == (14, 11, 3)
    assert edited(scene, "cloud", drag=[30, 31]).terrain["cloud"].at == (30, 31, 5)
    assert edited(scene, "cloud", drag=[30, 31], near=0).terrain["cloud"].at == (30, 31, 0)


def test_an_open_doorway_stands_on_its_sill():
    door = {"at": [0, 0], "width": 2, "height": 2.7, "open": True}
    doorway = {"wall": {"path": [[-1, 0], [1, 0]], "height": 3, "doors": [door]}, "at": [3, 3]}
    scene = table_of(hill={"hill": HILL}, doorway=doorway)
    for xy, z in ([3, 3.25], 0), ([18, 18], 1):
        assert edited(scene, "doorway", drag=xy, near=0).terrain["doorway"].at == (*xy, z)


def test_a_copy_keeps_its_floor_and_the_chosen_floor_is_found_beside_a_wall():
    crate = {"box": [1, 1, 1], "at": {"xy": [17, 17], "near": 3}, "rests_on": "house"}
    scene = table_of(house={"building": BUILDING}, crate=crate)
    for drag, z in ({}, 3), ({"near": 0}, 0), ({"near": 6}, 6):
        patch = {"copy": {"twin": "crate"}, "terrain": {"twin": {"drag": [19, 17]} | drag}}
        assert patched(scene, patch).terrain["twin"].at == (19, 17, z)
    x, _, z = edited(scene, "crate", drag=[20.5, 18], near=3, snap=0.5).terrain["crate"].at
    assert (x, z) == (20.25, 3)


def test_pieces_that_are_dragged_together_do_not_land_on_each_other(town):
    town = edited(town, "twin", box=[4, 4, 2], at=[28, 12])
    drags = {"house": [10, 9], "hill": [10, 9], "block": [28, 12], "twin": [28, 16]}
    scene = patched(town, {"terrain": {name: {"drag": xy} for name, xy in drags.items()}})
    assert [scene.terrain[name].at for name in drags] == [
        (10, 9, 1),
        (10, 9, 0),
        (28, 12, 0),
        (28, 16, 0),
    ]


@pytest.mark.parametrize("solid", [{"building": BUILDING}, {"ruin": RUIN}, {"box": [5, 2.5, 3]}])
def test_a_piece_dropped_on_a_slope_sits_and_is_level_again_on_the_top(solid):
    scene = table_of(hill={"hill": HILL}, it=solid | {"at": [4, 4]})
    assert faults(edited(scene, "it", drag=[18, 13.5], near=0)) == ["floating"]
    scene = edited(scene, "it", drag=[18, 13.5], near=0, snap=0.25)
    assert scene.terrain["it"].at[:2] == (18, 13.5)
    assert faults(scene) == []
    assert faults(edited(scene, "it", drag=[18, 13.25])) == []
    assert edited(scene, "it", drag=[18, 18], near=0, snap=1).terrain["it"].at == (18, 18, 1)


def test_a_house_slides_onto_a_level_top_and_never_has_its_door_buried():
    scene = table_of(hill={"hill": HILL}, house={"building": BUILDING, "at": [4, 4]})
    slid = edited(scene, "house", drag=[18, 19.8], snap=1)
    assert slid.terrain["house"].at[2] == 1
    assert faults(slid) == []
    assert edited(scene, "house", drag=[18, 22.5], snap=0.25).terrain["house"].at == (18, 22.5, 1)


def test_a_piece_on_an_upper_floor_may_be_freed_of_its_support(town):
    scene = edited(edited(town, "crate", drag=[9, 9], near=4), "crate", rests_on=None)
    assert scene.terrain["crate"].at == (9, 9, 0)


def test_stairs_that_run_into_a_piece_are_not_lifted_onto_it_by_a_nudge():
    stairs = {"stairs": {"path": [[-4, 0], [2, 0]], "height": 3}}
    scene = edited(table_of(plinth={"box": [6, 6, 1]}, up=stairs), "up", drag=[18, 18.25], near=0)
    assert scene.terrain["up"].at == (18, 18.25, 0)


def test_a_house_that_is_mostly_on_the_table_is_dug_into_the_foot_of_a_hill():
    scene = table_of(hill={"hill": HILL}, house={"building": BUILDING, "at": [4, 4]})
    assert faults(edited(scene, "house", drag=[18, 10.8])) == ["buried"]
    scene = edited(scene, "house", drag=[18, 10.8], snap=0.5)
    assert faults(scene) == faults(edited(scene, "house", drag=[18.25, 10.8])) == []


def test_a_model_that_is_dragged_with_its_house_keeps_its_storey():
    sniper = {"id": "sniper", "at": {"xy": [19, 17], "near": 3}}
    scene = table_of([sniper], house={"building": BUILDING})
    for east in 2, 12:
        drags = {"terrain": {"house": {"drag": [18 + east, 18]}}}
        moved = patched(scene, drags | {"models": {"sniper": {"drag": [19 + east, 17]}}})
        assert moved.position("sniper") == pytest.approx((19 + east, 17, 3))


def test_a_plank_comes_down_where_nothing_holds_it():
    scene = table_of(block={"box": [4, 4, 2]}, plank={"box": [4, 1, 1], "at": [20.5, 18, 2]})
    heights = [edited(scene, "plank", drag=at).terrain["plank"].at[2] for at in ([21, 18], [5, 5])]
    assert heights == [2, 0]


def test_a_plank_that_is_dragged_with_its_towers_stays_across_them():
    towers = {name: {"box": [3, 3, 3], "at": [x, 10]} for name, x in (("west", 10), ("east", 18))}
    scene = table_of(plank={"box": [7, 2, 0.2], "at": [14, 10, 3]}, **towers)
    drags = {name: {"drag": [piece.at[0], 25]} for name, piece in scene.terrain.items()}
    assert patched(scene, {"terrain": drags}).terrain["plank"].at == (14, 25, 3)


def test_an_area_that_is_aloft_comes_down_to_a_floor_that_is_asked_for():
    area = {"outline": [[0, 0], [3, 0], [0, 3]], "height": 2}
    scene = table_of(cloud={"kind": "smoke", "area": area, "at": [14, 10, 5]})
    assert edited(scene, "cloud", drag=[14, 10], near=0).terrain["cloud"].at[2] == 0
