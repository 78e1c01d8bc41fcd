"""Warfighter's words."""

from typing import TYPE_CHECKING, Annotated, Any

from geom.core.vocabulary import Words
from geom.questions.arguments import (
    Count,
    D20s,
    Flag,
    MaybeCount,
    MaybeName,
    MinRange,
    ModelId,
    Name,
    Names,
    Ranges,
    about,
)
from geom.questions.question import question

if TYPE_CHECKING:
    from geom.referee.game import Game
    from geom.scene.scene import Scene

_KEYWORDS = (
    "front-most", "rear-most", "beyond", "behind", "in-targeted", "front-most-location",
    "beyond-location", "reaction-force", "random",
)  # fmt: skip


@question("geom.games.warfighter.closing")
def ask_closing(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    target: ModelId,
    *,
    ranges: Ranges,
    min_range: MinRange = 0,
    suppressed: Annotated[Flag, about("The hostile has a Suppress counter.")] = False,
    other_targets: Annotated[Names, about("The other soldiers that it targets.")] = None,
    roll: Annotated[MaybeCount, about("In a Holding Action: the die.")] = None,
) -> Any:
    """Whether a hostile moves closer to its target (Warfighter)."""


@question("geom.games.warfighter.placement")
def ask_placement(
    rules: "Game",
    scene: "Scene",
    source: ModelId,
    keyword: Annotated[Name, about(f"One of {', '.join(_KEYWORDS)}.")],
    *,
    target: Annotated[MaybeName, about("The soldier that it targets.")] = None,
    offset: Annotated[
        Count, about("How many cards beyond or behind; for reaction-force, turns on alert.")
    ] = 1,
    roll: Annotated[MaybeCount, about("For random: the die.")] = None,
    stays_on: Annotated[D20s, about("For random: the least and most rolls to stay: 4,7.")] = None,
) -> Any:
    """The card on which a hostile is placed (Warfighter)."""


WORDS = Words(
    tags={
        "vehicle": "It cannot be fought hand to hand, and breaches no door.",
        "airborne": "It is an aircraft, for which the same holds.",
        "casualty": "It is down, and takes no more part.",
    },
    options={
        "hostile_side": "The side that no player moves.",
        "obstructed_blocks": "The attacks that an Obstructed card blocks: through, into, out-of.",
        "screened_by": "Each screened model's screens: officer=guard.",
        "entrance_penalties": "Each hostile's penalty to enter its card: gun=2.",
        "mission": "standard, escape, holding-action, hold-the-line or shore.",
        "extracting": "The Extraction card is one move from every card.",
        "breached": "The Fortifications whose doors are breached.",
        "no_hand_to_hand": "Those that cannot be fought hand to hand: Structures, Squad Soldiers.",
        "k9_movement": "By handler, the Movement of its K9.",
        "search": "Each hostile's Search values, from range 0 up.",
    },
    questions=[ask_closing, ask_placement],
    choices={"placement": _KEYWORDS},
)
