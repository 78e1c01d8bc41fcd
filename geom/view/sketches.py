"""The marks for each question, from its answer's own fields.

A question with no marks of its own is drawn as its source, its target and its reasons.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import shapely

from geom.core import parsing
from geom.formats.asking import Asked
from geom.games.rules import Rules
from geom.referee.arguments import ModelId, ModelOrSpot, Point
from geom.referee.referee import Referee, living
from geom.scene.models.model import Model
from geom.scene.positions import XYZ
from geom.scene.scene import Scene
from geom.view.marks import (
    DEAD_GROUND,
    Drape,
    EndMark,
    Label,
    Lit,
    Mark,
    Outline,
    Role,
    StopMark,
    Stroke,
    shaded,
)

Marks = Iterator[Mark]

_SKETCHES: dict[str, Callable[["Sketch"], Marks]] = {}
_MOST_NAMES, _MOST_BANDS = 24, 5
_RING = 0.18  # How far outside a base its ring is.


class Sketch:
    """A question with its answer, and the marks that several questions share."""

    def __init__(self, asked: Asked) -> None:
        self.declared = asked.declared
        self.question: Any = asked.question
        self.scene, self.answer, self.rules = asked.scene, asked.answer, asked.rules
        self.referee = Referee(asked.rules, asked.scene)
        self.ask = asked.declared.name
        self.source, self.target = self._ends()

    @property
    def heading(self) -> str:
        return "Who sees whom" if self.ask == "sight_matrix" else str(self.answer)

    @property
    def notes(self) -> tuple[str, ...]:
        if self.ask == "sight_matrix":
            return ("A line joins enemies in sight. It stops halfway if only one sees the other.",)
        if self.ask == "viewshed":
            return (f"Each {self.answer.cell:g} in cell is a place where the target could stand.",)
        return tuple(note.text for note in (*self.answer.reasons, *self.answer.warnings))

    @property
    def rays(self) -> tuple[Stroke, ...]:
        lines = self.answer.lines if self.ask == "sight" else []
        return tuple(Stroke((x.start, x.end), "blocked" if x.blocked else "clear") for x in lines)

    @property
    def pair(self) -> tuple[EndMark, EndMark]:
        assert self.source
        assert self.target
        return self.source, self.target

    def marks(self) -> list[Mark]:
        """An end that the question's own marks do not name is named as well."""
        marks = list(_SKETCHES[self.ask](self)) if self.ask in _SKETCHES else []
        named = {mark.of for mark in marks if isinstance(mark, Label)}
        ends = [end for end in (self.source, self.target) if end and end.name not in named]
        return marks + [_name(end) for end in ends]

    def end(self, what: object) -> EndMark:
        return end_of(self.scene, what)

    def unit(self, name: object) -> list[Model]:
        return living(self.referee.unit(name, "unit"))

    def ringed(self, name: str, role: Role, remark: str = "") -> Marks:
        """A model picked out, with a ring round its base and a label."""
        end, base = self.end(name), self.scene.models[name].footprint.simplify(0.004)
        corners = base.buffer(_RING, quad_segs=2).exterior.coords[:-1]
        yield Lit(name, role)
        yield Outline(tuple((x, y) for x, y in corners), end.foot[2], role)
        yield Label(end.up(1), f"{name}: {remark}" if remark else name, role, name)

    def lit(
        self, name: str, role: Role = "blocker", at: XYZ | None = None, remark: str = ""
    ) -> Marks:
        """A piece, a model or a region picked out, and named at a point or else on its top."""
        if name in self.scene.terrain or name in self.scene.models:
            yield Lit(name, role)
        if at := at or self._top_of(name):
            yield Label(at, f"{name}: {remark}" if remark else name, role, name)

    def span(self, start: XYZ, end: XYZ, role: Role, text: str) -> Marks:
        """A straight line with words at its middle."""
        yield Stroke((start, end), role)
        yield Label(_between(start, end, 0.5), text, role)

    def inches(self, distance: float) -> str:
        return f"{distance:.4g} {self.rules.measured_in}"

    def _top_of(self, name: str) -> XYZ | None:
        if name in self.scene.models:
            return self.end(name).up(1)
        piece = self.scene.terrain.get(name)
        if not (item := piece or self.scene.regions.get(name)) or item.footprint.is_empty:
            return None
        spot = item.footprint.representative_point()
        return spot.x, spot.y, float(piece.bounds[1, 2]) if piece else 0.0

    def _ends(self) -> tuple[EndMark | None, EndMark | None]:
        source_type = self.declared.arguments.get("source")
        if source_type and source_type.annotation not in (ModelId, ModelOrSpot, Point):
            return None, None
        if self.ask == "line":
            return _spot(self.answer.start), _spot(self.answer.end)
        source = getattr(self.question, "source", None)
        target = getattr(self.answer if self.ask == "aim" else self.question, "target", None)
        return (
            None if source is None else self.end(source),
            None if target is None else self.end(target),
        )


