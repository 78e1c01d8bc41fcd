"""The colours of lettering, pieces and sides, which pictures and diagrams share."""

from typing import NamedTuple

import numpy as np

from geom.scene import game_words
from geom.scene.region import Region
from geom.scene.scene import Scene
from geom.scene.terrain import Terrain

BACKDROP, INK, FAINT_INK = "#161b22", "#f4f1e8", "#b4bcc6"

MAT, GROUND = "#76825a", "#252d2b"
"""The bare tabletop, in a 3D view and on a plan."""
GHOST, GHOST_TREE = "#dcf0ff", "#8fd694"
STAND_IN, STAND_IN_MEANING = "#e6b8d4", "stand-in for a mesh"

STONE, OBJECTIVE = "#a9b0b5", "#f0c05a"


class Theme(NamedTuple):
    backdrop: str
    ink: str
    faint_ink: str
    ground: str


DARK = Theme(BACKDROP, INK, FAINT_INK, GROUND)
LIGHT = Theme("#ffffff", "#161b22", "#49525c", "#eceee6")
THEMES = {"dark": DARK, "light": LIGHT}

_ROAD = "#5f5f61"
_KINDS = {
    "hard": STONE,
    "soft": "#a8814f",
    "building": "#d3bfa2",
    "hill": "#8e9666",
    "ruins": "#978b7b",
    "woods": "#3f6a45",
    "water": "#3f84a8",
    "smoke": "#d9dce0",
} | {kind: marker.colour for kind, marker in game_words.MARKERS.items()}
_HEDGE = "#4d7340"
_SIDES = {
    "blue": "#3f86e8",
    "red": "#c9344f",
    "purple": "#9a62d6",
    "green": "#2bb5a0",
    "pink": "#e88fc0",
    "orange": "#e09a2b",
}
_NO_SIDE = "#c4c4c4"


def is_stand_in(piece: Terrain) -> bool:
    """Whether it is an import's box, in place of a mesh that is missing."""
    return (piece.form.extra or {}).get("stand_in") is True


def of_piece(piece: Terrain) -> str:
    """A soft piece is paving if it has no solid, a hedge if it is long, and otherwise timber."""
    if is_stand_in(piece):
        return STAND_IN
    if own := [trait.colour for trait in piece.form.shaping.values() if trait.colour]:
        return own[0]
    if (piece.form.stairs or piece.form.ramp) and piece.kind == "hill":
        return STONE
    if piece.kind != "soft":
        return _KINDS[piece.kind]
    if not piece.placed:
        return _ROAD
    width, length = np.sort(np.ptp(piece.placed.shape.bounds, axis=0)[:2])
    return _HEDGE if length > 3 * width else _KINDS["soft"]


def of_ghost(piece: Terrain) -> str:
    return GHOST_TREE if piece.kind == "woods" else GHOST


def of_region(scene: Scene, region: Region) -> str:
    is_neutral = region.kind == "objective" and not region.side
    return OBJECTIVE if is_neutral else of_side(scene, region.side)


def of_side(scene: Scene, side: str | None) -> str:
    """Sides take their colours in the order of their first models, and then of their regions.
    One that is named for a colour, such as "red", has that colour."""
    named = [each.side for each in scene.models.values()] + [r.side for r in scene.regions.values()]
    sides = list(dict.fromkeys(filter(None, named)))
    if not side or side not in sides:
        return _NO_SIDE
    if side.lower() in _SIDES:
        return _SIDES[side.lower()]
    taken = set(map(str.lower, sides))
    free = [colour for name, colour in _SIDES.items() if name not in taken] or [_NO_SIDE]
    others = [name for name in sides if name.lower() not in _SIDES]
    return free[others.index(side) % len(free)]
