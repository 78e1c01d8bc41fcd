"""A plan: shapes with their looks, in inches on the table. As JSON, it is the reply of `/plan`,
whose fields docs/service.md explains."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike
from pydantic import Field

from geom.view.page.data import rounded
from geom.view.plan.slices import DETAIL

Points = list[list[float]]
Rings = Annotated[list[Points], Field(description="Closed lines, to fill by the even-odd rule.")]
Part = Literal["area", "solid", "ghost", "contour", "wall", "mark"]


@dataclass(frozen=True, eq=False)
class PlanShape:
    rings: Rings
    fill: str | None
    stroke: str | None
    opacity: float
    width: float
    dashes: tuple[float, ...]
    dashed: bool
    part: Part


class Paint(NamedTuple):
    """How a shape looks. `opacity` is of the fill. `width` and `dashes` are in pixels."""

    fill: str | None = None
    stroke: str | None = None
    opacity: float = 1
    width: float = 1
    dashes: tuple[float, ...] = ()

    def on(self, rings: Rings, part: Part = "mark") -> PlanShape:
        return PlanShape(rings, *self, bool(self.dashes), part)


@dataclass(frozen=True, eq=False)
class PlanPiece:
    id: str
    title: str
    kind: str
    traits: list[str]
    solid: str | None
    size: list[float]
    floors: list[float]
    at: list[float]
    rotation: float
    bounds: Points
    box: Points
    outline: Rings
    shapes: list[PlanShape]
    on_floor: bool


@dataclass(frozen=True, eq=False)
class PlanOpening(PlanShape):
    id: str
    title: str
    piece: str
    kind: str
    open: bool
    z: float
    leads: Literal["up", "down"] | None
    marks: list[PlanShape]


@dataclass(frozen=True, eq=False)
class PlanCard:
    location: int
    lines: list[str]


@dataclass(frozen=True, eq=False)
class PlanRegion(PlanShape):
    id: str
    kind: str | None
    side: str | None
    colour: str
    z: float | None
    card: PlanCard | None
    on_floor: bool


@dataclass(frozen=True, eq=False)
class PlanModel(PlanShape):
    id: str
    side: str | None
    unit: str | None
    at: list[float]
    facing: float
    height: float
    colour: str
    leader: bool
    casualty: bool
    nose: Rings
    marks: list[PlanShape]
    on_floor: bool


@dataclass(frozen=True, eq=False)
class PlanUnit:
    name: str
    side: str | None
    colour: str
    models: list[str]
    shapes: list[PlanShape]


@dataclass(frozen=True, eq=False)
class KeyEntry:
    name: str
    shapes: list[PlanShape]


@dataclass(frozen=True, eq=False)
class FloorPlan:
    """Draw its pieces, regions, openings, units and models, in that order."""

    size: list[float]
    mat: str | None
    floors: list[float]
    pieces: list[PlanPiece]
    regions: list[PlanRegion]
    openings: list[PlanOpening]
    units: list[PlanUnit]
    models: list[PlanModel]
    key: list[KeyEntry]


def rings_of(area: shapely.Geometry, detail: float = DETAIL) -> Rings:
    """The first corner of each is not repeated."""
    rings = shapely.get_rings(shapely.get_parts(shapely.simplify(area, detail)))
    return [rounded(shapely.get_coordinates(ring)[:-1]) for ring in rings]


def line_ring(line: ArrayLike) -> Points:
    """A line is a ring that goes out and comes back, and so holds nothing."""
    points = np.asarray(line, float)
    return rounded(np.vstack([points, points[-2:0:-1]]))
