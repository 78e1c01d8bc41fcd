"""The routes that say what is installed and ready."""

import functools
import threading
from contextlib import suppress

from fastapi import Request

from geom.core.errors import BadFile, GeomError, NoRule
from geom.formats import schemas
from geom.formats.messages import message
from geom.formats.scene_file import load
from geom.games import registry
from geom.games.rules import Rules
from geom.games.words import QUESTIONS
from geom.referee.movement import FORCED, Movement
from geom.rulings.deploy import Deploy
from geom.rulings.melee import Melee
from geom.rulings.template import Effect
from geom.server.json_types import GAMES, HEALTH, Json
from geom.server.routing import Endpoints

routes = Endpoints()


@routes.add("GET /health", HEALTH)
async def health(request: Request, warm: threading.Event, /) -> Json:
    """Whether the kernels are warm. Until they are, answers may take a minute."""
    return {"status": "ok", "warm": warm.is_set(), "version": request.app.version}


@routes.add("GET /games", GAMES)
@functools.cache
def games() -> str:
    """The installed games that load, with their options and the questions that they answer."""
    found = []
    for name in registry.games():
        with suppress(BadFile):
            found.append(_game(name))
    return message({"games": found})


@routes.add("GET /schema", schemas.record(scene=Json, question=Json, answer=Json))
@functools.cache
def schema() -> str:
    """JSON Schema for scenes, questions and answers."""
    return message(schemas.documents())


def _game(name: str) -> Json:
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
        "choices": _choices(rules),
        "usual": {**rules.first_turn._asdict(), "bands": dict(rules.bands)},
    }


def _choices(rules: Rules) -> Json:
    """The names that its questions take, and whether a blow may have reach."""
    effect, melee = rules.class_for(Effect), rules.class_for(Melee)
    return {
        "moving": [each for each in rules.class_for(Movement).manners if each not in FORCED],
        "deploying": rules.class_for(Deploy).manners,
        "templates": dict(effect.named),
        "shot_traits": rules.weapon_traits,
        "template_traits": effect.known_traits,
        "melee_traits": melee.weapon_traits,
        "melee_reach": melee.has_reach,
        **rules.words.choices,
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