def end_of(scene: Scene, what: object) -> EndMark:
    """A model's id, or a spot."""
    if not parsing.is_single(what):
        return _spot(scene.position(what))
    model = scene.models[parsing.text(what)]
    return EndMark(model.id, scene.position(what), model.posed_height)


def unit_names(scene: Scene) -> Iterator[Label]:
    """One label a unit, on its first model. There are none if they would crowd the table."""
    firsts = {model.squad: model for model in reversed(list(scene.models.values()))}
    for model in reversed(firsts.values()) if len(firsts) <= _MOST_NAMES else ():
        yield Label(end_of(scene, model.id).up(1), model.unit or model.id, of=model.id)


def _spot(at: XYZ) -> EndMark:
    return EndMark("({:.3g}, {:.3g})".format(*at), at, 0.0)


def _name(end: EndMark) -> Label:
    return Label(end.up(1), end.name, of=end.name if end.height else None)


def _between(start: XYZ, end: XYZ, share: float) -> XYZ:
    x, y, z = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return x, y, z


def _ray(start: XYZ, end: XYZ, stop: XYZ | None) -> Marks:
    role: Role = "blocked" if stop else "clear"
    yield Stroke((start, stop or end), role)
    yield StopMark(stop or end, role)


def _stretch(points: Sequence[XYZ], since: float, until: float) -> tuple[XYZ, ...]:
    """The part of a path between two distances along it in plan."""
    along = np.cumsum([0, *(math.dist(a[:2], b[:2]) for a, b in itertools.pairwise(points))])
    marks = [since, *along[(since < along) & (along < until)], until]
    xs, ys, zs = (np.interp(marks, along, axis).tolist() for axis in np.transpose(points))
    return tuple(zip(xs, ys, zs, strict=True))


def _draws(*methods: Any) -> Callable[[Callable[[Sketch], Marks]], Callable[[Sketch], Marks]]:
    """Decorates the function that draws the answers to these questions."""

    def register(draw: Callable[[Sketch], Marks]) -> Callable[[Sketch], Marks]:
        _SKETCHES.update({method.question.name: draw for method in methods})
        return draw

    return register


@_draws(Rules.line)
def _line(s: Sketch) -> Marks:
    crossings = s.answer.crossings
    yield from _ray(s.answer.start, s.answer.end, crossings[0].point if crossings else None)
    if crossings:
        yield Stroke((crossings[0].point, s.answer.end), "measure")
    for name in s.answer.blockers:
        yield from s.lit(name, at=next(hit.point for hit in crossings if hit.id == name))
    for name, depth in s.answer.depth.items():
        yield from s.lit(name, "measure", remark=f"{depth:.3g} in deep")


@_draws(Rules.sight)
def _sight(s: Sketch) -> Marks:
    stops = {line.blockers[0]: line.stop for line in s.answer.lines if line.blockers}
    for line in s.answer.lines:
        yield from _ray(line.start, line.end, line.stop)
    if not s.answer.lines:
        source, target = s.pair
        yield Stroke((source.up(0.5), target.up(0.5)), "seen" if s.answer.visible else "unseen")
    for name in s.answer.blockers:
        yield from s.lit(name, at=stops.get(name) or _nearest_the_line(s, name))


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
    return x, y, min(float(piece.bounds[1, 2]), max(source.up(1)[2], target.up(1)[2]))


