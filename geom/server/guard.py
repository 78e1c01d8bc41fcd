"""Refuses callers that are not expected, before any route runs.

Tabletop Simulator's form posts need no preflight, so any web page could send them too. The
`Origin` that a browser adds to them is what gives a page away, and `Host` gives away one that has
pointed its own name at this machine. The browser table comes from the host that it asks.
"""

import hmac

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from geom.core.errors import Forbidden, GeomError, NoToken, quote
from geom.server.replies import refusal
from geom.server.settings import Settings
from geom.server.static import is_static


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_http = scope["type"] == "http"
        error = self._objection(Headers(scope=scope), scope["path"]) if is_http else None
        await (refusal(error) if error else self._app)(scope, receive, send)

    def _objection(self, headers: Headers, path: str) -> GeomError | None:
        settings, host, origin = self._settings, headers.get("host", ""), headers.get("origin")
        if not settings.knows_host(host):
            return Forbidden(f"the host {quote(host)} is not listed. Serve with --allow-host.")
        if origin not in (None, f"http://{host.lower()}", *settings.origins):
            return _unlisted(origin)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if not settings.token or path == "/health" or is_static(path):
            return None
        is_bearer, sent = scheme.lower() == "bearer", token.encode("latin-1")
        if is_bearer and hmac.compare_digest(sent, settings.token.encode()):
            return None
        return NoToken("the token is missing or wrong. Send Authorization: Bearer TOKEN.")


class Cors(CORSMiddleware):
    """Refuses a preflight in JSON, like any other request."""

    def preflight_response(self, request_headers: Headers) -> Response:
        response = super().preflight_response(request_headers)
        if response.status_code == 200:
            return response
        if not self.is_allowed_origin(origin := request_headers["origin"]):
            return refusal(_unlisted(origin))
        remedy = "Use only the methods and headers in /openapi.json."
        return refusal(Forbidden(f"{bytes(response.body).decode()}. {remedy}"))


def _unlisted(origin: str | None) -> Forbidden:
    return Forbidden(f"the origin {quote(origin)} is not listed. Serve with --allow-origin.")
