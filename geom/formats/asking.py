"""A question as plain data in, an answer as plain data out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from geom.core import parsing
from geom.core.errors import BadValue, MissingValue, UnknownName, inside, no_rule, quote, suggest
from geom.games.registry import rules_with
from geom.games.rules import Rules
from geom.games.words import QUESTIONS
from geom.questions.question import Question, QuestionForm
from geom.rulings.areas import AreaRuling
from geom.scene.scene import Scene, packed_scene

_NO_NAME = Rules, type
"""A `game` that the form, which is JSON's, does not read."""


@dataclass(slots=True)
class Asked:
    """A question with its answer, and the scene and rules that it came to be asked under."""

    declared: Question
    question: QuestionForm
    scene: Scene
    rules: Rules
    answer: Any

    def to_dict(self) -> dict[str, Any]:
        values = vars(self.question)
        requested = [*filter(values.get, self.declared.on_request)]
        fields = values["fields"]
        if self.declared.has_outline and values["floor"] is not None and not values["outline"]:
            raise BadValue("only an outline has a floor. Give outline too, or no floor.", "floor")
        if self.declared.has_outline and values["outline"]:
            return self._with_outline(values["floor"], fields)
        if fields is not None:
            chosen: dict[str, Any] = self.answer._as_plain(self._chosen(fields) + requested)
            return chosen
        answer: dict[str, Any] = self.answer.to_dict()
        answer |= self.answer._as_plain(requested)
        return answer | {name: answer.get(name, []) for name in ("reasons", "warnings")}

    def _with_outline(self, floor: Any, fields: object) -> dict[str, Any]:
        if not isinstance(self.answer, AreaRuling):
            raise no_rule(self.rules.title, "outline")
        chosen = self.answer._summary if fields is None else self._chosen(fields, "outline")
        names = [name for name in chosen if name != "outline"]
        return {"outline": self.answer._geojson(floor), **self.answer._as_plain(names)}

    def _chosen(self, fields: object, *more: str) -> list[str]:
        """The names of the fields, as the answer spells them."""
        if type(fields) is list and all(map(self.answer._fields.__contains__, fields)):
            return fields
        known = (*self.answer._fields, *self.declared.on_request, *more, "reasons", "warnings")
        with inside("fields"):
            listed = [fields] if isinstance(fields, str) else parsing.listed(fields, '["level"]')
            names = [name if name in known else parsing.folded(name, "_") for name in listed]
            for name in names:
                if name not in known:
                    remedy = suggest(name, dict.fromkeys(known))
                    raise UnknownName(f"the answer has no field {quote(name)}. {remedy}")
        return names


def ask(scene: Scene, question: Mapping[str, Any]) -> dict[str, Any]:
    """Answer a question such as `{"ask": "sight", "source": "a", "target": "b"}`.

    Its `game` may be a name, or rules such as `geom.rules` gives.
    """
    return put(scene, question).to_dict()


def put(scene: Scene, data: object) -> Asked:
    packed_scene(scene)
    given = parsing.mapping(data, '{"ask": "sight", "source": "a", "target": "b"}')
    game: object = scene.game
    for key, value in given.items():
        if isinstance(value, _NO_NAME) and parsing.folded(key) == "game":
            game, given = value, {**given, key: None}
    declared = _declared(game, given)
    question = declared.form.read(given)
    values = vars(question)
    rules = rules_with(values["game"] or game, values["options"] or {})
    if values["place"]:
        with inside("place"):
            scene = scene.place(values["place"])
    if declared.limit:
        declared.limit(scene, question)
    said = {}
    for key in question.__pydantic_fields_set__:
        if key in declared.arguments:
            said[key] = values[key]
    return Asked(declared, question, scene, rules, getattr(rules, declared.name)(scene, **said))


def _declared(game: object, given: Mapping[Any, Any]) -> Question:
    head = given if "ask" in given else {parsing.folded(key): value for key, value in given.items()}
    if (name := head.get("ask")) is None:
        raise MissingValue(f'"ask" is missing. Give one of {", ".join(QUESTIONS)}.')
    if isinstance(name, str) and name in QUESTIONS:
        return QUESTIONS[name]
    if (name := parsing.folded(name, "_")) in QUESTIONS:
        return QUESTIONS[name]
    rules = rules_with(head.get("game") or game, {})
    if name not in (own := rules._own_questions):
        remedy = suggest(name, [*QUESTIONS, *own])
        raise UnknownName(f"{rules.title} has no question {quote(name)}. {remedy}", "ask")
    return own[name]
