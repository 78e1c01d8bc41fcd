"""Plain data as YAML text, with each item of a list of mappings on its own line.

ruamel.yaml defines what is written. It is slow, so it spells each distinct key and word once, and
the brackets and numbers round them are joined here.
"""

import io
import re
import sys
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

_WIDTH = 1 << 20
_CONSTANTS = {None: "null", True: "true", False: "false"}


def as_yaml(data: dict[str, Any]) -> str:
    """Its own keys must be plain words."""
    spelling = _Spelling(data)
    lines = []
    for key, value in data.items():
        if is_listing(value):
            lines += [f"{key}:", *(f"  - {spelling.of(item)}" for item in value)]
        else:
            lines.append(f"{key}: {spelling.of(value)}")
    needs_folding = max(map(len, lines)) > _WIDTH
    return _by_ruamel(data) if needs_folding else "\n".join(lines) + "\n"


def is_listing(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


class _Spelling:
    """Writes any part of the data on one line."""

    def __init__(self, data: dict[str, Any]) -> None:
        keys: set[str] = set()
        words: set[str] = set()
        _gather(data, keys, words)
        entries = _each_inline([{key: 0} for key in keys])
        self._keys = {key: text[1:-2] for key, text in zip(keys, entries, strict=True)}
        self._words = dict(zip(words, _each_inline([*words]), strict=True))

    def of(self, value: Any) -> str:
        if type(value) in (float, int):
            return repr(value)
        if isinstance(value, list):
            return f"[{', '.join(map(self._in_list, value))}]"
        if isinstance(value, dict):
            return f"{{{', '.join([self._keys[k] + self.of(v) for k, v in value.items()])}}}"
        return self._words[value] if isinstance(value, str) else _CONSTANTS[value]

    def _in_list(self, value: Any) -> str:
        """There, a mapping of one key goes without its braces."""
        text = self.of(value)
        return text[1:-1] if isinstance(value, dict) and len(value) == 1 else text


def _gather(value: Any, keys: set[str], words: set[str]) -> None:
    if isinstance(value, str):
        words.add(value)
    elif isinstance(value, dict):
        keys.update(value)
        _gather([*value.values()], keys, words)
    elif isinstance(value, list):
        for item in value:
            _gather(item, keys, words)


def _each_inline(values: list[Any]) -> list[str]:
    lines = _dumped([*map(_inline, values)], sys.maxsize).split("\n")
    return [line.removeprefix("  - ") for line in lines[: len(values)]]


def _by_ruamel(data: dict[str, Any]) -> str:
    inlined = {k: [*map(_inline, v)] if is_listing(v) else _inline(v) for k, v in data.items()}
    return _dumped(inlined, _WIDTH)


def _dumped(data: object, width: int) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.width = width
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(data, text)
    return text.getvalue()


def _inline(value: Any) -> Any:
    if isinstance(value, str) and not re.fullmatch(r"\w[\w ./+-]*", value):
        return DoubleQuotedScalarString(value)
    if isinstance(value, dict):
        flow: Any = CommentedMap({_inline(k): _inline(v) for k, v in value.items()})
    elif isinstance(value, list):
        flow = CommentedSeq(map(_inline, value))
    else:
        return value
    flow.fa.set_flow_style()
    return flow
