"""YAML and JSON text as plain data, with the line that each value is on."""

import functools
import itertools
import json
import re
from contextlib import suppress
from typing import Any

from ruamel.yaml.error import YAMLError

from geom.core import limits
from geom.core.collector import collector_paused
from geom.core.errors import BadFile, Steps, TooLarge, quote
from geom.core.parsing import folded
from geom.core.text import UNICODE, decoded
from geom.formats import line_numbers
from geom.formats.yaml_nodes import YamlNode, compose, text_node

_AS_TYPED = ("id", "name", "side", "unit", "file")
_SLASHES = "In a path, write / in place of each backslash."
_TAG = "tag:yaml.org,2002:"
_DECIMAL = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?")
_SPLIT_NUMBER = re.compile(r"[-+]?\d+,\d+[^\d.]*")


def decode(data: bytes) -> str:
    """Text in any encoding that an editor on any system is likely to save."""
    if b"\0" not in data:  # In a short file, the mark with which DOS ends one would look binary.
        data = data.rstrip(b"\x1a")
    try:
        return decoded(data, (*UNICODE, "cp1252")).rstrip("\x1a")
    except UnicodeDecodeError:
        raise BadFile("this is not text. Save it as UTF-8.") from None


class _Typed(float):
    """A JSON number whose text is as it was typed, in case it is an id such as 1.10."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


class Document:
    """JSON is tried first, because YAML's reader is slower and stumbles on tabs."""

    def __init__(self, text: str, is_json: bool) -> None:
        self._text = re.sub(r"\r\n?", "\n", text)
        self._is_yaml = False
        try:
            with collector_paused():  # Collecting adds 0.15 s to 2,000 walls.
                self.data = self._read(is_json)
        except RecursionError:
            raise TooLarge("this is nested too deeply, or refers to itself. Flatten it.") from None

    def line(self, steps: Steps) -> int:
        """The line of the value that the steps lead to, or of the nearest that holds it."""
        if self._is_yaml and (root := compose(self._text)):
            return line_numbers.in_yaml(root, steps)
        return line_numbers.in_json(self._text, steps)

    def _read(self, is_json: bool) -> Any:
        try:
            return json.loads(self._text, object_pairs_hook=_without_repeats, parse_float=_Typed)
        except json.JSONDecodeError as error:
            problem = f"this is not valid JSON: {error.msg.lower()}"
            fault = _error_at(error.lineno, f"{problem}. {_json_remedy(self._text, error)}")
        except BadFile as error:  # Read as YAML, a repeated key is found again with its line.
            fault, is_json = error, False
        except ValueError:
            raise BadFile("it has a number with thousands of digits. Shorten it.") from None
        if is_json and self._text.strip():
            raise fault
        self._is_yaml = True
        if (root := _compose(self._text)) is None:
            return None
        _expanded_size(root, {})
        return self._plain(root, as_typed=False, in_extra=False)

    def _plain(self, node: YamlNode, *, as_typed: bool, in_extra: bool) -> Any:
        if node.id == "scalar":
            return _scalar(node, as_typed)
        if node.id == "mapping":
            return self._mapping(node, in_extra)
        if not in_extra:
            _refuse_decimal_commas(node.value)
        return [self._plain(item, as_typed=False, in_extra=in_extra) for item in node.value]

    def _mapping(self, node: YamlNode, in_extra: bool) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value if in_extra else _rejoined(node.value):
            if key.id != "scalar":
                raise _error_at(_line(key), "a key must be a word. Look for a stray bracket.")
            if key.value in own:
                raise _error_at(_line(key), f"{quote(key.value)} is given twice. Keep one.")
            name = folded(key.value)
            as_typed = name in _AS_TYPED and not in_extra
            item = self._plain(value, as_typed=as_typed, in_extra=in_extra or name == "extra")
            if key.tag != f"{_TAG}merge":
                own[key.value] = item
                continue
            for part in item if isinstance(item, list) else [item]:
                if not isinstance(part, dict):
                    raise _error_at(_line(key), "<< takes a mapping, or a list of them.")
                merged = part | merged
        return merged | own


def _is_split_number(before: YamlNode, after: YamlNode) -> bool:
    """Whether YAML took the comma of a number such as 1,5in for the end of a value."""
    if after.start_mark.index != before.end_mark.index + 1:
        return False
    are_plain = all(node.id == "scalar" and not node.style for node in (before, after))
    return are_plain and bool(_SPLIT_NUMBER.fullmatch(f"{before.value},{after.value}"))


