"""YAML and JSON text as plain data, with the line that each value is on."""

import functools
import itertools
import json
import re
import warnings
from contextlib import suppress
from typing import Any

from ruamel.yaml import YAML, nodes
from ruamel.yaml.error import YAMLError

from geom.core import limits
from geom.core.errors import BadFile, Steps, TooLarge, quote
from geom.core.parsing import folded
from geom.core.text import UNICODE, decoded
from geom.formats import line_numbers

_AS_TYPED = ("id", "name", "side", "unit", "file")
_SLASHES = "In a path, write / in place of each backslash."
_TAG = "tag:yaml.org,2002:"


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
    """JSON is tried first, because YAML's reader is slow and stumbles on tabs."""

    def __init__(self, text: str, is_json: bool) -> None:
        self._text = re.sub(r"\r\n?", "\n", text)
        self._root: nodes.Node | None = None
        try:
            self.data = self._read(is_json)
        except RecursionError:
            raise TooLarge("this is nested too deeply, or refers to itself. Flatten it.") from None

    def line(self, steps: Steps) -> int:
        """The line of the value that the steps lead to, or of the nearest that holds it."""
        if self._root:
            return line_numbers.in_yaml(self._root, steps)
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
        self._root = _compose(self._text)
        if self._root is None:
            return None
        _expanded_size(self._root, {})
        return self._plain(self._root, as_typed=False, in_extra=False)

    def _plain(self, node: nodes.Node, *, as_typed: bool, in_extra: bool) -> Any:
        if isinstance(node, nodes.SequenceNode):
            if not in_extra:
                _refuse_decimal_commas(node.value)
            return [self._plain(item, as_typed=False, in_extra=in_extra) for item in node.value]
        if isinstance(node, nodes.MappingNode):
            return self._mapping(node, in_extra)
        return _scalar(node, as_typed)

    def _mapping(self, node: nodes.Node, in_extra: bool) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value if in_extra else _rejoined(node.value):
            if not isinstance(key, nodes.ScalarNode):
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


def _is_split_number(before: nodes.Node, after: nodes.Node) -> bool:
    """Whether YAML took the comma of a number such as 1,5in for the end of a value."""
    are_plain = all(isinstance(n, nodes.ScalarNode) and not n.style for n in (before, after))
    if not are_plain or after.start_mark.index != before.end_mark.index + 1:
        return False
    return bool(re.fullmatch(r"[-+]?\d+,\d+[^\d.]*", f"{before.value},{after.value}"))


def _rejoined(pairs: list[tuple[Any, Any]]) -> list[tuple[Any, Any]]:
    """To YAML, {height: 1,5in} is a height of 1 and a key with no value."""
    joined: list[tuple[Any, Any]] = []
    for key, value in pairs:
        if joined and value.value == "" and _is_split_number(whole := joined[-1][1], key):
            text = f"{whole.value},{key.value}"
            number = nodes.ScalarNode(f"{_TAG}str", text, whole.start_mark, key.end_mark)
            joined[-1] = joined[-1][0], number
        else:
            joined.append((key, value))
    return joined


def _refuse_decimal_commas(items: list[Any]) -> None:
    """[1,5,3] is three numbers, but [1,5, 3] may well be two."""
    pairs = list(itertools.pairwise(items))
    if not any(after.start_mark.index > before.end_mark.index + 1 for before, after in pairs):
        return
    for before, after in pairs:
        if _is_split_number(before, after):
            a, b = before.value[:20], after.value[:20]
            remedy = f'Write {a}.{b}, or "{a}, {b}" with a space.'
            raise _error_at(_line(before), f"{a},{b} could be one number or two. {remedy}")


def _expanded_size(node: nodes.Node, known: dict[int, tuple[int, int]]) -> tuple[int, int]:
    """A node's values and characters with aliases expanded: a short file can hold billions."""
    if isinstance(node, nodes.ScalarNode):
        return 1, len(node.value)
    if id(node) not in known:
        items = node.value if isinstance(node, nodes.SequenceNode) else itertools.chain(*node.value)
        parts = [_expanded_size(item, known) for item in items]
        values, letters = 1 + sum(part[0] for part in parts), sum(part[1] for part in parts)
        limits.check(values, limits.VALUES, "values or more", "Use fewer aliases.")
        limits.check(letters, limits.SCENE_BYTES, "bytes or more", "Use fewer aliases.")
        known[id(node)] = values, letters
    return known[id(node)]


def _compose(text: str) -> Any:
    rough = text.count(",") + text.count("\n")  # Parsing so many would take minutes.
    limits.check(rough, limits.VALUES, "values and lines", "Save it as JSON.")
    try:
        with warnings.catch_warnings(action="ignore"):  # YAML lets an anchor be used again.
            return YAML(typ="safe", pure=True).compose(text)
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


def _scalar(node: nodes.Node, as_typed: bool) -> object:
    """Dates are text, and 010 is ten. An id such as 087589 stays as it was typed."""
    text, tag = node.value, str(node.tag).removeprefix(_TAG)
    if tag == "null":
        return None
    if as_typed or tag not in ("bool", "int", "float"):
        return text
    if tag == "bool":
        return text.lower() in ("true", "yes", "on", "y")
    text = re.sub(r"(?i)\.(?=inf|nan)", "", text)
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


def _error_at(line: int | None, problem: str) -> BadFile:
    error = BadFile(problem)
    error.line = line
    return error
