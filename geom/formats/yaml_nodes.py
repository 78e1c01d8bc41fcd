"""YAML text as ruamel.yaml's tree of nodes, and nodes as the data that they mean to geom."""

import functools
import itertools
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import ScalarNode

from geom.core import limits
from geom.core.errors import BadFile, quote
from geom.core.parsing import folded

TAG = "tag:yaml.org,2002:"
MERGE = f"{TAG}merge"
SLASHES = "In a path, write / in place of each backslash."
AS_TYPED = {
    *("id", "name", "game", "side", "unit", "kind", "rests-on", "aboard"),
    *("file", "mat", "mesh", "heightmap", "figure"),
}
"""The keys that hold an id, a name or a path, which is text even if it looks like a number."""
_DECIMAL = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?")
_SPLIT_NUMBER = re.compile(r"[-+]?\d+,\d+[^\d.]*")


def compose(text: str) -> Any:
    """The root node, or None if the text has no document. An alias is the node that it names."""
    if root := _parsed(text):
        _expanded_size(root, {})
        _read_decimal_commas(root)
    return root


def children(node: Any) -> list[Any]:
    """A list's items, or a mapping's keys and values."""
    if node.id == "mapping":
        return [*itertools.chain(*node.value)]
    return node.value if node.id == "sequence" else []


def walk(node: Any) -> Iterator[Any]:
    yield node
    for child in children(node):
        yield from walk(child)


def plain(node: Any, in_extra: bool = False, as_typed: bool = False) -> Any:
    if node.id == "scalar":
        return _scalar(node, as_typed)
    if node.id == "mapping":
        return plain_pairs(node.value, in_extra)
    return [plain(item, in_extra) for item in node.value]


def plain_pairs(pairs: list[tuple[Any, Any]], in_extra: bool) -> dict[str, Any]:
    own: dict[str, Any] = {}
    merged: dict[str, Any] = {}
    for key, value in pairs:
        if key.id != "scalar":
            raise error_at(_line(key), "a key must be a word. Look for a stray bracket.")
        if key.value in own:
            raise error_at(_line(key), f"{quote(key.value)} is given twice. Keep one.")
        name = folded(key.value)
        item = plain(value, in_extra or name == "extra", name in AS_TYPED and not in_extra)
        if key.tag != MERGE:
            own[key.value] = item
            continue
        for part in item if isinstance(item, list) else [item]:
            if not isinstance(part, dict):
                raise error_at(_line(key), "<< takes a mapping, or a list of them.")
            merged = part | merged
    return merged | own


def _scalar(node: Any, as_typed: bool) -> object:
    """Dates are text, and 010 is ten. An id such as 087589 stays as it was typed."""
    text, tag = node.value, str(node.tag).removeprefix(TAG)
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


def _parsed(text: str) -> Any:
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
        raise error_at(line, f"this is not valid YAML: {problem}. {remedy}") from None
    except (AssertionError, ValueError, OverflowError) as error:
        raise BadFile(f"this is not valid YAML: {error}. Mend or remove that.") from None


def _yaml_remedy(text: str, problem: str, opened: int | None) -> str:
    if "'\\t'" in problem:
        return "Indent with spaces."
    if "escape" in problem:
        return SLASHES
    if "'`'" in problem:
        return "Remove the ``` lines, or put the text in quotes."
    if pasted := re.search(r"(?m)(^ *|:|^ *-)\xa0", text):
        line = text.count("\n", 0, pasted.end()) + 1
        return f"Line {line} has a no-break space. Type a plain one."
    return "Check the brackets and indentation" + (f" from line {opened}." if opened else ".")


def _expanded_size(node: Any, known: dict[int, tuple[int, int]]) -> tuple[int, int]:
    """A node's values and characters with aliases expanded: a short file can hold billions."""
    if node.id == "scalar":
        return 1, len(node.value)
    if id(node) not in known:
        values, letters = 1, 0
        for item in children(node):
            more_values, more_letters = _expanded_size(item, known)
            values, letters = values + more_values, letters + more_letters
        limits.check(values, limits.VALUES, "values or more", "Use fewer aliases.")
        limits.check(letters, limits.SCENE_BYTES, "bytes or more", "Use fewer aliases.")
        known[id(node)] = values, letters
    return known[id(node)]


def _read_decimal_commas(node: Any) -> None:
    """Everywhere but in `extra`, which is for other tools."""
    if node.id == "mapping":
        node.value = _rejoined(node.value)
        for key, value in node.value:
            if key.id == "scalar" and folded(key.value) != "extra":
                _read_decimal_commas(value)
    elif node.id == "sequence":
        _refuse_decimal_commas(node.value)
        for item in node.value:
            _read_decimal_commas(item)


def _is_split_number(before: Any, after: Any) -> bool:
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
            text = f"{whole.value},{key.value}"
            number = ScalarNode(f"{TAG}str", text, whole.start_mark, key.end_mark)
            joined[-1] = joined[-1][0], number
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
            raise error_at(_line(before), f"{a},{b} could be one number or two. {remedy}")


def _line(node: Any) -> int:
    return int(node.start_mark.line) + 1


def error_at(line: int | None, problem: str) -> BadFile:
    error = BadFile(problem)
    error.line = line
    return error
