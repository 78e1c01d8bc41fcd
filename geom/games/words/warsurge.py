"""Warsurge's words."""

from typing import TYPE_CHECKING, Any

from geom.core.vocabulary import Words
from geom.questions.arguments import Ranges, UnitId
from geom.questions.question import question

if TYPE_CHECKING:
    from geom.referee.game import Game
    from geom.scene.scene import Scene


@question(
    "geom.games.warsurge.unit_sight",
    example={"source": "marine", "target": "legionnaire", "game": "warsurge"},
)
def ask_unit_sight(
    rules: "Game", scene: "Scene", source: UnitId, target: UnitId, *, ranges: Ranges = None
) -> Any:
    """Which models of a unit may shoot at another, and which may be hit (Warsurge)."""


WORDS = Words(
    tags={
        "leader": "If its unit is split evenly, the others close up on it.",
        "airborne": "It is flying.",
        "immobile": "It makes no move.",
        "fire-points": "Its passengers may attack out of it.",
        "casualty": "It has been slain, and stays until the Attack Phase ends.",
    },
    traits={
        "cover": "Its area is a cover area, if the players agree on those.",
        "rough": "It is Difficult Ground.",
        "dangerous": "It is Dangerous Ground.",
        "impassable": "It is Impassable Ground.",
        "climbable": "It may be scaled, though it is tall.",
    },
    options={
        "advanced": "Casualties are gone at once, as in Advanced games.",
        "cover_areas": "Standing in woods or ruins is cover.",
        "cover_bonuses": "The bonus agreed for some pieces: bunker=2.",
        "nested_fire_points": "A passenger's passengers may attack out.",
        "impassable_to": "By side, unit or model, the kinds and traits that it cannot cross.",
    },
    questions=[ask_unit_sight],
)
