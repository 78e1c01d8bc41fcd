"""Tables that the benchmark makes for itself, from plain to finely sculpted."""

from pathlib import Path

import numpy as np
import trimesh

import geom

SIDE = 36


def generated(folder: Path) -> list[geom.Scene]:
    return [_table("crates", 40, None, folder), _table("boulders", 24, 5, folder)]


def _table(name: str, pieces: int, detail: int | None, folder: Path) -> geom.Scene:
    """Boxes, or else distinct rough boulders of 20 x 4**detail triangles, and 100 models."""
    random = np.random.default_rng(pieces)
    terrain = []
    for i in range(pieces):
        size = random.uniform([2, 0.3, 1], [5, 4, 5])
        solid: dict[str, object] = {"box": size.tolist()}
        if detail is not None:
            rock = trimesh.creation.icosphere(detail)
            rock.vertices *= size / 2 * random.uniform(0.98, 1.02, (len(rock.vertices), 1))
            rock.export(file := folder / f"{name}{i}.stl")
            solid = {"mesh": {"file": str(file), "units": "in"}}
        place = {"at": random.uniform(2, SIDE - 2, 2), "rotation": random.uniform(0, 360)}
        terrain.append({"id": f"piece{i}", **solid, **place})
    scene = geom.load({"name": name, "table": [SIDE, SIDE], "terrain": terrain})
    while (count := len(scene.models)) < 100:
        at = random.uniform(1, SIDE - 1, 2)
        if not scene.near(at, within=0.7):
            scene = scene.add(models=[{"id": f"m{count}", "side": str(count % 2), "at": at}])
    return scene
