"""The marks for ranges, shots and the choice of targets."""

import math

import numpy as np

from geom.games.rules import Rules
from geom.view.marks import (
    Label,
    StopMark,
    Stroke,
    role_of_level,
)
from geom.view.sketches.sketch import Marks, Sketch, between, draws, verdict


@draws(Rules.range)
def _range(s: Sketch) -> Marks:
    source, target = s.pair
    yield from s.span(source.foot, target.foot, "measure", s.inches(s.answer.distance))
    if s.answer._landmark:
        yield from s.lit(target.name, "goal", at=target.foot)
    if s.answer.vertical > 0.1:
        low, high = sorted((source.foot, target.foot), key=lambda foot: foot[2])
        yield from s.span((*high[:2], low[2]), high, "measure", f"{s.answer.vertical:.3g} in up")


@draws(Rules.shot)
def _shot(s: Sketch) -> Marks:
    (source, target), answer = s.pair, s.answer
    words = f"{s.inches(answer.distance)}, {answer.level}"
    yield from s.span(source.up(0.7), target.up(0.7), verdict(answer.allowed), words)
    if lane := getattr(answer, "lane", None):
        for name in lane.between:
            yield from s.lit(name)


@draws(Rules.indirect)
def _indirect(s: Sketch) -> Marks:
    """The arc is a token: no game gives a lob a trajectory."""
    (source, target), answer = s.pair, s.answer
    start, end = source.up(0.7), target.up(0.7)
    rise = max([math.dist(start, end) / 4, *(gap.height + 1 for gap in answer.overflown)])
    level = [
        (between(start, end, t), 4 * rise * t * (1 - t)) for t in np.linspace(0, 1, 33).tolist()
    ]
    arc, role = tuple((x, y, z + up) for (x, y, z), up in level), verdict(answer.allowed)
    yield from (
        Stroke(arc, role),
        StopMark(end, role),
        Label(arc[16], s.inches(answer.distance), role),
    )
    for gap in answer.overflown:
        if not gap.clear:
            yield from s.lit(gap.piece, remark=f"{gap.had:.3g} in off, needs {gap.needed:.3g}")
    for name in answer.observers:
        yield Stroke((s.end(name).up(0.9), end), "seen")
        yield from s.ringed(name, "seen", "observer")


@draws(Rules.targets)
def _targets(s: Sketch) -> Marks:
    assert s.source
    by_id = s.referee.packed.by_id
    levels = s.referee.levels(by_id[s.source.name], [by_id[name] for name in s.answer.targets])
    for name, distance in s.answer.distances.items():
        level = levels[by_id[name]]
        role = role_of_level(s.rules.levels.index(level), s.rules.levels)
        yield Stroke((s.source.up(0.7), s.end(name).up(0.7)), role)
        yield from s.ringed(
            name, verdict(name in s.answer.priority), f"{s.inches(distance)}, {level}"
        )
