"""Errors for bad input. Each names the value, its place and the remedy, and has a stable code."""

import difflib
import json
from collections.abc import Collection, Iterable

Steps = tuple[str | int, ...]
"""The keys and indices that lead to a value in a scene or a question."""

_OUR_WORD_FOR = {"position": "at", "type": "kind", "name": "id", "team": "side", "forest": "woods"}


class GeomError(ValueError):
    """Bad input. The message may change between releases; `code` does not."""

    code = "error"

    def __init__(self, message: str, *steps: str | int) -> None:
        super().__init__(message)
        self.problem = message
        self.steps: Steps = steps
        self.place: str | None = None
        self.line: int | None = None

    def to_dict(self) -> dict[str, dict[str, str]]:
        return {"error": {"code": self.code, "message": str(self)}}

    def __str__(self) -> str:
        place = spell(self.steps) if self.place is None else self.place
        return printable(f"{place}: {self.problem}" if place else self.problem)


class BadValue(GeomError):
    code = "bad-value"


class MissingValue(GeomError):
    code = "missing-value"


class UnknownName(GeomError):
    """A key, kind, game, option or question that does not exist."""

    code = "unknown-name"


class UnknownId(GeomError):
    code = "unknown-id"


class DuplicateId(GeomError):
    code = "duplicate-id"


class BadFile(GeomError):
    code = "bad-file"


class BadMesh(GeomError):
    code = "bad-mesh"


class NoRule(GeomError):
    """A question that the game has no rule for."""

    code = "no-rule"


class TooLarge(GeomError):
    """Past one of the limits."""

    code = "too-large"


class BadJson(GeomError):
    code = "bad-json"


class Forbidden(GeomError):
    """An origin, a host or a file that the service has not been told to allow."""

    code = "forbidden"


class NoToken(GeomError):
    code = "no-token"


class UnknownScene(GeomError):
    code = "unknown-scene"


class NameTaken(GeomError):
    code = "name-taken"


class StoreFull(GeomError):
    code = "store-full"


class Stale(GeomError):
    code = "stale"


class Stopping(GeomError):
    code = "stopping"


class Busy(GeomError):
    """The service has no room to queue a request."""

    code = "busy"


class inside:
    """Prefixes these keys to the place of any error in the block. A class, for speed."""

    def __init__(self, *steps: str | int) -> None:
        self._steps = steps

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, GeomError):
            error.steps = (*self._steps, *error.steps)


def spell(steps: Steps) -> str:
    """Write the steps to a value as a dotted path.

    >>> spell(("area", "outline", 2))
    'area.outline[2]'
    """
    parts = (f"[{step}]" if isinstance(step, int) else f".{step[:200]}" for step in steps)
    return _cut("".join(parts).removeprefix("."), 120)


def printable(text: str) -> str:
    """Escape whatever a terminal would obey or hide instead of showing."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def quote(value: object, longest: int = 80) -> str:
    r"""A user's value as they might have typed it, cut short if it is long.

    >>> print(quote(r"C:\tables\moor.yaml"))
    "C:\tables\moor.yaml"
    """
    text = ""
    try:
        for part in json.JSONEncoder(ensure_ascii=False, default=str).iterencode(value):
            if len(text := text + part.replace("\\\\", "\\")) > longest:
                break
    except (TypeError, ValueError, RecursionError):
        text = "a huge number" if isinstance(value, int) else f"a {type(value).__name__}"
    return _cut(text, longest)


def as_word(value: object) -> str:
    """`str`, for what should be one word. It neither fails on a huge value nor spells it out."""
    if isinstance(value, str):
        return value
    is_huge = isinstance(value, int) and value.bit_length() > 1024
    return quote(value) if is_huge or isinstance(value, Collection) else str(value)


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def suggest(wrong: object, known: Iterable[str], most: int = 20) -> str:
    """The remedy for a name that does not exist: the nearest match, or else the choices."""
    names = list(known)
    folded = {name.casefold(): name for name in names}
    typed = as_word(wrong)[:300].casefold()
    if (ours := _OUR_WORD_FOR.get(typed)) in folded:
        typed = ours
    if nearest := difflib.get_close_matches(typed, folded, n=1):
        return f"Did you mean {quote(folded[nearest[0]])}?"
    if not names:
        return "There are none."
    return f"Choose from {', '.join(names[:most])}{', ...' if len(names) > most else '.'}"


def no_rule(game: str, name: str) -> NoRule:
    return NoRule(f'{game} has no rule for "{name}". Ask it under another game.')
