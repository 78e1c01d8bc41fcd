"""The command that shows a table."""

import signal
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import geom
from geom.cli import printing
from geom.cli.words import SceneName


def show(
    scene: SceneName,
    /,
    *,
    game: Annotated[str | None, Parameter(help="The game to start in.")] = None,
    out: Annotated[
        Path | None, Parameter(help="Save a picture instead: .png, .svg or .html.")
    ] = None,
) -> None:
    """Open a table in a window. Click a model, then another, for the ruling."""
    from geom.view import save_picture
    from geom.view.window.screen import require_screen

    table = geom.load(scene)
    geom.rules(game or table.game)
    if out:
        save_picture(table, out)
        printing.say(f"Saved a picture as {out}")
        return
    require_screen()
    from geom.view.window.viewer import Viewer

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # VTK's loop would keep Ctrl-C waiting.
    Viewer(table, game).run()
