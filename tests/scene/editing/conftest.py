"""Scenes to edit."""

import numpy as np
import pytest
import trimesh
from PIL import Image

import geom
from tests.scene.editing.pieces import SOLIDS


@pytest.fixture
def alone(tmp_path, monkeypatch):
    corners = [[0, 0, 0], [90, 0, 0], [20, 50, 0], [10, 10, 60]]
    trimesh.Trimesh(corners, [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]).export(
        tmp_path / "wedge.stl"
    )
    Image.fromarray(np.arange(12, dtype=np.uint8).reshape(3, 4) ** 2).save(tmp_path / "moor.png")
    monkeypatch.chdir(tmp_path)

    def scene(name):
        piece = {"id": "it", "at": [10, 9], "rotation": 25} | SOLIDS[name]
        return geom.load({"table": [48, 36], "terrain": [piece]})

    return scene


@pytest.fixture
def town():
    terrain = [
        {"id": "hill", "hill": {"size": [16, 16], "height": 1, "top": [12, 12]}, "at": [9, 9]},
        {
            "id": "house",
            "building": {"size": [6, 6], "floors": 2},
            "at": [9, 9],
            "rests_on": "hill",
        },
        {"id": "block", "box": [4, 4, 2], "at": [28, 8]},
        {"id": "crate", "box": [1, 1, 1], "at": [28, 28]},
    ]
    zone = {"id": "zone", "kind": "deployment", "side": "red", "outline": [[0, 0], [36, 0], [0, 6]]}
    models = [
        {"id": "a", "side": "red", "at": [20, 20]},
        {"id": "b", "side": "blue", "at": [24, 20]},
    ]
    return geom.load({"terrain": terrain, "models": models, "regions": [zone]})
