"""The real `geom table`, and pages on it in headless Chromium."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser import chromium  # noqa: F401

WIDE = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PATIENCE = 180_000
"""Milliseconds. The first answer may wait for kernels to compile."""

expect.set_options(timeout=30_000)


class Server:
    def __init__(self, *arguments, folder):
        self._command, self._folder = [sys.executable, "-m", "geom", *map(str, arguments)], folder
        self.start(port=0)

    def start(self, port=None):
        """By default, on the port that it had before."""
        command = [*self._command, "--port", str(self.port if port is None else port)]
        self._process = subprocess.Popen(
            command,
            cwd=self._folder,
            env=os.environ | {"XDG_DATA_HOME": str(self._folder)},  # For uploads
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        said = ""
        while not (found := re.search(r"http://[\w.]+:(\d+)[^\s,]*", said)):
            line = self._process.stdout.readline()
            assert line, f"geom stopped, saying: {said}"
            said += line
        self.link, self.port = found[0].rstrip("."), int(found[1])

    def stop(self):
        self._process.kill()
        self._process.communicate()


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    """Runs a geom command that serves, such as `serve("table", path, "--no-browser")`."""
    servers = []

    def start(*arguments):
        servers.append(Server(*arguments, folder=tmp_path_factory.mktemp("served")))
        return servers[-1]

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