def _rejoined(pairs: list[tuple[Any, Any]]) -> list[tuple[Any, Any]]:
    """To YAML, {height: 1,5in} is a height of 1 and a key with no value."""
    joined: list[tuple[Any, Any]] = []
    for key, value in pairs:
        if joined and value.value == "" and _is_split_number(whole := joined[-1][1], key):
            joined[-1] = joined[-1][0], text_node(f"{whole.value},{key.value}", whole, key)
        else:
            joined.append((key, value))
    return joined


def _refuse_decimal_commas(items: list[Any]) -> None:
    """[1,5,3] is three numbers, but [1,5, 3] may well be two."""
    if len(items) < 3:
        return
    pairs = list(itertools.pairwise(items))
    if not any(after.start_mark.index > before.end_mark.index + 1 for before, after in pairs):
        return
    for before, after in pairs:
        if _is_split_number(before, after):
            a, b = before.value[:20], after.value[:20]
            remedy = f'Write {a}.{b}, or "{a}, {b}" with a space.'
            raise _error_at(_line(before), f"{a},{b} could be one number or two. {remedy}")


def _expanded_size(node: YamlNode, known: dict[int, tuple[int, int]]) -> tuple[int, int]:
    """A node's values and characters with aliases expanded: a short file can hold billions."""
    if node.id == "scalar":
        return 1, len(node.value)
    if id(node) not in known:
        items = node.value if node.id == "sequence" else itertools.chain(*node.value)
        values, letters = 1, 0
        for item in items:
            more_values, more_letters = _expanded_size(item, known)
            values, letters = values + more_values, letters + more_letters
        limits.check(values, limits.VALUES, "values or more", "Use fewer aliases.")
        limits.check(letters, limits.SCENE_BYTES, "bytes or more", "Use fewer aliases.")
        known[id(node)] = values, letters
    return known[id(node)]


def _compose(text: str) -> YamlNode | None:
    rough = text.count(",") + text.count("\n")  # Parsing so many would take minutes.
    limits.check(rough, limits.VALUES, "values and lines", "Save it as JSON.")
    try:
        return compose(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        opened = getattr(error, "context_mark", None)
        remedy = _yaml_remedy(text, problem, opened and opened.line + 1)
        line = mark and mark.line + 1
        raise _error_at(line, f"this is not valid YAML: {problem}. {remedy}") from None
    except (AssertionError, ValueError, OverflowError) as error:
        raise BadFile(f"this is not valid YAML: {error}. Mend or remove that.") from None


def _json_remedy(text: str, error: json.JSONDecodeError) -> str:
    before, after = text[: error.pos].rstrip(), text[error.pos :].lstrip()
    if "escape" in error.msg:
        return _SLASHES
    if after.startswith(("'", "\u201c", "\u201d")):
        return 'Put text in straight double quotes (").'
    if not after or error.msg.startswith("Unterminated"):
        return "The file may be cut off. If not, close the quote or the bracket."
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
    if "escape" in problem:
        return _SLASHES
    if "'`'" in problem:
        return "Remove the ``` lines, or put the text in quotes."
    if pasted := re.search(r"(?m)(^ *|:|^ *-)\xa0", text):
        line = text.count("\n", 0, pasted.end()) + 1
        return f"Line {line} has a no-break space. Type a plain one."
    return "Check the brackets and indentation" + (f" from line {opened}." if opened else ".")


def _scalar(node: YamlNode, as_typed: bool) -> object:
    """Dates are text, and 010 is ten. An id such as 087589 stays as it was typed."""
    text, tag = node.value, str(node.tag).removeprefix(_TAG)
    if tag == "null":
        return None
    if as_typed or tag not in ("bool", "int", "float"):
        return text
    if tag == "bool":
        return text.lower() in ("true", "yes", "on", "y")
    if _DECIMAL.fullmatch(text):
        return float(text) if "." in text else int(text)
    text = re.sub(r"(?i)\.(?=inf|nan)", "", text)
    for read in (int, functools.partial(int, base=0), float) if len(text) < 400 else ():
        with suppress(ValueError):
            return read(text)
    return text


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise BadFile("a key is given twice. Keep one.")
    return mapping


def _line(node: YamlNode) -> int:
    return int(node.start_mark.line) + 1


def _error_at(line: int | None, problem: str) -> BadFile:
    error = BadFile(problem)
    error.line = line
    return error
