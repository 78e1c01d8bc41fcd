"""A stored scene's changes, as server-sent events.

Each event is the difference from the state that this client was last sent. So nothing queues for a
slow client: it gets several changes as one.
"""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool

from geom.core.errors import UnknownScene
from geom.formats.messages import message
from geom.formats.scene_file import as_mapping
from geom.scene.scene import Scene, form_of
from geom.server.history import Stored
from geom.server.service import Service
from geom.server.workers import Workers

_QUIET = 15
"""Seconds between comments, without which a proxy would close an idle stream."""


async def events(service: Service, workers: Workers, name: str) -> AsyncIterator[str]:
    loop, news, sent = asyncio.get_running_loop(), asyncio.Event(), None
    sent_state = None

    def wake() -> None:
        loop.call_soon_threadsafe(news.set)

    with workers.stop() as stop, service.store.following(name, wake):
        stop.listeners.append(wake)
        while not stop.is_set:
            news.clear()
            try:
                now = service.store.get(name)
            except UnknownScene:
                yield f"event: deleted\ndata: {message({'id': name})}\n\n"
                return
            state = service.state(name, now)
            if sent is None or now.revision != sent.revision or state != sent_state:
                yield await run_in_threadpool(_event, name, sent, now, state, service.assets)
            else:
                yield ":\n\n"
            sent, sent_state = now, state
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), _QUIET)


def _event(
    name: str, sent: Stored | None, now: Stored, state: Mapping[str, bool], assets: Path | None
) -> str:
    if sent and _setting(sent.scene) == _setting(now.scene) and _keeps_order(sent.scene, now.scene):
        kind, data = "change", _changes(sent.scene, now.scene, assets)
    else:
        kind, data = "scene", {"scene": as_mapping(now.scene, assets)}
    text = message({"id": name, "revision": now.revision, **state, **data})
    return f"id: {now.revision}\nevent: {kind}\ndata: {text}\n\n"


def _setting(scene: Scene) -> dict[str, Any]:
    """All but its terrain and models."""
    return {key: value for key, value in form_of(scene) if key not in ("terrain", "models")}


def _keeps_order(old: Scene, new: Scene) -> bool:
    """Whether a client that puts new items last gets the new order. Undo can put one back."""
    lists = (old.terrain, new.terrain), (old.models, new.models)
    return all([n for n in {**was, **now} if n in now] == list(now) for was, now in lists)


def _changes(old: Scene, new: Scene, assets: Path | None) -> dict[str, Any]:
    changes: dict[str, Any] = {"remove": []}
    for key in "terrain", "models":
        before: Mapping[str, Any] = getattr(old, key)
        after: Mapping[str, Any] = getattr(new, key)
        changes["remove"] += [name for name in before if name not in after]
        changes[key] = {
            name: item.form.model_dump(mode="json", exclude_defaults=True, context=assets)
            for name, item in after.items()
            if name not in before or before[name] is not item
        }
    return changes
