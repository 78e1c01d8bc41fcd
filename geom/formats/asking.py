"""A question as plain data in, an answer as plain data out."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from geom.core import parsing
from geom.core.errors import MissingValue, UnknownName, as_word, inside, quote, suggest
from geom.games.registry import rules_with
from geom.games.rules import QUESTIONS, Rules
from geom.referee.question import Question, QuestionForm
from geom.scene.patch import opened
from geom.scene.scene import Scene, packed_scene


class Asked(NamedTuple):
    """A question with its answer, and the scene and rules that it came to be asked under."""

    declared: Question
    question: QuestionForm
    scene: Scene
    rules: Rules
    answer: Any

    def to_dict(self) -> dict[str, Any]:
        requested = [name for name in self.declared.on_request if getattr(self.question, name)]
        if self.question.fields is not None:
            with inside("fields"):
                names = self._chosen_fields()
            chosen: dict[str, Any] = self.answer._as_plain(names + requested)
            return chosen
        answer: dict[str, Any] = self.answer.to_dict()
        answer |= self.answer._as_plain(requested)
        return answer | {name: answer.get(name, []) for name in ("reasons", "warnings")}

    def _chosen_fields(self) -> list[str]:
        given, on_request = self.question.fields, self.declared.on_request
        known = (*self.answer._fields, *on_request, "reasons", "warnings")
        listed = [given] if isinstance(given, str) else parsing.listed(given, '["level"]')
        names = [name if name in known else parsing.folded(name, "_") for name in listed]
        for name in names:
            if name not in known:
                remedy = suggest(name, dict.fromkeys(known))
                raise UnknownName(f"the answer has no field {quote(name)}. {remedy}")
        return names


def ask(scene: Scene, question: Mapping[str, Any]) -> dict[str, Any]:
    """Answer a question such as `{"ask": "sight", "source": "a", "target": "b"}`."""
    return put(scene, question).to_dict()


def put(scene: Scene, data: object) -> Asked:
    packed_scene(scene)
    given = parsing.mapping(data, '{"ask": "sight", "source": "a", "target": "b"}')
    head = given if "ask" in given else {parsing.folded(key): value for key, value in given.items()}
    if (name := head.get("ask")) is None:
        raise MissingValue(f'"ask" is missing. Give one of {", ".join(QUESTIONS)}.')
    if (name := parsing.folded(name, "_")) not in QUESTIONS:
        game = rules_with(head.get("game") or scene.game, {}).title
        remedy = suggest(name, QUESTIONS)
        raise UnknownName(f"{game} has no question {quote(name)}. {remedy}", "ask")
    question = QUESTIONS[name].form.read(given)
    rules = rules_with(question.game or scene.game, question.options or {})
    with inside("place"):
        scene = _placed(scene, question.place or {})
    if limit := QUESTIONS[name].limit:
        limit(scene, question)
    said = question.model_fields_set & QUESTIONS[name].arguments.keys()
    answer = getattr(rules, name)(scene, **{key: getattr(question, key) for key in said})
    return Asked(QUESTIONS[name], question, scene, rules, answer)


def _placed(scene: Scene, places: Mapping[str, Any]) -> Scene:
    for name, place in places.items():
        if isinstance(place, Mapping) and "open" in map(parsing.folded, place):
            scene = opened(scene, name, place)
            continue
        is_position = not isinstance(place, Mapping) or "xy" in map(parsing.folded, place)
        fields = {"at": place} if is_position else place
        with inside(as_word(name)):
            changes = parsing.keyed(fields, ("at", "facing", "pose", "rotation"))
        scene = scene.move(name, **changes)
    return scene
