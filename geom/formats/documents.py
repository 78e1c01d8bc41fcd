"""YAML and JSON text as plain data, with the line that each value is on."""

import codecs
import functools
import json
import re
from contextlib import suppress
from typing import Any

from ruamel.yaml import YAML, nodes
from ruamel.yaml.error import YAMLError

from geom import limits
from geom.errors import BadFile, Steps, quote
from geom.forms import folded

_AS_TYPED = ("id", "name", "side", "unit", "file")
_TAG = "tag:yaml.org,2002:"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes) -> str:
    """Text in any encoding that an editor on any system is likely to save."""
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    if not marked and 0 in data[:2]:
        marked = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in marked[:1] or ("utf-8-sig", "cp1252"):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding).rstrip("\x1a")
    raise BadFile("this is not text. Save it as UTF-8.")


class _Typed(float):
    """A JSON number whose text is as it was typed, in case it is an id such as 1.10."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


class Document:
    """JSON is tried first, because YAML's reader is slow and stumbles on tabs."""

    def __init__(self, text: str, is_json: bool) -> None:
        self._text = text
        self._values = 0
        try:
            self.data = self._read(is_json)
        except RecursionError:
            raise BadFile("this is nested too deeply, or refers to itself. Flatten it.") from None

    def line(self, steps: Steps) -> int | None:
        """The line of the value that the steps lead to, or of the nearest that holds it."""
        try:
            node = _compose(self._text.replace("\t", " "))
        except BadFile:
            return None
        line = node.start_mark.line if node else 0
        for step in steps:
            if isinstance(node, nodes.MappingNode):
                found = [pair for pair in node.value if folded(pair[0].value) == folded(step)]
            elif isinstance(node, nodes.SequenceNode) and isinstance(step, int):
                found = [(item, item) for item in node.value[step : step + 1]]
            else:
                found = []
            if not found:
                break
            line, node = found[-1][0].start_mark.line, found[-1][1]
        return int(line) + 1

    def _read(self, is_json: bool) -> Any:
        try:
            return json.loads(self._text, object_pairs_hook=_without_repeats, parse_float=_Typed)
        except json.JSONDecodeError as error:
            problem = f"this is not valid JSON: {error.msg.lower()}"
            fault = _at(error.lineno, f"{problem}. {_json_remedy(self._text, error.pos)}")
        except BadFile as error:  # Read as YAML, a repeated key is found again with its line.
            fault, is_json = error, False
        except ValueError:
            raise BadFile("it has a number with thousands of digits. Shorten it.") from None
        if is_json and self._text.strip():
            raise fault
        root = _compose(self._text)
        return root and self._plain(root, as_typed=False, in_extra=False)

    def _plain(self, node: nodes.Node, *, as_typed: bool, in_extra: bool) -> Any:
        self._values += 1  # Aliases can make a short file stand for billions.
        limits.check(self._values, limits.VALUES, "values or more", "Use fewer aliases.")
        if isinstance(node, nodes.SequenceNode):
            return [self._plain(item, as_typed=False, in_extra=in_extra) for item in node.value]
        if isinstance(node, nodes.MappingNode):
            return self._mapping(node, in_extra)
        return _scalar(node, as_typed)

    def _mapping(self, node: nodes.Node, in_extra: bool) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, nodes.ScalarNode):
                raise _at(_line(key), "a key must be a word. Look for a stray bracket.")
            if key.value in own:
                raise _at(_line(key), f"{quote(key.value)} is given twice. Keep one.")
            name = folded(key.value)
            as_typed = name in _AS_TYPED and not in_extra
            item = self._plain(value, as_typed=as_typed, in_extra=in_extra or name == "extra")
            if key.tag != f"{_TAG}merge":
                own[key.value] = item
                continue
            for part in item if isinstance(item, list) else [item]:
                if not isinstance(part, dict):
                    raise _at(_line(key), "<< takes a mapping, or a list of them.")
                merged = part | merged
        return merged | own


def _compose(text: str) -> Any:
    try:
        return YAML(typ="safe", pure=True).compose(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        opened = getattr(error, "context_mark", None)
        remedy = _yaml_remedy(text, problem, opened and opened.line + 1)
        raise _at(mark and mark.line + 1, f"this is not valid YAML: {problem}. {remedy}") from None
    except (AssertionError, ValueError, OverflowError) as error:
        raise BadFile(f"this is not valid YAML: {error}. Mend or remove that.") from None


def _json_remedy(text: str, place: int) -> str:
    before, after = text[:place].rstrip(), text[place:].lstrip()
    if after.startswith(("//", "/*", "#")):
        return "Remove the comment."
    if after.startswith("`"):
        return "Remove the ``` lines."
    if re.match(r",\s*[]}]", before[-1:] + after) or re.match(r",\s*[]}]", after):
        return "Remove the comma before the closing bracket."
    return "Mend it there."


def _yaml_remedy(text: str, problem: str, opened: int | None) -> str:
    if "'\\t'" in problem:
        return "Indent with spaces."
    if "'`'" in problem:
        return "Remove the ``` lines, or put the text in quotes."
    if pasted := re.search(r"(?m)(^ *|:|^ *-)\xa0", text):
        line = text.count("\n", 0, pasted.end()) + 1
        return f"Line {line} has a no-break space. Type a plain one."
    return "Check the brackets and indentation" + (f" from line {opened}." if opened else ".")


def _scalar(node: nodes.Node, as_typed: bool) -> object:
    """Dates are text, and 010 is ten. An id such as 087589 stays as it was typed."""
    text, tag = node.value, str(node.tag).removeprefix(_TAG)
    if tag == "null":
        return None
    if as_typed or tag not in ("bool", "int", "float"):
        return text
    if tag == "bool":
        return text.lower() in ("true", "yes", "on", "y")
    for read in (int, functools.partial(int, base=0), float) if len(text) < 400 else ():
        with suppress(ValueError):
            return read(text)
    return text


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise BadFile("a key is given twice. Keep one.")
    return mapping


def _line(node: nodes.Node) -> int:
    return int(node.start_mark.line) + 1


def _at(line: int | None, problem: str) -> BadFile:
    error = BadFile(problem)
    error.line = line
    return error
