"""Random tables on which no model touches anything, and pairs that are mostly part hidden."""

import itertools

import shapely

import geom
from tests.sight import dense

SIDE = 22


def scattered(random, solids, figures=(), count=10):
    """A piece for each solid, and models of every shape. Some are held up in the air."""
    terrain = [
        {
            "id": f"piece{i}",
            "at": random.uniform(5, SIDE - 5, 2),
            "rotation": random.uniform(0, 360),
        }
        | solid
        for i, solid in enumerate(solids)
    ]
    scene = geom.load({"table": [SIDE, SIDE], "terrain": terrain})
    plans = [piece.solid.triangles()[..., :2].reshape(-1, 2) for piece in scene.terrain.values()]
    taken = [shapely.linestrings(plan).convex_hull for plan in plans]
    while len(scene.models) < count:
        name = f"m{len(scene.models)}"
        trial = scene.add(models=[{"id": name} | _model(random, figures)])
        room = shapely.box(*trial.models[name].bounds)
        if not shapely.dwithin(room, taken, 0.05).any():
            scene, taken = trial, [*taken, room]
    return scene


def _model(random, figures):
    z = random.uniform(0, 7) if random.random() < 0.35 else 0
    model = {"at": [*random.uniform(0, SIDE, 2), z], "facing": random.uniform(0, 360)}
    model["pose"] = "crouched" if random.random() < 0.2 else "standing"
    if figures and random.random() < 0.45:
        return model | {"figure": figures[random.integers(len(figures))]}
    size = sorted(random.uniform(0.7, 3, 2).tolist(), reverse=True)
    base = [size[1], {"oval": size}, {"rect": size}][random.integers(3)]
    return model | {"base": base, "height": random.uniform(0.8, 4)}


def telling_pairs(random, scene, count):
    """At most `count` of (source, target, true shares). Few are wholly clear or wholly hidden."""
    table = dense.Table(scene)
    pairs = random.permutation(list(itertools.permutations(scene.models, 2))).tolist()
    kept = (
        p for p in pairs if random.random() < 0.025 or 0.02 < table.shares(*p, 12).hidden < 0.98
    )
    return [(*pair, table.shares(*pair)) for pair in itertools.islice(kept, count)]
