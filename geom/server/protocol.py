"""HTTP/1.1 that declines an offer to upgrade, and still reads the request's body.

Java's client and `curl --http2` offer HTTP/2 with each request. httptools takes any offer as
accepted, and stops at the end of the headers. So the request is parsed again without the offer.
Uvicorn's h11 needs no such help, but answers 20 to 22% fewer single questions a second.
"""

from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol


class DecliningUpgrades(HttpToolsProtocol):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.parser = _Parser(self)  # type: ignore[assignment]

    @property
    def offers_upgrade(self) -> bool:
        return self.parser.should_upgrade() and any(name == b"upgrade" for name, _ in self.headers)

    def on_headers_complete(self) -> None:
        if not self.offers_upgrade:
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self.offers_upgrade:
            super().on_message_complete()

    def head_without_offer(self) -> bytes:
        version = b"HTTP/" + self.parser.get_http_version().encode()
        first = b" ".join([self.parser.get_method(), self.url, version])
        headers = (b": ".join(header) for header in self.headers if header[0] != b"upgrade")
        return b"\r\n".join([first, *headers, b"", b""])


class _Parser:
    """Stands in for httptools' parser, which is of no more use once it has met an offer."""

    def __init__(self, protocol: DecliningUpgrades) -> None:
        self._protocol = protocol
        self._start()

    def _start(self) -> None:
        self._parser = parser = httptools.HttpRequestParser(self._protocol)
        parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn does.
        self.get_method, self.get_http_version = parser.get_method, parser.get_http_version
        self.should_upgrade, self.should_keep_alive = (
            parser.should_upgrade,
            parser.should_keep_alive,
        )

    def feed_data(self, data: bytes) -> None:
        while True:
            try:
                return self._parser.feed_data(data)
            except httptools.HttpParserUpgrade as offer:
                if not self._protocol.offers_upgrade:
                    raise
                data = self._protocol.head_without_offer() + data[offer.args[0] :]
                self._start()
