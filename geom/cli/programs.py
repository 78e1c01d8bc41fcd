"""The commands for other programs: `ask`, `schema` and `serve`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, BinaryIO, Literal

from cyclopts import Parameter

import geom
from geom.cli.words import SceneName
from geom.core import limits
from geom.core.errors import GeomError

_HOST = "The address to listen on. Beyond loopback, give a token."
_TOKEN = "Callers must send it as a bearer token."
_ASSETS = "The one folder whose meshes and heightmaps callers may name."
_ORIGIN = "A web origin that may call it."
_OTHER_HOST = "Another name that it is reached by."


def ask(scene: SceneName, /) -> None:
    """Read one JSON question a line, and answer each at once on a line."""
    from geom.formats.messages import message, read_message

    table = geom.load(scene)
    for line in _lines(sys.stdin.buffer):
        try:
            limits.check(len(line), limits.BODY_BYTES, "bytes or more", "Send less on a line.")
            answer = geom.ask(table, read_message(line))
        except GeomError as error:
            answer = error.to_dict()
        print(message(answer), flush=True)


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """The lines that are not blank. A line that is too long is cut short."""
    while line := (rest := stream.readline(limits.BODY_BYTES + 1)):
        while len(rest) > limits.BODY_BYTES and not rest.endswith(b"\n"):
            rest = stream.readline(limits.BODY_BYTES + 1)
        if line.strip():
            yield line


def schema(what: Literal["scene", "question", "answer"] | None = None, /) -> None:
    """Print JSON Schema for scenes, questions and answers, or for one of them."""
    from geom.formats import schemas

    each = schemas.documents(what)
    print(json.dumps(each[what] if what else each, indent=2))


def serve(
    *,
    port: Annotated[int, Parameter(help="With 0, any that is free.")] = 8765,
    host: Annotated[str, Parameter(help=_HOST)] = "127.0.0.1",
    token: Annotated[str | None, Parameter(env_var="GEOM_TOKEN", help=_TOKEN)] = None,
    assets: Annotated[Path | None, Parameter(help=_ASSETS)] = None,
    allow_origin: Annotated[list[str] | None, Parameter(negative=(), help=_ORIGIN)] = None,
    allow_host: Annotated[list[str] | None, Parameter(negative=(), help=_OTHER_HOST)] = None,
) -> None:
    """Answer questions over HTTP."""
    from geom.server.running import run
    from geom.server.settings import Settings

    run(Settings.read(host, port, token, assets, allow_origin or (), allow_host or ()))
