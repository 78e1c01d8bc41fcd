"""Prints answers for people and for programs. Users' text is never markup or a control code."""

import io
import itertools
import json
import shlex
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from geom.cli import levels, words
from geom.core.errors import GeomError, printable

if TYPE_CHECKING:
    from geom.formats.asking import Asked
    from geom.referee.answers import Caution

BAD_INPUT = 2
"""The exit code."""

_TOLD_APART = ("reasons", "warnings", "lines", "crossings", "outline")
_LONGEST_LIST = 12
_OF_POSITIONS = {
    "sees": ("visible", False),
    "seen by": ("visible", True),
    "may shoot": ("allowed", False),
    "may pick": ("priority", False),
    "shot by": ("allowed", True),
    "charged by": ("charged", False),
}
_MARKS = ".123456789"


def say(text: str = "", style: str = "") -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if style and sys.stdout.isatty():
        from rich.console import Console
        from rich.text import Text

        Console(soft_wrap=True).print(Text(printable(text), style))
    else:
        print(printable(text))


def show_json(data: object) -> None:
    print(json.dumps(data, allow_nan=False))


def show_error(error: GeomError, *, as_json: bool) -> None:
    print(f"geom: {error}", file=sys.stderr)
    if as_json:
        show_json(error.to_dict())


def show_answer(asked: "Asked", answer: dict[str, Any] | None = None) -> None:
    """`answer` is its `to_dict()`, if that is at hand."""
    answer = answer or asked.to_dict()
    if "ids" in answer:
        (_show_positions if "positions" in answer else _show_matrix)(answer)
        show_warnings(getattr(asked.answer, "warnings", ()))
        return
    say(str(asked.answer), "bold")
    for reason in answer["reasons"]:
        say(f"  {reason['text']}" + (f" ({reason['section']})" if reason["section"] else ""))
    say()
    if asked.declared.name in ("places", "reach"):
        _show_places(answer)
        show_warnings(asked.answer.warnings)
        return
    if "waypoints" in answer:
        answer["waypoints"] = shlex.quote(words.path_word(answer["waypoints"]))
    for move in answer["moves"] if asked.declared.name == "move_unit" else ():
        move["waypoints"] = shlex.quote(words.path_word(move["waypoints"]))
    fields = {k: v for k, v in answer.items() if k not in _TOLD_APART and not _is_long(v)}
    show_rows([row for name in fields for row in _rows(name.replace("_", " "), fields[name])])
    for line in answer.get("lines", []):
        stop = line["stop"]
        outcome = f"stopped by {line['blockers'][0]} at {phrase(stop)}" if stop else "clear"
        say(f"  line {phrase(line['start'])} to {phrase(line['end'])}: {outcome}", "dim")
    for hit in answer.get("crossings", []):
        say(f"  meets {hit['id']} at {phrase(hit['point'])}", "dim")
    show_warnings(asked.answer.warnings)


def _show_places(answer: dict[str, Any]) -> None:
    rows = levels.summary(answer)
    show_rows(rows)
    if answer.get("next_location") is not None:
        say(f"  The next card would be laid at {answer['next_location']}.")
    if rows and "cell" in answer:
        say()
        advice = "--json lists them, and --out FILE.svg draws them."
        say(f"  They are the centres of {answer['cell']:g} in cells. {advice}", "dim")


def _rows(name: str, value: object) -> list[tuple[str, str]]:
    """Records, and lists that have names, get a row each: commas alone would run them together."""
    parts = [value]
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        parts = value
    elif isinstance(value, dict) and any(isinstance(item, list) for item in value.values()):
        parts = [f"{key}: {phrase(item)}" for key, item in value.items()]
    return [("" if i else name, phrase(part)) for i, part in enumerate(parts)]


def _is_long(value: Any) -> bool:
    """Arrays and outlines are for --json and for pictures."""
    is_long = isinstance(value, list) and len(value) > _LONGEST_LIST
    return is_long and not isinstance(value[0], str | dict)


def show_warnings(warnings: Iterable["Caution"], prefix: str = "") -> None:
    for warning in warnings:
        say(f"warning: {prefix}{warning.text}", "yellow")


def show_rows(rows: list[Any]) -> None:
    """In columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  " + "  ".join(map(str.ljust, row, widths)).rstrip())


def phrase(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{round(value, 3) + 0:g}"
    if isinstance(value, dict):
        return ", ".join(f"{key} {phrase(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list | tuple):
        listing = ", ".join(map(phrase, value)) or "none"
        return f"({listing})" if value and isinstance(value[0], float) else listing
    return "none" if value is None else str(value)


def _show_positions(answer: dict[str, Any]) -> None:
    def named(flags: list[bool]) -> str:
        return phrase([*itertools.compress(answer["ids"], flags)])

    columns = {"at": map(phrase, answer["positions"]), "may stand": map(phrase, answer["fits"])}
    for heading, (field, is_incoming) in _OF_POSITIONS.items():
        if field in answer:
            columns[heading] = map(named, (answer["incoming"] if is_incoming else answer)[field])
    show_rows([tuple(columns), *zip(*columns.values(), strict=True)])


def _show_matrix(answer: dict[str, Any]) -> None:
    ids, matrix, names = answer["ids"], answer["level"], answer["levels"]
    marks = [*_MARKS[: len(names) - 1], "#"]
    say("Rows look at columns: " + ", ".join(map("{} {}".format, marks, names)), "bold")
    columns = {name: str(i + 1) for i, name in enumerate(ids)}
    digits = len(str(len(ids)))
    numbers = [number.rjust(digits) for number in columns.values()]
    heading = [("", "", " ".join(number[place] for number in numbers)) for place in range(digits)]
    rows = [
        (columns.pop(name, "").rjust(digits), printable(name), " ".join(marks[n] for n in row))
        for name, row in zip(answer["sources"], matrix, strict=True)
    ]
    show_rows([*heading, *rows])
    if columns:
        say("Columns: " + ", ".join(f"{number} {name}" for name, number in columns.items()))
