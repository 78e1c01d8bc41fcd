"""What a notebook shows for a scene or a ruling."""

import inspect

from geom.formats.asking import Asked
from geom.referee.answers import Answer, Call
from geom.scene.scene import Scene
from geom.view.renderers import render, to_draw


def of_scene(scene: Scene) -> str:
    return _diagram(scene)


def of_answer(answer: Answer, call: Call) -> str:
    """The question is put together from the call. Nothing is ruled on again."""
    method, args, options = call
    given = dict(inspect.signature(method).bind(*args, **options).arguments)
    rules, scene = given.pop("rules"), given.pop("scene")
    declared = vars(method)["question"]
    question = declared.form.model_construct(ask=declared.name, **given)
    return _diagram(Asked(declared, question, scene, rules, answer))


def _diagram(subject: Asked | Scene) -> str:
    return render(".svg", *to_draw(subject)).decode()
