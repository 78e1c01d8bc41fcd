"""Finds a game's class: ours, or another package's, by the `geom.games` entry point."""

import dataclasses
import functools
import pkgutil
import typing
from collections.abc import Mapping
from contextlib import suppress

import pydantic

from geom.core import parsing
from geom.core.errors import BadFile, BadValue, UnknownName, inside, quote, suggest
from geom.games.words import QUESTIONS
from geom.questions.question import Question

if typing.TYPE_CHECKING:
    from geom.games.rules import Rules

_OURS = {
    "warzone-eternal": "geom.games.warzone_eternal.rules:WarzoneEternal",
    "warzone": "geom.games.warzone.rules:Warzone",
    "eternal-war": "geom.games.eternal_war.rules:EternalWar",
    "warsurge": "geom.games.warsurge.rules:Warsurge",
    "warfighter": "geom.games.warfighter.rules:Warfighter",
}
OUR_GAMES = tuple(_OURS)


def rules(game: str, /, **options: object) -> "Rules":
    """The rules of a game. Keyword options are house rules.

    >>> rules("warzone-eternal", models_block=False).levels
    ('clear', 'light', 'heavy', 'blocked')
    """
    return rules_with(game, options)


def rules_with(game: object, options: Mapping[str, object]) -> "Rules":
    """`game` is a name, or rules. The options replace just those of its own that they name."""
    if not options and isinstance(game, str) and game in _OURS:
        return _usual(game)
    from geom.games.rules import Rules

    with inside("game"):
        if isinstance(game, type) and issubclass(game, Rules):
            raise BadValue(f"{game.__name__} is a class. Give its rules: {game.__name__}().")
        usual = game if isinstance(game, Rules) else _usual(known_game(game))
    if not options:
        return usual
    with inside("options"):
        form = options_of(usual).read(options)
    return dataclasses.replace(usual, **{key: vars(form)[key] for key in form.model_fields_set})


def options_of(game: "Rules") -> type[parsing.Form]:
    adapter: type = type(game)
    return _options(adapter)


def name_of(game: "Rules") -> str:
    """The name that its class is registered under, or else its title."""
    place = f"{type(game).__module__}:{type(game).__qualname__}"
    return next((name for name, each in games().items() if each == place), game.title)


def known_game(game: object) -> str:
    """A game's name in its one spelling."""
    try:
        _place(name := parsing.folded(game))
    except KeyError:
        raise UnknownName(f"there is no game {quote(game)}. {suggest(game, games())}") from None
    return name


def games() -> dict[str, str]:
    """Each installed game's name, and the import path of its class."""
    from importlib.metadata import entry_points

    others = {parsing.folded(entry.name): entry.value for entry in entry_points(group="geom.games")}
    return _OURS | {name: place for name, place in others.items() if name not in _OURS}


def our_adapters() -> list[type["Rules"]]:
    return list(map(_adapter, _OURS))


def questions() -> dict[str, Question]:
    """Those of every installed game that loads."""
    theirs: dict[str, Question] = {}
    for name in sorted(games().keys() - _OURS):
        with suppress(BadFile):
            theirs |= _adapter(name)._own_questions
    return QUESTIONS | theirs | QUESTIONS


@functools.cache
def _place(name: str) -> str:
    """Kept, since listing the entry points takes milliseconds."""
    return _OURS.get(name) or games()[name]


@functools.cache
def _usual(name: str) -> "Rules":
    return _adapter(name)()


@functools.cache
def _adapter(name: str) -> type["Rules"]:
    try:
        adapter: type[Rules] = pkgutil.resolve_name(_place(name))
    except Exception as error:  # Importing another package can raise anything.
        problem = f"the game {quote(name)} does not load: {quote(repr(error), 300)}"
        raise BadFile(f"{problem}. Mend or uninstall the package that adds it.") from error
    return adapter


@functools.cache
def _options(adapter: type["Rules"]) -> type[parsing.Form]:
    hints = typing.get_type_hints(adapter, include_extras=True)
    helps = {"models_block": "Other models block sight.", **adapter.words.options}
    fields: dict[str, typing.Any] = {
        f.name: (hints[f.name], pydantic.Field(f.default, description=helps.get(f.name)))
        for f in dataclasses.fields(adapter)
    }
    return pydantic.create_model(f"{adapter.__name__}Options", __base__=parsing.Form, **fields)
