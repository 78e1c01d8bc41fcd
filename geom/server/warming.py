"""Has every kernel compiled, or read from the cache, before a game needs it."""

from contextlib import suppress
from typing import Any

from geom.core.errors import GeomError
from geom.formats.asking import ask
from geom.formats.scene_file import bundled, load
from geom.games.registry import OUR_GAMES, rules
from geom.games.words import QUESTIONS
from geom.measure.footing import misplacings
from geom.meshes.primitives import box
from geom.rays.plate_search import find_plates
from geom.rays.shapes import Shape
from geom.rays.shells import is_room
from geom.referee.referee import Referee
from geom.scene.scene import packed_scene

_WOOD = {"kind": "woods", "area": {"outline": [[0, -3], [5, -3], [5, 3], [0, 3]], "height": 4}}
_CORNERS: dict[str, Any] = {
    "terrain": [
        {"id": "wall", "box": [0.5, 8, 1], "at": [15, 10]},
        {"id": "tower", "box": [4, 4, 9], "at": [15, 20]},
        {"id": "wood", "at": [30, 10], **_WOOD},
        {"id": "thicket", "at": [32, 10], **_WOOD},
    ],
    "models": [
        {"id": "guard", "at": [14.25, 10], "base": 1, "facing": 0},
        {"id": "raider", "at": [15.75, 10], "base": 1, "facing": 180},
        {"id": "truck", "at": [10, 20], "tags": ["fire-points"]},
        {"id": "hider", "at": [20, 20]},
        {"id": "lookout", "at": [15, 20]},
        {"id": "scout", "at": [40, 10]},
        {"id": "drone", "at": [40, 20, 1], "tags": ["airborne"]},
    ],
}
_RARE: tuple[dict[str, Any], ...] = (
    {"ask": "melee", "source": "guard", "target": "raider", "game": "warzone"},
    {"ask": "sight", "source": "truck", "target": "hider", "game": "warsurge"},
    {"ask": "shot", "source": "truck", "target": "hider", "weapon": ["projected"]},
    {"ask": "stand", "source": "lookout"},
    {"ask": "stand", "source": "drone", "game": "eternal-war"},
    {"ask": "route", "source": "hider", "target": "tower", "allowance": 6},
    {"ask": "reach", "source": "drone", "allowance": 1, "game": "warsurge"},
)
"""Questions that need a kernel which no question's example does."""


def warm_up() -> None:
    scene = load(bundled()["crossroads"])
    for name, question in QUESTIONS.items():
        if question.example is None:
            continue
        for game in OUR_GAMES:
            with suppress(GeomError):  # Not every game has a rule for every question.
                ask(scene, {"ask": name, **question.example, "game": game})
    scene = load(_CORNERS)
    for rare in _RARE:
        ask(scene, rare)
    # Facts that another package's game may ask for.
    pair = Referee(rules("warzone"), scene).pair("raider", "scout")
    _ = pair.pieces("woods").source, pair.pieces("woods").cuts_any_line, pair.depth_through("woods")
    _ = pair.pieces("woods").crossing_from_source
    _ = Referee(rules("warzone"), scene).pair([10, 20], [20, 20]).any_part_seen
    find_plates(Shape(box(1, 1, 1)))
    is_room(Shape(box(1, 1, 1)).triangles)
    misplacings(packed_scene(scene), scene.table)
