"""The command that opens the browser table."""

import sys
import threading
import webbrowser
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

from cyclopts import Parameter

if TYPE_CHECKING:
    from geom.server.settings import Settings

_SCENE = "A scene file, which need not exist yet, or a bundled table. By default, an empty table."
_HOST = "The address to listen on. For a phone to join, give 0.0.0.0 and a token."
_TOKEN = "A secret that the link carries."


def table_(
    scene: Annotated[str | None, Parameter(help=_SCENE)] = None,
    /,
    *,
    port: Annotated[int, Parameter(help="With 0, any that is free.")] = 8766,
    host: Annotated[str, Parameter(help=_HOST)] = "127.0.0.1",
    token: Annotated[str | None, Parameter(env_var="GEOM_TOKEN", help=_TOKEN)] = None,
    browser: Annotated[bool, Parameter(help="Whether to open the page.")] = True,
) -> None:
    """Lay out a table in the browser, drag a model, and see the ruling."""
    from geom.server.settings import Settings

    settings = Settings.read(host, port, token, None, (), ())

    from geom.server.opened import Opened
    from geom.server.running import run

    opened = Opened(scene)
    run(settings._replace(assets=opened.folder, opened=opened), lambda now: _announce(now, browser))


def _announce(settings: "Settings", opens_browser: bool) -> None:
    from geom.server.links import EVERYWHERE, address

    fragment = f"#token={quote(settings.token, safe='')}" if settings.token else ""
    here = f"{address(EVERYWHERE.get(settings.host, settings.host), settings.port)}/"
    lines = [f"geom: the table is at {here}{fragment}"]
    if settings.link and settings.link != here:
        lines.append(f"geom: on another device, open {settings.link}{fragment}")
    print(*lines, "geom: press Ctrl-C to stop.", sep="\n", file=sys.stderr, flush=True)
    if opens_browser:  # On a thread, since some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(here + fragment,), daemon=True).start()
