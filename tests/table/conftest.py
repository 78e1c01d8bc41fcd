"""The service of `geom table`, and pages on it in headless Chromium."""

import threading
from contextlib import contextmanager
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from geom.server import running
from geom.server.opened import Opened
from geom.server.settings import Settings
from tests.browser import chromium  # noqa: F401
from tests.table.laying_out import YARD, Table
from tests.table.playing import Player

WIDE = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PATIENCE = 180_000
"""Milliseconds. The first answer may wait for kernels to compile."""

expect.set_options(timeout=30_000)


class Server:
    """`geom table` on a file, a bundled table or nothing, in this process, where it starts at once.
    With `plain`, it is `geom serve`."""

    def __init__(self, source=None, *, token=None, plain=False, port=0):
        self._source, self._token, self._plain, self.port = source, token, plain, port
        self.start()

    def start(self):
        """Afresh, on the port that it had before."""
        settings = Settings.read("127.0.0.1", self.port, self._token, None, (), ())
        if not self._plain:
            opened = Opened(self._source and str(self._source))
            settings = settings._replace(assets=opened.folder, opened=opened)
        listener, warm = running.listen(settings), threading.Event()
        warm.set()
        self.port, self._server = listener.getsockname()[1], running.server_for(settings, warm)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        self.address = f"http://127.0.0.1:{self.port}/"
        self.link = self.address + (f"#token={quote(self._token)}" if self._token else "")

    def stop(self):
        self._server.should_exit = True
        self._thread.join()


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    """Starts a `Server`, whose uploads go to a temporary folder if it has no file."""
    servers = []

    def start(*arguments, **options):
        servers.append(Server(*arguments, **options))
        return servers[-1]

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield start
        for server in servers:
            server.stop()


@contextmanager
def visiting(browser):
    """Gives a function that opens a link as a new visitor. An uncaught error fails the test."""
    contexts, errors = [], []

    def open_page(link, device=WIDE):
        contexts.append(browser.new_context(**device))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(link)
        page.locator("body[aria-busy=false]").wait_for(timeout=PATIENCE)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def visit(chromium):  # noqa: F811
    with visiting(chromium) as open_page:
        yield open_page


@pytest.fixture(scope="module")
def open_table(serve, chromium):  # noqa: F811
    """One page for a whole module."""
    server = serve()
    with visiting(chromium) as visit:
        table = Table(server, visit(server.link))
        with table.http:
            yield table


@pytest.fixture
def table(open_table):
    open_table.start(YARD)
    return open_table


@pytest.fixture
def player(open_table):
    player = Player(open_table.server, open_table.page)
    with player.http:
        yield player
