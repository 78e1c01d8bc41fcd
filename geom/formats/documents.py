"""YAML and JSON text as plain data, with the line that each value is on."""

import json
import re
from typing import Any

from geom.core.collector import collector_paused
from geom.core.errors import BadFile, Steps, TooLarge
from geom.core.text import UNICODE, decoded
from geom.formats import line_numbers
from geom.formats.yaml_nodes import SLASHES, compose, error_at, plain


def decode(data: bytes) -> str:
    """Text in any encoding that an editor on any system is likely to save."""
    try:
        return decoded(data, (*UNICODE, "cp1252")).rstrip("\x1a")
    except UnicodeDecodeError:
        raise BadFile("this is not text. Give a scene file, saved as UTF-8.") from None


class _Typed(float):
    """A JSON number whose text is as it was typed, in case it is an id such as 1.10."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


class Document:
    """JSON is tried first, because YAML's reader is slower and stumbles on tabs."""

    def __init__(self, text: str, is_json: bool) -> None:
        self.text = re.sub(r"\r\n?", "\n", text)
        self.line_end = found[0] if (found := re.search(r"\r\n?|\n", text)) else "\n"
        self.root: Any = None
        """The tree of nodes, if the text is YAML and not JSON."""
        try:
            with collector_paused():
                self.data = self._read(is_json)
        except RecursionError:
            raise TooLarge("this is nested too deeply, or refers to itself. Flatten it.") from None

    def line(self, steps: Steps) -> int:
        """The line of the value that the steps lead to, or of the nearest that holds it."""
        if self.root:
            return line_numbers.in_yaml(self.root, steps)
        return line_numbers.in_json(self.text, steps)

    def _read(self, is_json: bool) -> Any:
        try:
            return json.loads(self.text, object_pairs_hook=_without_repeats, parse_float=_Typed)
        except json.JSONDecodeError as error:
            problem = f"this is not valid JSON: {error.msg.lower()}"
            fault = error_at(error.lineno, f"{problem}. {_json_remedy(self.text, error)}")
        except BadFile as error:  # Read as YAML, a repeated key is found again with its line.
            fault, is_json = error, False
        except ValueError:
            raise BadFile("it has a number with thousands of digits. Shorten it.") from None
        if is_json and self.text.strip():
            raise fault
        self.root = compose(self.text)
        return self.root and plain(self.root)


def _json_remedy(text: str, error: json.JSONDecodeError) -> str:
    before, after = text[: error.pos].rstrip(), text[error.pos :].lstrip()
    if "escape" in error.msg:
        return SLASHES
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


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise BadFile("a key is given twice. Keep one.")
    return mapping
