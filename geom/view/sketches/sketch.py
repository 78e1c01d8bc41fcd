"""A question with its answer, and the marks that several questions share."""

from collections.abc import Callable, Iterator
from typing import Any

import shapely

from geom.core import parsing
from geom.formats.asking import Asked
from geom.questions.arguments import ModelId, ModelOrSpot, ModelOrUnit, Point, UnitOrSpot
from geom.referee.referee import Referee, living
from geom.scene.models.model import Model
from geom.scene.positions import XYZ
from geom.scene.scene import Scene, packed_scene
from geom.view import anchors
from geom.view.marks import (
    EndMark,
    Label,
    Lit,
    Mark,
    Outline,
    Role,
    Stroke,
)

Marks = Iterator[Mark]

FEW = 20
"""More models than this are a crowd."""
_MOST_IN_A_HEADING = 5
_SKETCHES: dict[str, Callable[["Sketch"], Marks]] = {}
_CELLS = {
    "viewshed": "the target could stand",
    "places": "the centre of the base may be",
    "reach": "the centre of the base can end a move",
}
_AT_POSITIONS = {
    "sight_at": ("Whom {} would see", "Colours show how it would see enemies from each position."),
    "shot_at": ("Whom {} could shoot", "Colours show its shots from each position, and at it."),
    "threat_at": ("Who could charge {}", "Colours show the positions where it could be charged."),
}
_ONE_END = ModelId, ModelOrSpot, ModelOrUnit, UnitOrSpot, Point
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
        if self.ask in _AT_POSITIONS:
            return _AT_POSITIONS[self.ask][0].format(self.question.source)
        if self.ask == "targets" and (count := len(self.answer.priority)) > _MOST_IN_A_HEADING:
            return f"{self.question.source} may pick any of {count} targets"
        return "Who sees whom" if self.ask == "sight_matrix" else str(self.answer)

    @property
    def notes(self) -> tuple[str, ...]:
        if self.ask == "sight_matrix":
            joins = (
                "the best placed models of two units" if self.is_by_units else "enemies in sight"
            )
            return (f"A line joins {joins}. Each half shows how the model at that end sees.",)
        if self.ask in _AT_POSITIONS:
            return (_AT_POSITIONS[self.ask][1],)
        if self.ask == "viewshed":
            return (self._about_cells(),)
        notes = tuple(note.text for note in (*self.answer.reasons, *self.answer.warnings))
        if self.ask == "targets" and self.answer.targets:
            return (*notes, "A line shows the level of sight. A solid ring marks one it may pick.")
        if self.ask in _CELLS and not self.is_in_cards and len(self.answer.places):
            return (self._about_cells(), *notes)
        return notes

    @property
    def is_in_cards(self) -> bool:
        """Whether the answer gives Location cards, and not inches."""
        return hasattr(self.answer, "location") or hasattr(self.answer, "locations")

    @property
    def is_whole_table(self) -> bool:
        if self.ask == "deploy":
            return bool(self.answer._needs_a_zone)
        return self.ask == "viewshed" or (self.ask == "places" and self.question.region is None)

    @property
    def is_about_everyone(self) -> bool:
        return self.ask == "sight_matrix" or self.ask in _AT_POSITIONS

    @property
    def is_by_units(self) -> bool:
        """Whether a matrix has too many pairs to draw each, and has units to stand for them."""
        ends = self.answer.sources, self.answer.targets
        return min(map(len, ends)) > FEW and any(self.scene.models[name].unit for name in ends[0])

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
        return marks + [name_of(end) for end in ends]

    def end(self, what: object) -> EndMark:
        return end_of(self.scene, what)

    def unit(self, name: object) -> list[Model]:
        return living(self.referee.whole_unit(name, "unit"))

    def ringed(self, name: str, role: Role, remark: str = "") -> Marks:
        """A model picked out, with a ring round its base and a label."""
        end = self.end(name)
        base = self.scene.models[end.name].footprint.simplify(0.004)
        corners = base.buffer(_RING, quad_segs=2).exterior.coords[:-1]
        yield Lit(end.name, role)
        yield Outline(tuple((x, y) for x, y in corners), end.foot[2], role)
        yield Label(end.up(1), f"{name}: {remark}" if remark else name, role, end.name)

    def lit(
        self, name: str, role: Role = "blocker", at: XYZ | None = None, remark: str = ""
    ) -> Marks:
        """A piece, a model or a region picked out, and named at a point or else on its top."""
        if name in self.scene.terrain or name in self.scene.models:
            yield Lit(name, role)
        if at := at or self._top_of(name):
            yield Label(at, f"{name}: {remark}" if remark else name, role, name)

    def outlined(self, name: str, role: Role, remark: str = "") -> Marks:
        """A region picked out."""
        corners = shapely.get_coordinates(self.scene.regions[name].footprint)[:-1].tolist()
        yield Outline(tuple((x, y) for x, y in corners), 0.0, role)
        yield from self.lit(name, role, remark=remark)

    def card(self, location: int, role: Role, remark: str = "") -> Marks:
        """A card of a track, picked out."""
        words = ", ".join(filter(None, [f"card {location}", remark]))
        for region in self.scene.regions.values():
            if region.location == location:
                yield from self.outlined(region.id, role, words)

    def span(self, start: XYZ, end: XYZ, role: Role, text: str) -> Marks:
        """A straight line with words at its middle."""
        yield Stroke((start, end), role)
        yield Label(between(start, end, 0.5), text, role)

    def inches(self, distance: float) -> str:
        return f"{distance:.4g} {self.rules.measured_in}"

    def _about_cells(self) -> str:
        return f"Each {self.answer.cell:g} in cell is a place where {_CELLS[self.ask]}."

    def _top_of(self, name: str) -> XYZ | None:
        if opening := self.scene.openings.get(name):
            return opening.centre
        if name in self.scene.models:
            return self.end(name).up(1)
        piece = self.scene.terrain.get(name)
        if not (item := piece or self.scene.regions.get(name)) or item.footprint.is_empty:
            return None
        if piece:
            return anchors.on_top(piece)
        spot = item.footprint.representative_point()
        return spot.x, spot.y, 0.0

    def _end_of_range(self, target: object) -> EndMark:
        if landmark := self.answer._landmark:
            return EndMark(landmark.name, self.answer._pair.target.position, 0.0)
        return self.end(target)

    def _ends(self) -> tuple[EndMark | None, EndMark | None]:
        source_type = self.declared.arguments.get("source")
        if source_type and source_type.annotation not in _ONE_END:
            return None, None
        if self.ask == "line":
            return _spot(self.answer.start), _spot(self.answer.end)
        source = getattr(self.question, "source", None)
        target = getattr(self.answer if self.ask == "aim" else self.question, "target", None)
        if "pair" in self.answer._fields:  # For a unit, the model that the ruling is about.
            source, target = (
                name if name and parsing.text(given) not in self.scene.models else given
                for given, name in zip((source, target), self.answer.pair, strict=True)
            )
        if self.ask == "route" and parsing.is_single(target):
            target = target if parsing.text(target) in self.scene.models else None
        if self.ask == "melee" and parsing.text(target) not in self.scene.models:  # An opening.
            return self.end(source), _spot(self.answer._pair.target.position)
        if self.ask == "range":  # For a piece, a region or an opening, its nearest point.
            return self.end(source), self._end_of_range(target)
        return (
            None if source is None else self.end(source),
            None if target is None else self.end(target),
        )


def draws(*methods: Any) -> Callable[[Callable[[Sketch], Marks]], Callable[[Sketch], Marks]]:
    """Decorates the function that draws the answers to these questions."""

    def register(draw: Callable[[Sketch], Marks]) -> Callable[[Sketch], Marks]:
        _SKETCHES.update({method.question.name: draw for method in methods})
        return draw

    return register


def end_of(scene: Scene, what: object) -> EndMark:
    """A model's id, or a spot."""
    if not parsing.is_single(what):
        return _spot(scene.position(what))
    packed = packed_scene(scene)
    model = packed.models[packed.seat(what)]  # For a passenger, its transport.
    return EndMark(model.id, scene.position(what), model.posed_height)


def name_of(end: EndMark) -> Label:
    return Label(end.up(1), end.name, of=end.name if end.height else None)


def between(start: XYZ, end: XYZ, share: float) -> XYZ:
    x, y, z = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return x, y, z


def verdict(allowed: bool) -> Role:
    return "allowed" if allowed else "barred"


def _spot(at: XYZ) -> EndMark:
    return EndMark("({:.3g}, {:.3g})".format(*at), at, 0.0)
