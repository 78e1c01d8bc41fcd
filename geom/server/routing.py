"""Serves plain functions as routes. A function's signature says what it takes.

Before the `/`, it names what it needs: the `service`, `settings`, `workers`, `warm`, `request`
or `editor`; the whole `body` as JSON, or its `content` as bytes; or a part of the path. After the
`/` come the keys of its body, each read as its annotation says.

A plain function runs on a thread and can be stopped. An async one runs on the event loop.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import pydantic
from fastapi import Request, Response

from geom.core import limits
from geom.core.errors import NameTaken, Stopping
from geom.core.lazy import lazy
from geom.core.parsing import Form
from geom.formats.messages import message
from geom.meshes.assets import fenced
from geom.server.json_types import GivenScene
from geom.server.replies import EDITOR, JSON, STARTED, body_of, read_body
from geom.server.service import Service, is_quick
from geom.server.workers import Workers, WorkLane

F = TypeVar("F", bound=Callable[..., Any])

_SHORT = 1000  # Bytes: about a dozen questions.


@dataclass
class Endpoint:
    method: str
    path: str
    work: Callable[..., Any]
    gives: Any
    """The type of its reply."""
    example: object = None
    kind: str = JSON
    takes: Any = None
    """The type of a body that it reads for itself."""
    takes_kind: str = JSON
    query: dict[str, str] | None = None
    """An example of each parameter that it reads from the query."""
    writes: bool = False
    """Writes to one scene take turns, in that scene's lane."""
    threads: int = 8
    most_bytes: int = limits.BODY_BYTES

    @lazy
    def needs(self) -> list[inspect.Parameter]:
        parameters = inspect.signature(self.work).parameters.values()
        return [each for each in parameters if each.kind is each.POSITIONAL_ONLY]

    @lazy
    def form(self) -> type[Form] | None:
        keys: dict[str, Any] = {
            name: (
                GivenScene if name == "scene" else each.annotation,
                ... if each.default is each.empty else each.default,
            )
            for name, each in inspect.signature(self.work).parameters.items()
            if each not in self.needs
        }
        return pydantic.create_model("Body", __base__=Form, **keys) if keys else None

    @lazy
    def needs_body(self) -> bool:
        fields = self.form.model_fields.values() if self.form else ()
        return bool(self.takes) or any(field.is_required() for field in fields)

    async def serve(self, request: Request) -> Response:
        given = {**request.path_params, **request.app.state.given, "request": request}
        if "id" in given:
            given["editor"] = request.headers.get(EDITOR) or None
        if inspect.iscoroutinefunction(self.work):
            return self._reply(await self._call(given))
        given["content"] = content = await body_of(request, self.most_bytes)
        may_be_quick = self.path == "/ask" and len(content) <= _SHORT and given["warm"].is_set()
        if may_be_quick and is_quick(body := read_body(content)):
            return self._run(given, body)  # A thread would cost more than the work.
        lane = WorkLane(self.method + self.path, self.threads)
        lane = WorkLane(given["id"], is_scene=True) if self.writes else lane
        workers: Workers = given["workers"]
        return await workers.run(request, lane, lambda: self._run(given, self._body(content)))

    def _body(self, content: bytes) -> object:
        is_json = self.takes_kind == JSON and (self.takes or self.form)
        return read_body(content) if is_json and (self.needs_body or content.strip()) else {}

    def _run(self, given: dict[str, Any], body: object) -> Response:
        """With files confined to the assets folder."""
        if self.writes:
            _check_conditions(given["request"], given["service"], given["id"])
        keys = dict(vars(self.form.read(body))) if self.form else {}
        with fenced(given["settings"].assets):
            if "scene" in keys:
                keys["scene"] = given["service"].scene(keys["scene"])
            return self._reply(self._call(given | {"body": body}, **keys))

    def _call(self, given: dict[str, Any], /, **keys: object) -> Any:
        return self.work(*[given[each.name] for each in self.needs], **keys)

    def _reply(self, found: object) -> Response:
        if isinstance(found, Response):
            return found
        return Response(message(found) if isinstance(found, dict) else found, media_type=self.kind)


def _check_conditions(request: Request, service: Service, name: str) -> None:
    """A caller may ask that its write land only on this run's scene, or where there is none."""
    if request.headers.get(STARTED) not in (None, service.started):
        raise Stopping("geom has been started again, so that was not done. Try it once more.")
    if request.headers.get("If-None-Match") == "*" and name in service.store.names()["stored"]:
        raise NameTaken("that scene is stored already.")


class Endpoints(list[Endpoint]):
    def add(self, route: str, gives: Any, example: object = None, **more: Any) -> Callable[[F], F]:
        """A decorator. `route` is a method and a path, and the rest are as in `Endpoint`."""
        method, path = route.split()

        def added(work: F) -> F:
            self.append(Endpoint(method, path, work, gives, example, **more))
            return work

        return added
