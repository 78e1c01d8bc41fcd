import pickle
import shutil

import numpy as np
import pytest
import trimesh
from PIL import Image

import geom
from geom.formats.scene_file import bundled
from tests.compatibility.surface import FROZEN
from tests.support import layout, table

FILES = [*bundled().values(), *sorted(FROZEN.glob("*.yaml"))]
GATE = {"id": "gate", "at": [2, 0]}
WALL = {"id": "wall", "wall": {"path": [[0, 0], [4, 0]], "height": 3, "doors": [GATE]}}


def assert_equal(one, other):
    assert one == other
    assert hash(one) == hash(other)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_saved_or_pickled_scene_is_equal(file, tmp_path):
    geom.save(scene := geom.load(file), tmp_path / "copy.json")
    assert_equal(scene, geom.load(tmp_path / "copy.json"))
    assert_equal(scene, pickle.loads(pickle.dumps(scene)))


def test_any_change_makes_another_scene():
    scene = table([WALL])
    hash(scene)
    scenes = [
        scene,
        scene.move("a", (10, 10.001)),
        scene.move("a", facing=0),
        scene.move("wall", rotation=1),
        scene.place({"a": {"tags": ["leader"]}}),
        scene.open("gate"),
        scene.remove("b"),
        scene.add(regions=[{"id": "r", "circle": {"diameter": 1}, "at": [1, 1]}]),
        table([WALL], layout()["models"][::-1]),
        table([WALL | {"extra": {"paint": [1]}}]),
        *(table([WALL], **each) for each in ({"name": "n"}, {"game": "warzone"})),
        *(table([WALL], **each) for each in ({"table": [9, 9]}, {"extra": {"a": 1}})),
    ]
    assert [scenes.index(each) for each in scenes] == list(range(len(scenes)))
    assert scene != layout([WALL])


def test_how_it_came_about_makes_no_difference():
    scene = table([WALL], extra={"a": 1, "b": 2})
    there_and_back = scene.move("a", (1, 1)).open("gate").move("a", (10, 10)).close("gate")
    assert_equal(there_and_back, table([WALL], extra={"b": 2, "a": 1}))
    tagged = (scene.place({"a": {"tags": t}}) for t in (["leader", "x-a"], ["x-a", "leader"]))
    assert_equal(*tagged)


def write_mesh(path, size):
    trimesh.creation.box([size, 30, 30]).export(path)


def write_heights(path, size):
    Image.fromarray(np.pad(np.uint8([[size, 90]]), 2, constant_values=9)).save(path)


@pytest.mark.parametrize(
    ("suffix", "write", "holding"),
    [
        ("stl", write_mesh, lambda file: table([{"id": "p", "mesh": file}])),
        ("stl", write_mesh, lambda file: table([], [{"id": "m", "at": [1, 1], "figure": file}])),
        (
            "png",
            write_heights,
            lambda file: table(
                [{"id": "p", "heightmap": {"file": file, "size": [9, 9], "height": 1}}]
            ),
        ),
    ],
)
def test_files_count_by_what_they_hold(suffix, write, holding, tmp_path):
    write(file := tmp_path / f"one.{suffix}", 30)
    scene = holding(file)
    assert_equal(scene, holding(shutil.copy(file, tmp_path / f"other.{suffix}")))
    write(file, 40)
    assert scene != holding(file)
