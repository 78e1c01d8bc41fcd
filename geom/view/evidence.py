"""What a picture says of a ruling, as plain data. Nothing is ruled on again to draw it."""

import itertools
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from geom.formats.asking import Asked
from geom.games.rules import Rules
from geom.scene.scene import Scene
from geom.view import sketches
from geom.view.ghosts import Ghosts, in_ruling, on_bare_table
from geom.view.marks import (
    STYLES,
    Drape,
    EndMark,
    Label,
    Lit,
    Outline,
    Role,
    StopMark,
    Stroke,
    role_of_level,
)

M = TypeVar("M")

_DIRECTIONS = np.array(list(itertools.product((-1, 0, 1), repeat=3)))


class Evidence(NamedTuple):
    heading: str
    notes: tuple[str, ...] = ()
    game: str = ""
    strokes: tuple[Stroke, ...] = ()
    stops: tuple[StopMark, ...] = ()
    outlines: tuple[Outline, ...] = ()
    lit: tuple[Lit, ...] = ()
    labels: tuple[Label, ...] = ()
    drape: Drape | None = None
    source: EndMark | None = None
    target: EndMark | None = None
    rays: tuple[Stroke, ...] = ()
    """A sight ruling's lines at their whole length, for the source's own view."""
    is_whole_table: bool = False
    """Whether the whole table matters, and not only what is marked."""
    is_about_everyone: bool = False
    """Whether every model matters, and not only those that are marked."""
    ghosts: Ghosts = Ghosts()
    levels: tuple[str, ...] = ()
    """The game's levels of sight."""
    rules: Rules | None = None
    """Those that it was ruled under, or None for the scene's own."""

    @classmethod
    def of(cls, asked: Asked) -> "Evidence":
        """To be drawn over `asked.scene`, in which any `place` has been made."""
        sketch = sketches.Sketch(asked)
        marks = sketch.marks()
        drape = next((mark for mark in marks if isinstance(mark, Drape)), None)
        ends = [end.name for end in (sketch.source, sketch.target) if end]
        return cls(
            sketch.heading,
            sketch.notes,
            "" if sketch.ask == "line" else asked.rules.title,
            _only(Stroke, marks),
            _only(StopMark, marks),
            _only(Outline, marks),
            _only(Lit, marks),
            _only(Label, marks),
            drape,
            sketch.source,
            sketch.target,
            sketch.rays,
            is_whole_table=sketch.is_whole_table,
            is_about_everyone=sketch.is_about_everyone,
            ghosts=in_ruling(asked, ends),
            levels=tuple(asked.rules.levels),
            rules=asked.rules,
        )

    @classmethod
    def of_scene(cls, scene: Scene, game: str | None = None) -> "Evidence":
        """The table with no ruling. `game` says what blocks, in place of the scene's own."""
        size = "{:g} x {:g} in".format(*scene.table)
        note = f"{size}; pieces: {len(scene.terrain)}, models: {len(scene.models)}"
        return cls(
            scene.name or "Table",
            (note,),
            is_whole_table=True,
            is_about_everyone=True,
            ghosts=on_bare_table(scene, game),
        )

    @property
    def points(self) -> NDArray[np.float64]:
        """(n, 3): all that a view of the marks should hold. A drape counts by its extremes."""
        ends = [end.up(share) for end in (self.source, self.target) if end for share in (0, 1)]
        strokes = [point for stroke in self.strokes for point in stroke.points]
        outlines = [(x, y, each.z) for each in self.outlines for x, y in each.corners]
        spots = [stop.at for stop in self.stops] + [label.at for label in self.labels]
        points = np.array(ends + strokes + outlines + spots, float).reshape(-1, 3)
        if self.is_whole_table or not self.drape or not len(places := self.drape.places):
            return points
        extents = places @ _DIRECTIONS.T
        return np.vstack([points, places[extents.argmax(axis=0)]])

    @property
    def key(self) -> list[Role]:
        """The roles of the lines and outlines, for a key. Rings on models have labels."""
        outlined = {each.role for each in self.outlines} - {each.role for each in self.lit}
        used = outlined | {each.role for each in self.strokes}
        return [role for role in STYLES if role in used - {"name"}]

    def meaning(self, role: Role) -> str:
        """A role's name in the key. A level of sight has the game's own word."""
        seen = enumerate(self.levels[:-1])
        names = [name for level, name in seen if role_of_level(level, self.levels) == role]
        return " or ".join(names) or STYLES[role].meaning


def _only(kind: type[M], marks: Iterable[object]) -> tuple[M, ...]:
    return tuple(dict.fromkeys(mark for mark in marks if isinstance(mark, kind)))
