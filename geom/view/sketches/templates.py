"""The marks for templates, where they scatter, and whom they may hit."""

from typing import Any

from geom.games.rules import Rules
from geom.view.marks import (
    Label,
    Outline,
    StopMark,
    Stroke,
)
from geom.view.sketches.sketch import Marks, Sketch, draws


@draws(Rules.template)
def _template(s: Sketch) -> Marks:
    answer = s.answer
    yield from _laid(answer)
    for name in answer.hits:
        yield from s.ringed(name, "hit", "hit")
    for name, pieces in answer.shielded_by.items():
        yield from s.ringed(name, "spared", "shielded")
        for piece in pieces:
            yield from s.lit(piece)


@draws(Rules.scatter)
def _scatter(s: Sketch) -> Marks:
    answer = s.answer
    yield Stroke((s.pair[0].up(0.7), answer.start), "measure")
    if answer.point:
        yield Stroke((answer.start, answer.point), "path")
        yield StopMark(answer.point, "blocked" if answer.stopped_by else "hit")
        yield Label(answer.point, f"lands {answer.distance:.3g} in off", "hit")
    if answer.stopped_by:
        yield from s.lit(answer.stopped_by)


@draws(Rules.odds, Rules.aim)
def _chances(s: Sketch) -> Marks:
    """The template lies where it would if the shot were on target."""
    if s.source and s.target:
        asked = s.question
        target = s.answer.target if s.ask == "aim" else asked.target
        options = {"weapon": asked.weapon or (), "cluster": asked.cluster}
        yield from _laid(s.rules.template(s.scene, asked.source, target, asked.shape, **options))
        yield Stroke((s.source.up(0.7), s.target.up(0.7)), "measure")
    for name, chance in s.answer.chance.items():
        yield from s.ringed(name, "hit", f"{chance:.0%}" if chance >= 0.01 else "under 1%")


def _laid(template: Any) -> Marks:
    yield Outline(tuple(template.outline), template.origin[2], "template")
    yield StopMark(template.origin, "template")
