"""The marks for paths: moves, routes, charges, and what is seen of a move."""

import itertools

import numpy as np

from geom.core import parsing
from geom.games.rules import Rules
from geom.view.marks import Label, Role, StopMark, Stroke
from geom.view.sketches.sketch import Marks, Sketch, draws, verdict
from geom.view.sketches.trails import Trail


@draws(Rules.move)
def _move(s: Sketch) -> Marks:
    if s.is_in_cards:
        yield from _over_cards(s, s.question.path)
    else:
        yield from _followed(s, Trail(s.answer._trace, s.referee.path(s.question.path)))


@draws(Rules.route, Rules.charge)
def _route(s: Sketch) -> Marks:
    if s.is_in_cards:
        yield from _over_cards(s, s.answer.waypoints)
        return
    way = s.answer._way
    yield from _followed(s, Trail(way.trace, way.path))
    if not s.target and (piece := parsing.text(s.question.target)) != s.answer.stopped_by:
        yield from s.lit(piece, "goal")


@draws(Rules.move_unit)
def _move_unit(s: Sketch) -> Marks:
    for made, move, _ in s.answer._plan.advances.values():
        trail = Trail(move._trace, s.referee.path(made.waypoints))
        yield from (Stroke(trail.whole, "path"), StopMark(made.at, "path"))
        yield Label(made.at, made.id, "path")
    for name in s.answer.dangerous:
        yield from s.lit(name, "danger", remark="dangerous")


@draws(Rules.closing)
def _closing(s: Sketch) -> Marks:
    source, target = s.pair
    yield Stroke((source.foot, target.foot), "measure")
    yield from s.card(s.answer.location, "path")


@draws(Rules.watch)
def _watch(s: Sketch) -> Marks:
    watcher, mover = s.pair
    trail = Trail(s.answer._trace, s.referee.path(s.question.path))
    edges = [0, *np.ravel(s.answer.intervals).tolist(), trail.length]
    for i, (since, until) in enumerate(itertools.pairwise(edges)):
        if i % 2 or until - since > 1e-6 or not s.answer.seen:
            yield Stroke(trail.stretch(since, until), "seen" if i % 2 else "unseen")
    if first := s.answer.first:
        head = mover._replace(foot=first).up(1)
        yield from (Stroke((watcher.up(0.9), head, first), "measure"), StopMark(first, "seen"))
        yield Label(first, "first seen", "seen")
    yield from trail.labels


def _followed(s: Sketch, trail: Trail) -> Marks:
    answer, end = s.answer, trail.whole[-1]
    role: Role = "path" if answer.legal else "barred"
    if (stop := answer.stopped_at) and not answer.legal:
        gone, rest = trail.parted(stop)
        yield from (Stroke(gone, "path"), Stroke(rest, role), StopMark(stop, role))
    else:
        yield from (Stroke(trail.whole, role), StopMark(end, role))
    actions = getattr(answer, "actions", 1)
    cost = round(answer.cost, 2)
    yield Label(end, f"costs {cost:g} in" + f", {actions} actions" * (actions > 1), role)
    if answer.stopped_by:
        yield from s.lit(answer.stopped_by)
    for name in answer.dangerous:
        yield from s.lit(name, "danger", remark="dangerous")
    for name in getattr(answer, "rammed", ()):
        yield from s.ringed(name, "hit", "rammed")
    yield from (
        label for label in trail.labels if label.of is None or label.of != answer.stopped_by
    )


def _over_cards(s: Sketch, path: object) -> Marks:
    assert s.source
    role, spots = verdict(s.answer.legal), map(s.scene.position, s.referee.waypoints(path))
    yield Stroke((s.source.foot, *spots), role)
    yield from s.card(s.answer.location, role)
