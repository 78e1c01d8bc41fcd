"""Spells new values for text that a person has written, in YAML or in JSON."""

import functools
import json
import re
from typing import Any

from geom.formats.text_tree import Span
from geom.formats.yaml_text import as_yaml

_SAFE_IN_BRACKETS = re.compile(r"[^\s,\[\]{}#:][^\n,\[\]{}#:]*")


class Speller:
    def __init__(self, is_json: bool, encoding: str) -> None:
        self.is_json, self._encoding = is_json, encoding

    def inline(self, value: Any) -> str:
        """On one line."""
        if isinstance(value, list):
            return f"[{', '.join(map(self.inline, value))}]"
        if isinstance(value, dict):
            return f"{{{', '.join(self.pair(key, item) for key, item in value.items())}}}"
        return self._word(value) if isinstance(value, str) else json.dumps(value)

    def pair(self, key: str, value: Any) -> str:
        return f"{self.inline(key)}: {self.inline(value)}"

    def in_quotes_like(self, value: Any, old: str) -> str:
        """Text keeps the kind of quotes that it had, where they can hold it."""
        is_simple = isinstance(value, str) and re.fullmatch(r"[ !#-&(-\[\]-~]*", value)
        return (
            f"{old[0]}{value}{old[0]}"
            if is_simple and old[:1] in ("'", '"')
            else self.inline(value)
        )

    def copy(self, span: Span) -> str:
        """What a span holds, on one line, and with no anchors or aliases."""
        span = span.target or span
        if span.kind == "scalar":
            if span.is_plain and (not span.value or _SAFE_IN_BRACKETS.fullmatch(span.value)):
                return span.value or "null"
            return self._word(span.value)
        parts = ", ".join(
            ": ".join(self.copy(part) for part in (entry.key, entry.value) if part)
            for entry in span.entries
        )
        return f"{{{parts}}}" if span.kind == "mapping" else f"[{parts}]"

    def _word(self, word: str) -> str:
        fits = word.encode(self._encoding, "replace").decode(self._encoding) == word
        if self.is_json:
            return json.dumps(word, ensure_ascii=not (fits and word.isprintable()))
        if fits:
            return _yaml_word(word)
        return '"' + word.encode("unicode_escape").decode().replace('"', r"\"") + '"'


@functools.lru_cache(maxsize=4096)
def _yaml_word(word: str) -> str:
    return as_yaml({"a": [word]}).removeprefix("a: [").removesuffix("]\n")
