"""Random tables and random moves, to check one question about the ground against another."""

import math
from collections import Counter

import numpy as np
import pytest

import geom
from tests.games.crowded_tables import HOUSE

CELL = 0.5
MOVERS = {
    "trooper": {"base": 1},
    "brute": {"base": 1.6, "height": 2.2, "size": 3},
    "rider": {"base": {"oval": [2.4, 1.2]}, "height": 2},
    "car": {"base": {"rect": [3, 1.6]}, "height": 1.5, "size": 4, "propulsion": "wheeled"},
    "walker": {"base": 2, "height": 3, "size": 5, "propulsion": "walker"},
    "flyer": {"base": 1.2, "tags": ["airborne"]},
}


def random_table(seed):
    """A house, a hill, walls, blocks and areas, with each of `MOVERS` and some bystanders."""
    random = np.random.default_rng(seed)

    def somewhere(name, **more):
        return {
            "id": name,
            "at": random.uniform(2, 22, 2),
            "rotation": random.uniform(0, 360),
        } | more

    def patch():
        east, north = random.uniform(1, 2.5, 2)
        corners = [[-east, -north], [east, -north], [east, north], [-east, north]]
        return {"outline": corners, "height": 0}

    terrain = [
        somewhere("house", building=HOUSE),
        somewhere("hill", hill={"size": [9, 7], "height": 1.5, "slope": 30}),
        somewhere("mud", area=patch(), traits=["rough"]),
        somewhere("pit", area=patch(), traits=["impassable"]),
        *(
            somewhere(f"wall{i}", box=random.uniform([2, 0.2, 0.4], [6, 0.6, 2.5]))
            for i in range(4)
        ),
        *(somewhere(f"block{i}", box=random.uniform([1, 1, 0.3], [4, 4, 3])) for i in range(3)),
    ]
    scene, rules = geom.load({"table": [24, 24], "terrain": terrain}), geom.rules("warzone")
    for i, (name, keys) in enumerate(
        [*MOVERS.items(), *((f"m{i}", {"base": 1}) for i in range(6))]
    ):
        while name not in scene.models:
            at, facing = random.uniform(2, 22, 2), random.uniform(0, 360)
            at = [*at, 4] if name == "flyer" and seed % 3 else at
            model = {"id": name, "side": f"s{i % 2}", "unit": f"u{i % 4}", "facing": facing}
            more = scene.add(models=[model | keys | {"at": at}])
            scene = more if rules.stand(more, name).legal else scene
    return scene


def assert_move_agrees(rules, scene, name, waypoints, cost, order):
    """The path is a legal move at that cost, and ends where the model may stand."""
    move, about = rules.move(scene, name, waypoints, **order), (name, waypoints, order)
    assert move.legal, (about, move.reasons)
    assert move.cost == pytest.approx(cost, abs=1e-6), about
    after = scene.remove(*move.rammed) if move.rammed else scene
    stand = rules.stand(after.move(name, at=move.path[-1], facing=move.facing), name)
    assert stand.legal, (about, stand.reasons)
    return move


def legal_moves(rules, scene, name, order, random, tries):
    """Of so many random paths that end on a cell's centre, the legal ones, each with its move."""
    start = np.array(scene.position(name)[:2])
    for _ in range(tries):
        legs = random.integers(1, 4)
        bearings = math.radians(scene.models[name].facing) + random.normal(0, 1.2, legs).cumsum()
        lengths = random.dirichlet(np.ones(legs)) * random.uniform(0.5, order["allowance"])
        steps = np.column_stack([np.cos(bearings), np.sin(bearings)]) * lengths[:, None]
        path = start + steps.cumsum(axis=0) * order.get("actions", 1)
        path[-1] = (np.floor(path[-1] / CELL) + 0.5) * CELL
        move = rules.move(scene, name, path.tolist(), **order)
        if move.legal:
            yield path.tolist(), move


def faults_of_reach(rules, scene, name, order, random, tries):
    """Count the random legal moves that `reach` has, has over 3% too dear, or has missed."""
    reach, counts, examples = rules.reach(scene, name, **order), Counter(), []
    for path, move in legal_moves(rules, scene, name, order, random, tries):
        # On a slope, a long base rests higher or lower as it turns.
        is_there = (np.abs(reach.places - move.path[-1]) <= [1e-6, 1e-6, 0.75]).all(axis=1)
        cost = reach.cost[is_there].min(initial=math.inf)
        kind = "missed" if cost == math.inf else "dear" if cost > 1.03 * move.cost else "found"
        counts[kind] += 1
        examples += [(kind, name, path, move.cost, cost)] * (kind != "found")
    return counts, examples
