"""`reach`, `route`, `charge`, `move` and `stand`, each checked against the others."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import geom
from geom.core.tolerances import CONTACT
from tests.games.random_moves import (
    MOVERS,
    assert_move_agrees,
    faults_of_reach,
    legal_moves,
    random_table,
)
from tests.games.test_moves import GAMES

TABLES = {
    "random": range(4),
    "bundled": ["crossroads", "embassy", "highlands", "jungle", "old-town", "trenches"],
    "real meshes": ["ruins", "city"],
}


@pytest.fixture(scope="module", params=TABLES)
def trials(request):
    """Scenes of one kind, each with a model to move and an order for it."""
    random, found = np.random.default_rng(0), []
    keys = TABLES[request.param]
    if request.param == "real meshes":
        keys = [request.getfixturevalue("shared") / f"samples/tables/{key}.yaml" for key in keys]
    for key in keys:
        if request.param == "random":
            scene, names = random_table(key), MOVERS
        else:
            scene = geom.load(key)
            names = random.choice(list(scene.models), 30 // len(keys), replace=False).tolist()
        for name in names:
            found.append((scene, name, {"allowance": 5, "actions": int(random.integers(1, 3))}))
    return found


@pytest.fixture(params=GAMES)
def rules(request):
    return geom.rules(request.param)


def test_move_agrees_with_reach_and_route(trials, rules):
    random, count = np.random.default_rng(1), 0
    for scene, name, order in trials:
        reach = rules.reach(scene, name, **order)
        chosen = random.permutation(len(reach.places))[:8]
        for i in chosen:
            move = assert_move_agrees(rules, scene, name, reach.path(i), reach.cost[i], order)
            assert move.path[-1] == pytest.approx(reach.places[i], abs=CONTACT)
        for i in chosen[:2]:
            route = rules.route(scene, name, reach.places[i].tolist(), **order)
            assert route.legal, (name, order, reach.path(i))
            assert_move_agrees(rules, scene, name, route.waypoints, route.cost, order)
            count += 1
    assert count > len(trials)


def test_move_agrees_with_charge(trials, rules):
    order, count = {"allowance": 24, "manner": "charge"}, 0
    for scene, name, _ in trials:
        for target in rules.targets(scene, name).targets[:2]:
            charge = rules.charge(scene, name, target, allowance=24)
            if charge.legal:
                assert_move_agrees(rules, scene, name, charge.waypoints, charge.cost, order)
                count += 1
    assert count >= 3


def test_reach_misses_or_overprices_under_one_legal_move_in_a_hundred(trials, rules):
    random, counts = np.random.default_rng(2), Counter()
    for scene, name, order in trials:
        counts += faults_of_reach(rules, scene, name, order, random, 160)[0]
    assert counts["missed"] + counts["dear"] < 0.01 * counts.total(), counts
    assert counts.total() > 300


def test_splitting_a_path_changes_nothing(trials, rules):
    random = np.random.default_rng(3)
    for scene, name, order in trials:
        if "airborne" in scene.models[name].tags:  # Its legs are level unless they give a height.
            continue
        for path, whole in legal_moves(rules, scene, name, order, random, 10):
            split = []
            for start, end in pairwise(np.array([whole.start[:2], *path])):
                split += [(start + random.uniform() * (end - start)).tolist(), end.tolist()]
            parts = rules.move(scene, name, split, **order)
            assert (parts.legal, parts.actions) == (True, whole.actions), (name, path, split)
            assert parts.cost == pytest.approx(whole.cost, abs=0.02), (name, path, split)
