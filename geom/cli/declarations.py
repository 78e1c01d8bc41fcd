"""Reads the questions' declarations from their source, without importing their files.

Importing a ruling loads Numba, which would make `--help` and a mistyped command several times
slower. So each declaration is run alone, with only `typing` and `geom.referee.arguments` in scope.
"""

import ast
import re
import typing
from importlib.resources import files

from geom.referee import arguments
from geom.referee.question import Question, question

_DECLARATION = re.compile(r'^@question\(.*?^def .*?""".*?"""', re.MULTILINE | re.DOTALL)
"""From the decorator to the end of the docstring."""


def declared_questions() -> list[Question]:
    """In the order of their names."""
    paths = [path for path in (files("geom") / "rulings").iterdir() if path.name.endswith(".py")]
    found = (_DECLARATION.search(path.read_text("utf-8")) for path in paths)
    return sorted((_read(match[0]) for match in found if match), key=lambda each: each.name)


def _read(source: str) -> Question:
    module = ast.parse(source)
    function = typing.cast(ast.FunctionDef, module.body[0])
    function.returns = None
    del function.args.args[:2]  # The rules and the scene.
    scope: dict[str, typing.Any] = vars(typing) | vars(arguments) | {"question": question}
    exec(compile(module, "<declaration>", "exec"), scope)
    declared: Question = scope[function.name].question
    return declared
