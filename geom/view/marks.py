"""The marks that any renderer can draw, and how each role looks. Lengths are inches."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from geom.scene.positions import XY, XYZ

Role = Literal[
    "clear", "blocked", "allowed", "barred", "measure", "path", "seen", "unseen", "template",
    "blocker", "hit", "spared", "danger", "goal", "radius", "threat", "name",
    "in_the_open", "in_some_cover", "in_most_cover",
]  # fmt: skip


class Style(NamedTuple):
    colour: str
    """Chosen for a dark background."""
    dashed: bool
    meaning: str
    """Its name in the legend."""


_YES, _NO, _PLAIN = "#8df3ff", "#ff6a3d", "#f4f1e8"
STYLES: dict[Role, Style] = {
    "clear": Style(_YES, False, "clear line"),
    "blocked": Style(_NO, True, "blocked line"),
    "allowed": Style(_YES, False, "allowed"),
    "barred": Style(_NO, True, "not allowed"),
    "measure": Style(_PLAIN, True, "straight line"),
    "path": Style(_PLAIN, False, "path"),
    "seen": Style(_YES, False, "seen"),
    "unseen": Style(_NO, True, "unseen"),
    "template": Style("#ffb03a", False, "template"),
    "blocker": Style("#ffd24d", False, "in the way"),
    "hit": Style("#ff5fd2", False, "hit"),
    "spared": Style(_YES, True, "shielded"),
    "danger": Style("#ff5fd2", False, "dangerous"),
    "threat": Style(_NO, False, "may attack it"),
    "goal": Style(_YES, False, "goal"),
    "radius": Style("#ffb03a", False, "the distance, in plan"),
    "name": Style(_PLAIN, False, ""),
    "in_the_open": Style(_YES, False, "in the open"),
    "in_some_cover": Style("#ffd92e", False, "in some cover"),
    "in_most_cover": Style("#ff5cb0", False, "in most cover"),
}
LEVEL_ROLES: tuple[Role, ...] = "in_the_open", "in_some_cover", "in_most_cover"
WEIGHTS: dict[Role, float] = {"in_the_open": 1.5, "in_most_cover": 0.8}
"""How thick a line is, where that is not 1: levels of sight differ by more than colour."""


def role_of_level(level: int, levels: Sequence[str]) -> Role:
    """For an index into a game's levels, which run from clear to blocked."""
    if level == len(levels) - 1:
        return "unseen"
    return LEVEL_ROLES[min(level, 1) + (1 < level == len(levels) - 2)]


class Stroke(NamedTuple):
    """A line through two or more points."""

    points: tuple[XYZ, ...]
    role: Role


class StopMark(NamedTuple):
    """A point where something ends: a cross if the role is dashed, and otherwise a ring."""

    at: XYZ
    role: Role


class Outline(NamedTuple):
    """A flat, closed shape at a height. The first corner is not repeated."""

    corners: tuple[XY, ...]
    z: float
    role: Role


class Lit(NamedTuple):
    """A piece or a model that is highlighted."""

    id: str
    role: Role


class Label(NamedTuple):
    """Text attached to a point. It may hold users' names, and is never read as markup."""

    at: XYZ
    text: str
    role: Role = "name"
    of: str | None = None
    """The id of the model or piece that it is about."""


class UnitLabel(Label):
    """A unit's name. It is on one of its models, but is not about that one."""


class Swatch(NamedTuple):
    name: str
    colour: str


class Drape(NamedTuple):
    """Square cells laid over the table and its floors."""

    places: NDArray[np.float64]
    """(n, 3): their centres."""
    cell: float
    classes: NDArray[np.intp]
    """(n,): indexes `legend`."""
    legend: tuple[Swatch, ...]
    aloft: NDArray[np.bool_] | None = None
    """(n,): which are in the air, if any can be."""

    @property
    def in_the_air(self) -> NDArray[np.bool_]:
        return np.zeros(len(self.places), bool) if self.aloft is None else self.aloft

    def only(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> "Drape":
        aloft = self.in_the_air[rows]
        return self._replace(places=self.places[rows], classes=self.classes[rows], aloft=aloft)

    @property
    def colours(self) -> NDArray[np.uint8]:
        """(n, 3): red, green and blue."""
        palette = np.array([ImageColor.getrgb(each.colour) for each in self.legend], np.uint8)
        return palette.reshape(-1, 3)[self.classes]


class EndMark(NamedTuple):
    """The source or the target."""

    name: str
    foot: XYZ
    height: float
    """0 for a spot."""

    def up(self, share: float) -> XYZ:
        """The point at this share of its height."""
        x, y, z = self.foot
        return x, y, z + share * self.height


Mark = Stroke | StopMark | Outline | Lit | Label | Drape

DEAD_GROUND = Swatch("dead ground", "#b79cf0")
STANDING_ROOM = Swatch("may stand", "#f4e296")
_SHADES = np.array([(253, 243, 190), (247, 163, 72), (186, 54, 85), (76, 22, 70)])
"""No blue or green, which are water and woods. Each is much darker than the last."""
COSTS = np.array([(250, 236, 160), (244, 164, 84), (206, 90, 120), (110, 62, 160)])
"""Shades that stand out from grass and water, for a drape that covers only some of the table."""


def shaded(names: Sequence[str], shades: NDArray[np.intp] = _SHADES) -> tuple[Swatch, ...]:
    """A swatch for each name, from light to dark, so that they differ by more than hue."""
    steps = np.linspace(0, len(shades) - 1, len(names))
    channels = [np.interp(steps, range(len(shades)), each).astype(int) for each in shades.T]
    return tuple(map(Swatch, names, map("#{:02x}{:02x}{:02x}".format, *channels)))


def dashes(path: NDArray[np.float64], length: float) -> NDArray[np.float64]:
    """(n, 2, 3) segments along a (k, 3) path: dashes about `length` long, or solid if it is 0."""
    along = np.cumsum([0, *np.linalg.norm(np.diff(path, axis=0), axis=1)])
    count = max(round(along[-1] / length / 2), 1) if length else 1
    edges = np.linspace(0, along[-1], 2 * count)
    cuts = np.unique(np.concatenate([along, edges]).round(6))
    points = np.column_stack([np.interp(cuts, along, axis) for axis in path.T])
    is_drawn = np.searchsorted(edges, (cuts[:-1] + cuts[1:]) / 2) % 2 == 1
    return np.stack([points[:-1][is_drawn], points[1:][is_drawn]], axis=1)
