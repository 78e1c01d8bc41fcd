"""How long single questions take from Python, with every field of the answer read."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import geom
from benchmarks.race import best_of, seconds
from geom.scene.editing.patch import patched

GAMES = ("warzone-eternal", "warzone", "eternal-war", "warsurge")
ASKERS = 25
MOVE, SQUAD = 6, 5

_DICE: dict[str, dict[str, Any]] = {"warzone-eternal": {"distance": 3}, "warsurge": {"distance": 3}}


class Latency(NamedTuple):
    question: str
    game: str
    median: float
    slowest: float
    """Seconds."""

    @staticmethod
    def of(question: str, game: str, each: list[float]) -> "Latency":
        return Latency(question, game, float(np.median(each)), max(each))


def every(scene: geom.Scene) -> list[Latency]:
    return [*game_loop(scene), *sorted(latencies(scene)), *whole_table(scene)]


def game_loop(scene: geom.Scene) -> Iterator[Latency]:
    """What a game AI asks, with models blocking, and every core for a batch."""
    game, random = GAMES[0], np.random.default_rng(0)
    rules, names = geom.rules(game), list(scene.models)
    spots = random.uniform(1, np.subtract(scene.table, 1), (2000, 2))
    fifty, pairs = scene.remove(*names[50:]), random.choice(names, (ASKERS, 200, 2)).tolist()

    def timed(question: str, runs: Iterable[Callable[[], object]], calls: int = 1) -> Latency:
        return Latency.of(question, game, [best_of(run, 3) / calls for run in runs])

    def levels(some: list[list[str]]) -> None:
        for source, target in some:
            _ = rules.sight(scene, source, target).level

    def move_and_rule(name: str, at: object) -> None:
        rules.sight_matrix(fifty.move(name, at=at))

    yield timed("one level", (partial(levels, some) for some in pairs), 200)
    moves = zip(names[:ASKERS], spots, strict=False)
    yield timed("a move, then all pairs of 50", (partial(move_and_rule, *move) for move in moves))
    ask = partial(rules.sight_at, scene, positions=spots, others=names[-25:])
    yield timed("sight_at, 2,000 by 25", (partial(ask, name) for name in names[:5]))


def latencies(scene: geom.Scene) -> Iterator[Latency]:
    """Each question from some of the models, at its best of three askings."""
    for game in GAMES:
        rules, bests = geom.rules(game), dict[str, list[float]]()
        for name, table, arguments in _asked(scene, game):
            best = best_of(partial(_read_whole, getattr(rules, name), table, arguments), 3)
            bests.setdefault(name, []).append(best)
        for name, each in bests.items():
            yield Latency.of(name, game, each)


def whole_table(scene: geom.Scene) -> Iterator[Latency]:
    """A viewshed's levels at 0.25 inches from some of the models, and one survey."""
    game, names = GAMES[0], list(scene.models)[:5]
    viewshed = partial(geom.rules(game).viewshed, scene, cell=0.25)

    def levels(name: str) -> object:
        return viewshed(name).level

    yield Latency.of("viewshed", game, [best_of(partial(levels, name), 3) for name in names])
    survey = partial(geom.survey, scene, game=game)
    yield Latency.of("survey", game, [seconds(survey) for _ in range(3)])


def _read_whole(method: Any, scene: geom.Scene, arguments: dict[str, Any]) -> None:
    method(scene, **arguments).to_dict()


def _asked(scene: geom.Scene, game: str) -> Iterator[tuple[str, geom.Scene, dict[str, Any]]]:
    """Each question, with the table to ask it of. A melee's attacker is first put in contact."""
    formed, rules = _in_squads(scene), geom.rules(game)
    for name, arguments in _questions(scene, _DICE.get(game, {})):
        yield name, scene, arguments
        if name == "charge":
            source, pair = arguments["source"], {k: arguments[k] for k in ("source", "target")}
            end = rules.charge(scene, **arguments).path[-1]
            yield "melee", scene.move(source, at=end), pair
            yield "within", scene, {"source": source, "distance": MOVE}
            yield "deploy", formed, {"source": formed.models[source].unit}
            if game == "eternal-war":
                yield "spotting", scene, pair


def _in_squads(scene: geom.Scene) -> geom.Scene:
    """With its models in units of five, and a zone for each side."""
    sides = dict.fromkeys(model.side for model in scene.models.values())
    units = {
        model.id: {"unit": f"{side}-{i // SQUAD}"}
        for side in sides
        for i, model in enumerate(m for m in scene.models.values() if m.side == side)
    }
    width, depth = scene.table
    outline = [[0, 0], [width, 0], [width, depth / 2], [0, depth / 2]]
    zones = [
        {"id": f"zone{i}", "kind": "deployment", "side": side, "outline": outline}
        for i, side in enumerate(sides)
    ]
    return patched(scene, {"models": units}).add(regions=zones)


def _questions(scene: geom.Scene, dice: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Shots are at the enemy nearest to 12 inches off, and charges at the one nearest to 6."""
    random, models = np.random.default_rng(0), list(scene.models.values())
    for seed, model in enumerate(models[:ASKERS]):
        here = np.array(model.at[:2])
        apart = {m.id: np.hypot(*(here - m.at[:2])) for m in models if not model.is_friend(m)}
        far, near = (min(apart, key=lambda name: abs(apart[name] - d)) for d in (12, MOVE))
        bearing = random.uniform(0, 2 * np.pi)
        end = here + MOVE * np.array([np.cos(bearing), np.sin(bearing)])
        path = [np.clip(end, 1, np.subtract(scene.table, 1))]
        shot, blast = {"source": model.id, "target": far}, {"shape": {"blast": 2}}
        yield "template", shot | blast
        yield "scatter", shot | dice | {"seed": seed}
        yield "odds", shot | blast | dice | {"hit_chance": 0.5}
        yield "aim", {"source": model.id, "ranges": {"long": 24}, **blast}
        yield "move", {"source": model.id, "path": path, "allowance": MOVE}
        yield "watch", {"source": far, "target": model.id, "path": path}
        yield "charge", {"source": model.id, "target": near, "allowance": MOVE}
