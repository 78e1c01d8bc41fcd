"""The routes by which the page shares a table: a picture of what it shows, and its link."""

import io
from collections.abc import Sequence
from typing import Literal

import segno
from fastapi import Response
from pydantic import SkipValidation

from geom.core import limits, parsing, stopping
from geom.core.errors import inside
from geom.core.reporting import watched_by
from geom.formats.asking import put
from geom.scene.scene import Scene
from geom.server.json_types import Binary, GivenQuestion, Json
from geom.server.routing import Endpoints
from geom.server.scene_routes import SIGHT
from geom.surveys.report import report
from geom.surveys.trooper import Trooper
from geom.view.evidence import Evidence
from geom.view.marks import Stroke
from geom.view.renderers import render

routes = Endpoints()

_TYPES = {"png": "image/png", "svg": "image/svg+xml", "html": "text/html"}
_MERGED = "notes", "strokes", "stops", "outlines", "lit", "labels"
_LONGEST_LINK = 2000
_EXAMPLE = {"scene": "crossroads", "format": "svg", "questions": [SIGHT]}


@routes.add("POST /picture", Binary, _EXAMPLE, kind=" ".join(_TYPES.values()), threads=1)
def picture(
    scene: Scene,
    format: Literal["png", "svg", "html"],
    questions: SkipValidation[list[GivenQuestion] | None] = None,
    heading: parsing.Text | None = None,
) -> Response:
    """Several rulings in one picture, under `heading` or the first's. One may ask for `survey`."""
    with inside("questions"):
        listed = parsing.listed(questions or [], '[{"ask": "sight", ...}]')
        limits.check(len(listed), limits.QUESTIONS, "questions", "Ask fewer at once.")
        found = [_evidence(scene, dict(parsing.mapping(each))) for each in listed]
    scene = found[0][0] if found else scene
    evidence = _together([each for _, each in found] or [Evidence.of_scene(scene)])
    evidence = evidence._replace(heading=heading or evidence.heading)
    return Response(render(f".{format}", scene, evidence), media_type=_TYPES[format])


@routes.add("POST /qr", str, {"link": "http://192.168.1.5:8766/"}, kind="image/svg+xml")
def qr(link: parsing.Text) -> bytes:
    """A QR code of a link."""
    limits.check(len(content := link.encode()), _LONGEST_LINK, "bytes", "Use a shorter token.")
    segno.make_qr(content).save(file := io.BytesIO(), kind="svg", scale=4, light="#fff")
    return file.getvalue()


def _evidence(scene: Scene, question: Json) -> tuple[Scene, Evidence]:
    """With the scene that the question placed."""
    stopping.check()
    if question.get("ask") != "survey":
        asked = put(scene, question)
        return asked.scene, Evidence.of(asked)
    with watched_by(lambda doing, share: stopping.check()):
        trooper = Trooper.read(*map(question.get, Trooper._fields))
        found = report(scene, "", parsing.text(question.get("game") or scene.game), trooper)
    return scene, Evidence.of_scene(scene, found.game)._replace(
        heading=f"Survey: score {found.score:.2f} and balance {found.balance:.2f}, out of 1",
        notes=(*dict.fromkeys((found.worst, found.tilt)), "The longest clear shots are drawn."),
        strokes=tuple(Stroke((lane.start, lane.end), "clear") for lane in found.lanes),
    )


def _together(several: Sequence[Evidence]) -> Evidence:
    first, *rest = several
    rest = [each._replace(notes=(each.heading, *each.notes)) for each in rest]
    merged: Json = {
        key: tuple(dict.fromkeys(mark for each in (first, *rest) for mark in getattr(each, key)))
        for key in _MERGED
    }
    drape = next((each.drape for each in several if each.drape), None)
    return first._replace(**merged, drape=drape, is_whole_table=first.is_whole_table or bool(rest))
