"""A bot's move: of the spots in reach from which it has a shot, take the one least exposed.

Usage: python safest_spot.py [SCENE MODEL]
"""

import sys

import numpy as np

import geom

MOVE = 5
RANGES = {"short": 12, "long": 24}
STEP = 0.25


def safest_spot(scene: geom.Scene, name: str) -> tuple[tuple[float, float], str, float] | None:
    """Where to go, whom to shoot from there, and how exposed that is."""
    rules, me = geom.rules(scene.game), scene.models[name]
    enemies = [model.id for model in scene.models.values() if model.side != me.side]
    steps = np.arange(-MOVE, MOVE + STEP, STEP)
    offsets = np.array([(x, y) for x in steps for y in steps if np.hypot(x, y) <= MOVE])
    spots = offsets + scene.position(name)[:2]

    # One call rules on every spot against every enemy, both ways.
    found = rules.sight_at(scene, name, spots, others=enemies)
    in_sights = found.visible & (found.distance <= max(RANGES.values())) & found.fits[:, None]
    # An enemy counts 1 if its view is clear, less for each level of cover, and 0 if blocked.
    exposure = (1 - found.incoming.level / (len(rules.levels) - 1)).sum(axis=1)

    # Only the best few need the slower questions.
    for spot in np.argsort(exposure, kind="stable"):
        at, targets = tuple(spots[spot].tolist()), np.compress(in_sights[spot], found.ids).tolist()
        if targets and rules.move(scene, name, [at], allowance=MOVE).legal:
            there = scene.move(name, at=at)
            shots = {target: rules.shot(there, name, target, ranges=RANGES) for target in targets}
            if allowed := [target for target in targets if shots[target].allowed]:
                return at, max(allowed, key=lambda t: shots[t].modifier), float(exposure[spot])
    return None


if __name__ == "__main__":
    table, model = sys.argv[1:] or ("crossroads", "marine")
    if choice := safest_spot(geom.load(table), model):
        (x, y), target, exposure = choice
        print(f"{model} moves to ({x:g}, {y:g}) and shoots {target}; exposure {exposure:.2f}")
    else:
        print(f"{model} has no shot within {MOVE} inches")
