"""What is installed: the games, and the schemas. Each reply's text is worked out once."""

import functools
from contextlib import suppress
from typing import Any

from geom.core.errors import BadFile, GeomError, NoRule
from geom.formats import schemas
from geom.formats.messages import message
from geom.formats.scene_file import load
from geom.games import registry
from geom.games.rules import Rules
from geom.games.words import QUESTIONS


@functools.cache
def games() -> str:
    """Another package's game is left out if it does not load."""
    found = []
    for name in registry.games():
        with suppress(BadFile):
            found.append(_game(name))
    return message({"games": found})


@functools.cache
def schema() -> str:
    return message(schemas.documents())


def _game(name: str) -> dict[str, Any]:
    rules = registry.rules(name)
    words, own = rules.words, rules._own_questions
    general = [each for each in QUESTIONS if each not in own and _has_rule(rules, each)]
    return {
        "name": name,
        "title": rules.title,
        "levels": rules.levels,
        "measured_in": rules.measured_in,
        "options": registry.options_of(rules).model_json_schema(),
        "questions": [*general, *own],
        "tags": dict(words.tags),
        "traits": {key: getattr(each, "help", each) for key, each in words.traits.items()},
        "markers": {kind: marker.help for kind, marker in words.markers.items()},
    }


def _has_rule(rules: Rules, question: str) -> bool:
    """A game with no rule for a question says so before it reads the arguments. So it is asked
    about nothing, on an empty table."""
    declared = QUESTIONS[question]
    needed = [name for name in declared.arguments if declared.form.model_fields[name].is_required()]
    try:
        getattr(rules, question)(load({}), **dict.fromkeys(needed, "nothing"))
    except GeomError as error:
        return not isinstance(error, NoRule)
    return True
