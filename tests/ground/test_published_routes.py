"""Routes round the Moving AI map `arena`, against its published any-angle optima."""

import itertools

import numpy as np

import geom

BASE = 0.04
"""The optima are for a point. Short problems are set on a larger table, so that this is one too."""


def arena(rows, cell):
    """With a box for each run of blocked cells."""
    walls = []
    for y, row in enumerate(rows):
        for is_wall, run in itertools.groupby(enumerate(row), lambda each: each[1] == "T"):
            xs = [x for x, _ in run]
            at, box = [(xs[0] + len(xs) / 2) * cell, (y + 0.5) * cell], [len(xs) * cell, cell, 5]
            walls += [{"id": f"wall-{xs[0]}-{y}", "box": box, "at": at}] * is_wall
    return geom.load({"table": [len(rows[0]) * cell, len(rows) * cell], "terrain": walls})


def spot(rows, cell, x, y):
    """A corner of a cell. Where that is on a wall, the base is moved off it."""
    around = itertools.product((-1, 1), repeat=2)
    free = [(i, j) for i, j in around if rows[int(y + j / 2)][int(x + i / 2)] != "T"]
    return [*(np.sign(np.sum(free, axis=0)) * BASE / 4 + (x * cell, y * cell)).tolist(), 0]


def errors(folder):
    """For each problem, the share by which its route is longer than the optimum."""
    rows, rules = (folder / "arena.map").read_text().splitlines()[4:], geom.rules("warzone-eternal")
    tables = {cell: arena(rows, cell) for cell in (1, 4)}
    for x, y, *goal, best in np.loadtxt(folder / "arena.csv", delimiter=",", skiprows=1).tolist():
        cell = 4 if best < 20 else 1
        scene = tables[cell].add(models=[{"id": "a", "at": spot(rows, cell, x, y), "base": BASE}])
        route = rules.route(scene, "a", spot(rows, cell, *goal), allowance=90)
        assert route.legal, (x, y, goal, route.reasons)
        yield route.length / cell / best - 1


def test_routes_are_within_three_in_a_thousand_of_the_optima(shared):
    found = np.abs(list(errors(shared / "samples" / "paths")))
    assert len(found) == 160
    assert found.max() <= 0.003
