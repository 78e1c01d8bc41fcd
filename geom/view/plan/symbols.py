"""How each kind of thing looks on a plan, and the key that explains those looks."""

import functools
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from geom.meshes import frames
from geom.rays.shapes import Floats
from geom.scene.openings import Opening
from geom.scene.positions import XY
from geom.scene.terrain import Terrain
from geom.view import palette
from geom.view.page.data import rounded
from geom.view.palette import BACKDROP, FAINT_INK, GROUND, INK
from geom.view.plan.plan_types import KeyEntry, Paint, PlanShape, Rings, line_ring, rings_of

OPENINGS = {
    "open door": Paint(GROUND, "#8fe08a", dashes=(2, 2)),
    "closed door": Paint("#b8642c", BACKDROP),
    "window": Paint("#6fb4ff", BACKDROP),
    "closed window": Paint("#34506e", "#6fb4ff"),
    "open hatch": Paint(BACKDROP, "#e8c9a0"),
    "closed hatch": Paint("#b8642c", "#e8c9a0"),
}
"""By name in the key."""
ELSEWHERE = Paint(stroke=f"{FAINT_INK}70", opacity=0, dashes=(4, 3))
"""A piece on another floor."""

_TREAD = 0.45  # Inches. Real treads may be too fine to tell apart.
_LADDER = [[(-0.8, y), (0.8, y)] for y in (-0.4, 0.4)]
_LADDER += [[(x, -0.4), (x, 0.4)] for x in (-0.45, 0, 0.45)]
_LID = [[(-1.0, y), (-0.2, y)] for y in (-0.55, 0.55)]  # Its hinges, and then its pull.
_LID += [[(0.3, y), (0.65, y)] for y in (-0.35, 0.35)] + [[(0.65, -0.35), (0.65, 0.35)]]
_CROSS = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]], float)
_STAR = np.array([(np.sin(a), np.cos(a)) for a in np.arange(10) * np.pi / 5])
_STAR[1::2] *= 0.45
_NO_SIDE = "#7f8b99"


class Spread(NamedTuple):
    """The rectangle that a symbol is drawn in."""

    centre: XY | Floats
    facing: float
    length: float
    width: float

    def place(self, points: ArrayLike) -> Floats:
        """On the table, from -1 to 1 along the rectangle and across it."""
        own = np.multiply(points, (self.length / 2, self.width / 2))
        return np.asarray(own @ frames.rotation(0, 0, self.facing)[:2, :2].T + self.centre)

    def lines(self, lines: ArrayLike) -> Rings:
        return [*map(line_ring, self.place(lines))]


def of_area(piece: Terrain) -> Paint:
    colour = palette.of_piece(piece)
    return Paint(colour, colour, 0.22 if piece.solid else 0.55, dashes=(4, 3))


def of_ghost(colour: str) -> Paint:
    """What does not block is barely filled, and outlined in dots."""
    return Paint(colour, colour, 0.12, 1.2, (2, 2.5))


def of_region(colour: str, is_objective: bool) -> Paint:
    return Paint(colour, colour, 0.2 if is_objective else 0.07, 1.4, (7, 4))


def of_unit(colour: str) -> Paint:
    return Paint(colour, f"{colour}b0", 0.22)


def of_base(colour: str, tags: Collection[str]) -> Paint:
    dashes = (3, 2) if "airborne" in tags else ()
    if "casualty" in tags:
        return Paint(BACKDROP, colour, 0.75, dashes=dashes)
    return Paint(colour, INK, width=1.6 if "leader" in tags else 1, dashes=dashes)


def nose(base: Spread) -> Rings:
    """An arrowhead for a model's facing."""
    back = 1 - 0.6 * base.width / base.length
    return [rounded(base.place([(1, 0), (back, 0.4), (back, -0.4)]))]


def model_marks(base: Spread, tags: Collection[str]) -> list[PlanShape]:
    """A casualty is crossed out, and a leader has a star."""
    if "casualty" in tags:
        return [Paint(stroke=FAINT_INK, width=1.5).on(base.lines(0.5 * _CROSS))]
    marks = [nose(base)]
    if "leader" in tags:
        size = min(base.length, base.width)
        marks.append([rounded(base.place((-0.15, 0)) + 0.27 * size * _STAR)])
    return [*map(Paint(INK).on, marks)]


def title_of_opening(opening: Opening) -> str:
    name = f"{'open' if opening.open else 'closed'} {opening.kind}"
    return "window" if name == "open window" else name


def outline_of(opening: Opening) -> shapely.Geometry:
    """From above, a little thicker than its wall, so that it shows at any scale."""
    return opening.footprint(0 if opening.kind == "hatch" else 0.06)


def hatch_marks(hatch: Spread, is_open: bool) -> list[PlanShape]:
    """A ladder in the hole, or a hinged lid."""
    pen = (
        Paint(stroke=OPENINGS["open hatch"].stroke)
        if is_open
        else Paint(stroke=BACKDROP, width=1.5)
    )
    return [pen.on(hatch.lines(_LADDER if is_open else _LID))]


def slope_marks(slope: Spread, has_treads: bool) -> list[PlanShape]:
    """An arrow that points up it."""
    barb = min(slope.width, slope.length) / 4
    back, aside = 0.8 - 2 * barb / slope.length, 1.6 * barb / slope.width
    tails = (-0.8, 0.0), (back, aside), (back, -aside)
    arrow = slope.lines([[tail, (0.8, 0.0)] for tail in tails])
    count = min(max(round(slope.length / _TREAD), 3), 60)
    treads = slope.lines([[(x, -1), (x, 1)] for x in np.linspace(-1, 1, count + 1)[1:-1]])
    under = [Paint(stroke=f"{BACKDROP}70").on(treads)] if has_treads else []
    return [*under, Paint(stroke=BACKDROP, width=1.8).on(arrow)]


def key_to(names: Collection[str]) -> list[KeyEntry]:
    """Those entries of the key that are named."""
    return [entry for entry in _whole_key() if entry.name in names]


@functools.cache
def _whole_key() -> list[KeyEntry]:
    """Each is drawn within 2 by 1.2 inches, round the origin."""

    def box(x: float, y: float) -> Rings:
        return rings_of(shapely.box(-x, -y, x, y))

    def model(tag: str) -> list[PlanShape]:
        disc = rings_of(shapely.Point(0, 0).buffer(0.55))
        return [of_base(_NO_SIDE, [tag]).on(disc), *model_marks(square, [tag])]

    square, long = Spread((0, 0), 90, 1.1, 1.1), Spread((0, 0), 0, 1.9, 1.1)
    stone = Paint(palette.STONE, opacity=0.8).on(box(0.95, 0.55))
    shapes = {name: [paint.on(box(0.8, 0.22))] for name, paint in OPENINGS.items()}
    for name, is_open in ("open hatch", True), ("closed hatch", False):
        shapes[name] = [OPENINGS[name].on(box(0.55, 0.55)), *hatch_marks(square, is_open)]
    shapes["stairs up"] = [stone, *slope_marks(long, True)]
    shapes["ramp up"] = [stone, *slope_marks(long, False)]
    shapes["on another floor"] = [ELSEWHERE.on(box(0.8, 0.45))]
    shapes |= {tag: model(tag) for tag in ("leader", "casualty", "airborne")}
    return [KeyEntry(*entry) for entry in shapes.items()]
