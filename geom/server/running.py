"""Starts the service, and warms its kernels in the background."""

import os
import socket
import sys
import threading

import uvicorn

from geom.core.errors import BadValue, quote
from geom.formats.asking import ask
from geom.formats.scene_file import bundled, load
from geom.games.rules import QUESTIONS
from geom.server.app import make_app
from geom.server.settings import Settings


def run(settings: Settings) -> None:
    listener, warm = listen(settings), threading.Event()
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    port = listener.getsockname()[1]
    print(f"geom: listening on http://{host}:{port}", file=sys.stderr, flush=True)
    threading.Thread(target=_warm_up, args=(warm,), daemon=True).start()
    app = make_app(settings, warm)
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, lifespan="off", ws="none", proxy_headers=False
    )
    uvicorn.Server(config).run([listener])


def listen(settings: Settings) -> socket.socket:
    try:
        # With the protocol named, asyncio turns off Nagle's delay on each connection.
        found = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, address = found[0]
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
        listener.bind(address)
        listener.listen()
    except (OSError, UnicodeError) as error:
        problem = f"cannot listen on {quote(settings.host)}, port {settings.port} ({error})"
        raise BadValue(f"{problem}. Choose another --port or --host.") from None
    return listener


def _warm_up(warm: threading.Event) -> None:
    scene = load(bundled()["crossroads"])
    for name, question in QUESTIONS.items():
        if question.example is not None:
            ask(scene, {"ask": name, **question.example})
    warm.set()
