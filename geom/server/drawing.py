"""The routes that give what is drawn, and what a page needs to know of games and scenes."""

import functools
from collections.abc import Awaitable, Callable
from typing import Any
from xml.etree.ElementTree import tostring

import pydantic_core
from fastapi import FastAPI, Request, Response

from geom.core import parsing, units
from geom.core.errors import inside
from geom.formats import schemas
from geom.formats.asking import put
from geom.games import registry
from geom.games.check import cautions
from geom.games.rules import QUESTIONS, Rules
from geom.scene.scene import Scene
from geom.server import described
from geom.server.replies import reply
from geom.server.service import Service
from geom.server.service import _required as required
from geom.surveys.report import report
from geom.view import saving
from geom.view.evidence import Evidence
from geom.view.svg.section import Cut, side_view
from geom.view.web.data import Json, marks_data, table_data
from geom.view.web.plan_data import plan_data, plan_marks

Serving = Callable[[Request, Callable[[Any], Any]], Awaitable[Any]]


def add_routes(app: FastAPI, service: Service, serving: Serving) -> None:
    def post(path: str, work: Callable[..., Json], route: Json, *keys: str) -> None:
        def run(body: object) -> str:
            fields = required(body, "scene", optional=keys)
            return _text(work(service._scene(fields.pop("scene")), **fields))

        async def handle(request: Request) -> Response:
            return reply(await serving(request, run))

        app.post(path, name=path[1:], description=work.__doc__, **route)(handle)

    def picture(suffix: str, kind: str, route: Json) -> None:
        def run(body: object) -> bytes:
            fields = required(body, "scene", optional=("question",))
            scene, render = service._scene(fields["scene"]), saving._RENDERERS[f".{suffix}"]
            if "question" not in fields:
                return render(scene, Evidence.of_scene(scene))
            with inside("question"):
                asked = put(scene, fields["question"])
            return render(asked.scene, Evidence.of(asked))

        async def handle(request: Request) -> Response:
            return Response(await serving(request, run), media_type=kind)

        app.post(f"/{suffix}", name=suffix, **route)(handle)

    post("/plan", _plan, described.DRAWN, "game", "options", "floor")
    post("/meshes", _meshes, described.DRAWN, "game", "options")
    post("/marks", _marks, described.DRAWN, "question", "parts")
    post("/survey", _survey, described.DRAWN, "game")
    post("/check", _check, described.DRAWN, "game")
    picture("png", "image/png", described.DRAWN)
    picture("html", "text/html", described.DRAWN)
    app.get("/games")(lambda: reply(_text({"games": [*map(_game, registry.games())]})))
    app.get("/schema")(lambda: reply(_schema()))


def _text(data: object) -> str:
    return pydantic_core.to_json(data, inf_nan_mode="null").decode()


def _rules(scene: Scene, game: Any, options: Any) -> Rules:
    return registry.rules_with(game or scene.game, options or {})


def _plan(scene: Scene, game: Any = None, options: Any = None, floor: Any = None) -> Json:
    return plan_data(scene, _rules(scene, game, options), units.number(floor or 0))


def _meshes(scene: Scene, game: Any = None, options: Any = None) -> Json:
    return table_data(scene, _rules(scene, game, options))


def _marks(scene: Scene, question: Any = None, parts: Any = ("answer", "plan")) -> Json:
    parts = parsing.listed(parts, '["plan"]')
    with inside("question"):
        asked = put(scene, question)
    evidence = Evidence.of(asked)
    marks: Json = {"heading": evidence.heading, "notes": evidence.notes}
    if "answer" in parts:
        marks["answer"] = asked.to_dict()
    if "plan" in parts:
        marks["plan"] = plan_marks(evidence)
    if "3d" in parts:
        marks["3d"] = marks_data(asked.scene, evidence)
    if "side" in parts:
        panel, _ = side_view(asked.scene, evidence, Cut.of(asked.scene, evidence), 480)
        panel.element.attrib |= {
            "xmlns": "http://www.w3.org/2000/svg",
            "viewBox": f"0 0 {panel.width:.1f} {panel.height:.1f}",
            "fill": "none",
            "fill-rule": "evenodd",
            "font-family": "DejaVu Sans, Arial, sans-serif",
        }
        marks["side"] = tostring(panel.element, encoding="unicode")
    return marks


def _survey(scene: Scene, game: Any = None) -> Json:
    return report(scene, scene.name or "Table", game).to_dict()


def _check(scene: Scene, game: Any = None) -> Json:
    return {"warnings": [each._asdict() for each in cautions(scene, _rules(scene, game, None))]}


def _game(name: str) -> Json:
    rules = registry.rules(name)
    return {
        "name": name,
        "title": rules.title,
        "levels": rules.levels,
        "options": registry._options(name).model_json_schema(),
        "questions": [each for each in QUESTIONS if each not in rules.no_rule_for],
    }


@functools.cache
def _schema() -> str:
    each = {"scene": schemas.scene(), "question": schemas.question(), "answer": schemas.answer()}
    return _text({name: {"$schema": schemas.DIALECT} | schema for name, schema in each.items()})