@_draws(Rules.range)
def _range(s: Sketch) -> Marks:
    source, target = s.pair
    yield from s.span(source.foot, target.foot, "measure", s.inches(s.answer.distance))
    if s.answer.vertical > 0.1:
        low, high = sorted((source.foot, target.foot), key=lambda foot: foot[2])
        yield from s.span((*high[:2], low[2]), high, "measure", f"{s.answer.vertical:.3g} in up")


@_draws(Rules.shot)
def _shot(s: Sketch) -> Marks:
    (source, target), answer = s.pair, s.answer
    words = f"{s.inches(answer.distance)}, {answer.level}"
    yield from s.span(source.up(0.7), target.up(0.7), _verdict(answer.allowed), words)
    if lane := getattr(answer, "lane", None):
        for name in lane.between:
            yield from s.lit(name)


@_draws(Rules.indirect)
def _indirect(s: Sketch) -> Marks:
    """The arc is a token: no game gives a lob a trajectory."""
    (source, target), answer = s.pair, s.answer
    start, end = source.up(0.7), target.up(0.7)
    rise = max([math.dist(start, end) / 4, *(gap.height + 1 for gap in answer.overflown)])
    level = [
        (_between(start, end, t), 4 * rise * t * (1 - t)) for t in np.linspace(0, 1, 33).tolist()
    ]
    arc, role = tuple((x, y, z + up) for (x, y, z), up in level), _verdict(answer.allowed)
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


@_draws(Rules.targets)
def _targets(s: Sketch) -> Marks:
    assert s.source
    for name, distance in s.answer.distances.items():
        role = _verdict(name in s.answer.priority)
        yield Stroke((s.source.up(0.7), s.end(name).up(0.7)), role)
        yield from s.ringed(name, role, s.inches(distance))


@_draws(Rules.coherency)
def _coherency(s: Sketch) -> Marks:
    for model in s.unit(s.question.unit):
        is_stranded = model.id in s.answer.stranded
        yield from s.ringed(model.id, _verdict(not is_stranded), "stranded" if is_stranded else "")


@_draws(Rules.unit_sight)
def _unit_sight(s: Sketch) -> Marks:
    for model in s.unit(s.question.source):
        shoots = model.id in s.answer.shooters
        yield from s.ringed(model.id, _verdict(shoots), "shoots" if shoots else "no shot")
    for model in s.unit(s.question.target):
        if model.id in s.answer.exposed:
            remark = "in cover" if model.id in s.answer.covered else "exposed"
            yield from s.ringed(model.id, "hit", remark)
        else:
            yield from s.ringed(model.id, "spared", "not exposed")


def _card(s: Sketch, role: Role) -> Marks:
    """The Location card on which a Warfighter move ends."""
    for region in s.scene.regions.values():
        if region.location == s.answer.location:
            corners = shapely.get_coordinates(region.footprint)[:-1].tolist()
            yield Outline(tuple((x, y) for x, y in corners), 0.0, role)
            yield from s.lit(region.id, role, remark=f"card {region.location}")


@_draws(Rules.closing)
def _closing(s: Sketch) -> Marks:
    source, target = s.pair
    yield Stroke((source.foot, target.foot), "measure")
    yield from _card(s, "path")


def _laid(template: Any) -> Marks:
    yield Outline(tuple(template.outline), template.origin[2], "template")
    yield StopMark(template.origin, "template")


@_draws(Rules.template)
def _template(s: Sketch) -> Marks:
    answer = s.answer
    yield from _laid(answer)
    for name in answer.hits:
        yield from s.ringed(name, "hit", "hit")
    for name, pieces in answer.shielded_by.items():
        yield from s.ringed(name, "spared", "shielded")
        for piece in pieces:
            yield from s.lit(piece)


@_draws(Rules.scatter)
def _scatter(s: Sketch) -> Marks:
    answer = s.answer
    yield Stroke((s.pair[0].up(0.7), answer.start), "measure")
    if answer.point:
        yield Stroke((answer.start, answer.point), "path")
        yield StopMark(answer.point, "blocked" if answer.stopped_by else "hit")
        yield Label(answer.point, f"lands {answer.distance:.3g} in off", "hit")
    if answer.stopped_by:
        yield from s.lit(answer.stopped_by)


@_draws(Rules.odds, Rules.aim)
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


