"""Each built-in game's tags, traits, options and questions.

They are apart from the games' folders so that the command can read them without loading Numba.
"""

from collections.abc import Iterable

from geom.games.words import eternal_war, warfighter, warsurge, warzone, warzone_eternal
from geom.questions import of_attacks, of_moves, of_sight
from geom.questions.question import Question


def by_name(things: Iterable[object]) -> dict[str, Question]:
    """The questions among some things."""
    found = (getattr(thing, "question", None) for thing in things)
    return {each.name: each for each in found if isinstance(each, Question)}


OF_EACH_GAME = tuple(
    game.WORDS for game in (warzone_eternal, warzone, eternal_war, warsurge, warfighter)
)
OF_ONE_GAME = by_name(each for words in OF_EACH_GAME for each in words.questions)
QUESTIONS = (
    by_name(each for topic in (of_sight, of_attacks, of_moves) for each in vars(topic).values())
    | OF_ONE_GAME
)
