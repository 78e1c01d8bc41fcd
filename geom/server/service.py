"""Answers questions and changes stored scenes, free of HTTP."""

import logging
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from geom.core import limits, parsing, stopping
from geom.core.errors import GeomError, inside
from geom.formats.asking import ask
from geom.formats.messages import json_bytes, message
from geom.formats.trusting import load_trusting
from geom.games.registry import known_game
from geom.games.words import QUESTIONS
from geom.scene.editing.patch import PARTS, patched
from geom.scene.scene import Scene, counts_of, packed_scene
from geom.scene.trusted_files import Trusted, with_held
from geom.server.opened import OPENED_ID, Opened
from geom.server.store import Store, Stored

_log = logging.getLogger("geom")
_QUICK = [name for name, question in QUESTIONS.items() if question.is_quick]
_OUR_FAULT = {
    "error": {"code": "internal", "message": "geom failed on this question. Please report it."}
}


class Service:
    def __init__(self, assets: Path | None, opened: Opened | None = None) -> None:
        self.assets = assets
        self.opened = opened
        self.store = Store()
        self.started = secrets.token_hex(8)
        if opened:
            self.store.put(OPENED_ID, opened.scene)

    @property
    def trusted(self) -> Trusted:
        return self.opened.trusted if self.opened else ()

    def state(self, name: str, stored: Stored) -> dict[str, bool]:
        """What an editor may do with it."""
        state = {"can_undo": bool(stored.past), "can_redo": bool(stored.future)}
        if name == OPENED_ID and self.opened and self.opened.path:
            state["is_saved"] = self.opened.is_saved(stored.scene)
        return state

    def summary(self, name: str, stored: Stored) -> dict[str, Any]:
        counts = counts_of(stored.scene)
        return {"id": name, **counts, "revision": stored.revision, **self.state(name, stored)}

    def write(self, name: str, body: object) -> tuple[str, bool]:
        """Also whether the id is new. It may name the files of a zip that it replaces."""
        self.store.check_name(name)
        if isinstance(body, Mapping) and name in self.store.names()["stored"]:
            body = load_trusting(body, with_held(self.trusted, self.store.get(name).scene))
        scene = body if isinstance(body, Scene) else self.scene(body)
        stored, is_new = self.store.put(name, prepared(scene))
        return message(self.summary(name, stored)), is_new

    def patch(self, name: str, body: object) -> str:
        changes = parsing.keyed(body, (*PARTS, "revision"))
        with inside("revision"):
            expected = parsing.count(changes.pop("revision")) if "revision" in changes else None
        old, new = self.store.step(name, lambda old: self._patched(old, changes), expected)
        moved, followed = _moved(old.scene, new.scene), _followed(old.scene, new.scene)
        return message(self.summary(name, new) | {"moved": moved, "followed": followed})

    def _patched(self, old: Stored, changes: object) -> Stored:
        new = patched(old.scene, changes, self.trusted)
        if new.game != old.scene.game:
            with inside("scene", "game"):
                new = new._with(game=known_game(new.game))
        return old.followed_by(prepared(new))

    def scene(self, given: object) -> Scene:
        """A name is never a path: only a mapping reaches the loader."""
        if isinstance(given, Mapping):
            return load_trusting(given, self.trusted)
        with inside("scene"):
            return self.store.get(parsing.text(given)).scene


def is_quick(body: object) -> bool:
    """Whether it only asks about pairs, in a scene that is already here."""
    match body:
        case {"scene": str(), "questions": list(questions)}:
            return all(isinstance(q, dict) and _is_quick(q) for q in questions)
    return False


def _is_quick(question: dict[str, Any]) -> bool:
    """A `place` may move a piece, which builds the scene's trees again."""
    return question.get("ask") in _QUICK and "place" not in map(str.lower, question)


def answers(scene: Scene, given: object) -> str:
    """As a JSON list."""
    with inside("questions"):
        questions = parsing.listed(given, '[{"ask": "sight", ...}]')
        limits.check(len(questions), limits.QUESTIONS, "questions", "Ask fewer at once.")
    size, texts = 0, []
    for question in questions:
        stopping.check()
        texts.append(_answer(scene, question, size))
        size += len(texts[-1])
    return f"[{','.join(texts)}]"


def _answer(scene: Scene, question: Any, size_so_far: int) -> str:
    try:
        limits.check(size_so_far, limits.ANSWER_BYTES, "bytes of answers", "Ask fewer at once.")
        return json_bytes(ask(scene, question)).decode()
    except GeomError as error:
        return message(error.to_dict())
    except Exception:
        _log.exception("a question failed")
        return message(_OUR_FAULT)


def prepared(scene: Scene) -> Scene:
    """With its trees built and its models stood, so that no quick question has to wait for that.
    This is the last point at which a write can be stopped."""
    _ = packed_scene(scene).bodies
    stopping.check()
    return scene


def _moved(old: Scene, new: Scene) -> dict[str, Any]:
    """How each model stands that was changed, or that the terrain carried, raised or sank."""
    before, after = packed_scene(old), packed_scene(new)
    was, now, moved = before.bodies["at"].tolist(), after.bodies["at"].tolist(), {}
    for model, at in zip(after.models, now, strict=True):
        seat = before.seats.get(model.id)
        if seat is None or before.models[seat].form is not model.form or was[seat] != at:
            moved[model.id] = standing(new, model.id)
    return moved


def standing(scene: Scene, model: str) -> dict[str, Any]:
    try:
        return ask(scene, {"ask": "stand", "source": model})
    except GeomError as error:  # The scene's game is not installed, or has no such rule.
        return {"at": scene.position(model)} | error.to_dict()


def _followed(old: Scene, new: Scene) -> dict[str, Any]:
    """Where each piece now is that has moved or turned, if it rests on another or used to."""
    before, after = packed_scene(old).terrain, packed_scene(new).terrain
    followed = {}
    for piece in () if after is before else after.pieces:
        was = before.by_id.get(piece.id)
        has_moved = not was or (was.at, was.rotation) != (piece.at, piece.rotation)
        if has_moved and (piece.rests_on or (was and was.rests_on)):
            where = {"at": piece.at, "rotation": piece.rotation, "rests_on": piece.rests_on}
            followed[piece.id] = where
    return followed
