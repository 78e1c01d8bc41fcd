"""The marks for blows, countercharges and looks for the hidden."""

import shapely

from geom.games.rules import Rules
from geom.view.marks import Label, Outline, Stroke
from geom.view.sketches.sketch import Marks, Sketch, between, draws, verdict
from geom.view.sketches.trails import Trail


@draws(Rules.melee)
def _melee(s: Sketch) -> Marks:
    (source, target), answer = s.pair, s.answer
    role = verdict(answer.allowed)
    yield Stroke((source.up(0.7), target.up(0.7)), role)
    yield from s.ringed(
        source.name, role, f"strikes at {answer.modifier:+}" if answer.allowed else "may not strike"
    )
    if target.name in s.scene.models:
        yield from s.ringed(target.name, "hit")
    for name in answer.attackers:
        if name != source.name:
            yield from s.ringed(name, "allowed", "can strike")
    if answer.across:
        yield from s.lit(answer.across)


@draws(Rules.countercharge)
def _countercharge(s: Sketch) -> Marks:
    source, target = s.pair
    if not s.answer.legal:
        yield Stroke((source.foot, target.foot), "barred")
        return
    for end in source, target:
        at = s.answer.meet[end.name]
        base = s.scene.move(end.name, at=at).models[end.name].footprint.simplify(0.004)
        way = s.answer._meeting.ways[end.name]
        yield Stroke(Trail(way.trace, way.path).parted(at)[0], "path")
        yield Outline(
            tuple((x, y) for x, y in shapely.get_coordinates(base)[:-1].tolist()), at[2], "goal"
        )
    yield Label(
        between(s.answer.meet[source.name], s.answer.meet[target.name], 0.5), "they meet", "goal"
    )


@draws(Rules.spotting)
def _spotting(s: Sketch) -> Marks:
    (source, target), answer = s.pair, s.answer
    words = f"spots at {answer.modifier:+}" if answer.allowed else "may not spot"
    yield from s.span(source.up(0.9), target.up(0.7), verdict(answer.allowed), words)
