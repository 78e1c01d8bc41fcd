"""Stairs, ramps and bridges, walked under each game with inches."""

import numpy as np
import pytest

import geom
from geom.games.check import cautions
from geom.meshes import frames

GAMES = ["warzone-eternal", "warzone", "eternal-war", "warsurge"]
BANKS = [[-1.5, -40], [1.5, -40], [1.5, 40], [-1.5, 40]]
RIVER = {"kind": "water", "traits": ["impassable"], "area": {"outline": BANKS, "height": 0.05}}
BRIDGE = {"bridge": {"path": [[-4, 0], [4, 0]], "parapet": 0.5}}


def house(parapet=0):
    return {"building": {"size": [4, 4], "parapet": parapet}}


def up(key, length, height):
    return {key: {"path": [[-2 - length, 0], [-2, 0]], "height": height}}


WAYS = {  # The pieces, the start and the goal.
    "stairs": ([house(), up("stairs", 3.2, 3)], (-7, 0, 0), (0, 0, 3)),
    "over a parapet": ([house(0.75), up("stairs", 4, 3.75)], (-7, 0, 0), (0, 0, 3)),
    "ramp": ([house(), up("ramp", 3, 3)], (-7, 0, 0), (0, 0, 3)),
    "over a river": ([RIVER, BRIDGE], (-5, 0, 0), (5, 0, 0)),
    "under a bridge": ([BRIDGE], (0, -3, 0), (0, 3, 0)),
}


def turned(pieces, turn, *points):
    start, *rest = (np.array(points) @ frames.rotation(0, 0, turn).T + (12, 12, 0)).tolist()
    frame = {"at": [12, 12], "rotation": turn}
    terrain = [piece | frame | {"id": f"p{i}"} for i, piece in enumerate(pieces)]
    models = [{"id": "a", "at": start, "facing": 0, "unit": "u"}]
    return geom.load({"table": [24, 24], "terrain": terrain, "models": models}), *rest


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("turn", [0, 127])
@pytest.mark.parametrize("way", WAYS)
def test_a_30mm_model_walks_it_with_no_climb_or_penalty(way, turn, game):
    pieces, start, goal = WAYS[way]
    (scene, goal), rules = turned(pieces, turn, start, goal), geom.rules(game)
    jumps = (way, game) == ("over a parapet", "eternal-war")  # Down from it, which takes an action.
    move = rules.move(scene, "a", [goal[:2]], allowance=13, actions=1 + jumps)
    route = rules.route(scene, "a", goal, allowance=13, actions=1 + jumps)
    for ruling in move, route:
        assert ruling.legal
        assert ruling.path[-1] == pytest.approx(goal)
    assert {reason.code for reason in move.reasons} <= {
        "within-allowance",
        "ascent",
        *["jump"] * jumps,
    }
    assert route.cost <= move.cost + 0.01
    reach = rules.reach(scene, "a", allowance=move.cost + 1, actions=1 + jumps, cell=1)
    assert np.linalg.norm(reach.places - goal, axis=1).min() < 0.75
    assert cautions(scene, rules) == []


@pytest.mark.parametrize("game", GAMES)
def test_a_model_may_stop_on_any_step_and_step_off_the_top_sideways(game):
    beside = {"stairs": {"path": [[-2, -3], [1.2, -3]], "height": 3}}
    scene, roof = turned([house(), beside], 0, (-4, -3, 0), (0, 0, 3))
    rules = geom.rules(game)
    for x in np.arange(9.3, 12.9, 0.17):
        assert cautions(scene.move("a", at=[x, 9]), rules) == []
    route = rules.route(scene, "a", roof, allowance=13)
    assert route.legal
    assert "climb" not in {reason.code for reason in route.reasons}


@pytest.mark.parametrize(
    ("piece", "words"),
    [
        (up("stairs", 3, 3), "Make it 3.12 or longer"),
        (up("stairs", 900, 800), "steps is over the limit"),
        (up("ramp", 2, 3), "Make it 3 or longer"),
        (up("bridge", 5, 2), "Make it 6 or longer"),
        (up("ramp", 0, 1), "has no length"),
        ({"bridge": BRIDGE["bridge"] | {"width": 0.5}}, "leaves no deck"),
        ({"stairs": {"path": [[0, 0], [4, 0], [4, 4]], "height": 1}}, "will not do"),
    ],
)
def test_one_that_cannot_be_walked_is_refused(piece, words):
    with pytest.raises(geom.GeomError, match=words):
        geom.load({"terrain": [piece | {"id": "p"}]})
