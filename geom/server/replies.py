"""Reads the bodies of requests, and builds responses."""

from typing import Any
from urllib.parse import parse_qsl, unquote_plus

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from geom.core import limits
from geom.core.errors import BadJson, GeomError, printable
from geom.formats.messages import message, read_message

JSON = "application/json"
REVISION = "Scene-Revision"
EDITOR, STARTED = "Geom-Editor", "Geom-Started"

STATUS = {
    "bad-json": 400,
    "no-token": 401,
    "forbidden": 403,
    "unknown-scene": 404,
    "name-taken": 409,
    "store-full": 409,
    "stale": 409,
    "changed-on-disk": 409,
    "too-large": 413,
    "busy": 503,
    "stopping": 503,
}
"""Any other refusal is 422."""


def reply(text: str, status: int = 200) -> Response:
    return Response(text, status, media_type=JSON)


def refusal(error: GeomError, status: int | None = None) -> Response:
    """An editor says where the problem is in its own words, so it gets the two apart as well."""
    apart = {"problem": printable(error.problem), "path": error.steps} if error.steps else {}
    body = {
        "error": error.to_dict()["error"] | apart | ({"line": error.line} if error.line else {})
    }
    response = reply(message(body), status or STATUS.get(error.code, 422))
    if error.code == "no-token":
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


async def body_of(
    request: Request, most: int = limits.BODY_BYTES, remedy: str = "Send less at once."
) -> bytes:
    promised = request.headers.get("content-length", "")
    limits.check(float(promised) if promised.isdecimal() else 0, most, "bytes", remedy)
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            limits.check(len(body), most, "bytes", remedy)
    except ClientDisconnect:
        raise BadJson("the body was cut off. Send it again.") from None
    return bytes(body)


def read_body(body: bytes) -> Any:
    """JSON under any content type. Tabletop Simulator's `post` may percent-encode it, or send a
    table of strings as a form."""
    if body[:3].upper() == b"%7B":
        return read_message(unquote_plus(body.decode("latin-1")).encode())
    if body[:1].isalpha() and b"=" in body[:40]:
        fields = parse_qsl(body.decode("latin-1"))
        return {
            key: read_message(text.encode()) if text[0] in "[{" else text for key, text in fields
        }
    return read_message(body)
