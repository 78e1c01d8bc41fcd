"""Declares a question. Its JSON form, schema, command and warm-up all follow from the declaration.

A declaration is a function `ask_<name>(rules, scene, ...)`, whose docstring is its help.
An argument with a type from `arguments` is in the JSON form too; any other is for Python alone.
"""

import functools
import importlib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ParamSpec, TypeVar, get_origin

import pydantic

from geom.core.errors import no_rule
from geom.core.lazy import lazy
from geom.core.parsing import Form, Text
from geom.questions.arguments import Flag, Keywords, OutlineFloor, Texts, WantsOutline, about

P = ParamSpec("P")
T = TypeVar("T")


class QuestionForm(Form):
    """What any JSON question may say."""

    ask: Text
    game: Annotated[Text | None, about("The game to rule under, in place of the scene's.")] = None
    options: Annotated[Keywords, about("House rules: models_block=false.")] = None
    place: Annotated[Keywords, about("What if it stood there: marine=12,20.")] = None
    fields: Annotated[Texts, about("Work out only these fields, and give them as JSON.")] = None


@dataclass(frozen=True)
class Question:
    function: Callable[..., Any]
    home: str | None
    example: Mapping[str, object] | None
    is_quick: bool
    on_request: Mapping[str, str]
    alias: str | None
    limit: Callable[[Any, Any], None] | None
    has_outline: bool

    @lazy
    def name(self) -> str:
        return self.function.__name__.removeprefix("ask_")

    @lazy
    def body(self) -> Callable[..., Any]:
        """The function that makes the ruling."""
        if self.home is None:
            return self.function
        body: Callable[..., Any] = getattr(importlib.import_module(self.home), f"ask_{self.name}")
        return body

    @lazy
    def answer(self) -> Callable[..., Any]:
        """The same, with the declaration's defaults."""
        defaults = self.function.__kwdefaults__
        return functools.partial(self.body, **defaults) if defaults else self.body

    @lazy
    def arguments(self) -> dict[str, inspect.Parameter]:
        """Those that JSON may give."""
        every = inspect.signature(self.function).parameters.values()
        return {each.name: each for each in every if get_origin(each.annotation) is Annotated}

    @lazy
    def form(self) -> type[QuestionForm]:
        fields: dict[str, Any] = {
            name: (each.annotation, ... if each.default is each.empty else each.default)
            for name, each in self.arguments.items()
        }
        for name, text in self.on_request.items():
            fields[name] = Annotated[Flag, about(text)], False
        if self.has_outline:
            fields |= {"outline": (WantsOutline, False), "floor": (OutlineFloor, None)}
        return pydantic.create_model(
            self.name, __base__=QuestionForm, __doc__=self.function.__doc__, **fields
        )


def question(
    home: str | None = None,
    *,
    example: Mapping[str, object] | None = None,
    is_quick: bool = False,
    on_request: Mapping[str, str] = {},
    alias: str | None = None,
    limit: Callable[[Any, Any], None] | None = None,
    has_outline: bool = False,
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Mark a function as a question.

    With a `home`, it has no body: the function of the same name in that module answers. That is
    imported only once the question is asked.
    `example` is a JSON question on the table `crossroads`, which the service asks to warm up.
    It is None only if the question cannot be asked there.
    `is_quick` says that it always takes well under a millisecond, and so needs no worker thread.
    `on_request` names costly fields of the answer that JSON gives only if asked, with their help.
    `alias` is a second name for the command.
    `limit` takes the scene and the JSON form, and refuses too much work. Python has no such limit.
    `has_outline` says that its answer lists cells, and that JSON may ask for their outline instead.
    """

    def declare(function: Callable[P, T]) -> Callable[P, T]:
        declared = Question(
            function, home, example, is_quick, on_request, alias, limit, has_outline
        )

        @functools.wraps(function)
        def asking(*args: P.args, **options: P.kwargs) -> T:
            rules: Any = args[0]
            if declared.name in rules._has_no_rule_for:
                raise no_rule(rules.title, declared.name)
            _scene_check()(args[1] if len(args) > 1 else options.get("scene"))
            answer: Any = declared.answer(*args, **options)
            answer._call = asking, args, options  # So that it can be drawn and pickled.
            return answer  # type: ignore[no-any-return]

        vars(asking)["question"] = declared
        return asking

    return declare


@functools.cache
def _scene_check() -> Callable[[Any], None]:
    """Made on first use, since the command reads the declarations before it needs Numba."""
    from geom.scene.scene import packed_scene
    from geom.scene.unread import refuse_partly_read

    return lambda scene: refuse_partly_read(packed_scene(scene))