@_draws(Rules.move, Rules.charge)
def _move(s: Sketch) -> Marks:
    assert s.source
    answer = s.answer
    if not hasattr(answer, "path"):
        role = _verdict(answer.legal)
        yield Stroke((s.source.foot, _waypoints(s)[-1]), role)
        yield from _card(s, role)
        return
    way, stop = (answer.start, *answer.path), answer.stopped_at
    if stop and not answer.legal:
        gone, rest = _parted(way, stop)
        yield from (Stroke(gone, "path"), Stroke(rest, "barred"), StopMark(stop, "barred"))
    else:
        role = "path" if answer.legal else "barred"
        yield from (Stroke(way, role), StopMark(way[-1], role))
    yield Label(way[-1], f"costs {answer.cost:.4g} in", "path" if answer.legal else "barred")
    if answer.stopped_by:
        yield from s.lit(answer.stopped_by)
    for name in answer.dangerous:
        yield from s.lit(name, "danger", remark="dangerous")


def _parted(way: Sequence[XYZ], at: XYZ) -> tuple[tuple[XYZ, ...], tuple[XYZ, ...]]:
    """A path up to where it first passes a point in plan, and the rest of it."""
    legs = shapely.linestrings([(a[:2], b[:2]) for a, b in itertools.pairwise(way)])
    leg = int(shapely.distance(legs, shapely.Point(at[:2])).round(6).argmin()) + 1
    return (*way[:leg], at), (at, *way[leg:])


def _waypoints(s: Sketch) -> list[XYZ]:
    return [s.scene.position(spot) for spot in s.referee.waypoints(s.question.path)]


@_draws(Rules.watch)
def _watch(s: Sketch) -> Marks:
    watcher, mover = s.pair
    way = [mover.foot, *_waypoints(s)]
    edges = [0, *np.ravel(s.answer.intervals).tolist(), shapely.LineString(way).length]
    for i, (since, until) in enumerate(itertools.pairwise(edges)):
        if i % 2 or until - since > 1e-6:
            yield Stroke(_stretch(way, since, until), "seen" if i % 2 else "unseen")
    if first := s.answer.first:
        head = mover._replace(foot=first).up(1)
        yield from (Stroke((watcher.up(0.9), head, first), "measure"), StopMark(first, "seen"))
        yield Label(first, "first seen", "seen")


@_draws(Rules.sight_matrix)
def _matrix(s: Sketch) -> Marks:
    models, visible = list(s.scene.models.values()), s.answer.visible
    ends = [s.end(model.id) for model in models]
    for i, j in np.argwhere(visible).tolist():
        if not models[i].is_friend(models[j]) and (i < j or not visible[j, i]):
            start, end = ends[i].up(0.8), ends[j].up(0.8)
            yield Stroke((start, end if visible[j, i] else _between(start, end, 0.5)), "seen")
    yield from map(_name, ends) if len(ends) <= _MOST_NAMES else unit_names(s.scene)


@_draws(Rules.viewshed)
def _viewshed(s: Sketch) -> Marks:
    answer = s.answer
    if len(answer.sources) > 1:
        classes, names = _counts(answer.seen_by, len(answer.sources))
    else:
        classes, names = answer.level.astype(np.intp), answer.levels
    legend = shaded(names) + (DEAD_GROUND,) * bool(answer.dead_ground.any())
    classes = np.where(answer.dead_ground, len(names), classes)
    yield Drape(answer.places, answer.cell, classes, legend)
    name = parsing.text(s.question.source)
    if name in s.scene.regions:
        yield from (StopMark(tuple(at), "name") for at in answer.sources.tolist())
        yield from s.lit(name, "name")
    else:
        lookers = [s.scene.models[name]] if name in s.scene.models else s.unit(name)
        yield from (_name(s.end(model.id)) for model in lookers)


def _counts(seen_by: Any, most: int) -> tuple[Any, list[str]]:
    """Bands of how many see a place, from most to none."""
    bands = np.array_split(np.arange(most, 0, -1), min(most, _MOST_BANDS))
    names = [f"seen by {b[-1]}" + f" to {b[0]}" * (len(b) > 1) for b in bands]
    return (seen_by[:, None] < [band[-1] for band in bands]).sum(axis=1), [*names, "unseen"]


def _verdict(allowed: bool) -> Role:
    return "allowed" if allowed else "barred"
