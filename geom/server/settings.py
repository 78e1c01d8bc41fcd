"""How the service is started, checked before it listens."""

import functools
import ipaddress
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from geom.core.errors import BadValue, MissingValue, quote

if TYPE_CHECKING:
    from geom.server.opened import Opened


class Settings(NamedTuple):
    host: str = "127.0.0.1"
    port: int = 0
    token: str | None = None
    assets: Path | None = None
    origins: frozenset[str] = frozenset()
    hosts: frozenset[str] = frozenset()
    opened: "Opened | None" = None
    """What `geom table` opened. Without it, nothing is ever written."""
    link: str | None = None
    """The address by which another device on the network reaches the page."""

    @staticmethod
    def read(
        host: str,
        port: int,
        token: str | None,
        assets: Path | None,
        origins: Iterable[str],
        hosts: Iterable[str],
    ) -> "Settings":
        if not 0 <= port < 1 << 16:
            raise BadValue(f"{port} is not a port. Give one from 0 to 65535.", "--port")
        if not token and not is_loopback(host):
            raise MissingValue(
                f"others could reach {quote(host)}. Give --token, or set GEOM_TOKEN."
            )
        if token and not (token.isprintable() and token == token.strip()):
            raise BadValue("no browser could send it. Use letters, digits and marks.", "--token")
        if assets and not os.path.isdir(assets):
            raise BadValue(f"{quote(str(assets), 300)} is not a folder. Name one.", "--assets")
        names = frozenset(filter(None, (host_name(name) for name in (host, *hosts))))
        folder, allowed = assets and assets.resolve(), frozenset(map(_origin, origins))
        return Settings(host, port, token or None, folder, allowed, names)

    def knows_host(self, header: str) -> bool:
        """A page can point its own name at this machine, but not a bare address."""
        name = host_name(header)
        if is_loopback(name) or name in self.hosts:
            return True
        return not is_loopback(self.host) and bool(_address(name))


@functools.lru_cache(maxsize=16)
def host_name(text: str) -> str:
    """A host without its port or brackets, or "" if the text is not a host."""
    try:
        parts = urlsplit(f"//{text}")
    except ValueError:
        return ""
    if _address(text):
        return text
    is_only_host = parts.netloc == text and "@" not in text
    return (parts.hostname or "") if is_only_host else ""


@functools.lru_cache(maxsize=16)
def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _origin(text: str) -> str:
    """An origin as a browser writes it: in lower case, without the default port."""
    scheme, _, rest = text.strip().lower().rstrip("/").partition("://")
    if not host_name(rest) or "*" in rest:
        remedy = "Give one such as https://table.example or http://localhost:30000."
        raise BadValue(f"{quote(text)} is not an origin. {remedy}", "--allow-origin")
    return f"{scheme}://{rest.removesuffix({'http': ':80', 'https': ':443'}.get(scheme, ''))}"
