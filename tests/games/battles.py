"""Seeded tables in the middle of a game: squads in ranks and in melees, among varied terrain."""

import runpy
from pathlib import Path

import numpy as np

import geom
from tests.games.crowded_tables import HOUSE

EXAMPLE = Path(__file__).parents[2] / "examples" / "sixth_game" / "ruined_city.py"
RuinedCity = runpy.run_path(str(EXAMPLE))["RuinedCity"]
GAMES = {
    name: geom.rules(name) for name in ("warzone-eternal", "warzone", "eternal-war", "warsurge")
}
GAMES["ruined-city"] = RuinedCity()

_ODDITIES = [
    *({"tags": [tag]} for tag in ("hidden", "casualty", "sniper", "pinned", "camouflage")),
    *({"tags": [tag]} for tag in ("individual", "panicked", "sense-presence", "forward-observer")),
    {"pose": "prone"},
    {"pose": "crouched"},
    {"size": 5, "height": 2.5},
    {"size": 3, "base": {"oval": [1.2, 0.9]}},
]


def battle(seed, *, oddities=0.3):
    """Red's `r0` to `r11` face blue's `b0` to `b11`, on a table 26 in square."""
    rng = np.random.default_rng(seed)
    terrain = [{"id": "house", "at": [5, 20], "building": HOUSE}]
    for i, kind in enumerate(["hard", "hard", "soft", "hard", "hill"]):
        size = rng.uniform([2, 0.3, 0.6], [5, 1.2, 2.5])
        place = {"at": rng.uniform([3, 3], [24, 15]), "rotation": rng.uniform(0, 360)}
        terrain.append({"id": f"p{i}", "kind": kind, "box": size} | place)
    for kind, more in ("woods", {}), ("ruins", {}), ("smoke", {"level": 3}):
        x, y = rng.uniform(2, 20, 2)
        outline = [[x, y], [x + 4, y], [x + 4, y + 3], [x, y + 3]]
        terrain.append({"id": kind, "kind": kind, "area": {"outline": outline, "height": 3}} | more)
    scene = geom.load({"table": [26, 26], "terrain": terrain})
    for i in range(24):
        side, number = "rb"[i % 2], i // 2
        model = {"id": f"{side}{number}", "side": side, "unit": f"{side}-{number // 4}", "base": 1}
        if rng.random() < oddities:
            model |= _ODDITIES[rng.integers(len(_ODDITIES))]
        mate, foe = f"{side}{number - 1}", f"r{number}"
        beside = foe if side == "b" and number % 5 == 4 else mate if number % 4 else None
        scene = _with_one_more(scene, rng, model, beside, 1 if beside == foe else None)
    return scene


def _with_one_more(scene, rng, model, beside, apart):
    while True:
        at, angle = rng.uniform(2, 24, 2), rng.uniform(0, 2 * np.pi)
        if beside and rng.random() < 0.95:
            way = np.array([np.cos(angle), np.sin(angle)])
            at = scene.position(beside)[:2] + way * (apart or rng.uniform(1.3, 2.8))
        more = scene.add(models=[model | {"at": at, "facing": rng.uniform(0, 360)}])
        if GAMES["warzone"].stand(more, model["id"]).legal:
            return more


def positions_for(scene, name, seed, count):
    """Some at random, on any floor; and some that touch other models."""
    rng = np.random.default_rng(seed)
    places = GAMES["warzone"].places(scene, name, cell=1).places
    others = rng.choice([other for other in scene.models if other != name], count // 3)
    angles = rng.uniform(0, 2 * np.pi, len(others))
    beside = [scene.position(other) for other in others] + np.c_[
        np.cos(angles), np.sin(angles), 0 * angles
    ]
    return np.vstack([rng.choice(places, count - len(others)), beside])
