"""A bot's whole decision, its parts, and whole games, with 30 models a side."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import geom
from benchmarks.latency import GAMES
from benchmarks.race import best_of, seconds
from examples.skirmish import CHARGE, RANGES, Skirmish, decide

SQUADS, SQUAD, CHARGERS, SAMPLED, TURNS = 6, 5, 15, 20, 4


def rows(files: list[Path], folder: Path) -> Iterator[tuple[str, str, float]]:
    for file in "old-town", *files:
        scene = armies(geom.load(file))
        for game in GAMES:
            for work, figure in _figures(geom.rules(game), scene):
                yield Path(file).stem, f"{game}: {work}", figure


def armies(table: geom.Scene) -> geom.Scene:
    """In the middle of a game. Squads are strewn over their own half, and face the other."""
    scene, random, (width, depth) = (
        table.remove(*table.models),
        np.random.default_rng(0),
        table.table,
    )
    rules = geom.rules("warzone")
    for squad in range(2 * SQUADS):
        side = squad % 2
        middle = random.uniform((2, 2 + side * depth / 2), (width - 2, (1 + side) * depth / 2 - 2))
        for i in range(SQUAD):
            model = {"id": f"m{squad}-{i}", "side": f"s{side}", "unit": f"u{squad}", "at": middle}
            scene = scene.add(models=[model | {"facing": 90 + 180 * side}])
            places = rules.places(scene, model["id"], cell=1.5).places
            nearest = np.linalg.norm(places - (*middle, 0), axis=1).argmin()
            scene = scene.move(model["id"], at=places[nearest])
    return scene


def _figures(rules: Any, scene: geom.Scene) -> Iterator[tuple[str, float]]:
    """The parts are summed over the leaders of the squads. A decision is the median of theirs."""
    leaders, times = [f"m{squad}-0" for squad in range(2 * SQUADS)], []
    for name in leaders:
        times.append(_parts(rules, scene, name))
    sight, shot, threat, singly = np.sum(times, axis=0)
    yield "shot_at over sight_at", shot / sight
    yield "single charges over threat_at", singly / threat
    decisions = [best_of(partial(_decide, rules, scene, name), 3) for name in leaders]
    yield "a decision, median ms", 1e3 * float(np.median(decisions))
    yield "decisions a second", len(decisions) / sum(decisions)
    yield (
        f"games of {TURNS} turns a second",
        1 / seconds(lambda: Skirmish(scene, rules).play(TURNS)),
    )


def _decide(rules: Any, scene: geom.Scene, name: str) -> object:
    """On a new scene, as after any move, so that only the terrain's caches are warm."""
    return decide(rules, scene.move(name, pose="standing"), name, threads=1)


def _parts(rules: Any, scene: geom.Scene, name: str) -> list[float]:
    """Seconds over its reach: for sight and shots with every enemy, and for charges by the nearest.
    The single charges are timed at a sample of the places, and read only `legal`."""
    places, side = rules.reach(scene, name, allowance=6).places, scene.models[name].side
    if not len(places):
        return [0.0] * 4
    enemies = [m for m in rules.within(scene, name, 200).partly if scene.models[m].side != side]
    sample, near = np.random.default_rng(0).choice(places, SAMPLED), enemies[:CHARGERS]

    def singly() -> object:
        each = (scene.move(name, at=at) for at in sample)
        return [rules.charge(s, m, name, allowance=CHARGE).legal for s in each for m in near]

    given = scene, name, places
    runs = [
        partial(rules.sight_at, *given, others=enemies, threads=1),
        partial(rules.shot_at, *given, others=enemies, ranges=RANGES, threads=1),
        partial(rules.threat_at, *given, others=near, allowance=CHARGE, threads=1),
    ]
    return [*(best_of(run, 2) for run in runs), seconds(singly) * len(places) / SAMPLED]
