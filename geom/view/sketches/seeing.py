"""The marks for lines, sight and viewsheds."""

import itertools
import math
from typing import Any

import numpy as np
import shapely

from geom.games.rules import Rules
from geom.scene.positions import XYZ
from geom.view import anchors
from geom.view.marks import (
    DEAD_GROUND,
    Drape,
    Label,
    Lit,
    Role,
    StopMark,
    Stroke,
    role_of_level,
    shaded,
)
from geom.view.sketches.sketch import (
    FEW,
    Marks,
    Sketch,
    between,
    draws,
    name_of,
    verdict,
)

_MOST_BANDS = 5


@draws(Rules.line)
def _line(s: Sketch) -> Marks:
    crossings = s.answer.crossings
    yield from _ray(s.answer.start, s.answer.end, crossings[0].point if crossings else None)
    if crossings:
        yield Stroke((crossings[0].point, s.answer.end), "measure")
    for name in s.answer.blockers:
        yield from s.lit(name, at=next(hit.point for hit in crossings if hit.id == name))
    for name, depth in s.answer.depth.items():
        if not s.scene.terrain[name].solid:
            yield Lit(name, "measure")
        yield Label(_midway_through(s, name), f"{name}: {depth:.3g} in deep", "measure", name)


def _midway_through(s: Sketch, name: str) -> XYZ:
    """A point of the line that is over a piece's area."""
    area, way = s.scene.terrain[name].area, shapely.LineString([s.answer.start, s.answer.end])
    assert area
    parts = shapely.get_parts(way & area.outline) if way.length else []
    longest = max(parts, key=shapely.length, default=None)
    share = way.project(longest.centroid, normalized=True) if longest else 0.5
    return between(s.answer.start, s.answer.end, share)


@draws(Rules.sight)
def _sight(s: Sketch) -> Marks:
    stops = {line.blockers[0]: line.stop for line in s.answer.lines if line.blockers}
    for line in s.answer.lines:
        yield from _ray(line.start, line.end, line.stop)
    if not s.answer.lines:
        source, target = s.pair
        yield Stroke((source.up(0.5), target.up(0.5)), "seen" if s.answer.visible else "unseen")
    for name in s.answer.blockers:
        yield from s.lit(name, at=stops.get(name) or _nearest_the_line(s, name))


def _ray(start: XYZ, end: XYZ, stop: XYZ | None) -> Marks:
    role: Role = "blocked" if stop else "clear"
    yield Stroke((start, stop or end), role)
    yield StopMark(stop or end, role)


def _nearest_the_line(s: Sketch, name: str) -> XYZ | None:
    """For a piece that hides some of the target and stops no drawn line."""
    if not (piece := s.scene.terrain.get(name)) or piece.footprint.is_empty:
        return None
    source, target = s.pair
    way = shapely.LineString([source.foot[:2], target.foot[:2]])
    met = way & piece.footprint
    near = shapely.shortest_line(
        *((met, shapely.Point(source.foot)) if met else (piece.footprint, way))
    )
    x, y = near.coords[0][:2]
    return anchors.nearest(piece, (x, y, max(source.up(1)[2], target.up(1)[2])))


@draws(Rules.unit_sight)
def _unit_sight(s: Sketch) -> Marks:
    for model in s.unit(s.question.source):
        shoots = model.id in s.answer.shooters
        yield from s.ringed(model.id, verdict(shoots), "shoots" if shoots else "no shot")
    for model in s.unit(s.question.target):
        if model.id in s.answer.exposed:
            remark = "in cover" if model.id in s.answer.covered else "exposed"
            yield from s.ringed(model.id, "hit", remark)
        else:
            yield from s.ringed(model.id, "spared", "not exposed")


@draws(Rules.sight_matrix)
def _matrix(s: Sketch) -> Marks:
    """A pair that was asked about only one way has a whole line for that way."""
    answer, models, unseen = s.answer, s.scene.models, len(s.answer.levels) - 1
    pairs = itertools.product(answer.sources, answer.targets)
    levels = dict(zip(pairs, answer.level.ravel().tolist(), strict=True))
    eyes = {name: s.end(name).up(0.8) for name in {*answer.sources, *answer.targets}}
    joined = set()
    for (one, other), there in (_best_by_units(s, levels) if s.is_by_units else levels).items():
        if there != unseen and not models[one].is_friend(models[other]):
            start, end, back = eyes[one], eyes[other], levels.get((other, one), there)
            role, role_back = (role_of_level(level, answer.levels) for level in (there, back))
            if role != role_back:
                yield Stroke((start, between(start, end, 0.5)), role)
            elif (other, one) not in joined:
                joined.add((one, other))
                yield Stroke((start, end), role)
    for ids in answer.sources, answer.targets:
        if len(ids) < min(len(models), FEW):
            yield from (name_of(s.end(name)) for name in ids)


def _best_by_units(s: Sketch, levels: dict[tuple[str, str], int]) -> dict[tuple[str, str], int]:
    """For each two units, the nearest pair of models of those that see best, both ways."""
    models, best = s.scene.models, dict[frozenset[object], set[str]]()
    for pair in sorted(
        levels, key=lambda p: (levels[p], math.dist(*(models[n].at[:2] for n in p)))
    ):
        best.setdefault(frozenset(models[name].squad for name in pair), {*pair})
    kept = {frozenset(pair) for pair in best.values()}
    return {pair: level for pair, level in levels.items() if frozenset(pair) in kept}


@draws(Rules.viewshed)
def _viewshed(s: Sketch) -> Marks:
    answer = s.answer
    if len(answer.sources) > 1:
        classes, names = _counts(answer.seen_by, len(answer.sources))
    else:
        classes, names = answer.level.astype(np.intp), answer.levels
    legend = shaded(names) + (DEAD_GROUND,) * bool(answer.dead_ground.any())
    classes = np.where(answer.dead_ground, len(names), classes)
    yield Drape(answer.places, answer.cell, classes, legend)
    if answer._models:
        yield from (name_of(s.end(model.id)) for model in answer._models)
    else:
        yield from (StopMark(tuple(at), "name") for at in answer.sources.tolist())
    if answer._name in s.scene.regions:
        yield from s.lit(answer._name, "name")


def _counts(seen_by: Any, most: int) -> tuple[Any, list[str]]:
    """Bands of how many see a place, from most to none."""
    bands = np.array_split(np.arange(most, 0, -1), min(most, _MOST_BANDS))
    names = [f"seen by {b[-1]}" + f" to {b[0]}" * (len(b) > 1) for b in bands]
    return (seen_by[:, None] < [band[-1] for band in bands]).sum(axis=1), [*names, "unseen"]
