import re
from importlib.resources import files

import pytest

from tests.server.conftest import serving

WEB = files("geom") / "web"


@pytest.fixture(scope="module")
def locked():
    with serving("--token", "sesame") as client:
        yield client


def test_the_page_needs_no_token_and_may_load_nothing_from_elsewhere(locked):
    page = locked.get("/")
    assert page.content == (WEB / "table" / "index.html").read_bytes()
    assert page.headers["Content-Type"].startswith("text/html")
    rules = [rule.split() for rule in page.headers["Content-Security-Policy"].split(";")]
    assert {source for _, *sources in rules for source in sources} == {
        "'none'",
        "'self'",
        "data:",
        "blob:",
    }
    assert ["script-src", "'self'"] in rules
    assert ["frame-ancestors", "'none'"] in rules


def test_every_script_and_style_is_served_with_its_type(locked):
    types = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
    names = [p.relative_to(WEB).as_posix() for p in WEB.rglob("*.*") if p.suffix != ".html"]
    for name in names:
        reply = locked.get(f"/static/{name}")
        assert reply.status_code == 200, name
        assert reply.headers["Content-Type"].startswith(types[name.rpartition(".")[2]])
    linked = re.findall(r'(?:src|href)="/static/([^"]+)"', locked.get("/").text)
    assert linked
    assert set(linked) <= set(names)


@pytest.mark.parametrize(
    "path",
    ["viewer/page.html", "table", "", "table/no.js", "..%2Fweb%2Fviewer/page.js", "%2E%2E/scenes"],
)
def test_nothing_else_is_served(locked, path):
    reply = locked.get(f"/static/{path}")
    assert (reply.status_code, reply.json()["error"]["code"]) == (404, "unknown-name")


def test_data_needs_the_token_even_from_the_servers_own_page(locked):
    own = {"Origin": str(locked.base_url).rstrip("/")}
    assert locked.get("/scenes", headers=own).status_code == 401
    assert locked.post("/plan", json={"scene": "embassy"}, headers=own).status_code == 401
    assert locked.get("/scenes", headers=own | {"Authorization": "Bearer sesame"}).is_success


def test_the_page_is_behind_the_checks_of_host_and_origin(locked):
    port = locked.base_url.port
    renamed = {"Host": f"other.example:{port}", "Origin": f"http://other.example:{port}"}
    assert locked.get("/", headers=renamed).status_code == 403
    for origin in "null", "http://127.0.0.1", f"https://127.0.0.1:{port}":
        assert locked.get("/", headers={"Origin": origin}).status_code == 403
