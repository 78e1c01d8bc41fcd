"""Command-line words as the values of a JSON question."""

import inspect
from collections.abc import Collection, Iterable
from typing import Annotated, Any

from cyclopts import CycloptsError, Parameter, UnusedCliTokensError

from geom.core.errors import BadValue, quote

SceneName = Annotated[str, Parameter(help="A scene file, or the name of a bundled table.")]
AsJson = Annotated[bool, Parameter(name="--json", negative=(), help="Print JSON, for programs.")]
PATH_HELP = """One may be an opening's id, or a jump: "14,10;front-door;jump=18,12,3"."""


def value_of(word: str, ids: Collection[str] = ()) -> Any:
    """An id as it is, `12,20` as a list, `1,2;3,4` as a list of lists, and `a=1,b=2,3` as a
    mapping. Anything in braces or square brackets is YAML, and so may be JSON."""
    if word in ids:
        return word
    if word.lstrip().startswith(("{", "[")):
        from geom.formats.documents import Document

        return Document(word, is_json=False).data
    if "=" in word:
        return _mapping(word)
    if ";" in word:
        return [value_of(part) for part in word.split(";") if part.strip()]
    return [part.strip() for part in word.strip("()").split(",")] if "," in word else word


def path_of(word: str, ids: Collection[str]) -> Any:
    """Waypoints between semicolons. Each is a spot, an id, or a jump: `3,4;door;jump=9,4,3`."""
    if word in ids or ";" not in word:
        return value_of(word, ids)
    return [value_of(part.strip(), ids) for part in word.split(";") if part.strip()]


def path_word(waypoints: Iterable[Any]) -> str:
    """The reverse of `path_of`. No digit is dropped: a route may have no room to spare."""

    def spot(point: Iterable[float]) -> str:
        return ",".join(repr(number + 0.0).removesuffix(".0") for number in point)

    def part(via: Any) -> str:
        if isinstance(via, str):
            return via
        return f"jump={spot(via['jump'])}" if isinstance(via, dict) else spot(via)

    return ";".join(map(part, waypoints))


def merged(words: Iterable[str]) -> dict[str, Any]:
    """One mapping from a flag that was given several times."""
    whole: dict[str, Any] = {}
    for word in words:
        if not isinstance(part := value_of(word), dict):
            raise BadValue(f"{quote(word)} has no name. Write it as name=value,name=value.")
        whole |= part
    return whole


def refusal(error: CycloptsError) -> BadValue:
    """For words that fit no command: what is wrong, and the words that their command takes."""
    problem = " ".join(str(error).split())
    if not (error.command_chain and error.target):
        return BadValue(f"{problem} See geom --help.")
    if isinstance(error, UnusedCliTokensError):
        spare = quote(" ".join(error.unused_tokens or ()))
        problem = f"{spare} is left over. A value has no spaces: 12,20 or short=12,long=24."
    command = " ".join(["geom", *error.command_chain])
    arguments = inspect.signature(error.target).parameters.values()
    usage = [command, *(a.name.upper() for a in arguments if a.kind is a.POSITIONAL_ONLY)]
    return BadValue(f"{problem} Usage: {' '.join(usage)} [OPTIONS]. See {command} --help.")


def _mapping(word: str) -> dict[str, Any]:
    """A comma ends a value only where the next part has a name of its own."""
    name, _, rest = word.partition("=")
    if rest.lstrip().startswith("{") or "=" not in rest:
        return {name.strip(): value_of(rest.strip())}
    value, comma, _ = rest.partition("=")[0].rpartition(",")
    if not comma:
        raise BadValue(f"{quote(word)} will not do. Write it as name=value,name=value.")
    return {name.strip(): value_of(value.strip())} | _mapping(rest[len(value) + 1 :])
