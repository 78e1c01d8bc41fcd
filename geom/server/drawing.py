"""The routes that give what is drawn, and what a page needs to know of games and scenes."""

import threading
from collections.abc import Awaitable, Callable
from typing import Any

import pydantic_core
from fastapi import FastAPI, Request, Response

from geom.core import parsing, stopping
from geom.core.errors import inside
from geom.formats.asking import put
from geom.games.check import cautions
from geom.games.registry import known_game, rules_with
from geom.scene.scene import Scene
from geom.server import catalogue, described
from geom.server.replies import reply
from geom.server.service import Service, answers, required
from geom.surveys.report import report
from geom.view.evidence import Evidence
from geom.view.saving import RENDERERS
from geom.view.web.data import Json, marks_data, table_data
from geom.view.web.plan_data import plan_data
from geom.view.web.plan_marks import plan_marks, side_svg

_read_part = parsing.one_of("part", described.MARK_PARTS)
_painting = threading.Lock()  # Each PNG takes a process of its own, and much memory.


def add_routes(
    app: FastAPI,
    service: Service,
    serving: Callable[[Request, Callable[[Any], bytes]], Awaitable[bytes]],
) -> None:
    def post(work: Callable[..., bytes], route: Json) -> None:
        """The route is named for `work`, which takes the scene and then the body's other keys."""
        body = route["openapi_extra"]["requestBody"]["content"]["application/json"]["schema"]
        (kind,) = route["responses"][200]["content"]

        def run(data: object) -> bytes:
            fields = required(data, *body["required"], optional=tuple(body["properties"]))
            return work(service.scene(fields.pop("scene")), **fields)

        async def handle(request: Request) -> Response:
            return Response(await serving(request, run), media_type=kind)

        app.post(f"/{work.__name__}", name=work.__name__, description=work.__doc__, **route)(handle)

    post(marks, described.MARKS)
    post(plan, described.PLAN)
    post(meshes, described.MESHES)
    post(svg, described.SVG)
    post(png, described.PNG)
    post(html, described.HTML)
    post(survey, described.SURVEY)
    post(check, described.CHECK)

    @app.get("/games", **described.GAMES)
    def games() -> Response:
        """The installed games, with their options and the questions that they have rules for."""
        return reply(catalogue.games())

    @app.get("/schema", **described.SCHEMA)
    def schema() -> Response:
        """JSON Schema for scenes, questions and answers."""
        return reply(catalogue.schema())


def marks(
    scene: Scene,
    question: object,
    parts: object = ("answer", "plan"),
    floor: object = None,
    questions: object = None,
) -> bytes:
    """The answer to one question, with the marks that show it."""
    with inside("parts"):
        wanted = [*map(_read_part, parsing.one_or_more(parts, '["answer", "plan"]'))]
    height = None if floor is None else _height(floor)
    with inside("question"):
        asked = put(scene, question)
        found = {"answer": asked.to_dict()} if "answer" in wanted else {}
        evidence = Evidence.of(asked)
    makers: dict[str, Callable[[], Any]] = {
        "plan": lambda: plan_marks(asked.scene, evidence, height),
        "3d": lambda: marks_data(asked.scene, evidence),
        "side": lambda: side_svg(asked.scene, evidence),
    }
    found |= {part: make() for part, make in makers.items() if part in wanted}
    text = _json({"heading": evidence.heading, "notes": evidence.notes, **found})
    if questions is None:
        return text
    return text[:-1] + f',"answers":{answers(scene, questions)}}}'.encode()


def plan(scene: Scene, game: object = None, options: object = None, floor: object = 0) -> bytes:
    """The table from above, as shapes to draw. Buildings are cut open at one floor."""
    return _json(plan_data(scene, _game(scene, game), _options(options), _height(floor)))


def meshes(scene: Scene, game: object = None, options: object = None) -> bytes:
    """The table in 3D, as triangles to draw."""
    return _json(table_data(scene, rules_with(_game(scene, game), _options(options))))


def svg(scene: Scene, question: object = None) -> bytes:
    """A plan and a side view of a ruling, or of the scene alone."""
    return _picture(".svg", scene, question)


def png(scene: Scene, question: object = None) -> bytes:
    """A 3D picture of a ruling, or of the scene alone."""
    with _painting:
        stopping.check()
        return _picture(".png", scene, question)


def html(scene: Scene, question: object = None) -> bytes:
    """One file that shows the table in 3D, offline, with a ruling for every pair."""
    return _picture(".html", scene, question)


def survey(scene: Scene, game: object = None) -> bytes:
    """How fair the table is."""
    return _json(report(scene, scene.name or "Table", _game(scene, game)).to_dict())


def check(scene: Scene, game: object = None) -> bytes:
    """The likely slips in a scene."""
    found = cautions(scene, rules_with(_game(scene, game), {}))
    return _json({"warnings": [each._asdict() for each in found]})


def _picture(suffix: str, scene: Scene, question: object) -> bytes:
    if question is None:
        return RENDERERS[suffix](scene, Evidence.of_scene(scene))
    with inside("question"):
        asked = put(scene, question)
    return RENDERERS[suffix](asked.scene, Evidence.of(asked))


def _game(scene: Scene, game: object) -> str:
    with inside("game"):
        return known_game(scene.game if game is None else game)


def _options(options: object) -> Json:
    with inside("options"):
        return dict(parsing.mapping({} if options is None else options, '{"models_block": false}'))


def _height(floor: object) -> float:
    with inside("floor"):
        return parsing.length(floor)


def _json(data: object) -> bytes:
    """This writes floats several times faster than the standard library."""
    return pydantic_core.to_json(data, inf_nan_mode="null")
