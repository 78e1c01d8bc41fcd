"""Starts the service, and warms its kernels in the background."""

import gc
import os
import socket
import sys
import threading
from collections.abc import Callable

import uvicorn

from geom.core.errors import BadValue, quote
from geom.server.app import make_app
from geom.server.links import address, link_for_others
from geom.server.protocol import DecliningUpgrades
from geom.server.settings import Settings
from geom.server.warming import warm_up
from geom.server.workers import Workers

_GRACE = 0.5
"""Seconds for which replies may still be sent, once the server is told to stop."""


def run(settings: Settings, announce: Callable[[Settings], None] | None = None) -> None:
    """Once it listens, `announce` is given the settings with the port and the link filled in."""
    listener, warm = listen(settings), threading.Event()
    port = listener.getsockname()[1]
    settings = settings._replace(port=port, link=link_for_others(settings.host, port))
    if announce:
        announce(settings)
    else:
        print(f"geom: listening on {address(settings.host, port)}", file=sys.stderr, flush=True)
    threading.Thread(target=_warm_up, args=(warm,), daemon=True).start()
    server_for(settings, warm).run([listener])


def server_for(settings: Settings, warm: threading.Event) -> uvicorn.Server:
    workers = Workers()
    config = uvicorn.Config(
        make_app(settings, warm, workers),
        http=DecliningUpgrades,
        log_level="warning",
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=_GRACE,  # type: ignore[arg-type]
    )
    return _Server(config, workers)


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, workers: Workers) -> None:
        super().__init__(config)
        self._workers = workers

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._workers.stop_all()
        await super().shutdown(sockets)


def listen(settings: Settings) -> socket.socket:
    try:
        # With the protocol named, asyncio turns off Nagle's delay on each connection.
        found = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)
        family, kind, protocol, _, where = found[0]
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
        listener.bind(where)
        listener.listen()
    except (OSError, UnicodeError) as error:
        problem = f"cannot listen on {quote(settings.host)}, port {settings.port} ({error})"
        raise BadValue(f"{problem}. Choose another --port or --host.") from None
    return listener


def _warm_up(warm: threading.Event) -> None:
    warm_up()
    gc.collect()
    gc.freeze()  # All that Numba has loaded stays, so later collections need not go through it.
    warm.set()
