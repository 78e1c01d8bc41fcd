"""Slow work holds up only its own lane, and work whose caller has gone changes nothing."""

import asyncio
import json
import threading

import pytest

from geom.core import stopping
from geom.server import drawing, scene_routes, service, uploads, workers
from geom.server.app import make_app
from geom.server.opened import Opened
from geom.server.settings import Settings

TEXT = "models: [{id: a, at: [3, 3]}]\n"
TABLE = "/scenes/table"
MOVE = {"models": {"a": {"at": [5, 3]}}}
ASK = {"scene": "table", "questions": [{"ask": "viewshed", "source": "a"}]}


class Call:
    """A request to the app itself, by a caller who can hang up."""

    def __init__(self, app, route, body=""):
        method, path, query = (*route.replace("?", " ").split(), "")[:3]
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        scope = {"type": "http", "method": method, "path": path, "query_string": query.encode()}
        self._said, self._heard = asyncio.Queue(), asyncio.Queue()
        self._said.put_nowait({"type": "http.request", "body": content})
        scope["headers"] = [(b"host", b"localhost")]
        self.task = asyncio.ensure_future(app(scope, self._said.get, self._heard.put))

    def hang_up(self):
        self._said.put_nowait({"type": "http.disconnect"})
        return self

    async def reply(self):
        await self.task
        return self._heard.get_nowait()["status"], self._heard.get_nowait()["body"]

    async def status(self):
        return (await self.reply())[0]


class Stall:
    """Has a function wait, before it runs, until its caller hangs up."""

    def __init__(self, monkeypatch, module, name):
        self._begun, real = threading.Semaphore(0), getattr(module, name)

        def stalled(*arguments):
            stopping.STOP.get().listeners.append((gone := threading.Event()).set)
            self._begun.release()
            assert stopping.STOP.get().is_set or gone.wait(60)
            return real(*arguments)

        monkeypatch.setattr(module, name, stalled)

    async def begun(self):
        assert await asyncio.to_thread(self._begun.acquire, timeout=60)


@pytest.fixture
def anyio_backend():
    return "asyncio"


pytestmark = pytest.mark.anyio


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "mine.yaml").write_text(TEXT)
    return path


@pytest.fixture
def app(path):
    (warm := threading.Event()).set()
    settings = Settings(assets=path.parent, opened=Opened(str(path)))
    return make_app(settings, warm, workers.Workers())


async def hang_up(calls):
    await asyncio.gather(*[call.hang_up().task for call in calls])


@pytest.mark.parametrize(
    ("route", "body", "slow"),
    [
        ("POST /ask", ASK, (scene_routes, "answers")),
        ("POST /marks", ASK | {"questions": [], "question": {}}, (drawing, "put")),
        ("PATCH /scenes/other", MOVE, (service, "patched")),
    ],
)
async def test_a_full_lane_refuses_more_and_holds_up_no_other(app, monkeypatch, route, body, slow):
    assert await Call(app, "PUT /scenes/other", '"table"').status() == 201
    with monkeypatch.context() as slowed:
        stall = Stall(slowed, *slow)
        calls = [Call(app, route, body) for _ in range(workers.MOST_IN_A_LANE)]
        await stall.begun()
        status, refusal = await Call(app, route, body).reply()
        assert (status, json.loads(refusal)["error"]["code"]) == (503, "busy")
        for other in "GET /", "GET /scenes/other", f"POST {TABLE}/save", f"POST {TABLE}/revert":
            assert await Call(app, other).status() == 200
        assert await Call(app, f"PUT {TABLE}", {}).status() == 200
        assert await Call(app, "POST /plan", {"scene": "table"}).status() == 200
        await hang_up([calls.pop()])  # It leaves, though all the lane's threads are still held.
        assert not any(call.task.done() for call in calls)
        await hang_up(calls)
    assert await Call(app, route, body).status() != 503


async def test_only_so_many_scenes_are_written_at_once(app, monkeypatch):
    monkeypatch.setattr(workers, "MOST_SCENE_LANES", 1)
    stall = Stall(monkeypatch, service, "patched")
    slow = Call(app, f"PATCH {TABLE}", MOVE)
    await stall.begun()
    assert await Call(app, "PUT /scenes/other", {}).status() == 503
    await hang_up([slow])
    assert await Call(app, "PUT /scenes/other", {}).status() == 201


@pytest.mark.parametrize(
    ("route", "body", "slow"),
    [
        (f"PUT {TABLE}/file", "table: [9, 9]", (service, "packed_scene")),
        (f"PUT {TABLE}", {}, (service, "packed_scene")),
        (f"PATCH {TABLE}", {"remove": ["a"]}, (service, "packed_scene")),
        (f"POST {TABLE}/undo", "", (service, "packed_scene")),
        (f"POST {TABLE}/revert", "", (service, "packed_scene")),
        ("POST /uploads?name=a.obj", "v 0 0 0\nv 9 0 0\nv 0 9 9\nf 1 2 3\n", (uploads, "keep")),
    ],
)
async def test_a_write_changes_nothing_once_its_caller_has_gone(
    app, path, monkeypatch, route, body, slow
):
    await Call(app, f"PATCH {TABLE}", MOVE).task
    path.write_text("table: [20, 20]\n")
    before, stall = await Call(app, f"GET {TABLE}").reply(), Stall(monkeypatch, *slow)
    call = Call(app, route, body)
    await stall.begun()
    await hang_up([call])
    assert await Call(app, f"GET {TABLE}").reply() == before
    assert [*path.parent.iterdir()] == [path]
    assert await Call(app, f"POST {TABLE}/save").status() == 409  # The file's change is unread.
