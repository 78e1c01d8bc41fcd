"""The routes that give what is drawn, and what a page shows of a whole scene."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from pydantic import SkipValidation

from geom.core import parsing, stopping
from geom.core.errors import BadValue, inside, quote
from geom.core.parsing import Text
from geom.core.reporting import watched_by
from geom.formats.asking import put
from geom.formats.messages import json_bytes
from geom.games.cures import with_cures
from geom.games.registry import rules_with
from geom.scene.scene import Scene
from geom.server import drawing_types as gives
from geom.server.json_types import (
    Binary,
    FloorHeight,
    GameName,
    GameOptions,
    GivenLength,
    GivenQuestion,
)
from geom.server.routing import Endpoints
from geom.server.scene_routes import SIGHT
from geom.server.service import answers
from geom.surveys.report import report
from geom.surveys.trooper import Trooper
from geom.view.evidence import Evidence
from geom.view.page.data import marks_data, table_data
from geom.view.plan.floor_plan import floor_plan, plan_json
from geom.view.plan.plan_marks import plan_marks, side_svg
from geom.view.renderers import render, to_draw

routes = Endpoints()

_PARTS = "answer", "plan", "3d", "side"
_ON_CROSSROADS = {"scene": "crossroads"}
_WITH_SIGHT = _ON_CROSSROADS | {"question": SIGHT}


def _read_parts(value: object, origin: parsing.Origin) -> list[str]:
    return [*map(parsing.one_of("part", _PARTS), parsing.one_or_more(value, '["answer", "plan"]'))]


Parts = Annotated[Sequence[str], parsing.Field(_read_parts, parsing.array_schema({"enum": _PARTS}))]


def _read_pixels(value: object, origin: parsing.Origin) -> tuple[int, ...]:
    size = parsing.each(parsing.listed(value, "[360, 200]", 2), parsing.count, origin)
    if not all(100 <= each <= 4000 for each in size):
        raise BadValue(f"{quote(value)} is too small or too large. Give 100 to 4,000 pixels.")
    return size


_TWO_COUNTS = parsing.array_schema({"type": "integer"}, 2, 2)
Pixels = Annotated[tuple[int, ...] | None, parsing.Field(_read_pixels, _TWO_COUNTS)]


@routes.add("POST /marks", gives.MARKS, _WITH_SIGHT)
def marks(
    scene: Scene,
    question: GivenQuestion,
    parts: Parts = ("answer", "plan"),
    floor: FloorHeight = None,
    questions: SkipValidation[list[GivenQuestion] | None] = None,
    smooth: parsing.Flag = False,
    side_size: Pixels = None,
) -> bytes:
    """The answer to one question, with the marks that show it."""
    with inside("question"):
        asked = put(scene, question)
        found = {"answer": asked.to_dict()} if "answer" in parts else {}
        evidence = Evidence.of(asked)
    makers: dict[str, Callable[[], Any]] = {
        "plan": lambda: plan_marks(asked.scene, evidence, floor, smooth=smooth),
        "3d": lambda: marks_data(asked.scene, evidence),
        "side": lambda: side_svg(asked.scene, evidence, side_size),
    }
    found |= {part: make() for part, make in makers.items() if part in parts}
    text = json_bytes({"heading": evidence.heading, "notes": evidence.notes, **found})
    if questions is None:
        return text
    return text[:-1] + f',"answers":{answers(scene, questions)}}}'.encode()


@routes.add("POST /plan", gives.PLAN, {"scene": "embassy", "floor": 3})
def plan(
    scene: Scene, game: GameName = None, options: GameOptions = None, floor: FloorHeight = None
) -> bytes:
    """The table from above, as shapes to draw. Buildings are cut open at one floor."""
    rules = rules_with(game or scene.game, options or {})
    return plan_json(floor_plan(scene, rules, floor or 0.0))


@routes.add("POST /meshes", gives.MESHES, _ON_CROSSROADS)
def meshes(scene: Scene, game: GameName = None, options: GameOptions = None) -> bytes:
    """The table in 3D, as triangles to draw."""
    return json_bytes(table_data(scene, rules_with(game or scene.game, options or {})))


@routes.add("POST /svg", str, _WITH_SIGHT, kind="image/svg+xml")
def svg(scene: Scene, question: GivenQuestion = None) -> bytes:
    """A plan and a side view of a ruling, or of the scene alone."""
    return _picture(".svg", scene, question)


@routes.add("POST /png", Binary, _WITH_SIGHT, kind="image/png", threads=1)  # It takes much memory.
def png(scene: Scene, question: GivenQuestion = None) -> bytes:
    """A 3D picture of a ruling, or of the scene alone."""
    return _picture(".png", scene, question)


@routes.add("POST /html", str, _WITH_SIGHT, kind="text/html")
def html(scene: Scene, question: GivenQuestion = None) -> bytes:
    """One file that shows the table in 3D, offline, with a ruling for every pair."""
    return _picture(".html", scene, question)


@routes.add("POST /pdf", Binary, _ON_CROSSROADS, kind="application/pdf", threads=1)
def pdf(scene: Scene) -> bytes:
    """A sheet to print, and to lay the table out from."""
    return _picture(".pdf", scene, None)


@routes.add("POST /survey", gives.SURVEY, _ON_CROSSROADS)
def survey(
    scene: Scene,
    game: GameName = None,
    base: GivenLength = None,
    move: GivenLength = None,
    range: GivenLength = None,
) -> bytes:
    """How fair the table is, and how good a game it makes."""
    trooper = Trooper.read(base, move, range)
    with watched_by(lambda doing, share: stopping.check()):
        return json_bytes(report(scene, scene.name or "Table", game, trooper).to_dict())


@routes.add("POST /check", gives.CHECK, _ON_CROSSROADS)
def check(
    scene: Scene, game: GameName = None, options: GameOptions = None, about: Text | None = None
) -> bytes:
    """The likely slips in a scene, or in one thing, each with a patch that cures it if one does."""
    found = with_cures(scene, rules_with(game or scene.game, options or {}), about)
    warnings = [
        slip._asdict()
        | {"id": slip.id, "says": slip.says}
        | ({"cure": cure._asdict()} if cure else {})
        for slip, cure in found
    ]
    return json_bytes({"warnings": warnings})


def _picture(suffix: str, scene: Scene, question: object) -> bytes:
    with inside("question"):
        subject = scene if question is None else put(scene, question)
    return render(suffix, *to_draw(subject))
