"""Answers questions and changes stored scenes, free of HTTP."""

import logging
import secrets
from collections.abc import Mapping
from contextlib import suppress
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
from geom.server.drafts import Drafts, UnsavedTable
from geom.server.history import Editor, Stored, is_same, last_of
from geom.server.metric import METRIC, rounded_in
from geom.server.opened import OPENED_ID, Opened
from geom.server.source_files import Source
from geom.server.store import Store

_log = logging.getLogger("geom")
_QUICK = [name for name, question in QUESTIONS.items() if question.is_quick]
_OUR_FAULT = {
    "error": {"code": "internal", "message": "geom failed on this question. Please report it."}
}


class Service:
    def __init__(self, assets: Path | None, opened: Opened | None = None, port: int = 0) -> None:
        self.assets = assets
        self.opened = opened
        self.drafts = opened and Drafts(opened, port)
        self.store = Store(self._keep)
        self.started = secrets.token_hex(8)
        self.restored: int | None = None
        """The revision at which a draft came back by itself."""
        if opened and self.drafts:
            self.store.put(OPENED_ID, opened.scene, source=opened.source)
            if (waiting := self.drafts.waiting) and waiting[-1].base == opened.digest:
                with suppress(GeomError):  # It still waits, and a player who asks is told why.
                    self.restored = self.restore(waiting[-1], None).revision
            self.drafts.hold_back()

    @property
    def trusted(self) -> Trusted:
        return self.opened.trusted if self.opened else ()

    def restore(self, draft: UnsavedTable, editor: Editor) -> Stored:
        assert self.drafts
        was = self.drafts.restored(draft)

        def step(old: Stored) -> Stored:
            new = old.followed_by(was.scene, editor, was.source, was.old_ids)
            return new._replace(downloaded=was.downloaded)

        new = self.store.step(OPENED_ID, step)[1]
        if not self.drafts.trouble:
            self.drafts.discard(draft)
        return new

    def _keep(self, name: str, stored: Stored) -> None:
        if name == OPENED_ID and self.drafts:
            self.drafts.keep(stored)

    def state(self, name: str, stored: Stored, editor: Editor = None) -> dict[str, Any]:
        """What an editor may do with it, and how safe its work is."""
        scene, opened = stored.scene, self.opened if name == OPENED_ID else None
        state: dict[str, Any] = {
            "can_undo": bool(last_of(stored.past, editor)),
            "can_redo": bool(last_of(stored.future, editor)),
        }
        if opened and opened.path:
            state["is_saved"] = opened.is_saved(stored)
        if not editor:
            return state
        is_downloaded = is_same(scene, stored.downloaded)
        is_safe = state.get("is_saved") or is_downloaded or is_same(scene, stored.source.scene)
        is_safe = is_safe or not (stored.past or any(counts_of(scene).values()))
        state |= {"started": self.started, "table": stored.table}
        state |= {"is_downloaded": is_downloaded, "is_safe": is_safe}
        if opened and self.drafts:
            state["on_disk"] = opened.path and opened.on_disk()
            if state["on_disk"] in ("changed", "missing"):
                self.drafts.keep(stored, unless_kept=True)
            state["is_restored"] = stored.revision == self.restored and not state.get("is_saved")
            state["draft_trouble"] = self.drafts.trouble
            state["drafts"] = [
                {"id": each.id, "time": each.time, "name": each.scene.get("name")}
                for each in self.drafts.waiting
            ]
        return state

    def summary(self, name: str, stored: Stored, editor: Editor) -> dict[str, Any]:
        state = self.state(name, stored, editor)
        return {"id": name, **counts_of(stored.scene), "revision": stored.revision, **state}

    def trusted_in(self, name: str) -> Trusted:
        """What replaces a scene may name the files of its zip."""
        self.store.check_name(name)
        is_stored = name in self.store.names()["stored"]
        return with_held(self.trusted, self.store.get(name).scene) if is_stored else self.trusted

    def write(
        self, name: str, body: object, editor: Editor = None, content: bytes | None = None
    ) -> tuple[str, bool]:
        """Also whether the id is new. `content` is the file that it came from, if any. A named
        editor starts another table. Any other caller changes the one in the opened file."""
        trusted = self.trusted_in(name)
        if isinstance(body, Mapping):
            body = load_trusting(body, trusted)
        scene = self._ready(name, body if isinstance(body, Scene) else self.scene(body))
        source = Source(content or b"", scene=scene if editor else None)
        has_a_file = name == OPENED_ID and self.opened and self.opened.path
        is_another = editor or (content and not has_a_file)
        stored, is_new = self.store.put(name, scene, editor, source if is_another else None)
        return message(self.summary(name, stored, editor)), is_new

    def patch(self, name: str, body: object, editor: Editor = None) -> str:
        changes = parsing.keyed(body, (*PARTS, "revision"))
        with inside("revision"):
            expected = parsing.count(changes.pop("revision")) if "revision" in changes else None

        def step(old: Stored) -> Stored:
            scene = self._ready(name, self.patched(old, changes, editor))
            names = changes.get("rename", {}).items()
            renamed = {parsing.text(new): parsing.text(was) for was, new in names}
            return old.followed_by(scene, editor, renamed=renamed)

        old, new = self.store.step(name, step, expected)
        moved, followed = _moved(old.scene, new.scene), _followed(old.scene, new.scene)
        return message(self.summary(name, new, editor) | {"moved": moved, "followed": followed})

    def patched(self, old: Stored, changes: Mapping[str, Any], editor: Editor) -> Scene:
        new = patched(old.scene, changes, self.trusted)
        if editor and (unit := old.source.unit) in METRIC:
            renaming = {key: changes[key] for key in ("remove", "rename") if key in changes}
            new = rounded_in(unit, patched(old.scene, renaming), new, self.trusted)
        if new.game != old.scene.game:
            with inside("scene", "game"):
                new = new._with(game=known_game(new.game))
        return new

    def _ready(self, name: str, scene: Scene) -> Scene:
        return prepared(
            self.opened.taking_in(scene) if self.opened and name == OPENED_ID else scene
        )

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
