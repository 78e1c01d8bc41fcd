import json
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlencode

import httpx
import jsonschema
import pytest

import geom
from geom.cli import main
from geom.core import limits
from geom.formats import schemas
from geom.server.settings import Settings
from geom.server.store import Store
from tests.server.conftest import ORIGIN, serving, wait_until_warm
from tests.support import layout, table

SIGHT = {"ask": "sight", "source": "a", "target": "b"}
WALL = {"id": "wall", "box": [0.5, 6, 3], "at": [15, 10]}


def code(response):
    return response.status_code, response.json()["error"]["code"]


def ask(client, scene, *questions):
    return client.post("/ask", json={"scene": scene, "questions": questions}).json()["answers"]


def test_health_comes_to_say_warm(client):
    wait_until_warm(client)
    assert client.get("/health").json()["warm"] is True


def test_answers_are_those_of_geom_ask_and_a_bad_question_fails_alone(client):
    good, bad, odd = ask(client, layout([WALL]), SIGHT, SIGHT | {"target": "bb"}, 7)
    assert good == geom.ask(table([WALL]), SIGHT)
    assert (bad["error"]["code"], odd["error"]["code"]) == ("unknown-id", "bad-value")


@pytest.mark.parametrize(
    ("scene", "question"),
    [
        ("embassy", {"ask": "stand"}),
        ("embassy", {"ask": "places", "region": "street", "cell": 2}),
        ("embassy", {"ask": "reach", "allowance": 2}),
        ("embassy", {"ask": "route", "target": "desk", "allowance": 6}),
        ("embassy", {"ask": "move", "path": ["front-door", {"jump": [18, 10]}], "allowance": 6}),
        ("patrol", {"ask": "stand"}),
        ("patrol", {"ask": "places", "cell": 4}),
        ("patrol", {"ask": "reach", "allowance": 1}),
        ("patrol", {"ask": "route", "target": "village", "allowance": 1}),
    ],
)
def test_questions_about_the_ground_and_their_answers_match_the_schemas(client, scene, question):
    question = question | {"source": "sentry" if scene == "embassy" else "sergeant"}
    (answer,) = ask(client, scene, question)
    assert answer == geom.ask(geom.load(scene), question)
    schema = schemas.answer_to(question["ask"])
    jsonschema.validate(question, schemas.question())
    jsonschema.validate(answer, schema | {"additionalProperties": False})


def test_a_name_is_a_bundled_table_or_a_stored_scene_and_never_a_path(client, assets):
    assert (
        ask(client, "crossroads", SIGHT | {"source": "marine", "target": "legionnaire"})[0]["level"]
        == "heavy"
    )
    (file := assets / "scene.json").write_text(json.dumps(layout()))
    assert code(client.post("/ask", json={"scene": str(file), "questions": []})) == (
        404,
        "unknown-scene",
    )
    assert code(client.put("/scenes/Crossroads", json=layout())) == (409, "name-taken")
    assert code(client.patch("/scenes/crossroads", json={})) == (409, "name-taken")


def test_a_scene_is_stored_read_and_forgotten(client):
    assert [client.put("/scenes/kept", json=layout([WALL])).status_code for _ in range(2)] == [
        201,
        200,
    ]
    assert "kept" in client.get("/scenes").json()["stored"]
    assert geom.ask(geom.load(client.get("/scenes/kept").json()), SIGHT)["level"] == "blocked"
    assert client.delete("/scenes/kept").status_code == 200
    assert code(client.get("/scenes/kept")) == (404, "unknown-scene")


