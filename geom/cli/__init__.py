"""The `geom` command."""

import errno
import os
import re
import sys
from collections.abc import Sequence
from textwrap import wrap
from typing import NoReturn

from cyclopts import App, CycloptsError

from geom.cli import commands, printing, question_commands
from geom.cli.words import refusal
from geom.core.errors import GeomError
from geom.games.words import QUESTIONS

INTERRUPTED = 130

_READER_GONE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)
"""A pipe's reader, such as head, has had enough."""
_ABOUT = "Line of sight and measurement for tabletop wargames."


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if words in ([], ["--help"], ["-h"]):
            print(_overview())
        else:
            _app()([_unflagged(word) for word in words], exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except (GeomError, CycloptsError) as error:
        if isinstance(error, CycloptsError):
            error = refusal(error)
        printing.show_error(error, as_json="--json" in words)
        sys.exit(printing.BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        if error.errno not in _READER_GONE:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(0)


def _app() -> App:
    app = App(
        name="geom",
        help=_ABOUT,
        help_format="plaintext",
        version=_version,
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for _, question in sorted(QUESTIONS.items()):
        command = question_commands.command(question)
        app.command(command, name=question.name, alias=question.alias, group="Questions")
    for command in commands.ALL:
        app.command(command)
    return app


def _overview() -> str:
    """Cyclopts would first build every command, and take half as long again."""
    others = {command.__name__.rstrip("_"): command for command in commands.ALL}
    lines = ["Usage: geom COMMAND ...", "", _ABOUT]
    questions = {name: QUESTIONS[name].function for name in sorted(QUESTIONS)}
    for heading, group in ("Questions", questions), ("Other commands", others):
        lines += ["", f"{heading}:"]
        for name, each in group.items():
            summary = (each.__doc__ or "").partition("\n")[0]
            lines += wrap(summary, 79, initial_indent=f"  {name:14}", subsequent_indent=" " * 16)
    return "\n".join([*lines, "", "See geom COMMAND --help, and geom --version."])


def _unflagged(word: str) -> str:
    """A spot such as -2,10 is not a flag."""
    return f"({word})" if re.match(r"-[\d.][^=;]*,[^=;]*$", word) else word


def _version() -> str:
    from importlib.metadata import version

    return version("geom-los")
