"""Makes a command from the declaration of a question."""

from collections.abc import Callable
from inspect import Parameter as Argument
from inspect import Signature
from typing import Annotated, Any

from cyclopts import Parameter
from pydantic.fields import FieldInfo

import geom
from geom.cli import printing, words
from geom.cli.progress_bar import progress_bar
from geom.core.errors import inside
from geom.core.reporting import watched_by
from geom.questions.arguments import MAPPING
from geom.questions.question import Question, QuestionForm

_Out = Annotated[str | None, Parameter(help="Also draw it, as FILE.png, FILE.svg or FILE.html.")]


def command(question: Question) -> Callable[..., None]:
    """Required fields are positional, unless they are mappings. The rest are flags."""

    def run(*positional: object, **named: object) -> None:
        _answer(question.name, signature.bind(*positional, **named).arguments)

    fields = question.form.model_fields
    own = [_argument(key, field) for key, field in fields.items() if key != "ask"]
    arguments = [
        Argument("scene", Argument.POSITIONAL_ONLY, annotation=words.SceneName),
        *sorted(own, key=lambda each: (each.kind, each.name in QuestionForm.model_fields)),
        Argument("out", Argument.KEYWORD_ONLY, default=None, annotation=_Out),
        Argument("as_json", Argument.KEYWORD_ONLY, default=False, annotation=words.AsJson),
    ]
    run.__signature__ = signature = Signature(arguments)  # type: ignore[attr-defined]
    run.__annotations__ = {argument.name: argument.annotation for argument in arguments}
    run.__doc__ = question.function.__doc__
    return run


def _argument(name: str, field: FieldInfo) -> Argument:
    text = f"{field.description} {words.PATH_HELP}" if name == "path" else field.description
    about = Parameter(help=text, negative=(), show_default=False)
    if field.is_required() and MAPPING not in field.metadata:
        return Argument(name, Argument.POSITIONAL_ONLY, annotation=Annotated[str, about])
    kind: Any = list[str] if MAPPING in field.metadata else str
    hint: Any = Annotated[(bool if field.annotation is bool else kind) | None, about]
    return Argument(name, Argument.KEYWORD_ONLY, default=None, annotation=hint)


def _answer(name: str, given: dict[str, Any]) -> None:
    from geom.formats.asking import put

    scene = geom.load(given.pop("scene"))
    as_json, out = given.pop("as_json", False), given.pop("out", None)
    question: dict[str, Any] = {"ask": name}
    ids = {*scene.models, *scene.terrain, *scene.regions, *scene.openings}
    for key, word in given.items():
        with inside(key):
            if isinstance(word, str):
                question[key] = (words.path_of if key == "path" else words.value_of)(word, ids)
            else:
                question[key] = words.merged(word) if isinstance(word, list) else word
    with progress_bar() as show, watched_by(show):
        asked = put(scene, question)
        answer = asked.to_dict()
    if out is not None:
        from geom.view import save_picture

        save_picture(asked, out)
    if as_json or "fields" in question or question.get("outline"):
        printing.show_json(answer)
    else:
        printing.show_answer(asked, answer)
