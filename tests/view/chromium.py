"""Headless Chromium, driven over its debugging pipe with a real pointer and real keys."""

import base64
import io
import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image

FLAGS = [
    "--headless", "--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic",
    "--no-first-run", "--disable-background-networking", "--disable-component-update",
    "--disable-sync", "--window-size=1000,700", "--remote-debugging-pipe",
]  # fmt: skip
PIPES = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
DRAWN = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
READY = """new Promise((done, fail) => {
  setTimeout(() => fail(new Error("the page never drew its table")), 60000);
  setInterval(() => document.getElementById("trouble") || done(), 20);
})"""


@contextmanager
def browser(folder):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium or os.name != "posix":
        pytest.skip("needs Chromium, and a POSIX shell")
    flags = [*FLAGS, *["--no-sandbox"] * (os.geteuid() == 0), f"--user-data-dir={folder}"]
    command = ["sh", "-c", PIPES, "sh", chromium, *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Tab(process)
        finally:
            process.terminate()


class Tab:
    def __init__(self, process):
        self._process, self._unread, self._session = process, b"", {}
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", **target, flatten=True)
        self._call("Page.enable")

    def open(self, path):
        self._send("Page.navigate", url=path.as_uri())
        while self._receive().get("method") != "Page.loadEventFired":
            pass
        self.value(READY)

    def value(self, script):
        reply = self._call(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def drag(self, start, end):
        """A click, if they are the same."""
        for kind, (x, y) in ("Pressed", start), ("Moved", end), ("Released", end):
            button = {"button": "left", "clickCount": 1}
            self._call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **button)

    def press(self, key, code):
        for kind in "rawKeyDown", "keyUp":
            self._call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code)

    def picture(self):
        """(rows, columns, 3): the canvas, with its labels."""
        self.value(DRAWN)
        png = base64.b64decode(self._call("Page.captureScreenshot")["data"])
        width = self.value("document.querySelector('canvas').clientWidth")
        return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))[:, :width].astype(int)

    def _call(self, method, **params):
        self._send(method, **params)
        while "id" not in (reply := self._receive()):
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def _send(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()

    def _receive(self):
        while b"\0" not in self._unread:
            more = self._process.stdout.read1()
            assert more, "Chromium has stopped"
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)
