"""A scene that uses every field of the scene file."""

import trimesh

OUTLINE = [[0, 0], [4, 0], [3, 3]]
WALL = {"path": [[0, 0], [6, 0], [6, 4]], "height": 3, "thickness": "5mm", "doors": [[2, 0]]}
BUILDING = {
    "size": [8, 6],
    "floors": 2,
    "floor_height": 2.5,
    "parapet": 0.5,
    "walls": [{"path": [[0, -3], [0, 3]], "floor": 1}],
    "doors": [{"id": "front", "at": [-2, -3], "open": True, "size": 2, "height": 1.8}],
    "windows": [{"at": [4, 1], "floor": 2, "width": 2, "sill": 1, "open": False}],
    "hatches": [{"at": [2, 0], "length": 2, "rotation": 90}],
}
EXTRA = {
    "id": 7,
    "Odd Key": [1, 2.5, 1e-7, 1e22, None, True, {}, [], {"deep": ["x"]}],
    "texts": ["007", "true", "null", "1e3", "1_000", "2020-01-01", "", " a: b #c\n", "caf\u00e9 "],
    "signs": ["\U0001f3b2", "\x1b", "\u2028", "\x85", "<<", "~", "1.", "0x1F"],
    "<<": {"1": "one"},
    "k" * 200: None,
}


def everything(folder):
    """Its mesh is written in the folder."""
    file = str(folder / "block.stl")
    trimesh.creation.box([25.4, 25.4, 50.8]).export(file)
    mesh = {"file": file, "units": "cm", "up": "-y", "scale": [1, -2, 1], "origin": "file"}
    return {
        "format": 1,
        "name": "Caf\u00e9: 1944",
        "game": "warzone-eternal",
        "table": ["4 ft", 36],
        "extra": EXTRA,
        "terrain": [
            {"id": "wall", "box": [6, "12mm", 1], "at": [18, 12], "rotation": 90, "extra": EXTRA},
            {"id": "silo", "cylinder": {"diameter": 1, "height": 5}, "traits": ["x-Fuel"]},
            {"id": "1e3", "kind": "hill", "prism": {"outline": OUTLINE, "height": 2}, "at": [4, 2]},
            {"id": "tower", "mesh": mesh | {"fit": {"height": 3}}, "at": [26, 24, 1]},
            {"id": "ramp", "mesh": file, "rotation": [10, 20, 30], "traits": {"cover": False}},
            {"id": "yard", "at": [2, 20], "wall": WALL},
            {"id": "depot", "at": [30, 14], "building": BUILDING},
            {"id": "chapel", "at": [12, 30], "ruin": {"outline": OUTLINE, "floors": 3}},
            {"id": "rise", "at": [20, 30], "hill": {"size": [6, 4], "height": 1, "slope": 40}},
            {"id": "mesa", "at": [30, 32], "hill": {"size": [6, 4], "height": 1, "top": [2, 1]}},
            {"id": "fog", "kind": "smoke", "level": 2, "area": {"outline": OUTLINE, "height": 4}},
        ],
        "models": [
            {"id": "087589", "side": "no", "unit": "01", "at": [18, 4], "base": "32mm"},
            {"id": "true", "at": [8, 9, 1], "base": {"oval": [2, 1]}, "facing": 22.5, "size": 3},
            {"id": "null", "at": {"xy": [7, 3], "near": 2}, "base": {"rect": [1, "20mm"]}},
            {"id": "scout", "at": [22, 14], "arc": 90, "height": 2, "eye": 1.7, "base_height": 0},
            {"id": "spy", "at": [1 / 3, 30], "pose": "prone", "tags": ["leader", "x-spy"]},
            {"id": "ogre", "at": [30, 5], "figure": {"file": file, "front": "-x"}, "extra": EXTRA},
        ],
        "regions": [
            {"id": "north", "kind": "deployment", "side": "no", "outline": OUTLINE},
            {"id": "card", "location": 3, "obstructed": True, "outline": OUTLINE, "extra": EXTRA},
            {"id": "near", "location": 1, "outline": [[0, 10], [48, 10], [48, 36], [0, 36]]},
            {
                "id": "far",
                "location": 2,
                "entrance": 1,
                "outline": [[5, 0], [48, 0], [48, 10], [5, 10]],
            },
        ],
    }


def contents(scene):
    """All that a scene says, in a form that compares."""
    groups = scene.terrain, scene.models, scene.regions
    forms = [item.form for group in groups for item in group.values()]
    return scene.name, scene.game, scene.table, scene.extra, forms