def test_a_patch_merges_adds_and_removes_and_keeps_the_order(client):
    door = {
        "id": "hut",
        "wall": {"path": [[30, 0], [30, 9]], "height": 3, "doors": [{"id": "door", "at": [30, 4]}]},
    }
    block = {"id": "block", "mesh": "block.stl", "at": [5, 30]}
    client.put("/scenes/game", json=layout([block, WALL, door]))
    patch = {
        "models": {"a": {"height": 3, "base": None}, "b": {"at": [21, 10]}, "c": {"at": [1, 1]}},
        "terrain": {"block": {"kind": "soft"}, "door": {"open": True}},
        "remove": ["wall"],
    }
    done = client.patch("/scenes/game", json=patch).json()
    assert [done[key] for key in ("id", "terrain", "models", "regions")] == ["game", 2, 3, 0]
    scene = client.get("/scenes/game").json()
    assert scene["models"][0] == {
        "id": "a",
        "side": "red",
        "at": [10, 10],
        "height": 3,
        "base_height": 0.2,
    }
    assert [model["id"] for model in scene["models"]] == ["a", "b", "c"]
    assert scene["terrain"][0] == block | {"mesh": {"file": "block.stl"}, "kind": "soft"}
    assert scene["terrain"][1]["wall"]["doors"][0]["open"] is True


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"new": {"side": "red"}}, "models.new"),
        ({"b": {"base": 30}}, "30mm"),
        ({"b": {"eye": 9}}, "models.b.eye"),
        ({"wall": {"at": [1, 1]}}, "taken"),
    ],
)
def test_a_patch_applies_wholly_or_not_at_all(client, wrong, named):
    client.put("/scenes/whole", json=layout([WALL]))
    before = client.get("/scenes/whole").json()
    response = client.patch("/scenes/whole", json={"models": {"a": {"at": [1, 1]}} | wrong})
    assert (response.status_code, named in response.text) == (422, True)
    assert client.get("/scenes/whole").json() == before


def test_the_store_has_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "STORED_SCENES", 1)
    store = Store(lambda name, stored: None)
    assert [store.put("one", table())[1] for _ in range(2)] == [True, False]
    with pytest.raises(geom.GeomError, match="DELETE"):
        store.put("two", table())


def test_the_matrix_and_a_drawing(client):
    assert client.post("/sight_matrix", json={"scene": layout([WALL])}).json()["level"] == [
        [0, 3],
        [3, 0],
    ]
    drawing = client.post("/svg", json={"scene": layout([WALL]), "question": SIGHT})
    assert (drawing.headers["content-type"], "blocked" in drawing.text) == ("image/svg+xml", True)


BODY = json.dumps({"scene": layout(), "questions": [SIGHT]})


@pytest.mark.parametrize(
    ("method", "kind", "body"),
    [
        ("POST", "application/x-www-form-urlencoded", BODY),
        ("POST", "application/x-www-form-urlencoded", quote(BODY)),
        (
            "POST",
            "application/x-www-form-urlencoded",
            urlencode({"scene": json.dumps(layout()), "questions": json.dumps([SIGHT])}),
        ),
        ("PUT", "application/octet-stream", BODY),
    ],
)
def test_json_is_read_as_tabletop_simulator_sends_it(client, method, kind, body):
    response = client.request(method, "/ask", content=body, headers={"Content-Type": kind})
    assert response.json()["answers"][0]["level"] == "clear"


@pytest.mark.parametrize(
    ("body", "refusal"),
    [
        (b"{", (400, "bad-json")),
        (b"[" * 100_000, (400, "bad-json")),
        (b"\xff\xfe\xfd", (400, "bad-json")),
        (b"[1]", (422, "bad-value")),
        (
            json.dumps({"scene": "crossroads", "questions": [0] * 10_001}).encode(),
            (413, "too-large"),
        ),
        (b" " * (limits.BODY_BYTES + 1), (413, "too-large")),
    ],
    ids=range(6),
)
def test_a_bad_body_is_refused(client, body, refusal):
    assert code(client.post("/ask", content=body)) == refusal


def with_mesh(client, name):
    return client.put(
        "/scenes/meshes", json=layout([{"id": "m", "mesh": {"file": name, "fit": {"height": 2}}}])
    )


@pytest.mark.parametrize("name", ["block.stl", "BLOCK.stl", "inside.gltf"])
def test_meshes_under_the_assets_folder_are_read(client, name):
    assert with_mesh(client, name).is_success


