"""One piece of each solid, and some like those of the browser's palette."""

import geom
from geom.games.check import cautions
from geom.scene.editing.patch import patched

ELL = [[0, 0], [5, 0], [5, 2], [2, 2], [2, 4], [0, 4]]
SOLIDS = {
    "box": {"box": [3, 1, 2]},
    "tilted": {"box": [3, 1, 2], "rotation": [20, 35, 50]},
    "cylinder": {"cylinder": {"diameter": 3, "height": 2}},
    "prism": {"prism": {"outline": ELL, "height": 2}, "area": {"outline": ELL[:3], "height": 3}},
    "wall": {"wall": {"path": ELL[:3], "height": 3, "doors": [[2, 0]], "windows": [[4, 0]]}},
    "building": {
        "building": {
            "size": [8, 6],
            "floors": 2,
            "walls": [[[1, -3], [1, 3]]],
            "doors": [{"id": "front", "at": [-2, -3], "open": True}, [1, 1]],
            "windows": [{"at": [4, 1], "floor": 2}],
            "hatches": [{"at": [-2, 1], "length": 2, "width": 1, "rotation": 30, "open": True}],
        }
    },
    "ruin": {"ruin": {"size": [8, 6], "windows": [[-3, -3]]}},
    "stairs": {"stairs": {"path": [[0, 0], [4, 3]], "height": 2}},
    "ramp": {"ramp": {"path": [[0, 0], [4, 3]], "height": 2}},
    "bridge": {"bridge": {"path": [[-4, -1], [4, 2]], "parapet": 0.5}},
    "hill": {"hill": {"size": [8, 6], "height": 1, "slope": 40}},
    "mound": {"hill": {"outline": ELL, "height": 1}},
    "mesa": {"hill": {"size": [8, 6], "height": 1, "top": [[0, 0], [2, 0], [0, 1]]}},
    "mesh": {"mesh": {"file": "wedge.stl"}},
    "fitted": {"mesh": {"file": "wedge.stl", "fit": {"height": 3}, "up": "y", "origin": "file"}},
    "trees": {"trees": {"size": [8, 6]}},
    "heightmap": {"heightmap": {"file": "moor.png", "size": [6, 4], "height": 2}},
}
BUILDING = {
    "size": [6, 5],
    "floors": 2,
    "parapet": 0.5,
    "doors": [[0, -2.5]],
    "windows": [[-3, 0], [3, -1], {"at": [0, 2.5], "floor": 2}],
    "hatches": [[-1.5, 1], {"at": [1.5, 1], "floor": 2}],
}
RUIN = {"size": [6, 5], "doors": [[-1, -2.5]], "windows": [[-3, -0.5]]}
HILL = {"size": [16, 14], "height": 1, "slope": 22}


def table_of(models=(), **pieces):
    terrain = [{"id": name, "at": [18, 18]} | fields for name, fields in pieces.items()]
    return geom.load({"terrain": terrain, "models": list(models)})


def edited(scene, name, **fields):
    return patched(scene, {"terrain": {name: fields}})


def faults(scene):
    return [each.code for each in cautions(scene, geom.rules("warsurge"))]
