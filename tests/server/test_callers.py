"""Callers that offer upgrades, hang up, edit together and follow changes."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

import geom
from geom.formats.scene_file import as_mapping
from tests.server.conftest import started, wait_until_warm
from tests.server.test_service import SIGHT, WALL, code

DUEL = {"models": [{"id": "a", "at": [10, 10]}, {"id": "b", "at": [20, 10]}]}
DECK = {"id": "deck", "box": [8, 8, 0.25], "at": [10, 10, 3]}
OFFER = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n"
SLOW = {"ask": "viewshed", "source": "south", "game": "warzone", "cell": 0.2}
FOR_HOURS = json.dumps({"scene": "crossroads", "questions": [SLOW] * 1000}).encode()


def connected(client):
    return socket.create_connection((client.base_url.host, client.base_url.port), timeout=120)


def head(body, more=""):
    length = "" if "chunked" in more else f"Content-Length: {len(body)}\r\n"
    return f"POST /ask HTTP/1.1\r\nHost: localhost\r\n{more}{length}\r\n".encode()


def read_reply(replies):
    lines = list(iter(lambda: replies.readline().strip(), b""))
    (length,) = (int(line.split()[1]) for line in lines if line.startswith(b"content-length"))
    return json.loads(replies.read(length))


@pytest.mark.parametrize("how", ["together", "apart", "chunked"])
def test_a_request_that_offers_an_upgrade_keeps_its_body(client, how):
    body = json.dumps({"scene": DUEL, "questions": [SIGHT]}).encode()
    chunks = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
    parts = {
        "together": [head(body, OFFER) + body],
        "apart": [head(body, OFFER), body[:9], body[9:]],
        "chunked": [head(body, OFFER + "Transfer-Encoding: chunked\r\n"), chunks],
    }[how]
    with connected(client) as connection, connection.makefile("rb") as replies:
        for _ in range(2):
            for part in parts:
                connection.sendall(part)
                client.get("/health")  # So that the server reads each part by itself.
            assert read_reply(replies)["answers"][0]["level"] == "clear"


def comes_to(server, is_busy):
    process = psutil.Process(server.pid)
    return any((process.cpu_percent(0.2) > 5) == is_busy for _ in range(100))


def test_work_ends_when_its_caller_hangs_up_and_when_the_server_is_stopped():
    with started() as (server, client):
        wait_until_warm(client)
        assert comes_to(server, is_busy=False)
        with connected(client) as connection:
            connection.sendall(head(FOR_HOURS) + FOR_HOURS)
            assert comes_to(server, is_busy=True)
        assert comes_to(server, is_busy=False)

        client.put("/scenes/duel", json=DUEL)
        with connected(client) as connection, client.stream("GET", "/scenes/duel/events"):
            connection.sendall(head(FOR_HOURS) + FOR_HOURS)
            assert comes_to(server, is_busy=True)
            server.terminate()
            server.wait(60)


def test_two_editors_who_name_the_revision_lose_no_change(client):
    client.put("/scenes/shared", json=DUEL)

    def step_north(_):
        with httpx.Client(base_url=client.base_url, trust_env=False, timeout=120) as own:
            steps = 0
            while steps < 10:
                read = own.get("/scenes/shared")
                x, y = read.json()["models"][0]["at"]
                change = {"models": {"a": {"at": [x, y + 1]}}}
                revision = int(read.headers["scene-revision"])
                done = own.patch("/scenes/shared", json=change | {"revision": revision})
                assert done.status_code in (200, 409)
                steps += done.status_code == 200

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(step_north, range(2)))
    assert client.get("/scenes/shared").json()["models"][0]["at"] == [10, 30]


def test_a_stale_patch_changes_nothing_even_after_the_id_is_used_again(client):
    first = client.put("/scenes/stale", json=DUEL).json()["revision"]
    change = {"remove": ["b"], "revision": first}
    assert client.patch("/scenes/stale", json={"revision": first}).json()["revision"] == first + 1
    assert code(client.patch("/scenes/stale", json=change)) == (409, "stale")
    client.delete("/scenes/stale")
    client.put("/scenes/stale", json=DUEL)
    assert code(client.patch("/scenes/stale", json=change)) == (409, "stale")
    assert len(client.get("/scenes/stale").json()["models"]) == 2


def test_a_patch_says_where_models_stand_and_a_drag_keeps_the_floor(client):
    def moved(**change):
        found = client.patch("/scenes/floors", json=change).json()["moved"]
        return {name: (each["at"], each["legal"]) for name, each in found.items()}

    upstairs = {"id": "a", "at": [10, 10, 3.25]}
    client.put("/scenes/floors", json={"terrain": [DECK], "models": [upstairs, DUEL["models"][1]]})
    assert moved(models={"a": {"drag": [12, 11]}}) == {"a": ([12, 11, 3.25], True)}
    assert moved(models={"a": {"at": [12, 11]}}) == {"a": ([12, 11, 0], True)}
    assert moved(models={"a": {"drag": [20.2, 10]}}) == {"a": ([20.2, 10, 0], False)}
    moved(models={"a": {"at": [30, 30, 5], "tags": ["airborne"]}})
    assert moved(models={"a": {"drag": [31, 30]}})["a"][0] == [31, 30, 5]
    assert moved(terrain={"crate": {"box": [3, 3, 1], "at": [20, 10]}}) == {
        "b": ([20, 10, 1], True)
    }
    both = {"models": {"a": {"drag": [1, 1], "at": [1, 1]}}}
    assert code(client.patch("/scenes/floors", json=both)) == (422, "bad-value")


def test_a_follower_can_keep_its_own_copy_of_a_scene(client):
    def next_event():
        said = dict(line.split(": ", 1) for line in iter(lambda: next(lines), "") if line != ":")
        return (said["event"], json.loads(said["data"])) if said else next_event()

    assert code(client.get("/scenes/nothing/events")) == (404, "unknown-scene")
    revision = client.put("/scenes/followed", json=DUEL).json()["revision"]
    with client.stream("GET", "/scenes/followed/events") as stream:
        lines, whole = stream.iter_lines(), as_mapping(geom.load(DUEL), None)
        first = {"id": "followed", "revision": revision, "can_undo": False, "can_redo": False}
        assert next_event() == ("scene", first | {"scene": whole})
        change = {"models": {"a": {"at": [5, 6]}}, "terrain": {"wall": WALL}, "remove": ["b"]}
        client.patch("/scenes/followed", json=change)
        (kind, data), now = next_event(), client.get("/scenes/followed").json()
        assert (kind, data["revision"], data["remove"]) == ("change", revision + 1, ["b"])
        assert [*data["models"].values(), *data["terrain"].values()] == now["models"] + now[
            "terrain"
        ]
        client.put("/scenes/followed", json=DUEL | {"table": [30, 30]})
        assert next_event()[1]["scene"]["table"] == [30, 30]
        client.delete("/scenes/followed")
        assert next_event()[0] == "deleted"


def test_a_long_reply_is_compressed_for_a_caller_who_accepts_that(client):
    body = {
        "scene": "crossroads",
        "questions": [{"ask": "viewshed", "source": "marine", "cell": 1}],
    }
    packed = client.post("/ask", json=body)
    plain = client.post("/ask", json=body, headers={"Accept-Encoding": "identity"})
    assert packed.headers["content-encoding"] == "gzip"
    assert packed.json() == plain.json()
    assert packed.num_bytes_downloaded < plain.num_bytes_downloaded / 4