@pytest.mark.parametrize(
    "name",
    [
        "../secret.stl",
        "..\\secret.stl",
        "../absent.stl",
        "C:/secret.stl",
        "outside.gltf",
        "{}/secret.stl",
    ],
)
def test_meshes_outside_it_are_not(client, assets, name):
    assert code(with_mesh(client, name.format(assets.parent))) == (403, "forbidden")


def test_a_link_that_leads_out_is_not_followed(client, assets):
    try:
        (assets / "link.stl").symlink_to(assets.parent / "secret.stl")
    except OSError:
        pytest.skip("this user may not make links, as is usual on Windows")
    assert code(with_mesh(client, "link.stl")) == (403, "forbidden")


def test_only_listed_origins_and_hosts_are_served(client):
    assert code(client.get("/health", headers={"Origin": "https://other.example"})) == (
        403,
        "forbidden",
    )
    assert code(client.get("/health", headers={"Host": "other.example"})) == (403, "forbidden")
    refused = client.post("/ask", content="{", headers={"Origin": ORIGIN})
    assert refused.headers["access-control-allow-origin"] == ORIGIN
    asking = {
        "Origin": ORIGIN,
        "Access-Control-Request-Method": "PATCH",
        "Access-Control-Request-Headers": "content-type",
    }
    assert client.options("/scenes/x", headers=asking).status_code == 200


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"Origin": "https://other.example"}, "--allow-origin"),
        ({"Access-Control-Request-Method": "TRACE"}, "method"),
        ({"Access-Control-Request-Headers": "x-odd"}, "headers"),
    ],
)
def test_a_preflight_is_refused_in_json(client, wrong, words):
    asking = {"Origin": ORIGIN, "Access-Control-Request-Method": "POST"}
    refused = client.options("/ask", headers=asking | wrong)
    assert code(refused) == (403, "forbidden")
    assert words in refused.json()["error"]["message"]


def test_a_token_is_demanded_and_without_assets_no_mesh_is_read():
    with serving("--token", "sesame") as client:
        assert code(client.get("/scenes")) == (401, "no-token")
        assert client.get("/health").is_success
        client.headers["Authorization"] = "Bearer sesame"
        assert client.get("/scenes").is_success
        assert code(with_mesh(client, "pyproject.toml")) == (403, "forbidden")


def test_beyond_loopback_needs_a_token_before_it_listens():
    with pytest.raises(geom.GeomError, match="--token"):
        Settings.read("0.0.0.0", 0, None, None, (), ())
    settings = Settings.read("0.0.0.0", 0, "sesame", None, (), ["den.example"])
    names = ["192.0.2.7:8765", "den.example:8765", "other.example"]
    assert list(map(settings.knows_host, names)) == [True, True, False]


def test_a_port_in_use_is_bad_input(client, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["serve", "--port", str(client.base_url.port)])
    assert "--port" in capsys.readouterr().err


def test_sixteen_clients_see_only_whole_states_while_another_moves_models(client):
    states = [{"a": [10, y], "b": [20 + y / 4, y]} for y in (4, 10, 16, 22)]
    questions = [SIGHT, SIGHT | {"ask": "range"}, SIGHT | {"source": "b", "target": "a"}]
    right = [[geom.ask(table([WALL]), q | {"place": state}) for q in questions] for state in states]
    patches = [{"models": {name: {"at": at} for name, at in state.items()}} for state in states]
    client.put("/scenes/busy", json=layout([WALL]))
    client.patch("/scenes/busy", json=patches[0])
    done = threading.Event()

    def mover():
        for turn in range(10_000):
            if not done.is_set():
                client.patch("/scenes/busy", json=patches[turn % 4]).raise_for_status()

    def asker(_):
        with httpx.Client(
            base_url=client.base_url, timeout=60, trust_env=False, verify=False
        ) as own:
            return [right.index(ask(own, "busy", *questions)) for _ in range(25)]

    with ThreadPoolExecutor(17) as pool:
        moving = pool.submit(mover)
        try:
            seen = {state for states in pool.map(asker, range(16)) for state in states}
        finally:
            done.set()
        moving.result()
    assert len(seen) > 1
